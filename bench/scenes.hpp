// What the benchmarks of whole worlds share: the scenes that scenes.py writes, and a clock for the phases.
#pragma once

#include <benchmark/benchmark.h>
#include <samestep/scene.hpp>

#include <array>
#include <chrono>
#include <functional>

namespace samestep::bench {

inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Adds up the seconds spent in each phase.
struct PhaseClock final : Profiler {
    void begin(Phase /*phase*/) override { started = now(); }
    void end(Phase phase) override { (*this)[phase] += now() - started; }
    double& operator[](Phase phase) { return spent[static_cast<std::size_t>(phase)]; }

    std::array<double, phaseCount> spent{};
    double started = 0;
};

using Measure = std::function<void(benchmark::State& state, const SceneFile& file)>;

/// Registers a benchmark called `name`/`scene`/`path`.
inline benchmark::internal::Benchmark* add(const std::string& name, const std::string& scene, const char* path,
                                           const Measure& measure) {
    const auto run = [=](benchmark::State& state) {
        try {
            measure(state, SceneFile::load(SAMESTEP_BENCH_SCENES "/" + scene + ".json"));
        } catch (const Error& error) {
            state.SkipWithError(error.what());
        }
    };
    return benchmark::RegisterBenchmark((name + '/' + scene + '/' + path).c_str(), run)->UseManualTime();
}

}  // namespace samestep::bench
