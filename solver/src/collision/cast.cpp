// Conservative advancement: the shape moves up to the plane that separates it from the target, and looks again.
#include "solver/src/collision/cast.hpp"

#include "solver/src/collision/path.hpp"
#include "solver/src/collision/surface.hpp"

namespace samestep::solver {
namespace {

/// In metres: how near to the wanted separation is near enough.
constexpr double arrival = 0x1p-18;
/// In metres: hits this close together are on the same edge or corner.
constexpr double sameHit = 0x1p-13;
/// The sine of an angle at which motion only slides along a surface.
constexpr double grazing = 0x1p-13;
/// Flat sides take two or three steps. A graze along a curved side halves what is left with each.
constexpr int maxSteps = 48;

template <Number R>
using MaybeCastHit = std::optional<CastHit<R>>;

/// Works in the target's frame, and with distances along the path.
template <Number R>
class Cast {
public:
    Cast(const Geometry<R>& moving, const Mat3<R>& axes, const Path<R>& path, const Sweep<R>& sweep)
        : moving_(moving), axes_(axes), path_(path), sweep_(sweep) {}

    MaybeCastHit<R> onConvex(const Geometry<R>& geometry) const {
        const Convex<R> target(geometry);
        MaybeCastHit<R> hit = advance(target, unit(target.center() - path_.origin, path_.direction), 0, path_.length);
        if (!hit || slidesPast(*hit)) return std::nullopt;
        R opposition = -2;
        target.forEachNormal(hit->point, [&](const Vec3<R>& normal) {
            const R own = -dot(normal, path_.direction);
            if (own <= opposition || dot(normal, target.support(normal) - hit->point) > R(4 * sameHit)) return;
            opposition = own;
            hit->faceNormal = normal;
        });
        return hit;
    }

    MaybeCastHit<R> onSurface(const Cooked<R>& surface) const {
        const Bounds<R> bounds = widened(boundsOf(moving_, poseAt(0)), max(sweep_.separation, 0) + R(sameHit));
        const Path<R> middle{half(bounds.lower + bounds.upper), path_.direction, path_.length};
        MaybeCastHit<R> best;
        R limit = path_.length;
        walkAlong(surface.tree, middle, half(bounds.upper - bounds.lower), [&](std::uint32_t index) {
            const MaybeCastHit<R> hit = onFacet(surface, surface.facet(index), limit);
            if (hit) best = best ? combined(*best, *hit) : *hit;
            if (best) limit = min(path_.length, best->distance + R(sameHit));
            return limit;
        });
        return best;
    }

private:
    Pose<R> poseAt(R distance) const { return {path_.origin + path_.direction * distance, axes_}; }
    bool isClosing(const Vec3<R>& normal) const { return dot(normal, path_.direction) < R(-grazing); }
    bool slidesPast(const CastHit<R>& hit) const {
        return (sweep_.slides || hit.distance > 0) && !isClosing(hit.normal);
    }

    MaybeCastHit<R> advance(const Convex<R>& target, Vec3<R> guess, R distance, R limit) const {
        for (int step = 1;; ++step) {
            const Pose<R> pose = poseAt(distance);
            const Convex<R> moving(moving_, &pose);
            const R size = moving.size() + target.size();
            // From afar, any separating plane will do.
            const Proximity<R> found = proximityOf(moving, target, guess, max(sweep_.separation, 0) + size + 1);
            const R room = found.separation - sweep_.separation, speed = dot(found.normal, path_.direction);
            if (room <= R(arrival) + noiseAt(size) || step == maxSteps) {
                return CastHit<R>{distance, found.onB - found.normal * target.radius(), -found.normal, -found.normal,
                                  found.separation};
            }
            if (speed <= 0 || room > speed * (limit - distance) + R(arrival)) return std::nullopt;
            distance = min(distance + room / speed, limit);
            guess = found.normal;
        }
    }

