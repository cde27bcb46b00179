// Timing the phases of a step.
#pragma once

#include <cstdint>

namespace samestep {

/// The parts of a step, in order.
enum class Phase : std::uint8_t {
    /// Applies the players' inputs.
    Inputs,
    /// Finds the pairs whose bounds overlap.
    BroadPhase,
    /// Finds their contact points.
    NarrowPhase,
    /// Groups the bodies that contacts and joints connect.
    Islands,
    /// Solves contacts and joints, and moves the bodies.
    Solver,
    /// Stops fast bodies from tunnelling.
    Continuous,
    /// Walks the characters.
    Characters,
    /// Puts resting bodies to sleep.
    Sleep,
    /// Works out the tick's events.
    Events,
    /// Runs the capabilities that are on.
    Capabilities,
    /// Brings the hash up to date.
    Hashing
};
/// How many values `Phase` has.
inline constexpr int phaseCount = static_cast<int>(Phase::Hashing) + 1;

/// In camelCase.
const char* nameOf(Phase phase);

/// Hooks for a profiler, called on the thread that steps. A phase may come up more than once in a step.
class Profiler {
public:
    virtual ~Profiler() = default;
    /// The step enters a phase.
    virtual void begin(Phase phase) = 0;
    /// The step leaves it.
    virtual void end(Phase phase) = 0;
};

}  // namespace samestep
