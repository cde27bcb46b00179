#include "solver/src/collision/convex.hpp"

namespace samestep::solver {

template <Number R>
void Convex<R>::boxFeature(const Vec3<R>& direction, Feature<R>& feature) const {
    const int axis = largestAxis(abs(direction)), next = (axis + 1) % 3, last = (axis + 2) % 3;
    const R side = direction[axis];
    const Vec3<R> middle = alongAxis(axis, withSignOf(side, extent_[axis]));
    const Vec3<R> u = alongAxis(next, withSignOf(side, extent_[next])), v = alongAxis(last, extent_[last]);
    feature.normal = alongAxis(axis, withSignOf(side, 1));
    for (const Vec3<R>& corner : {u + v, v - u, -u - v, u - v}) feature.corners.push_back(middle + corner);
}

template <Number R>
void Convex<R>::cylinderFeature(const Vec3<R>& direction, Feature<R>& feature) const {
    constexpr R diagonal = R(0.70710678118654752);
    const Vec3<R> middle{0, withSignOf(direction.y, extent_.y), 0};
    if (abs(direction.y) < diagonal) {
        const Vec3<R> side = radial(direction) * extent_.x;
        feature.corners.push_back(side + middle);
        feature.corners.push_back(side - middle);
        return;
    }
    // The rim starts at its lowest point, but a cap that lies all but flat keeps its points still.
    const bool flat = abs(direction.x) + abs(direction.z) < R(0.002);
    feature.normal = {0, withSignOf(direction.y, 1), 0};
    feature.discRadius = extent_.x;
    const Vec3<R> u = flat ? Vec3<R>{extent_.x, 0, 0} : radial(direction) * extent_.x, v = cross(feature.normal, u);
    const Vec3<R> between = (u + v) * diagonal, beyond = (v - u) * diagonal;
    for (const Vec3<R>& spoke : {u, between, v, beyond, -u, -between, -v, -beyond})
        feature.corners.push_back(middle + spoke);
}

// Going by way of the flattest edge finds a face that holds the whole edge on which the hull may be lying.
template <Number R>
auto Convex<R>::flattestAt(std::size_t vertex, const Vec3<R>& direction) const
    -> std::pair<const typename Hull<R>::Spoke*, const typename Hull<R>::Face*> {
    const Hull<R>& hull = cooked_->hull;
    // As in `supportVertex`, the index rides along so that there is no branch to mispredict.
    std::int64_t best = std::numeric_limits<std::int64_t>::min();
    for (std::size_t i = hull.firstSpoke[vertex]; i < hull.firstSpoke[vertex + 1]; ++i) {
        best =
            std::max(best, roughSteps(dot(hull.spokes[i].direction, direction)) << 16 | static_cast<std::int64_t>(i));
    }
    const auto& spoke = hull.spokes[static_cast<std::size_t>(best & 0xffff)];
    const bool right =
        wideDot(hull.faces[spoke.faces[0]].normal - hull.faces[spoke.faces[1]].normal, direction) < Wide<R>{};
    return {&spoke, &hull.faces[spoke.faces[right ? 1 : 0]]};
}

template <Number R>
void Convex<R>::hullFeature(const Vec3<R>& direction, Feature<R>& feature) const {
    const auto& face = *flattestAt(cooked_->supportVertex(direction), direction).second;
    feature.normal = face.normal;
    for (std::size_t i = 0; i < face.count; ++i)
        feature.corners.push_back(cooked_->vertices[cooked_->hull.corners[face.first + i]]);
}

template <Number R>
Stance<R> Convex<R>::stance(const Vec3<R>& direction, std::uint8_t index) const {
    if (kind_ == ShapeKind::Sphere) return {0, 1};
    if (facet_) return {abs(dot(facet_->normal, direction)), 0};
    const Vec3<R> local = pose_ ? transposeTimes(pose_->axes, direction) : direction, size = abs(local);
    if (cooked_) {
        const auto [spoke, face] = flattestAt(index, local);
        return {dot(face->normal, local), -dot(spoke->direction, local), turned(spoke->direction)};
    }
    if (kind_ == ShapeKind::Box)
        return {maxComponent(size), minComponent(size), turned(alongAxis(largestAxis(-size), R(1)))};
    if (isCylinder() && size.y > R(0.7)) return {size.y, max(size.x, size.z) / 4};
    return {0, size.y, pose_ ? pose_->axes.y : Vec3<R>{0, 1, 0}};
}

template <Number R>
void Convex<R>::facing(const Vec3<R>& direction, Feature<R>& feature) const {
    const Vec3<R> local = pose_ ? transposeTimes(pose_->axes, direction) : direction;
    switch (kind_) {
        case ShapeKind::Sphere: feature.corners.push_back({}); break;
        case ShapeKind::Capsule:
            feature.corners.push_back({0, extent_.y, 0});
            if (extent_.y > 0) feature.corners.push_back({0, -extent_.y, 0});
            break;
        case ShapeKind::Box: boxFeature(local, feature); break;
        case ShapeKind::Cylinder: cylinderFeature(local, feature); break;
        case ShapeKind::Hull: hullFeature(local, feature); break;
        default:
            for (const Vec3<R>& corner : facet_->corners) feature.corners.push_back(corner);
            feature.normal = facet_->normal;
            if (dot(feature.normal, local) >= 0) break;
            feature.normal = -feature.normal;
            std::swap(feature.corners[1], feature.corners[2]);
    }
    if (!pose_) return;
    feature.normal = turned(feature.normal);
    for (Vec3<R>& corner : feature.corners) corner = placed(corner);
}

template class Convex<Fixed>;
template class Convex<Float>;

}  // namespace samestep::solver
