#include "solver/src/dynamics/energy_guard.hpp"

#include "solver/src/dynamics/inertia.hpp"
#include "solver/src/dynamics/joint_words.hpp"

namespace samestep::solver {
namespace {

/// Below this level an island's joints are under no strain.
constexpr int watchedLevel = 2;
/// What a tick may gain unchecked: a share of the energy, and J/kg. Constraints give back what they had stored.
constexpr double relativeAllowance = 0.02, absoluteAllowance = 0.002;
/// For each unit of mass. Sums stay within it, and so within `Fixed`.
constexpr int mostEnergy = 1'000'000'000;

template <Number R>
void add(R& sum, R energy) {
    sum = clamp(sum + energy, -mostEnergy, mostEnergy);
}

template <Number R>
R rimSpeedOf(const ActiveBody<R>& body) {
    return min(length(rimVelocity(*body.massProperties, body.bodyState->rotation, body.bodyState->angularVelocity)),
               10'000);
}

template <Number R>
R kineticEnergyPerMass(const ActiveBody<R>& body) {
    const R rim = rimSpeedOf(body);
    return half(dot(body.bodyState->velocity, body.bodyState->velocity) + rim * rim);
}

template <Number R, class Test>
bool anyRow(const ActiveJoint<R>& joint, const Test& test) {
    for (std::uint32_t at = joint.spec->firstRow; at != none; at = joint.rows[at].next)
        if (test(joint.rows[at])) return true;
    return false;
}

/// The most work that a joint's springs can have done in the tick, divided by `mass`.
template <Number R>
R springWorkOf(const Problem<R>& problem, const ActiveJoint<R>& joint, R mass) {
    R speed = 0;
    std::array<const MassProperties<R>*, 2> sides{};
    for (const bool second : {false, true}) {
        const std::uint32_t body = second ? joint.b : joint.a;
        if (body == none) continue;
        const BodyState<R>& now = *problem.bodies[body].bodyState;
        const MassProperties<R>* own = sides[second ? 1 : 0] = problem.bodies[body].massProperties;
        const R arm = max(length((second ? joint.spec->anchorB : joint.spec->anchorA) - own->center),
                          timesPowerOfTwo(R(1), joint.impulses->radiusExponent));
        speed += length(now.velocity) + length(now.angularVelocity) * arm;
    }
    const JointImpulses<R>& impulses = *joint.impulses;
    const R mean = length(fromWords(impulses.linear, 24)) + length(fromWords(impulses.angular, 24));
    const R kick = min(timesPowerOfTwo(min(mean, 250), impulses.blockExponent), 2'500) * fewestSubSteps;
    return kick * (reducedMass(sides[0], sides[1]) / mass) * min(speed + kick, 10'000);
}

/// Whether something that moves it or a motor of its own can do any amount of work.
template <Number R>
bool hasUnboundedPower(const Problem<R>& problem, const ActiveJoint<R>& joint) {
    return hasMovingEnd(problem, joint) || anyRow(joint, [](const JointRow<R>& row) {
               return row.behaviour == Behaviour::Servo || (row.velocity != 0 && row.maxForce < 0);
           });
}

/// The most work that its motors can have done in the tick, divided by `mass`. None pushes past its target speed.
template <Number R>
R motorWorkOf(const Problem<R>& problem, const ActiveJoint<R>& joint, R mass) {
    R work = 0;
    for (std::uint32_t at = joint.spec->firstRow; at != none; at = joint.rows[at].next) {
        const JointRow<R>& row = joint.rows[at];
        add(work,
            min(wideProduct(abs(row.maxForce), abs(row.velocity) / problem.settings.tickRate) / mass, mostEnergy));
    }
    return work;
}

}  // namespace

template <Number R>
bool EnergyGuard<R>::findWatched(const Problem<R>& problem, const Islands& islands) {
    const auto islandOf = [&](const ActiveJoint<R>& joint) { return islands.islandOf(std::min(joint.a, joint.b)); };
    const auto isStrained = [&](const ActiveJoint<R>& joint) {
        return islands.efforts[islandOf(joint)].level >= watchedLevel;
    };
    if (std::none_of(problem.joints.begin(), problem.joints.end(), isStrained)) return false;
    accounts_.assign(islands.count(), {});
    for (const ActiveJoint<R>& joint : problem.joints) accounts_[islandOf(joint)].watched = isStrained(joint);
    for (const ActiveJoint<R>& joint : problem.joints) {
        Account& account = accounts_[islandOf(joint)];
        account.supported |= joint.a == none || joint.b == none;
        account.watched &= !hasUnboundedPower(problem, joint);
    }
    for (const ActiveContact<R>& contact : problem.contacts) {
        Account& account = accounts_[islands.islandOf(contact.a)];
        account.supported |= contact.b == none;
        account.watched &= contact.drive == none;
    }
    for (const ActiveVehicle& vehicle : problem.vehicles) accounts_[islands.islandOf(vehicle.body)].watched = false;
    for (std::uint32_t i = 0; i < problem.bodies.size(); ++i) {
        const ActiveBody<R>& body = problem.bodies[i];
        Account& account = accounts_[islands.islandOf(i)];
        if (!account.watched) continue;
        account.heaviest = max(account.heaviest, body.massProperties->mass);
        account.watched = body.load == nullptr || body.load->angularAcceleration == Vec3<R>{};
    }
    return true;
}

template <Number R>
void EnergyGuard<R>::begin(const Problem<R>& problem, const Islands& islands) {
    starts_.clear();
    if (!findWatched(problem, islands)) return;
    for (std::uint32_t i = 0; i < problem.bodies.size(); ++i) {
        const ActiveBody<R>& body = problem.bodies[i];
        Account& account = accounts_[islands.islandOf(i)];
        if (!account.watched) continue;
        starts_.push_back({i, body.bodyState->position});
        add(account.allowed, kineticEnergyPerMass(body) * (body.massProperties->mass / account.heaviest));
    }
}

template <Number R>
void EnergyGuard<R>::end(const Problem<R>& problem, const Islands& islands) {
    if (starts_.empty()) return;
    for (const Start& start : starts_) {
        const ActiveBody<R>& body = problem.bodies[start.body];
        Account& account = accounts_[islands.islandOf(start.body)];
        const R mass = body.massProperties->mass / account.heaviest;
        Vec3<R> acceleration = problem.settings.gravity * body.massProperties->gravityFactor;
        if (body.load != nullptr) acceleration += limited(body.load->acceleration, 1'000'000);
        add(account.allowed, dot(acceleration, body.bodyState->position - start.position) * mass);
        add(account.kinetic, kineticEnergyPerMass(body) * mass);
        account.mass += mass;
        account.momentum += body.bodyState->velocity * mass;
    }
    for (const ActiveJoint<R>& joint : problem.joints) {
        Account& account = accounts_[islands.islandOf(std::min(joint.a, joint.b))];
        if (!account.watched) continue;
        add(account.allowed, motorWorkOf(problem, joint, account.heaviest));
        if (anyRow(joint, [](const JointRow<R>& row) { return isSprung(row.behaviour); }))
            add(account.allowed, springWorkOf(problem, joint, account.heaviest));
    }
    for (const Start& start : starts_) {
        const Account& account = accounts_[islands.islandOf(start.body)];
        const R allowed = max(account.allowed, 0) * R(1 + relativeAllowance) + account.mass * R(absoluteAllowance);
        if (account.kinetic <= allowed) continue;
        // An island that leans on nothing keeps its momentum.
        const Vec3<R> drift = account.supported ? Vec3<R>{} : account.momentum / account.mass;
        const R kept = min(wideProduct(half(dot(drift, drift)), account.mass) / R(1), allowed);
        const R scale = sqrt((allowed - kept) / (account.kinetic - kept));
        BodyState<R>& now = *problem.bodies[start.body].bodyState;
        const Vec3<R> held = withoutLockedTranslation(*problem.bodies[start.body].massProperties, drift);
        now.velocity = held + (now.velocity - held) * scale;
        now.angularVelocity = now.angularVelocity * scale;
        // Where it has burst, the travel is as wrong as the speed.
        if (scale < R(0.5)) {
            const Vec3<R> carried = start.position + held / R(problem.settings.tickRate);
            now.position = carried + (now.position - carried) * scale;
        }
    }
}

template class EnergyGuard<Fixed>;
template class EnergyGuard<Float>;

}  // namespace samestep::solver
