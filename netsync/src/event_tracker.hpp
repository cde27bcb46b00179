// Tells a game of each event once, however often its tick is simulated.
#pragma once

#include <samestep/match.hpp>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>
#include <utility>

namespace samestep::netsync {

template <Number R>
class EventTracker {
public:
    explicit EventTracker(Tick tolerance) : tolerance_(tolerance) {}

    /// The step to `tick` has brought `events`.
    void played(Tick tick, std::span<const Event<R>> events) {
        // After a repair, ticks are played again whose events are long settled.
        if (tick <= confirmed_) return;
        for (const Event<R>& event : events) {
            std::vector<Open>& same = open_[{event.type, event.a.body, event.b.body, event.target, event.text}];
            if (Open* earlier = nearestUndone(same, tick)) {
                *earlier = {{earlier->report.id, Certainty::Predicted, tick, event}, ++played_, false};
            } else {
                same.push_back({{++lastId_, Certainty::Predicted, tick, event}, ++played_, false});
                reports_.push_back(same.back().report);
            }
        }
    }

    void rolledBack(Tick tick) {
        for (auto& entry : open_)
            for (Open& open : entry.second) open.undone = open.undone || open.report.tick > tick;
    }

    /// An undone event is cancelled only once no tick is left in which it could come back.
    void confirm(Tick tick) {
        confirmed_ = std::max(confirmed_, tick);
        settle([&](const Open& open) { return open.report.tick <= tick - (open.undone ? toleranceOf(open) : 0); });
    }

    /// Call it after the rollback to the last confirmed tick.
    void finish() {
        settle([](const Open& /*open*/) { return true; });
    }

    std::vector<MatchEvent<R>> takeReports() { return std::exchange(reports_, {}); }

private:
    struct Open {
        MatchEvent<R> report;
        /// Its place among all that were ever played.
        std::uint64_t order = 0;
        bool undone = false;
    };

    /// A lasting contact reports at every tick, and those reports are not one event that moves.
    Tick toleranceOf(const Open& open) const {
        return open.report.event.type == EventType::ContactStay ? 0 : tolerance_;
    }

    Open* nearestUndone(std::vector<Open>& same, Tick tick) const {
        const auto distance = [tick](const Open& open) { return std::abs(open.report.tick - tick); };
        Open* nearest = nullptr;
        for (Open& open : same)
            if (open.undone && distance(open) <= toleranceOf(open) &&
                (nearest == nullptr || distance(open) < distance(*nearest)))
                nearest = &open;
        return nearest;
    }

    template <class Due>
    void settle(const Due& due) {
        std::vector<Open> settled;
        for (auto entry = open_.begin(); entry != open_.end();) {
            std::copy_if(entry->second.begin(), entry->second.end(), std::back_inserter(settled), due);
            std::erase_if(entry->second, due);
            entry = entry->second.empty() ? open_.erase(entry) : std::next(entry);
        }
        std::sort(settled.begin(), settled.end(), [](const Open& a, const Open& b) { return a.order < b.order; });
        for (Open& open : settled) {
            open.report.certainty = open.undone ? Certainty::Cancelled : Certainty::Confirmed;
            reports_.push_back(std::move(open.report));
        }
    }

    Tick tolerance_, confirmed_ = -1;
    std::uint64_t lastId_ = 0, played_ = 0;
    std::map<std::tuple<EventType, BodyId, BodyId, std::string, std::string>, std::vector<Open>> open_;
    std::vector<MatchEvent<R>> reports_;
};

}  // namespace samestep::netsync
