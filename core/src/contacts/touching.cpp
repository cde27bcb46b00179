#include "core/src/contacts/encounters.hpp"
#include "solver/src/dynamics/manifold.hpp"

namespace samestep::core {
namespace {

/// Metres. A contact without load begins at the first gap and ends past the second, so rounding cannot make it flicker.
constexpr double touchingGap = 0.0001, partedGap = 0.002;

/// The rotation vector, to first order, by which a body's surface has turned since it had the rotation `then`.
template <Number R>
Vec3<R> turnSince(const State<R>& state, std::uint32_t body, const Quad<R>& then) {
    if (state.massProperties[body].turnReach == 0) return {};
    const Quat<R> turn = state.bodyStates[body].rotation * inverse(fromWords(then));
    return turn.vector() * (turn.w < 0 ? -2 : 2);
}

/// As the step leaves it, with the normal from the manifold's A to its B.
template <Number R>
Meeting<R> measure(const Simulation<R>& sim, const ActiveManifold<R>& active) {
    const State<R>& state = sim.state;
    const solver::Manifold<R>& manifold = sim.manifolds[active.manifold];
    const ContactRecord<R>& contact = sim.contacts[active.pair];
    const solver::MassProperties<R>& massProperties = state.massProperties[active.bodyA];
    const auto armOf = [&](const Triple<R>& arm) {
        return timesPowerOfTwo(fromWords(arm, 24), massProperties.lengthExponent);
    };
    const Vec3<R> center = state.bodyStates[active.bodyA].position;
    const Vec3<R> shift = state.bodyStates[active.bodyB].position - center - contact.offset;
    const Vec3<R> turnA = turnSince(state, active.bodyA, contact.rotations.a);
    const bool turnsB = state.bodies[active.bodyB].motion != Motion::Static;
    const Vec3<R> turnB = turnsB ? turnSince(state, active.bodyB, contact.rotations.b) : Vec3<R>{};

    Meeting<R> meeting{.point = center + armOf(manifold.centerA),
                       .normal = fromWords(manifold.normal, 30),
                       .impulse = normalImpulse(manifold, sim.impulses[active.manifold], massProperties.mass),
                       .distance = R::max()};
    for (int i = 0; i < manifold.count; ++i) {
        const Vec3<R> arm = armOf(manifold.points[i].armA);
        const Vec3<R> travel = shift + cross(turnB, arm - contact.offset) - cross(turnA, arm);
        meeting.distance =
            min(meeting.distance, fromWord(manifold.points[i].separation, 24) + dot(travel, meeting.normal));
    }
    return meeting;
}

}  // namespace

template <Number R>
void findTouching(Simulation<R>& sim) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    for (const ActiveManifold<R>& active : sim.activeManifolds) {
        const PairRecord pair = sim.pairs[active.pair];
        if (!proxies[pair.a].watched && !proxies[pair.b].watched) continue;
        Meeting<R> meeting = measure(sim, active);
        if (sim.impulses[active.manifold].mean <= 0) {
            if (meeting.distance > R(partedGap)) continue;
            if (meeting.distance > R(touchingGap)) meeting.kind = Meeting<R>::Kind::Lingering;
        }
        if (sim.state.bodies[active.bodyA].serial < sim.state.bodies[active.bodyB].serial) {
            meeting.encounter = {active.bodyA, pair.a, active.bodyB, pair.b};
        } else {
            meeting.encounter = {active.bodyB, pair.b, active.bodyA, pair.a};
            meeting.normal = -meeting.normal;
        }
        sim.meetings.push_back(meeting);
    }
}

template void findTouching(Simulation<Fixed>&);
template void findTouching(Simulation<Float>&);

}  // namespace samestep::core
