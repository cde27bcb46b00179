#include "core/src/features/fields/fields.hpp"

#include "core/src/bodies/forces.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/values.hpp"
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
        if (!record.isSolid()) return;
        if (cache.centered) return visit(cache.geometry, solver::Pose<R>{{}, axes});
        const Vec3<R> offset = axes * (record.position - sim.state.massProperties[body].center);
        visit(cache.geometry, solver::Pose<R>{offset, axes * toMatrix(record.rotation)});
    });
}

template <Number R>
R frontalAreaOf(const Simulation<R>& sim, std::uint32_t body, const Vec3<R>& direction) {
    R area = 0;
    forEachSolid(sim, body, sim.state.bodyStates[body].rotation, [&](const auto& geometry, const auto& pose) {
        area = min(area + frontalArea(geometry, transposeTimes(pose.axes, direction)), 1'000'000);
    });
    return area;
}

template <Number R>
void dragThroughAir(Simulation<R>& sim, std::uint32_t body) {
    const State<R>& state = sim.state;
    const ValueContext<R> where = valueContextOf(state, body);
    const Vec3<R> flow = vectorAt(sim, stock::wind, where) - state.bodyStates[body].velocity;
    const R speed = length(flow);
    if (speed < R(1e-6)) return;
    const Vec3<R> direction = flow * (1 / speed);
    const R area = frontalAreaOf(sim, body, direction);
    const R pressure = half(numberAt(sim, stock::airDensity, where) * numberAt(sim, stock::dragCoefficient, where));
    // Within a tick it can bring the body to the speed of the wind, and no further.
    const R rate = min(wideProduct(area, pressure * speed) / state.massProperties[body].mass, state.globals().tickRate);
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

/// Per second. A body that is lighter than water has to move more of that than it has mass of its own: by pushing it
/// aside, and at the surface by making waves. The more so the lighter it is.
template <Number R>
R lightBodyDrag(const Simulation<R>& sim, std::uint32_t body, const Displacement<R>& water, R density,
                const Vec3<R>& up, const Vec3<R>& flow) {
    constexpr R waveDampingRatio = R(0.3);
    const State<R>& state = sim.state;
    const R mass = state.massProperties[body].mass;
    const R lightness =
        1 - min(wideProduct(mass, water.share) / max(wideProduct(water.volume, density) / R(1), R(1e-6)), 1);
    if (lightness <= 0) return 0;
    // The mass of water that it meets in each metre, over its own.
    const auto met = [&](const Vec3<R>& direction) {
        return min(wideProduct(frontalAreaOf(sim, body, direction), density) / mass, 1'000'000);
    };
    const R speed = length(flow), pushing = speed > R(1e-6) ? half(met(flow * (1 / speed)) * speed) : 0;
    const R bobbing = water.share < R(0.999) ? sqrt(wideProduct(met(up), length(state.globals().gravity))) : 0;
    return (pushing + 2 * waveDampingRatio * bobbing) * lightness;
}

template <Number R>
void buoy(Simulation<R>& sim, std::uint32_t body) {
    const State<R>& state = sim.state;
    const solver::BodyState<R>& now = state.bodyStates[body];
    const solver::MassProperties<R>& massProperties = state.massProperties[body];
    const ValueContext<R> where = valueContextOf(state, body);
    const R tickRate = state.globals().tickRate, halfTick = 1 / (tickRate + tickRate);
    const Vec3<R> given = vectorAt(sim, stock::surfaceNormal, where);
    const Vec3<R> up = given == Vec3<R>{} ? Vec3<R>{0, 1, 0} : normalized(given);

    // The force lasts the tick, so it is taken half-way through. Taken at the start, it would feed the bobbing.
    const R depth = (numberAt(sim, stock::surface, where) - now.position.y) * up.y - dot(now.velocity, up) * halfTick;
    if (depth <= -massProperties.reach) return;
    const Vec3<R> turn = now.angularVelocity * half(halfTick);
    const Quat<R> rotation = normalized(Quat<R>{turn.x, turn.y, turn.z, 1} * now.rotation);
    const Displacement<R> water = displacementOf(sim, body, rotation, up, depth);
    const R density = numberAt(sim, stock::waterDensity, where);
    if (water.volume <= 0 || density <= 0) return;

    const R weights = min(wideProduct(water.volume, density) / massProperties.mass, greatestLift);
    const Vec3<R> lift = gravityAt(sim, where) * -weights;
    const Vec3<R> flow = vectorAt(sim, stock::current, where) - now.velocity;
    const R perUnit = water.share + min(lightBodyDrag(sim, body, water, density, up, flow), 10'000);
    const auto rateOf = [&](const StockValue& drag) { return min(numberAt(sim, drag, where) * perUnit, tickRate); };
    const Vec3<R> righting =
        solver::limited(spinFrom(massProperties, now.rotation, cross(water.center, lift)), 1'000'000);
    addAcceleration<R>(
        sim, body,
        {lift + flow * rateOf(stock::waterDrag), righting - now.angularVelocity * rateOf(stock::waterAngularDrag)});
}

template <Number R>
void scaleGravity(Simulation<R>& sim, const FieldBatch& batch) {
    if (sim.state.values.isEmpty()) return;
    for (const std::uint32_t body : batch.bodies) {
        const Vec3<R> change =
            gravityOn(sim, body) - sim.state.globals().gravity * sim.state.massProperties[body].gravityFactor;
        if (change != Vec3<R>{}) addAcceleration<R>(sim, body, {change, {}});
    }
}

// The narrow phase applies the scale. But it keeps a contact that has barely moved, even as both bodies enter a zone.
template <Number R>
void scaleFriction(Simulation<R>& sim, const FieldBatch& batch) {
    if (sim.state.zones.size() == 0) return;
    const R twoTicks = R(2) / sim.state.globals().tickRate;
    for (const std::uint32_t body : batch.bodies) {
        ValueContext<R> where = valueContextOf(sim.state, body);
        const R now = numberAt(sim, stock::frictionScale, where);
        where.position = sim.state.bodyStates[body].position - sim.state.bodyStates[body].velocity * twoTicks;
        if (numberAt(sim, stock::frictionScale, where) != now) sim.refreshPairsOf(body);
    }
}

}  // namespace

template <Number R>
void ForceFields<R>::runCapability(Stock capability, const FieldBatch& batch) {
    switch (capability) {
        case Stock::Gravity: return scaleGravity(this->sim, batch);
        case Stock::Friction: return scaleFriction(this->sim, batch);
        case Stock::Drag:
            for (const std::uint32_t body : batch.bodies) dragThroughAir(this->sim, body);
            return;
        case Stock::Buoyancy:
            for (const std::uint32_t body : batch.bodies) buoy(this->sim, body);
            return;
        default: return;
    }
}

template <Number R>
std::uint32_t ForceFields<R>::itemsOf(Stock capability) const {
    const bool scales = capability == Stock::Gravity || capability == Stock::Friction;
    const bool acts =
        scales ? !this->sim.state.values.isEmpty() : capability == Stock::Drag || capability == Stock::Buoyancy;
    return acts ? static_cast<std::uint32_t>(this->sim.caches.awake.size()) : 0;
}

template struct ForceFields<Fixed>;
template struct ForceFields<Float>;

}  // namespace samestep::core
