// Chains of values, and looking one up through its scopes. A look-up only reads, so threads may do it.
#pragma once

#include "core/src/bodies/body_simulation.hpp"

namespace samestep::core {

/// What decides which scopes something is in.
template <Number R>
struct ValueContext {
    std::uint32_t firstValue = none, level = none;
    /// Without one it is in no zone.
    std::optional<Vec3<R>> position;
};

template <Number R>
ValueContext<R> valueContextOf(const State<R>& state, std::uint32_t body) {
    return {state.bodies[body].firstValue, state.bodies[body].level, state.bodyStates[body].position};
}

/// Null if the chain has no such value.
template <Number R>
const Vec3<R>* findInChain(const State<R>& state, std::uint32_t first, std::uint64_t key) {
    for (std::uint32_t at = first; at != none; at = state.values[at].next)
        if (state.values[at].key == key) return &state.values[at].value;
    return nullptr;
}

/// These two return whether they changed anything. `first` is the link that starts the chain.
template <Number R>
bool putInChain(State<R>& state, std::uint32_t& first, ValueRecord<R> record);
template <Number R>
bool eraseFromChain(State<R>& state, std::uint32_t& first, std::uint64_t key);
template <Number R>
void releaseValues(State<R>& state, std::uint32_t first);
/// Returns the start of the new chain.
template <Number R>
std::uint32_t copyValues(State<R>& state, std::uint32_t first);

/// The value of the narrowest scope, or else `initial`, under its ceiling.
template <Number R>
Vec3<R> resolve(const BodySimulation<R>& sim, std::uint64_t key, const Vec3<R>& initial, const ValueContext<R>& where);

// These hold a value to its range again, since an imported state may have any.

template <Number R>
R numberAt(const BodySimulation<R>& sim, const StockValue& value, const ValueContext<R>& where = {}) {
    return clamp(resolve<R>(sim, value.key, {R(value.initial), 0, 0}, where).x, R(value.lower), R(value.upper));
}
template <Number R>
std::uint32_t countAt(const BodySimulation<R>& sim, const StockValue& value, const ValueContext<R>& where = {}) {
    return static_cast<std::uint32_t>(floorToInt(numberAt(sim, value, where)));
}
template <Number R>
Vec3<R> vectorAt(const BodySimulation<R>& sim, const StockValue& value, const ValueContext<R>& where) {
    const Vec3<R> most{R(value.upper), R(value.upper), R(value.upper)};
    return min(max(resolve<R>(sim, value.key, {}, where), -most), most);
}

template <Number R>
bool isOn(const State<R>& state, Stock capability) {
    return (state.globals().capabilities & bitOf(capability)) != 0;
}

/// Refuses a command whose capability is off.
template <Number R>
void checkOn(const State<R>& state, Stock capability);

/// False if the capability is off, or if no scope has any value.
template <Number R>
bool mayScale(const State<R>& state, Stock capability) {
    return !state.values.isEmpty() && isOn(state, capability);
}

template <Number R>
R gravityScaleAt(const BodySimulation<R>& sim, const ValueContext<R>& where) {
    return mayScale(sim.state, Stock::Gravity) ? numberAt(sim, stock::gravityScale, where) : 1;
}

/// The gravity at a place, before any scale or factor. Either kind that a scope has takes the place of the world's.
template <Number R>
Vec3<R> gravityAt(const BodySimulation<R>& sim, const ValueContext<R>& where) {
    if (!mayScale(sim.state, Stock::Gravity)) return sim.state.globals().gravity;
    const Vec3<R> uniform = vectorAt(sim, stock::gravityAcceleration, where);
    R pull = where.position ? numberAt(sim, stock::gravityPull, where) : R{};
    if (pull == 0) return uniform != Vec3<R>{} ? uniform : sim.state.globals().gravity;
    const Vec3<R> inward = vectorAt(sim, stock::gravityCenter, where) - *where.position;
    const R radius = numberAt(sim, stock::gravityRadius, where), distance = length(inward);
    if (radius > 0 && distance > radius) pull *= (radius / distance) * (radius / distance);
    return uniform + normalized(inward) * pull;
}

/// How a body falls.
template <Number R>
Vec3<R> gravityOn(const BodySimulation<R>& sim, std::uint32_t body) {
    const ValueContext<R> where = valueContextOf(sim.state, body);
    const R factor = sim.state.massProperties[body].gravityFactor * gravityScaleAt(sim, where);
    return gravityAt(sim, where) * clamp(factor, -100, 100);
}

}  // namespace samestep::core
