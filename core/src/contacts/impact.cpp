// Brian Mirtich's conservative advancement: the gap along the nearest normal, divided by the most that it can close,
// is a time for which nothing happens.
#include "core/src/contacts/impact.hpp"

#include "solver/src/collision/surface.hpp"

namespace samestep::core {
namespace {

using solver::Convex;
using solver::Facet;
using solver::Geometry;
using solver::Pose;
using solver::ShapeKind;

/// Metres. Colliders this close are sure to have contact points, even in a recycled pair.
constexpr double heldGap = 0.012;
/// Metres. A body stops between one and two times this from what it hits, well within the contact margin.
constexpr double stopGap = 0.002;
/// Metres. Half of the lowest step that should stop a body: any deeper, and it would be pushed up onto it.
constexpr double headOnDepth = 0.01;
/// Metres. A miss by less is a touch.
constexpr double clearance = 0.0001;
/// If the search has not ended by then, it reports a hit at the last time that was safe.
constexpr int maxSteps = 64;

template <Number R>
struct Gap {
    R time, separation;
    /// In the second collider's frame.
    Vec3<R> normal;
};

/// Half the sides of a box about the shape's origin that holds all that its turning can move.
template <Number R>
Vec3<R> turningExtent(const Geometry<R>& shape) {
    const Vec3<R>& extent = shape.extent;
    switch (shape.kind) {
        case ShapeKind::Sphere: return {};
        case ShapeKind::Capsule: return {0, extent.y, 0};
        case ShapeKind::Cylinder: return {0, extent.x + extent.y, 0};
        case ShapeKind::Box: return extent;
        default: return max(-shape.cooked->bounds.lower, shape.cooked->bounds.upper);
    }
}

/// A convex shape on its way to a collider. It meets one convex piece of that at a time, or a plane if that is null.
template <Number R>
class Approach {
public:
    Approach(const Geometry<R>& shape, const Pose<R>& pose, const BodySweep<R>& sweep, const SweptCollider<R>& target)
        : shape_(shape), pose_(pose), sweep_(sweep), target_(target), start_(relativeTo(target.collider.pose, pose)) {
        const BodySweep<R>& other = target.sweep;
        if (sweep.turn != Vec3<R>{}) {
            const Vec3<R> extent = turningExtent(shape);
            arm_ = length(pose.position - sweep.start);
            radius_ = length(extent);
            for (int axis = 0; axis < 3; ++axis) wobble_ += length(cross(sweep.turn, pose.axes[axis])) * extent[axis];
        }
        if (other.turn != Vec3<R>{}) {
            const R farthest = length(sweep.start - other.start) + length(pose.position - sweep.start) +
                               length(turningExtent(shape)) + length(sweep.shift) + length(other.shift);
            swing_ = length(other.turn) * farthest;
        }
        const R turn = length(sweep.turn);
        sway_ = min(turn, 2) * arm_ + min(wobble_, min(turn, 2) * radius_) + swing_;
    }

    const Pose<R>& start() const { return start_; }

    /// All that it passes through, in the target's frame.
    solver::Bounds<R> sweptBounds() const {
        const solver::Bounds<R> first = boundsOf(shape_, start_);
        solver::Bounds<R> all = first;
        for (const R time : {sweep_.until, target_.sweep.until}) {
            const Vec3<R> shift =
                transposeTimes(target_.collider.pose.axes, sweep_.shift * min(time, sweep_.until) -
                                                               target_.sweep.shift * min(time, target_.sweep.until));
            all = {min(all.lower, first.lower + shift), max(all.upper, first.upper + shift)};
        }
        return widened(all, sway_);
    }

    /// The speed along a normal, from moving alone.
    R drift(const Gap<R>& gap) const { return dot(velocityAt(gap.time), toWorld(gap)); }
    Vec3<R> velocityAt(R time) const {
        return (time < sweep_.until ? sweep_.shift : Vec3<R>{}) -
               (time < target_.sweep.until ? target_.sweep.shift : Vec3<R>{});
    }
    Vec3<R> toWorld(const Gap<R>& gap) const {
        return target_.sweep.carry(target_.collider.pose, gap.time).axes * gap.normal;
    }

