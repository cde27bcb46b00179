#include <samestep/replay.hpp>

#include "replay/src/entry.hpp"
#include "replay/src/step_probe.hpp"

#include <algorithm>

namespace samestep {
namespace replay {

/// Applies a replay's entries to a world.
template <Number R>
class Driver {
public:
    Driver(const Replay& replay, World<R>& world, TickFunction<R> logic)
        : replay_(replay), reader_(replay), world_(world), logic_(std::move(logic)) {
        const ReplayInfo& info = replay.info();
        if (info.path != pathOf<R>) throw Error(ErrorCode::Incompatible, "the replay is of the other number path");
        if (info.inputsOnly && !logic_) {
            throw Error(ErrorCode::Incompatible,
                        "the replay holds inputs alone, so only its game's logic can play it; "
                        "the game can make a full one with expandReplay");
        }
        if (logic_ && info.hasGameState && !info.keyframes[0].betweenTicks) {
            throw Error(ErrorCode::Incompatible,
                        "the replay starts within a tick, where a game's logic cannot resume: "
                        "call endTick on the recorder after each tick");
        }
        startAt(0);
        if (logic_) probe_.emplace(world);
    }

    bool step() {
        while (const ReplayEntry* entry = reader_.next()) {
            if (entry->kind == Kind::Step) {
                takeStep(*entry);
                return true;
            }

            if (entry->kind == Kind::Command) {
                if (!logic_ || isBesideLogic(entry->data)) apply(*entry);
            } else if (!logic_ || entry->betweenTicks) {
                if (entry->kind == Kind::Replacement) load(*entry);
                checkState(*entry);
            }
        }
        ended_ = true;
        return false;
    }

    void seek(Tick target) {
        const ReplayInfo& info = replay_.info();
        target = std::clamp(target, info.firstTick, info.lastTick);
        std::size_t best = 0;
        for (std::size_t i = 0; i < info.keyframes.size() && info.keyframes[i].tick <= target; ++i) {
            const KeyframeInfo& keyframe = info.keyframes[i];
            if (logic_ ? keyframe.betweenTicks : keyframe.tick < target || keyframe.unchanged) best = i;
        }
        if (target <= tick_ || info.keyframes[best].tick > tick_ || mismatch_ || ended_) startAt(best);
        while (tick_ < target && step()) {
        }
    }

    Tick tick() const { return tick_; }
    const std::optional<Mismatch>& mismatch() const { return mismatch_; }
    std::uint64_t skippedCommands() const { return skippedCommands_; }

private:
    void startAt(std::size_t keyframe) {
        reader_ = ReplayReader(replay_, keyframe);
        const ReplayEntry& entry = *reader_.next();
        load(entry);
        tick_ = entry.tick;
        mismatch_.reset();
        ended_ = false;
        checkState(entry);
    }

    void load(const ReplayEntry& entry) {
        if (logic_) sameFields_ = world_.gameState().importState(entry.gameState).none;
        world_.importState(entry.data, &replay_.shapes());
    }

    void apply(const ReplayEntry& entry) {
        try {
            world_.applyEncoded(entry.data, &replay_.shapes());
        } catch (const Error& error) {
            // After a mismatch, a command may name a body that no longer exists. It is skipped then.
            if (!mismatch_ || error.code() == ErrorCode::BadData)
                throw Error(ErrorCode::BadData,
                            "a command of tick " + std::to_string(tick_) + " is refused: " + error.what());
            ++skippedCommands_;
        }
    }

    void takeStep(const ReplayEntry& entry) {
        tick_ = entry.tick;
        const TickInput input{.inputs = entry.inputs, .taken = entry.taken, .orders = entry.orders};
        if (probe_) {
            const auto hashes = probe_->run(logic_, input);
            return check(entry, hashes.world, sameFields_ ? hashes.game : entry.gameHash);
        }
        world_.play({}, input);
        check(entry, world_.hash(), 0);
    }

    /// With other fields the game has another hash, so their values are compared instead.
    void checkState(const ReplayEntry& entry) {
        const GameState& game = world_.gameState();
        check(entry, world_.hash(), !sameFields_ && game.diff(entry.gameState).empty() ? entry.gameHash : game.hash());
    }

