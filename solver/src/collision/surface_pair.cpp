// A bounded convex shape against a mesh or heightfield, one triangle at a time, in the convex shape's frame.
#include "solver/src/collision/manifold.hpp"
#include "solver/src/collision/pairs.hpp"
#include "solver/src/collision/surface.hpp"

#include <optional>

namespace samestep::solver {
namespace {

/// The cosine of 2.5 degrees: normals that are closer share a patch.
constexpr double sameNormal = 0.999;
/// The cosine of 0.8 degrees: the search only closes in on a cylinder's normal, so one this close to a triangle's is
/// taken for it.
constexpr double faceNormal = 0.9999;

/// Gathers points by their normals. When there are too many normals, the shallowest gives way.
template <Number R>
class PatchGatherer {
public:
    void add(const Vec3<R>& normal, std::span<const PatchPoint<R>> points) {
        if (points.empty()) return;
        R separation = R::max();
        for (const PatchPoint<R>& point : points) separation = min(separation, point.separation);
        deepest_ = min(deepest_, separation);
        Group* group = groupFor(normal, separation);
        if (!group) return;
        if (group->points.empty()) group->founder = normal;
        if (separation < group->separation) {
            group->normal = normal;
            group->separation = separation;
        }
        for (const PatchPoint<R>& point : points) {
            if (group->points.size() == group->points.capacity()) thin(*group);
            group->points.push_back(point);
        }
    }

    R deepest() const { return deepest_; }

    void finish(const Mat3<R>& axes, Collision<R>& result) const {
        for (const Group& group : groups_) addPatch<R>(spanOf(group.points), group.normal, axes, result);
    }

private:
    struct Group {
        // Not defaulted: that would have the list zeroed.
        Group() {}

        /// The normal that others are compared with, which stays put so that the group cannot creep round a curve.
        Vec3<R> founder;
        /// Those of the deepest point.
        Vec3<R> normal;
        R separation = R::max();
        static_vector<PatchPoint<R>, 48> points;
    };

    Group* groupFor(const Vec3<R>& normal, R separation) {
        Group* shallowest = groups_.data();
        for (Group& group : groups_) {
            if (dot(group.founder, normal) > R(sameNormal)) return &group;
            if (group.separation > shallowest->separation) shallowest = &group;
        }
        if (groups_.size() < groups_.capacity()) return &groups_.emplace_back();
        if (separation >= shallowest->separation) return nullptr;
        shallowest->points.clear();
        return shallowest;
    }

    /// Keeps the deepest point and the outermost in eight directions, which include all corners of any rectangle.
    static void thin(Group& group) {
        const Vec3<R> u = perpendicular(group.normal), v = cross(group.normal, u);
        std::size_t kept = 0;
        const auto keepBest = [&](auto score) {
            const auto isWorse = [&](const PatchPoint<R>& a, const PatchPoint<R>& b) { return score(a) < score(b); };
            PatchPoint<R>* best = &*std::max_element(group.points.begin(), group.points.end(), isWorse);
            if (best >= group.points.data() + kept) std::swap(*best, group.points[kept++]);
        };
        keepBest([](const PatchPoint<R>& point) { return -point.separation; });
        for (const Vec3<R>& direction : {u, u + v, v, v - u, -u, -u - v, -v, u - v}) {
            keepBest([&](const PatchPoint<R>& point) { return wideDot(point.position, direction); });
        }
        group.points.resize(kept);
    }

    static_vector<Group, maxPatches> groups_;
    R deepest_ = R::max();
};

template <Number R>
class SurfacePair {
public:
    explicit SurfacePair(const ShapePair<R>& pair)
        : pair_(pair),
          pose_(pair.firstInSecond()),
          convex_(pair.a),
          center_(pose_.position + pose_.axes * convex_.center()),

          shallow_(min(R(0.02), half(convex_.innerRadius()))) {
        const Vec3<R>& extent = pair.a.extent;
        const int axis = pair.a.kind == ShapeKind::Box ? largestAxis(extent) : 1;
        const Vec3<R> across = extent - alongAxis(axis, extent[axis]);
        if (pair.a.kind != ShapeKind::Sphere && !pair.a.cooked) spine_ = pose_.axes[axis] * extent[axis];
        girth_ = pair.margin + (pair.a.cooked                   ? pair.a.cooked->hull.outerRadius
                                : pair.a.kind == ShapeKind::Box ? length(across)
                                                                : extent.x);
    }

