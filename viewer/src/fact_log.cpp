#include "viewer/src/fact_log.hpp"

#include "support/hash.hpp"

#include <samestep/describe.hpp>
#include <samestep/game_state.hpp>

namespace samestep::viewer {
namespace {

/// To look at a thing and find it unchanged costs time and no space, so it counts for this much less than a record.
constexpr std::size_t looksPerRecord = 16;

/// What a limit bounds, such as "twist x".
template <Number R>
std::string measureOf(const AxisLimit<R>& limit) {
    const std::string axes =
        std::string(limit.axes.x ? "x" : "") + (limit.axes.y ? "y" : "") + (limit.axes.z ? "z" : "");
    if (axes.size() == 3) return limit.angular ? "angle" : "distance";
    if (axes.size() == 2) return (limit.angular ? "swing " : "radius ") + axes;
    return (limit.angular ? "twist " : "travel ") + axes;
}

}  // namespace

template <Number R>
void FactLog<R>::bits(char type, std::string_view name, std::uint64_t value) {
    layout_ += type;
    for (const char c : name) layout_ += c == '\n' ? ' ' : c;
    layout_ += '\n';
    ByteWriter(values_).integer(value);
}

template <Number R>
void FactLog<R>::vector(const std::string& name, const Vec3<R>& value) {
    for (int axis = 0; axis < 3; ++axis) number(name + '.' + "xyz"[axis], value[axis]);
}

template <Number R>
void FactLog<R>::rotation(const std::string& name, const Quat<R>& value) {
    vector(name, value.vector());
    number(name + ".w", value.w);
}

template <Number R>
void FactLog<R>::body(std::string_view name, BodyId id, const char* otherwise) {
    const int thing = things_.bodies.numberOf(id);
    text(name, thing >= 0 ? things_.nameOf(thing) : otherwise);
}

template <Number R>
bool FactLog<R>::commit(int thing, Tick tick, bool evenIfUnchanged) {
    Bytes record;
    ByteWriter(record).integer(texts_.numberOf(layout_));
    ByteWriter(record).raw(values_);
    layout_.clear();
    values_.clear();
    tracks_.resize(things_.size());
    Track& track = tracks_[static_cast<std::size_t>(thing)];
    if (!evenIfUnchanged && std::ranges::equal(ByteSpan(track.records).subspan(track.last), record)) return false;
    ByteWriter(track.records).integer(tick);
    track.last = track.records.size();
    ByteWriter(track.records).raw(record);
    return true;
}

template <Number R>
void FactLog<R>::describe(BodyId id) {
    if (world_.isCharacter(id)) return describeCharacter(id);
    vector("position", world_.position(id));
    rotation("rotation", world_.rotation(id));
    vector("velocity", world_.velocity(id));
    vector("angularVelocity", world_.angularVelocity(id));
    if (world_.motion(id) == Motion::Dynamic) number("mass", world_.mass(id));
    if (world_.damage(id) > 0) number("damage", world_.damage(id));
    flag("asleep", world_.isAsleep(id));
}

template <Number R>
void FactLog<R>::describeCharacter(BodyId id) {
    const CharacterState<R> state = world_.characterState(id);
    vector("position", state.position);
    vector("velocity", state.velocity);
    flag("crouching", state.crouching);
    vector("up", state.up);
    flag("grounded", state.ground.has_value());
    if (!state.ground) return;
    body("ground.body", state.ground->body, "a removed body");
    vector("ground.normal", state.ground->normal);
    vector("ground.velocity", state.ground->velocity);
}

template <Number R>
void FactLog<R>::describe(VehicleId id) {
    const VehicleState<R> state = world_.vehicleState(id);
    body("body", world_.vehicleDefinition(id).body, "a removed body");
    number("throttle", state.input.throttle);
    number("brake", state.input.brake);
    number("steer", state.input.steer);
    number("handbrake", state.input.handbrake);
    number("gear", R(state.gear));
    number("rpm", state.rpm);
}

template <Number R>
void FactLog<R>::describe(const WheelState<R>& wheel) {
    vector("position", wheel.pose.position);
    flag("grounded", wheel.grounded);
    if (wheel.grounded) body("ground.body", wheel.ground.body, "a removed body");
    number("load", wheel.load);
    number("compression", wheel.compression);
    number("spin", wheel.spin);
    number("steerAngle", wheel.steerAngle);
    number("forwardSlip", wheel.forwardSlip);
    number("sideSlip", wheel.sideSlip);
}

template <Number R>
void FactLog<R>::describe(JointId id) {
    static constexpr std::array types{"fixed", "point", "distance", "hinge", "slider", "cone", "spring", "sixDof"};
    const JointState<R> state = world_.jointState(id);
    text("type", types[static_cast<std::size_t>(state.type)]);
    body("body", state.body, "the world");
    body("connectedBody", state.connectedBody, "the world");
    number("value", state.value);
    const std::vector<AxisLimit<R>> limits = limitsOf(world_, id);
    if (limits.empty()) text("limits", "none");
    for (const AxisLimit<R>& limit : limits) {
        number(measureOf(limit) + " from", limit.range.lower);
        number(measureOf(limit) + " to", limit.range.upper);
    }
    vector("force", state.force);
    vector("torque", state.torque);
    flag("broken", state.broken);
}

template <Number R>
void FactLog<R>::describe(SpringId id) {
    const SpringDef<R> def = world_.springDefinition(id);
    const auto placed = [&](BodyId owner, const Vec3<R>& anchor) {
        return owner ? world_.position(owner) + rotate(world_.rotation(owner), anchor) : anchor;
    };
    body("body", def.body, "the world");
    body("connectedBody", def.connectedBody, "the world");
    number("length", length(placed(def.body, def.anchor) - placed(def.connectedBody, def.connectedAnchor)));
    number("restLength", def.restLength.value_or(0));
    number("stiffness", def.stiffness);
    number("damping", def.damping);
}

template <Number R>
void FactLog<R>::describe(ZoneId id) {
    const ZoneDef<R> def = world_.zoneDefinition(id);
    vector("position", def.position);
    rotation("rotation", def.rotation);
}

template <Number R>
void FactLog<R>::describe(SoftId id) {
    const SoftState<R> state = world_.softState(id);
    count("particles", state.particles);
    number("radius", state.radius);
    if (state.kind != SoftKind::Liquid) count("ties", state.ties.size()), count("tears", state.tears);
    flag("asleep", state.asleep);
    std::vector<Vec3<R>> positions;
    world_.softPositions(id, positions);
    if (positions.empty()) return;
    Vec3<R> lower = positions[0], upper = lower;
    Bytes all;
    for (const Vec3<R>& position : positions) {
        for (int axis = 0; axis < 3; ++axis) {
            lower[axis] = min(lower[axis], position[axis]);
            upper[axis] = max(upper[axis], position[axis]);
            ByteWriter(all).integer(position[axis].raw());
        }
    }
    vector("lowest", lower);
    vector("highest", upper);
    // So that two runs are seen to differ in any particle.
    bits('h', "hash of positions", hashBytes(all.data(), all.size()));
}

template <Number R>
void FactLog<R>::noteChanged(BodyId id) {
    if (!world_.contains(id)) return;
    const int thing = things_.numberOf(id);
    if (world_.isCharacter(id))
        characters_.insert({id, thing});
    else
        due_.add(id, thing);
}

template <Number R>
std::size_t FactLog<R>::cost() const {
    return due_.size() + characters_.size() + things_.joints.size() + things_.springs.size() + things_.zones.size() +
           things_.softBodies.size() + 5 * things_.wheels.size();
}

template <Number R>
std::size_t FactLog<R>::keep(Tick tick) {
    const std::size_t looks = cost();
    std::size_t records = 0;
    const auto keepAll = [&](const auto& entries) {
        for (const auto& [id, thing] : entries) {
            describe(id);
            records += commit(thing, tick) ? 1 : 0;
        }
    };
    const auto isGone = [&](const auto& entry) { return things_.bodies.numberOf(entry.first) != entry.second; };
    std::vector<std::pair<BodyId, int>> bodies = due_.take();
    std::erase_if(bodies, isGone);
    std::erase_if(characters_, isGone);
    keepAll(bodies);
    // These can change while no body moves, so all of them are looked at.
    keepAll(characters_);
    keepAll(things_.joints.living());
    keepAll(things_.springs.living());
    keepAll(things_.zones.living());
    keepAll(things_.softBodies.living());
    keepAll(things_.vehicles.living());
    for (const auto& [id, vehicle] : things_.vehicles.living()) {
        auto thing = things_.wheels[vehicle].begin();
        for (const WheelState<R>& wheel : world_.vehicleState(id).wheels) {
            describe(wheel);
            records += commit(*thing++, tick) ? 1 : 0;
        }
    }
    return records + (std::max(looks, records) - records) / looksPerRecord;
}

template <Number R>
std::size_t FactLog<R>::keepGameState(Tick firstTick, Tick tick, ByteSpan state) {
    constexpr std::size_t mostFields = 2000;
    const auto partOf = [](const StoredField& field) { return field.path.substr(0, field.path.find_first_of(".[")); };
    const std::vector<StoredField> fields = listGameState(state, mostFields + 1);
    for (auto field = fields.begin(); field != fields.end();) {
        const std::string part = partOf(*field);
        for (std::size_t kept = 0; field != fields.end() && partOf(*field) == part; ++field, ++kept) {
            if (kept < mostFields) text(field->path, field->value);
            if (kept == mostFields) text("further fields", "left out");
        }
        commit(things_.numberOfPart(part, firstTick), tick, /*evenIfUnchanged=*/true);
    }
    return fields.size();
}

template <Number R>
void FactLog<R>::write(JsonWriter& json, BinaryStore& store) {
    tracks_.resize(things_.size());
    texts_.write(json.key("factTexts"));
    json.key("facts").beginList();
    for (const Track& track : tracks_) store.add(json, track.records);
    json.endList();
}

template class FactLog<Fixed>;
template class FactLog<Float>;

}  // namespace samestep::viewer
