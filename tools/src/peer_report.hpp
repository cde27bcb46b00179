// What `samestep peer` says during a match and after it.
#pragma once

#include "tools/src/command_line.hpp"

#include <samestep/match.hpp>

namespace samestep::tools {

class PeerReport {
public:
    /// Call it after each update.
    void follow(MatchStatus status, std::span<const SeatChange> seatChanges, std::span<const Desync> desyncs);
    static void showLive(Tick tick, const MatchStats& stats);
    /// Prints the result, or throws the reason for a refusal.
    Exit conclude(const std::string& reason, Tick tick, Hash hash, const MatchStats& stats, bool json) const;

private:
    void printJson(const std::string& reason, Tick tick, Hash hash, const MatchStats& stats) const;

    MatchStatus status_ = MatchStatus::Connecting;
    std::vector<SeatChange> seatChanges_;
    /// The last, and how many there were. Only one that ends the match makes this peer fail.
    Desync desync_;
    int desyncs_ = 0;
};

}  // namespace samestep::tools
