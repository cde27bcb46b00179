#include "core/src/features/characters/walker.hpp"

namespace samestep::core {
namespace {

using solver::unit;

constexpr int mostCasts = 8;
/// A stride is half the radius, so that it meets one stair at a time. At speeds that need more, they get longer.
constexpr int mostStrides = 32;

constexpr auto anything = [](std::uint32_t /*collider*/) { return true; };

/// The level `heading`, raised or lowered onto the plane with the normal `slope`.
template <Number R>
Vec3<R> onto(const Vec3<R>& slope, const Vec3<R>& heading) {
    return {heading.x, -dot(slope, heading) / slope.y, heading.z};
}

/// The level normals that bound the headings of what keeps to `slope`.
template <Number R>
Planes<R> seenFromAbove(const Planes<R>& planes, const Vec3<R>& slope) {
    Planes<R> result;
    for (const Vec3<R>& normal : planes.normals()) result.add(unit(level(normal - slope * (normal.y / slope.y))));
    return result;
}

}  // namespace

/// After each hit it asks `stops(hit, feet, onward)`, where `onward` is what the surfaces leave of the direction.
template <Number R>
template <class Stops>
Vec3<R> Walker<R>::slideUntil(Vec3<R> from, const Vec3<R>& travel, ColliderTest accepts, const Stops& stops) {
    const Vec3<R> wish = unit(travel);
    Vec3<R> onward = wish;
    R remaining = length(travel);
    Planes<R> planes;
    for (int casts = 0; casts < mostCasts; ++casts) {
        const R pace = length(onward), distance = remaining * pace;
        if (distance < shortestMove<R>) break;
        const Vec3<R> direction = unit(onward);
        const auto hit = around_.cast(from, direction, distance, accepts);
        from += direction * (hit ? hit->distance : distance);
        if (!hit) break;
        remaining -= hit->distance / pace;
        if (hit->distance > skin<R>) planes.clear();
        planes.add(hit->normal);
        onward = planes.allowed(wish);
        if (stops(*hit, from, onward)) break;
    }
    return from;
}

template <Number R>
void Walker<R>::slide(const Vec3<R>& travel, ColliderTest accepts) {
    feet = slideUntil(feet, travel, accepts, [](const auto&...) { return false; });
}

/// Keeps its level pace over what is walkable, starting along `slope`, and takes all else for an upright wall.
template <Number R>
typename Walker<R>::Advance Walker<R>::advance(const Vec3<R>& from, const Vec3<R>& travel, Vec3<R> slope) {
    const Vec3<R> wish = unit(travel);
    Advance result{from};
    R remaining = length(travel);
    Planes<R> planes;
    for (int casts = 0; casts < mostCasts; ++casts) {
        const Vec3<R> onward = onto(slope, result.walls.allowed(wish));
        const R pace = length(onward), distance = remaining * pace;
        if (distance < shortestMove<R>) break;
        const Vec3<R> direction = unit(onward);
        const auto hit = around_.cast(result.feet, direction, distance);
        result.feet += direction * (hit ? hit->distance : distance);
        if (!hit) break;
        remaining -= hit->distance / pace;
        if (hit->distance > skin<R>) planes.clear();
        if (isWalkable(hit->normal)) {
            slope = hit->normal;
        } else {
            planes.add(hit->normal);
            if (!result.obstacle) result.obstacle = hit;
        }
        result.walls = seenFromAbove(planes, slope);
    }
    return result;
}

template <Number R>
Vec3<R> Walker<R>::lifted(const Vec3<R>& from, R distance) {
    // What leaves it less than half of its climb is a ceiling. It glances off the rest.
    return slideUntil(from, {0, distance, 0}, anything,
                      [](const auto&, const auto&, const Vec3<R>& onward) { return onward.y < R(0.5); });
}

template <Number R>
bool Walker<R>::rise(R distance) {
    const R from = feet.y;
    feet = lifted(feet, distance);
    return feet.y - from >= half(distance) - shortestMove<R>;
}

/// Above the footing: either straight up or from its slope, whichever is less.
template <Number R>
R Walker<R>::heightOf(const Vec3<R>& point) const {
    const Vec3<R> offset = point - footing->point;
    const R fromSlope = dot(offset, footing->normal) / footing->normal.y;
    return abs(fromSlope) < abs(offset.y) ? fromSlope : offset.y;
}

/// The round foot meets the edge of a stair at a steep angle, and may stand there all the same. It does not cling to
/// the edge of a drop that it is walking off.
template <Number R>
bool Walker<R>::canPerch(const SweepHit<R>& hit, const Vec3<R>& at, const Vec3<R>& stride) {
    const R reach = character_.stepHeight + 2 * skin<R>;
    return isWalkable(hit.faceNormal) && heightOf(hit.point) <= reach &&
           (dot(hit.normal, stride) <= 0 || around_.hasFloorUnder(at, reach));
}

/// `stride` is the one that it has just taken from its footing, or null in the air.
template <Number R>
typename Walker<R>::Landing Walker<R>::descend(const Vec3<R>& from, R distance, const Vec3<R>* stride) {
    Landing landing;
    const auto lands = [&](const SweepHit<R>& hit, const Vec3<R>& at, const Vec3<R>& onward) {
        if (isWalkable(hit.normal) || (stride != nullptr && canPerch(hit, at, *stride))) {
            landing.footing = {hit.collider, hit.point, isWalkable(hit.faceNormal) ? hit.faceNormal : hit.normal};
        } else if (const Vec3<R> support = unit(onward + Vec3<R>{0, 1, 0}); isWalkable(support)) {
            // Steep sides that hold it between them are ground too, or it could never jump out of a funnel.
            landing.footing = {hit.collider, at, support};
        }
        return landing.footing.has_value();
    };
    landing.feet = slideUntil(from, {0, -distance, 0}, anything, lands);
    return landing;
}

template <Number R>
void Walker<R>::fall(R distance) {
    const Landing landing = descend(feet, distance, nullptr);
    feet = landing.feet;
    footing = landing.footing;
}

template <Number R>
std::optional<Footing<R>> Walker<R>::groundWithin(R distance) {
    return descend(feet, distance, nullptr).footing;
}

/// A body lighter than the character is pushed, and is stepped on only once a push has failed to move it.
template <Number R>
bool Walker<R>::givesWay(const SweepHit<R>& obstacle, R walked) const {
    constexpr R leastAcceleration = 3;
    const State<R>& state = around_.state();
    const std::uint32_t body = around_.bodyOf(obstacle.collider);
    if (around_.motionOf(obstacle.collider) != Motion::Dynamic || body == around_.bodyOf(footing->collider) ||
        state.massProperties[body].mass >= state.massProperties[character_.body].mass)
        return false;
    const R retreat =
        dot(character_.groundVelocity - frame().toOwn(state.bodyStates[body].velocity), unit(level(obstacle.normal)));
    return walked + obstacle.distance > half(solver::contactMargin<R>) ||
           retreat * state.globals().tickRate > leastAcceleration;
}

/// Up, forward and down again. Gives nothing unless that gets it farther than `otherwise`.
template <Number R>
std::optional<typename Walker<R>::Landing> Walker<R>::stepUp(const Vec3<R>& stride, const Vec3<R>& otherwise) {
    const Vec3<R> heading = unit(stride), up{0, 1, 0};
    const R reach = character_.stepHeight + 2 * skin<R>, worthwhile = timesPowerOfTwo(length(stride), -5);
    const auto gains = [&](const Vec3<R>& end) { return dot(end - otherwise, heading) > worthwhile; };
    const Vec3<R> ahead = advance(lifted(feet, reach), stride, up).feet;
    if (!gains(ahead)) return std::nullopt;
    const R drop = ahead.y - feet.y + reach;
    const Landing landing = descend(ahead, drop, &stride);
    if (landing.footing && heightOf(landing.footing->point) <= reach && gains(landing.feet)) return landing;

    // A riser that leans back offers no edge to perch on. It may be climbed if its top is in reach.
    const Vec3<R> farther = advance(ahead, heading * around_.radius(), up).feet;
    const auto top = around_.cast(farther, -up, drop), riser = around_.cast(ahead, -up, drop);
    if (!top || !riser || !isWalkable(top->faceNormal) || heightOf(top->point) > reach ||
        top->point.y <= riser->point.y)
        return std::nullopt;
    return Landing{ahead - up * riser->distance, footing};
}

template <Number R>
void Walker<R>::takeStride(const Vec3<R>& stride, R walked) {
    const Advance plain = advance(feet, stride, footing->normal);
    if (plain.obstacle && character_.stepHeight > 0 &&
        !isCharacter(around_.state(), around_.bodyOf(plain.obstacle->collider)) && !givesWay(*plain.obstacle, walked)) {
        if (const auto landing = stepUp(stride, plain.feet)) {
            feet = landing->feet;
            footing = landing->footing;
            return;
        }
    }
    for (const Vec3<R>& wall : plain.walls.normals()) walls.add(wall);

    const R cosine = character_.leastNormalY;
    const R reach = character_.stepHeight + length(stride) * sqrt(1 - cosine * cosine) / cosine + 2 * skin<R>;
    const Landing landing = descend(plain.feet, max(plain.feet.y - feet.y, 0) + reach, &stride);
    const bool holds = landing.footing && heightOf(landing.footing->point) >= -reach;
    feet = holds ? landing.feet : plain.feet;
    footing = holds ? landing.footing : std::nullopt;
}

template <Number R>
void Walker<R>::walk(const Vec3<R>& travel) {
    const R distance = length(travel);
    const auto strides = static_cast<int>(floorToInt(min(2 * distance / around_.radius(), mostStrides - 1))) + 1;
    int taken = 0;
    for (; taken < strides && footing; ++taken) takeStride(travel / R(strides), distance * taken / strides);
    if (taken == strides) return;
    const Advance rest = advance(feet, travel * R(strides - taken) / R(strides), {0, 1, 0});
    feet = rest.feet;
    for (const Vec3<R>& wall : rest.walls.normals()) walls.add(wall);
}

#define SAMESTEP_INSTANTIATE(R)                                   \
    template void Walker<R>::walk(const Vec3<R>&);                \
    template bool Walker<R>::rise(R);                             \
    template void Walker<R>::fall(R);                             \
    template void Walker<R>::slide(const Vec3<R>&, ColliderTest); \
    template std::optional<Footing<R>> Walker<R>::groundWithin(R);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
