#include <samestep/replay.hpp>

#include "replay/src/reproduce.hpp"

#include <algorithm>
#include <set>

namespace samestep {
namespace {

using replay::Kind;
using Cause = ReplayComparison::Cause;

/// One tick of a replay at a time: its hashes, and the commands and inputs that lead to the next.
class Side {
public:
    struct Change {
        /// Nothing for a replacement, which is known by its hash.
        Bytes command;
        Hash hash = 0;

        friend bool operator==(const Change&, const Change&) = default;
    };

    explicit Side(const Replay& replay) : reader_(replay), next_(reader_.next()) { advance(); }

    bool hasNext() const { return next_ != nullptr; }
    const std::vector<Input>& inputs() const { return next_->inputs; }

    void advance() {
        tick = next_->tick;
        hash = lastHash = next_->hash;
        gameHash = lastGameHash = next_->gameHash;
        changes.clear();
        for (next_ = reader_.next(); next_ != nullptr && next_->kind != Kind::Step; next_ = reader_.next()) {
            if (next_->kind == Kind::Command) {
                changes.push_back({next_->data, 0});
                continue;
            }
            if (next_->kind == Kind::Replacement) changes.push_back({{}, next_->hash});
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
    std::vector<Change> changes;

private:
    ReplayReader reader_;
    const ReplayEntry* next_;
};

std::string inHex(ByteSpan bytes) {
    std::string text = bytes.empty() ? "none" : "";
    for (const std::uint8_t byte : bytes) text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    return text;
}

std::optional<Cause> differingCommand(const Side& a, const Side& b) {
    if (a.changes == b.changes) return std::nullopt;
    const auto at = std::mismatch(a.changes.begin(), a.changes.end(), b.changes.begin(), b.changes.end());
    const auto nameAt = [](auto place, const Side& side) -> std::string {
        if (place == side.changes.end()) return "none";
        return place->command.empty() ? "a new state" : nameOfCommand(place->command);
    };
    return Cause{a.tick, std::nullopt, nameAt(at.first, a), nameAt(at.second, b)};
}

std::optional<Cause> differingInput(const Side& a, const Side& b) {
    const auto inputOf = [](const Side& side, std::size_t player) {
        return player < side.inputs().size() ? ByteSpan(side.inputs()[player]) : ByteSpan();
    };
    for (std::uint32_t player = 0; player < std::max(a.inputs().size(), b.inputs().size()); ++player) {
        const ByteSpan first = inputOf(a, player), second = inputOf(b, player);
        if (!std::equal(first.begin(), first.end(), second.begin(), second.end()))
            return Cause{a.tick, player, inHex(first), inHex(second)};
    }
    return std::nullopt;
}

/// Fills in the tick and the cause. Returns whether it is only the two last states that differ.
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
    const bool compareGames = first.info().hasGameState && second.info().hasGameState;
    for (;; a.advance(), b.advance()) {
        const bool comparable = sameStart || a.tick > start;
        if (comparable && differ(a.hash != b.hash, compareGames && a.gameHash != b.gameHash)) return false;
        if (!a.hasNext() || !b.hasNext()) break;
        if (!result.cause && comparable) result.cause = differingCommand(a, b);
        if (!result.cause) result.cause = differingInput(a, b);
    }
    if (a.hasNext() || b.hasNext() || first.info().truncated || second.info().truncated) return false;
    if (!result.cause) result.cause = differingCommand(a, b);
    const bool bothEndGames = first.info().keyframes.back().betweenTicks && second.info().keyframes.back().betweenTicks;
    return differ(a.lastHash != b.lastHash, compareGames && bothEndGames && a.lastGameHash != b.lastGameHash);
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

std::vector<Difference> diffReproduced(const Replay& first, const Replay& second, Tick tick, std::size_t most) {
    const auto a = replay::reproduce(first, tick);
    const auto b = a ? replay::reproduce(second, tick) : std::nullopt;
    return a && b ? diffStates(a->data, b->data, most) : std::vector<Difference>{};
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
    if (!result.tick) return result;

    std::set<Tick> candidates{*result.tick};
    for (const ReplayInfo* info : {&a, &b})
        for (const KeyframeInfo& keyframe : info->keyframes)
            if (keyframe.tick > *result.tick && keyframe.tick <= std::min(a.lastTick, b.lastTick))
                candidates.insert(keyframe.tick);
    for (const Tick tick : candidates) {
        if (!result.inGameState && !onlyLastStates)
            result.differences = diffReproduced(first, second, tick, maxDifferences);
        if (result.differences.empty())
            result.differences = diffStored(first, second, tick, result.inGameState, maxDifferences);
        if (result.differences.empty()) continue;
        result.stateTick = tick;
        break;
    }
    return result;
}

}  // namespace samestep
