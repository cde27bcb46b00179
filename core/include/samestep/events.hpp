// What a step reports.
#pragma once

#include <samestep/joint.hpp>

#include <string>

namespace samestep {

/// One collider of one body, as events and queries name it.
struct Party {
    /// The collider's body.
    BodyId body;
    /// Its place in the body's list.
    std::uint32_t collider = 0;
    /// The body's place among the instances that it was added with, or `noInstance`.
    std::uint32_t instance = noInstance;
    /// The body's `BodyDef::userValue`.
    std::uint64_t userValue = 0;
    /// The body's `World::identity`.
    Hash identity = 0;
    /// For a hit or a contact on a mesh or heightfield: the place in its `triangles()`. Otherwise `noTriangle`.
    std::uint32_t triangle = noTriangle;
    /// That triangle's place in `Collider::materials`.
    std::uint32_t material = 0;
};

/// Contacts and triggers report once for each pair of bodies.
template <Number R>
struct Event {
    /// What happened. It decides which of the other members are set.
    EventType type = EventType::ContactEnter;
    /// `a` is the earlier body of a contact, the trigger, or the sender of a message.
    Party a, b;
    /// For `ContactEnter`, `ContactStay`, `Damage` and `Break`. The normal points from `a` to `b`.
    Vec3<R> point, normal;
    /// Along the normal, over the whole tick, in N·s.
    R impulse;
    /// Negative in overlap.
    R distance;
    /// For `Message`.
    std::string target, text;
    /// For `JointBreak`, where `a` is the joint's body, `b` the connected one and `point` the anchor.
    JointId joint;
};

/// A contact that a game's rule may change before the solver sees it. See `World::setContactRule`.
template <Number R>
struct PendingContact {
    /// `a` is dynamic. At least one of the two has `BodyDef::decidesContacts`.
    Party a, b;
    /// The normal points from `a` to `b`.
    Vec3<R> point, normal;
    /// Negative in overlap. A fast pair comes up while it is still as far apart as it goes in a tick.
    R distance;

    /// If not, the two pass through each other in this tick, and give no event.
    bool enabled = true;
    /// As the materials have given them. The first goes from 0 to 100, and the second to 1.
    R friction, restitution;
    /// How the surface of `b` drags `a`, like a conveyor, along the world's axes.
    Vec3<R> surfaceVelocity;
};

/// Says which event it is, whatever its tick: its type, its parties' identities, its text and its joint. It is the same
/// when a rollback brings the event again, even if the bodies then have other handles.
template <Number R>
Hash identityOf(const Event<R>& event);

}  // namespace samestep