    void collide(Collision<R>& result) {
        const Cooked<R>& surface = *pair_.b.cooked;
        anyTriangleIn(surface, widened(boundsOf(pair_.a, pose_), pair_.margin), [&](std::uint32_t index) {
            touch(surface.facet(index), surface.bends[index]);
            return false;
        });
        if (lastResort_ && patches_.deepest() >= 0) patches_.add(lastResort_->normal, {&lastResort_->point, 1});
        patches_.finish(pair_.axesA, result);
    }

private:
    struct Push {
        Vec3<R> normal;
        PatchPoint<R> point;
    };
    /// For each edge, the vector in the triangle's plane that is as long and points inward.
    using Fences = std::array<Vec3<R>, 3>;

    /// Whether all within `reach` of a segment, seen from above, is beyond one of the fences.
    SAMESTEP_INLINE static bool isFencedOut(const Facet<R>& facet, const Fences& fences, const Vec3<R>& middle,
                                            const Vec3<R>& toEnd, R reach) {
        const auto room = [&](std::size_t i) {
            const Vec3<R> size = abs(fences[i]);
            const R overLength = half(maxComponent(size) + size.x + size.y + size.z);
            const Wide<R> lean = wideDot(fences[i], toEnd);
            return wideDot(fences[i], middle - facet.corners[i]) + std::max(lean, -lean) +
                   wideProduct(reach, overLength);
        };
        return std::min({room(0), room(1), room(2)}) < Wide<R>{};
    }

    void touch(const Facet<R>& facet, std::uint8_t bend) {
        const R centerHeight = dot(facet.normal, center_ - facet.corners[0]);
        const R clearance = max(centerHeight - abs(dot(facet.normal, spine_)), 0);
        if (centerHeight < 0 || clearance > girth_) return;
        const auto fence = [&](std::size_t from, std::size_t to) {
            return cross(facet.normal, facet.corners[to] - facet.corners[from]);
        };
        const Fences fences{fence(0, 1), fence(1, 2), fence(2, 0)};
        // The radius of the bounding capsule where it cuts the plane.
        const R cut = sqrt(squared(girth_) - squared(clearance));
        if (isFencedOut(facet, fences, center_, spine_, cut)) return;

        const Vec3<R> down = transposeTimes(pose_.axes, -facet.normal);
        const Corner<R> lowest = convex_.farthest(down);
        const Vec3<R> foot = pose_.position + pose_.axes * lowest.point;
        const R height = dot(facet.normal, foot - facet.corners[0]) - convex_.radius();
        if (height > pair_.margin) return;
        const Push push{down, {lowest.point + down * convex_.radius(), height}};
        const auto isInside = [&](std::size_t i) { return wideDot(fences[i], foot - facet.corners[i]) >= Wide<R>{}; };
        const R slope = convex_.stance(down, lowest.index).edgeSine;
        const bool steep = slope > R(steepEdge);
        if (height <= -shallow_ || !isInside(0) || !isInside(1) || !isInside(2)) {
            if (bend != sharp && height > -shallow_ && touchSmooth(facet, fences, push, slope, R(bend) * R(bendStep)))
                return;
            // A core with straight edges rises at least this steeply on all sides, so only so much of it is near the
            // plane.
            const R rim = convex_.radius() > 0 ? cut : pair_.margin;
            if (steep && !convex_.isCylinder() &&
                isFencedOut(facet, fences, foot, {}, rim + (pair_.margin - height) / slope))
                return;
            return touchBorder(facet, push, steep);
        }
        if (steep) return patches_.add(down, {&push.point, 1});
        if (pair_.a.kind == ShapeKind::Capsule && laySpine(facet, fences, down)) return;
        const Facet<R> local = relativeTo(pose_, facet);
        Candidates<R> points;
        addContactPoints(convex_, Convex<R>(local), {down, height, lowest.point}, pair_.margin, points);
        patches_.add(down, spanOf(points));
    }

    /// A triangle with no sharp edge pushes along its normal alone, which takes no search. Returns false if that would
    /// leave out a shape that lies along a slight ridge.
    bool touchSmooth(const Facet<R>& facet, const Fences& fences, const Push& push, R slope, R bend) {
        // Over a ridge, and under a crease, a point can be over neither triangle by this much.
        const R roundness = convex_.isCylinder() ? pair_.a.extent.x : convex_.radius();
        const R slack = (roundness + pair_.margin) * bend - 2 * min(push.point.separation, 0) + R(0x1p-16);
        if (slope > R(steepEdge)) {
            if (!isFencedOut(facet, fences, pose_.position + pose_.axes * push.point.position, {}, slack))
                patches_.add(push.normal, {&push.point, 1});
            return true;
        }
        Candidates<R> points;
        if (pair_.a.kind != ShapeKind::Capsule) {
            const Facet<R> local = relativeTo(pose_, facet);
            addFacingPoints(convex_, Convex<R>(local), push.normal, pair_.margin, points);
            patches_.add(push.normal, spanOf(points));
        } else if (laySpine(facet, fences, push.normal)) {
            return true;
        }
        if (!points.empty() || roundness == 0 || bend == 0) return true;
        return isFencedOut(facet, fences, center_, spine_, slack + roundness * slope);
    }

