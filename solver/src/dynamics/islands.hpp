// Finds the islands of a problem and colours its constraints. Both are done anew each tick, so neither is state,
// and an island's colours depend on nothing outside it.
#pragma once

#include "solver/src/dynamics/problem.hpp"

#include <span>

namespace samestep::solver {

/// Items sorted into numbered buckets, keeping their order within each.
class Buckets {
public:
    template <class KeyOf>
    void fill(std::uint32_t items, std::uint32_t buckets, const KeyOf& keyOf) {
        ends_.assign(buckets + 1, 0);
        items_.resize(items);
        for (std::uint32_t item = 0; item < items; ++item) ++ends_[keyOf(item) + 1];
        for (std::uint32_t bucket = 1; bucket < buckets; ++bucket) ends_[bucket] += ends_[bucket - 1];
        for (std::uint32_t item = 0; item < items; ++item) items_[ends_[keyOf(item)]++] = item;
    }
    std::span<const std::uint32_t> operator[](std::uint32_t bucket) const { return range(bucket, bucket + 1); }
    /// The items of the buckets from `first` up to `end`.
    std::span<const std::uint32_t> range(std::uint32_t first, std::uint32_t end) const {
        return std::span(items_).first(ends_[end - 1]).subspan(first == 0 ? 0 : ends_[first - 1]);
    }

private:
    std::vector<std::uint32_t> items_, ends_;
};

/// Gives each constraint the lowest colour that neither of its bodies has yet.
class Colouring {
public:
    void reset(std::size_t bodies) { used_.assign(bodies, {}); }
    /// `b` may be the same as `a`.
    std::uint32_t colour(std::uint32_t a, std::uint32_t b);

private:
    struct Used {
        std::uint32_t mask = 0;
        /// Past the mask, a body's colours just count up.
        std::uint32_t beyond = 0;
    };
    std::vector<Used> used_;
};

/// The work that an island gets in a tick.
struct Effort {
    std::uint8_t level = 0;
    /// Whether blows without restitution are also resolved as impacts.
    bool absorbsBlows = false;
    /// Whether the caller has its result already, and will write that over whatever the solver leaves.
    bool isKnown = false;
};

class Islands {
public:
    template <Number R>
    void find(const Problem<R>& problem);

    /// Comes after `efforts` have been chosen.
    template <Number R>
    void makeGroups(const Problem<R>& problem);

    std::uint32_t count() const { return static_cast<std::uint32_t>(islandWeights_.size()); }
    /// Bodies and constraints, counted together.
    std::uint32_t weightOfIsland(std::uint32_t island) const { return islandWeights_[island]; }
    std::uint32_t islandOf(std::uint32_t body) const { return islandOfBody_[body]; }

    /// Small islands of one effort are solved together, to fill the lanes. That changes no result. Those that are
    /// known make one group, of no weight.
    std::uint32_t groupCount() const { return static_cast<std::uint32_t>(groupWeights_.size()); }
    Effort effortOf(std::uint32_t group) const { return groupEfforts_[group]; }
    std::uint32_t weightOf(std::uint32_t group) const { return groupWeights_[group]; }
    std::span<const std::uint32_t> bodiesOf(std::uint32_t group) const { return bodies_[group]; }
    std::span<const std::uint32_t> contactsOf(std::uint32_t group) const { return contacts_[group]; }
    std::span<const std::uint32_t> jointsOf(std::uint32_t group) const { return joints_[group]; }
    std::span<const std::uint32_t> vehiclesOf(std::uint32_t group) const { return vehicles_[group]; }

    /// By island.
    std::vector<Effort> efforts;

private:
    std::uint32_t rootOf(std::uint32_t body);
    void join(std::uint32_t a, std::uint32_t b);
    void numberIslands();
    void assignGroups();

    std::vector<std::uint32_t> parents_, weights_, islandOfBody_, islandWeights_, groupOfIsland_, groupOfBody_,
        groupWeights_;
    std::vector<Effort> groupEfforts_;
    Buckets bodies_, contacts_, joints_, vehicles_;
};

}  // namespace samestep::solver
