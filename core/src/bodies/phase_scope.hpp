#pragma once

#include <samestep/profiler.hpp>

namespace samestep::core {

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

}  // namespace samestep::core