    /// The most that the gap can close in a whole tick, as long as neither stops.
    R closing(const Gap<R>& gap) const {
        const Vec3<R> normal = toWorld(gap);
        R speed = dot(velocityAt(gap.time), normal) + swing_;
        if (sweep_.turn == Vec3<R>{} || gap.time >= sweep_.until) return speed;
        const R tilt = length(swing_ == 0 ? cross(sweep_.turn, normal) : sweep_.turn);
        return speed + tilt * arm_ + min(tilt * radius_, wobble_);
    }
    bool isSteady() const { return sweep_.until == 1 && target_.sweep.until == 1; }

    Gap<R> gapAt(R time, const Convex<R>* piece, const Vec3<R>& guess) const {
        const Pose<R> pose = poseAt(time);
        const Convex<R> convex(shape_, &pose);
        constexpr Vec3<R> down{0, -1, 0};
        if (piece == nullptr) return {time, convex.support(down).y - convex.radius(), down};
        // From afar, any separating plane will do.
        const solver::Proximity<R> found = proximityOf(convex, *piece, guess, convex.size() + piece->size() + 1);
        return {time, found.separation, found.normal};
    }

    /// Goes on from `gap` until the separation is at most `tolerance` above `level`.
    std::optional<Gap<R>> advance(Gap<R> gap, const Convex<R>* piece, R level, R tolerance, R latest = 1) const {
        for (int step = 0; step < maxSteps && gap.separation > level + tolerance; ++step) {
            R time = 1;
            for (const R stop : {sweep_.until, target_.sweep.until}) time = stop > gap.time ? min(time, stop) : time;
            const R room = gap.separation - level, speed = closing(gap);
            if (room < speed * (time - gap.time)) time = gap.time + room / speed;
            if (time >= 1 || time > latest) return std::nullopt;
            gap = gapAt(time, piece, gap.normal);
            if (piece != nullptr && level < 0 && gap.separation <= level + tolerance) tryFaces(gap, *piece);
        }
        return gap;
    }

private:
    Pose<R> poseAt(R time) const {
        if (time == 0) return start_;
        return relativeTo(target_.sweep.carry(target_.collider.pose, time), sweep_.carry(pose_, time));
    }

    /// In shallow overlap the search keeps near its last normal. But the way out of the next floor tile is up, not
    /// back.
    void tryFaces(Gap<R>& gap, const Convex<R>& piece) const {
        const Pose<R> pose = poseAt(gap.time);
        const Convex<R> convex(shape_, &pose);
        const auto along = [&](const Vec3<R>& normal) {
            const R separation =
                dot(piece.support(-normal) - convex.support(normal), normal) - convex.radius() - piece.radius();
            if (separation > gap.separation) gap = {gap.time, separation, normal};
        };
        piece.forEachNormal(convex.center(), [&](const Vec3<R>& normal) { along(-normal); });
        convex.forEachNormal(piece.center(), along);
    }

    const Geometry<R>& shape_;
    const Pose<R>& pose_;
    const BodySweep<R>& sweep_;
    const SweptCollider<R>& target_;
    Pose<R> start_;
    /// From the body's centre to the shape's origin, and from there to its farthest point.
    R arm_, radius_;
    /// The most that the shape's surface moves in a tick by turning about its own origin, and by the target's turning.
    R wobble_, swing_;
    /// The most that turning takes it off the straight path.
    R sway_;
};

template <Number R>
class ImpactSearch {
public:
    ImpactSearch(const SweptCollider<R>& a, const SweptCollider<R>& b, R latest, ImpactFilter filter,
                 std::optional<R> touchDepth = std::nullopt)
        : a_(a),
          b_(b),
          approach_(a.collider.geometry, a.collider.pose, a.sweep, b),
          convex_(a.collider.geometry, &approach_.start()),
          depth_(touchDepth.value_or(half(convex_.innerRadius()))),
          latest_(latest),
          filter_(filter),
          predicts_(touchDepth.has_value()) {}

