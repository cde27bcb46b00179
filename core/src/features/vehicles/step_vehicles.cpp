#include "core/src/bodies/lifetime.hpp"
#include "core/src/contacts/impact.hpp"
#include "core/src/contacts/surfaces.hpp"
#include "core/src/features/vehicles/vehicles.hpp"
#include "solver/src/dynamics/inertia.hpp"

#include <samestep/game_math.hpp>

namespace samestep::core {
namespace {

/// The cosine of 72 degrees. What is steeper against the suspension is a wall, which is left to the chassis.
constexpr double steepestGround = 0.3;
/// Bounds on what is divided by the mass of the chassis, which keep the solver's products within `Fixed`.
constexpr int largestAcceleration = 10'000, largestStiffness = 100'000, largestMobility = 100'000;

/// Looks under the wheels of one vehicle.
template <Number R>
class GroundFinder {
public:
    GroundFinder(Vehicles<R>& vehicles, std::uint32_t vehicle)
        : vehicles_(vehicles),
          sim_(vehicles.sim),
          state_(sim_.state),
          body_(vehicles.records[vehicle].body),
          now_(state_.bodyStates[body_]),
          axes_(toMatrix(now_.rotation)),
          forward_(axes_ * vehicles.records[vehicle].forward),
          up_(axes_ * vehicles.records[vehicle].up),
          left_(cross(up_, forward_)),
          tyre_{.body = body_, .mask = 0xffffffff} {
        const std::uint32_t first = state_.bodies[body_].firstCollider;
        if (first != none) tyre_.setFilter(state_.colliders[first].filter());
    }

    solver::ActiveWheel<R> find(std::uint32_t slot) {
        const WheelRecord<R>& wheel = vehicles_.wheels[slot];
        WheelProgress<R>& progress = vehicles_.progress.write(slot);
        const Vec3<R> heading = forward_ * progress.steerCosine + left_ * progress.steerSine;
        const Vec3<R> arm = axes_ * (wheel.position - state_.massProperties[body_].center);
        // It looks as much farther as it will sink in this tick, or it would land with its spring half closed.
        const R sinking = -dot(now_.velocity + cross(now_.angularVelocity, arm), up_) / state_.globals().tickRate;
        const std::optional<Found> found =
            cast(wheel, now_.position + arm, heading, wheel.travel + max(sinking, 0) + solver::contactMargin<R>);
        const bool stands = found && dot(found->normal, up_) >= R(steepestGround);
        progress.ground = stands ? found->party.body.index : none;
        vehicles_.relink(slot);
        if (!stands) return {.ground = none};

        progress.collider = found->party.collider;
        progress.triangle = found->party.triangle;
        progress.material = found->party.material;
        progress.normal = found->normal;
        tyre_.friction = tyre_.staticFriction = wheel.friction;
        const ColliderRecord<R>& whole = state_.colliders[found->collider];
        const solver::Surface<R> surface =
            whole.firstMaterial != none && found->party.triangle != noTriangle
                ? surfaceOf(sim_, tyre_, withMaterial(state_, whole, found->party.material))
                : surfaceOf(sim_, tyre_, whole);
        const Vec3<R> groundArm = found->point - state_.bodyStates[whole.body].position;
        return {.hasGround = 1,
                .ground = whole.body,
                .normal = found->normal,
                .forward = solver::unit(cross(cross(heading, up_), -found->normal)),
                .arm = found->point - now_.position,
                .groundArm = groundArm,
                .groundVelocity = velocityOf(whole.body, groundArm, found->normal),
                .leverage = 1 / dot(found->normal, up_),
                .compression = wheel.travel - found->drop,
                .friction = surface.friction,
                .rollingResistance = surface.rollingResistance};
    }

private:
    struct Found {
        std::uint32_t collider;
        Party party;
        /// How far the hub is below its highest place. Negative past the end of the travel.
        R drop;
        Vec3<R> point, normal;
    };

    bool accepts(std::uint32_t collider) const {
        const ColliderRecord<R>& record = state_.colliders[collider];
        return record.body != body_ && record.trigger == 0 && filtersAgree(state_, tyre_, record) &&
               (sim_.caches.bodies[record.body].motion != Motion::Kinematic || !isCharacter(state_, record.body)) &&
               isSolidFrom(record.oneWay, sim_.caches.colliders[collider].pose, up_) &&
               !sim_.caches.connections.keepApart(body_, record.body);
    }

