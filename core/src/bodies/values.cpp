#include "core/src/bodies/values.hpp"
#include "core/src/bodies/checks.hpp"
#include "solver/src/collision/ray.hpp"

#include <utility>

namespace samestep::core {

namespace {

template <Number R>
const Vec3<R>* findInZones(const BodySimulation<R>& sim, std::uint64_t key, const Vec3<R>& position) {
    for (std::uint32_t row = sim.state.zones.size(); row-- > 0;) {
        const ZoneCache<R>& zone = sim.caches.zones[row];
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

}  // namespace

template <Number R>
Vec3<R> resolve(const BodySimulation<R>& sim, std::uint64_t key, const Vec3<R>& initial, const ValueContext<R>& where) {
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
bool eraseFromChain(State<R>& state, std::uint32_t& first, std::uint64_t key) {
    for (std::uint32_t at = first, before = none; at != none; before = std::exchange(at, state.values[at].next)) {
        if (state.values[at].key != key) continue;
        (before == none ? first : state.values.write(before).next) = state.values[at].next;
        state.values.release(at);
        return true;
    }
    return false;
}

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
void releaseValues(State<R>& state, std::uint32_t first) {
    while (first != none) state.values.release(std::exchange(first, state.values[first].next));
}

template <Number R>
std::uint32_t copyValues(State<R>& state, std::uint32_t first) {
    std::uint32_t copy = none;
    for (std::uint32_t at = first; at != none; at = state.values[at].next) putInChain(state, copy, state.values[at]);
    return copy;
}

template <Number R>
void checkOn(const State<R>& state, Stock capability) {
    if (isOn(state, capability)) return;
    refuse("", "this needs the capability '" + stockCapabilities<R>()[static_cast<std::size_t>(capability)].name +
                   "', which is off");
}

#define SAMESTEP_INSTANTIATE(R)                                                                                \
    template Vec3<R> resolve(const BodySimulation<R>&, std::uint64_t, const Vec3<R>&, const ValueContext<R>&); \
    template bool eraseFromChain(State<R>&, std::uint32_t&, std::uint64_t);                                    \
    template bool putInChain(State<R>&, std::uint32_t&, ValueRecord<R>);                                       \
    template void releaseValues(State<R>&, std::uint32_t);                                                     \
    template std::uint32_t copyValues(State<R>&, std::uint32_t);                                               \
    template void checkOn(const State<R>&, Stock);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
