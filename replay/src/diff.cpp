#include <samestep/replay.hpp>

#include "replay/src/cause.hpp"
#include "replay/src/lenient_playback.hpp"
#include "replay/src/reproduce.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace samestep {
namespace {

using replay::Kind;
using Cause = ReplayComparison::Cause;

/// One tick of a replay at a time: its hashes, and the commands and inputs that lead to the next.
class Side {
public:
    explicit Side(const Replay& replay) : reader_(replay), next_(reader_.next()) { advance(); }

    bool hasNext() const { return next_ != nullptr; }
    const std::vector<Input>& inputs() const { return next_->inputs; }

    void advance() {
        tick = next_->tick;
        hash = lastHash = next_->hash;
        gameHash = lastGameHash = next_->gameHash;
        earlierChanges = std::exchange(changes, {});
        for (next_ = reader_.next(); next_ != nullptr && next_->kind != Kind::Step; next_ = reader_.next()) {
            if (next_->kind != Kind::Keyframe) changes.push_back(*next_);
            if (next_->kind == Kind::Command) continue;
            // With nothing in between, a state that differs from its step was tampered with in this tick.
            if (changes.empty()) hash = next_->hash;
            lastHash = next_->hash;
            lastGameHash = next_->gameHash;
        }
    }

    Tick tick = 0;
    Hash hash = 0, gameHash = 0;
    /// Of the last state that is stored for this tick, or else of the step.
    Hash lastHash = 0, lastGameHash = 0;
    /// Those of this tick, and those of the tick before.
    replay::Changes changes, earlierChanges;

private:
    ReplayReader reader_;
    const ReplayEntry* next_;
};

std::string inHex(ByteSpan bytes) {
    std::string text = bytes.empty() ? "none" : "";
    for (const std::uint8_t byte : bytes) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    return text;
}

std::optional<Cause> differingInput(const Side& a, const Side& b) {
    const auto inputOf = [](const Side& side, std::size_t player) {
        return player < side.inputs().size() ? ByteSpan(side.inputs()[player]) : ByteSpan();
    };
    for (std::uint32_t player = 0; player < std::max(a.inputs().size(), b.inputs().size()); ++player) {
        const ByteSpan first = inputOf(a, player), second = inputOf(b, player);
        if (!std::equal(first.begin(), first.end(), second.begin(), second.end()))
            return Cause{.tick = a.tick, .player = player, .first = inHex(first), .second = inHex(second)};
    }
    return std::nullopt;
}

/// Fills in the tick and the cause. Returns whether it is only the two last states that differ.
///
/// A hash covers all that can affect a later tick, so the cause comes after the last hashes that agree.
bool findFirstDifference(const Replay& first, const Replay& second, ReplayComparison& result) {
    Side a(first), b(second);
    // A clip may start from amid the changes of its first tick, which is therefore not compared.
    const Tick start = std::max(a.tick, b.tick);
    const bool sameStart = a.tick == b.tick;
    for (Side* side : {&a, &b})
        while (side->tick < start && side->hasNext()) side->advance();
    if (a.tick != b.tick) return false;

    const auto differ = [&](bool physics, bool game) {
        if (physics || game) result.tick = a.tick;
        result.inGameState = game && !physics;
        return physics || game;
    };
    const auto isComparable = [&](Tick tick) { return sameStart ? tick >= start : tick > start; };
    const bool compareGames = first.info().hasGameState && second.info().hasGameState;
    // What a game does with an input after the step shows one tick later.
    std::optional<Cause> lastInput, inputBefore;
    for (;; a.advance(), b.advance()) {
        if (isComparable(a.tick) && differ(a.hash != b.hash, compareGames && a.gameHash != b.gameHash)) {
            if (!result.inGameState && isComparable(a.tick - 1))
                result.cause = replay::decisiveCommand(first, a.earlierChanges, second, b.earlierChanges, a.tick - 1);
            if (!result.cause) result.cause = lastInput || !result.inGameState ? lastInput : inputBefore;
            return false;
        }
        if (!a.hasNext() || !b.hasNext()) break;
        inputBefore = std::exchange(lastInput, differingInput(a, b));
        if (!result.firstInput) result.firstInput = lastInput;
    }
    if (a.hasNext() || b.hasNext() || first.info().truncated || second.info().truncated) return false;
    const bool bothEndGames = first.info().keyframes.back().betweenTicks && second.info().keyframes.back().betweenTicks;
    if (!differ(a.lastHash != b.lastHash, compareGames && bothEndGames && a.lastGameHash != b.lastGameHash))
        return false;
    result.cause =
        result.inGameState ? lastInput : replay::decisiveCommand(first, a.changes, second, b.changes, a.tick);
    return true;
}

/// The last state that is stored for `tick`.
std::optional<std::size_t> keyframeAt(const Replay& replay, Tick tick) {
    const std::vector<KeyframeInfo>& keyframes = replay.info().keyframes;
    const auto after =
        std::partition_point(keyframes.begin(), keyframes.end(), [&](const KeyframeInfo& k) { return k.tick <= tick; });
    if (after == keyframes.begin() || (after - 1)->tick != tick) return std::nullopt;
    return static_cast<std::size_t>(after - keyframes.begin()) - 1;
}

std::vector<Difference> diffStored(const Replay& first, const Replay& second, Tick tick, bool game, std::size_t most) {
    const auto a = keyframeAt(first, tick), b = keyframeAt(second, tick);
    if (!a || !b) return {};
    ReplayReader readerA(first, *a), readerB(second, *b);
    const ReplayEntry &stateA = *readerA.next(), &stateB = *readerB.next();
    if (!game) return diffStates(stateA.data, stateB.data, most);
    if (stateA.gameState.empty() || stateB.gameState.empty()) return {};
    return diffGameStates(stateA.gameState, stateB.gameState, most);
}

/// The physics at the end of the step to `tick`, as stored or simulated again. Nothing if they can be had neither way.
std::optional<Bytes> stateAt(const Replay& replay, Tick tick) {
    const std::vector<KeyframeInfo>& keyframes = replay.info().keyframes;
    for (std::size_t i = keyframes.size(); i-- > 0;)
        if (keyframes[i].tick == tick && keyframes[i].unchanged) return ReplayReader(replay, i).next()->data;
    const auto state = replay::reproduce(replay, tick);
    return state ? std::optional(state->data) : std::nullopt;
}

/// A game changes the world after its step too, so a state that one side stored may be from amid a tick's changes. This
/// simulates the other side to the same point.
std::optional<Bytes> stateBeside(const Replay& replay, const Replay& stored, Tick tick) {
    const std::optional<std::size_t> keyframe = keyframeAt(stored, tick);
    if (!keyframe || stored.info().keyframes[*keyframe].unchanged) return std::nullopt;
    std::size_t from = *keyframe, changes = 0;
    while (from > 0 && stored.info().keyframes[from].tick == tick) --from;
    ReplayReader reader(stored, from);
    for (std::size_t at = from; at <= *keyframe;) {
        const ReplayEntry& entry = *reader.next();
        if (replay::isState(entry)) ++at;
        if (entry.tick == tick && (entry.kind == Kind::Command || entry.kind == Kind::Replacement)) ++changes;
    }
    if (replay.info().simulationVersion != simulationVersion) return std::nullopt;
    return replay::onPath(replay.info().path, [&]<Number R>(R) -> std::optional<Bytes> {
        World<R> world;
        replay::LenientPlayback<R> playback(replay, world, tick);
        if (!playback.isExact()) return std::nullopt;
        std::optional<Bytes> state;
        playback.applyChanges([&](const ReplayEntry& /*change*/) {
            if (!state && changes-- == 0) state = world.exportState();
        });
        return state ? state : world.exportState();
    });
}

std::vector<Difference> diffPhysics(const Replay& first, const Replay& second, Tick tick, std::size_t most) {
    const auto a = stateAt(first, tick), b = stateAt(second, tick);
    if (a && b) return diffStates(*a, *b, most);
    if ((!a && !b) || (keyframeAt(first, tick) && keyframeAt(second, tick))) return {};
    const Replay& faulty = a ? second : first;
    const auto sound = stateBeside(a ? first : second, faulty, tick);
    if (!sound) return {};
    const Bytes stored = ReplayReader(faulty, *keyframeAt(faulty, tick)).next()->data;
    return a ? diffStates(*sound, stored, most) : diffStates(stored, *sound, most);
}

/// By the states that a match keeps of its desync. It finds one after the whole tick function, and so a tick before the
/// replays do if it arose after the step.
bool diffEarlierStates(const Replay& first, const Replay& second, std::size_t most, ReplayComparison& result) {
    for (const Tick tick : {*result.tick - 1, *result.tick}) {
        const auto a = first.earlierState(tick), b = second.earlierState(tick);
        if (!a || !b) continue;
        if (!result.inGameState) result.differences = diffStates(a->data, b->data, most);
        if (result.differences.empty()) result.differences = diffGameStates(a->gameState, b->gameState, most);
        if (result.differences.empty()) continue;
        result.stateTick = result.tick;
        return true;
    }
    return false;
}

void requireComparable(const ReplayInfo& a, const ReplayInfo& b) {
    if (a.path != b.path) throw Error(ErrorCode::Incompatible, "one replay is in fixed point and the other in float");
    if (a.simulationVersion != b.simulationVersion) {
        throw Error(ErrorCode::Incompatible,
                    "the replays are of simulation versions " + std::to_string(a.simulationVersion) + " and " +
                        std::to_string(b.simulationVersion) + ", so their hashes cannot be compared");
    }
}

}  // namespace