    MaybeCastHit<R> onFacet(const Cooked<R>& surface, const Facet<R>& facet, R limit) const {
        // Nothing happens before the shape reaches the triangle's plane.
        const Pose<R> start = poseAt(0);
        const Convex<R> moving(moving_, &start);
        const auto heightOf = [&](const Vec3<R>& point) { return dot(facet.normal, point - facet.corners[0]); };
        const R room = heightOf(moving.support(-facet.normal)) - moving.radius() - sweep_.separation;
        const R speed = -dot(facet.normal, path_.direction);
        if (room > max(speed * limit, 0) + R(arrival)) return std::nullopt;
        const R earliest = room > R(arrival) ? min(room / speed, limit) : R{};

        MaybeCastHit<R> hit = advance(Convex<R>(facet), -facet.normal, earliest, limit);
        if (!hit || heightOf(moving.center()) < speed * hit->distance) return std::nullopt;
        hit->faceNormal = facet.normal;
        if (hit->normal != facet.normal && risesPast(surface, facet, hit->point, hit->normal))
            hit->normal = facet.normal;
        return slidesPast(*hit) ? std::nullopt : hit;
    }

    /// The earlier of two hits, or else the deeper. If they are at one place, the face is the one that opposes more.
    CastHit<R> combined(const CastHit<R>& a, const CastHit<R>& b) const {
        CastHit<R> result = (a.distance == b.distance ? a.separation <= b.separation : a.distance < b.distance) ? a : b;
        if (abs(a.distance - b.distance) <= R(sameHit) && dot(a.normal, b.normal) > R(0.999)) {
            result.faceNormal = dot(a.faceNormal - b.faceNormal, path_.direction) <= 0 ? a.faceNormal : b.faceNormal;
        }
        return result;
    }

    const Geometry<R>& moving_;
    Mat3<R> axes_;
    const Path<R>& path_;
    const Sweep<R>& sweep_;
};

template <Number R>
MaybeCastHit<R> castOnPlane(const Geometry<R>& geometry, const Pose<R>& start, const Sweep<R>& sweep,
                            const Pose<R>& plane) {
    const Convex<R> moving(geometry, &start);
    const Vec3<R>& normal = plane.axes.y;
    const Vec3<R> lowest = moving.support(-normal);
    const R height = dot(lowest - plane.position, normal) - moving.radius(), speed = -dot(normal, sweep.direction);
    const R room = height - sweep.separation;
    const bool touching = room <= R(arrival);
    if (touching ? sweep.slides && speed <= R(grazing) : room > speed * sweep.maxDistance) return std::nullopt;
    const R distance = touching ? R{} : room / speed, separation = touching ? height : sweep.separation;
    const Vec3<R> point = lowest + sweep.direction * distance - normal * (separation + moving.radius());
    return CastHit<R>{distance, point, normal, normal, separation, height < R(-arrival)};
}

}  // namespace

template <Number R>
std::optional<CastHit<R>> castShape(const Geometry<R>& moving, const Pose<R>& start, const Sweep<R>& sweep,
                                    const Geometry<R>& target, const Pose<R>& pose) {
    if (!isBoundedConvex(moving.kind)) return std::nullopt;
    if (target.kind == ShapeKind::Plane) return castOnPlane(moving, start, sweep, pose);
    const R reach = roughReachOf(moving) + roughReachOf(target) + max(sweep.separation, 0);
    const auto path = Path<R>::toward(pose, reach, start.position, sweep.direction, sweep.maxDistance);
    if (!path) return std::nullopt;
    const Cast<R> cast(moving, transposeTimes(pose.axes, start.axes), *path, sweep);
    const MaybeCastHit<R> hit = isSurface(target.kind) ? cast.onSurface(*target.cooked) : cast.onConvex(target);
    if (!hit) return std::nullopt;
    return CastHit<R>{path->skipped + hit->distance,
                      pose.position + pose.axes * hit->point,
                      pose.axes * hit->normal,
                      pose.axes * hit->faceNormal,
                      hit->separation,
                      hit->distance == 0 && hit->separation < R(-arrival)};
}

#define SAMESTEP_INSTANTIATE(R)                                                                       \
    template std::optional<CastHit<R>> castShape(const Geometry<R>&, const Pose<R>&, const Sweep<R>&, \
                                                 const Geometry<R>&, const Pose<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
