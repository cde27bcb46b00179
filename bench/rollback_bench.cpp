// Going back eight ticks and simulating them again, half way through a scene.
//
// `save` and `restore` leave work for the next step: copying the pages that it writes to, and bringing the trees up to
// date. So the same ticks are also run with neither, and what the steps take longer is added to the calls' own times.
#include "bench/scenes.hpp"

#include <algorithm>
#include <map>

namespace samestep::bench {
namespace {

constexpr int depth = 8, rounds = 101;

template <class Work>
double timed(const Work& work) {
    const double start = now();
    work();
    return now() - start;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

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
        phases_ = {};
        const double firstStep = steps(1), plain = firstStep + steps(depth - 1);
        const Hash expected = world_.hash();
        samples["step"].push_back(plain / depth);
        samples["hash"].push_back(phases_[Phase::Hashing] / depth);

        arriveByStepping();
        double saves = 0, stepsAfterSaves = 0;
        for (Snapshot& snapshot : ring_) {
            saves += timed([&] { world_.save(snapshot); });
            stepsAfterSaves += steps(1);
        }
        samples["saveCall"].push_back(saves / depth);
        samples["save"].push_back((saves + stepsAfterSaves - plain) / depth);

        const double restore = timed([&] { world_.restore(ring_[0]); });
        const double stepAfterRestore = steps(1), rest = steps(depth - 1);
        samples["restoreCall"].push_back(restore);
        samples["restore"].push_back(restore + stepAfterRestore - firstStep);
        if (world_.hash() != expected) throw Error(ErrorCode::BadData, "the rollback changed the hash");
        return samples["rollback"].emplace_back(restore + stepAfterRestore + rest);
    }

    /// In seconds.
    std::map<std::string, std::vector<double>> samples;

private:
    /// Comes to the first tick that is timed with nothing left over from a save or a restore.
    void arriveByStepping() {
        world_.restore(approach_);
        world_.step();
    }
    double steps(int count) {
        return timed([&] {
            for (int i = 0; i < count; ++i) world_.step();
        });
    }

    PhaseClock phases_;
    World<R> world_;
    Snapshot approach_;
    std::array<Snapshot, depth> ring_;
};

template <Number R>
void measureRollback(benchmark::State& state, const SceneFile& file) {
    Rig<R> rig(file);
    for ([[maybe_unused]] const auto iteration : state) state.SetIterationTime(rig.round());
    for (const auto& [name, values] : rig.samples) state.counters[name] = median(values);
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
