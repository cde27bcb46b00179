// What a character's capsule meets. Positions are those of its feet, all is in its own frame, and the caches must have
// placed the bodies.
#pragma once

#include "core/src/bodies/queries.hpp"
#include "core/src/contacts/simulation.hpp"
#include "core/src/features/characters/record.hpp"
#include "core/src/features/characters/scratch.hpp"

namespace samestep::core {

/// Metres. The capsule keeps this far from everything, so that rounding never puts it inside.
template <Number R>
inline constexpr R skin = R(0x1p-10);

template <Number R>
class Surroundings {
public:
    Surroundings(const Simulation<R>& sim, const CharacterRecord<R>& character, CharacterScratch<R>& scratch);

    /// Sees the other members of a group where their plans have put them.
    void follow(const Moves<R>& moves, std::uint32_t group) {
        moves_ = &moves;
        group_ = group;
    }

    /// Where the capsule first comes within `skin` of something that it is moving into. `direction` is a unit vector.
    std::optional<SweepHit<R>> cast(const Vec3<R>& from, const Vec3<R>& direction, R distance, ColliderTest accepts);
    std::optional<SweepHit<R>> cast(const Vec3<R>& from, const Vec3<R>& direction, R distance);
    /// Whether anything lies straight under the feet, within `depth`.
    bool hasFloorUnder(const Vec3<R>& feet, R depth);
    /// What it touches or overlaps, by age. The list is good until the next call.
    std::span<const Nearby<R>> touching(const Vec3<R>& feet);
    /// Passes through these colliders from now on, and lists in the scratch's `crowd` those that it touches.
    void setSoft(ColliderTest isSoft, const Vec3<R>& feet);

    /// `v` without its components along the axes on which the character is locked.
    Vec3<R> unlocked(Vec3<R> v) const {
        if (locks_ == 0) return v;
        v = frame_.toWorld(v);
        for (int axis = 0; axis < 3; ++axis) v[axis] = (locks_ >> axis & 1) != 0 ? 0 : v[axis];
        return frame_.toOwn(v);
    }

    const CharacterFrame<R>& frame() const { return frame_; }
    R radius() const { return capsule_.extent.x; }
    std::uint32_t bodyOf(std::uint32_t collider) const { return sim_.caches.broadPhase[collider].body; }
    Motion motionOf(std::uint32_t collider) const { return sim_.caches.bodies[bodyOf(collider)].motion; }
    const State<R>& state() const { return sim_.state; }

private:
    Probe<R> probeAt(const solver::Geometry<R>& capsule, const Vec3<R>& center) const {
        return {capsule, {frame_.pointToWorld(center), frame_.axes()}};
    }
    std::optional<SweepHit<R>> sweep(const Probe<R>& probe, const Vec3<R>& ownDirection, R distance,
                                     ColliderTest accepts);
    template <class Visit>
    void forEachIn(const solver::Bounds<R>& bounds, const Visit& visit);
    /// A normal as it can act on the character, so that sliding keeps to the axes that are left.
    Vec3<R> effective(const Vec3<R>& normal) const {
        return locks_ == 0 ? normal : solver::unit(unlocked(normal), normal);
    }
    bool isSolid(std::uint32_t collider, const Vec3<R>& normal, R separation) const;

    const Simulation<R>& sim_;
    const ColliderRecord<R>& own_;
    CharacterScratch<R>& scratch_;
    solver::Geometry<R> capsule_;
    std::uint8_t locks_;
    CharacterFrame<R> frame_;
    /// What `scratch_.colliders` covers.
    IntBox gathered_;
    std::optional<ColliderTest> isSoft_;
    const Moves<R>* moves_ = nullptr;
    std::uint32_t group_ = 0;
};

}  // namespace samestep::core
