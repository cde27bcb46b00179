// The part of a soft body's state that its solvers read and write.
#pragma once

#include <samestep/vector.hpp>

#include <cstdint>

namespace samestep::solver {

template <Number R>
struct Particle {
    Vec3<R> position, velocity;
    /// Whether its link to the next particle of its row is whole, and that to the next of its column.
    std::uint32_t across = 0, down = 0;

    constexpr void describe(auto& field) const {
        field("position", position)("velocity", velocity)("across", across)("down", down);
    }
};

}  // namespace samestep::solver
