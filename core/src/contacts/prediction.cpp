#include "core/src/contacts/prediction.hpp"

#include "core/src/bodies/travel.hpp"
#include "core/src/contacts/seams.hpp"
#include "solver/src/collision/convex.hpp"
#include "solver/src/collision/ray.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

namespace {

/// How often a body is turned aside by a mesh within one tick, before the rest is left to continuous collision.
constexpr int mostDeflections = 4;
/// Metres. A body that would sink in less than this is not worth a prediction.
constexpr double deepestGraze = 0.005;
/// The cosine of 0.8 degrees.
constexpr double sameNormal = 0.9999;

/// How far a body goes in the tick if it meets nothing. One that is not falling yet is taken to have support.
template <Number R>
Vec3<R> forecastOf(const Simulation<R>& sim, std::uint32_t body) {
    const R tick = R(1) / sim.state.globals().tickRate;
    const Vec3<R>& velocity = sim.state.bodyStates[body].velocity;
    const Vec3<R> gain = sim.state.globals().gravity * (sim.state.massProperties[body].gravityFactor * tick);
    const bool falls =
        sim.caches.bodies[body].motion == Motion::Dynamic && wideDot(velocity, gain) > wideDot(gain, gain);
    // Four sub-steps, each at its final velocity, cover five eighths of the gain.
    return (falls ? velocity + gain * R(0.625) : velocity) * tick;
}

/// The rotation vector by which a prediction turns a body in the tick.
template <Number R>
Vec3<R> turnOf(const Simulation<R>& sim, std::uint32_t body) {
    // The solver reads a slender body's arms along its axes as they are now, where a turned arm would be far too long.
    if (!sim.caches.bodies[body].strikesByTurning() || isSlender(sim.state.massProperties[body])) return {};
    return sim.state.bodyStates[body].angularVelocity / sim.state.globals().tickRate;
}

template <Number R>
R deepestOf(const solver::Patch<R>& patch) {
    R deepest = solver::contactMargin<R>;
    for (int i = 0; i < patch.count; ++i) deepest = min(deepest, patch.points[i].separation);
    return deepest;
}

template <Number R>
std::span<solver::Patch<R>> patchesOf(solver::Collision<R>& collision) {
    return std::span(collision.patches).first(static_cast<std::size_t>(collision.count));
}

/// It works as seen from B's centre, which so stays where it is.
template <Number R>
class Prediction {
public:
    Prediction(const Simulation<R>& sim, const PairRecord& pair, const solver::Surface<R>& surface,
               PredictedManifolds<R>& predicted, ScenerySearch& scenery)
        : sim_(sim),
          pair_(pair),
          surface_(surface),
          predicted_(predicted),
          scenery_(scenery),
          bodyA_(sim.caches.broadPhase[pair.a].body),
          bodyB_(sim.caches.broadPhase[pair.b].body),
          massA_(sim.state.massProperties[bodyA_]),
          massB_(sim.caches.bodies[bodyB_].motion == Motion::Dynamic ? &sim.state.massProperties[bodyB_] : nullptr),
          a_(sim.caches.colliders[pair.a]),
          b_(sim.caches.colliders[pair.b]),
          sweepA_{sim.caches.bodies[bodyA_].position, forecastOf(sim, bodyA_) - forecastOf(sim, bodyB_),
                  turnOf(sim, bodyA_)},
          sweepB_{sim.caches.bodies[bodyB_].position, {}, turnOf(sim, bodyB_)},
          graze_(min(recycleDistance(massA_, massB_), R(deepestGraze))) {}

    void run(solver::Collision<R>& present) {
        if (isSurface(b_.geometry.kind)) return slideOverMesh(present);
        // A pair that touches, or lies face to face, has the contact that it needs.
        if (present.count > 0 &&
            (present.patches[0].count > 2 || deepestOf(present.patches[0]) <= timesPowerOfTwo(graze_, -2)))
            return;
        meetConvex(surface_.restitution > 0 ? timesPowerOfTwo(graze_, -3) : graze_);
        if (!predicted_.empty()) present.count = 0;
    }

private:
    const Vec3<R>& oneWayOf(std::uint32_t collider) const { return sim_.state.colliders[collider].oneWay; }

