#include "solver/src/collision/collide.hpp"

#include "solver/src/collision/pairs.hpp"

namespace samestep::solver {
namespace {

template <Number R>
void collideInOrder(const ShapePair<R>& pair, Collision<R>& result) {
    const ShapeKind first = pair.a.kind;
    if (first > ShapeKind::Hull) return;
    switch (pair.b.kind) {
        case ShapeKind::Sphere: return collideSpheres(pair, result);
        case ShapeKind::Capsule:
            return first == ShapeKind::Sphere ? collideSphereCapsule(pair, result) : collideCapsules(pair, result);
        case ShapeKind::Box:
            if (first == ShapeKind::Sphere) return collideSphereBox(pair, result);
            return first == ShapeKind::Capsule ? collideCapsuleBox(pair, result) : collideBoxes(pair, result);
        case ShapeKind::Cylinder:
            return first == ShapeKind::Sphere ? collideSphereCylinder(pair, result) : collideConvex(pair, result);
        case ShapeKind::Hull: return collideConvex(pair, result);
        case ShapeKind::Plane: return collideConvexPlane(pair, result);
        case ShapeKind::Mesh:
        case ShapeKind::Heightfield: return collideConvexSurface(pair, result);
    }
}

}  // namespace

template <Number R>
void collide(const Geometry<R>& a, const Pose<R>& poseA, const Geometry<R>& b, const Pose<R>& poseB, R margin,
             Collision<R>& result) {
    result.count = 0;
    result.gap = 0;
    const Vec3<R> offset = poseB.position - poseA.position;
    if (a.kind <= b.kind) return collideInOrder<R>({a, b, poseA.axes, poseB.axes, offset, margin}, result);

    collideInOrder<R>({b, a, poseB.axes, poseA.axes, -offset, margin}, result);
    for (Patch<R>& patch : std::span(result.patches.data(), static_cast<std::size_t>(result.count))) {
        for (PatchPoint<R>& point : pointsOf(patch)) point.position += offset + patch.normal * point.separation;
        patch.normal = -patch.normal;
    }
}

#define SAMESTEP_INSTANTIATE(R) \
    template void collide(const Geometry<R>&, const Pose<R>&, const Geometry<R>&, const Pose<R>&, R, Collision<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
