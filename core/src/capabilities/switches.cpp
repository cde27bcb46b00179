// Declaring capabilities, and turning them on and off.
#include "core/src/capabilities/capabilities.hpp"
#include "core/src/capabilities/values.hpp"
#include "core/src/commands/checks.hpp"
#include "core/src/commands/lifetime.hpp"
#include "math/src/hash.hpp"

namespace samestep::core {

template <Number R>
const CapabilityEntry<R>& checkKnown(const Simulation<R>& sim, std::string_view name) {
    if (const CapabilityEntry<R>* entry = sim.caches.capabilities.find(name)) return *entry;
    std::string known;
    for (const CapabilityEntry<R>& entry : sim.caches.capabilities.entries)
        known += (known.empty() ? "" : ", ") + entry.def.name;
    refuse("", "there is no capability '" + std::string(name.substr(0, limits::nameBytes)) + "'; there are " + known);
}

template <Number R>
void checkOn(const State<R>& state, Stock capability) {
    if (isOn(state, capability)) return;
    refuse("", "this needs the capability '" + stockCapabilities<R>()[static_cast<std::size_t>(capability)].name +
                   "', which is off");
}

template <Number R>
void declareCapability(Simulation<R>& sim, const CapabilityDef<R>& def) {
    checkCapability(def);
    State<R>& state = sim.state;
    const std::string text = encodeCapability(def);
    if (const CapabilityEntry<R>* known = sim.caches.capabilities.find(def.name)) {
        if (known->row != none && state.texts.equals(state.capabilities[known->row].definition, text)) return;
        refuse("name", "there is already another capability called '" + def.name + "'");
    }
    checkRoom(state, state.capabilities.size(), limits::capabilities, "capabilities of a game's own");
    state.capabilities.push({state.texts.add(text), 0, hashBytes(text.data(), text.size())});
    sim.caches.capabilities.declarationsChanged(state);
}

template <Number R>
void setCapability(Simulation<R>& sim, const std::string& name, bool enabled) {
    State<R>& state = sim.state;
    const CapabilityEntry<R>& entry = checkKnown(sim, name);
    if (entry.isOn(state) == enabled) return;
    for (const std::string& requirement : entry.def.requirements) {
        if (enabled && !checkKnown(sim, requirement).isOn(state))
            refuse("", "'" + name + "' requires the capability '" + requirement + "', which is off");
    }
    for (const CapabilityEntry<R>& other : sim.caches.capabilities.entries) {
        const std::vector<std::string>& required = other.def.requirements;
        if (!enabled && other.isOn(state) && std::count(required.begin(), required.end(), name) > 0)
            refuse("", "'" + other.def.name + "' requires '" + name + "', so turn that off first");
    }
    if (entry.row != none)
        state.capabilities.write(entry.row).enabled = enabled ? 1 : 0;
    else
        state.writeGlobals().capabilities ^= bitOf(entry.stock);
    if (entry.def.phase == CapabilityPhase::Field) fieldsChanged(sim);
}

template <Number R>
void fieldsChanged(Simulation<R>& sim) {
    for (std::uint32_t pair = 0; pair < sim.state.pairs.size(); ++pair)
        if (sim.state.contacts[pair].firstManifold != none) sim.state.contacts.write(pair).allowance = -1;
    wakeAll(sim);
}

#define SAMESTEP_INSTANTIATE(R)                                                            \
    template const CapabilityEntry<R>& checkKnown(const Simulation<R>&, std::string_view); \
    template void checkOn(const State<R>&, Stock);                                         \
    template void declareCapability(Simulation<R>&, const CapabilityDef<R>&);              \
    template void setCapability(Simulation<R>&, const std::string&, bool);                 \
    template void fieldsChanged(Simulation<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
