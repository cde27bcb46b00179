#include "core/src/character/characters.hpp"
#include "core/src/commands/checks.hpp"
#include "core/src/commands/colliders.hpp"
#include "core/src/commands/commands.hpp"
#include "core/src/commands/lifetime.hpp"
#include "core/src/commands/mass.hpp"
#include "core/src/joints/joints.hpp"
#include "solver/src/dynamics/inertia.hpp"

#include <utility>

namespace samestep::core {

namespace {

/// A copy of a body's records, to change and then to check and write back as a whole.
template <Number R>
class Edit {
public:
    Edit(Simulation<R>& sim, BodyId id)
        : sim_(sim),
          slot_(checkBody(sim.state, id)),
          body_(sim.state.bodies[slot_]),
          colliders_(collidersOf(sim.state, slot_)) {}

    BodyRecord<R>& body() { return body_; }
    ColliderRecord<R>& collider(std::uint32_t ordinal) {
        if (ordinal >= colliders_.size())
            refuse("collider", "is " + std::to_string(ordinal) + ", but the body has " +
                                   std::to_string(colliders_.size()) + " colliders, counted from 0");
        return colliders_[ordinal];
    }
    void check() {
        const solver::Dynamics<R>& before = sim_.state.dynamics[slot_];
        dynamics_ = computeMass<R>(body_, colliders_, sim_.caches.shapes, anchorsOn(sim_, slot_)).dynamics;
        dynamics_.gravityFactor = before.gravityFactor;
        dynamics_.linearDamping = before.linearDamping;
        dynamics_.angularDamping = before.angularDamping;
    }

