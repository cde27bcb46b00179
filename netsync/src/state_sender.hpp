// Sends a guest a state a little at a time, so that neither the host's frame nor its memory suffers.
#pragma once

#include "netsync/src/link.hpp"

namespace samestep::netsync {

/// The time that one update may spend on work that can wait.
class Budget {
public:
    explicit Budget(const PeerOptions& options) : options_(options), start_(now()) {}
    bool isSpent() const { return now() - start_ >= options_.budget; }

private:
    Time now() const;

    const PeerOptions& options_;
    Time start_;
};

class StateSender {
public:
    explicit StateSender(StateWriter writer) : writer_(std::move(writer)) {}

    /// Works until the link has enough to send or the budget is spent. Returns whether the last piece is with the link.
    bool send(Link& link, const Budget& budget);

private:
    /// Empty once it has written all.
    StateWriter writer_;
    Bytes written_;
    std::size_t sent_ = 0;
};

}  // namespace samestep::netsync
