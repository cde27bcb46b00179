// Any bounded convex shape, or one triangle, as the general routines see it: a core, rounded by a radius.
#pragma once

#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooked.hpp"
#include "support/containers.hpp"

#include <optional>

namespace samestep::solver {

constexpr bool isBoundedConvex(ShapeKind kind) { return kind <= ShapeKind::Hull; }
constexpr bool isSurface(ShapeKind kind) { return kind >= ShapeKind::Mesh; }

/// `pose` as seen from `frame`.
template <Number R>
Pose<R> relativeTo(const Pose<R>& frame, const Pose<R>& pose) {
    return {transposeTimes(frame.axes, pose.position - frame.position), transposeTimes(frame.axes, pose.axes)};
}

template <Number R>
Facet<R> relativeTo(const Pose<R>& frame, const Facet<R>& facet) {
    const auto corner = [&](std::size_t i) { return transposeTimes(frame.axes, facet.corners[i] - frame.position); };
    return {{corner(0), corner(1), corner(2)}, transposeTimes(frame.axes, facet.normal)};
}

/// The part of a core that faces some direction: a point, a segment, a polygon or a disc.
template <Number R>
struct Feature {
    /// Counter-clockwise about the normal. A disc has eight, on its rim.
    static_vector<Vec3<R>, maxFaceCorners> corners;
    /// Zero for a point or a segment.
    Vec3<R> normal;
    /// Zero for all but a disc.
    R discRadius;

    bool isFlat() const { return corners.size() > 2; }
};

template <Number R>
struct Corner {
    Vec3<R> point;
    /// Which of a polytope's corners it is.
    std::uint8_t index = 0;
};

/// How a core meets a plane that supports it.
template <Number R>
struct Stance {
    /// Of the angles between the plane and the flattest face and edge at the lowest point.
    R faceCosine, edgeSine;
    /// That edge's direction; zero if it is not known.
    Vec3<R> edge;
};

/// It refers to what it was made from.
template <Number R>
class Convex {
public:
    /// In its own frame, unless it is given a pose.
    explicit Convex(const Geometry<R>& geometry, const Pose<R>* pose = nullptr)
        : kind_(geometry.kind), extent_(geometry.extent), cooked_(geometry.cooked), pose_(pose) {}
    explicit Convex(const Facet<R>& facet) : kind_(ShapeKind::Mesh), facet_(&facet) {}

    /// A sphere's core is a point and a capsule's a segment. The others are their own cores.
    R radius() const { return kind_ <= ShapeKind::Capsule ? extent_.x : R{}; }
    bool isCylinder() const { return kind_ == ShapeKind::Cylinder; }
    bool isRound() const { return kind_ <= ShapeKind::Capsule; }

    /// Of a sphere, a capsule or a cylinder: its unit axis, and how far its core reaches along that.
    Vec3<R> axis() const { return pose_ ? pose_->axes.y : Vec3<R>{0, 1, 0}; }
    R reach() const { return kind_ == ShapeKind::Sphere ? R{} : extent_.y; }
    /// A cylinder with round ends added, which has the same side. Any other shape as it is.
    Convex rounded() const {
        Convex result = *this;
        if (isCylinder()) result.kind_ = ShapeKind::Capsule;
        return result;
    }

    /// The outward normal of the box's face or the cylinder's cap that `point` is farthest beyond. Zero for none.
    Vec3<R> faceToward(const Vec3<R>& point) const {
        if (kind_ != ShapeKind::Box && !isCylinder()) return {};
        const Vec3<R> local = unplaced(point), beyond = abs(local) - extent_;
        const int face = isCylinder() ? 1 : largestAxis(beyond);
        if (beyond[face] <= 0) return {};
        const Vec3<R> normal = pose_ ? pose_->axes[face] : alongAxis(face, R(1));
        return local[face] < 0 ? -normal : normal;
    }
    /// How high `point` is over that face, if it is over it and no nearer to its border than it is deep.
    std::optional<R> heightOverFace(const Vec3<R>& normal, const Vec3<R>& point) const {
        const Vec3<R> outward = pose_ ? transposeTimes(pose_->axes, normal) : normal;
        const int face = largestAxis(abs(outward));
        Vec3<R> local = unplaced(point);
        const R height = withSignOf(outward[face], local[face]) - extent_[face];
        const Vec3<R> room = extent_ + Vec3<R>{1, 1, 1} * min(height, 0);
        local[face] = 0;
        const bool isOver = minComponent(room - abs(local)) > 0 && (!isCylinder() || squared(local) < squared(room.x));
        return isOver ? std::optional(height) : std::nullopt;
    }

    /// A point deep inside.
    Vec3<R> center() const {
        if (facet_) return (facet_->corners[0] + facet_->corners[1] + facet_->corners[2]) * R(1.0 / 3);
        if (cooked_) return placed(cooked_->hull.mass.center);
        return pose_ ? pose_->position : Vec3<R>{};
    }
    /// The radius of a ball about the centre that fits inside; zero for a triangle.
    R innerRadius() const {
        return cooked_ ? cooked_->hull.innerRadius : kind_ == ShapeKind::Capsule ? extent_.x : minComponent(extent_);
    }
    /// Roughly the largest coordinate in the shape's own frame.
    R size() const {
        if (facet_)
            return maxComponent(max(abs(facet_->corners[0]), max(abs(facet_->corners[1]), abs(facet_->corners[2]))));
        return maxComponent(cooked_ ? max(-cooked_->bounds.lower, cooked_->bounds.upper) : extent_);
    }

