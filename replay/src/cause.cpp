#include "replay/src/cause.hpp"

#include "replay/src/lenient_playback.hpp"

#include <samestep/describe.hpp>

#include <algorithm>
#include <deque>
#include <set>

namespace samestep::replay {
namespace {

struct Described {
    const ReplayEntry* entry;
    CommandDescription words;
};
using Sequence = std::vector<Described>;

/// A command that one side has and the other lacks, or has with other values.
struct Suspect {
    const Described *first = nullptr, *second = nullptr;

    const CommandDescription& words() const { return (first != nullptr ? first : second)->words; }
};

bool isSameChange(const ReplayEntry& a, const ReplayEntry& b) { return a.data == b.data; }

/// Those of `own` that `other` has no copy of.
std::vector<const Described*> unmatched(const Sequence& own, const Sequence& other) {
    std::map<Bytes, std::size_t> copies;
    for (const Described& each : other) ++copies[each.entry->data];
    std::vector<const Described*> left;
    for (const Described& each : own) {
        if (const auto found = copies.find(each.entry->data); found != copies.end() && found->second > 0)
            --found->second;
        else
            left.push_back(&each);
    }
    return left;
}

/// Pairs the commands of one kind and target.
std::vector<Suspect> suspectsAmong(const Sequence& first, const Sequence& second) {
    std::vector<Suspect> suspects;
    std::map<std::pair<std::string, std::string>, std::deque<std::size_t>> unpaired;
    for (const Described* each : unmatched(first, second)) {
        unpaired[{each->words.name, each->words.target}].push_back(suspects.size());
        suspects.push_back({each, nullptr});
    }
    for (const Described* each : unmatched(second, first)) {
        std::deque<std::size_t>& waiting = unpaired[{each->words.name, each->words.target}];
        if (waiting.empty()) {
            suspects.push_back({nullptr, each});
        } else {
            suspects[waiting.front()].second = each;
            waiting.pop_front();
        }
    }
    return suspects;
}

/// Where the commands for one target come in another order, and then where any do.
std::vector<Suspect> reordered(const Sequence& first, const Sequence& second) {
    std::map<std::string, std::deque<const Described*>> byTarget;
    for (const Described& each : second) byTarget[each.words.target].push_back(&each);
    std::vector<Suspect> suspects;
    for (const Described& each : first) {
        std::deque<const Described*>& others = byTarget[each.words.target];
        if (others.empty()) continue;
        if (!isSameChange(*each.entry, *others.front()->entry)) suspects.push_back({&each, others.front()});
        others.pop_front();
    }
    for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i)
        if (!isSameChange(*first[i].entry, *second[i].entry)) suspects.push_back({&first[i], &second[i]});
    return suspects;
}

ReplayComparison::Cause causeOf(const Suspect& suspect, Tick tick) {
    const CommandDescription none{.name = "none"};
    const CommandDescription& a = suspect.first != nullptr ? suspect.first->words : none;
    const CommandDescription& b = suspect.second != nullptr ? suspect.second->words : none;
    const std::string body = a.targetIsBody ? a.target : b.targetIsBody ? b.target : "";
    return {tick, std::nullopt, a.name, b.name, body, a.target, b.target, a.values, b.values};
}

/// Takes the world as near to the recorded one as it can be had. Returns false if the replay's states do not open.
template <Number R>
bool approach(World<R>& world, const Replay& replay, Tick tick, bool withChanges) {
    try {
        LenientPlayback<R> playback(replay, world, tick);
        if (withChanges) playback.applyChanges();
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Tries lists of changes, each from the state that both replays had before them.
template <Number R>
class Trials {
public:
    Trials(const Replay& first, const Replay& second, Tick tick) : shapes_(first.shapes()) {
        shapes_.insert(second.shapes().begin(), second.shapes().end());
        conclusive_ = approach(world_, first, tick, false);
        world_.save(start_);
    }

    /// Leaves the world after the changes.
    Sequence describe(const Changes& changes) {
        world_.restore(start_);
        Sequence sequence;
        for (const ReplayEntry& change : changes) {
            sequence.push_back({&change, change.kind == Kind::Command ? describeCommand(world_, change.data, &shapes_)
                                                                      : CommandDescription{.name = "a new state"}});
            conclusive_ &= tryToApply(world_, change, shapes_);
        }
        return sequence;
    }

    /// The hash after the first side's changes, had it done as the second did in this one respect.
    Hash hashWith(const Sequence& first, const Sequence& second, const Suspect& suspect) {
        std::vector<const ReplayEntry*> changes;
        for (const Described& each : first) {
            const Described* taken = &each == suspect.first ? suspect.second : &each;
            if (taken != nullptr) changes.push_back(taken->entry);
        }
        if (suspect.first == nullptr)
            changes.insert(changes.begin() + std::min(suspect.second - second.data(), std::ssize(changes)),
                           suspect.second->entry);
        world_.restore(start_);
        for (const ReplayEntry* change : changes) tryToApply(world_, *change, shapes_);
        return world_.hash();
    }

    const World<R>& world() const { return world_; }
    /// False if the world is so far from the recorded one that it refused a change.
    bool conclusive() const { return conclusive_; }

private:
    ShapeLibrary shapes_;
    World<R> world_;
    Snapshot start_;
    bool conclusive_ = false;
};

template <Number R>
std::optional<ReplayComparison::Cause> judge(Trials<R>& trials, const Changes& ofFirst, const Changes& ofSecond,
                                             Tick tick) {
    // Each trial applies all of a tick's commands, so their number has to be bounded.
    constexpr std::size_t mostTrials = 64, mostDifferences = 1000;
    const Sequence first = trials.describe(ofFirst);
    const Hash firstHash = trials.world().hash();
    const Bytes firstState = trials.world().exportState();
    const Sequence second = trials.describe(ofSecond);
    const bool sameEffect = trials.conclusive() && trials.world().hash() == firstHash;
    std::set<std::string> affected;
    for (const Difference& each : diffStates(firstState, trials.world().exportState(), mostDifferences))
        affected.insert(each.body);

    // A capability's command waits for the step, so no trial shows its effect.
    const auto isDeferred = [](const Suspect& suspect) { return !suspect.words().capability.empty(); };
    const auto isOnAffectedBody = [&](const Suspect& suspect) {
        return suspect.words().targetIsBody && affected.contains(suspect.words().target);
    };
    std::vector<Suspect> suspects = suspectsAmong(first, second);
    if (sameEffect) {
        const auto deferred = std::find_if(suspects.begin(), suspects.end(), isDeferred);
        return deferred != suspects.end() ? std::optional(causeOf(*deferred, tick)) : std::nullopt;
    }
    const auto others = std::stable_partition(suspects.begin(), suspects.end(), isOnAffectedBody);
    // A command on a body that ends up the same is less likely than one on no body, such as a change of gravity.
    std::stable_partition(others, suspects.end(), [](const Suspect& each) { return !each.words().targetIsBody; });
    for (std::size_t i = 0; i < std::min(suspects.size(), mostTrials); ++i)
        if (!trials.conclusive() || trials.hashWith(first, second, suspects[i]) != firstHash)
            return causeOf(suspects[i], tick);
    if (suspects.size() > mostTrials) return causeOf(suspects[mostTrials], tick);

    std::vector<Suspect> moved = reordered(first, second);
    std::stable_partition(moved.begin(), moved.end(), isOnAffectedBody);
    moved.insert(moved.end(), suspects.begin(), suspects.end());
    return moved.empty() ? std::nullopt : std::optional(causeOf(moved.front(), tick));
}

}  // namespace

std::optional<ReplayComparison::Cause> decisiveCommand(const Replay& first, const Changes& ofFirst,
                                                       const Replay& second, const Changes& ofSecond, Tick tick) {
    if (std::equal(ofFirst.begin(), ofFirst.end(), ofSecond.begin(), ofSecond.end(), isSameChange)) return std::nullopt;
    return onPath(first.info().path, [&]<Number R>(R) {
        Trials<R> trials(first, second, tick);
        return judge(trials, ofFirst, ofSecond, tick);
    });
}

std::string bodyOfPlayer(const Replay& replay, Tick tick, std::uint32_t player) {
    return onPath(replay.info().path, [&]<Number R>(R) -> std::string {
        World<R> world;
        approach(world, replay, tick, true);
        const std::vector<BodyId> bodies = playerBodies(world);
        if (player >= bodies.size() || !world.contains(bodies[player])) return {};
        const std::string name = world.name(bodies[player]);
        return name.empty() ? '#' + std::to_string(bodies[player].index) : name;
    });
}

}  // namespace samestep::replay
