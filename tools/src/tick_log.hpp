// The hash file and the trace.
#pragma once

#include "tools/src/output_file.hpp"
#include "tools/src/shared_flags.hpp"

#include <samestep/scene.hpp>

#include <optional>

namespace samestep::tools {

/// Writes whichever of the two files the flags ask for. Like an `OutputFile`, it changes neither until `record`.
class TickLog {
public:
    explicit TickLog(const LogFlags& flags);

    /// Call it once for each state, the first included, before that tick's commands. The trace gets the first state,
    /// every Nth tick, the `last`, and each tick that has a query of `scene`.
    template <Number R>
    void record(const World<R>& world, bool last, const Scene<R>* scene = nullptr);
    void close();
    bool isOn() const { return hashes_ || trace_; }

private:
    std::optional<OutputFile> hashes_, trace_;
    Tick traceEvery_;
    bool first_ = true;
};

}  // namespace samestep::tools
