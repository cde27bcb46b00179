#pragma once

#include <cstdint>

namespace samestep {

/// The parts of a step, in order.
enum class Phase : std::uint8_t {
    Inputs,
    BroadPhase,
    NarrowPhase,
    Islands,
    Solver,
    Continuous,
    Characters,
    Sleep,
    Events,
    Capabilities,
    Hashing
};
inline constexpr int phaseCount = static_cast<int>(Phase::Hashing) + 1;

/// In camelCase.
const char* nameOf(Phase phase);

/// Hooks for a profiler, called on the thread that steps. A phase may come up more than once in a step.
class Profiler {
public:
    virtual ~Profiler() = default;
    virtual void begin(Phase phase) = 0;
    virtual void end(Phase phase) = 0;
};

}  // namespace samestep
