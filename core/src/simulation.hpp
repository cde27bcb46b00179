// All that commands and the phases of a step work on.
#pragma once

#include <samestep/events.hpp>
#include <samestep/profiler.hpp>

#include "core/src/caches/caches.hpp"
#include "core/src/capabilities/scratch.hpp"
#include "core/src/character/scratch.hpp"
#include "core/src/events/meeting.hpp"
#include "core/src/soft/scratch.hpp"
#include "core/src/step/continuous.hpp"
#include "core/src/step/narrow_phase.hpp"
#include "solver/src/dynamics/solver.hpp"

#include <functional>

namespace samestep::core {

template <Number R>
struct Simulation {
    explicit Simulation(const solver::Kernels<R>& chosen) : kernels(&chosen), caches(state, chosen.tree) {}

    const solver::Kernels<R>* kernels;
    solver::Workers workers;
    Profiler* profiler = nullptr;
    std::function<void(const std::string&)> warn;
    /// Steps one of a game's own, by its name.
    std::function<void(const std::string&)> runGameCapability;

    State<R> state;
    Caches<R> caches;

    // Each step makes the rest anew, in the memory of the last.

    /// The manifolds of the awake bodies, in the order of `problem.contacts`.
    std::vector<Touch<R>> touches;
    std::vector<Event<R>> events;
    solver::Problem<R> problem;
    /// The slots of `problem.bodies`.
    std::vector<std::uint32_t> solvedBodies;
    /// The bodies that were awake in the step, in no particular order.
    std::vector<std::uint32_t> movers;
    /// The colliders that triggers and watched contacts have found together.
    std::vector<Meeting<R>> meetings;
    solver::Islands islands;
    solver::Solver<R> solver;
    NarrowPhase<R> narrowPhase;
    CharacterScratch<R> characterScratch;
    Continuous<R> continuous;
    CapabilityScratch<R> capabilityScratch;
    SoftScratch<R> softScratch;
    std::vector<std::uint8_t> islandFlags;
    /// For any function's own short use.
    std::vector<std::uint32_t> scratch;
};

}  // namespace samestep::core
