// Spreading a loop over a job system.
#pragma once

#include <samestep/float.hpp>
#include <samestep/jobs.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace samestep::solver {

struct Workers {
    JobSystem* jobs = nullptr;
    std::uint32_t count = 1;

    /// Cuts [0, size) into one even range for each worker, of `grain` at least, and calls `work(begin, end)`.
    /// Equal calls cut alike, so data tends to stay in one core's cache.
    template <class Work>
    void split(std::uint32_t size, std::uint32_t grain, const Work& work) const {
        const std::uint32_t parts = std::clamp(size / grain, std::uint32_t{1}, count);
        if (parts == 1) return work(std::uint32_t{0}, size);
        run(parts, [&](std::uint64_t part) {
            work(static_cast<std::uint32_t>(size * part / parts),
                 static_cast<std::uint32_t>(size * (part + 1) / parts));
        });
    }

    /// Calls `work(item, worker)` for each item below `size`, on whichever worker is free: for items of uneven cost.
    template <class Work>
    void share(std::uint32_t size, const Work& work) const {
        std::atomic<std::uint32_t> next{0};
        run(std::min(size, count), [&](std::uint32_t worker) {
            for (std::uint32_t item = next++; item < size; item = next++) work(item, worker);
        });
    }

private:
    template <class Part>
    void run(std::uint32_t parts, Part part) const {
        if (parts <= 1) return part(0);
        const auto runPart = [](void* context, std::uint32_t index) {
            const StrictFloatScope strict;
            (*static_cast<Part*>(context))(index);
        };
        jobs->run({runPart, &part}, parts);
    }
};

}  // namespace samestep::solver
