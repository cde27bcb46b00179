#include "tests/netsync/table.hpp"

#include <algorithm>

namespace samestep::test {

template <Number R>
Seat<R>& Table<R>::add(PeerOptions& peer, const std::function<void(Seat<R>&)>& prepare) {
    Seat<R>& seat = seats.emplace_back();
    seat.address = hostAddress + seats.size();
    if (!peer.input) peer.input = botInput;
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
        for (const Packet& packet : match.advance(now)) {
            EXPECT_LE(packet.bytes.size(), largestPacket);
            transport.send(packet);
            if (seat.tap) seat.tap->push_back(packet);
        }
        seat.events.insert(seat.events.end(), match.events().begin(), match.events().end());
        seat.seatChanges.insert(seat.seatChanges.end(), match.seatChanges().begin(), match.seatChanges().end());
        seat.desyncs.insert(seat.desyncs.end(), match.desyncs().begin(), match.desyncs().end());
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

template class Table<Fixed>;
template class Table<Float>;

}  // namespace samestep::test
