// The scales of gravity and friction, air drag and buoyancy. They wake nothing and keep nothing awake.
#include "core/src/capabilities/capabilities.hpp"
#include "core/src/capabilities/values.hpp"
#include "core/src/commands/commands.hpp"
#include "core/src/commands/lifetime.hpp"
#include "solver/src/dynamics/inertia.hpp"
#include "solver/src/shapes/immersion.hpp"

namespace samestep::core {
namespace {

/// In multiples of its weight. More would shoot a very light body out of the water within one tick.
constexpr int greatestLift = 64;

/// Calls `visit(geometry, pose)` for the solid colliders, with the pose taken from the centre of mass.
template <Number R, class Visit>
void forEachSolid(const Simulation<R>& sim, std::uint32_t body, const Quat<R>& rotation, const Visit& visit) {
    const Mat3<R> axes = toMatrix(rotation);
    sim.state.forEachCollider(body, [&](std::uint32_t slot) {
        const ColliderRecord<R>& record = sim.state.colliders[slot];
        const ColliderCache<R>& cache = sim.caches.colliders[slot];
        if (record.trigger != 0) return;
        if (cache.centered) return visit(cache.geometry, solver::Pose<R>{{}, axes});
        const Vec3<R> offset = axes * (record.position - sim.state.dynamics[body].center);
        visit(cache.geometry, solver::Pose<R>{offset, axes * toMatrix(record.rotation)});
    });
}

template <Number R>
void dragThroughAir(Simulation<R>& sim, std::uint32_t body) {
    const State<R>& state = sim.state;
    const Whereabouts<R> where = whereaboutsOf(state, body);
    const Vec3<R> flow = vectorAt(sim, stock::wind, where) - state.kinetics[body].velocity;
    const R speed = length(flow);
    if (speed < R(1e-6)) return;
    const Vec3<R> direction = flow * (1 / speed);
    R area = 0;
    forEachSolid(sim, body, state.kinetics[body].rotation, [&](const auto& geometry, const auto& pose) {
        area = min(area + frontalArea(geometry, transposeTimes(pose.axes, direction)), 1'000'000);
    });
    const R pressure = half(numberAt(sim, stock::airDensity, where) * numberAt(sim, stock::dragCoefficient, where));
    // Within a tick it can bring the body to the speed of the wind, and no further.
    const R rate = min(wideProduct(area, pressure * speed) / state.dynamics[body].mass, state.globals().tickRate);
    addAcceleration<R>(sim, body, {flow * rate, {}});
}

/// The water that a body displaces.
template <Number R>
struct Displacement {
    /// Of the body's volume, from 0 to 1.
    R share;
    /// In cubic metres.
    R volume;
    /// From the centre of mass.
    Vec3<R> center;
};

template <Number R>
Displacement<R> displacementOf(const Simulation<R>& sim, std::uint32_t body, const Quat<R>& rotation, const Vec3<R>& up,
                               R depth) {
    Displacement<R> water;
    R whole = 0;
    forEachSolid(sim, body, rotation, [&](const auto& geometry, const auto& pose) {
        const solver::Immersion<R> part =
            immersionOf(geometry, transposeTimes(pose.axes, up), depth - dot(pose.position, up));
        const R volume = part.litres / 1000, under = volume * part.share;
        whole = min(whole + volume, limits::force);
        if (under <= 0) return;
        water.volume = min(water.volume + under, limits::force);
        water.center += (pose.position + pose.axes * part.center - water.center) * (under / water.volume);
    });
    if (water.volume > 0) water.share = water.volume / whole;
    return water;
}

template <Number R>
void buoy(Simulation<R>& sim, std::uint32_t body) {
    const State<R>& state = sim.state;
    const solver::Kinetics<R>& now = state.kinetics[body];
    const solver::Dynamics<R>& dynamics = state.dynamics[body];
    const Whereabouts<R> where = whereaboutsOf(state, body);
    const R tickRate = state.globals().tickRate, halfTick = 1 / (tickRate + tickRate);
    const Vec3<R> given = vectorAt(sim, stock::surfaceNormal, where);
    const Vec3<R> up = given == Vec3<R>{} ? Vec3<R>{0, 1, 0} : normalized(given);

    // The force lasts the tick, so it is taken half-way through. Taken at the start, it would feed the bobbing.
    const R depth = (numberAt(sim, stock::surface, where) - now.position.y) * up.y - dot(now.velocity, up) * halfTick;
    if (depth <= -dynamics.reach) return;
    const Vec3<R> turn = now.angularVelocity * half(halfTick);
    const Quat<R> rotation = normalized(Quat<R>{turn.x, turn.y, turn.z, 1} * now.rotation);
    const Displacement<R> water = displacementOf(sim, body, rotation, up, depth);
    const R density = numberAt(sim, stock::waterDensity, where);
    if (water.volume <= 0 || density <= 0) return;

    const R weights = min(wideProduct(water.volume, density) / dynamics.mass, greatestLift);
    const Vec3<R> lift = state.globals().gravity * -weights;
    const auto rateOf = [&](const StockValue& drag) { return min(numberAt(sim, drag, where) * water.share, tickRate); };
    const Vec3<R> flow = vectorAt(sim, stock::current, where) - now.velocity;
    const Vec3<R> righting = solver::limited(spinFrom(dynamics, now.rotation, cross(water.center, lift)), 1'000'000);
    addAcceleration<R>(
        sim, body,
        {lift + flow * rateOf(stock::waterDrag), righting - now.angularVelocity * rateOf(stock::waterAngularDrag)});
}

}  // namespace

template <Number R>
void scaleGravity(Simulation<R>& sim) {
    if (sim.state.values.isEmpty()) return;
    for (const std::uint32_t body : sim.capabilityScratch.batch) {
        const Vec3<R> change =
            gravityOn(sim, body) - sim.state.globals().gravity * sim.state.dynamics[body].gravityFactor;
        if (change != Vec3<R>{}) addAcceleration<R>(sim, body, {change, {}});
    }
}

// The narrow phase applies the scale. But it keeps a contact that has barely moved, even as both bodies enter a zone.
template <Number R>
void scaleFriction(Simulation<R>& sim) {
    if (sim.state.zones.size() == 0) return;
    const R twoTicks = R(2) / sim.state.globals().tickRate;
    for (const std::uint32_t body : sim.capabilityScratch.batch) {
        Whereabouts<R> where = whereaboutsOf(sim.state, body);
        const R now = numberAt(sim, stock::frictionScale, where);
        where.position = sim.state.kinetics[body].position - sim.state.kinetics[body].velocity * twoTicks;
        if (numberAt(sim, stock::frictionScale, where) != now) refreshPairsOf(sim, body);
    }
}

template <Number R>
void applyDrag(Simulation<R>& sim) {
    for (const std::uint32_t body : sim.capabilityScratch.batch) dragThroughAir(sim, body);
}

template <Number R>
void applyBuoyancy(Simulation<R>& sim) {
    for (const std::uint32_t body : sim.capabilityScratch.batch) buoy(sim, body);
}

#define SAMESTEP_INSTANTIATE(R)                  \
    template void scaleGravity(Simulation<R>&);  \
    template void scaleFriction(Simulation<R>&); \
    template void applyDrag(Simulation<R>&);     \
    template void applyBuoyancy(Simulation<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
