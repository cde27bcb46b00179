// The particles of one soft body during a tick, and the rigid bodies that they touch.
//
// It is position-based dynamics in small steps (Macklin et al., "Small Steps in Physics Simulation", 2019): each
// sub-step moves the particles freely and corrects their positions once. Masses are in units of one particle's.
//
// The rigid solver has already run. A body is taken to reach its pose at its final velocity, and the particles push it
// off that course.
#pragma once

#include "solver/src/broad_phase/tree.hpp"
#include "solver/src/shapes/arithmetic.hpp"

#include <vector>

namespace samestep::solver {

template <Number R>
struct Obstacle {
    /// Whether it moves when it is pushed.
    bool yields = false;
    /// Its inverse mass along each axis, and its inverse inertia.
    Vec3<R> mobility;
    Mat3<R> turning{{}, {}, {}};
    /// How far it is off its course, and how that grows in a sub-step.
    Vec3<R> shift, turn, shiftPace, turnPace;
    /// The sum of the pushes, whether it yields or not.
    Vec3<R> taken;
};

/// A point of a rigid body or of the world.
template <Number R>
struct Grip {
    /// A place in `Swarm::obstacles`, or `none` unless the body is dynamic.
    std::uint32_t obstacle = none;
    /// Where it is at the end of the tick, how far it goes in a sub-step, and from the centre of mass to it.
    Vec3<R> point, pace, arm;
};

template <Number R>
struct ParticleContact {
    std::uint32_t particle = 0;
    Grip<R> grip;
    /// Toward the particle.
    Vec3<R> normal;
    R friction;
    /// How far the particle's centre keeps from the plane.
    R standoff;
    /// The particle's share of a correction along the normal, and of one across it.
    R share = 1, slipShare = 1;
};

template <Number R>
struct Swarm {
    /// Moves everything on by a sub-step, freely.
    void predict();
    void collide();

    SAMESTEP_INLINE bool yields(const Grip<R>& grip) const {
        return grip.obstacle != none && obstacles[grip.obstacle].yields;
    }
    /// Where it is in this sub-step.
    SAMESTEP_INLINE Vec3<R> at(const Grip<R>& grip) const {
        const Vec3<R> onCourse = grip.pace == Vec3<R>{} ? grip.point : grip.point - grip.pace * R(stepsLeft);
        if (!yields(grip)) return onCourse;
        return onCourse + obstacles[grip.obstacle].shift + cross(obstacles[grip.obstacle].turn, grip.arm);
    }
    /// The inverse of the mass that a push along a unit vector feels.
    R mobilityOf(const Grip<R>& grip, const Vec3<R>& direction) const;
    /// As hard as would move a particle by `by`.
    void push(const Grip<R>& grip, const Vec3<R>& by);

    /// Sub-steps in the tick, after the present one, and in a second.
    int steps = 1, stepsLeft = 0;
    R rate;
    /// In each sub-step a particle's pace is multiplied by `keep`, and then gains `gain`.
    R keep = 1;
    Vec3<R> gain;

    std::vector<Vec3<R>> positions, previous;
    std::vector<Obstacle<R>> obstacles;
    std::vector<ParticleContact<R>> contacts;
};

}  // namespace samestep::solver
