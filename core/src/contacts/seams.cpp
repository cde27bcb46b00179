// A patch leans away from one of the ground's faces, over its edge. If a short ray finds that a neighbour carries the
// face on in that direction, the edge is not there. Nothing is prepared, so it holds however the corners line up.
#include "core/src/contacts/seams.hpp"

#include "core/src/bodies/pair_rules.hpp"
#include "solver/src/collision/ray.hpp"
#include "solver/src/collision/surface.hpp"

namespace samestep::core {
namespace {

using solver::Convex;
using solver::Patch;
using solver::PatchPoint;
using solver::squared;

/// Metres. Gaps and steps below this count as flush.
constexpr double flush = 0.003;
/// Metres. A body that reaches no deeper under a face is on top of it.
constexpr double sunk = 0.015;
/// Metres. The contact margin and a little more: how far from a ghost its true contact may lie.
constexpr double nearby = 0.03;
/// The sine of a lean that would not be felt at any speed.
constexpr double upright = 0x1p-15;
/// The cosines of 0.8 and 2.5 degrees.
constexpr double coplanar = 0.9999, aligned = 0.999;

/// A patch of `mover`, as it is `placed`, on `ground`.
template <Number R>
class Seam {
public:
    Seam(const Simulation<R>& sim, std::uint32_t mover, const ColliderCache<R>& placed, std::uint32_t ground,
         Patch<R>& patch, ScenerySearch& scenery)
        : sim_(sim),
          moverSlot_(mover),
          groundSlot_(ground),
          mover_(placed),
          ground_(sim.caches.colliders[ground]),
          convex_(mover_.geometry, &mover_.pose),
          patch_(patch),
          scenery_(scenery) {}

    /// The points of the patch lie within `reach` of the ground.
    Smoothing smooth(R reach) {
        if (isSurface(ground_.geometry.kind)) {
            tryTriangles(reach);
        } else if (mayHaveNeighbours()) {
            const Convex<R> ground(ground_.geometry, &ground_.pose);
            const Vec3<R> center = convex_.center(), first = onGround(patch_.points[0]);
            ground.forEachNormal(first, [&](const Vec3<R>& normal) {
                if (dot(center - first, normal) > 0 && leansFrom(normal)) tryFace(normal, ground.support(normal));
            });
        }
        if (!best_) return {};
        flatten(*best_);
        return {true, best_->fleeting};
    }

private:
    struct Face {
        Vec3<R> normal, point;
        /// How far the mover reaches under it.
        R depth;
        /// Whether the neighbour lies in the same plane, rather than making a crease.
        bool level = false;
        bool fleeting = false;
    };

    Vec3<R> onGround(const PatchPoint<R>& point) const {
        return mover_.pose.position + point.position + patch_.normal * point.separation;
    }
    Vec3<R> leanFrom(const Vec3<R>& normal) const { return normal * dot(patch_.normal, normal) - patch_.normal; }
    bool leansFrom(const Vec3<R>& normal) const {
        return dot(patch_.normal, normal) < R(0.5) && squared(leanFrom(normal)) > squared(R(upright));
    }

    /// Most contacts on a compound are nowhere near a second part of it.
    bool mayHaveNeighbours() const {
        const Caches<R>& caches = sim_.caches;
        const BodyCache<R>& body = caches.bodies[caches.broadPhase[groundSlot_].body];
        if (body.motion != Motion::Dynamic) return true;
        const R reach = max(convex_.innerRadius(), R(sunk)) + R(3 * flush);
        for (std::uint32_t at = body.firstCollider; at != none; at = caches.colliders[at].next) {
            const ColliderCache<R>& other = caches.colliders[at];
            if (at == groundSlot_) continue;
            if (other.geometry.kind != solver::ShapeKind::Box) return true;
            for (const PatchPoint<R>& point : pointsOf(patch_)) {
                const Vec3<R> local = transposeTimes(other.pose.axes, onGround(point) - other.pose.position);
                if (maxComponent(abs(local) - other.geometry.extent) < reach) return true;
            }
        }
        return false;
    }

    /// The other parts of a dynamic body, or else all that is not dynamic.
    template <class Visit>
    void forEachNeighbour(const Vec3<R>& point, const Visit& visit) const {
        const Caches<R>& caches = sim_.caches;
        const BroadPhase& proxies = caches.broadPhase;
        const std::uint32_t body = proxies[groundSlot_].body;
        const IntBox box = solver::toGrid(solver::Bounds<R>{point, point});
        const auto offer = [&](std::uint32_t other) {
            if (other != groundSlot_ && !proxies[other].isTrigger &&
                filtersAgree(sim_.state, sim_.state.colliders[moverSlot_], sim_.state.colliders[other]))
                visit(other);
        };
        if (caches.bodies[body].motion == Motion::Dynamic) {
            for (std::uint32_t at = caches.bodies[body].firstCollider; at != none; at = caches.colliders[at].next) {
                if (overlap(proxies[at].tight, box)) offer(at);
            }
            return;
        }
        scenery_.forEachIn(proxies, box, offer);
    }

