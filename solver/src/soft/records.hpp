// The parts of a soft body's state that its solvers read and write.
#pragma once

#include <samestep/vector.hpp>

#include <cstdint>

namespace samestep::solver {

template <Number R>
struct Particle {
    /// Its links to the next particle of its row and to that of its column.
    enum Link : std::uint32_t { Across = 1, Down = 2 };

    Vec3<R> position, velocity;
    /// Those that are whole.
    std::uint32_t links = 0;
    /// The nearest tie, as a place among those of its rope or cloth.
    std::uint32_t nearestTie = 0;

    constexpr void describe(auto& field) const {
        field("position", position)("velocity", velocity)("links", links)("nearestTie", nearestTie);
    }
};

}  // namespace samestep::solver