    void meetConvex(R depth) {
        const auto touch = findTouch<R>({a_, sweepA_, oneWayOf(pair_.a)}, {b_, sweepB_, oneWayOf(pair_.b)}, depth);
        if (!touch) return;
        ColliderCache<R> placed = a_;
        placed.pose = sweepA_.carry(a_.pose, touch->time);
        solver::collide(a_.geometry, placed.pose, b_.geometry, sweepB_.carry(b_.pose, touch->time),
                        solver::contactMargin<R>, found_);
        if (found_.count == 0) return;
        solver::Patch<R>& patch = found_.patches[0];
        if (sweepB_.turn == Vec3<R>{}) smoothSeamsAhead(sim_, pair_, placed, patch, scenery_);
        const Vec3<R> shift = sweepA_.shift * touch->time;
        if (patch.count == 0 || isHidden(patch, placed.pose.position, shift, touch->time)) return;
        add(patch, placed.pose.position, shift, sweepA_.turn * touch->time, sweepB_.turn * touch->time);
    }

    /// Whether something static is in the way. The side of the next floor tile is, for one.
    bool isHidden(const solver::Patch<R>& patch, const Vec3<R>& origin, const Vec3<R>& shift, R time) const {
        Vec3<R> middle;
        for (int i = 0; i < patch.count; ++i) middle += patch.points[i].position / patch.count;
        // A little inside of A, so that the ray clears what A slides on.
        const Vec3<R> from = origin - shift + middle * R(0.875), way = forecastOf(sim_, bodyA_) * time;
        const R distance = length(way);
        if (distance < R(deepestGraze)) return false;
        const BroadPhase& proxies = sim_.caches.broadPhase;
        bool hidden = false;
        const IntBox box = solver::toGrid(solver::Bounds<R>{min(from, from + way), max(from, from + way)});
        scenery_.forEachStaticIn(proxies, box, [&](std::uint32_t other) {
            const ColliderCache<R>& shape = sim_.caches.colliders[other];
            hidden = hidden || (other != pair_.b && !shape.oneWay && collidersMeet(sim_, pair_.a, other) &&
                                castRay(shape.geometry, shape.pose, from, normalized(way), distance).has_value());
        });
        return hidden;
    }

    /// Follows the body as the triangles turn it aside, without turning it.
    void slideOverMesh(solver::Collision<R>& present) {
        const BodySweep<R> still;
        ColliderCache<R> placed = a_;
        Vec3<R> rest = sweepA_.shift - cross(sweepB_.turn, sweepA_.start - sweepB_.start);
        R overlap = deflect(present, rest);
        for (int round = 0; round < mostDeflections; ++round) {
            const BodySweep<R> leg{sweepA_.start, rest};
            const auto touch =
                findTouch<R>({placed, leg, oneWayOf(pair_.a)}, {b_, still, oneWayOf(pair_.b)}, overlap + graze_);
            if (!touch) return;
            placed.pose.position += rest * touch->time;
            rest = rest * (1 - touch->time);
            found_.hint = 0;
            solver::collide(a_.geometry, placed.pose, b_.geometry, b_.pose, solver::contactMargin<R>, found_);
            const Vec3<R> shift = placed.pose.position - a_.pose.position;
            for (solver::Patch<R>& patch : patchesOf(found_)) {
                if (present.count + predicted_.size() == solver::maxPatches) return;
                smoothSeamsAhead(sim_, pair_, placed, patch, scenery_);
                // Past a crest, a plane may cut through where the body is now.
                const bool isAhead = deepestOf(patch) + dot(shift, patch.normal) > -overlap - graze_;
                if (patch.count > 0 && isAhead && !isKnown(patch.normal, present))
                    add(patch, placed.pose.position, shift, {}, {});
            }
            overlap = deflect(found_, rest);
        }
    }

    /// Takes out of `way` what leads into the patches that touch, and returns how deep the deepest is.
    R deflect(solver::Collision<R>& collision, Vec3<R>& way) const {
        R overlap = 0;
        for (const solver::Patch<R>& patch : patchesOf(collision)) {
            const R gap = deepestOf(patch);
            if (patch.count > 0) way -= patch.normal * max(dot(way, patch.normal) - max(gap, 0), 0);
            overlap = max(overlap, -gap);
        }
        return overlap;
    }

