// The members of `World` for capabilities, their values and their scopes.
#pragma once

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/world/members.hpp"

namespace samestep::core {

template <Number R>
std::uint32_t itemsOf(const Capabilities<R>& capabilities, const CapabilityEntry<R>& entry) {
    if (!capabilities.isOn(entry)) return 0;
    if (entry.row != none) return static_cast<std::uint32_t>(capabilities.sim.caches.awake.size());
    std::uint32_t items = 0;
    for (const Feature<R>* feature : capabilities.sim.features) items += feature->itemsOf(entry.stock);
    return items;
}

template <Number R>
Vec3<R> lookUp(const Capabilities<R>& capabilities, std::string_view name, bool isVector, BodyId body) {
    const StrictFloatScope strict;
    const Simulation<R>& sim = capabilities.sim;
    const ValueDef<R>& def = checkValue(capabilities, name, isVector);
    return resolve(sim, keyOfValue(name), def.vector.value_or(Vec3<R>{def.initial, 0, 0}),
                   body ? valueContextOf(sim.state, checkBody(sim.state, body)) : ValueContext<R>{});
}

}  // namespace samestep::core

namespace samestep {

template <Number R>
void World<R>::addCapability(std::shared_ptr<Capability<R>> capability) {
    host_->betweenSteps();
    if (capability == nullptr) refuse("capability", "is null");
    const CapabilityDef<R> def = capability->definition();
    if (host_->capabilities.contains(def.name)) refuse("name", "'" + def.name + "' has been added already");
    run<&CapabilityCommands<R>::declareCapability>(*host_, def);
    capability->registerState(host_->game);
    host_->capabilities[def.name] = std::move(capability);
}

template <Number R>
void World<R>::setCapability(std::string_view name, bool enabled) {
    const std::string text(name);
    const auto& feature = readFeature<Capabilities<R>>(*host_);
    const bool was = feature.isOn(checkKnown(feature, name));
    run<&CapabilityCommands<R>::setCapability>(*host_, text, enabled);
    const auto code = host_->capabilities.find(text);
    if (code != host_->capabilities.end() && was != enabled)
        enabled ? code->second->enable(*this) : code->second->disable(*this);
}

template <Number R>
std::vector<CapabilityState<R>> World<R>::capabilities() const {
    const auto& feature = readFeature<Capabilities<R>>(*host_);
    std::vector<CapabilityState<R>> all;
    for (const CapabilityEntry<R>& entry : feature.entries)
        all.push_back({entry.def, feature.isOn(entry), itemsOf(feature, entry)});
    return all;
}

template <Number R>
void World<R>::setValue(std::string_view name, R value, const Scope& scope) {
    run<&ValueCommands<R>::setValue>(*host_, std::string(name), value, scope);
}
template <Number R>
void World<R>::setVector(std::string_view name, const Vec3<R>& value, const Scope& scope) {
    run<&ValueCommands<R>::setVector>(*host_, std::string(name), value, scope);
}
template <Number R>
void World<R>::clearValue(std::string_view name, const Scope& scope) {
    run<&ValueCommands<R>::clearValue>(*host_, std::string(name), scope);
}
template <Number R>
R World<R>::value(std::string_view name, BodyId body) const {
    return lookUp(readFeature<Capabilities<R>>(*host_), name, false, body).x;
}
template <Number R>
Vec3<R> World<R>::vector(std::string_view name, BodyId body) const {
    return lookUp(readFeature<Capabilities<R>>(*host_), name, true, body);
}

template <Number R>
void World<R>::setCeilings(std::span<const Ceiling> ceilings) {
    run<&ValueCommands<R>::setCeilings>(*host_, ceilings);
}
template <Number R>
void World<R>::checkCeilings(std::span<const Ceiling> ceilings) const {
    core::checkCeilings(readFeature<Capabilities<R>>(*host_), ceilings);
}

template <Number R>
std::vector<Ceiling> World<R>::ceilings() const {
    const Simulation<R>& sim = host_->reading();
    std::vector<Ceiling> all;
    for (const CapabilityEntry<R>& entry : readFeature<Capabilities<R>>(*host_).entries) {
        for (const ValueDef<R>& def : entry.def.values) {
            const std::string name = entry.def.name + '.' + def.name;
            if (const Vec3<R>* most = findInChain(sim.state, sim.state.globals().firstCeiling, keyOfValue(name)))
                all.push_back({name, static_cast<std::uint32_t>(floorToInt(most->x))});
        }
    }
    return all;
}

template <Number R>
LevelId World<R>::addLevel(std::string_view name) {
    return run<&ScopeCommands<R>::addLevel>(*host_, std::string(name));
}
template <Number R>
void World<R>::removeLevel(LevelId level) {
    run<&ScopeCommands<R>::removeLevel>(*host_, level);
}
template <Number R>
LevelId World<R>::findLevel(std::string_view name) const {
    return findByName<LevelId>(host_->reading().state.levels, host_->sim.state.texts, name);
}
template <Number R>
Tick World<R>::levelAge(LevelId level) const {
    const State<R>& state = host_->reading().state;
    return state.globals().tick - state.levels[checkRow(state.levels, level, "level")].addedAt;
}

template <Number R>
ZoneId World<R>::addZone(const ZoneDef<R>& def) {
    return run<&ScopeCommands<R>::addZone>(*host_, def);
}
template <Number R>
void World<R>::removeZone(ZoneId zone) {
    run<&ScopeCommands<R>::removeZone>(*host_, zone);
}
template <Number R>
ZoneId World<R>::findZone(std::string_view name) const {
    return findByName<ZoneId>(host_->reading().state.zones, host_->sim.state.texts, name);
}
template <Number R>
std::vector<ZoneId> World<R>::zones() const {
    return handlesOf<ZoneId>(host_->reading().state.zones);
}
template <Number R>
ZoneDef<R> World<R>::zoneDefinition(ZoneId zone) const {
    const Simulation<R>& sim = host_->reading();
    const ZoneRecord<R>& record = sim.state.zones[checkRow(sim.state.zones, zone, "zone")];
    return {sim.state.texts.read(record.name),
            record.shapeKey != 0 ? *sim.caches.shapes.find(record.shapeKey)
                                 : solver::toShape<R>({record.kind, record.extent}),
            record.position, record.rotation, levelOf(record)};
}

template <Number R>
void World<R>::explode(const Explosion<R>& explosion) {
    run<&ExplosionCommands<R>::explode>(*host_, explosion);
}
template <Number R>
R World<R>::damage(BodyId body) const {
    return host_->sim.state.bodies[checkBody(host_->reading().state, body)].damage;
}

template <Number R>
SpringId World<R>::addSpring(const SpringDef<R>& def) {
    return run<&SpringCommands<R>::addSpring>(*host_, def);
}
template <Number R>
void World<R>::removeSpring(SpringId spring) {
    run<&SpringCommands<R>::removeSpring>(*host_, spring);
}
template <Number R>
SpringId World<R>::findSpring(std::string_view name) const {
    return findByName<SpringId>(readFeature<Springs<R>>(*host_).records, host_->sim.state.texts, name);
}
template <Number R>
std::vector<SpringId> World<R>::springs() const {
    return handlesOf<SpringId>(readFeature<Springs<R>>(*host_).records);
}
template <Number R>
SpringDef<R> World<R>::springDefinition(SpringId spring) const {
    const State<R>& state = host_->reading().state;
    const auto& records = readFeature<Springs<R>>(*host_).records;
    const SpringRecord<R>& record = records[checkRow(records, spring, "spring")];
    return {state.texts.read(record.name),
            state.idOf(record.body),
            state.partyOfBody(record.connectedBody).body,
            record.anchor,
            record.connectedAnchor,
            record.restLength,
            record.stiffness,
            record.damping};
}

}  // namespace samestep
