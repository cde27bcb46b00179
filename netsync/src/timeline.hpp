// The ticks of a match on one machine: plays them with the inputs that are known or guessed, and corrects them.
#pragma once

#include "netsync/src/game.hpp"

namespace samestep::netsync {

class Timeline {
public:
    /// Starts at the game's present tick. `sumBefore` is that of the hashes of all ticks before it.
    Timeline(Game& game, TickInputs inputs, Hash sumBefore, MatchStats& stats);

    Tick tick() const { return first_ + static_cast<Tick>(frames_.size()) - 1; }
    Tick confirmed() const { return confirmed_; }
    /// The oldest tick whose hash is kept.
    Tick oldest() const { return first_; }
    TickInputs& inputs() { return inputs_; }
    const TickInputs& inputs() const { return inputs_; }

    /// If the game throws, in this or in `reconcile`, the timeline stands at the last tick that it could play.
    void step();
    /// Rolls back to the first mispredicted tick and plays forward again. Then confirms the ticks before `lastTick`
    /// whose inputs are all known.
    void reconcile(Tick lastTick);
    /// Takes back all ticks that are not confirmed, and their inputs.
    void dropUnconfirmed();

    // For ticks from `oldest` to `confirmed`.
    Hash hashAt(Tick tick) const { return frame(tick).hash; }
    Hash sumThrough(Tick tick) const { return frame(tick).sum; }
    /// Empty a few seconds after a later tick was confirmed.
    const Snapshot& snapshotAt(Tick tick) const { return frame(tick).snapshot; }

    /// Goes on from the host's state. Unless there are `fresh` inputs, those that are here still hold.
    void importConfirmed(const StateStart& start, const SavedState& state, std::optional<TickInputs> fresh);
    void forgetBefore(Tick hashes, Tick inputs);

    /// Of the last order of that member in a confirmed tick, or zero.
    std::uint32_t confirmedSerialOf(MemberId member) const;
    std::vector<SeatChange> takeSeatChanges();

private:
    struct Frame {
        Snapshot snapshot;
        Hash hash = 0, sum = 0;
        // Of the step from this frame to the next.
        TickInput input;
        Bytes ceilings;
        SeatMask guessesSeen = 0;
    };

    const Frame& frame(Tick tick) const { return frames_[static_cast<std::size_t>(tick - first_)]; }
    void pushFrame(Hash sumBefore);
    void release(Snapshot& snapshot);
    void rollBackTo(Tick tick);
    bool stillHolds(Tick tick);
    void correct();
    void noteConfirmed(Tick tick);

    Game& game_;
    TickInputs inputs_;
    MatchStats& stats_;
    std::deque<Frame> frames_;
    Tick first_, confirmed_;
    /// Frames before this one have given up their snapshots.
    Tick firstSnapshot_;
    std::vector<Snapshot> spare_;
    Frame scratch_;
    /// `TickInputs::progress` at the last correction.
    std::int64_t corrected_ = -1;

    /// The seats and orders of the ticks before this one have been noted.
    Tick noted_;
    SeatMask taken_ = 0;
    std::vector<SeatChange> seatChanges_;
    std::uint64_t confirmedOrders_ = 0;
    std::map<MemberId, std::uint32_t> confirmedSerials_;
};

}  // namespace samestep::netsync
