// What a character's capsule meets. Positions are those of its feet, and the caches must have placed the bodies.
#pragma once

#include "core/src/bodies/queries.hpp"
#include "core/src/contacts/simulation.hpp"
#include "core/src/features/characters/scratch.hpp"

namespace samestep::core {

/// Metres. The capsule keeps this far from everything, so that rounding never puts it inside.
template <Number R>
inline constexpr R skin = R(0x1p-10);

template <Number R>
class Surroundings {
public:
    Surroundings(const Simulation<R>& sim, std::uint32_t body, CharacterScratch<R>& scratch);

    /// Where the capsule first comes within `skin` of something that it is moving into. `direction` is a unit vector.
    std::optional<SweepHit<R>> cast(const Vec3<R>& from, const Vec3<R>& direction, R distance, ColliderTest accepts);
    std::optional<SweepHit<R>> cast(const Vec3<R>& from, const Vec3<R>& direction, R distance);
    /// Whether anything lies straight under the feet, within `depth`.
    bool hasFloorUnder(const Vec3<R>& feet, R depth);
    /// What it touches or overlaps, by age. The list is good until the next call.
    std::span<const Nearby<R>> touching(const Vec3<R>& feet);

    R radius() const { return capsule_.extent.x; }
    std::uint32_t bodyOf(std::uint32_t collider) const { return sim_.caches.broadPhase[collider].body; }
    Motion motionOf(std::uint32_t collider) const { return sim_.caches.bodies[bodyOf(collider)].motion; }
    const State<R>& state() const { return sim_.state; }

private:
    std::optional<SweepHit<R>> sweep(const Probe<R>& probe, const Vec3<R>& direction, R distance, ColliderTest accepts);
    template <class Visit>
    void forEachIn(const solver::Bounds<R>& bounds, const Visit& visit);
    bool isSolid(std::uint32_t collider, const Vec3<R>& normal, R separation) const;

    const Simulation<R>& sim_;
    const ColliderRecord<R>& own_;
    CharacterScratch<R>& scratch_;
    solver::Geometry<R> capsule_;
    /// What `scratch_.colliders` covers.
    IntBox gathered_;
};

}  // namespace samestep::core
