// Ropes and cloth: a grid of particles joined by XPBD distance constraints (Macklin, Müller and Chentanez, 2016).
#pragma once

#include "solver/src/soft/records.hpp"
#include "solver/src/soft/swarm.hpp"

#include <span>

namespace samestep::solver {

template <Number R>
struct Weave {
    /// A rope has one row.
    std::uint32_t columns = 0, rows = 0;
    /// Of the links at rest.
    R across, down;
    R particleMass;
    /// N/m for each link, and N. A negative one was not given.
    R stiffness, shearStiffness, bendStiffness, tearForce;
    bool isTorn = false;
};

template <Number R>
struct Hitch {
    std::uint32_t particle = 0;
    Grip<R> grip;
};

template <Number R>
class Fabric {
public:
    /// Runs the tick's sub-steps, and returns how many links it has torn in `particles`. The hitches are in the order
    /// of their particles.
    std::uint32_t solve(Swarm<R>& swarm, const Weave<R>& weave, std::span<Particle<R>> particles,
                        std::span<const Hitch<R>> hitches);

private:
    /// The links that join particles `stride` apart. Each is listed by its first.
    struct Family {
        std::uint32_t stride = 0;
        R rest, share;
        std::vector<std::uint32_t> firsts;
        /// The sum of each one's corrections, as shares of its length, if it can tear.
        std::vector<R> strains;
    };
    /// Keeps a particle, or another hitch, no farther from a hitch than the fabric between them reaches. These are
    /// Kim, Chentanez and Müller's long range attachments: without them, weight would stretch what has many links.
    struct Tether {
        std::uint32_t from, hitch;
        R length, pull;
        /// By how much a span is let out beyond its length, and how much of that it takes in at each sub-step.
        R slack, reeling;
    };

    void listLinks(const Swarm<R>& swarm, const Weave<R>& weave, std::span<const Particle<R>> particles);
    void listTethers(const Swarm<R>& swarm, const Weave<R>& weave, std::span<const Particle<R>> particles,
                     std::span<const Hitch<R>> hitches);
    void letOut(Swarm<R>& swarm, const Weave<R>& weave, std::span<const Hitch<R>> hitches);
    /// Returns by what factor all lengths are still let out.
    R reelIn();
    static void pullLinks(Swarm<R>& swarm, Family& family, R scale);
    void pullTethers(Swarm<R>& swarm, std::span<const Hitch<R>> hitches, R scale);
    std::uint32_t tear(const Swarm<R>& swarm, const Weave<R>& weave, std::span<Particle<R>> particles,
                       std::span<const Hitch<R>> hitches) const;

    /// The two that can tear come first.
    std::array<Family, 6> families_;
    std::vector<Tether> tethers_, spans_;
    std::vector<Vec3<R>> anchors_;
};

}  // namespace samestep::solver