    std::optional<TimeOfImpact<R>> run() {
        const Geometry<R>& target = b_.collider.geometry;
        if (target.kind == ShapeKind::Plane) {
            meet(nullptr, {});
        } else if (isSurface(target.kind)) {
            meetSurface(*target.cooked);
        } else {
            const Convex<R> piece(target);
            meet(&piece, solver::unit(piece.center() - convex_.center(), {0, 1, 0}));
        }
        return found_;
    }

private:
    void meetSurface(const solver::Cooked<R>& surface) {
        const Vec3<R> center = convex_.center();
        const Vec3<R> heading = transposeTimes(b_.collider.pose.axes, solver::unit(approach_.velocityAt(0)));
        anyFacetIn(surface, approach_.sweptBounds(), [&](const Facet<R>& facet) {
            const Vec3<R> down = -facet.normal;
            if (dot(down, facet.corners[0] - center) < 0 ||
                (filter_ == ImpactFilter::HeadOn && dot(down, heading) < R(0.9)))
                return false;
            const R height = dot(down, facet.corners[0] - convex_.support(down)) - convex_.radius();
            if (approach_.isSteady() && height - max(approach_.closing({0, height, down}), 0) > -headOnLimit())
                return false;
            const Convex<R> piece(facet);
            meet(&piece, down);
            return false;
        });
    }

    R headOnLimit() const { return predicts_ ? depth_ : min(depth_, R(headOnDepth)); }

    bool isSolid(const Gap<R>& gap) const {
        const Vec3<R> normal = approach_.toWorld(gap);
        return isSolidFrom(a_.oneWay, a_.collider.pose, normal) && isSolidFrom(b_.oneWay, b_.collider.pose, -normal);
    }

    void offer(const std::optional<Gap<R>>& gap, bool deep) {
        if (!gap || (found_ && found_->time <= gap->time)) return;
        found_ = {gap->time, approach_.toWorld(*gap), deep};
        latest_ = gap->time;
    }

    void meet(const Convex<R>* piece, const Vec3<R>& guess) {
        const Gap<R> start = approach_.gapAt(0, piece, guess);
        if (predicts_) return predictTouch(piece, start);
        if (start.separation > R(heldGap)) return meetFromAfar(piece, start, guess);
        if (filter_ == ImpactFilter::HeadOn) return;
        if ((a_.oneWay != Vec3<R>{} || b_.oneWay != Vec3<R>{}) &&
            (start.separation < R(-oneWayDepth) || !isSolid(start)))
            return;
        // The solver has this pair, so it is stopped only if that is failing: under a crushing blow, or in a tumble.
        if (start.separation < -half(depth_)) return keepCoreOut(piece, start.normal);
        offer(approach_.advance(start, piece, -depth_, timesPowerOfTwo(depth_, -2), latest_), false);
    }

    void predictTouch(const Convex<R>* piece, const Gap<R>& start) {
        const R tolerance = timesPowerOfTwo(depth_, -2);
        const bool onMesh = isSurface(b_.collider.geometry.kind);
        if (start.separation <= (onMesh ? tolerance - depth_ : R{})) return;
        const std::optional<Gap<R>> touch = approach_.advance(start, piece, onMesh ? -depth_ : R{}, tolerance, latest_);
        if (touch && isSolid(*touch) && (onMesh || approach_.advance(*touch, piece, -depth_, tolerance)))
            offer(touch, false);
    }

    /// A body that only skims a surface, as at a seam or in a bend, is left to go on.
    void meetFromAfar(const Convex<R>* piece, const Gap<R>& start, const Vec3<R>& guess) {
        std::optional<Gap<R>> touch = approach_.advance(start, piece, R(stopGap), R(stopGap), latest_);
        if (!touch || !isSolid(*touch)) return;
        // A body that has sunk into one triangle meets the next by its edge, which is no wall.
        if (isSurface(b_.collider.geometry.kind)) touch->normal = guess;
        const bool headOn = approach_.drift(*touch) > half(length(approach_.velocityAt(touch->time)));
        if (!headOn && filter_ == ImpactFilter::HeadOn) return;
        const R depth = headOn ? headOnLimit() : depth_;
        if (approach_.advance(*touch, piece, -depth, timesPowerOfTwo(depth, -2))) offer(touch, false);
    }