    /// The point of the core that is farthest along a unit vector.
    SAMESTEP_INLINE Corner<R> farthest(const Vec3<R>& direction) const {
        if (!pose_) return localSupport(direction);
        const Corner<R> local = localSupport(transposeTimes(pose_->axes, direction));
        return {placed(local.point), local.index};
    }
    Vec3<R> support(const Vec3<R>& direction) const { return farthest(direction).point; }

    /// Zero for a cylinder or a triangle, whose corners cannot be asked for.
    std::size_t cornerCount() const {
        if (cooked_) return cooked_->vertices.size();
        return kind_ == ShapeKind::Box ? 8 : kind_ <= ShapeKind::Capsule ? static_cast<std::size_t>(kind_) + 1 : 0;
    }
    Vec3<R> corner(std::uint8_t index) const { return placed(localCorner(index)); }

    /// `index` is that of the corner farthest along the unit vector `direction`.
    Stance<R> stance(const Vec3<R>& direction, std::uint8_t index) const;
    /// Fills an empty feature with the one that faces a unit vector. It holds the support point.
    void facing(const Vec3<R>& direction, Feature<R>& feature) const;

    /// Calls `visit` with the outward normal of each face. A cylinder's side counts as the face toward `point`.
    template <class Visit>
    void forEachNormal(const Vec3<R>& point, Visit visit) const {
        const auto bothWays = [&](const Vec3<R>& normal) {
            visit(normal);
            visit(-normal);
        };
        if (facet_) bothWays(facet_->normal);
        if (cooked_) {
            for (const auto& face : cooked_->hull.faces) visit(turned(face.normal));
        }
        if (kind_ == ShapeKind::Box) {
            for (int axis = 0; axis < 3; ++axis) bothWays(turned(alongAxis(axis, R(1))));
        }
        if (isCylinder()) {
            bothWays(turned({0, 1, 0}));
            visit(turned(radial(pose_ ? transposeTimes(pose_->axes, point - pose_->position) : point)));
        }
    }

    /// Calls `visit` with the direction of each straight edge of a capsule, box or cylinder.
    template <class Visit>
    void forEachAxis(Visit visit) const {
        if (kind_ >= ShapeKind::Capsule && kind_ <= ShapeKind::Cylinder) visit(turned({0, 1, 0}));
        if (kind_ != ShapeKind::Box) return;
        visit(turned({1, 0, 0}));
        visit(turned({0, 0, 1}));
    }

private:
    Vec3<R> turned(const Vec3<R>& direction) const { return pose_ ? pose_->axes * direction : direction; }
    Vec3<R> placed(const Vec3<R>& point) const { return pose_ ? pose_->position + pose_->axes * point : point; }
    Vec3<R> unplaced(const Vec3<R>& point) const {
        return pose_ ? transposeTimes(pose_->axes, point - pose_->position) : point;
    }
    static Vec3<R> radial(const Vec3<R>& v) { return unit(Vec3<R>{v.x, 0, v.z}, {1, 0, 0}); }

    /// For the primitives, each bit of the index is the sign of a coordinate.
    SAMESTEP_INLINE Vec3<R> localCorner(std::uint8_t index) const {
        if (cooked_) return cooked_->vertices[index];
        const auto side = [&](int bit, R size) { return (index >> bit & 1) != 0 ? -size : size; };
        if (kind_ == ShapeKind::Box) return {side(1, extent_.x), side(0, extent_.y), side(2, extent_.z)};
        return {0, kind_ == ShapeKind::Sphere ? R{} : side(0, extent_.y), 0};
    }

    SAMESTEP_INLINE Corner<R> localSupport(const Vec3<R>& direction) const {
        if (facet_) {
            const auto& corners = facet_->corners;
            const Vec3<R> heights{dot(corners[0], direction), dot(corners[1], direction), dot(corners[2], direction)};
            return {corners[static_cast<std::size_t>(largestAxis(heights))]};
        }
        if (isCylinder()) return {radial(direction) * extent_.x + Vec3<R>{0, withSignOf(direction.y, extent_.y), 0}};
        const auto signs = [&] {
            return (direction.y < 0 ? 1U : 0U) | (direction.x < 0 ? 2U : 0U) | (direction.z < 0 ? 4U : 0U);
        };
        const auto index =
            static_cast<std::uint8_t>(cooked_ ? cooked_->supportVertex(direction) : signs() & (cornerCount() - 1));
        return {localCorner(index), index};
    }

    /// The flattest edge at a hull's vertex, and the flatter of its faces.
    std::pair<const typename Hull<R>::Spoke*, const typename Hull<R>::Face*> flattestAt(std::size_t vertex,
                                                                                        const Vec3<R>& direction) const;
    void boxFeature(const Vec3<R>& direction, Feature<R>& feature) const;
    void cylinderFeature(const Vec3<R>& direction, Feature<R>& feature) const;
    void hullFeature(const Vec3<R>& direction, Feature<R>& feature) const;

    ShapeKind kind_;
    Vec3<R> extent_;
    const Cooked<R>* cooked_ = nullptr;
    const Pose<R>* pose_ = nullptr;
    const Facet<R>* facet_ = nullptr;
};

}  // namespace samestep::solver
