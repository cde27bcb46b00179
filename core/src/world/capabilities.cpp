// The members of `World` for capabilities, their values and their scopes.
#include "core/src/capabilities/values.hpp"
#include "core/src/commands/checks.hpp"
#include "core/src/world/run_command.hpp"

namespace samestep {
namespace {

using namespace core;

template <Number R>
std::uint32_t itemsOf(const Simulation<R>& sim, const CapabilityEntry<R>& entry) {
    const State<R>& state = sim.state;
    const auto awake = static_cast<std::uint32_t>(sim.caches.awake.size());
    const auto particlesOf = [&](SoftKind kind) {
        std::uint32_t count = 0;
        for (const SoftRecord<R>& soft : state.softBodies.all())
            count += soft.kind == kind && soft.asleep == 0 ? soft.count : 0;
        return count;
    };
    if (!entry.isOn(state)) return 0;
    if (entry.row != none) return awake;
    switch (entry.stock) {
        case Stock::Gravity:
        case Stock::Friction: return state.values.isEmpty() ? 0 : awake;
        case Stock::Drag:
        case Stock::Buoyancy: return awake;
        case Stock::Explosions: return 0;
        case Stock::Springs: return state.springs.size();
        case Stock::Damage: return state.manifolds.size() - state.manifolds.free.size();
        case Stock::Breakage: return state.globals().pieceCount;
        case Stock::Ropes: return particlesOf(SoftKind::Rope);
        case Stock::Cloth: return particlesOf(SoftKind::Cloth);
        case Stock::Liquids: return particlesOf(SoftKind::Liquid);
    }
    return 0;
}

template <Number R>
Vec3<R> lookUp(const Simulation<R>& sim, std::string_view name, bool isVector, BodyId body) {
    const StrictFloatScope strict;
    const ValueDef<R>& def = checkValue(sim, name, isVector);
    return resolve(sim, keyOfValue(name), def.vector.value_or(Vec3<R>{def.initial, 0, 0}),
                   body ? whereaboutsOf(sim.state, checkBody(sim.state, body)) : Whereabouts<R>{});
}

}  // namespace

template <Number R>
void World<R>::addCapability(std::shared_ptr<Capability<R>> capability) {
    host_->betweenSteps();
    if (capability == nullptr) refuse("capability", "is null");
    const CapabilityDef<R> def = capability->definition();
    if (host_->capabilities.contains(def.name)) refuse("name", "'" + def.name + "' has been added already");
    run<&declareCapability<R>>(*host_, def);
    capability->registerState(host_->game);
    host_->capabilities[def.name] = std::move(capability);
}

template <Number R>
void World<R>::setCapability(std::string_view name, bool enabled) {
    const std::string text(name);
    const bool was = checkKnown(host_->reading(), name).isOn(host_->sim.state);
    run<&core::setCapability<R>>(*host_, text, enabled);
    const auto code = host_->capabilities.find(text);
    if (code != host_->capabilities.end() && was != enabled)
        enabled ? code->second->enable(*this) : code->second->disable(*this);
}

template <Number R>
std::vector<CapabilityState<R>> World<R>::capabilities() const {
    const Simulation<R>& sim = host_->reading();
    std::vector<CapabilityState<R>> all;
    for (const CapabilityEntry<R>& entry : sim.caches.capabilities.entries)
        all.push_back({entry.def, entry.isOn(sim.state), itemsOf(sim, entry)});
    return all;
}

template <Number R>
void World<R>::setValue(std::string_view name, R value, const Scope& scope) {
    run<&core::setValue<R>>(*host_, std::string(name), value, scope);
}
template <Number R>
void World<R>::setVector(std::string_view name, const Vec3<R>& value, const Scope& scope) {
    run<&core::setVector<R>>(*host_, std::string(name), value, scope);
}
template <Number R>
void World<R>::clearValue(std::string_view name, const Scope& scope) {
    run<&core::clearValue<R>>(*host_, std::string(name), scope);
}
template <Number R>
R World<R>::value(std::string_view name, BodyId body) const {
    return lookUp(host_->reading(), name, false, body).x;
}
template <Number R>
Vec3<R> World<R>::vector(std::string_view name, BodyId body) const {
    return lookUp(host_->reading(), name, true, body);
}

template <Number R>
void World<R>::setCeilings(std::span<const Ceiling> ceilings) {
    run<&core::setCeilings<R>>(*host_, ceilings);
}
template <Number R>
std::vector<Ceiling> World<R>::ceilings() const {
    const Simulation<R>& sim = host_->reading();
    std::vector<Ceiling> all;
    for (const CapabilityEntry<R>& entry : sim.caches.capabilities.entries) {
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
    return run<&core::addLevel<R>>(*host_, std::string(name));
}
template <Number R>
void World<R>::removeLevel(LevelId level) {
    run<&core::removeLevel<R>>(*host_, level);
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
    return run<&core::addZone<R>>(*host_, def);
}
template <Number R>
void World<R>::removeZone(ZoneId zone) {
    run<&core::removeZone<R>>(*host_, zone);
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
    run<&core::explode<R>>(*host_, explosion);
}
template <Number R>
R World<R>::damage(BodyId body) const {
    return host_->sim.state.bodies[checkBody(host_->reading().state, body)].damage;
}

template <Number R>
SpringId World<R>::addSpring(const SpringDef<R>& def) {
    return run<&core::addSpring<R>>(*host_, def);
}
template <Number R>
void World<R>::removeSpring(SpringId spring) {
    run<&core::removeSpring<R>>(*host_, spring);
}
template <Number R>
SpringId World<R>::findSpring(std::string_view name) const {
    return findByName<SpringId>(host_->reading().state.springs, host_->sim.state.texts, name);
}
template <Number R>
std::vector<SpringId> World<R>::springs() const {
    return handlesOf<SpringId>(host_->reading().state.springs);
}
template <Number R>
SpringDef<R> World<R>::springDefinition(SpringId spring) const {
    const State<R>& state = host_->reading().state;
    const SpringRecord<R>& record = state.springs[checkRow(state.springs, spring, "spring")];
    return {state.texts.read(record.name),
            state.idOf(record.body),
            state.partyOfBody(record.connectedBody).body,
            record.anchor,
            record.connectedAnchor,
            record.restLength,
            record.stiffness,
            record.damping};
}

#define SAMESTEP_INSTANTIATE(R)                                                        \
    template void World<R>::addCapability(std::shared_ptr<Capability<R>>);             \
    template void World<R>::setCapability(std::string_view, bool);                     \
    template std::vector<CapabilityState<R>> World<R>::capabilities() const;           \
    template void World<R>::setValue(std::string_view, R, const Scope&);               \
    template void World<R>::setVector(std::string_view, const Vec3<R>&, const Scope&); \
    template void World<R>::clearValue(std::string_view, const Scope&);                \
    template R World<R>::value(std::string_view, BodyId) const;                        \
    template Vec3<R> World<R>::vector(std::string_view, BodyId) const;                 \
    template void World<R>::setCeilings(std::span<const Ceiling>);                     \
    template std::vector<Ceiling> World<R>::ceilings() const;                          \
    template LevelId World<R>::addLevel(std::string_view);                             \
    template void World<R>::removeLevel(LevelId);                                      \
    template LevelId World<R>::findLevel(std::string_view) const;                      \
    template Tick World<R>::levelAge(LevelId) const;                                   \
    template ZoneId World<R>::addZone(const ZoneDef<R>&);                              \
    template void World<R>::removeZone(ZoneId);                                        \
    template ZoneId World<R>::findZone(std::string_view) const;                        \
    template std::vector<ZoneId> World<R>::zones() const;                              \
    template ZoneDef<R> World<R>::zoneDefinition(ZoneId) const;                        \
    template void World<R>::explode(const Explosion<R>&);                              \
    template R World<R>::damage(BodyId) const;                                         \
    template SpringId World<R>::addSpring(const SpringDef<R>&);                        \
    template void World<R>::removeSpring(SpringId);                                    \
    template SpringId World<R>::findSpring(std::string_view) const;                    \
    template std::vector<SpringId> World<R>::springs() const;                          \
    template SpringDef<R> World<R>::springDefinition(SpringId) const;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
