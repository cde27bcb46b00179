#include "core/src/contacts/planar.hpp"

#include "solver/src/collision/cast.hpp"
#include "solver/src/dynamics/problem.hpp"
#include "solver/src/shapes/arithmetic.hpp"

namespace samestep::core {
namespace {

/// The axis that the normal lies along, if the first body keeps to a plane across it and the second cannot leave
/// either.
template <Number R>
std::optional<int> lockedAxisOf(const State<R>& state, const PairRecord& pair, const Vec3<R>& normal) {
    const BodyRecord<R>& b = state.bodies[state.colliders[pair.b].body];
    const unsigned locks = state.bodies[state.colliders[pair.a].body].lockTranslation;
    if (b.motion == Motion::Dynamic && (b.lockTranslation & locks) == 0) return std::nullopt;
    for (int axis = 0; axis < 3; ++axis)
        if (locks == 1U << axis && abs(normal[axis]) > R(0.9)) return axis;
    return std::nullopt;
}

}  // namespace

template <Number R>
void separateWithinPlane(const BodySimulation<R>& sim, const PairRecord& pair, solver::Collision<R>& found) {
    const ColliderCache<R>&a = sim.caches.colliders[pair.a], &b = sim.caches.colliders[pair.b];
    const std::optional<int> axis = lockedAxisOf(sim.state, pair, found.patches[0].normal);
    if (!axis || b.geometry.kind > solver::ShapeKind::Hull) return;
    // If neither's middle is level with the other, one only lies against the other, as against a wall behind it.
    const solver::Bounds<R> boundsA = boundsOf(a.geometry, a.pose), boundsB = boundsOf(b.geometry, b.pose);
    const auto holdsMiddle = [&](const solver::Bounds<R>& outer, const solver::Bounds<R>& inner) {
        const R middle = half(inner.lower[*axis] + inner.upper[*axis]);
        return middle > outer.lower[*axis] && middle < outer.upper[*axis];
    };
    if (!holdsMiddle(boundsA, boundsB) && !holdsMiddle(boundsB, boundsA)) return;

    // A is taken out of B in some directions, and cast back. Each hit's normal is a better direction still.
    const R far = 2 * length(boundsA.upper - boundsA.lower);
    R depth = far;
    Vec3<R> way, normal;
    const auto tryOut = [&](Vec3<R> direction) {
        direction[*axis] = 0;
        if (maxComponent(abs(direction)) < R(1e-4)) return;
        direction = solver::unit(direction);
        const auto hit = solver::castShape<R>(a.geometry, {a.pose.position + direction * far, a.pose.axes},
                                              {-direction, far, 0}, b.geometry, b.pose);
        if (!hit || far - hit->distance >= depth) return;
        depth = far - hit->distance;
        way = direction;
        normal = hit->normal;
    };
    tryOut(a.pose.position - b.pose.position);
    for (const Mat3<R>* axes : {&a.pose.axes, &b.pose.axes})
        for (int i = 0; i < 6; ++i) tryOut(i < 3 ? (*axes)[i] : -(*axes)[i - 3]);
    if (depth == far) return;
    tryOut(normal);

    // A little more, so that the shapes are apart and their nearest points give the normal.
    const Vec3<R> shift = way * (depth + timesPowerOfTwo(solver::contactMargin<R>, -3));
    found.hint = 0;
    solver::collide(a.geometry, {a.pose.position + shift, a.pose.axes}, b.geometry, b.pose, solver::contactMargin<R>,
                    found);
    found.gap = 0;
    if (found.count == 0) return;
    for (solver::PatchPoint<R>& point : pointsOf(found.patches[0]))
        point.separation += dot(shift, found.patches[0].normal);
}

#define SAMESTEP_INSTANTIATE(R) \
    template void separateWithinPlane(const BodySimulation<R>&, const PairRecord&, solver::Collision<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
