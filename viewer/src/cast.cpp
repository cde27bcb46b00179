#include "viewer/src/cast.hpp"

#include "solver/src/shapes/cooked.hpp"

#include <set>

namespace samestep::viewer {
namespace {

std::string membersOf(JsonWriter& json) {
    const std::string& text = json.endObject().text();
    return text.substr(1, text.size() - 2);
}

}  // namespace

void Lifetimes::set(std::uint32_t key, Tick tick, std::string text) {
    if (const auto found = open_.find(key); found != open_.end()) {
        if (entries_[found->second].text == text) return;
        entries_[found->second].until = tick;
        open_.erase(found);
    }
    if (text.empty()) return;
    open_[key] = entries_.size();
    entries_.push_back({std::move(text), tick});
}

void Lifetimes::write(JsonWriter& json) const {
    json.beginList();
    for (const Entry& entry : entries_)
        json.beginObject().field("from", entry.from).field("until", entry.until).literal(entry.text).endObject();
    json.endList();
}

template <Number R>
int Cast<R>::numberOf(BodyId body) {
    if (!body) return -1;
    const auto [entry, isNew] = numbers_.try_emplace(body, static_cast<int>(names_.size()));
    if (isNew) {
        const std::string name = world_.name(body);
        names_.push_back(name.empty() ? '#' + std::to_string(body.index) : name);
    }
    return entry->second;
}

template <Number R>
std::size_t Cast<R>::shapeOf(const Shape<R>& shape) {
    static constexpr std::array kinds{"sphere", "capsule", "box", "cylinder", "hull", "plane", "mesh", "mesh"};
    const solver::Geometry<R> geometry = solver::toGeometry(shape);
    JsonWriter json;
    json.beginObject().field("kind", kinds[static_cast<std::size_t>(geometry.kind)]).field("extent", geometry.extent);
    const std::string key = geometry.cooked != nullptr ? std::to_string(geometry.cooked->key) : json.text();
    const auto [entry, isNew] = shapeNumbers_.try_emplace(key, shapes_.size());
    if (!isNew) return entry->second;
    if (geometry.cooked != nullptr) {
        json.key("vertices").beginList();
        for (const Vec3<R>& v : geometry.cooked->vertices)
            json.value(v.x.toDouble()).value(v.y.toDouble()).value(v.z.toDouble());
        json.endList().key("triangles").beginList();
        for (const Triangle& corners : geometry.cooked->triangles)
            json.value(corners[0]).value(corners[1]).value(corners[2]);
        json.endList();
    }
    shapes_.push_back(json.endObject().text());
    return entry->second;
}

template <Number R>
std::string Cast<R>::lookOf(BodyId body) {
    static constexpr std::array motions{"dynamic", "kinematic", "static"};
    const BodyDef<R> def = world_.definition(body);
    JsonWriter json;
    json.beginObject().field("body", numberOf(body)).field("enabled", def.enabled).field("mass", world_.mass(body));
    json.field("motion", world_.isCharacter(body) ? "character" : motions[static_cast<std::size_t>(def.motion)]);
    json.field("center", core::Inside::of(world_).state.dynamics[body.index].center).key("colliders").beginList();
    for (const Collider<R>& collider : def.colliders) {
        json.beginObject().field("shape", shapeOf(collider.shape));
        if (collider.position != Vec3<R>{}) json.field("position", collider.position);
        if (collider.rotation != Quat<R>{}) json.field("rotation", collider.rotation);
        if (collider.trigger) json.field("trigger", true);
        json.endObject();
    }
    return membersOf(json.endList());
}

template <Number R>
std::string Cast<R>::jointOf(JointId joint) {
    const JointState<R> state = world_.jointState(joint);
    if (state.broken) return {};
    JsonWriter json;
    json.beginObject().field("a", numberOf(state.body)).field("b", numberOf(state.connectedBody));
    return membersOf(json.field("onA", state.frames.onBody.position).field("onB", state.frames.onConnected.position));
}

template <Number R>
void Cast<R>::updateOrdered(Tick tick) {
    for (const std::uint32_t serial : std::exchange(lastOrdered_, {})) {
        const core::State<R>& state = core::Inside::of(world_).state;
        if (rowOf(state.zones, serial) == core::none) zones_.set(serial, tick, {});
        if (rowOf(state.springs, serial) == core::none) springs_.set(serial, tick, {});
    }
    for (const ZoneId id : world_.zones()) {
        const ZoneDef<R> zone = world_.zoneDefinition(id);
        JsonWriter json;
        json.beginObject()
            .field("shape", shapeOf(zone.shape))
            .field("position", zone.position)
            .field("rotation", zone.rotation);
        zones_.set(lastOrdered_.emplace_back(id.index), tick, membersOf(json));
    }
    for (const SpringId id : world_.springs()) {
        const SpringDef<R> spring = world_.springDefinition(id);
        JsonWriter json;
        json.beginObject().field("a", numberOf(spring.body)).field("b", numberOf(spring.connectedBody));
        springs_.set(lastOrdered_.emplace_back(id.index), tick,
                     membersOf(json.field("onA", spring.anchor).field("onB", spring.connectedAnchor)));
    }
}

template <Number R>
void Cast<R>::update(Tick tick) {
    const core::State<R>& state = core::Inside::of(world_).state;
    std::set<std::uint32_t> slots;
    bodyWatch_.forEachChange(state.bodies, [&](std::uint32_t slot) { slots.insert(slot); });
    colliderWatch_.forEachChange(state.colliders, [&](std::uint32_t slot) {
        if (slot < state.colliders.size() && state.colliders[slot].body != core::none)
            slots.insert(state.colliders[slot].body);
    });
    for (const std::uint32_t slot : slots)
        looks_.set(slot, tick,
                   slot < state.bodies.size() && state.isAlive(state.idOf(slot)) ? lookOf(state.idOf(slot)) : "");
    jointWatch_.forEachChange(state.joints, [&](std::uint32_t slot) {
        const JointId joint{slot, slot < state.joints.size() ? state.joints[slot].generation : 0};
        joints_.set(slot, tick, state.isAlive(joint) ? jointOf(joint) : "");
    });
    bool changed = false;
    zoneWatch_.forEachChange(state.zones, [&](std::uint32_t) { changed = true; });
    springWatch_.forEachChange(state.springs, [&](std::uint32_t) { changed = true; });
    if (changed) updateOrdered(tick);
}

template <Number R>
void Cast<R>::write(JsonWriter& json) const {
    json.key("names").beginList();
    for (const std::string& name : names_) json.value(name);
    json.endList().key("shapes").beginList();
    for (const std::string& shape : shapes_) json.literal(shape);
    looks_.write(json.endList().key("looks"));
    joints_.write(json.key("joints"));
    springs_.write(json.key("springs"));
    zones_.write(json.key("zones"));
}

template class Cast<Fixed>;
template class Cast<Float>;

}  // namespace samestep::viewer
