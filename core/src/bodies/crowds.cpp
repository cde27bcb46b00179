// Bounds the pairs of colliders that overlap each other by the thousand. Between two crowded colliders there is a pair
// only if one is among the other's nearest. That follows from the tight boxes alone, and so from the state: the counts
// in `History` merely tell where to look.
#include "core/src/bodies/broad_phase.hpp"

#include <algorithm>
#include <tuple>

namespace samestep::core {
namespace {

/// Enough to push a crowd apart.
constexpr std::size_t nearestKept = 16;

/// Twice the distance between the centres, summed over the axes.
std::int64_t distanceBetween(const IntBox& a, const IntBox& b) {
    std::int64_t sum = 0;
    for (int axis = 0; axis < 3; ++axis)
        sum += std::abs(std::int64_t{a.lower[axis]} + a.upper[axis] - b.lower[axis] - b.upper[axis]);
    return sum;
}

}  // namespace

void BroadPhase::suspect(std::uint32_t collider) {
    if (histories_[collider].standing != Standing::Clear) return;
    histories_[collider].standing = Standing::Suspected;
    suspects_.push_back(collider);
}

void BroadPhase::collectTouching(std::uint32_t collider, std::vector<std::uint32_t>& others) const {
    const IntBox& tight = proxies_[collider].tight;
    others.clear();
    collectMovable(tight, others);
    std::erase_if(others, [&](std::uint32_t other) {
        return !overlap(tight, proxies_[other].tight) || !mayPair(collider, other);
    });
}

void BroadPhase::admitNearest(std::uint32_t collider, std::span<std::uint32_t> crowded) {
    const Proxy& own = proxies_[collider];
    const auto rankOf = [&](std::uint32_t other) {
        const std::int64_t serial = proxies_[other].serial;
        return std::tuple(distanceBetween(own.tight, proxies_[other].tight), std::abs(serial - own.serial), serial);
    };
    const std::span<std::uint32_t> nearest = crowded.first(std::min(nearestKept, crowded.size()));
    std::partial_sort(crowded.begin(), nearest.end(), crowded.end(),
                      [&](std::uint32_t a, std::uint32_t b) { return rankOf(a) < rankOf(b); });
    for (const std::uint32_t other : nearest) {
        found_.push_back(candidateOf(collider, other, none));
        admitted_.push_back(found_.back().key);
    }
}

void BroadPhase::thinCrowds() {
    for (const std::uint32_t collider : suspects_) histories_[collider].standing = Standing::Clear;
    suspects_.clear();
    admitted_.clear();

    for (const Candidate& candidate : found_) {
        if (proxies_[candidate.earlier].isStatic || proxies_[candidate.later].isStatic) continue;
        for (const std::uint32_t collider : {candidate.earlier, candidate.later})
            if (++histories_[collider].neighbours > crowdSize) suspect(collider);
    }
    std::vector<std::uint32_t>& others = finds_[0].neighbours;
    for (Finds& finds : finds_) {
        // These have listed nothing, so their neighbours' counts are short.
        for (const std::uint32_t collider : finds.swamped) {
            suspect(collider);
            collectTouching(collider, others);
            for (const std::uint32_t other : others) suspect(other);
        }
        finds.swamped.clear();
    }
    for (const std::uint32_t collider : suspects_) {
        collectTouching(collider, others);
        if (others.size() > crowdSize) histories_[collider].standing = Standing::Crowded;
    }
    for (const std::uint32_t collider : suspects_) {
        collectTouching(collider, others);
        const auto crowded = std::partition(others.begin(), others.end(), [&](std::uint32_t other) {
            return histories_[collider].standing != Standing::Crowded ||
                   histories_[other].standing != Standing::Crowded;
        });
        for (auto other = others.begin(); other != crowded; ++other)
            found_.push_back(candidateOf(collider, *other, none));
        admitNearest(collider, std::span(others).subspan(static_cast<std::size_t>(crowded - others.begin())));
        // What is listed now holds for this moment only.
        histories_[collider].listed = {};
        enqueue(collider);
    }
    std::sort(admitted_.begin(), admitted_.end());
}

bool BroadPhase::admitsInCrowd(const Candidate& candidate) const {
    return histories_[candidate.earlier].standing != Standing::Crowded ||
           histories_[candidate.later].standing != Standing::Crowded ||
           std::binary_search(admitted_.begin(), admitted_.end(), candidate.key);
}

}  // namespace samestep::core