    std::optional<Found> cast(const WheelRecord<R>& wheel, const Vec3<R>& top, const Vec3<R>& heading, R reach) const {
        const auto test = [this](std::uint32_t collider) { return accepts(collider); };
        if (wheel.width == 0) {
            const auto hit = castRayAt<R>(sim_, {top, -up_, reach + wheel.radius}, test);
            if (!hit) return std::nullopt;
            return Found{hit->collider, partyOf(sim_, hit->collider, hit->triangle), hit->distance - wheel.radius,
                         top - up_ * hit->distance, hit->normal};
        }
        // It starts above its highest place, where ground that has pressed it past that cannot be.
        const R lift = half(wheel.radius);
        const Probe<R> probe{solver::toGeometry<R>(Cylinder<R>{wheel.radius, wheel.width}),
                             {top + up_ * lift, {up_, cross(up_, heading), -heading}}};
        const auto hit = castShape<R>(sim_, probe, {-up_, reach + lift, 0, true}, test);
        if (!hit) return std::nullopt;
        const R drop = hit->distance - lift;
        return Found{hit->collider, partyAt(sim_, hit->collider, hit->point), drop,
                     top - up_ * drop - hit->normal * wheel.radius, hit->normal};
    }

    Vec3<R> velocityOf(std::uint32_t ground, const Vec3<R>& arm, const Vec3<R>& normal) const {
        const BodyCache<R>& cache = sim_.caches.bodies[ground];
        Vec3<R> velocity;
        if (cache.hasSurfaceVelocity) {
            const Conveyor<R> conveyor = state_.conveyorOf(ground);
            const Vec3<R> belt = conveyor.velocity + cross(conveyor.angularVelocity, arm);
            velocity = belt - normal * dot(belt, normal);
        }
        if (cache.motion == Motion::Kinematic && cache.awakeIndex != none)
            velocity += state_.bodyStates[ground].velocity + cross(state_.bodyStates[ground].angularVelocity, arm);
        return solver::limited(velocity, limits::speed);
    }

