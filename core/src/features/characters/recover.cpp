// Getting a character out of what it overlaps. Static bodies have the last word: nothing presses it through a wall.
#include "core/src/features/characters/walker.hpp"

#include "support/containers.hpp"

namespace samestep::core {
namespace {

constexpr int mostRounds = 4, sweeps = 8;
/// Metres. The solver lets what leans on a character sink in a little, which must not nudge it along.
constexpr double leaningDepth = 0.005;
/// The search for a free place starts at half the radius, and goes a third farther this many times.
constexpr int escapeRings = 18;

}  // namespace

/// A move that satisfies all the planes, by projecting on each in turn. Zero if none is overlapped.
template <Number R>
Vec3<R> Walker<R>::wayOut(std::span<const Nearby<R>> touching, bool yieldsToBodies) const {
    const State<R>& state = around_.state();
    Vec3<R> move;
    const auto leave = [&](const Nearby<R>& other) {
        R depth = other.separation < half(skin<R>) ? skin<R> - other.separation : min(skin<R> - other.separation, 0);
        if (isWalkable(other.normal)) {
            // Straight up, or it would creep down a slope.
            move.y += max(depth - dot(move, other.normal), 0) / other.normal.y;
            return;
        }
        if (around_.motionOf(other.collider) == Motion::Dynamic) {
            // The solver moves the body out by the rest.
            const R mass = state.massProperties[around_.bodyOf(other.collider)].mass;
            depth =
                (-other.separation - R(leaningDepth)) * (mass / (mass + state.massProperties[character_.body].mass));
            if (!yieldsToBodies || depth <= 0) return;
        }
        move += other.normal * max(depth - dot(move, other.normal), 0);
    };
    for (int sweep = 0; sweep < sweeps && (sweep == 0 || move != Vec3<R>{}); ++sweep) {
        for (const bool statics : {false, true}) {
            for (const Nearby<R>& other : touching) {
                if ((around_.motionOf(other.collider) == Motion::Static) == statics) leave(other);
            }
        }
    }
    return move;
}

template <Number R>
bool Walker<R>::isStuckIn(const Nearby<R>& other) const {
    const Motion motion = around_.motionOf(other.collider);
    const R bearable = timesPowerOfTwo(around_.radius(), motion == Motion::Static ? -4 : 0);
    const State<R>& state = around_.state();
    return other.separation < -bearable &&
           (motion != Motion::Dynamic ||
            state.massProperties[around_.bodyOf(other.collider)].mass >= state.massProperties[character_.body].mass);
}

/// Goes to the nearest free place above or beside it that no other static collider cuts off.
template <Number R>
bool Walker<R>::escape() {
    small_vector<std::uint32_t, 16> traps;
    for (const Nearby<R>& other : around_.touching(feet)) {
        if (isStuckIn(other)) traps.push_back(other.collider);
    }
    if (traps.empty()) return false;
    const auto isBarrier = [&](std::uint32_t collider) {
        return around_.motionOf(collider) == Motion::Static &&
               std::find(traps.begin(), traps.end(), collider) == traps.end();
    };
    const auto isOverlap = [](const Nearby<R>& other) { return other.separation < -skin<R>; };
    constexpr R slant = R(0.70710678118654752);
    static constexpr std::array<Vec3<R>, 9> directions{{{0, 1, 0},
                                                        {1, 0, 0},
                                                        {-1, 0, 0},
                                                        {0, 0, 1},
                                                        {0, 0, -1},
                                                        {slant, 0, slant},
                                                        {-slant, 0, slant},
                                                        {slant, 0, -slant},
                                                        {-slant, 0, -slant}}};
    R distance = half(around_.radius());
    for (int ring = 0; ring < escapeRings; ++ring, distance += distance / 3) {
        for (const Vec3<R>& direction : directions) {
            if (dot(around_.unlocked(direction), direction) < R(0.999)) continue;
            const auto touching = around_.touching(feet + direction * distance);
            if (std::any_of(touching.begin(), touching.end(), isOverlap) ||
                around_.cast(feet, direction, distance, isBarrier))
                continue;
            feet += direction * distance;
            return true;
        }
    }
    return false;
}

template <Number R>
bool Walker<R>::recover() {
    const Vec3<R> start = feet;
    const auto isStatic = [&](std::uint32_t collider) { return around_.motionOf(collider) == Motion::Static; };
    for (int round = 0; round < mostRounds; ++round) {
        const auto touching = around_.touching(feet);
        const Vec3<R> move = around_.unlocked(wayOut(touching, round == 0));
        if (move == Vec3<R>{} &&
            std::none_of(touching.begin(), touching.end(), [&](const Nearby<R>& other) { return isStuckIn(other); }))
            return length(feet - start) > around_.radius();
        slide(move, isStatic);
    }
    return escape() || length(feet - start) > around_.radius();
}

template bool Walker<Fixed>::recover();
template bool Walker<Float>::recover();

}  // namespace samestep::core
