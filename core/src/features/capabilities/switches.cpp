// Declaring capabilities, and turning them on and off.
#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/features/capabilities/capabilities.hpp"
#include "support/hash.hpp"

namespace samestep::core {

template <Number R>
const CapabilityEntry<R>& checkKnown(const Capabilities<R>& capabilities, std::string_view name) {
    if (const CapabilityEntry<R>* entry = capabilities.find(name)) return *entry;
    std::string known;
    for (const CapabilityEntry<R>& entry : capabilities.entries) known += (known.empty() ? "" : ", ") + entry.def.name;
    refuse("", "there is no capability '" + std::string(name.substr(0, limits::nameBytes)) + "'; there are " + known);
}

template <Number R>
void CapabilityCommands<R>::declareCapability(Capabilities<R>& capabilities, const CapabilityDef<R>& def) {
    checkCapability(def);
    State<R>& state = capabilities.sim.state;
    const std::string text = encodeCapability(def);
    if (const CapabilityEntry<R>* known = capabilities.find(def.name)) {
        if (known->row != none && state.texts.equals(capabilities.records[known->row].definition, text)) return;
        refuse("name", "there is already another capability called '" + def.name + "'");
    }
    checkRoom(state, capabilities.records.size(), limits::capabilities, "capabilities of a game's own");
    capabilities.records.push({state.texts.add(text), 0, hashBytes(text.data(), text.size())});
    listCapabilities(capabilities);
}

template <Number R>
void CapabilityCommands<R>::setCapability(Capabilities<R>& capabilities, const std::string& name, bool enabled) {
    State<R>& state = capabilities.sim.state;
    const CapabilityEntry<R>& entry = checkKnown(capabilities, name);
    if (capabilities.isOn(entry) == enabled) return;
    for (const std::string& requirement : entry.def.requirements) {
        if (enabled && !capabilities.isOn(checkKnown(capabilities, requirement)))
            refuse("", "'" + name + "' requires the capability '" + requirement + "', which is off");
    }
    for (const CapabilityEntry<R>& other : capabilities.entries) {
        const std::vector<std::string>& required = other.def.requirements;
        if (!enabled && capabilities.isOn(other) && std::count(required.begin(), required.end(), name) > 0)
            refuse("", "'" + other.def.name + "' requires '" + name + "', so turn that off first");
    }
    if (entry.row != none)
        capabilities.records.write(entry.row).enabled = enabled ? 1 : 0;
    else
        state.writeGlobals().capabilities ^= bitOf(entry.stock);
    if (entry.def.phase == CapabilityPhase::Field) fieldsChanged(capabilities.sim);
}

template <Number R>
void fieldsChanged(Simulation<R>& sim) {
    for (std::uint32_t pair = 0; pair < sim.pairs.size(); ++pair)
        if (sim.contacts[pair].firstManifold != none) sim.contacts.write(pair).allowance = -1;
    wakeAll(sim);
}

template struct CapabilityCommands<Fixed>;
template struct CapabilityCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                                              \
    template const CapabilityEntry<R>& checkKnown(const Capabilities<R>&, std::string_view); \
    template void fieldsChanged(Simulation<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