    Vehicles<R>& vehicles_;
    Simulation<R>& sim_;
    const State<R>& state_;
    std::uint32_t body_;
    const solver::BodyState<R>& now_;
    Mat3<R> axes_;
    Vec3<R> forward_, up_, left_;
    /// Stands for a tyre where filters and materials are compared.
    ColliderRecord<R> tyre_;
};

/// Fills in what does not depend on the ground.
template <Number R>
void addMechanics(const Vehicles<R>& vehicles, const WheelRecord<R>& wheel, const EngineOutput<R>& engine,
                  solver::ActiveWheel<R>& active) {
    const VehicleRecord<R>& vehicle = vehicles.records[wheel.vehicle];
    const VehicleControls<R>& controls = vehicles.controls[wheel.vehicle];
    const R mass = vehicles.sim.state.massProperties[vehicle.body].mass;
    const auto atTread = [&](R torque) {
        return torque == 0 ? R{} : clamp(torque / mass / wheel.radius, -largestAcceleration, largestAcceleration);
    };
    const R angularFrequency = 2 * pi<R> * wheel.frequency, perWheel = angularFrequency / R(vehicle.wheelCount);
    active.partner = wheel.partner;
    active.travel = wheel.travel;
    active.stiffness = angularFrequency * perWheel;
    active.damping = 2 * wheel.damping * perWheel;
    active.antiRoll = wheel.antiRoll == 0 ? R{} : min(wheel.antiRoll / mass, largestStiffness);
    active.mobility = 2 * clamp(mass / wheel.mass, R(0.001), largestMobility);
    active.forwardGrip = wheel.forwardGrip;
    active.sideGrip = wheel.sideGrip;

    R throttle = controls.throttle;
    if (vehicle.tracked != 0) {
        const bool isRight = dot(wheel.position, cross(vehicle.forward, vehicle.up)) > 0;
        active.track = isRight ? 2 : 1;
        throttle = clamp(throttle + (isRight ? controls.steer : -controls.steer), -1, 1);
    }
    // The gear decides which way the engine drives, so that is taken out of the throttle.
    const R pedal = controls.gear < 0 && controls.throttle < 0 ? -throttle : throttle;
    const R fromEngine =
        half(engine.torque * wheel.torqueShare) * (controls.gear > 0 && controls.throttle < 0 ? R{} : pedal);
    active.drive = atTread(wheel.driveTorque * throttle + fromEngine);
    active.topSpeed =
        min((fromEngine != 0 ? min(engine.topSpin, limits::spin) : R(limits::spin)) * wheel.radius, limits::speed);
    active.brake = atTread(wheel.brakeTorque * controls.brake + wheel.handbrakeTorque * controls.handbrake);
    active.lock = atTread(wheel.lockingTorque);
}

}  // namespace

template <Number R>
void wakeRiders(Vehicles<R>& vehicles, std::uint32_t body) {
    vehicles.grounds.forEach(body, [&](std::uint32_t wheel) {
        const std::uint32_t rider = vehicles.records[vehicles.wheels[wheel].vehicle].body;
        const BodyCache<R>& cache = vehicles.sim.caches.bodies[rider];
        if (cache.motion == Motion::Dynamic && cache.awakeIndex == none) wakeBody(vehicles.sim, rider);
    });
}

template <Number R>
void findGround(Vehicles<R>& vehicles) {
    if (vehicles.records.isEmpty()) return;
    Caches<R>& caches = vehicles.sim.caches;
    caches.placeBodies(vehicles.sim.workers);
    vehicles.found.resize(vehicles.wheels.size());
    // Bodies that wake are added at the end of the list. Waking one does not move it, so the casts stay right.
    while (vehicles.bodiesSearched < caches.awake.size()) {
        const std::uint32_t body = caches.awake[vehicles.bodiesSearched++];
        wakeRiders(vehicles, body);
        const std::uint32_t vehicle = vehicles.on(body);
        if (vehicle == none || caches.bodies[body].motion != Motion::Dynamic) continue;
        vehicles.active.push_back(vehicle);
        GroundFinder<R> finder(vehicles, vehicle);
        vehicles.forEachWheel(vehicle, [&](std::uint32_t wheel) {
            const std::uint32_t ground = (vehicles.found[wheel] = finder.find(wheel)).ground;
            if (ground != none && caches.bodies[ground].motion == Motion::Dynamic &&
                caches.bodies[ground].awakeIndex == none)
                wakeBody(vehicles.sim, ground);
        });
    }
}

template <Number R>
void listVehicles(Vehicles<R>& vehicles) {
    vehicles.bodiesSearched = 0;
    std::sort(vehicles.active.begin(), vehicles.active.end(), [&](std::uint32_t a, std::uint32_t b) {
        return vehicles.records[a].serial < vehicles.records[b].serial;
    });
    solver::Problem<R>& problem = vehicles.sim.problem;
    const std::vector<std::uint32_t>& places = vehicles.sim.caches.solverIndices;
    for (const std::uint32_t vehicle : vehicles.active) {
        const VehicleRecord<R>& record = vehicles.records[vehicle];
        const EngineOutput<R> engine = runEngine(vehicles, vehicle);
        problem.vehicles.push_back(
            {places[record.body], static_cast<std::uint32_t>(problem.wheels.size()), record.wheelCount});
        vehicles.forEachWheel(vehicle, [&](std::uint32_t slot) {
            solver::ActiveWheel<R>& wheel = problem.wheels.emplace_back(vehicles.found[slot]);
            if (wheel.ground != none) wheel.ground = places[wheel.ground];
            if (wheel.ground == none) wheel.groundArm = {};
            addMechanics(vehicles, vehicles.wheels[slot], engine, wheel);
            problem.wheelMotions.push_back(&vehicles.progress.write(slot).motion);
        });
    }
}

template <Number R>
void rollWheels(Vehicles<R>& vehicles) {
    const State<R>& state = vehicles.sim.state;
    for (const std::uint32_t vehicle : vehicles.active) {
        const bool sleeps = (state.bodyStates[vehicles.records[vehicle].body].flags & Awake) == 0;
        vehicles.forEachWheel(vehicle, [&](std::uint32_t slot) {
            WheelProgress<R>& now = vehicles.progress.write(slot);
            now.roll =
                wrapAngle(now.roll + now.motion.treadSpeed / (vehicles.wheels[slot].radius * state.globals().tickRate));
            if (sleeps) now.motion.treadSpeed = now.motion.forwardSlip = now.motion.sideSlip = 0;
        });
    }
    vehicles.active.clear();
}

#define SAMESTEP_INSTANTIATE(R)                            \
    template void wakeRiders(Vehicles<R>&, std::uint32_t); \
    template void findGround(Vehicles<R>&);                \
    template void listVehicles(Vehicles<R>&);              \
    template void rollWheels(Vehicles<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
