#include "solver/src/soft/swarm.hpp"

namespace samestep::solver {

template <Number R>
void Swarm<R>::predict() {
    --stepsLeft;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const Vec3<R> from = positions[i];
        positions[i] = from + ((from - previous[i]) * keep + gain);
        previous[i] = from;
    }
    for (Obstacle<R>& obstacle : obstacles) {
        obstacle.shift += obstacle.shiftPace;
        obstacle.turn += obstacle.turnPace;
    }
}

template <Number R>
R Swarm<R>::mobilityOf(const Grip<R>& grip, const Vec3<R>& direction) const {
    if (!yields(grip)) return 0;
    const Obstacle<R>& obstacle = obstacles[grip.obstacle];
    const Vec3<R> lever = cross(grip.arm, direction);
    const R sum = dot(direction, scaled(direction, obstacle.mobility)) + dot(lever, obstacle.turning * lever);
    return clamp(sum, 0, 500'000'000);
}

template <Number R>
void Swarm<R>::push(const Grip<R>& grip, const Vec3<R>& by) {
    if (grip.obstacle == none) return;
    Obstacle<R>& obstacle = obstacles[grip.obstacle];
    obstacle.taken += by;
    if (!obstacle.yields) return;
    const Vec3<R> shift = scaled(by, obstacle.mobility), turn = obstacle.turning * cross(grip.arm, by);
    obstacle.shift += shift;
    obstacle.shiftPace += shift;
    obstacle.turn += turn;
    obstacle.turnPace += turn;
}

template <Number R>
void Swarm<R>::collide() {
    for (const ParticleContact<R>& contact : contacts) {
        const Grip<R>& grip = contact.grip;
        Vec3<R>& position = positions[contact.particle];
        const R depth = contact.standoff - dot(position - at(grip), contact.normal);
        if (depth <= 0) continue;

        Vec3<R> slip = position - previous[contact.particle] - grip.pace;
        if (yields(grip))
            slip -= obstacles[grip.obstacle].shiftPace + cross(obstacles[grip.obstacle].turnPace, grip.arm);
        slip = (slip - contact.normal * dot(slip, contact.normal)) * contact.slipShare;
        const R lift = depth * contact.share, most = lift * contact.friction;
        if (squared(slip) > squared(most)) slip = unit(slip) * most;
        const Vec3<R> move = contact.normal * lift - slip;
        position += move;
        push(grip, -move);
    }
}

template struct Swarm<Fixed>;
template struct Swarm<Float>;

}  // namespace samestep::solver
