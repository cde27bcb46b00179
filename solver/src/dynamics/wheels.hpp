// The rows of a group's wheels. They are few and branch a lot, so they are solved one at a time and not in lanes.
//
// A wheel has three: its spring along the ground's normal, and its tyre along and across it. Like a contact's, they
// last the whole tick, so the bodies' `accelerate` does their warm start after the first sub-step.
#pragma once

#include "solver/src/dynamics/group.hpp"

namespace samestep::solver {

template <Number R>
class WheelSolver {
public:
    /// Comes after the bodies are loaded. `vehicles` are places in `Problem::vehicles`.
    void prepare(const Group<R>& group, std::span<const std::uint32_t> vehicles);
    void warmStart();
    void solve();
    /// Comes after the bodies have moved.
    void follow();
    void store() const;

private:
    struct Motion {
        Vec3<R> linear, rim;
    };
    /// Impulses are divided by the mass of the chassis.
    struct Row {
        /// The Jacobian, and the change of each body's motion for a unit of impulse.
        Vec3<R> direction, angular, groundAngular;
        Vec3<R> linearChange, groundLinearChange, groundRimChange;
        R groundSpeed, inverseMass, impulse;
    };
    struct Wheel {
        const ActiveWheel<R>* given;
        WheelMotion<R>* motion;
        /// A place in the group, or `none`.
        std::uint32_t ground;
        Row normal, forward, side;
        R compression, treadSpeed, loadSum, forwardSlip, sideSlip;
        /// The spring's force is `stiffness` times the compression less `damping` times the speed, both along the
        /// normal and times the sub-step. `springShare` is 1 / (1 + damping w).
        R stiffness, damping, springShare;
        /// What the sub-step would leave of the tread's speed with no tyre and no brake.
        R freeSpeed;
    };
    struct Vehicle {
        std::uint32_t body;
        std::span<Wheel> wheels;
        bool isTracked;
    };

    Motion motionOf(std::uint32_t place, bool moved) const;
    void setMotion(std::uint32_t place, const Motion& motion) const;
    void prepareWheel(Wheel& wheel, std::uint32_t chassis) const;
    static R speedOf(const Row& row, const Motion& own, const Motion* ground);
    static void push(Row& row, R impulse, Motion& own, Motion* ground);
    /// Calls `visit(wheel, own, ground)` for each wheel that has ground, and keeps what it does to the two motions.
    template <class Visit>
    void forEachGrounded(const Vehicle& vehicle, const Visit& visit) const;
    void spinUp(const Vehicle& vehicle) const;
    /// Returns whether the wheel is at the end of its travel.
    bool solveSpring(const Vehicle& vehicle, Wheel& wheel, Motion& own, Motion* ground) const;
    void solveTyre(Wheel& wheel, Motion& own, Motion* ground) const;

    const Group<R>* group_ = nullptr;
    R step_;
    std::vector<Wheel> wheels_;
    std::vector<Vehicle> vehicles_;
};

}  // namespace samestep::solver
