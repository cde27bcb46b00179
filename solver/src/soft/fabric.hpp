// Ropes and cloth: a grid of particles joined by XPBD distance constraints (Macklin, Müller and Chentanez, 2016).
#pragma once

#include "solver/src/soft/particle_set.hpp"
#include "solver/src/soft/records.hpp"

#include <span>

namespace samestep::solver {

template <Number R>
struct FabricSpec {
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
struct Attachment {
    std::uint32_t particle = 0;
    Anchor<R> anchor;
};

template <Number R>
class Fabric {
public:
    /// Runs the tick's sub-steps, and returns how many links it has torn in `particles`. The attachments are in the
    /// order of their particles.
    std::uint32_t solve(ParticleSet<R>& particleSet, const FabricSpec<R>& spec, std::span<Particle<R>> particles,
                        std::span<const Attachment<R>> attachments);

private:
    /// The links that join particles `stride` apart. Each is listed by its first.
    struct Family {
        std::uint32_t stride = 0;
        R rest, share;
        std::vector<std::uint32_t> firsts;
        /// The sum of each one's corrections, as shares of its length, if it can tear.
        std::vector<R> strains;
    };
    /// Keeps a particle or an attachment no farther from an attachment than the fabric between them reaches. These are
    /// Kim, Chentanez and Müller's long range attachments: without them, weight would stretch what has many links.
    struct Tether {
        std::uint32_t from, attachment;
        R length, pull;
        /// By how much a span is let out beyond its length, and how much of that it takes in at each sub-step.
        R slack, reeling;
        bool hauls = false;
    };

    void listLinks(const ParticleSet<R>& particleSet, const FabricSpec<R>& spec,
                   std::span<const Particle<R>> particles);
    void listTethers(const ParticleSet<R>& particleSet, const FabricSpec<R>& spec,
                     std::span<const Particle<R>> particles, std::span<const Attachment<R>> attachments);
    void letOut(ParticleSet<R>& particleSet, const FabricSpec<R>& spec, std::span<const Attachment<R>> attachments);
    /// Returns by what factor all lengths are still let out.
    R reelIn(ParticleSet<R>& particleSet, std::span<const Attachment<R>> attachments);
    static void pullLinks(ParticleSet<R>& particleSet, Family& family, R scale);
    void pullTethers(ParticleSet<R>& particleSet, std::span<const Attachment<R>> attachments, R scale);
    std::uint32_t tear(const ParticleSet<R>& particleSet, const FabricSpec<R>& spec, std::span<Particle<R>> particles,
                       std::span<const Attachment<R>> attachments) const;

    /// The two that can tear come first.
    std::array<Family, 6> families_;
    std::vector<Tether> tethers_, spans_;
    std::vector<Vec3<R>> anchors_;
    bool isRope_ = false;
};

}  // namespace samestep::solver
