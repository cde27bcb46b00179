#include "tools/src/trace.hpp"

#include "scene/src/event_names.hpp"
#include "tools/src/json.hpp"

#include <utility>

namespace samestep::tools {
namespace {

/// A body without a name goes by its slot, as in a `Difference`.
template <Number R>
std::string labelOf(const World<R>& world, BodyId body) {
    std::string name = world.name(body);
    return name.empty() ? "#" + std::to_string(body.index) : name;
}

template <Number R>
void writeBodies(JsonWriter& json, const World<R>& world) {
    json.key("bodies").beginObject();
    for (const BodyId body : world.bodies()) {
        const std::string name = world.name(body);
        if (name.empty()) continue;
        json.key(name).beginObject();
        json.field("position", world.position(body)).field("rotation", world.rotation(body));
        json.field("velocity", world.velocity(body)).field("angularVelocity", world.angularVelocity(body));
        if (world.damage(body) > 0) json.field("damage", world.damage(body));
        json.field("asleep", world.isAsleep(body)).endObject();
    }
    json.endObject();
}

template <Number R>
void writeJoints(JsonWriter& json, const World<R>& world) {
    bool any = false;
    for (const JointId joint : world.joints()) {
        const std::string name = world.jointName(joint);
        if (name.empty()) continue;
        if (!std::exchange(any, true)) json.key("joints").beginObject();
        const JointState<R> state = world.jointState(joint);
        json.key(name).beginObject().field("value", state.value).field("broken", state.broken);
        json.field("force", state.force).field("torque", state.torque).endObject();
    }
    if (any) json.endObject();
}

template <Number R>
void writeCharacters(JsonWriter& json, const World<R>& world) {
    const std::vector<BodyId> characters = world.characters();
    if (characters.empty()) return;
    json.key("characters").beginObject();
    for (const BodyId character : characters) {
        const std::string name = world.name(character);
        if (name.empty()) continue;
        const CharacterState<R> state = world.characterState(character);
        json.key(name).beginObject().field("position", state.position).field("velocity", state.velocity);
        json.field("grounded", state.ground.has_value()).field("crouching", state.crouching).field("up", state.up);
        if (state.ground) {
            json.key("ground").beginObject().field("body", labelOf(world, state.ground->body));
            json.field("normal", state.ground->normal).field("velocity", state.ground->velocity).endObject();
        }
        json.endObject();
    }
    json.endObject();
}

template <Number R>
void writeVehicles(JsonWriter& json, const World<R>& world) {
    const std::vector<VehicleId> vehicles = world.vehicles();
    if (vehicles.empty()) return;
    json.key("vehicles").beginObject();
    for (const VehicleId vehicle : vehicles) {
        const std::string name = world.vehicleDefinition(vehicle).name;
        if (name.empty()) continue;
        const VehicleState<R> state = world.vehicleState(vehicle);
        json.key(name).beginObject().field("gear", state.gear).field("rpm", state.rpm).key("wheels").beginList();
        for (const WheelState<R>& wheel : state.wheels) {
            json.beginObject().field("grounded", wheel.grounded).field("load", wheel.load).field("spin", wheel.spin);
            json.field("position", wheel.pose.position).field("rotation", wheel.pose.rotation);
            json.field("compression", wheel.compression).field("steerAngle", wheel.steerAngle);
            json.field("forwardSlip", wheel.forwardSlip).field("sideSlip", wheel.sideSlip).endObject();
        }
        json.endList().endObject();
    }
    json.endObject();
}

template <Number R>
void writeSoftBodies(JsonWriter& json, const World<R>& world) {
    const std::vector<SoftId> all = world.softBodies();
    if (all.empty()) return;
    json.key("soft").beginObject();
    std::vector<Vec3<R>> positions;
    for (const SoftId soft : all) {
        const SoftState<R> state = world.softState(soft);
        if (state.name.empty()) continue;
        json.key(state.name).beginObject().field("tears", state.tears).field("asleep", state.asleep);
        world.softPositions(soft, positions);
        json.key("positions").beginList();
        for (const Vec3<R>& position : positions) json.value(position);
        json.endList().endObject();
    }
    json.endObject();
}

/// What tells parties apart beyond their names, where it is not the default. `side` ends each key.
void writeDetails(JsonWriter& json, const Party& party, const std::string& side) {
    if (party.collider != 0) json.field("collider" + side, party.collider);
    if (party.instance != noInstance) json.field("instance" + side, party.instance);
    if (party.userValue != 0) json.field("userValue" + side, party.userValue);
    if (party.triangle != noTriangle)
        json.field("triangle" + side, party.triangle).field("material" + side, party.material);
}

template <Number R>
void writeEvents(JsonWriter& json, const World<R>& world) {
    if (world.events().empty()) return;
    json.key("events").beginList();
    for (const Event<R>& event : world.events()) {
        json.beginObject().field("type", scene::nameOf(event.type));
        if (event.a.body) json.field("a", labelOf(world, event.a.body));
        writeDetails(json, event.a, "A");
        if (event.b.body) {
            json.field("b", labelOf(world, event.b.body));
            writeDetails(json, event.b, "B");
        }
        if (event.type == EventType::ContactEnter || event.type == EventType::ContactStay) {
            json.field("point", event.point).field("normal", event.normal);
            json.field("impulse", event.impulse).field("distance", event.distance);
        }
        if (event.type == EventType::Damage || event.type == EventType::Break)
            json.field("body", labelOf(world, event.a.body))
                .field("point", event.point)
                .field("impulse", event.impulse);
        if (event.type == EventType::JointBreak) json.field("joint", world.jointName(event.joint));
        if (event.type == EventType::Message) json.field("target", event.target).field("text", event.text);
        json.endObject();
    }
    json.endList();
}

template <Number R>
void writeAnswers(JsonWriter& json, const World<R>& world, const std::vector<QueryAnswer<R>>& answers) {
    if (answers.empty()) return;
    json.key("queries").beginObject();
    for (const QueryAnswer<R>& answer : answers) {
        json.key(answer.name).beginList();
        for (const Hit<R>& hit : answer.hits) {
            json.beginObject().field("body", labelOf(world, hit.body));
            writeDetails(json, hit, "");
            if (answer.measured)
                json.field("distance", hit.distance).field("point", hit.point).field("normal", hit.normal);
            json.endObject();
        }
        json.endList();
    }
    json.endObject();
}

}  // namespace

template <Number R>
std::string traceLine(const World<R>& world, const std::vector<QueryAnswer<R>>& answers) {
    JsonWriter json;
    json.beginObject().field("tick", world.tick()).field("hash", hex(world.hash()));
    writeBodies(json, world);
    writeCharacters(json, world);
    writeJoints(json, world);
    writeVehicles(json, world);
    writeSoftBodies(json, world);
    writeEvents(json, world);
    writeAnswers(json, world, answers);
    return json.endObject().text();
}

template std::string traceLine(const World<Fixed>&, const std::vector<QueryAnswer<Fixed>>&);
template std::string traceLine(const World<Float>&, const std::vector<QueryAnswer<Float>>&);

}  // namespace samestep::tools