    /// `samePairs` if the edit changes neither which colliders meet nor which of them is a pair's `a`.
    void write(bool samePairs) {
        State<R>& state = sim_.state;
        wakeNeighbours(sim_, slot_);
        samePairs ? refreshPairsOf(sim_, slot_) : endPairsOf(sim_, slot_);
        solver::Kinetics<R>& now = state.kinetics.write(slot_);
        // The body stays where it is and moves as it did, while its centre of mass shifts.
        const Vec3<R> shift = dynamics_.center - state.dynamics[slot_].center;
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
        state.dynamics.write(slot_) = dynamics_;
        auto edited = colliders_.begin();
        state.forEachCollider(slot_, [&](std::uint32_t collider) { state.colliders.write(collider) = *edited++; });
        sim_.caches.bodyChanged(slot_);
        disturb(sim_, slot_);
        wakeBody(sim_, slot_);
        wakeNeighbours(sim_, slot_);
    }
    /// Writes the inertia alone, and wakes nothing.
    void writeInertia() {
        const solver::Dynamics<R>& before = sim_.state.dynamics[slot_];
        if (dynamics_.radii == before.radii && dynamics_.lengthExponent == before.lengthExponent) return;
        refreshPairsOf(sim_, slot_);
        sim_.state.dynamics.write(slot_) = dynamics_;
        sim_.caches.bodyChanged(slot_);
    }
    void commit(bool samePairs) {
        check();
        write(samePairs);
    }

private:
    Simulation<R>& sim_;
    std::uint32_t slot_;
    BodyRecord<R> body_;
    std::vector<ColliderRecord<R>> colliders_;
    solver::Dynamics<R> dynamics_;
};

}  // namespace

template <Number R>
void refreshInertia(Simulation<R>& sim, std::uint32_t body) {
    if (sim.state.bodies[body].motion != Motion::Dynamic) return;
    Edit<R> edit(sim, sim.state.idOf(body));
    edit.check();
    edit.writeInertia();
}

template <Number R>
void setMotion(Simulation<R>& sim, BodyId id, Motion motion) {
    if (motion > Motion::Static) refuse("motion", "is not a kind of motion");
    refuseCharacter(sim.state, id, "stays kinematic");
    Edit<R> edit(sim, id);
    if (std::exchange(edit.body().motion, motion) == motion) return;
    edit.commit(false);
    warnOfHulls(sim, id.index);
}

template <Number R>
void setMass(Simulation<R>& sim, BodyId id, const MassDef<R>& mass) {
    if (!mass.mass || mass.centerOfMass || mass.inertia) refuseCharacter(sim.state, id, "takes a mass and no more");
    Edit<R> edit(sim, id);
    const bool pinsCenter = isCharacter(sim.state, id.index);
    setGivenMass(edit.body(), pinsCenter ? MassDef<R>{mass.mass, Vec3<R>{}} : mass);
    edit.commit(true);
}

template <Number R>
void setLocks(Simulation<R>& sim, BodyId id, Axes rotation, Axes translation) {
    Edit<R> edit(sim, id);
    edit.body().lockRotation = toBits(rotation);
    edit.body().lockTranslation = toBits(translation);
    edit.commit(true);
}

template <Number R>
void setShape(Simulation<R>& sim, BodyId id, std::uint32_t collider, const Shape<R>& shape) {
    refuseCharacter(sim.state, id, "keeps its capsule");
    Edit<R> edit(sim, id);
    ColliderRecord<R>& record = edit.collider(collider);
    within([] { return "shape"; }, [&] { putShape(record, shape, sim.caches.shapes); });
    edit.commit(false);
    warnOfHulls(sim, id.index);
}

template <Number R>
void setMaterial(Simulation<R>& sim, BodyId id, std::uint32_t collider, const Material<R>& material) {
    Edit<R> edit(sim, id);
    ColliderRecord<R>& record = edit.collider(collider);
    within([] { return "material"; }, [&] { putMaterial(record, material); });
    edit.check();
    sim.state.texts.remove(record.materialName);
    record.materialName = sim.state.texts.add(material.name);
    edit.write(true);
}

template <Number R>
void setFilter(Simulation<R>& sim, BodyId id, std::uint32_t collider, const Filter& filter) {
    Edit<R> edit(sim, id);
    ColliderRecord<R>& record = edit.collider(collider);
    record.layers = filter.layers;
    record.mask = filter.mask;
    record.group = filter.group;
    edit.commit(false);
}

template <Number R>
void setGravityFactor(Simulation<R>& sim, BodyId id, R factor) {
    checkGravityFactor(factor);
    sim.state.dynamics.write(checkBody(sim.state, id)).gravityFactor = factor;
    wakeBody(sim, id.index);
}

template <Number R>
void setDamping(Simulation<R>& sim, BodyId id, R linear, R angular) {
    checkDamping(linear, angular);
    solver::Dynamics<R>& dynamics = sim.state.dynamics.write(checkBody(sim.state, id));
    dynamics.linearDamping = linear;
    dynamics.angularDamping = angular;
}

template <Number R>
void setSurfaceVelocity(Simulation<R>& sim, BodyId id, const Vec3<R>& linear, const Vec3<R>& angular) {
    checkVelocity("surfaceVelocity", linear);
    checkSpin("surfaceAngularVelocity", angular);
    sim.state.setConveyor(checkBody(sim.state, id), {linear, angular});
    sim.caches.bodyChanged(id.index);
    wakeBody(sim, id.index);
    wakeNeighbours(sim, id.index);
}

template <Number R>
void setCcd(Simulation<R>& sim, BodyId id, bool ccd) {
    sim.state.bodies.write(checkBody(sim.state, id)).set(BodyRecord<R>::Ccd, ccd);
    sim.caches.bodyChanged(id.index);
}

template <Number R>
void setContactEvents(Simulation<R>& sim, BodyId id, bool report) {
    sim.state.bodies.write(checkBody(sim.state, id)).set(BodyRecord<R>::ContactEvents, report);
    sim.caches.bodyChanged(id.index);
}

template <Number R>
void setUserValue(Simulation<R>& sim, BodyId id, std::uint64_t value) {
    sim.state.bodies.write(checkBody(sim.state, id)).userValue = value;
}

#define SAMESTEP_INSTANTIATE(R)                                                               \
    template void refreshInertia(Simulation<R>&, std::uint32_t);                              \
    template void setMotion(Simulation<R>&, BodyId, Motion);                                  \
    template void setMass(Simulation<R>&, BodyId, const MassDef<R>&);                         \
    template void setLocks(Simulation<R>&, BodyId, Axes, Axes);                               \
    template void setGravityFactor(Simulation<R>&, BodyId, R);                                \
    template void setDamping(Simulation<R>&, BodyId, R, R);                                   \
    template void setSurfaceVelocity(Simulation<R>&, BodyId, const Vec3<R>&, const Vec3<R>&); \
    template void setCcd(Simulation<R>&, BodyId, bool);                                       \
    template void setContactEvents(Simulation<R>&, BodyId, bool);                             \
    template void setUserValue(Simulation<R>&, BodyId, std::uint64_t);                        \
    template void setShape(Simulation<R>&, BodyId, std::uint32_t, const Shape<R>&);           \
    template void setMaterial(Simulation<R>&, BodyId, std::uint32_t, const Material<R>&);     \
    template void setFilter(Simulation<R>&, BodyId, std::uint32_t, const Filter&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
