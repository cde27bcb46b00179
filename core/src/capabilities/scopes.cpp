// Levels and zones.
#include "core/src/capabilities/capabilities.hpp"
#include "core/src/commands/checks.hpp"
#include "core/src/commands/colliders.hpp"
#include "core/src/commands/commands.hpp"
#include "core/src/soft/soft.hpp"
#include "solver/src/shapes/cooked.hpp"

namespace samestep::core {
namespace {

/// Returns whether it had values.
template <Number R, class Record>
bool eraseScope(State<R>& state, Table<Record>& table, std::uint32_t row) {
    const Record record = table[row];
    state.texts.remove(record.name);
    releaseValues(state, record.firstValue);
    eraseRows(table, row);
    return record.firstValue != none;
}

}  // namespace

template <Number R>
LevelId addLevel(Simulation<R>& sim, const std::string& name) {
    State<R>& state = sim.state;
    checkNewRow(state, state.levels, name, limits::levels, "levels");
    const std::uint32_t serial = state.writeGlobals().nextSerial++;
    state.levels.push({serial, state.texts.add(name), none, state.globals().tick});
    return {serial, 1};
}

template <Number R>
void removeLevel(Simulation<R>& sim, LevelId id) {
    State<R>& state = sim.state;
    const std::uint32_t row = checkRow(state.levels, id, "level");
    for (std::uint32_t body = 0; body < state.bodies.size(); ++body) {
        if (state.bodies[body].status == BodyStatus::Alive && state.bodies[body].level == id.index)
            removeBody(sim, state.idOf(body));
    }
    for (std::uint32_t soft = state.softBodies.size(); soft-- > 0;)
        if (state.softBodies[soft].level == id.index) removeSoft(sim, SoftId{state.softBodies[soft].serial, 1});
    bool hadValues = eraseScope(state, state.levels, row);
    for (std::uint32_t zone = state.zones.size(); zone-- > 0;)
        if (state.zones[zone].level == id.index) hadValues |= eraseScope(state, state.zones, zone);
    sim.caches.capabilities.zonesChanged(state, sim.caches.shapes);
    if (hadValues) fieldsChanged(sim);
}

template <Number R>
ZoneId addZone(Simulation<R>& sim, const ZoneDef<R>& def) {
    State<R>& state = sim.state;
    checkNewRow(state, state.zones, def.name, limits::zones, "zones");
    checkPosition("position", def.position);
    ZoneRecord<R> zone{.level = checkLevel(state, def.level),
                       .position = def.position,
                       .rotation = checkRotation("rotation", def.rotation)};
    ColliderRecord<R> shape;
    within([] { return "shape"; }, [&] { putShape(shape, def.shape, sim.caches.shapes); });
    if (shape.kind >= solver::ShapeKind::Mesh && !std::get<CookedShape<R>>(def.shape).data()->closed)
        refuse("shape", "has no inside: a zone's mesh has to be closed, and it cannot be a heightfield");
    zone.kind = shape.kind;
    zone.extent = shape.extent;
    zone.shapeKey = shape.shapeKey;
    zone.serial = state.writeGlobals().nextSerial++;
    zone.name = state.texts.add(def.name);
    state.zones.push(zone);
    sim.caches.capabilities.zonesChanged(state, sim.caches.shapes);
    return {zone.serial, 1};
}

template <Number R>
void removeZone(Simulation<R>& sim, ZoneId id) {
    const bool hadValues = eraseScope(sim.state, sim.state.zones, checkRow(sim.state.zones, id, "zone"));
    sim.caches.capabilities.zonesChanged(sim.state, sim.caches.shapes);
    if (hadValues) fieldsChanged(sim);
}

#define SAMESTEP_INSTANTIATE(R)                                    \
    template LevelId addLevel(Simulation<R>&, const std::string&); \
    template void removeLevel(Simulation<R>&, LevelId);            \
    template ZoneId addZone(Simulation<R>&, const ZoneDef<R>&);    \
    template void removeZone(Simulation<R>&, ZoneId);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