    void tryTriangles(R reach) {
        const solver::Pose<R>& frame = ground_.pose;
        for (const PatchPoint<R>& point : pointsOf(patch_)) {
            bool alone = true;
            forEachNeighbour(onGround(point), [&](std::uint32_t) { alone = false; });
            if (alone) continue;
            const Vec3<R> place = transposeTimes(frame.axes, onGround(point) - frame.position);
            anyFacetIn(*ground_.geometry.cooked, solver::widened<R>({place, place}, reach),
                       [&](const solver::Facet<R>& facet) {
                           const Vec3<R> normal = frame.axes * facet.normal;
                           if (leansFrom(normal) && squared(nearestOnFacet(facet, place) - place) < squared(reach))
                               tryFace(normal, frame.position + frame.axes * facet.corners[0]);
                           return false;
                       });
        }
    }

    /// Whether a neighbour carries `face` on at `point`, and rises past the patch's plane.
    bool goesOn(Face& face, const Vec3<R>& point, const Vec3<R>& onward) const {
        const Vec3<R> origin = point + face.normal * (dot(face.point - point, face.normal) + R(flush));
        bool found = false;
        forEachNeighbour(origin, [&](std::uint32_t slot) {
            const ColliderCache<R>& other = sim_.caches.colliders[slot];
            const auto hit = solver::castRay(other.geometry, other.pose, origin, -face.normal, R(2 * flush));
            if (!hit || dot(hit->normal, face.normal) < R(0.5) || dot(hit->normal + patch_.normal, onward) >= 0) return;
            const Proxy& own = sim_.caches.broadPhase[groundSlot_];
            const Proxy& proxy = sim_.caches.broadPhase[slot];
            found = true;
            face.level |= dot(hit->normal, face.normal) > R(coplanar);
            face.fleeting |= proxy.body != own.body && !(proxy.isStatic && own.isStatic);
        });
        return found;
    }

    void tryFace(const Vec3<R>& normal, const Vec3<R>& onFace) {
        if (dot(convex_.center() - onFace, normal) <= 0) return;
        Face face{normal, onFace, dot(onFace - convex_.support(-normal), normal) + convex_.radius()};
        if (best_ && best_->depth <= face.depth) return;
        const Vec3<R> onward = solver::unit(leanFrom(normal));
        if (face.depth <= R(sunk) ? hidesAny(face, onward) : hidesAll(face, onward)) best_ = face;
    }

    /// The probes go a little to each side, so that they cannot both follow another seam.
    bool hidesAny(Face& face, const Vec3<R>& onward) const {
        const Vec3<R> aside = cross(face.normal, onward) * R(flush);
        for (const PatchPoint<R>& point : pointsOf(patch_)) {
            if (dot(face.point - onGround(point), face.normal) > R(sunk)) continue;
            const Vec3<R> ahead = onGround(point) + onward * R(flush);
            if (goesOn(face, ahead + aside, onward) || goesOn(face, ahead - aside, onward)) return true;
        }
        return false;
    }

    /// A body that is deep under the face may be in a pit, whose walls are real.
    bool hidesAll(Face& face, const Vec3<R>& onward) const {
        if (face.depth > convex_.innerRadius()) return false;
        Vec3<R> sum;
        for (const PatchPoint<R>& point : pointsOf(patch_)) sum += onGround(point) - face.point;
        const Vec3<R> middle = face.point + sum / patch_.count;
        for (const PatchPoint<R>& point : pointsOf(patch_)) {
            const Vec3<R> inward = solver::unit(middle - onGround(point));
            if (!goesOn(face, onGround(point) + (onward + half(inward)) * R(flush), onward)) return false;
        }
        return goesOn(face, middle + onward * R(flush), onward);
    }

    Patch<R> onPlaneOf(const Face& face) const {
        const Vec3<R> across = perpendicular(face.normal);
        const solver::Pose<R> plane{face.point, {across, face.normal, cross(across, face.normal)}};
        solver::Collision<R> found;
        solver::collide(mover_.geometry, mover_.pose, {solver::ShapeKind::Plane}, plane, solver::contactMargin<R>,
                        found);
        return found.count > 0 ? found.patches[0] : Patch<R>{};
    }

    /// Of a body that lies on a line, the places on it that are nearest to the ghost's points.
    Patch<R> alongLine(const PatchPoint<R>& first, const PatchPoint<R>& last) const {
        const Vec3<R> line = last.position - first.position;
        Patch<R> result = patch_;
        for (PatchPoint<R>& point : pointsOf(result)) {
            const R share = clamp(solver::ratio(wideDot(point.position - first.position, line), squared(line)), 0, 1);
            point = {first.position + line * share, first.separation + (last.separation - first.separation) * share};
        }
        return result;
    }