    /// Of a body that has sunk in already, a ball about the centre is kept from following.
    void keepCoreOut(const Convex<R>* piece, const Vec3<R>& guess) {
        const Geometry<R> ball{ShapeKind::Sphere, {depth_, depth_, depth_}};
        const Pose<R> pose{Convex<R>(a_.collider.geometry, &a_.collider.pose).center(), {}};
        const Approach<R> core(ball, pose, a_.sweep, b_);
        const Gap<R> start = core.gapAt(0, piece, guess);
        const R slack = timesPowerOfTwo(depth_, -4);
        offer(core.advance(start, piece, min(start.separation, 0) - slack, half(slack), latest_), true);
    }

    const SweptCollider<R>& a_;
    const SweptCollider<R>& b_;
    Approach<R> approach_;
    /// The moving shape at the start, in the target's frame.
    Convex<R> convex_;
    /// How far it may sink in and still be pushed out on the side that it came from.
    R depth_;
    R latest_;
    ImpactFilter filter_;
    bool predicts_;
    std::optional<TimeOfImpact<R>> found_;
};

}  // namespace

template <Number R>
std::optional<TimeOfImpact<R>> findImpact(const SweptCollider<R>& a, const SweptCollider<R>& b, R latest,
                                          ImpactFilter filter) {
    return ImpactSearch<R>(a, b, latest, filter).run();
}

template <Number R>
std::optional<TimeOfImpact<R>> findTouch(const SweptCollider<R>& a, const SweptCollider<R>& b, R depth) {
    return ImpactSearch<R>(a, b, 1, ImpactFilter::All, depth).run();
}

template <Number R>
bool passesClear(const SweptCollider<R>& a, const SweptCollider<R>& b, const Vec3<R>& point) {
    const Geometry<R>& target = b.collider.geometry;
    const Pose<R>& frame = b.collider.pose;
    if (target.kind == ShapeKind::Sphere && a.collider.geometry.kind == ShapeKind::Sphere &&
        a.sweep.turn == Vec3<R>{} && b.sweep.turn == Vec3<R>{}) {
        const Vec3<R> apart = frame.position - a.collider.pose.position, way = a.sweep.shift - b.sweep.shift;
        const R time = clamp(solver::ratio(wideDot(apart, way), solver::squared(way)), 0, 1);
        return solver::squared(apart - way * time) >
               solver::squared(target.extent.x + a.collider.geometry.extent.x + R(clearance));
    }
    const auto touches = [&](const Convex<R>& piece, const Vec3<R>& guess) {
        const Approach<R> approach(a.collider.geometry, a.collider.pose, a.sweep, b);
        return approach.advance(approach.gapAt(0, &piece, guess), &piece, 0, R(clearance)).has_value();
    };
    const Vec3<R> place = transposeTimes(frame.axes, point - frame.position);
    if (isBoundedConvex(target.kind)) {
        const Vec3<R> toward = transposeTimes(frame.axes, point - a.collider.pose.position);
        return !touches(Convex<R>(target), solver::unit(toward, {0, 1, 0}));
    }
    return isSurface(target.kind) &&
           !anyFacetIn(*target.cooked, solver::widened<R>({place, place}, R(stopGap)),
                       [&](const Facet<R>& facet) { return touches(Convex<R>(facet), -facet.normal); });
}

#define SAMESTEP_INSTANTIATE(R)                                                                             \
    template std::optional<TimeOfImpact<R>> findImpact(const SweptCollider<R>&, const SweptCollider<R>&, R, \
                                                       ImpactFilter);                                       \
    template std::optional<TimeOfImpact<R>> findTouch(const SweptCollider<R>&, const SweptCollider<R>&, R); \
    template bool passesClear(const SweptCollider<R>&, const SweptCollider<R>&, const Vec3<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
