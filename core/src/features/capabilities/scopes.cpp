// Levels and zones.
#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/commands.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/features/capabilities/capabilities.hpp"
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
LevelId ScopeCommands<R>::addLevel(Simulation<R>& sim, const std::string& name) {
    State<R>& state = sim.state;
    checkNewRow(state, state.levels, name, limits::levels, "levels");
    const std::uint32_t serial = state.writeGlobals().nextSerial++;
    state.levels.push({serial, state.texts.add(name), none, state.globals().tick});
    return {serial, 1};
}

template <Number R>
void ScopeCommands<R>::removeLevel(Simulation<R>& sim, LevelId id) {
    State<R>& state = sim.state;
    const std::uint32_t row = checkRow(state.levels, id, "level");
    for (std::uint32_t body = 0; body < state.bodies.size(); ++body) {
        if (state.bodies[body].status == BodyStatus::Alive && state.bodies[body].level == id.index)
            LifetimeCommands<R>::removeBody(sim, state.idOf(body));
    }
    for (Feature<R>* feature : sim.features) feature->levelRemoved(id.index);
    bool hadValues = eraseScope(state, state.levels, row);
    for (std::uint32_t zone = state.zones.size(); zone-- > 0;)
        if (state.zones[zone].level == id.index) hadValues |= eraseScope(state, state.zones, zone);
    sim.caches.zonesChanged();
    if (hadValues) fieldsChanged(sim);
}

template <Number R>
ZoneId ScopeCommands<R>::addZone(Simulation<R>& sim, const ZoneDef<R>& def) {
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
    sim.caches.zonesChanged();
    return {zone.serial, 1};
}

template <Number R>
void ScopeCommands<R>::removeZone(Simulation<R>& sim, ZoneId id) {
    const bool hadValues = eraseScope(sim.state, sim.state.zones, checkRow(sim.state.zones, id, "zone"));
    sim.caches.zonesChanged();
    if (hadValues) fieldsChanged(sim);
}

template struct ScopeCommands<Fixed>;
template struct ScopeCommands<Float>;

}  // namespace samestep::core
