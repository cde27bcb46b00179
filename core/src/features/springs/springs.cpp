#include "core/src/features/springs/springs.hpp"

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/contacts/constraints.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

namespace {

template <Number R>
std::uint32_t otherEndOf(const SpringRecord<R>& spring, std::uint32_t body) {
    return spring.body == body ? spring.connectedBody : spring.body;
}

template <Number R>
void sortByAge(const Springs<R>& springs, std::vector<std::uint32_t>& slots) {
    std::sort(slots.begin(), slots.end(),
              [&](std::uint32_t a, std::uint32_t b) { return springs.records[a].serial < springs.records[b].serial; });
}

/// After the spring has been added or removed.
template <Number R>
void springChanged(Springs<R>& springs, const SpringRecord<R>& spring) {
    Simulation<R>& sim = springs.sim;
    for (const auto& [body, anchor] :
         {std::pair(spring.body, spring.anchor), std::pair(spring.connectedBody, spring.connectedAnchor)}) {
        if (body == none) continue;
        if (sim.state.globals().tick > 0) wakeBody(sim, body);
        // Going through all of a body's springs each time would take quadratic time, and seldom changes anything.
        const solver::MassProperties<R>& massProperties = sim.state.massProperties[body];
        if (!springs.links.any(body) || isSlender(massProperties) ||
            length(anchor - massProperties.center) > massProperties.reach)
            refreshInertia(sim, body);
    }
}

template <Number R>
void eraseSpring(Springs<R>& springs, std::uint32_t slot) {
    const SpringRecord<R> spring = springs.records[slot];
    springs.sim.state.texts.remove(spring.name);
    springs.records.release(slot);
    if (slot < springs.impulses.size()) springs.impulses.write(slot) = {};
    springs.reindex(slot);
    springChanged(springs, spring);
}

}  // namespace

template <Number R>
std::uint32_t checkSpring(const Springs<R>& springs, SpringId id) {
    const std::uint32_t slot =
        id.generation == 1 ? springs.serials.find(id.index, [](std::uint32_t) { return true; }) : none;
    if (slot == none) throw Error(ErrorCode::StaleHandle, "no such spring: it was removed, or never was in this world");
    return slot;
}

template <Number R>
SpringId SpringCommands<R>::addSpring(Springs<R>& springs, const SpringDef<R>& def) {
    State<R>& state = springs.sim.state;
    checkOn(state, Stock::Springs);
    checkName("name", def.name);
    if (!def.name.empty() && springs.find(def.name) != none)
        refuse("name", "one of the springs is already called '" + def.name + "'");
    checkRoom(state, springs.count(), limits::springs, "springs");
    SpringRecord<R> spring{.body = checkBody(state, def.body),
                           .connectedBody = def.connectedBody ? checkBody(state, def.connectedBody) : none,
                           .anchor = def.anchor,
                           .connectedAnchor = def.connectedAnchor,
                           .stiffness = def.stiffness,
                           .damping = def.damping};
    if (spring.body == spring.connectedBody) refuse("connectedBody", "a body cannot be sprung to itself");
    checkComponents("anchor", def.anchor, limits::jointArm, " m");
    checkComponents("connectedAnchor", def.connectedAnchor, def.connectedBody ? limits::jointArm : limits::position,
                    " m");
    checkRange("stiffness", def.stiffness, 0, limits::force, " N/m");
    checkRange("damping", def.damping, 0, limits::force, " N·s/m");
    const Vec3<R> otherEnd =
        def.connectedBody ? state.transformOf(spring.connectedBody) * def.connectedAnchor : def.connectedAnchor;
    spring.restLength = def.restLength.value_or(length(state.transformOf(spring.body) * def.anchor - otherEnd));
    checkRange("restLength", spring.restLength, 0, limits::position, " m");

    spring.serial = state.writeGlobals().nextSerial++;
    spring.name = state.texts.add(def.name);
    const std::uint32_t slot = springs.records.allocate();
    springs.records.write(slot) = spring;
    springs.reindex(slot);
    springChanged(springs, spring);
    return {spring.serial, 1};
}

template <Number R>
void SpringCommands<R>::removeSpring(Springs<R>& springs, SpringId id) {
    eraseSpring(springs, checkSpring(springs, id));
}

template <Number R>
void removeSpringsOf(Springs<R>& springs, std::uint32_t body) {
    std::vector<std::uint32_t> slots;
    springs.links.forEach(body, [&](std::uint32_t slot) { slots.push_back(slot); });
    // The order of freeing is state, and that of the links is not.
    sortByAge(springs, slots);
    for (const std::uint32_t slot : slots) eraseSpring(springs, slot);
}

