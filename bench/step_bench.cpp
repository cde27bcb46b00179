// The mean time of a step, and of each of its phases, over the whole length of each scene.
#include "bench/scenes.hpp"

namespace samestep::bench {
namespace {

template <Number R>
void measureSteps(benchmark::State& state, const SceneFile& file) {
    PhaseClock phases;
    World<R> world = Scene<R>(file).makeWorld({.profiler = &phases});
    for ([[maybe_unused]] const auto iteration : state) {
        world.reset();
        const double start = now();
        while (world.tick() < file.ticks()) world.step();
        state.SetIterationTime((now() - start) / file.ticks());
    }
    for (int index = 0; index < phaseCount; ++index) {
        const auto phase = static_cast<Phase>(index);
        state.counters[nameOf(phase)] = {phases[phase] / file.ticks(), benchmark::Counter::kAvgIterations};
    }
    state.SetLabel(world.simdTarget());
}

const bool registered = [] {
    for (const char* scene : {"pyramid", "pyramids", "pile", "rocks", "net", "ragdolls", "city", "arena", "barrels",
                              "tables", "carts", "duel", "valley"}) {
        for (auto* each :
             {add("step", scene, "float", measureSteps<Float>), add("step", scene, "fixed", measureSteps<Fixed>)})
            each->Iterations(1)->Unit(benchmark::kMicrosecond);
    }
    return true;
}();

}  // namespace
}  // namespace samestep::bench
