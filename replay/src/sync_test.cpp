#include <samestep/sync_test.hpp>

#include "replay/src/step_probe.hpp"

#include <algorithm>

namespace samestep {
namespace {

struct Hashes {
    Hash world = 0, game = 0;

    template <Number R>
    static Hashes of(const World<R>& played) {
        return {played.hash(), played.gameState().hash()};
    }
    friend bool operator==(const Hashes&, const Hashes&) = default;
};

struct ExportedState {
    Bytes world, game;

    template <Number R>
    static ExportedState of(const World<R>& played) {
        return {played.exportState(), played.gameState().exportState()};
    }
};

/// The game's state comes first, since it drives the physics more often than it follows them within one tick.
std::vector<Difference> differencesBetween(const ExportedState& first, const ExportedState& second) {
    constexpr std::size_t most = 8;
    std::vector<Difference> found = diffGameStates(first.game, second.game, most);
    for (Difference& difference : diffStates(first.world, second.world, most)) found.push_back(std::move(difference));
    return found;
}

/// Ticks count from the start of the test here.
template <Number R>
class SyncTester {
public:
    SyncTester(World<R>& world, const TickFunction<R>& logic, const SyncTestOptions& options)
        : world_(world), logic_(logic), options_(options), probe_(world), start_(world.save()) {}

    /// This trial also makes the first run, which the others are compared with.
    void tryRollbacks(bool keepStatesToJoin) {
        struct Frame {
            Snapshot snapshot;
            /// Kept apart from the snapshot, whose loading may be what is wrong.
            Bytes game;
        };
        std::vector<Frame> ring(static_cast<std::size_t>(std::min(options_.rollback, options_.ticks)) + 1);
        const auto frame = [&](std::size_t tick) -> Frame& { return ring[tick % ring.size()]; };
        const auto note = [&] {
            world_.save(frame(hashes_.size()).snapshot);
            frame(hashes_.size()).game = world_.gameState().exportState();
            hashes_.push_back(Hashes::of(world_));
        };
        const auto ticks = static_cast<std::size_t>(options_.ticks);
        for (note(); inputs_.size() < ticks && result_.ok();) {
            if (keepStatesToJoin && inputs_.size() == (joins_.size() + 1) * ticks / (lateJoins + 1))
                joins_.emplace_back(inputs_.size(), ExportedState::of(world_));
            TickInput& input = inputs_.emplace_back();
            if (options_.inputs) input.inputs = options_.inputs(world_.tick());
            if (options_.orders) input.orders = options_.orders(world_.tick());
            probe_.run(logic_, input);
            note();

            std::size_t tick = inputs_.size() - std::min(inputs_.size(), ring.size() - 1);
            world_.restore(frame(tick).snapshot, Resimulation::Full);
            for (; matches(world_, tick) && tick < inputs_.size(); ++tick) probe_.run(logic_, inputs_[tick]);
            if (matches(world_, tick)) continue;
            const ExportedState repeated = ExportedState::of(world_);
            world_.restore(frame(tick).snapshot, Resimulation::Full);
            fail(SyncTrial::Rollback, tick, {world_.exportState(), frame(tick).game}, repeated);
        }
        result_.ticks = static_cast<Tick>(inputs_.size());
        result_.hash = hashes_.back().world;
    }

    void tryMispredictions() {
        if (!result_.ok() || options_.rollback == 0) return;
        Random random;
        Snapshot confirmed;
        world_.restore(start_, Resimulation::Full);
        for (std::size_t tick = 0; tick < inputs_.size(); ++tick) {
            world_.save(confirmed);
            const TickInput guess = guessFor(tick, random);
            for (Tick left = random.between(1, options_.rollback); left > 0; --left) probe_.run(logic_, guess);
            world_.restore(confirmed, Resimulation::Full);
            probe_.run(logic_, inputs_[tick], confirmed);
            if (!matches(world_, tick + 1)) return failAgainstFirstRun(SyncTrial::Misprediction, tick + 1, world_);
        }
    }

    void tryLateJoins(const std::function<GameInstance<R>()>& makeInstance) {
        for (auto [tick, state] : joins_) {
            if (!result_.ok()) return;
            const GameInstance<R> late = makeInstance();
            if (&late.world == &world_ || !late.logic)
                throw Error(ErrorCode::InvalidArgument, "makeInstance", "must give a new world with its logic");
            late.world.gameState().importState(state.game);
            late.world.importState(state.world);
            for (; matches(late.world, tick) && tick < inputs_.size(); ++tick)
                late.world.play(late.logic, inputs_[tick]);
            if (!matches(late.world, tick)) failAgainstFirstRun(SyncTrial::LateJoin, tick, late.world);
        }
    }

    SyncTestResult result() && { return std::move(result_); }

private:
    static constexpr std::size_t lateJoins = 3;

    bool matches(const World<R>& world, std::size_t tick) const { return Hashes::of(world) == hashes_[tick]; }

    /// Where the input changes, the usual guess is wrong: that it stays. Elsewhere it is none, or another tick's.
    TickInput guessFor(std::size_t tick, Random& random) const {
        const std::vector<Input>& right = inputs_[tick].inputs;
        TickInput guess{.inputs = inputs_[tick > 0 ? tick - 1 : 0].inputs, .predicted = allSeats};
        if (guess.inputs == right)
            guess.inputs = random.below(4) == 0 ? std::vector<Input>() : inputs_[random.below(inputs_.size())].inputs;
        guess.inputs.resize(right.size());
        return guess;
    }

    void fail(SyncTrial trial, std::size_t tick, const ExportedState& first, const ExportedState& second) {
        result_.trial = trial;
        result_.firstBadTick = start_.tick() + static_cast<Tick>(tick);
        result_.differences = differencesBetween(first, second);
    }

    /// Keeping every state of the first run would take too much memory, so it is played once more.
    void failAgainstFirstRun(SyncTrial trial, std::size_t tick, const World<R>& stray) {
        const ExportedState second = ExportedState::of(stray);
        world_.restore(start_, Resimulation::Full);
        for (std::size_t each = 0; each < tick; ++each) probe_.run(logic_, inputs_[each]);
        fail(trial, tick, ExportedState::of(world_), second);
    }

    World<R>& world_;
    const TickFunction<R>& logic_;
    const SyncTestOptions& options_;
    replay::StepProbe<R> probe_;
    Snapshot start_;
    /// Of the first run. There is one hash more than inputs.
    std::vector<TickInput> inputs_;
    std::vector<Hashes> hashes_;
    std::vector<std::pair<std::size_t, ExportedState>> joins_;
    SyncTestResult result_;
};

}  // namespace

template <Number R>
SyncTestResult syncTest(World<R>& world, const Same<TickFunction<R>>& logic, const SyncTestOptions& options,
                        const Same<std::function<GameInstance<R>()>>& makeInstance) {
    if (!logic) throw Error(ErrorCode::InvalidArgument, "logic", "is empty");
    if (options.ticks < 0) throw Error(ErrorCode::InvalidArgument, "ticks", "is negative");
    if (options.rollback < 0) throw Error(ErrorCode::InvalidArgument, "rollback", "is negative");

    SyncTester<R> tester(world, logic, options);
    tester.tryRollbacks(static_cast<bool>(makeInstance));
    tester.tryMispredictions();
    tester.tryLateJoins(makeInstance);
    return std::move(tester).result();
}

#define SAMESTEP_INSTANTIATE(R)                                                                 \
    template SyncTestResult syncTest(World<R>&, const TickFunction<R>&, const SyncTestOptions&, \
                                     const std::function<GameInstance<R>()>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
