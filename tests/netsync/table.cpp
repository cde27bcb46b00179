#include "tests/netsync/table.hpp"

#include <algorithm>

namespace samestep::test {

template <Number R>
Seat<R>& Table<R>::add(PeerOptions& peer, const std::function<void(Seat<R>&)>& prepare) {
    Seat<R>& seat = seats.emplace_back();
    seat.address = hostAddress + seats.size();
    if (!peer.input) peer.input = botInput;
    // No result of a test may depend on how fast the machine is.
    if (!peer.clock) peer.clock = [] { return Time{}; };
    if (!peer.record) peer.record = into(seat.replay);
    if (prepare) prepare(seat);
    return seat;
}

template <Number R>
Seat<R>& Table<R>::host(PeerOptions peer, HostOptions options, const std::function<void(Seat<R>&)>& prepare) {
    Seat<R>& seat = add(peer, prepare);
    seat.address = hostAddress;
    seat.match = Match<R>::host(seat.world, seat.logic(), std::move(peer), std::move(options));
    return seat;
}

template <Number R>
Seat<R>& Table<R>::join(PeerOptions peer, const std::function<void(Seat<R>&)>& prepare) {
    Seat<R>& seat = add(peer, prepare);
    seat.match = Match<R>::join(seat.world, seat.logic(), std::move(peer), hostAddress);
    return seat;
}

template <Number R>
void Table<R>::advance() {
    network.advance(frame);
    for (Seat<R>& seat : seats) {
        if (seat.crashed || seat.match->isOver()) continue;
        Match<R>& match = *seat.match;
        Transport& transport = network.endpoint(seat.address);
        const auto now = std::chrono::duration_cast<Time>(network.now() * seat.clockRate);
        while (const auto packet = transport.receive()) match.receive(*packet, now);
        std::vector<Packet> packets;
        try {
            packets = match.advance(now);
        } catch (const std::runtime_error& error) {
            if (std::string(error.what()) != "the game has a bug") throw;
            ++seat.exceptions;
        }
        for (const Packet& packet : packets) {
            EXPECT_LE(packet.bytes.size(), largestPacket);
            transport.send(packet);
            if (seat.tap) seat.tap->push_back(packet);
        }
        seat.events.insert(seat.events.end(), match.events().begin(), match.events().end());
        seat.seatChanges.insert(seat.seatChanges.end(), match.seatChanges().begin(), match.seatChanges().end());
        seat.desyncs.insert(seat.desyncs.end(), match.desyncs().begin(), match.desyncs().end());
        seat.gameEvents.insert(seat.gameEvents.end(), match.gameEvents().begin(), match.gameEvents().end());
        seat.messages.insert(seat.messages.end(), match.messages().begin(), match.messages().end());
    }
}

template <Number R>
void Table<R>::runFor(Time duration) {
    for (const Time end = network.now() + duration; network.now() < end;) advance();
}

template <Number R>
bool Table<R>::runUntil(const std::function<bool()>& done) {
    for (const Time end = network.now() + 2min; !done() && network.now() < end;) advance();
    return done();
}

template <Number R>
bool Table<R>::runToEnd() {
    return runUntil([this] {
        return std::all_of(seats.begin(), seats.end(),
                           [](const Seat<R>& seat) { return seat.crashed || seat.match->isOver(); });
    });
}

template <Number R>
std::pair<Hash, std::uint64_t> Table<R>::offline(std::uint32_t players, Tick ticks) {
    Pit<R> pit;
    for (std::vector<Input> inputs(players); pit.world.tick() < ticks; pit.tick(inputs))
        for (std::uint32_t player = 0; player < players; ++player) inputs[player] = botInput(player, pit.world.tick());
    return pit.outcome();
}

template <Number R>
bool Table<R>::replayHolds(const Seat<R>& seat) {
    const Replay replay = Replay::fromBytes(seat.replay);
    Pit<R> pit;
    pit.extra = seat.extra;
    return Playback(replay, pit.world, pit.logic()).verify() && !replay.info().truncated &&
           pit.outcome() == seat.outcome();
}

template <Number R>
testing::AssertionResult Table<R>::eventsHold(const Seat<R>& seat) {
    std::map<std::uint64_t, std::uint32_t> open;
    std::vector<std::pair<Tick, std::uint32_t>> confirmed, expected;
    for (const GameEvent& each : seat.gameEvents) {
        const bool isSound = each.certainty == Certainty::Predicted
                                 ? open.emplace(each.id, each.event.kind).second
                                 : open.contains(each.id) && open.extract(each.id).mapped() == each.event.kind;
        if (!isSound) return testing::AssertionFailure() << "event " << each.id << " is out of turn";
        if (each.certainty == Certainty::Confirmed) confirmed.emplace_back(each.tick, each.event.kind);
    }
    for (const auto& [tick, kinds] : seat.raised)
        for (const std::uint32_t kind : tick <= seat.world.tick() ? kinds : std::vector<std::uint32_t>())
            expected.emplace_back(tick, kind);
    if (!open.empty()) return testing::AssertionFailure() << open.size() << " events are left open";
    if (confirmed == expected) return testing::AssertionSuccess();
    return testing::AssertionFailure() << confirmed.size() << " events are confirmed, of " << expected.size();
}

template class Table<Fixed>;
template class Table<Float>;

}  // namespace samestep::test
