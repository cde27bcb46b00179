#include "core/src/capabilities/values.hpp"

#include "core/src/capabilities/capabilities.hpp"
#include "core/src/commands/checks.hpp"
#include "core/src/commands/lifetime.hpp"
#include "solver/src/collision/ray.hpp"

namespace samestep::core {
namespace {

template <Number R>
const Vec3<R>* findInZones(const Simulation<R>& sim, std::uint64_t key, const Vec3<R>& position) {
    for (std::uint32_t row = sim.state.zones.size(); row-- > 0;) {
        const ZoneCache<R>& zone = sim.caches.capabilities.zones[row];
        if (maxComponent(max(zone.bounds.lower - position, position - zone.bounds.upper)) > 0) continue;
        const Vec3<R>* found = findInChain(sim.state, sim.state.zones[row].firstValue, key);
        if (found != nullptr && solver::contains(zone.geometry, zone.pose, position)) return found;
    }
    return nullptr;
}

/// What belongs to no level, as a player who goes from one to the next, takes the values of the latest that has them.
template <Number R>
const Vec3<R>* findInLevels(const State<R>& state, std::uint64_t key, std::uint32_t level) {
    if (level != none) return findInChain(state, state.levels[rowOf(state.levels, level)].firstValue, key);
    for (std::uint32_t row = state.levels.size(); row-- > 0;)
        if (const Vec3<R>* found = findInChain(state, state.levels[row].firstValue, key)) return found;
    return nullptr;
}

/// The link that starts the scope's chain, for writing. It stays good while values are added.
template <Number R>
std::uint32_t& chainOf(State<R>& state, const Scope& scope) {
    switch (scope.kind) {
        case Scope::Kind::World: return state.writeGlobals().firstValue;
        case Scope::Kind::Level:
            return state.levels.write(checkRow(state.levels, LevelId{scope.index, scope.generation}, "level"))
                .firstValue;
        case Scope::Kind::Zone:
            return state.zones.write(checkRow(state.zones, ZoneId{scope.index, scope.generation}, "zone")).firstValue;
        case Scope::Kind::Body: return state.bodies.write(checkBody(state, {scope.index, scope.generation})).firstValue;
    }
    refuse("scope", "is not a kind of scope");
}

template <Number R>
bool eraseFromChain(State<R>& state, std::uint32_t& first, std::uint64_t key) {
    for (std::uint32_t at = first, before = none; at != none; before = std::exchange(at, state.values[at].next)) {
        if (state.values[at].key != key) continue;
        (before == none ? first : state.values.write(before).next) = state.values[at].next;
        state.values.release(at);
        return true;
    }
    return false;
}

/// Returns whether that changed anything.
template <Number R>
bool putInChain(State<R>& state, std::uint32_t& first, ValueRecord<R> record) {
    for (std::uint32_t at = first; at != none; at = state.values[at].next) {
        if (state.values[at].key == record.key)
            return std::exchange(state.values.write(at).value, record.value) != record.value;
    }
    const std::uint32_t slot = state.values.allocate();
    record.next = std::exchange(first, slot);
    state.values.write(slot) = record;
    return true;
}

template <Number R>
void valueChanged(Simulation<R>& sim, std::string_view name, const Scope& scope) {
    const CapabilityEntry<R>& owner = *sim.caches.capabilities.find(name.substr(0, name.find('.')));
    if (!owner.isOn(sim.state) || owner.def.phase != CapabilityPhase::Field) return;
    const bool ofContacts = name == stock::frictionScale.name;
    if (scope.kind != Scope::Kind::Body) return ofContacts ? fieldsChanged(sim) : wakeAll(sim);
    if (ofContacts) refreshPairsOf(sim, scope.index);
    // Before the first step this is authoring, and a body that was to start asleep still does.
    if (sim.state.globals().tick == 0) return;
    wakeBody(sim, scope.index);
    if (ofContacts) wakeNeighbours(sim, scope.index);
}

template <Number R>
void assign(Simulation<R>& sim, const std::string& name, const Vec3<R>& value, bool isVector, const Scope& scope) {
    const ValueDef<R>& def = checkValue(sim, name, isVector);
    for (int axis = 0; axis < (isVector ? 3 : 1); ++axis) checkRange(name, value[axis], def.lower, def.upper);
    if (putInChain<R>(sim.state, chainOf(sim.state, scope), {none, isVector ? 1U : 0U, keyOfValue(name), value}))
        valueChanged(sim, name, scope);
}

}  // namespace

template <Number R>
Vec3<R> resolve(const Simulation<R>& sim, std::uint64_t key, const Vec3<R>& initial, const Whereabouts<R>& where) {
    const State<R>& state = sim.state;
    const Vec3<R>* found = findInChain(state, where.firstValue, key);
    if (found == nullptr && where.position) found = findInZones(sim, key, *where.position);
    if (found == nullptr) found = findInLevels(state, key, where.level);
    if (found == nullptr) found = findInChain(state, state.globals().firstValue, key);
    Vec3<R> value = found != nullptr ? *found : initial;
    if (const Vec3<R>* ceiling = findInChain(state, state.globals().firstCeiling, key))
        value.x = min(value.x, ceiling->x);
    return value;
}

template <Number R>
const ValueDef<R>& checkValue(const Simulation<R>& sim, std::string_view name, std::optional<bool> isVector) {
    const std::size_t dot = std::min(name.find('.'), name.size());
    std::string known;
    for (const ValueDef<R>& def : checkKnown(sim, name.substr(0, dot)).def.values) {
        known += (known.empty() ? "" : ", ") + def.name;
        if (dot == name.size() || name.substr(dot + 1) != def.name) continue;
        if (isVector.value_or(def.vector.has_value()) == def.vector.has_value()) return def;
        refuse(name, def.vector ? "is a vector, not a number" : "is a number, not a vector");
    }
    refuse("", "there is no value '" + std::string(name.substr(0, limits::nameBytes)) + "'; that capability has " +
                   (known.empty() ? "none" : known));
}

template <Number R>
void setValue(Simulation<R>& sim, const std::string& name, R value, const Scope& scope) {
    assign<R>(sim, name, {value, 0, 0}, false, scope);
}

template <Number R>
void setVector(Simulation<R>& sim, const std::string& name, const Vec3<R>& value, const Scope& scope) {
    assign(sim, name, value, true, scope);
}

template <Number R>
void clearValue(Simulation<R>& sim, const std::string& name, const Scope& scope) {
    checkValue(sim, name, {});
    if (eraseFromChain(sim.state, chainOf(sim.state, scope), keyOfValue(name))) valueChanged(sim, name, scope);
}

template <Number R>
void checkCeilings(const Simulation<R>& sim, std::span<const Ceiling> ceilings) {
    for (const Ceiling& ceiling : ceilings) {
        const R most = std::min<std::uint32_t>(ceiling.upper, limits::force);
        checkRange(ceiling.value, most, checkValue(sim, ceiling.value, false).lower, limits::force);
    }
}

template <Number R>
void setCeilings(Simulation<R>& sim, std::span<const Ceiling> ceilings) {
    checkCeilings(sim, ceilings);
    std::uint32_t& first = sim.state.writeGlobals().firstCeiling;
    releaseValues(sim.state, std::exchange(first, none));
    for (const Ceiling& ceiling : ceilings) {
        const R most = std::min<std::uint32_t>(ceiling.upper, limits::force);
        putInChain<R>(sim.state, first, {none, 0, keyOfValue(ceiling.value), {most, 0, 0}});
    }
}

template <Number R>
void releaseValues(State<R>& state, std::uint32_t first) {
    while (first != none) state.values.release(std::exchange(first, state.values[first].next));
}

template <Number R>
std::uint32_t copyValues(State<R>& state, std::uint32_t first) {
    std::uint32_t copy = none;
    for (std::uint32_t at = first; at != none; at = state.values[at].next) putInChain(state, copy, state.values[at]);
    return copy;
}

#define SAMESTEP_INSTANTIATE(R)                                                                           \
    template Vec3<R> resolve(const Simulation<R>&, std::uint64_t, const Vec3<R>&, const Whereabouts<R>&); \
    template const ValueDef<R>& checkValue(const Simulation<R>&, std::string_view, std::optional<bool>);  \
    template void setValue(Simulation<R>&, const std::string&, R, const Scope&);                          \
    template void setVector(Simulation<R>&, const std::string&, const Vec3<R>&, const Scope&);            \
    template void clearValue(Simulation<R>&, const std::string&, const Scope&);                           \
    template void checkCeilings(const Simulation<R>&, std::span<const Ceiling>);                          \
    template void setCeilings(Simulation<R>&, std::span<const Ceiling>);                                  \
    template void releaseValues(State<R>&, std::uint32_t);                                                \
    template std::uint32_t copyValues(State<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
