// The commands of capabilities, and their parts of a step.
#pragma once

#include "core/src/simulation.hpp"

namespace samestep::core {

// switches.cpp
template <Number R>
void declareCapability(Simulation<R>& sim, const CapabilityDef<R>& def);
template <Number R>
void setCapability(Simulation<R>& sim, const std::string& name, bool enabled);
template <Number R>
const CapabilityEntry<R>& checkKnown(const Simulation<R>& sim, std::string_view name);
template <Number R>
void checkOn(const State<R>& state, Stock capability);
/// Wakes everything, and has every contact look up its friction again.
template <Number R>
void fieldsChanged(Simulation<R>& sim);

// values.cpp
template <Number R>
void setValue(Simulation<R>& sim, const std::string& name, R value, const Scope& scope);
template <Number R>
void setVector(Simulation<R>& sim, const std::string& name, const Vec3<R>& value, const Scope& scope);
template <Number R>
void clearValue(Simulation<R>& sim, const std::string& name, const Scope& scope);
template <Number R>
void setCeilings(Simulation<R>& sim, std::span<const Ceiling> ceilings);
template <Number R>
void checkCeilings(const Simulation<R>& sim, std::span<const Ceiling> ceilings);
template <Number R>
const ValueDef<R>& checkValue(const Simulation<R>& sim, std::string_view name, std::optional<bool> isVector);
template <Number R>
void releaseValues(State<R>& state, std::uint32_t first);
/// Returns the start of the new chain.
template <Number R>
std::uint32_t copyValues(State<R>& state, std::uint32_t first);

// scopes.cpp
template <Number R>
LevelId addLevel(Simulation<R>& sim, const std::string& name);
template <Number R>
void removeLevel(Simulation<R>& sim, LevelId id);
template <Number R>
ZoneId addZone(Simulation<R>& sim, const ZoneDef<R>& def);
template <Number R>
void removeZone(Simulation<R>& sim, ZoneId id);

// phases.cpp
template <Number R>
void runPhase(Simulation<R>& sim, CapabilityPhase phase);
/// Gives the stock fields to the bodies that have woken since their phase, so that none misses them for a tick.
template <Number R>
void catchUpFields(Simulation<R>& sim);

// fields.cpp. Each acts on `CapabilityScratch::batch`.
template <Number R>
void scaleGravity(Simulation<R>& sim);
template <Number R>
void scaleFriction(Simulation<R>& sim);
template <Number R>
void applyDrag(Simulation<R>& sim);
template <Number R>
void applyBuoyancy(Simulation<R>& sim);

// explosions.cpp
template <Number R>
void explode(Simulation<R>& sim, const Explosion<R>& explosion);

// springs.cpp
template <Number R>
SpringId addSpring(Simulation<R>& sim, const SpringDef<R>& def);
template <Number R>
void removeSpring(Simulation<R>& sim, SpringId id);
template <Number R>
void removeSpringsOf(Simulation<R>& sim, std::uint32_t body);
template <Number R>
void applySprings(Simulation<R>& sim);

// damage.cpp and breakage.cpp. They meet through the `Damage` events.
template <Number R>
void dealDamage(Simulation<R>& sim);
template <Number R>
void breakBodies(Simulation<R>& sim);

}  // namespace samestep::core
