// One tick, and its parts. Each part is in the file of its name.
#pragma once

#include <samestep/input.hpp>

#include "core/src/simulation.hpp"

namespace samestep::core {

/// A mere look at fewer bodies than this is not worth handing to another thread.
inline constexpr std::uint32_t glancesPerPiece = 512;

template <Number R>
void step(Simulation<R>& sim, std::span<const Input> inputs);

/// Tells the profiler of a phase for as long as it lives.
class PhaseScope {
public:
    PhaseScope(Profiler* profiler, Phase phase) : profiler_(profiler), phase_(phase) {
        if (profiler_ != nullptr) profiler_->begin(phase_);
    }
    ~PhaseScope() {
        if (profiler_ != nullptr) profiler_->end(phase_);
    }
    PhaseScope(const PhaseScope&) = delete;
    PhaseScope& operator=(const PhaseScope&) = delete;

private:
    Profiler* profiler_;
    Phase phase_;
};

template <Number R>
void applyInputs(Simulation<R>& sim, std::span<const Input> inputs);
/// Fills `sim.touches`, and wakes what is touched.
template <Number R>
void findContacts(Simulation<R>& sim);
template <Number R>
void solveIslands(Simulation<R>& sim);

// kinematics.cpp

/// Stops the kinematic bodies that have arrived, and takes those that stand still off the list of the awake.
template <Number R>
void stopKinematics(Simulation<R>& sim);
template <Number R>
void moveKinematics(Simulation<R>& sim);

/// Stops the bodies that have reached the edge of the world.
template <Number R>
void confineBodies(Simulation<R>& sim);
/// Also lists `sim.movers` and tells the caches of them. Until then the caches hold the poses from before the step.
template <Number R>
void updateSleep(Simulation<R>& sim);

}  // namespace samestep::core
