// The geometry of a character's moves. It reads the world and changes only itself.
#pragma once

#include "core/src/features/characters/planes.hpp"
#include "core/src/features/characters/record.hpp"
#include "core/src/features/characters/surroundings.hpp"

namespace samestep::core {

/// Metres. A shorter move has no direction to speak of on `Fixed`, and is not made.
template <Number R>
inline constexpr R shortestMove = R(0x1p-17);

template <Number R>
struct Footing {
    /// A slot.
    std::uint32_t collider;
    /// On an edge, the normal is that of the face on top.
    Vec3<R> point, normal;
};

template <Number R>
class Walker {
public:
    Walker(Surroundings<R>& around, const CharacterRecord<R>& character)
        : feet(around.frame().pointToOwn(around.state().transformOf(character.body).position)),
          around_(around),
          character_(character) {}

    const CharacterFrame<R>& frame() const { return around_.frame(); }

    // walker.cpp

    /// Moves by a level `travel`. With a footing it follows the ground, up and down steps, until it loses it.
    void walk(const Vec3<R>& travel);
    /// Returns false if a ceiling has stopped it.
    bool rise(R distance);
    /// Slides off what is too steep, and stops with a footing on what is not.
    void fall(R distance);
    /// Moves in any direction, along whatever it meets.
    void slide(const Vec3<R>& travel, ColliderTest accepts);
    /// What it would stand on if it sank by `distance`.
    std::optional<Footing<R>> groundWithin(R distance);

    // recover.cpp

    /// Leaves whatever it overlaps. Returns true if that took a leap to somewhere else.
    bool recover();

    Vec3<R> feet;
    std::optional<Footing<R>> footing;
    /// The level normals of what has stood in the way of `walk`.
    Planes<R> walls;

private:
    struct Advance {
        Vec3<R> feet;
        /// The first thing that it could not walk up.
        std::optional<SweepHit<R>> obstacle;
        Planes<R> walls;
    };
    struct Landing {
        Vec3<R> feet;
        std::optional<Footing<R>> footing;
    };

    bool isWalkable(const Vec3<R>& normal) const { return normal.y >= character_.leastNormalY; }
    template <class Stops>
    Vec3<R> slideUntil(Vec3<R> from, const Vec3<R>& travel, ColliderTest accepts, const Stops& stops);
    Advance advance(const Vec3<R>& from, const Vec3<R>& travel, Vec3<R> slope);
    Vec3<R> lifted(const Vec3<R>& from, R distance);
    Landing descend(const Vec3<R>& from, R distance, const Vec3<R>* stride);
    bool canPerch(const SweepHit<R>& hit, const Vec3<R>& at, const Vec3<R>& stride);
    R heightOf(const Vec3<R>& point) const;
    bool givesWay(const SweepHit<R>& obstacle, R walked) const;
    std::optional<Landing> stepUp(const Vec3<R>& stride, const Vec3<R>& otherwise);
    void takeStride(const Vec3<R>& stride, R walked);

    Vec3<R> wayOut(std::span<const Nearby<R>> touching, bool yieldsToBodies) const;
    bool isStuckIn(const Nearby<R>& other) const;
    bool escape();

    Surroundings<R>& around_;
    const CharacterRecord<R>& character_;
};

}  // namespace samestep::core