    bool isKnown(const Vec3<R>& normal, solver::Collision<R>& present) const {
        const auto isAlike = [&](const Vec3<R>& other) { return dot(normal, other) > R(sameNormal); };
        const auto patches = patchesOf(present);
        return std::any_of(patches.begin(), patches.end(),
                           [&](const solver::Patch<R>& each) { return isAlike(each.normal); }) ||
               std::any_of(predicted_.begin(), predicted_.end(),
                           [&](const auto& each) { return isAlike(fromWords(each.normal, 30)); });
    }

    /// The patch counts from `origin`, where A's collider is after its body has moved by `shift` and both have turned.
    void add(const solver::Patch<R>& patch, const Vec3<R>& origin, const Vec3<R>& shift, const Vec3<R>& turnA,
             const Vec3<R>& turnB) {
        const solver::ManifoldBody<R> sideA{&massA_, origin - sweepA_.start - shift},
            sideB{massB_, origin - sweepB_.start};
        solver::Manifold<R>& manifold = predicted_.emplace_back();
        makeManifold(patch, sideA, sideB, surface_, manifold);
        moveBackInTime(manifold, [&](int i) {
            const Vec3<R>& point = patch.points[i].position;
            // The solver takes a kinematic body's velocity at where A is now.
            const Vec3<R> armB = point + sideB.toPatch - (massB_ != nullptr ? Vec3<R>{} : shift);
            return dot(shift + cross(turnA, point + sideA.toPatch) - cross(turnB, armB), patch.normal);
        });
    }

    const Simulation<R>& sim_;
    PairRecord pair_;
    const solver::Surface<R>& surface_;
    PredictedManifolds<R>& predicted_;
    ScenerySearch& scenery_;
    std::uint32_t bodyA_, bodyB_;
    const solver::MassProperties<R>& massA_;
    /// Null unless B is dynamic.
    const solver::MassProperties<R>* massB_;
    const ColliderCache<R>& a_;
    const ColliderCache<R>& b_;
    BodySweep<R> sweepA_, sweepB_;
    /// How far the two may sink into each other unforeseen.
    R graze_;
    solver::Collision<R> found_;
};

}  // namespace

template <Number R>
R relativeTravel(const Simulation<R>& sim, std::uint32_t bodyA, std::uint32_t bodyB) {
    R travel = length(forecastOf(sim, bodyA) - forecastOf(sim, bodyB));
    for (const std::uint32_t body : {bodyA, bodyB}) {
        if (sim.caches.bodies[body].strikesByTurning())
            travel += swayBy(turnOf(sim, body), sim.caches.bodies[body].turnReach);
    }
    return travel;
}

template <Number R>
bool needsPrediction(const Simulation<R>& sim, std::uint32_t bodyA, std::uint32_t bodyB, R gap) {
    const BodyCache<R>& a = sim.caches.bodies[bodyA];
    const BodyCache<R>& b = sim.caches.bodies[bodyB];
    const auto limitOf = [&](std::uint32_t body) {
        return unforeseenTravel(sim.state.massProperties[body], a.bounces || b.bounces);
    };
    const R limit = b.motion == Motion::Dynamic ? min(limitOf(bodyA), limitOf(bodyB)) : limitOf(bodyA);
    return relativeTravel(sim, bodyA, bodyB) > max(limit, gap);
}

template <Number R>
void predictContacts(const Simulation<R>& sim, const PairRecord& pair, const solver::Surface<R>& surface,
                     solver::Collision<R>& present, PredictedManifolds<R>& predicted, ScenerySearch& scenery) {
    Prediction<R>(sim, pair, surface, predicted, scenery).run(present);
}

#define SAMESTEP_INSTANTIATE(R)                                                                       \
    template R relativeTravel(const Simulation<R>&, std::uint32_t, std::uint32_t);                    \
    template bool needsPrediction(const Simulation<R>&, std::uint32_t, std::uint32_t, R);             \
    template void predictContacts(const Simulation<R>&, const PairRecord&, const solver::Surface<R>&, \
                                  solver::Collision<R>&, PredictedManifolds<R>&, ScenerySearch&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
