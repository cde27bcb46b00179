// Box against box, by the fifteen separating axes.
#include "solver/src/collision/manifold.hpp"
#include "solver/src/collision/pairs.hpp"

namespace samestep::solver {
namespace {

/// A quadrilateral gains at most one corner from each side of a rectangle.
/// A rectangle that is clipped four times has eight corners. Rounding can dent it, and then each clip may add half as
/// many again.
constexpr std::size_t mostCorners = 19;
template <Number R>
using ClippedFace = static_vector<Vec3<R>, mostCorners>;

/// `v` with its components rotated so that `axis` comes last.
template <Number R>
Vec3<R> withLast(const Vec3<R>& v, int axis) {
    return axis == 0 ? Vec3<R>{v.y, v.z, v.x} : axis == 1 ? Vec3<R>{v.z, v.x, v.y} : v;
}

/// Keeps the part where `beyond` is not positive. A corner within `slack` stays, so that flush faces are not cut.
template <Number R, class Beyond>
void clipSide(ClippedFace<R>*& polygon, ClippedFace<R>*& spare, R slack, Beyond beyond) {
    if (std::none_of(polygon->begin(), polygon->end(), [&](const Vec3<R>& p) { return beyond(p) > slack; })) return;
    spare->clear();
    const Vec3<R>* from = &polygon->back();
    for (const Vec3<R>& to : *polygon) {
        const R before = beyond(*from), after = beyond(to);
        if ((before > slack && after < 0) || (before < 0 && after > slack)) {
            spare->push_back(*from + (to - *from) * (before / (before - after)));
        }
        if (after <= slack) spare->push_back(to);
        from = &to;
    }
    std::swap(polygon, spare);
}

template <Number R>
class BoxPair {
public:
    explicit BoxPair(const ShapePair<R>& pair)
        : pair_(pair),
          second_(pair.secondInFirst()),
          spans_{abs(second_.axes.x), abs(second_.axes.y), abs(second_.axes.z)},
          bias_(min(R(0.001), timesPowerOfTwo(min(minComponent(pair.a.extent), minComponent(pair.b.extent)), -8))) {}

    void collide(Collision<R>& result) const {
        const Vec3<R>&extentA = pair_.a.extent, &extentB = pair_.b.extent;
        const Vec3<R> firstInSecond = transposeTimes(second_.axes, -second_.position);
        const Vec3<R> gapsA = abs(second_.position) - extentA - spans_ * extentB;
        const Vec3<R> gapsB = abs(firstInSecond) - extentB - transposeTimes(spans_, extentA);
        const R gapA = maxComponent(gapsA), gapB = maxComponent(gapsB), faceGap = max(gapA, gapB);
        result.gap = max(faceGap, 0);
        if (faceGap > pair_.margin) return;

        // Edges must win clearly, and so must the smaller box's face, or a resting contact would flicker between them.
        if (const EdgeAxis edges = bestEdges(faceGap + bias_); edges.first >= 0) {
            result.gap = max(edges.separation, 0);
            if (edges.separation <= pair_.margin) touchEdges(edges, result);
            return;
        }
        const R favour = timesPowerOfTwo(maxComponent(extentA) >= maxComponent(extentB) ? bias_ : -bias_, -2);
        if (gapA + favour >= gapB) {
            touchFace(true, largestAxis(gapsA), second_, result);
        } else {
            touchFace(false, largestAxis(gapsB), {firstInSecond, transposed(second_.axes)}, result);
        }
    }

private:
    struct EdgeAxis {
        int first = -1, second = -1;
        R separation;
    };

    /// The pair of edges with the greatest separation above `least`, if any.
    EdgeAxis bestEdges(R least) const {
        EdgeAxis best{-1, -1, least};
        const Vec3<R>&a = pair_.a.extent, &b = pair_.b.extent, &t = second_.position;
        const auto tryEdgeOfB = [&](int j, const Vec3<R>& edge, const Vec3<R>& span, const Vec3<R>& spanU, R reachU,
                                    const Vec3<R>& spanV, R reachV) {
            const auto tryAxis = [&](int i, R Vec3<R>::*own, R Vec3<R>::*u, R Vec3<R>::*v) {
                const R distance = abs(narrow(wideProduct(t.*v, edge.*u) - wideProduct(t.*u, edge.*v)));
                const R gap = distance - narrow(wideProduct(a.*u, span.*v) + wideProduct(a.*v, span.*u) +
                                                wideProduct(reachU, spanV.*own) + wideProduct(reachV, spanU.*own));
                // The gap is yet to be divided by a sine, which most axes can be refused without.
                if (gap <= min(best.separation, 0)) return;
                const Wide<R> sineSquared = squared(edge.*u) + squared(edge.*v);
                if (sineSquared < squared(R(0x1p-10))) return;
                const R separation = gap / sqrt(sineSquared);
                if (separation > best.separation) best = {i, j, separation};
            };
            tryAxis(0, &Vec3<R>::x, &Vec3<R>::y, &Vec3<R>::z);
            tryAxis(1, &Vec3<R>::y, &Vec3<R>::z, &Vec3<R>::x);
            tryAxis(2, &Vec3<R>::z, &Vec3<R>::x, &Vec3<R>::y);
        };
        tryEdgeOfB(0, second_.axes.x, spans_.x, spans_.y, b.y, spans_.z, b.z);
        tryEdgeOfB(1, second_.axes.y, spans_.y, spans_.z, b.z, spans_.x, b.x);
        tryEdgeOfB(2, second_.axes.z, spans_.z, spans_.x, b.x, spans_.y, b.y);
        return best;
    }

