#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/commands.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/mass.hpp"
#include "solver/src/dynamics/inertia.hpp"

#include <utility>

namespace samestep::core {

namespace {

/// A copy of a body's records, to change and then to check and write back as a whole.
template <Number R>
class Edit {
public:
    Edit(BodySimulation<R>& sim, BodyId id)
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
        const solver::MassProperties<R>& before = sim_.state.massProperties[slot_];
        std::vector<Vec3<R>> anchors;
        for (const BodyHooks<R>* hooks : sim_.hooks) hooks->collectAnchors(slot_, anchors);
        massProperties_ = computeMass<R>(body_, colliders_, sim_.caches.shapes, anchors).massProperties;
        massProperties_.gravityFactor = before.gravityFactor;
        massProperties_.linearDamping = before.linearDamping;
        massProperties_.angularDamping = before.angularDamping;
    }

    /// `samePairs` if the edit changes neither which colliders meet nor which of them is a pair's `a`.
    void write(bool samePairs) {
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
        auto edited = colliders_.begin();
        state.forEachCollider(slot_, [&](std::uint32_t collider) { state.colliders.write(collider) = *edited++; });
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
    void commit(bool samePairs) {
        check();
        write(samePairs);
    }

private:
    BodySimulation<R>& sim_;
    std::uint32_t slot_;
    BodyRecord<R> body_;
    std::vector<ColliderRecord<R>> colliders_;
    solver::MassProperties<R> massProperties_;
};

}  // namespace

template <Number R>
void refreshInertia(BodySimulation<R>& sim, std::uint32_t body) {
    if (sim.state.bodies[body].motion != Motion::Dynamic) return;
    Edit<R> edit(sim, sim.state.idOf(body));
    edit.check();
    edit.writeInertia();
}

template <Number R>
void EditCommands<R>::setMotion(BodySimulation<R>& sim, BodyId id, Motion motion) {
    if (motion > Motion::Static) refuse("motion", "is not a kind of motion");
    refuseCharacter(sim.state, id, "stays kinematic");
    Edit<R> edit(sim, id);
    if (std::exchange(edit.body().motion, motion) == motion) return;
    edit.commit(false);
    warnOfHulls(sim, id.index);
}

template <Number R>
void EditCommands<R>::setMass(BodySimulation<R>& sim, BodyId id, const MassDef<R>& mass) {
    if (!mass.mass || mass.centerOfMass || mass.inertia) refuseCharacter(sim.state, id, "takes a mass and no more");
    Edit<R> edit(sim, id);
    const bool pinsCenter = isCharacter(sim.state, id.index);
    setGivenMass(edit.body(), pinsCenter ? MassDef<R>{mass.mass, Vec3<R>{}} : mass);
    edit.commit(true);
}

template <Number R>
void EditCommands<R>::setLocks(BodySimulation<R>& sim, BodyId id, Axes rotation, Axes translation) {
    Edit<R> edit(sim, id);
    edit.body().lockRotation = toBits(rotation);
    edit.body().lockTranslation = toBits(translation);
    edit.commit(true);
}

template <Number R>
void EditCommands<R>::setShape(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Shape<R>& shape) {
    refuseCharacter(sim.state, id, "keeps its capsule");
    Edit<R> edit(sim, id);
    ColliderRecord<R>& record = edit.collider(collider);
    within([] { return "shape"; }, [&] { putShape(record, shape, sim.caches.shapes); });
    edit.commit(false);
    warnOfHulls(sim, id.index);
}

template <Number R>
void EditCommands<R>::setMaterial(BodySimulation<R>& sim, BodyId id, std::uint32_t collider,
                                  const Material<R>& material) {
    Edit<R> edit(sim, id);
    ColliderRecord<R>& record = edit.collider(collider);
    within([] { return "material"; }, [&] { putMaterial(record, material); });
    edit.check();
    sim.state.texts.remove(record.materialName);
    record.materialName = sim.state.texts.add(material.name);
    edit.write(true);
}

template <Number R>
void EditCommands<R>::setFilter(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Filter& filter) {
    Edit<R> edit(sim, id);
    ColliderRecord<R>& record = edit.collider(collider);
    record.layers = filter.layers;
    record.mask = filter.mask;
    record.group = filter.group;
    edit.commit(false);
}

template <Number R>
void EditCommands<R>::setGravityFactor(BodySimulation<R>& sim, BodyId id, R factor) {
    checkGravityFactor(factor);
    sim.state.massProperties.write(checkBody(sim.state, id)).gravityFactor = factor;
    wakeBody(sim, id.index);
}

template <Number R>
void EditCommands<R>::setDamping(BodySimulation<R>& sim, BodyId id, R linear, R angular) {
    checkDamping(linear, angular);
    solver::MassProperties<R>& massProperties = sim.state.massProperties.write(checkBody(sim.state, id));
    massProperties.linearDamping = linear;
    massProperties.angularDamping = angular;
}

template <Number R>
void EditCommands<R>::setSurfaceVelocity(BodySimulation<R>& sim, BodyId id, const Vec3<R>& linear,
                                         const Vec3<R>& angular) {
    checkVelocity("surfaceVelocity", linear);
    checkSpin("surfaceAngularVelocity", angular);
    sim.state.setConveyor(checkBody(sim.state, id), {linear, angular});
    sim.caches.bodyChanged(id.index);
    wakeBody(sim, id.index);
    wakeNeighbours(sim, id.index);
}

template <Number R>
void EditCommands<R>::setCcd(BodySimulation<R>& sim, BodyId id, bool ccd) {
    sim.state.bodies.write(checkBody(sim.state, id)).set(BodyRecord<R>::Ccd, ccd);
    sim.caches.bodyChanged(id.index);
}

template <Number R>
void EditCommands<R>::setContactEvents(BodySimulation<R>& sim, BodyId id, bool report) {
    sim.state.bodies.write(checkBody(sim.state, id)).set(BodyRecord<R>::ContactEvents, report);
    sim.caches.bodyChanged(id.index);
}

template <Number R>
void EditCommands<R>::setUserValue(BodySimulation<R>& sim, BodyId id, std::uint64_t value) {
    sim.state.bodies.write(checkBody(sim.state, id)).userValue = value;
}

template struct EditCommands<Fixed>;
template struct EditCommands<Float>;

#define SAMESTEP_INSTANTIATE(R) template void refreshInertia(BodySimulation<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