    void check(const ReplayEntry& entry, Hash hash, Hash gameHash) {
        if (mismatch_) return;
        if (hash != entry.hash) {
            mismatch_ = Mismatch{entry.tick, false, entry.hash, hash};
        } else if (logic_ && gameHash != entry.gameHash) {
            mismatch_ = Mismatch{entry.tick, true, entry.gameHash, gameHash};
        }
    }

    Replay replay_;
    ReplayReader reader_;
    World<R>& world_;
    TickFunction<R> logic_;
    std::optional<StepProbe<R>> probe_;
    Tick tick_ = 0;
    bool ended_ = false, sameFields_ = true;
    std::optional<Mismatch> mismatch_;
    std::uint64_t skippedCommands_ = 0;
};

}  // namespace replay

template <Number R>
Playback<R>::Playback(const Replay& replay, World<R>& world, Same<TickFunction<R>> logic) {
    if (const std::uint32_t recorded = replay.info().simulationVersion; recorded != simulationVersion) {
        throw Error(ErrorCode::Incompatible, "the replay is of simulation version " + std::to_string(recorded) +
                                                 " and this build of version " + std::to_string(simulationVersion) +
                                                 ", so their hashes cannot be compared; migrate records it anew");
    }
    driver_ = std::make_unique<replay::Driver<R>>(replay, world, std::move(logic));
}

template <Number R>
Playback<R>::~Playback() = default;
template <Number R>
Playback<R>::Playback(Playback&&) noexcept = default;
template <Number R>
Playback<R>& Playback<R>::operator=(Playback&&) noexcept = default;

template <Number R>
bool Playback<R>::step() {
    return driver_->step();
}

template <Number R>
void Playback<R>::seek(Tick tick) {
    driver_->seek(tick);
}

template <Number R>
bool Playback<R>::verify() {
    while (!mismatch() && step()) {
    }
    return !mismatch();
}

template <Number R>
Tick Playback<R>::tick() const {
    return driver_->tick();
}

template <Number R>
const std::optional<Mismatch>& Playback<R>::mismatch() const {
    return driver_->mismatch();
}

template <Number R>
Migration migrateReplay(const Replay& replay, World<R>& world, ByteSink sink, const RecordOptions& options,
                        Same<TickFunction<R>> logic) {
    const bool hasLogic = static_cast<bool>(logic);
    replay::Driver<R> driver(replay, world, std::move(logic));
    Recorder recorder(world, std::move(sink), options);
    // Recorded commands do not show where a tick of the game ended, so no keyframe may claim to be there.
    while (driver.step())
        if (hasLogic) recorder.endTick();
    recorder.finish();
    return {driver.tick() - replay.info().firstTick, driver.skippedCommands()};
}

template <Number R>
std::optional<Mismatch> expandReplay(const Replay& replay, TickRange range, World<R>& world,
                                     Same<TickFunction<R>> logic, ByteSink sink) {
    if (!logic) throw Error(ErrorCode::InvalidArgument, "logic", "is empty");
    range = replay::clippedTo(replay.info(), range);
    Playback<R> playback(replay, world, std::move(logic));
    playback.seek(range.first);
    Recorder recorder(world, std::move(sink), {.buildId = replay.info().buildId});
    while (playback.tick() < range.last && playback.step()) recorder.endTick();
    recorder.finish();
    return playback.mismatch();
}

template std::optional<Mismatch> expandReplay(const Replay&, TickRange, World<Fixed>&, TickFunction<Fixed>, ByteSink);
template std::optional<Mismatch> expandReplay(const Replay&, TickRange, World<Float>&, TickFunction<Float>, ByteSink);
template class Playback<Fixed>;
template class Playback<Float>;
template Migration migrateReplay(const Replay&, World<Fixed>&, ByteSink, const RecordOptions&, TickFunction<Fixed>);
template Migration migrateReplay(const Replay&, World<Float>&, ByteSink, const RecordOptions&, TickFunction<Float>);

}  // namespace samestep
