#include "core/src/bodies/body_edit.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/commands.hpp"

namespace samestep::core {
namespace {

/// Returns its slot.
template <Number R>
std::uint32_t checkCollider(const BodySimulation<R>& sim, BodyId id, std::uint32_t ordinal) {
    std::uint32_t slot = sim.state.bodies[checkBody(sim.state, id)].firstCollider, count = 0;
    for (; slot != none && count < ordinal; ++count) slot = sim.state.colliders[slot].next;
    if (slot == none)
        refuse("collider", "is " + std::to_string(ordinal) + ", but the body has " + std::to_string(count) +
                               " colliders, counted from 0");
    return slot;
}

/// The same for a change that a character's own capsule does not take.
template <Number R>
std::uint32_t checkLooseCollider(const BodySimulation<R>& sim, BodyId id, std::uint32_t ordinal) {
    if (ordinal == 0) refuseCharacter(sim.state, id, "keeps its capsule");
    return checkCollider(sim, id, ordinal);
}

}  // namespace

template <Number R>
void ColliderCommands<R>::setShape(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Shape<R>& shape) {
    checkLooseCollider(sim, id, collider);
    BodyEdit<R> edit(sim, id);
    within([] { return "shape"; }, [&] { putShape(edit.colliders()[collider], shape, sim.caches.shapes); });
    edit.commit(false);
    warnOfHulls(sim, id.index);
}

template <Number R>
void ColliderCommands<R>::setMaterial(BodySimulation<R>& sim, BodyId id, std::uint32_t collider,
                                      const Material<R>& material) {
    checkCollider(sim, id, collider);
    BodyEdit<R> edit(sim, id);
    ColliderRecord<R>& record = edit.colliders()[collider];
    within([] { return "material"; }, [&] { putMaterial(record, material); });
    edit.check();
    sim.state.texts.remove(record.materialName);
    record.materialName = sim.state.texts.add(material.name);
    edit.write(true);
}

template <Number R>
void ColliderCommands<R>::setFilter(BodySimulation<R>& sim, BodyId id, std::uint32_t collider, const Filter& filter) {
    checkCollider(sim, id, collider);
    BodyEdit<R> edit(sim, id);
    edit.colliders()[collider].setFilter(filter);
    edit.commit(false);
}

template <Number R>
std::uint32_t ColliderCommands<R>::addCollider(BodySimulation<R>& sim, BodyId id, const Collider<R>& collider) {
    State<R>& state = sim.state;
    BodyEdit<R> edit(sim, id);
    if (!collider.trigger && !collider.queryOnly)
        refuseCharacter(state, id, "takes only triggers and queryOnly colliders");
    checkRoom(state, state.colliders.size() - state.colliders.free.size(), limits::colliders, "colliders");
    std::vector<ColliderRecord<R>>& list = edit.colliders();
    ColliderRecord<R> record = planCollider(collider);
    checkComponents("position", record.position = collider.position, limits::staticSize, " m");
    within([] { return "shape"; }, [&] { putShape(record, collider.shape, sim.caches.shapes); });
    record.body = id.index;
    record.ordinal = static_cast<std::uint32_t>(list.size());
    list.push_back(record);
    edit.check();
    edit.write(true, [&] {
        const std::uint32_t last = record.ordinal > 0 ? checkCollider(sim, id, record.ordinal - 1) : none;
        const std::uint32_t slot = storeCollider(state, record, collider);
        list.back() = state.colliders[slot];
        if (last == none)
            edit.body().firstCollider = slot;
        else
            list[record.ordinal - 1].next = state.colliders.write(last).next = slot;
    });
    warnOfHulls(sim, id.index);
    return record.ordinal;
}

template <Number R>
void ColliderCommands<R>::removeCollider(BodySimulation<R>& sim, BodyId id, std::uint32_t collider) {
    State<R>& state = sim.state;
    const std::uint32_t slot = checkLooseCollider(sim, id, collider), next = state.colliders[slot].next;
    BodyEdit<R> edit(sim, id);
    std::vector<ColliderRecord<R>>& list = edit.colliders();
    list.erase(list.begin() + collider);
    for (std::uint32_t i = collider; i < list.size(); ++i) list[i].ordinal = i;
    edit.check();
    edit.write(true, [&] {
        sim.forgetCollider(slot);
        if (collider == 0)
            edit.body().firstCollider = next;
        else
            list[collider - 1].next = state.colliders.write(checkCollider(sim, id, collider - 1)).next = next;
        releaseCollider(state, slot);
    });
}

template <Number R>
void ColliderCommands<R>::setColliderPose(BodySimulation<R>& sim, BodyId id, std::uint32_t collider,
                                          const Vec3<R>& position, const Quat<R>& rotation) {
    const std::uint32_t slot = checkLooseCollider(sim, id, collider);
    checkComponents("position", position, limits::staticSize, " m");
    ColliderRecord<R> record = sim.state.colliders[slot];
    record.position = position;
    record.rotation = checkRotation("rotation", rotation);
    if (record.isSolid()) {
        BodyEdit<R> edit(sim, id);
        edit.colliders()[collider] = record;
        return edit.commit(true);
    }
    sim.state.colliders.write(slot) = record;
    sim.caches.colliderMoved(slot);
    if (record.trigger != 0) sim.reviewEventsOf(id.index);
}

template <Number R>
void ColliderCommands<R>::editHeightfield(BodySimulation<R>& sim, BodyId id, std::uint32_t collider,
                                          const HeightfieldEdit<R>& edit) {
    const ColliderRecord<R>& record = sim.state.colliders[checkCollider(sim, id, collider)];
    if (record.kind != solver::ShapeKind::Heightfield) refuse("collider", "is not a heightfield");
    const CookedShape<R> shape = sim.caches.shapes.find(record.shapeKey)->edited(edit);
    BodyEdit<R> body(sim, id);
    putShape<R>(body.colliders()[collider], shape, sim.caches.shapes);
    // What rests on the rest of it keeps its impulses.
    body.commit(true);
}

template struct ColliderCommands<Fixed>;
template struct ColliderCommands<Float>;

}  // namespace samestep::core
