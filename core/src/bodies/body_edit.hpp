#pragma once

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/mass.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

/// A copy of a body's records, to change and then to check and write back as a whole.
template <Number R>
class BodyEdit {
public:
    BodyEdit(BodySimulation<R>& sim, BodyId id)
        : sim_(sim),
          slot_(checkBody(sim.state, id)),
          body_(sim.state.bodies[slot_]),
          colliders_(collidersOf(sim.state, slot_)) {}

    BodyRecord<R>& body() { return body_; }
    std::vector<ColliderRecord<R>>& colliders() { return colliders_; }

    void check() {
        const solver::MassProperties<R>& before = sim_.state.massProperties[slot_];
        std::vector<Vec3<R>> anchors;
        for (const BodyHooks<R>* hooks : sim_.hooks) hooks->collectAnchors(slot_, anchors);
        massProperties_ = computeMass<R>(body_, colliders_, sim_.caches.shapes, anchors).massProperties;
        massProperties_.gravityFactor = before.gravityFactor;
        massProperties_.linearDamping = before.linearDamping;
        massProperties_.angularDamping = before.angularDamping;
    }

    /// `samePairs` if the edit changes neither which colliders meet nor which of them is a pair's `a`.
    /// `writeColliders` makes the state's as `colliders` are.
    template <class WriteColliders>
    void write(bool samePairs, const WriteColliders& writeColliders) {
        State<R>& state = sim_.state;
        wakeNeighbours(sim_, slot_);
        samePairs ? sim_.refreshPairsOf(slot_) : sim_.endPairsOf(slot_);
        solver::BodyState<R>& now = state.bodyStates.write(slot_);
        // The body stays where it is and moves as it did, while its centre of mass shifts.
        const Vec3<R> shift = massProperties_.center - state.massProperties[slot_].center;
        now.position += rotate(now.rotation, shift);
        now.velocity =
            solver::limited(now.velocity + cross(now.angularVelocity, rotate(now.rotation, shift)), limits::speed);
        if ((now.flags & Targeted) != 0)
            state.targets.write(slot_).position += rotate(state.targets[slot_].rotation, shift);
        if (body_.motion != state.bodies[slot_].motion) {
            if ((now.flags & Loaded) != 0) state.loads.write(slot_) = {};
            now.flags &= AtEdge;
        }
        constrainVelocity(body_, now);
        state.bodies.write(slot_) = body_;
        state.massProperties.write(slot_) = massProperties_;
        writeColliders();
        sim_.caches.bodyChanged(slot_);
        sim_.reviewEventsOf(slot_);
        wakeBody(sim_, slot_);
        wakeNeighbours(sim_, slot_);
    }
    /// Writes the inertia alone, and wakes nothing.
    void writeInertia() {
        const solver::MassProperties<R>& before = sim_.state.massProperties[slot_];
        if (massProperties_.radii == before.radii && massProperties_.lengthExponent == before.lengthExponent) return;
        sim_.refreshPairsOf(slot_);
        sim_.state.massProperties.write(slot_) = massProperties_;
        sim_.caches.bodyChanged(slot_);
    }
    /// For an edit of the body alone.
    void commit(bool samePairs) {
        check();
        write(samePairs, [] {});
    }

private:
    BodySimulation<R>& sim_;
    std::uint32_t slot_;
    BodyRecord<R> body_;
    std::vector<ColliderRecord<R>> colliders_;
    solver::MassProperties<R> massProperties_;
};

}  // namespace samestep::core