ReplayComparison compareReplays(const Replay& first, const Replay& second, std::size_t maxDifferences) {
    const ReplayInfo &a = first.info(), &b = second.info();
    requireComparable(a, b);
    ReplayComparison result;
    const bool onlyLastStates = findFirstDifference(first, second, result);
    result.equal = !result.tick && a.firstTick == b.firstTick && a.lastTick == b.lastTick;
    for (std::optional<Cause>* cause : {&result.cause, &result.firstInput})
        if (*cause && (*cause)->player) (*cause)->body = replay::bodyOfPlayer(first, (*cause)->tick, *(*cause)->player);
    if (!result.tick || diffEarlierStates(first, second, maxDifferences, result)) return result;

    std::set<Tick> candidates{*result.tick};
    for (const ReplayInfo* info : {&a, &b})
        for (const KeyframeInfo& keyframe : info->keyframes)
            if (keyframe.tick > *result.tick && keyframe.tick <= std::min(a.lastTick, b.lastTick))
                candidates.insert(keyframe.tick);
    for (const Tick tick : candidates) {
        if (!result.inGameState && !onlyLastStates)
            result.differences = diffPhysics(first, second, tick, maxDifferences);
        if (result.differences.empty())
            result.differences = diffStored(first, second, tick, result.inGameState, maxDifferences);
        if (result.differences.empty()) continue;
        result.stateTick = tick;
        break;
    }
    return result;
}

}  // namespace samestep
