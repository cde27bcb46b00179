#pragma once

#include <samestep/tick.hpp>

#include <utility>

namespace samestep::core {

/// The game's events that nobody has taken yet.
class EventOutbox {
public:
    void add(RaisedEvent event) { events_.push_back(std::move(event)); }
    std::vector<RaisedEvent> take() {
        old_ = 0;
        return std::exchange(events_, {});
    }
    void clear() {
        old_ = 0;
        events_.clear();
    }
    /// A game that calls its tick function itself does not show where a tick ends, so an event lasts for two steps.
    void stepped() {
        events_.erase(events_.begin(), events_.begin() + static_cast<std::ptrdiff_t>(old_));
        old_ = events_.size();
    }

private:
    std::vector<RaisedEvent> events_;
    /// How many were there at the last step.
    std::size_t old_ = 0;
};

}  // namespace samestep::core
