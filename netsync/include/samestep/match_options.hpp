// What the host and the guests of a match decide. See docs/matches.md.
#pragma once

#include <samestep/recorder.hpp>
#include <samestep/transport.hpp>

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace samestep {

/// What `World::exportState` and `GameState::exportState` gave.
struct SavedState {
    /// The two portable states.
    Bytes world, game;
};

/// Names a machine for as long as it is in the match, whoever hosts it. The first is 1.
using MemberId = std::uint32_t;

/// A machine in a match: the host, a guest with seats, or a spectator.
struct Member {
    /// The same on all machines.
    MemberId id = 0;
    /// None for a spectator or a dedicated server.
    std::vector<std::uint32_t> seats;
    /// Its `PeerOptions::description`.
    Bytes description;
    /// Whether it is the host.
    bool isHost = false;
    /// Where a guest's packets come from. Only the host is told.
    Address address = 0;
};

/// What each machine decides for itself.
struct PeerOptions {
    /// The seats of the players at this machine. None makes a spectator, or a dedicated server.
    std::vector<std::uint32_t> seats;
    /// Is asked for each of its seats and each tick, in order, `Match::inputDelay` ticks before that tick is played.
    /// Ticks that the host has decided meanwhile are skipped. After a change of host, unconfirmed ones come again.
    std::function<Input(std::uint32_t player, Tick tick)> input;
    /// Guesses an input from the player's last known one, which is `age` ticks older. If empty, that one repeats,
    /// which suits a held stick. An order should give no input.
    std::function<Input(std::uint32_t player, const Input& last, Tick age)> predict;

    /// The game's name for its build. It must equal the host's.
    std::string buildId;
    /// A hash of level data that the starting state does not show. It must equal the host's.
    Hash content = 0;
    /// If not empty, it authenticates every packet. Take a long random one. Packets are not encrypted.
    std::string secret;
    /// If not empty, only a guest with the same key can take these seats after this one has dropped.
    std::string seatKey;

    /// Gets a replay of the confirmed ticks.
    ByteSink record;
    /// An event that a rollback moves by no more ticks than this is still the same event.
    Tick eventTolerance = 4;
    /// How `record` is written. An empty `buildId` in it stands for the one above.
    RecordOptions recordOptions;

    /// How many free seats to take besides `seats`, whichever they are. `Match::seats` then names them.
    std::uint32_t anySeats = 0;
    /// Up to 512 bytes that all members see, such as the players' names and teams.
    Bytes description;

    /// How long an update may spend on sending a state or catching up. It always does a little.
    Time budget = std::chrono::milliseconds(8);
    /// Measures `budget`. If empty, that is the steady clock. A test that must repeat exactly gives its own.
    std::function<Time()> clock;
};

/// What a peer does while another's input is late.
enum class SyncMode : std::uint8_t {
    /// Predicts it, plays on and corrects later.
    Rollback,
    /// Waits for it.
    Lockstep,
};

/// What the host decides for all.
struct MatchRules {
    /// The number of seats, up to `limits::players`.
    std::uint32_t players = 2;
    /// Whether to predict or to wait.
    SyncMode mode = SyncMode::Rollback;
    /// Ticks from an input to its effect, up to 256.
    Tick inputDelay = 2;
    /// A peer stalls rather than predict more ticks than this, up to 256. Zero takes those of 0.6 seconds.
    Tick window = 0;
    /// Where the match ends.
    Tick lastTick = std::numeric_limits<Tick>::max();
    /// A peer that is silent for this long is gone.
    Time timeout = std::chrono::seconds(5);
    /// Whether the host may call `Match::setCeilings`.
    bool governed = false;
    /// The most that a long ping adds to a player's input delay, where the match would stall otherwise.
    Time maxAddedDelay = std::chrono::seconds(1);
    /// How long one player may hold up the others. Under rollback that is half a second in all unless given, and
    /// the host then decides that player's late inputs. In lockstep it is `timeout`, and the player is then dropped.
    std::optional<Time> maxWait;
    /// Whether guests that lose the host become `Migrating`, rather than end as `HostLost`.
    bool hostMigration = false;
};

/// A guest whose state differs from the host's.
struct Desync {
    /// The first tick whose hashes differ.
    Tick tick = 0;
    /// Those of the guest that differs from the host.
    std::vector<std::uint32_t> seats;
    /// The host's values against the guest's. Empty if either no longer had that tick's state.
    std::vector<Difference> differences;
    /// That tick's, without shapes. Only the two peers concerned have them.
    SavedState hostState, guestState;
};

/// What only the host sets.
struct HostOptions {
    /// Are sent to every guest.
    MatchRules rules;
    /// Seats that the start does not wait for.
    std::vector<std::uint32_t> openSeats;
    /// The most guests without a seat.
    std::uint32_t maxSpectators = 16;
    /// The match starts from this instead. Guests need only the state that the host's world had before.
    std::optional<SavedState> resume;
    /// Says whether to give a guest the host's state and play on. Otherwise a player's desync ends the match.
    std::function<bool(const Desync&)> repair;
    /// Gives a reason to refuse a guest, or nothing to let it in. A guest that it refuses may ask a few times.
    std::function<std::optional<std::string>(const Member& guest)> refuse;
    /// Decides the input of a player who is too late. If empty, the player does nothing.
    std::function<Input(std::uint32_t player, Tick tick)> substitute;
    /// Whether the match waits for `Match::start`, as in a lobby, rather than for its seats to be taken.
    bool manualStart = false;
    /// The most bytes a second of states, orders and messages for each guest, from 16 KB to 2 MB. The default leaves a
    /// home uplink room for the inputs.
    std::uint32_t transferRate = 256 << 10;
};

}  // namespace samestep
