#include "viewer/src/things.hpp"

#include <set>

#include <set>

namespace samestep::viewer {

template <Number R>
template <class Id>
int Things<R>::enter(std::string_view kind, Id id, std::string name) {
    constexpr bool isBody = std::same_as<Id, BodyId>;
    if (name.empty()) name = '#' + std::to_string(id.index);
    const auto [entry, isNew] =
        numbers_.try_emplace({isBody ? "body" : kind, id.index, id.generation, name}, static_cast<int>(things_.size()));
    if (isNew) {
        byName_[{isBody, name}] = entry->second;
        things_.push_back({kind, std::move(name), {}});
    }
    return entry->second;
}

template <Number R>
template <class Id>
void Things<R>::seat(Roster<Id>& roster, Id id, int number, Tick tick) {
    auto& entry = roster.at(id.index);
    if (entry.number == number) return;
    if (entry.number >= 0) things_[static_cast<std::size_t>(entry.number)].life.set(tick, false);
    if (number >= 0) things_[static_cast<std::size_t>(number)].life.set(tick, true);
    entry = {id, number};
}

template <Number R>
template <class Id, class EnterOne>
void Things<R>::seatAll(Roster<Id>& roster, const std::vector<Id>& ids, Tick tick, const EnterOne& enterOne) {
    const std::set<Id> alive(ids.begin(), ids.end());
    for (const auto& entry : roster.living())
        if (!alive.contains(entry.id)) seat(roster, entry.id, -1, tick);
    for (const Id id : ids) seat(roster, id, enterOne(id), tick);
}

template <Number R>
int Things<R>::enterBody(BodyId body) {
    return enter(world_.contains(body) && world_.isCharacter(body) ? "character" : "body", body, world_.name(body));
}

template <Number R>
int Things<R>::enterVehicle(VehicleId vehicle) {
    const VehicleDef<R> def = world_.vehicleDefinition(vehicle);
    const int number = enter("vehicle", vehicle, def.name);
    for (std::vector<int>& own = wheels[number]; own.size() < def.wheels.size();)
        own.push_back(enter("wheel", vehicle, nameOf(number) + " wheel " + std::to_string(own.size())));
    return number;
}

template <Number R>
void Things<R>::update(Tick tick, const WorldChanges& changes) {
    for (const BodyId body : changes.edited) seat(bodies, body, body ? enterBody(body) : -1, tick);
    for (const JointId joint : changes.joints)
        seat(joints, joint, joint ? enter("joint", joint, world_.jointName(joint)) : -1, tick);
    if (changes.springs) {
        seatAll(springs, world_.springs(), tick,
                [&](SpringId id) { return enter("spring", id, world_.springDefinition(id).name); });
    }
    if (changes.zones)
        seatAll(zones, world_.zones(), tick,
                [&](ZoneId id) { return enter("zone", id, world_.zoneDefinition(id).name); });
    seatAll(vehicles, world_.vehicles(), tick, [&](VehicleId id) { return enterVehicle(id); });
    std::set<int> living;
    for (const auto& entry : vehicles.living()) living.insert(entry.number);
    for (const auto& [vehicle, numbers] : wheels)
        for (const int number : numbers)
            things_[static_cast<std::size_t>(number)].life.set(tick, living.contains(vehicle));
    seatAll(softBodies, world_.softBodies(), tick, [&](SoftId id) {
        static constexpr std::array kinds{"rope", "cloth", "liquid"};
        const SoftState<R> state = world_.softState(id);
        return enter(kinds[static_cast<std::size_t>(state.kind)], id, state.name);
    });
}

template <Number R>
int Things<R>::numberOf(BodyId body) {
    if (!body) return -1;
    const int number = bodies.numberOf(body);
    return number >= 0 ? number : enterBody(body);
}

template <Number R>
int Things<R>::numberOfPart(const std::string& name, Tick tick) {
    const int number = enter("game", Handle<void>{}, name);
    things_[static_cast<std::size_t>(number)].life.set(tick, true);
    return number;
}

template <Number R>
int Things<R>::find(const std::string& name, bool isBody) const {
    const auto found = byName_.find({isBody, name});
    return found != byName_.end() ? found->second : -1;
}

template <Number R>
void Things<R>::write(JsonWriter& json) const {
    json.key("things").beginList();
    for (const Thing& thing : things_) {
        thing.life.write(json.beginObject().field("kind", thing.kind).field("name", thing.name).key("life"));
        json.endObject();
    }
    json.endList();
}

template class Things<Fixed>;
template class Things<Float>;

}  // namespace samestep::viewer
