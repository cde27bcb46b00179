#include "core/src/bodies/values.hpp"

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/features/capabilities/capabilities.hpp"

namespace samestep::core {
namespace {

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
void valueChanged(Capabilities<R>& capabilities, std::string_view name, const Scope& scope) {
    Simulation<R>& sim = capabilities.sim;
    const CapabilityEntry<R>& owner = *capabilities.find(name.substr(0, name.find('.')));
    if (!capabilities.isOn(owner) || owner.def.phase != CapabilityPhase::Field) return;
    const bool ofContacts = name == stock::frictionScale.name;
    if (scope.kind != Scope::Kind::Body) return ofContacts ? fieldsChanged(sim) : wakeAll(sim);
    if (ofContacts) sim.refreshPairsOf(scope.index);
    // Before the first step this is authoring, and a body that was to start asleep still does.
    if (sim.state.globals().tick == 0) return;
    wakeBody(sim, scope.index);
    if (ofContacts) wakeNeighbours(sim, scope.index);
}

template <Number R>
void assign(Capabilities<R>& capabilities, const std::string& name, const Vec3<R>& value, bool isVector,
            const Scope& scope) {
    const ValueDef<R>& def = checkValue(capabilities, name, isVector);
    for (int axis = 0; axis < (isVector ? 3 : 1); ++axis) checkRange(name, value[axis], def.lower, def.upper);
    if (putInChain<R>(capabilities.sim.state, chainOf(capabilities.sim.state, scope),
                      {none, isVector ? 1U : 0U, keyOfValue(name), value}))
        valueChanged(capabilities, name, scope);
}

}  // namespace

template <Number R>
const ValueDef<R>& checkValue(const Capabilities<R>& capabilities, std::string_view name,
                              std::optional<bool> isVector) {
    const std::size_t dot = std::min(name.find('.'), name.size());
    std::string known;
    for (const ValueDef<R>& def : checkKnown(capabilities, name.substr(0, dot)).def.values) {
        known += (known.empty() ? "" : ", ") + def.name;
        if (dot == name.size() || name.substr(dot + 1) != def.name) continue;
        if (isVector.value_or(def.vector.has_value()) == def.vector.has_value()) return def;
        refuse(name, def.vector ? "is a vector, not a number" : "is a number, not a vector");
    }
    refuse("", "there is no value '" + std::string(name.substr(0, limits::nameBytes)) + "'; that capability has " +
                   (known.empty() ? "none" : known));
}

template <Number R>
void ValueCommands<R>::setValue(Capabilities<R>& capabilities, const std::string& name, R value, const Scope& scope) {
    assign<R>(capabilities, name, {value, 0, 0}, false, scope);
}

template <Number R>
void ValueCommands<R>::setVector(Capabilities<R>& capabilities, const std::string& name, const Vec3<R>& value,
                                 const Scope& scope) {
    assign(capabilities, name, value, true, scope);
}

template <Number R>
void ValueCommands<R>::clearValue(Capabilities<R>& capabilities, const std::string& name, const Scope& scope) {
    checkValue(capabilities, name, {});
    if (eraseFromChain(capabilities.sim.state, chainOf(capabilities.sim.state, scope), keyOfValue(name)))
        valueChanged(capabilities, name, scope);
}

template <Number R>
void checkCeilings(const Capabilities<R>& capabilities, std::span<const Ceiling> ceilings) {
    for (const Ceiling& ceiling : ceilings) {
        const R most = std::min<std::uint32_t>(ceiling.upper, limits::force);
        checkRange(ceiling.value, most, checkValue(capabilities, ceiling.value, false).lower, limits::force);
    }
}

template <Number R>
void ValueCommands<R>::setCeilings(Capabilities<R>& capabilities, std::span<const Ceiling> ceilings) {
    Simulation<R>& sim = capabilities.sim;
    checkCeilings(capabilities, ceilings);
    std::uint32_t& first = sim.state.writeGlobals().firstCeiling;
    releaseValues(sim.state, std::exchange(first, none));
    for (const Ceiling& ceiling : ceilings) {
        const R most = std::min<std::uint32_t>(ceiling.upper, limits::force);
        putInChain<R>(sim.state, first, {none, 0, keyOfValue(ceiling.value), {most, 0, 0}});
    }
}

template struct ValueCommands<Fixed>;
template struct ValueCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                                                            \
    template const ValueDef<R>& checkValue(const Capabilities<R>&, std::string_view, std::optional<bool>); \
    template void checkCeilings(const Capabilities<R>&, std::span<const Ceiling>);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
