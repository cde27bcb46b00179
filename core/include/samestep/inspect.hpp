// For renderers, editors and debuggers: what the simulation sees, and what has changed. Nothing here changes a world.
#pragma once

#include <samestep/events.hpp>

#include <memory>
#include <vector>

namespace samestep {

template <Number R>
class World;

/// A collider as the collision routines have it.
template <Number R>
struct ColliderState {
    /// With the body's scale worked in. For a mesh on a dynamic body it is the hull.
    Shape<R> shape;
    /// In the world.
    Transform<R> pose;
    /// The lowest corner of its bounding box, along the world's axes. A disabled body's is not kept up to date.
    Vec3<R> lower;
    /// The highest corner.
    Vec3<R> upper;
    /// Whether it only reports what overlaps it.
    bool trigger = false;
};

/// A point at which the solver holds two colliders apart. They may still be up to 2 cm from each other.
template <Number R>
struct ContactPoint {
    /// A collider of a dynamic body.
    Party a;
    /// What it touches.
    Party b;
    /// On the surface of `a`.
    Vec3<R> point;
    /// From `a` to `b`.
    Vec3<R> normal;
    /// When the pair was last collided. Negative in overlap.
    R distance;
    /// Whether the body of `a` is asleep.
    bool asleep = false;
    /// This point's share of the impulse along the normal, over the last tick in which `a` was awake, in N·s.
    R impulse;
};

/// At least what has changed in a world; things that are stored next to it may be listed too. The lists are in the
/// order of the handles' indices. An index that nothing has any more is listed with a generation of zero.
struct WorldChanges {
    /// The bodies whose pose, velocity or sleep may have changed.
    std::vector<BodyId> moved;
    /// The bodies that may have come, gone or been edited.
    std::vector<BodyId> edited;
    /// Exactly the bodies that have come, and those that have gone, with the handles that they had. A handle that has
    /// passed to a body of another identity is in both.
    std::vector<BodyId> appeared, vanished;
    /// The joints that may have come, gone, broken or been edited.
    std::vector<JointId> joints;
    /// Whether any zone may have changed.
    bool zones = false;
    /// Whether any spring may have changed.
    bool springs = false;
};

/// Finds what has changed in a world, whether by a step, a command or a restore, without reading what has not.
template <Number R>
class ChangeTracker {
public:
    /// It has seen nothing, so its first update lists everything.
    ChangeTracker();
    /// Takes over what `other` has seen.
    ChangeTracker(ChangeTracker&& other) noexcept;
    /// Takes over what `other` has seen.
    ChangeTracker& operator=(ChangeTracker&& other) noexcept;
    /// It holds no reference to the world, so either may go first.
    ~ChangeTracker();

    /// What has changed since the last call, which must have had the same world. Valid until the next.
    const WorldChanges& update(const World<R>& world);

private:
    struct Watches;
    std::unique_ptr<Watches> watches_;
};

/// Equal definitions have equal hashes, and others nearly never do. It may differ between versions.
template <Number R>
Hash hashOf(const BodyDef<R>& def);
/// The same for a joint.
template <Number R>
Hash hashOf(const JointDef<R>& def);

}  // namespace samestep
