// Bounds the pairs of colliders that overlap each other by the thousand, and the time that it takes to find them. Which
// are kept follows from the tight boxes alone, and so from the state: the counts in `History` merely tell where to
// look.
#include "core/src/bodies/broad_phase.hpp"

#include <algorithm>
#include <bit>

namespace samestep::core {
namespace {

/// A crowded collider that touches no more crowded ones than this meets them all.
constexpr std::size_t fewCrowded = 16;
/// Any other meets this many on either side of it along a curve through space, which is enough to push a crowd apart.
constexpr std::size_t curveNeighbours = 8;

std::uint64_t centerOf(const IntBox& box, int axis) {
    return static_cast<std::uint64_t>(std::int64_t{box.lower[axis]} + box.upper[axis] - 2 * std::int64_t{INT32_MIN});
}

/// In Morton's order of their centres, which is decided by the axis that differs in the highest bit (Chan, 2002).
bool comesFirst(const Proxy& a, const Proxy& b) {
    int deciding = 0;
    std::uint64_t highest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const std::uint64_t bit = std::bit_floor(centerOf(a.tight, axis) ^ centerOf(b.tight, axis));
        if (bit <= highest) continue;
        highest = bit;
        deciding = axis;
    }
    return highest != 0 ? centerOf(a.tight, deciding) < centerOf(b.tight, deciding) : a.serial < b.serial;
}

}  // namespace

void BroadPhase::suspect(std::uint32_t collider) {
    if (histories_[collider].standing != Standing::Clear) return;
    histories_[collider].standing = Standing::Suspected;
    suspects_.push_back(collider);
}

bool BroadPhase::collectPartners(std::uint32_t collider, const solver::Tree& tree, IntBox Proxy::*box, std::size_t most,
                                 std::vector<std::uint32_t>& others) const {
    const IntBox& own = proxies_[collider].*box;
    others.clear();
    tree.visitWhile(own, [&](std::uint32_t other) {
        if (mayPair(collider, other) && overlap(own, proxies_[other].*box)) others.push_back(other);
        return others.size() <= most;
    });
    return others.size() <= most;
}

// These have listed nothing, so their neighbours have to list for them. Suspecting more than those changes no result.
void BroadPhase::suspectAround(std::span<const std::uint32_t> swamped) {
    const auto suspectIn = [this](const IntBox& box) {
        movables_.visitWhile(box, [this](std::uint32_t collider) {
            if (!proxies_[collider].isTrigger) suspect(collider);
            return true;
        });
    };
    if (swamped.size() <= fewCrowded) {
        for (const std::uint32_t collider : swamped) suspectIn(proxies_[collider].tight);
        return;
    }
    IntBox around;
    for (const std::uint32_t collider : swamped) around = merged(around, proxies_[collider].tight);
    suspectIn(around);
}

void BroadPhase::admitAmongCrowded() {
    std::sort(crowded_.begin(), crowded_.end(),
              [this](std::uint32_t a, std::uint32_t b) { return comesFirst(proxies_[a], proxies_[b]); });
    for (const std::uint32_t collider : crowded_) crowdTree_.insert(collider, proxies_[collider].tight, *kernels);
    std::vector<std::uint32_t>& others = finds_[0].neighbours;
    for (std::size_t i = 0; i < crowded_.size(); ++i) {
        const std::uint32_t collider = crowded_[i];
        if (!collectPartners(collider, crowdTree_, &Proxy::tight, fewCrowded, others)) {
            others.clear();
            for (std::size_t j = i + 1; j < std::min(i + 1 + curveNeighbours, crowded_.size()); ++j) {
                const std::uint32_t other = crowded_[j];
                if (mayPair(collider, other) && overlap(proxies_[collider].tight, proxies_[other].tight))
                    others.push_back(other);
            }
        }
        for (const std::uint32_t other : others) {
            found_.push_back(candidateOf(collider, other, none));
            admitted_.push_back(found_.back().key);
        }
    }
    for (const std::uint32_t collider : crowded_) crowdTree_.remove(collider);
    std::sort(admitted_.begin(), admitted_.end());
}

void BroadPhase::thinCrowds() {
    for (const std::uint32_t collider : suspects_) histories_[collider].standing = Standing::Clear;
    suspects_.clear();
    crowded_.clear();
    admitted_.clear();

    for (const Candidate& candidate : found_) {
        if (proxies_[candidate.earlier].isStatic || proxies_[candidate.later].isStatic) continue;
        for (const std::uint32_t collider : {candidate.earlier, candidate.later})
            if (++histories_[collider].neighbours > crowdSize) suspect(collider);
    }
    for (Finds& finds : finds_) {
        suspectAround(finds.swamped);
        finds.swamped.clear();
    }
    std::vector<std::uint32_t>& others = finds_[0].neighbours;
    for (const std::uint32_t collider : suspects_) {
        if (collectPartners(collider, movables_, &Proxy::tight, crowdSize, others)) {
            for (const std::uint32_t other : others) found_.push_back(candidateOf(collider, other, none));
        } else {
            histories_[collider].standing = Standing::Crowded;
            crowded_.push_back(collider);
        }
        // What is listed now holds for this moment only.
        histories_[collider].listed = {};
        enqueue(collider);
    }
    admitAmongCrowded();
}

bool BroadPhase::admitsInCrowd(const Candidate& candidate) const {
    return histories_[candidate.earlier].standing != Standing::Crowded ||
           histories_[candidate.later].standing != Standing::Crowded ||
           std::binary_search(admitted_.begin(), admitted_.end(), candidate.key);
}

}  // namespace samestep::core
