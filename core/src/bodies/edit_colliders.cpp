#include "core/src/bodies/body_edit.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/commands.hpp"

namespace samestep::core {
namespace {

/// Returns its slot.
template <Number R>
std::uint32_t checkCollider(BodySimulation<R>& sim, BodyId id, std::uint32_t ordinal) {
    const std::span<const std::uint32_t> slots = sim.caches.slotsOf(checkBody(sim.state, id));
    if (ordinal >= slots.size())
        refuse("collider", "is " + std::to_string(ordinal) + ", but the body has " + std::to_string(slots.size()) +
                               " colliders, counted from 0");
    return slots[ordinal];
}

/// The same for a change that a character's own capsule does not take.
template <Number R>
std::uint32_t checkLooseCollider(BodySimulation<R>& sim, BodyId id, std::uint32_t ordinal) {
    if (ordinal == 0) refuseCharacter(sim.state, id, "keeps its capsule");
    return checkCollider(sim, id, ordinal);
}

/// Whether `computeMass` has to see it. If not, an edit leaves the body's other colliders alone, however many they are.
template <Number R>
bool weighs(const State<R>& state, const ColliderRecord<R>& collider) {
    return state.bodies[collider.body].motion != Motion::Static &&
           (collider.isSolid() || collider.kind == solver::ShapeKind::Plane);
}

template <Number R>
bool weighTheSame(const ColliderRecord<R>& a, const ColliderRecord<R>& b) {
    return a.kind == b.kind && a.extent == b.extent && a.shapeKey == b.shapeKey && a.position == b.position &&
           a.rotation == b.rotation && a.density == b.density;
}

/// After one collider has come, gone or changed.
template <Number R>
void noteEdit(BodySimulation<R>& sim, std::uint32_t body) {
    sim.reviewEventsOf(body);
    keepAwake(sim, body);
}

/// `samePairs` is as for `BodyEdit::write`.
template <Number R>
void replaceCollider(BodySimulation<R>& sim, std::uint32_t slot, const ColliderRecord<R>& record, bool samePairs) {
    if (weighs(sim.state, record) && !weighTheSame(record, sim.state.colliders[slot])) {
        BodyEdit<R> edit(sim, sim.state.idOf(record.body));
        edit.colliders()[record.ordinal] = record;
        edit.check();
        return edit.write(samePairs, [&] { sim.state.colliders.write(slot) = record; });
    }
    wakeNeighboursOfCollider(sim, slot);
    samePairs ? sim.refreshPairsOfCollider(slot) : sim.endPairsOfCollider(slot);
    sim.state.colliders.write(slot) = record;
    sim.caches.colliderChanged(slot);
    noteEdit(sim, record.body);
    wakeNeighboursOfCollider(sim, slot);
}

/// Has `next` follow the colliders before `ordinal`.
template <Number R>
void linkAt(BodySimulation<R>& sim, std::uint32_t body, std::uint32_t ordinal, std::uint32_t next) {
    if (ordinal == 0)
        sim.state.bodies.write(body).firstCollider = next;
    else
        sim.state.colliders.write(sim.caches.slotsOf(body)[ordinal - 1]).next = next;
}

}  // namespace

template <Number R>
void ColliderCommands<R>::setShape(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Shape<R>& shape) {
    const std::uint32_t slot = checkLooseCollider(sim, id, collider);
    ColliderRecord<R> record = sim.state.colliders[slot];
    within([] { return "shape"; }, [&] { putShape(record, shape, sim.caches.shapes); });
    replaceCollider(sim, slot, record, false);
    if (weighs(sim.state, record)) warnOfHulls(sim, id.index);
}

template <Number R>
void ColliderCommands<R>::setMaterial(BodySimulation<R>& sim, BodyId id, std::uint32_t collider,
                                      const Material<R>& material) {
    const std::uint32_t slot = checkCollider(sim, id, collider);
    ColliderRecord<R> record = sim.state.colliders[slot];
    within([] { return "material"; }, [&] { putMaterial(record, material); });
    replaceCollider(sim, slot, record, true);
    sim.state.texts.remove(record.materialName);
    sim.state.colliders.write(slot).materialName = sim.state.texts.add(material.name);
}

template <Number R>
void ColliderCommands<R>::setFilter(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Filter& filter) {
    const std::uint32_t slot = checkCollider(sim, id, collider);
    ColliderRecord<R> record = sim.state.colliders[slot];
    record.setFilter(filter);
    replaceCollider(sim, slot, record, false);
}

template <Number R>
std::uint32_t ColliderCommands<R>::addCollider(BodySimulation<R>& sim, BodyId id, const Collider<R>& collider) {
    State<R>& state = sim.state;
    const std::uint32_t body = checkBody(state, id);
    if (!collider.trigger && !collider.queryOnly)
        refuseCharacter(state, id, "takes only triggers and queryOnly colliders");
    checkRoom(state, state.colliders.size() - state.colliders.free.size(), limits::colliders, "colliders");
    ColliderRecord<R> record = planCollider(collider);
    checkComponents("position", record.position = collider.position, limits::staticSize, " m");
    within([] { return "shape"; }, [&] { putShape(record, collider.shape, sim.caches.shapes); });
    record.body = body;
    record.ordinal = static_cast<std::uint32_t>(sim.caches.slotsOf(body).size());
    const auto append = [&] {
        const std::uint32_t slot = storeCollider(state, record, collider);
        linkAt(sim, body, record.ordinal, slot);
        return slot;
    };
    if (weighs(state, record)) {
        BodyEdit<R> edit(sim, id);
        edit.colliders().push_back(record);
        edit.check();
        edit.write(true, append);
        warnOfHulls(sim, body);
    } else {
        const std::uint32_t slot = append();
        sim.caches.colliderAppended(slot);
        noteEdit(sim, body);
        wakeNeighboursOfCollider(sim, slot);
    }
    return record.ordinal;
}

template <Number R>
void ColliderCommands<R>::removeCollider(BodySimulation<R>& sim, BodyId id, std::uint32_t collider) {
    State<R>& state = sim.state;
    const std::uint32_t slot = checkLooseCollider(sim, id, collider);
    const auto remove = [&] {
        sim.forgetCollider(slot);
        for (const std::uint32_t later : sim.caches.slotsOf(id.index).subspan(collider + 1))
            --state.colliders.write(later).ordinal;
        linkAt(sim, id.index, collider, state.colliders[slot].next);
        releaseCollider(state, slot);
    };
    if (weighs(state, state.colliders[slot])) {
        BodyEdit<R> edit(sim, id);
        edit.colliders().erase(edit.colliders().begin() + collider);
        edit.check();
        edit.write(true, remove);
    } else {
        wakeNeighboursOfCollider(sim, slot);
        remove();
        sim.caches.colliderRemoved(id.index, collider);
        noteEdit(sim, id.index);
    }
}

template <Number R>
void ColliderCommands<R>::setColliderPose(BodySimulation<R>& sim, BodyId id, std::uint32_t collider,
                                          const Vec3<R>& position, const Quat<R>& rotation) {
    const std::uint32_t slot = checkLooseCollider(sim, id, collider);
    checkComponents("position", position, limits::staticSize, " m");
    ColliderRecord<R> record = sim.state.colliders[slot];
    record.position = position;
    record.rotation = checkRotation("rotation", rotation);
    if (record.isSolid()) return replaceCollider(sim, slot, record, true);
    sim.state.colliders.write(slot) = record;
    sim.caches.colliderMoved(slot);
    if (record.trigger != 0) sim.reviewEventsOf(id.index);
}

template <Number R>
void ColliderCommands<R>::editHeightfield(BodySimulation<R>& sim, BodyId id, std::uint32_t collider,
                                          const HeightfieldEdit<R>& edit) {
    const std::uint32_t slot = checkCollider(sim, id, collider);
    ColliderRecord<R> record = sim.state.colliders[slot];
    if (record.kind != solver::ShapeKind::Heightfield) refuse("collider", "is not a heightfield");
    const CookedShape<R> shape = sim.caches.shapes.find(record.shapeKey)->edited(edit);
    putShape<R>(record, shape, sim.caches.shapes);
    // What rests on the rest of it keeps its impulses.
    replaceCollider(sim, slot, record, true);
}

template struct ColliderCommands<Fixed>;
template struct ColliderCommands<Float>;

}  // namespace samestep::core