    void touchEdges(const EdgeAxis& edges, Collision<R>& result) const {
        const Vec3<R> axisA = alongAxis(edges.first, R(1)), &axisB = second_.axes[edges.second];
        Vec3<R> normal = unit(cross(axisA, axisB));
        if (dot(normal, second_.position) < 0) normal = -normal;
        const Convex<R> a(pair_.a), b(pair_.b, &second_);
        const Vec3<R> normalInB = transposeTimes(second_.axes, normal);
        Vec3<R> middleA = a.support(normal), middleB = Convex<R>(pair_.b).support(-normalInB);
        middleA[edges.first] = middleB[edges.second] = 0;
        const R along = nearestOnSegments(axisA, pair_.a.extent[edges.first], axisB, pair_.b.extent[edges.second],
                                          second_.position + second_.axes * middleB - middleA)[0];
        const Vec3<R> point = middleA + axisA * along;
        // Where two faces are about to close on each other, the rest of them is needed too.
        if (min(maxComponent(abs(normal)), maxComponent(abs(normalInB))) < R(0.98)) {
            return addOnePoint(pair_.axesA * normal, {pair_.axesA * point, edges.separation}, result);
        }
        Candidates<R> points;
        addContactPoints(a, b, {normal, edges.separation, point}, pair_.margin, points);
        addPatch<R>(spanOf(points), normal, pair_.axesA, result);
    }

    /// Works in the frame of the box whose face it is, turned so that the face's axis is Z. `other` is in that box's
    /// frame.
    void touchFace(bool onA, int axis, const Pose<R>& other, Collision<R>& result) const {
        const Vec3<R> extent = withLast((onA ? pair_.a : pair_.b).extent, axis),
                      center = withLast(other.position, axis);
        const Mat3<R> axes{withLast(other.axes.x, axis), withLast(other.axes.y, axis), withLast(other.axes.z, axis)};
        const Vec3<R>& reach = (onA ? pair_.b : pair_.a).extent;
        const int facing = largestAxis(abs(Vec3<R>{axes.x.z, axes.y.z, axes.z.z})), next = (facing + 1) % 3,
                  last = (facing + 2) % 3;
        const R side = center.z;
        const Vec3<R> middle = center - axes[facing] * withSignOf(side, withSignOf(axes[facing].z, reach[facing]));
        const Vec3<R> u = axes[next] * reach[next], v = axes[last] * reach[last];

        std::array<ClippedFace<R>, 2> buffers;
        ClippedFace<R>*polygon = buffers.data(), *spare = polygon + 1;
        for (const Vec3<R>& corner : {u + v, v - u, -u - v, u - v}) polygon->push_back(middle + corner);
        clipSide(polygon, spare, bias_, [&](const Vec3<R>& p) { return p.x - extent.x; });
        clipSide(polygon, spare, bias_, [&](const Vec3<R>& p) { return -p.x - extent.x; });
        clipSide(polygon, spare, bias_, [&](const Vec3<R>& p) { return p.y - extent.y; });
        clipSide(polygon, spare, bias_, [&](const Vec3<R>& p) { return -p.y - extent.y; });

        static_vector<PatchPoint<R>, mostCorners> points;
        for (const Vec3<R>& corner : *polygon) {
            const R separation = withSignOf(side, corner.z) - extent.z;
            if (separation > pair_.margin) continue;
            points.push_back(
                {onA ? Vec3<R>{corner.x, corner.y, withSignOf(side, extent.z)} : corner - center, separation});
        }
        if (points.empty()) return;

        const Mat3<R>& frame = onA ? pair_.axesA : pair_.axesB;
        const Mat3<R> toWorld{frame[(axis + 1) % 3], frame[(axis + 2) % 3], frame[axis]};
        Patch<R>& patch = result.patches[static_cast<std::size_t>(result.count++)];
        patch.normal = (side < 0) == onA ? -toWorld.z : toWorld.z;
        if (points.size() > maxPatchPoints) {
            choosePoints<R>(spanOf(points), {0, 0, 1}, patch);
        } else {
            patch.count = points.size();
            std::copy(points.begin(), points.end(), patch.points.begin());
        }
        for (PatchPoint<R>& point : pointsOf(patch)) point.position = toWorld * point.position;
    }

    const ShapePair<R>& pair_;
    /// In the first box's frame, and the sizes of its axes' components.
    Pose<R> second_;
    Mat3<R> spans_;
    /// In metres: a difference too small to decide anything.
    R bias_;
};

}  // namespace

template <Number R>
void collideBoxes(const ShapePair<R>& pair, Collision<R>& result) {
    BoxPair<R>(pair).collide(result);
}

template void collideBoxes(const ShapePair<Fixed>&, Collision<Fixed>&);
template void collideBoxes(const ShapePair<Float>&, Collision<Float>&);

}  // namespace samestep::solver
