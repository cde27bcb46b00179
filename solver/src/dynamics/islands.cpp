#include "solver/src/dynamics/islands.hpp"

#include <bit>
#include <numeric>

namespace samestep::solver {
namespace {

/// A group of this weight fills its lanes well, and its rows still fit a core's second cache.
constexpr std::uint32_t groupWeight = 1200;

}  // namespace

std::uint32_t Colouring::colour(std::uint32_t a, std::uint32_t b) {
    const auto lowest = static_cast<std::uint32_t>(std::countr_one(used_[a].mask | used_[b].mask));
    if (lowest < 32) {
        used_[a].mask |= std::uint32_t{1} << lowest;
        used_[b].mask |= std::uint32_t{1} << lowest;
        return lowest;
    }
    const std::uint32_t beyond = std::max(used_[a].beyond, used_[b].beyond);
    used_[a].beyond = used_[b].beyond = beyond + 1;
    return 32 + beyond;
}

inline std::uint32_t Islands::rootOf(std::uint32_t body) {
    while (parents_[body] != body) body = parents_[body] = parents_[parents_[body]];
    return body;
}

/// The lower root stays one, so a parent always comes before its child.
inline void Islands::join(std::uint32_t a, std::uint32_t b) {
    ++weights_[a];
    if (b == none || parents_[a] == parents_[b]) return;
    const std::uint32_t rootA = rootOf(a), rootB = rootOf(b);
    parents_[a] = parents_[b] = parents_[rootA] = parents_[rootB] = std::min(rootA, rootB);
}

void Islands::makeGroups() {
    islandOfBody_.resize(parents_.size());
    islandWeights_.clear();
    for (std::uint32_t body = 0; body < parents_.size(); ++body) {
        if (parents_[body] == body) {
            islandOfBody_[body] = static_cast<std::uint32_t>(islandWeights_.size());
            islandWeights_.push_back(0);
        }
        islandOfBody_[body] = islandOfBody_[parents_[body]];
        islandWeights_[islandOfBody_[body]] += weights_[body];
    }

    groupOfIsland_.clear();
    groupWeights_.clear();
    for (const std::uint32_t weight : islandWeights_) {
        if (groupWeights_.empty() || groupWeights_.back() >= groupWeight) groupWeights_.push_back(0);
        groupWeights_.back() += weight;
        groupOfIsland_.push_back(groupCount() - 1);
    }
    groupOfBody_.resize(parents_.size());
    for (std::size_t body = 0; body < parents_.size(); ++body) groupOfBody_[body] = groupOfIsland_[islandOfBody_[body]];
}

template <Number R>
void Islands::find(const Problem<R>& problem) {
    const auto bodyCount = static_cast<std::uint32_t>(problem.bodies.size());
    parents_.resize(bodyCount);
    std::iota(parents_.begin(), parents_.end(), 0);
    weights_.assign(bodyCount, 1);
    for (const ActiveContact<R>& contact : problem.contacts) join(contact.a, contact.b);
    for (const ActiveJoint<R>& joint : problem.joints) join(std::min(joint.a, joint.b), std::max(joint.a, joint.b));
    makeGroups();
    bodies_.fill(bodyCount, groupCount(), [&](std::uint32_t body) { return groupOfBody_[body]; });
    contacts_.fill(static_cast<std::uint32_t>(problem.contacts.size()), groupCount(),
                   [&](std::uint32_t i) { return groupOfBody_[problem.contacts[i].a]; });
    joints_.fill(static_cast<std::uint32_t>(problem.joints.size()), groupCount(),
                 [&](std::uint32_t i) { return groupOfBody_[std::min(problem.joints[i].a, problem.joints[i].b)]; });
}

template void Islands::find(const Problem<Fixed>&);
template void Islands::find(const Problem<Float>&);

}  // namespace samestep::solver
