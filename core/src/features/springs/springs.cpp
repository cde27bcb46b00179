#include "core/src/features/springs/springs.hpp"

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/forces.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/values.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {
namespace {

template <Number R>
struct SpringEnd {
    SpringEnd(const State<R>& state, std::uint32_t slot, const Vec3<R>& anchor) : body(slot), point(anchor) {
        if (body == none) return;
        const solver::BodyState<R>& now = state.bodyStates[body];
        arm = rotate(now.rotation, anchor - state.massProperties[body].center);
        point = now.position + arm;
        velocity = now.velocity + cross(now.angularVelocity, arm);
    }

    /// What a pull along `direction` feels.
    R massAlong(const State<R>& state, const Vec3<R>& direction) const {
        if (body == none || state.bodies[body].motion != Motion::Dynamic) return limits::mass;
        const Vec3<R> lever = cross(arm, direction);
        const R turning =
            wideDot(lever, spinFrom(state.massProperties[body], state.bodyStates[body].rotation, lever)) / R(1);
        return state.massProperties[body].mass / (1 + clamp(turning, 0, limits::force));
    }

    std::uint32_t body;
    Vec3<R> point, arm, velocity;
};

/// The force on `body`.
template <Number R>
Vec3<R> pullOf(const State<R>& state, const SpringRecord<R>& spring, const SpringEnd<R>& a, const SpringEnd<R>& b) {
    const R tickRate = state.globals().tickRate;
    const Vec3<R> direction = normalized(b.point - a.point);
    const R speed = dot(b.velocity - a.velocity, direction);
    // A force that lasts the solver's four sub-steps neither adds energy nor takes it if it looks 3/8 of a tick ahead.
    const R stretch = length(b.point - a.point) - spring.restLength + speed * R(0.375) / tickRate;
    const R massA = a.massAlong(state, direction), massB = b.massAlong(state, direction);
    const R mass = massA + massB > 0 ? wideProduct(massA, massB) / (massA + massB) : 0;
    // What is stiffer than a tick can follow is made as stiff as it can, and damped, since it would ring out of phase.
    const R stiffness = min(spring.stiffness, wideProduct(mass, half(tickRate * tickRate)) / R(1));
    const R mostDamping = wideProduct(mass, half(tickRate)) / R(1);
    const R damping = clamp(spring.damping, stiffness < spring.stiffness ? half(mostDamping) : 0, mostDamping);
    const R force = (wideProduct(stiffness, stretch) + wideProduct(damping, speed)) / R(1);
    return direction * clamp(force, -limits::force, limits::force);
}

template <Number R>
void wakeSpringEnds(Simulation<R>& sim, const SpringRecord<R>& spring) {
    if (sim.state.globals().tick == 0) return;
    wakeBody(sim, spring.body);
    if (spring.connectedBody != none) wakeBody(sim, spring.connectedBody);
}

template <Number R>
void eraseSpring(Springs<R>& springs, std::uint32_t row) {
    wakeSpringEnds(springs.sim, springs.records[row]);
    springs.sim.state.texts.remove(springs.records[row].name);
    eraseRows(springs.records, row);
}

/// A sleeper wakes when the other end really moves, or else the two would keep each other awake for ever.
template <Number R>
void wakeIfPulled(Simulation<R>& sim, std::uint32_t body, std::uint32_t other) {
    if (body == none || other == none) return;
    const BodyCache<R>& own = sim.caches.bodies[body];
    if (own.motion != Motion::Dynamic || own.awakeIndex != none) return;
    const solver::BodyState<R>& mover = sim.state.bodyStates[other];
    if (max(maxComponent(abs(mover.velocity)), maxComponent(abs(mover.angularVelocity))) > R(0.001))
        wakeBody(sim, body);
}

}  // namespace

template <Number R>
SpringId SpringCommands<R>::addSpring(Springs<R>& springs, const SpringDef<R>& def) {
    State<R>& state = springs.sim.state;
    checkOn(state, Stock::Springs);
    checkNewRow(state, springs.records, def.name, limits::springs, "springs");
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
    spring.restLength =
        def.restLength.value_or(length(SpringEnd<R>(state, spring.body, def.anchor).point -
                                       SpringEnd<R>(state, spring.connectedBody, def.connectedAnchor).point));
    checkRange("restLength", spring.restLength, 0, limits::position, " m");
    spring.serial = state.writeGlobals().nextSerial++;
    spring.name = state.texts.add(def.name);
    springs.records.push(spring);
    wakeSpringEnds(springs.sim, spring);
    return {spring.serial, 1};
}

template <Number R>
void SpringCommands<R>::removeSpring(Springs<R>& springs, SpringId id) {
    eraseSpring(springs, checkRow(springs.records, id, "spring"));
}

template <Number R>
void removeSpringsOf(Springs<R>& springs, std::uint32_t body) {
    for (std::uint32_t row = springs.records.size(); row-- > 0;)
        if (springs.records[row].body == body || springs.records[row].connectedBody == body) eraseSpring(springs, row);
}

template <Number R>
void applySprings(Springs<R>& springs, const FieldBatch& batch) {
    Simulation<R>& sim = springs.sim;
    for (const SpringRecord<R>& spring : springs.records.all()) {
        const std::uint32_t first = spring.body, second = spring.connectedBody;
        if (!sim.caches.bodies[first].present || (second != none && !sim.caches.bodies[second].present)) continue;
        if (!batch.late) {
            wakeIfPulled(sim, first, second);
            wakeIfPulled(sim, second, first);
        }
        if (!batch.contains(first) && !batch.contains(second)) continue;
        const SpringEnd<R> a(sim.state, first, spring.anchor), b(sim.state, second, spring.connectedAnchor);
        const Vec3<R> pull = pullOf(sim.state, spring, a, b);
        if (batch.contains(first)) addAcceleration(sim, first, effectOf(sim.state, first, pull, a.arm));
        if (batch.contains(second)) addAcceleration(sim, second, effectOf(sim.state, second, -pull, b.arm));
    }
}

template <Number R>
void validateSprings(const Springs<R>& springs, Validation<R>& validation) {
    validation.checkOrdered(springs.records, limits::springs, [&](const SpringRecord<R>& spring) {
        return validation.isAlive(spring.body) &&
               (spring.connectedBody == none || validation.isAlive(spring.connectedBody)) &&
               isWithin(spring.anchor, limits::jointArm) &&
               isWithin(spring.connectedAnchor, spring.connectedBody == none ? limits::position : limits::jointArm) &&
               between(spring.restLength, 0, limits::position) && between(spring.stiffness, 0, limits::force) &&
               between(spring.damping, 0, limits::force);
    });
}

template struct SpringCommands<Fixed>;
template struct SpringCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                 \
    template void removeSpringsOf(Springs<R>&, std::uint32_t);  \
    template void applySprings(Springs<R>&, const FieldBatch&); \
    template void validateSprings(const Springs<R>&, Validation<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
