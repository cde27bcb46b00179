#include "solver/src/soft/faces.hpp"

#include "solver/src/collision/surface.hpp"

namespace samestep::solver {
namespace {

template <Number R>
Face<R> faceAround(const Vec3<R>& offset, R radius) {
    const Vec3<R> normal = unit(offset, {0, 1, 0});
    return {normal, dot(offset, normal) - radius};
}

template <Number R>
Face<R> faceOfBox(const Vec3<R>& extent, const Vec3<R>& point) {
    const Vec3<R> outside = abs(point) - extent;
    const int axis = largestAxis(outside);
    if (max(outside[(axis + 1) % 3], outside[(axis + 2) % 3]) > 0)
        return faceAround(point - clampToBox(point, extent), R{});
    return {alongAxis(axis, withSignOf(point[axis], 1)), outside[axis]};
}

/// In the shape's frame. For a hull it is the face that the point is farthest above, which errs on the safe side.
template <Number R>
Face<R> faceOfConvex(const Geometry<R>& geometry, const Vec3<R>& point) {
    const Vec3<R>& extent = geometry.extent;
    switch (geometry.kind) {
        case ShapeKind::Sphere: return faceAround(point, extent.x);
        case ShapeKind::Capsule:
            return faceAround(point - Vec3<R>{0, clamp(point.y, -extent.y, extent.y), 0}, extent.x);
        case ShapeKind::Box: return faceOfBox(extent, point);
        case ShapeKind::Plane: return {{0, 1, 0}, point.y};
        case ShapeKind::Cylinder: {
            const Vec3<R> outward = unit(Vec3<R>{point.x, 0, point.z}, {1, 0, 0});
            const Face<R> cut =
                faceOfBox<R>({extent.x, extent.y, extent.x + extent.y}, {dot(point, outward), point.y, 0});
            return {outward * cut.normal.x + Vec3<R>{0, cut.normal.y, 0}, cut.distance};
        }
        default: break;
    }
    Face<R> best{{}, -R::max()};
    for (const auto& face : geometry.cooked->hull.faces) {
        const R distance = dot(face.normal, point) - face.offset;
        if (distance > best.distance) best = {face.normal, distance};
    }
    return best;
}

template <Number R>
void keepNearest(Faces<R>& faces, const Face<R>& face) {
    Face<R>* replaced = nullptr;
    for (Face<R>& known : faces) {
        if (dot(known.normal, face.normal) > R(0.98)) {
            replaced = &known;
            break;
        }
        if (faces.size() == 3 && (replaced == nullptr || known.distance > replaced->distance)) replaced = &known;
    }
    if (replaced == nullptr) return faces.push_back(face);
    if (face.distance < replaced->distance) *replaced = face;
}

template <Number R>
void facesOfSurface(const Cooked<R>& surface, const Vec3<R>& point, R reach, R behind, Faces<R>& faces) {
    anyFacetIn(surface, widened<R>({point, point}, reach), [&](const Facet<R>& facet) {
        const R height = dot(point - facet.corners[0], facet.normal);
        if (height < -behind || height > reach) return false;
        const Vec3<R> nearest = nearestOnFacet(facet, point), offset = point - nearest;
        if (squared(offset - facet.normal * height) <= squared(R(0.0001))) {
            keepNearest(faces, {facet.normal, height});
        } else if (height > 0 && squared(offset) <= squared(reach)) {
            // The edge between two triangles of a floor is nothing to run into.
            const Face<R> face = faceAround(offset, R{});
            keepNearest(faces, risesPast(surface, facet, nearest, face.normal) ? Face<R>{facet.normal, height} : face);
        }
        return false;
    });
}

}  // namespace

template <Number R>
void findFaces(const Geometry<R>& geometry, const Pose<R>& pose, const Vec3<R>& point, R reach, R behind,
               Faces<R>& faces) {
    const Vec3<R> local = transposeTimes(pose.axes, point - pose.position);
    if (isSurface(geometry.kind))
        facesOfSurface(*geometry.cooked, local, reach, behind, faces);
    else if (const Face<R> face = faceOfConvex(geometry, local); face.distance <= reach)
        faces.push_back(face);
    for (Face<R>& face : faces) face.normal = pose.axes * face.normal;
}

template void findFaces(const Geometry<Fixed>&, const Pose<Fixed>&, const Vec3<Fixed>&, Fixed, Fixed, Faces<Fixed>&);
template void findFaces(const Geometry<Float>&, const Pose<Float>&, const Vec3<Float>&, Float, Float, Faces<Float>&);

}  // namespace samestep::solver
