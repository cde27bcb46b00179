// Liquids: Macklin and Müller's position-based fluids (2013), with one correction in each sub-step.
#pragma once

#include "solver/src/soft/particle_set.hpp"
#include "solver/src/soft/records.hpp"

#include <span>

namespace samestep::solver {

template <Number R>
class Liquid {
public:
    /// In radii: how far from a particle a wall takes the place of missing neighbours.
    static constexpr R wallReach = R(2.69);

    /// Finds the neighbours for a tick, and returns an order of the particles in which those lie close together.
    std::span<const std::uint32_t> arrange(std::span<const Particle<R>> particles, R radius, int tickRate);
    /// Runs the tick's sub-steps on particles in that order.
    void solve(ParticleSet<R>& particleSet, R radius, R viscosity);

private:
    struct Spot {
        /// Z, Y and X.
        std::array<std::int32_t, 3> cell;
        std::uint32_t particle;
        /// In 256ths of a cell. These wrap, which does no harm between neighbours.
        std::array<std::uint32_t, 3> fine;
    };

    void findNeighbours();
    void measure(ParticleSet<R>& particleSet, R radius);
    void press(ParticleSet<R>& particleSet, R radius);
    void blend(ParticleSet<R>& particleSet, R viscosity);

    std::vector<Spot> spots_;
    std::vector<std::uint32_t> order_;
    /// The later neighbours of particle `i` are from `starts_[i]` to `starts_[i + 1]`.
    std::vector<std::uint32_t> starts_, neighbours_;
    /// By pair: the kernel's slope over the distance.
    std::vector<R> slopes_;
    /// By particle: first its density, and then the pressure that follows.
    std::vector<R> pressures_;
    std::vector<Vec3<R>> moves_;
};

}  // namespace samestep::solver
