// The ticks of a match on one machine: plays them with the inputs that are known or guessed, and corrects them.
#pragma once

#include "netsync/src/game.hpp"

namespace samestep::netsync {

class Timeline {
public:
    using Predictor = decltype(PeerOptions::predict);

    /// Starts at the game's present tick. `sumBefore` is that of the hashes of all ticks before it.
    Timeline(Game& game, const MatchRules& rules, Predictor predict, Hash sumBefore, MatchStats& stats);

    Tick tick() const { return first_ + static_cast<Tick>(frames_.size()) - 1; }
    Tick confirmed() const { return confirmed_; }
    /// The oldest tick whose hash is kept.
    Tick oldest() const { return first_; }
    InputStream& stream(std::size_t seat) { return streams_[seat]; }
    const InputStream& stream(std::size_t seat) const { return streams_[seat]; }
    /// The first tick for which some seat's input is missing.
    Tick knownEnd() const;

    void step();
    /// Rolls back to the first mispredicted tick and plays forward again. Then confirms the ticks before `finalEnd`
    /// whose inputs are all known.
    void reconcile(Tick finalEnd);
    /// Takes back all that is not confirmed.
    void dropUnconfirmed();

    // For ticks from `oldest` to `confirmed`.
    Hash hashAt(Tick tick) const { return frame(tick).hash; }
    Hash sumThrough(Tick tick) const { return frame(tick).sum; }
    /// Empty a few seconds after the tick was confirmed.
    const Snapshot& snapshotAt(Tick tick) const { return frame(tick).snapshot; }

    /// The confirmed state, for another peer.
    StateTransfer exportConfirmed();
    /// Goes on from the host's state, with the inputs that are here.
    void importConfirmed(const StateTransfer& transfer);
    void forgetBefore(Tick hashes, Tick inputs);

    std::vector<SeatChange> takeSeatChanges();

private:
    struct Frame {
        Snapshot snapshot;
        Hash hash = 0, sum = 0;
        /// The inputs of the step from this frame to the next.
        std::vector<Input> inputs;
    };

    const Frame& frame(Tick tick) const { return frames_[static_cast<std::size_t>(tick - first_)]; }
    void pushFrame(Hash sumBefore);
    void release(Snapshot& snapshot);
    const std::vector<Input>& inputsFor(Tick tick);
    void rollBackTo(Tick tick);
    void correct();
    void noteSeats(Tick tick);

    Game& game_;
    Predictor predict_;
    MatchStats& stats_;
    /// One for each seat, and in a governed match one more for the host's ceilings.
    std::vector<InputStream> streams_;
    std::uint32_t seats_;
    std::deque<Frame> frames_;
    Tick first_, confirmed_;
    /// Frames before this one have given up their snapshots.
    Tick firstSnapshot_;
    std::vector<Snapshot> spare_;
    std::vector<Input> inputs_;
    /// The sum of the streams' ends at the last correction.
    std::int64_t corrected_ = 0;

    SeatMask taken_ = 0;
    Tick seatsNoted_;
    std::vector<SeatChange> seatChanges_;
};

}  // namespace samestep::netsync
