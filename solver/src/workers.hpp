// Spreading a loop over a job system.
#pragma once

#include <samestep/float.hpp>
#include <samestep/jobs.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

namespace samestep::solver {

struct Workers {
    JobSystem* jobs = nullptr;
    std::uint32_t count = 1;

    /// Calls `work(item, worker)` for each item below `size`. Each worker has a stretch of the items, which is the same
    /// in equal calls, so data tends to stay in one core's cache. One that is done early helps with the others'.
    template <class Work>
    void share(std::uint32_t size, const Work& work) const {
        const std::uint32_t parts = std::min(size, count), used = std::min(parts, mostStretches);
        if (parts <= 1) {
            for (std::uint32_t item = 0; item < size; ++item) work(item, 0);
            return;
        }
        std::array<Stretch, mostStretches> stretches;
        for (std::uint32_t i = 0; i < used; ++i) {
            stretches[i].next.store(cut(size, i, used), std::memory_order_relaxed);
            stretches[i].end = cut(size, i + 1, used);
        }
        run(parts, [&](std::uint32_t worker) {
            for (std::uint32_t i = 0; i < used; ++i) {
                Stretch& stretch = stretches[(worker + i) % used];
                for (std::uint32_t item = stretch.next++; item < stretch.end; item = stretch.next++) work(item, worker);
            }
        });
    }

    /// The same for items that are too small to hand out singly: `work(begin, end, worker)` gets `grain` at least.
    template <class Work>
    void split(std::uint32_t size, std::uint32_t grain, const Work& work) const {
        std::uint32_t pieces = std::min(size / grain, count * piecesPerWorker);
        if (count == 1 || pieces <= 1) return work(0, size, 0);
        if (pieces > count) pieces -= pieces % count;
        share(pieces, [&](std::uint32_t piece, std::uint32_t worker) {
            work(cut(size, piece, pieces), cut(size, piece + 1, pieces), worker);
        });
    }

    /// Erases the slots that are not `wanted`. Threads ask that, each of the records that it has been working on.
    template <class Test>
    void keepIf(std::vector<std::uint32_t>& slots, std::uint32_t grain, const Test& wanted) const {
        split(static_cast<std::uint32_t>(slots.size()), grain,
              [&](std::uint32_t begin, std::uint32_t end, std::uint32_t /*worker*/) {
                  for (std::uint32_t i = begin; i < end; ++i) {
                      if (!wanted(slots[i])) slots[i] = UINT32_MAX;
                  }
              });
        std::erase(slots, UINT32_MAX);
    }

private:
    static constexpr std::uint32_t mostStretches = 16, piecesPerWorker = 16;

    struct alignas(64) Stretch {
        std::atomic<std::uint32_t> next{0};
        std::uint32_t end = 0;
    };

    /// Where the piece of that index begins.
    static std::uint32_t cut(std::uint64_t size, std::uint32_t index, std::uint32_t pieces) {
        return static_cast<std::uint32_t>(size * index / pieces);
    }

    template <class Part>
    void run(std::uint32_t parts, Part part) const {
        const auto runPart = [](void* context, std::uint32_t index) {
            const StrictFloatScope strict;
            (*static_cast<Part*>(context))(index);
        };
        jobs->run({runPart, &part}, parts);
    }
};

}  // namespace samestep::solver