    /// Takes the points that the mover has on the face's plane, where they are near the ghost. Farther off, either the
    /// neighbour bears the mover or nothing does.
    void flatten(const Face& face) {
        Patch<R> whole = face.level ? onPlaneOf(face) : Patch<R>{};
        // A plank across the seam has its corners far away, and rests on the points that it had.
        if (whole.count > 2 && dot(patch_.normal, face.normal) < R(-aligned)) {
            patch_.normal = -face.normal;
            return;
        }
        if (whole.count == 2) whole = alongLine(whole.points[0], whole.points[1]);
        Patch<R> flat{-face.normal};
        for (const PatchPoint<R>& point : pointsOf(whole)) {
            const auto isNear = [&](const PatchPoint<R>& ghost) {
                const Vec3<R> apart = mover_.pose.position + point.position - onGround(ghost);
                return squared(cross(apart, face.normal)) < squared(R(nearby));
            };
            if (std::any_of(patch_.points.begin(), patch_.points.begin() + patch_.count, isNear))
                flat.points[flat.count++] = point;
        }
        patch_ = flat;
    }

    const Simulation<R>& sim_;
    std::uint32_t moverSlot_, groundSlot_;
    const ColliderCache<R>& mover_;
    const ColliderCache<R>& ground_;
    Convex<R> convex_;
    Patch<R>& patch_;
    ScenerySearch& scenery_;
    /// Of the faces whose edges are hidden, the one that the mover is least deep in.
    std::optional<Face> best_;
};

/// Gives the patch as the other collider has it. `offset` runs from the one's position to the other's.
template <Number R>
void turnRound(Patch<R>& patch, const Vec3<R>& offset) {
    for (PatchPoint<R>& point : pointsOf(patch)) point.position += patch.normal * point.separation - offset;
    patch.normal = -patch.normal;
}

template <Number R>
bool mayHaveSeams(const Caches<R>& caches, std::uint32_t collider) {
    const BodyCache<R>& body = caches.bodies[caches.broadPhase[collider].body];
    const solver::ShapeKind kind = caches.colliders[collider].geometry.kind;
    return kind > solver::ShapeKind::Capsule && kind != solver::ShapeKind::Plane &&
           (body.motion != Motion::Dynamic || body.firstCollider != collider ||
            caches.colliders[collider].next != none);
}

/// At a corner, the first face that a patch is turned to may be hidden as well.
template <Number R>
Smoothing smoothOn(const Simulation<R>& sim, std::uint32_t mover, const ColliderCache<R>& placed, std::uint32_t ground,
                   Patch<R>& patch, ScenerySearch& scenery) {
    Smoothing result;
    for (int round = 0; round < 2 && patch.count > 0; ++round) {
        const Smoothing more =
            Seam<R>(sim, mover, placed, ground, patch, scenery).smooth(round == 0 ? R(flush) : R(nearby));
        if (!more.changed) break;
        result = {true, result.fleeting || more.fleeting};
    }
    return result;
}

}  // namespace

template <Number R>
Smoothing smoothSeams(const Simulation<R>& sim, const PairRecord& pair, Patch<R>& patch, ScenerySearch& scenery) {
    const Caches<R>& caches = sim.caches;
    if (mayHaveSeams(caches, pair.b)) {
        const Smoothing result = smoothOn(sim, pair.a, caches.colliders[pair.a], pair.b, patch, scenery);
        if (result.changed) return result;
    }
    if (!mayHaveSeams(caches, pair.a) || !isBoundedConvex(caches.colliders[pair.b].geometry.kind)) return {};
    const Vec3<R> offset = caches.colliders[pair.b].pose.position - caches.colliders[pair.a].pose.position;
    Patch<R> turned = patch;
    turnRound(turned, offset);
    const Smoothing result = smoothOn(sim, pair.b, caches.colliders[pair.b], pair.a, turned, scenery);
    if (result.changed) turnRound(patch = turned, -offset);
    return result;
}

template <Number R>
void smoothSeamsAhead(const Simulation<R>& sim, const PairRecord& pair, const ColliderCache<R>& placed, Patch<R>& patch,
                      ScenerySearch& scenery) {
    if (mayHaveSeams(sim.caches, pair.b)) smoothOn(sim, pair.a, placed, pair.b, patch, scenery);
}

#define SAMESTEP_INSTANTIATE(R)                                                                                 \
    template Smoothing smoothSeams(const Simulation<R>&, const PairRecord&, Patch<R>&, ScenerySearch&);         \
    template void smoothSeamsAhead(const Simulation<R>&, const PairRecord&, const ColliderCache<R>&, Patch<R>&, \
                                   ScenerySearch&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
