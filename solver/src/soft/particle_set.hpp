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

#include <optional>
#include <vector>

namespace samestep::solver {

template <Number R>
struct Obstacle {
    /// Whether it moves when it is pushed.
    bool yields = false;
    /// Whether joints or contacts hold it too. Only the rigid solver can move it far then.
    bool isConstrained = false;
    /// Its inverse mass along each axis, and its inverse inertia.
    Vec3<R> inverseMass;
    Mat3<R> inverseInertia{{}, {}, {}};
    /// How far it is off its course, and how that grows in a sub-step.
    Vec3<R> shift, turn, shiftPerStep, turnPerStep;
    /// The sum of the pushes, whether it yields or not.
    Vec3<R> taken;
};

/// A point of a rigid body or of the world.
template <Number R>
struct Anchor {
    /// A place in `ParticleSet::obstacles`, or `none` unless the body is dynamic.
    std::uint32_t obstacle = none;
    /// Where it is at the end of the tick, how far it goes in a sub-step, and from the centre of mass to it.
    Vec3<R> point, displacement, arm;
};

template <Number R>
struct ParticleContact {
    std::uint32_t particle = 0;
    Anchor<R> anchor;
    /// Toward the particle.
    Vec3<R> normal;
    R friction;
    /// How far the particle's centre keeps from the plane.
    R standoff;
    /// The particle's share of a correction along the normal, and of one across it.
    R share = 1, slipShare = 1;
};

/// A contact between the particles: on a rope's segment or a cloth's triangle.
template <Number R>
struct ElementContact {
    /// Its `particle` is not used, and its shares are for the weighted sum of the particles.
    ParticleContact<R> contact;
    std::array<std::uint32_t, 3> particles{};
    /// They add up to one.
    std::array<R, 3> weights{};
};

template <Number R>
struct ParticleSet {
    /// Moves everything on by a sub-step, freely.
    void predict();
    void collide();

    SAMESTEP_INLINE bool yields(const Anchor<R>& anchor) const {
        return anchor.obstacle != none && obstacles[anchor.obstacle].yields;
    }
    bool isConstrained(const Anchor<R>& anchor) const {
        return yields(anchor) && obstacles[anchor.obstacle].isConstrained;
    }
    /// Where it is in this sub-step.
    SAMESTEP_INLINE Vec3<R> at(const Anchor<R>& anchor) const {
        const Vec3<R> onCourse =
            anchor.displacement == Vec3<R>{} ? anchor.point : anchor.point - anchor.displacement * R(stepsLeft);
        if (!yields(anchor)) return onCourse;
        return onCourse + obstacles[anchor.obstacle].shift + cross(obstacles[anchor.obstacle].turn, anchor.arm);
    }
    /// The inverse of the mass that a push along a unit vector feels.
    R inverseMassAt(const Anchor<R>& anchor, const Vec3<R>& direction) const;
    /// As hard as would move a particle by `by`.
    void push(const Anchor<R>& anchor, const Vec3<R>& by);

    /// Moves the anchor's body by `by`, as far as it may go that way, and leaves its velocity as it is.
    void haul(const Anchor<R>& anchor, const Vec3<R>& by) {
        for (int axis = 0; axis < 3 && yields(anchor); ++axis) {
            if (obstacles[anchor.obstacle].inverseMass[axis] > 0) obstacles[anchor.obstacle].shift[axis] += by[axis];
        }
    }

    /// Sub-steps in the tick, after the present one, and in a second.
    int steps = 1, stepsLeft = 0;
    R rate;
    /// In each sub-step a particle's pace is multiplied by `dampingFactor`, and then gains `displacementChange`.
    R dampingFactor = 1;
    Vec3<R> displacementChange;

    std::vector<Vec3<R>> positions, previous;
    std::vector<Obstacle<R>> obstacles;
    /// A later contact has the last word on its particle.
    std::vector<ParticleContact<R>> contacts;
    std::vector<ElementContact<R>> elementContacts;

private:
    /// How a point that has gone from `from` to `to` has to be pushed. It also pushes the obstacle.
    SAMESTEP_INLINE std::optional<Vec3<R>> resolve(const ParticleContact<R>& contact, const Vec3<R>& from,
                                                   const Vec3<R>& to);
};

}  // namespace samestep::solver