template <Number R>
void wakeSprung(Springs<R>& springs, std::uint32_t body) {
    springs.links.forEach(body, [&](std::uint32_t slot) {
        const std::uint32_t other = otherEndOf(springs.records[slot], body);
        if (other != none && springs.sim.caches.bodies[other].motion == Motion::Dynamic) wakeBody(springs.sim, other);
    });
}

template <Number R>
void findActiveSprings(Springs<R>& springs) {
    Caches<R>& caches = springs.sim.caches;
    if (springs.records.isEmpty() || !isOn(springs.sim.state, Stock::Springs)) return;
    const auto isDynamic = [&](std::uint32_t body) {
        return body != none && caches.bodies[body].motion == Motion::Dynamic;
    };
    // Bodies that wake are added at the end of the list.
    while (springs.bodiesSearched < caches.awake.size()) {
        const std::uint32_t body = caches.awake[springs.bodiesSearched++];
        springs.links.forEach(body, [&](std::uint32_t slot) {
            const std::uint32_t other = otherEndOf(springs.records[slot], body);
            if (other != none && !caches.bodies[other].present) return;
            if (isDynamic(other) && caches.bodies[other].awakeIndex == none) wakeBody(springs.sim, other);
            if (isDynamic(body) && (body == springs.records[slot].body || !isDynamic(other)))
                springs.active.push_back(slot);
        });
    }
}

template <Number R>
void listSprings(Springs<R>& springs) {
    if (springs.active.empty()) return;
    sortByAge(springs, springs.active);
    // The problem points into both, so they must not grow after this.
    springs.impulses.writeOrGrow(*std::max_element(springs.active.begin(), springs.active.end()));
    springs.joints.resize(springs.active.size());
    auto joint = springs.joints.begin();
    for (const std::uint32_t slot : springs.active) {
        const SpringRecord<R>& spring = springs.records[slot];
        auto& [spec, row] = *joint++;
        const Quad<R> frame = toWords(Quat<R>{});
        spec = {.anchorA = spring.connectedAnchor,
                .anchorB = spring.anchor,
                .frameA = frame,
                .frameB = frame,
                .firstRow = 0,
                .rowCount = 1};
        row = {.measure = solver::Measure::Distance,
               .behaviour = solver::Behaviour::Spring,
               .units = solver::SpringUnits::Force,
               .lower = spring.restLength,
               .stiffness = spring.stiffness,
               .damping = spring.damping};
        addToProblem(springs.sim, spec, &row, springs.impulses.write(slot), spring.connectedBody, spring.body);
    }
}

template <Number R>
void validateSprings(const Springs<R>& springs, Validation<R>& validation) {
    const Ownership slots(springs.records);
    require(springs.count() <= limits::springs && springs.impulses.size() <= springs.records.size(), springs.records, 0,
            "count");
    std::vector<std::uint32_t> serials;
    for (std::uint32_t slot = 0; slot < springs.records.size(); ++slot) {
        require(slot >= springs.impulses.size() || isSound(springs.impulses[slot]), springs.records, slot, "impulse");
        if (slots.isFree(slot)) continue;
        const SpringRecord<R>& spring = springs.records[slot];
        const bool toWorld = spring.connectedBody == none;
        require(validation.isAlive(spring.body) && (toWorld || validation.isAlive(spring.connectedBody)) &&
                    spring.body != spring.connectedBody,
                springs.records, slot, "body");
        require(isWithin(spring.anchor, limits::jointArm) &&
                    isWithin(spring.connectedAnchor, toWorld ? limits::position : limits::jointArm) &&
                    between(spring.restLength, 0, limits::position) && between(spring.stiffness, 0, limits::force) &&
                    between(spring.damping, 0, limits::force) && spring.serial < validation.state.globals().nextSerial,
                springs.records, slot, "value");
        validation.claimText(spring.name);
        serials.push_back(spring.serial);
    }
    std::sort(serials.begin(), serials.end());
    require(std::adjacent_find(serials.begin(), serials.end()) == serials.end(), springs.records, 0, "serial");
}

template struct SpringCommands<Fixed>;
template struct SpringCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                      \
    template std::uint32_t checkSpring(const Springs<R>&, SpringId); \
    template void removeSpringsOf(Springs<R>&, std::uint32_t);       \
    template void wakeSprung(Springs<R>&, std::uint32_t);            \
    template void findActiveSprings(Springs<R>&);                    \
    template void listSprings(Springs<R>&);                          \
    template void validateSprings(const Springs<R>&, Validation<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
