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

void Islands::numberIslands() {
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

    efforts.assign(count(), {});
}

void Islands::assignGroups() {
    groupOfIsland_.clear();
    groupWeights_.clear();
    groupEfforts_.clear();
    std::array<std::array<std::uint32_t, 2>, maxLevel + 1> openGroups;
    openGroups.fill({none, none});
    std::uint32_t known = none;
    for (std::uint32_t island = 0; island < count(); ++island) {
        const Effort effort = efforts[island];
        std::uint32_t& group = effort.isKnown ? known : openGroups[effort.level][effort.absorbsBlows ? 1 : 0];
        // Groups that take longer are smaller, so that threads can share them evenly.
        if (group == none || groupWeights_[group] >= groupWeight >> std::min<int>(effort.level, 3)) {
            group = groupCount();
            groupWeights_.push_back(0);
            groupEfforts_.push_back(effort);
        }
        if (!effort.isKnown) groupWeights_[group] += islandWeights_[island];
        groupOfIsland_.push_back(group);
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
    for (const ActiveVehicle& vehicle : problem.vehicles)
        for (const ActiveWheel<R>& wheel : wheelsOf(problem, vehicle)) join(vehicle.body, wheel.ground);
    numberIslands();
}

template <Number R>
void Islands::makeGroups(const Problem<R>& problem) {
    assignGroups();
    bodies_.fill(static_cast<std::uint32_t>(problem.bodies.size()), groupCount(),
                 [&](std::uint32_t body) { return groupOfBody_[body]; });
    contacts_.fill(static_cast<std::uint32_t>(problem.contacts.size()), groupCount(),
                   [&](std::uint32_t i) { return groupOfBody_[problem.contacts[i].a]; });
    joints_.fill(static_cast<std::uint32_t>(problem.joints.size()), groupCount(),
                 [&](std::uint32_t i) { return groupOfBody_[std::min(problem.joints[i].a, problem.joints[i].b)]; });
    vehicles_.fill(static_cast<std::uint32_t>(problem.vehicles.size()), groupCount(),
                   [&](std::uint32_t i) { return groupOfBody_[problem.vehicles[i].body]; });
}

template void Islands::find(const Problem<Fixed>&);
template void Islands::find(const Problem<Float>&);
template void Islands::makeGroups(const Problem<Fixed>&);
template void Islands::makeGroups(const Problem<Float>&);

}  // namespace samestep::solver
