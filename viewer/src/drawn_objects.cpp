#include "viewer/src/drawn_objects.hpp"

namespace samestep::viewer {
namespace {

std::string membersOf(JsonWriter& json) {
    const std::string& text = json.endObject().text();
    return text.substr(1, text.size() - 2);
}

/// The page's name for a shape's kind, and half its size.
template <Number R>
std::pair<const char*, Vec3<R>> kindAndExtentOf(const Shape<R>& shape) {
    if (const auto* s = std::get_if<Sphere<R>>(&shape)) return {"sphere", {s->radius, s->radius, s->radius}};
    if (const auto* s = std::get_if<Box<R>>(&shape)) return {"box", half(s->size)};
    if (const auto* s = std::get_if<Capsule<R>>(&shape)) return {"capsule", {s->radius, half(s->height), s->radius}};
    if (const auto* s = std::get_if<Cylinder<R>>(&shape)) return {"cylinder", {s->radius, half(s->height), s->radius}};
    if (const auto* s = std::get_if<CookedShape<R>>(&shape))
        return {s->kind() == CookedKind::Hull ? "hull" : "mesh", {}};
    return {"plane", {}};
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

void Lifetimes::setAll(Tick tick, const std::map<std::uint32_t, std::string>& texts) {
    std::vector<std::uint32_t> ended;
    for (const auto& each : open_)
        if (!texts.contains(each.first)) ended.push_back(each.first);
    for (const std::uint32_t key : ended) set(key, tick, {});
    for (const auto& [key, text] : texts) set(key, tick, text);
}

void Lifetimes::write(JsonWriter& json) const {
    json.beginList();
    for (const Entry& entry : entries_)
        json.beginObject().field("from", entry.from).field("until", entry.until).literal(entry.text).endObject();
    json.endList();
}

template <Number R>
std::size_t DrawnObjects<R>::shapeOf(const Shape<R>& shape) {
    const auto [kind, extent] = kindAndExtentOf(shape);
    const auto* cooked = std::get_if<CookedShape<R>>(&shape);
    JsonWriter json;
    json.beginObject().field("kind", kind).field("extent", extent);
    const std::string key = cooked != nullptr ? std::to_string(cooked->key()) : json.text();
    const auto [entry, isNew] = shapeNumbers_.try_emplace(key, shapes_.size());
    if (!isNew) return entry->second;
    if (cooked != nullptr) {
        json.key("vertices").beginList();
        for (const Vec3<R>& v : cooked->vertices())
            json.value(v.x.toDouble()).value(v.y.toDouble()).value(v.z.toDouble());
        json.endList().key("triangles").beginList();
        for (const Triangle& corners : cooked->triangles()) json.value(corners[0]).value(corners[1]).value(corners[2]);
        json.endList();
    }
    shapes_.push_back(json.endObject().text());
    return entry->second;
}

template <Number R>
std::string DrawnObjects<R>::appearanceOf(BodyId body) {
    static constexpr std::array motions{"dynamic", "kinematic", "static"};
    const BodyDef<R> def = world_.definition(body);
    JsonWriter json;
    json.beginObject().field("thing", things_.numberOf(body)).field("enabled", def.enabled);
    json.field("motion", world_.isCharacter(body) ? "character" : motions[static_cast<std::size_t>(def.motion)]);
    json.field("center", world_.localCenterOfMass(body)).key("colliders").beginList();
    for (const Collider<R>& collider : def.colliders) {
        json.beginObject().field("shape", shapeOf(collider.shape));
        if (collider.position != Vec3<R>{}) json.field("position", collider.position);
        if (collider.rotation != Quat<R>{}) json.field("rotation", collider.rotation);
        if (collider.trigger || collider.queryOnly) json.field("trigger", true);
        json.endObject();
    }
    return membersOf(json.endList());
}

template <Number R>
std::string DrawnObjects<R>::jointOf(JointId joint) {
    const JointState<R> state = world_.jointState(joint);
    if (state.broken) return {};
    JsonWriter json;
    json.beginObject().field("thing", things_.joints.numberOf(joint));
    json.field("a", things_.numberOf(state.body)).field("b", things_.numberOf(state.connectedBody));
    return membersOf(json.field("onA", state.frames.onBody.position).field("onB", state.frames.onConnected.position));
}

template <Number R>
void DrawnObjects<R>::updateZones(Tick tick) {
    std::map<std::uint32_t, std::string> texts;
    for (const ZoneId id : world_.zones()) {
        const ZoneDef<R> zone = world_.zoneDefinition(id);
        JsonWriter json;
        json.beginObject().field("thing", things_.zones.numberOf(id)).field("shape", shapeOf(zone.shape));
        texts[id.index] = membersOf(json.field("position", zone.position).field("rotation", zone.rotation));
    }
    zones_.setAll(tick, texts);
}

template <Number R>
void DrawnObjects<R>::updateSprings(Tick tick) {
    std::map<std::uint32_t, std::string> texts;
    for (const SpringId id : world_.springs()) {
        const SpringDef<R> spring = world_.springDefinition(id);
        JsonWriter json;
        json.beginObject().field("thing", things_.springs.numberOf(id));
        json.field("a", things_.numberOf(spring.body)).field("b", things_.numberOf(spring.connectedBody));
        texts[id.index] = membersOf(json.field("onA", spring.anchor).field("onB", spring.connectedAnchor));
    }
    springs_.setAll(tick, texts);
}

// A wheel is drawn as a body of its own. The keys of wheels come after those of all slots.
template <Number R>
void DrawnObjects<R>::updateWheels(Tick tick) {
    const auto keyOf = [](int wheel) { return 2 * limits::bodies + static_cast<std::uint32_t>(wheel); };
    std::set<int> ended = std::exchange(drawnVehicles_, {});
    for (const auto& [id, number] : things_.vehicles.living()) {
        drawnVehicles_.insert(number);
        if (ended.erase(number) > 0) continue;
        const VehicleDef<R> def = world_.vehicleDefinition(id);
        for (std::size_t i = 0; i < def.wheels.size(); ++i) {
            const WheelDef<R>& wheel = def.wheels[i];
            const int thing = things_.wheels[number][i];
            JsonWriter json;
            json.beginObject().field("thing", thing).field("enabled", true).field("motion", "wheel");
            json.field("center", Vec3<R>{}).key("colliders").beginList().beginObject();
            json.field("shape",
                       shapeOf(Cylinder<R>{wheel.radius, wheel.width > 0 ? wheel.width : wheel.radius * R(0.6)}));
            json.field("rotation", Quat<R>::fromRotationVector({half(pi<R>), 0, 0})).endObject();
            appearances_.set(keyOf(thing), tick, membersOf(json.endList()));
        }
    }
    for (const int vehicle : ended)
        for (const int wheel : things_.wheels[vehicle]) appearances_.set(keyOf(wheel), tick, {});
}

template <Number R>
void DrawnObjects<R>::update(Tick tick, const WorldChanges& changes) {
    for (const BodyId body : changes.edited) appearances_.set(body.index, tick, body ? appearanceOf(body) : "");
    for (const JointId joint : changes.joints) joints_.set(joint.index, tick, joint ? jointOf(joint) : "");
    if (changes.zones) updateZones(tick);
    if (changes.springs) updateSprings(tick);
    updateWheels(tick);
}

template <Number R>
void DrawnObjects<R>::write(JsonWriter& json) const {
    json.key("shapes").beginList();
    for (const std::string& shape : shapes_) json.literal(shape);
    appearances_.write(json.endList().key("looks"));
    joints_.write(json.key("joints"));
    springs_.write(json.key("springs"));
    zones_.write(json.key("zones"));
}

template class DrawnObjects<Fixed>;
template class DrawnObjects<Float>;

}  // namespace samestep::viewer
