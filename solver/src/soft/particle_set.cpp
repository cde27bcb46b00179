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
void ParticleSet<R>::collide() {
    for (const ParticleContact<R>& contact : contacts) {
        const Anchor<R>& anchor = contact.anchor;
        Vec3<R>& position = positions[contact.particle];
        const R depth = contact.standoff - dot(position - at(anchor), contact.normal);
        if (depth <= 0) continue;

        Vec3<R> slip = position - previous[contact.particle] - anchor.displacement;
        if (yields(anchor))
            slip -= obstacles[anchor.obstacle].shiftPerStep + cross(obstacles[anchor.obstacle].turnPerStep, anchor.arm);
        slip = (slip - contact.normal * dot(slip, contact.normal)) * contact.slipShare;
        const R lift = depth * contact.share, most = lift * contact.friction;
        if (squared(slip) > squared(most)) slip = unit(slip) * most;
        const Vec3<R> move = contact.normal * lift - slip;
        position += move;
        push(anchor, -move);
    }
}

template struct ParticleSet<Fixed>;
template struct ParticleSet<Float>;

}  // namespace samestep::solver
