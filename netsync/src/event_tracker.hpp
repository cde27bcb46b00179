// Tells a game of each event once, however often its tick is simulated.
#pragma once

#include <samestep/match.hpp>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

namespace samestep::netsync {

inline Hash identityOf(const RaisedEvent& event) { return event.identity; }
inline bool comesEveryTick(const RaisedEvent& /*event*/) { return false; }
template <Number R>
bool comesEveryTick(const Event<R>& event) {
    return event.type == EventType::ContactStay;
}

/// `Report` is `MatchEvent` or `GameEvent`.
template <class Report>
class EventTracker {
public:
    using Content = decltype(Report::event);

    explicit EventTracker(Tick tolerance) : tolerance_(tolerance) {}

    /// The step to `tick` has brought `events`.
    void played(Tick tick, std::span<const Content> events) {
        // After a repair, ticks are played again whose events are long settled.
        if (tick <= confirmed_) return;
        for (const Content& event : events) {
            std::vector<Pending>& same = pending_[identityOf(event)];
            if (Pending* earlier = nearestUndone(same, tick)) {
                *earlier = {{earlier->report.id, Certainty::Predicted, tick, event}, ++played_, false};
            } else {
                same.push_back({{++lastId_, Certainty::Predicted, tick, event}, ++played_, false});
                reports_.push_back(same.back().report);
            }
        }
    }

    void rolledBack(Tick tick) {
        for (auto& entry : pending_)
            for (Pending& pending : entry.second) pending.undone = pending.undone || pending.report.tick > tick;
    }

    /// An undone event is cancelled only once no tick is left in which it could come back.
    void confirm(Tick tick) {
        confirmed_ = std::max(confirmed_, tick);
        finalize([&](const Pending& pending) {
            return pending.report.tick <= tick - (pending.undone ? toleranceOf(pending) : 0);
        });
    }

    /// Call it after the rollback to the last confirmed tick.
    void finish() {
        finalize([](const Pending& /*pending*/) { return true; });
    }

    std::vector<Report> takeReports() { return std::exchange(reports_, {}); }

private:
    struct Pending {
        Report report;
        /// When it was last played, among all events. Final reports come in this order.
        std::uint64_t order = 0;
        bool undone = false;
    };

    /// `ContactStay` comes at every tick, so one at a nearby tick is another event, not the same one moved.
    Tick toleranceOf(const Pending& pending) const { return comesEveryTick(pending.report.event) ? 0 : tolerance_; }

    Pending* nearestUndone(std::vector<Pending>& same, Tick tick) const {
        const auto distance = [tick](const Pending& pending) { return std::abs(pending.report.tick - tick); };
        Pending* nearest = nullptr;
        for (Pending& pending : same)
            if (pending.undone && distance(pending) <= toleranceOf(pending) &&
                (nearest == nullptr || distance(pending) < distance(*nearest)))
                nearest = &pending;
        return nearest;
    }

    template <class Due>
    void finalize(const Due& due) {
        std::vector<Pending> finalized;
        for (auto entry = pending_.begin(); entry != pending_.end();) {
            std::copy_if(entry->second.begin(), entry->second.end(), std::back_inserter(finalized), due);
            std::erase_if(entry->second, due);
            entry = entry->second.empty() ? pending_.erase(entry) : std::next(entry);
        }
        std::sort(finalized.begin(), finalized.end(),
                  [](const Pending& a, const Pending& b) { return a.order < b.order; });
        for (Pending& pending : finalized) {
            pending.report.certainty = pending.undone ? Certainty::Cancelled : Certainty::Confirmed;
            reports_.push_back(std::move(pending.report));
        }
    }

    Tick tolerance_, confirmed_ = -1;
    std::uint64_t lastId_ = 0, played_ = 0;
    std::map<Hash, std::vector<Pending>> pending_;
    std::vector<Report> reports_;
};

}  // namespace samestep::netsync