    /// Adds the ends of the stretch of a capsule that is over the triangle, and says whether there is one.
    bool laySpine(const Facet<R>& facet, const Fences& fences, const Vec3<R>& down) {
        R low = -1, high = 1;
        for (std::size_t i = 0; i < 3; ++i) {
            const Wide<R> inside = wideDot(fences[i], center_ - facet.corners[i]), lean = wideDot(fences[i], spine_);
            if (inside < lean && inside < -lean) return false;
            if (inside < lean) low = max(low, ratio(-inside, lean));
            if (inside < -lean) high = min(high, ratio(-inside, lean));
        }
        if (low > high) return false;
        const R radius = convex_.radius(), middle = dot(facet.normal, center_ - facet.corners[0]) - radius;
        static_vector<PatchPoint<R>, 2> points;
        for (const R along : {low, high}) {
            const R separation = middle + dot(facet.normal, spine_) * along;
            if (separation <= pair_.margin)
                points.push_back({down * radius + Vec3<R>{0, pair_.a.extent.y * along, 0}, separation});
        }
        patches_.add(down, spanOf(points));
        return true;
    }

    /// For a shape whose lowest point is not over the triangle, or is deep under it. `push` is at that point.
    void touchBorder(const Facet<R>& original, const Push& push, bool steep) {
        const Facet<R> facet = relativeTo(pose_, original);
        const Convex<R> triangle(facet);
        const Vec3<R>& down = push.normal;
        // From the part of the shape that is likeliest to touch, the first look often shows that nothing does.
        const Vec3<R> from = convex_.radius() > 0 ? push.point.position - down * convex_.radius() : convex_.center();
        const Vec3<R> guess = unit(nearestOnFacet(facet, from) - from, down);
        Proximity<R> proximity = proximityOf(convex_, triangle, guess, pair_.margin);
        if (proximity.separation > pair_.margin) return;
        const R squareness = dot(proximity.normal, down);
        const auto isGhost = [&] {
            return risesPast(*pair_.b.cooked, original, pose_.position + pose_.axes * proximity.onB,
                             pose_.axes * -proximity.normal);
        };
        if (squareness < R(-0.9) || (squareness < R(1 - 0x1p-28) && isGhost())) {
            // A lone corner is the business of the triangle it is over, until it sinks into a crease and is over none.
            if (!steep || proximity.separation < 0) touchFaceOnly(triangle, push, proximity.separation);
            return;
        }
        if (convex_.isCylinder() && squareness > R(faceNormal)) proximity.normal = down;
        Candidates<R> points;
        addContactPoints(convex_, triangle, proximity, pair_.margin, points);
        patches_.add(proximity.normal, spanOf(points));
    }

    /// The shortest way out of this triangle leads into its neighbours, so it may only push along its own normal. But
    /// a box that rests on a ledge must not be pushed off by the wall under it: a far longer way out is a last resort.
    void touchFaceOnly(const Convex<R>& triangle, const Push& push, R shortest) {
        if (push.point.separation >= min(shortest, 0) - shallow_) {
            Candidates<R> points;
            addFacingPoints(convex_, triangle, push.normal, pair_.margin, points);
            patches_.add(push.normal, spanOf(points));
        } else if (shortest < 0 && (!lastResort_ || push.point.separation > lastResort_->point.separation)) {
            lastResort_ = push;
        }
    }

    const ShapePair<R>& pair_;
    /// The convex shape's pose and centre in the surface's frame.
    Pose<R> pose_;
    Convex<R> convex_;
    Vec3<R> center_;
    /// A capsule that holds the shape and the margin: from its centre to an end of its axis, and its radius.
    Vec3<R> spine_;
    R girth_;
    /// In metres: a depth that resting contact may reach.
    R shallow_;
    PatchGatherer<R> patches_;
    std::optional<Push> lastResort_;
};

}  // namespace

template <Number R>
void collideConvexSurface(const ShapePair<R>& pair, Collision<R>& result) {
    SurfacePair<R>(pair).collide(result);
}

template void collideConvexSurface(const ShapePair<Fixed>&, Collision<Fixed>&);
template void collideConvexSurface(const ShapePair<Float>&, Collision<Float>&);

}  // namespace samestep::solver
