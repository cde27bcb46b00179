// Going back eight ticks and simulating them again with another input, half way through a scene.
//
// `save` and `restore` leave work for the next step: copying the pages that it writes to, and bringing the trees up to
// date. So the same ticks are also run with neither, and what the steps take longer is added to the calls' own times.
#include "bench/scenes.hpp"

#include <samestep/random.hpp>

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
std::vector<BodyId> awakeBodiesOf(const World<R>& world) {
    std::vector<BodyId> bodies = world.bodies();
    std::erase_if(bodies, [&](BodyId body) { return world.motion(body) != Motion::Dynamic || world.isAsleep(body); });
    if (bodies.empty()) throw Error(ErrorCode::BadData, "nothing in the scene is awake");
    return bodies;
}

/// The input that was mispredicted.
template <Number R>
void push(World<R>& world, BodyId body) {
    world.applyImpulse(body, {40, 0, 0});
}

/// What saving and restoring cost. No result is reused.
template <Number R>
class Rig {
public:
    explicit Rig(const SceneFile& file) : world_(Scene<R>(file).makeWorld({.profiler = &phases_})) {
        while (world_.tick() < file.ticks() / 2 - 1) world_.step();
        world_.save(approach_);
        player_ = awakeBodiesOf(world_).front();
    }

    /// Returns the time of the restore and the steps after it.
    double round() {
        arriveByStepping();
        push(world_, player_);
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

        double total = restores_.emplace_back(timed([&] { world_.restore(ring_[0], Resimulation::Full); }));
        push(world_, player_);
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
        world_.restore(approach_, Resimulation::Full);
        world_.step();
    }
    double timeStep() {
        return timed([&] { world_.step(); });
    }

    PhaseClock phases_;
    World<R> world_;
    BodyId player_;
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

/// What a correction costs a guest, which saves at every tick, as a share of playing those ticks in a world that never
/// saves. It reaches one body, or else all that are awake.
template <Number R, bool ReachesAll>
void measureCorrection(benchmark::State& state, const SceneFile& file) {
    World<R> guest = Scene<R>(file).makeWorld(), plain = Scene<R>(file).makeWorld();
    for (World<R>* world : {&guest, &plain}) {
        while (world->tick() < file.ticks() / 4) world->step();
    }
    std::array<Snapshot, depth> ring;
    Random random{1};
    Samples guesses, corrections;
    for ([[maybe_unused]] const auto iteration : state) {
        std::vector<BodyId> pushed = awakeBodiesOf(plain);
        if (!ReachesAll) pushed = {pushed[random.below(pushed.size())]};
        const auto play = [&](World<R>& world, bool corrected) {
            for (Snapshot& snapshot : ring) {
                if (&world == &guest) world.save(snapshot);
                if (corrected && &snapshot == ring.data()) {
                    for (const BodyId body : pushed) push(world, body);
                }
                world.step();
            }
        };
        const double guess = timed([&] { play(guest, false); });
        const double correction = timed([&] {
            guest.restore(ring[0]);
            play(guest, true);
        });
        const double once = timed([&] { play(plain, true); });
        if (guest.hash() != plain.hash()) throw Error(ErrorCode::BadData, "the rollback changed the hash");
        guesses.push_back(guess / once);
        corrections.push_back(correction / once);
        state.SetIterationTime(correction);
    }
    state.counters = {{"guess", guesses.median()}, {"correction", corrections.median()}};
}

const bool registered = [] {
    for (const char* scene : {"arena", "town", "city"}) {
        for (auto* each : {add("rollback", scene, "float", measureRollback<Float>),
                           add("rollback", scene, "fixed", measureRollback<Fixed>)})
            each->Iterations(rounds)->Unit(benchmark::kMicrosecond);
    }
    for (const char* scene : {"trays", "arena", "town"}) {
        for (auto* each : {add("correctOne", scene, "float", measureCorrection<Float, false>),
                           add("correctOne", scene, "fixed", measureCorrection<Fixed, false>),
                           add("correctAll", scene, "float", measureCorrection<Float, true>),
                           add("correctAll", scene, "fixed", measureCorrection<Fixed, true>)})
            each->Iterations(rounds / 2)->Unit(benchmark::kMicrosecond);
    }
    return true;
}();

}  // namespace
}  // namespace samestep::bench
