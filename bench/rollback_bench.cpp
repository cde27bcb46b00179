// Going back eight ticks and simulating them again, half way through a scene.
//
// `save` and `restore` leave work for the next step: copying the pages that it writes to, and bringing the trees up to
// date. So the same ticks are also run with neither, and what the steps take longer is added to the calls' own times.
#include "bench/scenes.hpp"

#include <algorithm>
#include <vector>

namespace samestep::bench {
namespace {

constexpr int depth = 8, rounds = 101;

template <class Work>
double timed(const Work& work) {
    const double start = now();
    work();
    return now() - start;
}

/// The seconds that one thing took in each round.
struct Samples : std::vector<double> {
    double median() {
        std::sort(begin(), end());
        return at(size() / 2);
    }
};

/// Each tick has a median of its own, so that an interruption spoils one sample and not a round.
struct SamplesByTick : std::array<Samples, depth> {
    double mean() {
        double sum = 0;
        for (Samples& tick : *this) sum += tick.median();
        return sum / depth;
    }
};

template <Number R>
class Rig {
public:
    explicit Rig(const SceneFile& file) : world_(Scene<R>(file).makeWorld({.profiler = &phases_})) {
        while (world_.tick() < file.ticks() / 2 - 1) world_.step();
        world_.save(approach_);
    }

    /// Returns the time of the restore and the steps after it.
    double round() {
        arriveByStepping();
        for (int tick = 0; tick < depth; ++tick) {
            phases_ = {};
            plainSteps_[tick].push_back(timeStep());
            hashes_[tick].push_back(phases_[Phase::Hashing]);
        }
        const Hash expected = world_.hash();

        arriveByStepping();
        for (int tick = 0; tick < depth; ++tick) {
            saves_[tick].push_back(timed([&] { world_.save(ring_[tick]); }));
            stepsAfterSaves_[tick].push_back(timeStep());
        }

        double total = restores_.emplace_back(timed([&] { world_.restore(ring_[0]); }));
        for (Samples& tick : stepsAfterRestore_) total += tick.emplace_back(timeStep());
        if (world_.hash() != expected) throw Error(ErrorCode::BadData, "the rollback changed the hash");
        return total;
    }

    benchmark::UserCounters counters() {
        return {{"step", plainSteps_.mean()},
                {"hash", hashes_.mean()},
                {"saveCall", saves_.mean()},
                {"save", saves_.mean() + stepsAfterSaves_.mean() - plainSteps_.mean()},
                {"restoreCall", restores_.median()},
                {"restore", restores_.median() + stepsAfterRestore_[0].median() - plainSteps_[0].median()},
                {"rollback", restores_.median() + depth * stepsAfterRestore_.mean()}};
    }

private:
    /// Comes to the first tick that is timed with nothing left over from a save or a restore.
    void arriveByStepping() {
        world_.restore(approach_);
        world_.step();
    }
    double timeStep() {
        return timed([&] { world_.step(); });
    }

    PhaseClock phases_;
    World<R> world_;
    Snapshot approach_;
    std::array<Snapshot, depth> ring_;
    SamplesByTick plainSteps_, hashes_, saves_, stepsAfterSaves_, stepsAfterRestore_;
    Samples restores_;
};

template <Number R>
void measureRollback(benchmark::State& state, const SceneFile& file) {
    Rig<R> rig(file);
    for ([[maybe_unused]] const auto iteration : state) state.SetIterationTime(rig.round());
    state.counters = rig.counters();
}

const bool registered = [] {
    for (const char* scene : {"arena", "town", "city"}) {
        for (auto* each : {add("rollback", scene, "float", measureRollback<Float>),
                           add("rollback", scene, "fixed", measureRollback<Fixed>)})
            each->Iterations(rounds)->Unit(benchmark::kMicrosecond);
    }
    return true;
}();

}  // namespace
}  // namespace samestep::bench
