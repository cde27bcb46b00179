#include "solver/src/soft/particle_set.hpp"

namespace samestep::solver {

template <Number R>
void ParticleSet<R>::predict() {
    --stepsLeft;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const Vec3<R> from = positions[i];
        positions[i] = from + ((from - previous[i]) * dampingFactor + displacementChange);
        previous[i] = from;
    }
    for (Obstacle<R>& obstacle : obstacles) {
        obstacle.shift += obstacle.shiftPerStep;
        obstacle.turn += obstacle.turnPerStep;
    }
}

template <Number R>
R ParticleSet<R>::inverseMassAt(const Anchor<R>& anchor, const Vec3<R>& direction) const {
    if (!yields(anchor)) return 0;
    const Obstacle<R>& obstacle = obstacles[anchor.obstacle];
    const Vec3<R> lever = cross(anchor.arm, direction);
    const R sum = dot(direction, scaled(direction, obstacle.inverseMass)) + dot(lever, obstacle.inverseInertia * lever);
    return clamp(sum, 0, 500'000'000);
}

template <Number R>
void ParticleSet<R>::push(const Anchor<R>& anchor, const Vec3<R>& by) {
    if (anchor.obstacle == none) return;
    Obstacle<R>& obstacle = obstacles[anchor.obstacle];
    obstacle.taken += by;
    if (!obstacle.yields) return;
    const Vec3<R> shift = scaled(by, obstacle.inverseMass), turn = obstacle.inverseInertia * cross(anchor.arm, by);
    obstacle.shift += shift;
    obstacle.shiftPerStep += shift;
    obstacle.turn += turn;
    obstacle.turnPerStep += turn;
}

template <Number R>
std::optional<Vec3<R>> ParticleSet<R>::resolve(const ParticleContact<R>& contact, const Vec3<R>& from,
                                               const Vec3<R>& to) {
    const Anchor<R>& anchor = contact.anchor;
    const R depth = contact.standoff - dot(to - at(anchor), contact.normal);
    if (depth <= 0) return std::nullopt;
    Vec3<R> slip = to - from - anchor.displacement;
    if (yields(anchor))
        slip -= obstacles[anchor.obstacle].shiftPerStep + cross(obstacles[anchor.obstacle].turnPerStep, anchor.arm);
    slip = (slip - contact.normal * dot(slip, contact.normal)) * contact.slipShare;
    const R lift = depth * contact.share, most = lift * contact.friction;
    if (squared(slip) > squared(most)) slip = unit(slip) * most;
    const Vec3<R> move = contact.normal * lift - slip;
    push(anchor, -move);
    return move;
}

template <Number R>
void ParticleSet<R>::collide() {
    for (const ElementContact<R>& each : elementContacts) {
        const auto& particles = each.particles;
        const auto& weights = each.weights;
        // From the first particle, since the weights' rounding would show far from the origin.
        const auto pointOf = [&](const std::vector<Vec3<R>>& all) {
            const Vec3<R>& first = all[particles[0]];
            return first + (all[particles[1]] - first) * weights[1] + (all[particles[2]] - first) * weights[2];
        };
        const auto move = resolve(each.contact, pointOf(previous), pointOf(positions));
        for (std::size_t i = 0; i < 3 && move; ++i) positions[particles[i]] += *move * weights[i];
    }
    for (const ParticleContact<R>& contact : contacts) {
        Vec3<R>& position = positions[contact.particle];
        if (const auto move = resolve(contact, previous[contact.particle], position)) position += *move;
    }
}

template struct ParticleSet<Fixed>;
template struct ParticleSet<Float>;

}  // namespace samestep::solver
