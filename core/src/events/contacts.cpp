#include "core/src/events/encounters.hpp"
#include "solver/src/dynamics/manifold.hpp"

namespace samestep::core {
namespace {

/// Metres. A contact without load begins at the first gap and ends past the second, so rounding cannot make it flicker.
constexpr double touchingGap = 0.0001, partedGap = 0.002;

/// The rotation vector, to first order, by which a body's surface has turned since it had the rotation `then`.
template <Number R>
Vec3<R> turnSince(const State<R>& state, std::uint32_t body, const Quad<R>& then) {
    if (state.dynamics[body].turnReach == 0) return {};
    const Quat<R> turn = state.kinetics[body].rotation * inverse(fromWords(then));
    return turn.vector() * (turn.w < 0 ? -2 : 2);
}

/// As the step leaves it, with the normal from the manifold's A to its B.
template <Number R>
Meeting<R> measure(const State<R>& state, const Touch<R>& touch) {
    const solver::Manifold<R>& manifold = state.manifolds[touch.manifold];
    const ContactRecord<R>& contact = state.contacts[touch.pair];
    const solver::Dynamics<R>& dynamics = state.dynamics[touch.bodyA];
    const auto armOf = [&](const Triple<R>& arm) {
        return timesPowerOfTwo(fromWords(arm, 24), dynamics.lengthExponent);
    };
    const Vec3<R> center = state.kinetics[touch.bodyA].position;
    const Vec3<R> shift = state.kinetics[touch.bodyB].position - center - contact.offset;
    const Vec3<R> turnA = turnSince(state, touch.bodyA, contact.rotations.a);
    const bool turnsB = state.bodies[touch.bodyB].motion != Motion::Static;
    const Vec3<R> turnB = turnsB ? turnSince(state, touch.bodyB, contact.rotations.b) : Vec3<R>{};

    Meeting<R> meeting{.point = center + armOf(manifold.centerA),
                       .normal = fromWords(manifold.normal, 30),
                       .impulse = normalImpulse(manifold, state.impulses[touch.manifold], dynamics.mass),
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
    for (const Touch<R>& touch : sim.touches) {
        const PairRecord pair = sim.state.pairs[touch.pair];
        if (!proxies[pair.a].watched && !proxies[pair.b].watched) continue;
        Meeting<R> meeting = measure(sim.state, touch);
        if (sim.state.impulses[touch.manifold].mean <= 0) {
            if (meeting.distance > R(partedGap)) continue;
            if (meeting.distance > R(touchingGap)) meeting.kind = Meeting<R>::Kind::Lingering;
        }
        if (proxies[pair.a].serial < proxies[pair.b].serial) {
            meeting.encounter = {touch.bodyA, pair.a, touch.bodyB, pair.b};
        } else {
            meeting.encounter = {touch.bodyB, pair.b, touch.bodyA, pair.a};
            meeting.normal = -meeting.normal;
        }
        sim.meetings.push_back(meeting);
    }
}

template void findTouching(Simulation<Fixed>&);
template void findTouching(Simulation<Float>&);

}  // namespace samestep::core
