#include "bindings/c/src/engine.hpp"

#include <samestep/match.hpp>

using namespace samestep;
using namespace samestep::c;

struct SsMatch : Object {
    SsMatchDef def{};
    std::unique_ptr<Transport> udp;
    std::int32_t udpPort = 0;
    std::optional<Desync> desync;
};

namespace {

std::vector<std::uint32_t> seatsOf(std::uint32_t bits) {
    std::vector<std::uint32_t> seats;
    for (; bits != 0; bits &= bits - 1) seats.push_back(static_cast<std::uint32_t>(std::countr_zero(bits)));
    return seats;
}

/// Calls `action(match)` on its number path.
template <class Action>
SsStatus onMatch(const SsMatch* match, const Action& action) noexcept {
    return catchErrors([&] { onNumberPath(pathOfObject(match), [&]<Number R>() { action(*Use<Match<R>>(match)); }); });
}

struct Socket {
    std::unique_ptr<Transport> transport;
    Address host = 0;
    std::int32_t port = 0;
};

Socket socketFor(const SsMatchDef& def) {
    if (def.send != nullptr) return {nullptr, def.host_address};
#ifdef SAMESTEP_UDP
    if (def.udp_port < 0 || def.udp_port > 0xffff)
        throw Error(ErrorCode::InvalidArgument, "udp_port", "is out of range");
    const Address host = def.is_host != 0 ? 0 : UdpTransport::resolve(&at(def.udp_address));
    const std::string bind = def.is_host == 0             ? UdpTransport::bindToReach({&host, 1})
                             : def.udp_address != nullptr ? def.udp_address
                                                          : "127.0.0.1";
    auto udp = std::make_unique<UdpTransport>(static_cast<std::uint16_t>(def.udp_port), bind);
    const std::string name = UdpTransport::nameOf(udp->address());
    return {std::move(udp), host, std::stoi(name.substr(name.rfind(':') + 1))};
#else
    throw Error(ErrorCode::InvalidArgument, "send", "is null, and this build has no UDP");
#endif
}

PeerOptions peerOf(const SsMatchDef& def) {
    PeerOptions peer{.seats = seatsOf(def.seats), .buildId = textOf(def.build_id), .secret = textOf(def.secret)};
    if (def.input != nullptr) {
        peer.input = [def](std::uint32_t player, Tick tick) {
            std::array<std::uint8_t, limits::inputBytes> buffer{};
            return Input(buffer.data(),
                         buffer.data() + std::min(def.input(def.user, player, tick, buffer.data()), buffer.size()));
        };
    }
    // The file is emptied only once the match has something to write.
    if (def.record != nullptr) {
        peer.record = [path = std::string(def.record), sink = ByteSink()](ByteSpan bytes) mutable {
            if (!sink) sink = fileSink(path);
            sink(bytes);
        };
    }
    return peer;
}

template <Number R>
Match<R> matchOf(SsWorld* world, Engine<R>& e, const SsMatchDef& def, Address host) {
    const auto logic = [world, def](World<R>& /*world*/, std::span<const Input> inputs) {
        std::array<SsBytes, limits::players> views{};
        for (std::size_t i = 0; i < inputs.size(); ++i) views[i] = {inputs[i].data(), inputs[i].size()};
        if (def.tick != nullptr)
            def.tick(def.user, world, views.data(), inputs.size());
        else if (ss_world_step(world, views.data(), inputs.size()) != SS_OK)
            throw Error(ErrorCode::InvalidArgument, ss_last_error());
    };
    if (def.is_host == 0) return Match<R>::join(e.world, logic, peerOf(def), host);
    HostOptions options{.rules = {static_cast<std::uint32_t>(def.players),
                                  def.lockstep != 0 ? SyncMode::Lockstep : SyncMode::Rollback, def.input_delay},
                        .openSeats = seatsOf(def.open_seats)};
    if (def.last_tick != 0) options.rules.lastTick = def.last_tick;
    return Match<R>::host(e.world, logic, peerOf(def), std::move(options));
}

}  // namespace

SsStatus ss_match_create(SsWorld* world, const SsMatchDef* def, SsMatch** match) {
    return onPath(world, [&]<Number R>(Engine<R>& e) {
        SsMatch*& result = at(match);
        Socket socket = socketFor(at(def));
        result = adopt<SsMatch, Match<R>>(matchOf(world, e, *def, socket.host), {world});
        result->def = *def;
        result->udp = std::move(socket.transport);
        result->udpPort = socket.port;
    });
}

SsStatus ss_match_destroy(SsMatch* match) { return destroy(match); }

SsStatus ss_match_receive(SsMatch* match, uint64_t address, const uint8_t* data, size_t size, double now) {
    return onMatch(match, [&](auto& own) {
        const ByteSpan bytes = listAt(data, size);
        own.receive({address, {bytes.begin(), bytes.end()}}, timeOf(now));
    });
}

SsStatus ss_match_update(SsMatch* match, double now) {
    return onMatch(match, [&](auto& own) {
        if (match->udp != nullptr) {
            own.update(*match->udp, timeOf(now));
        } else {
            for (const Packet& packet : own.advance(timeOf(now)))
                match->def.send(match->def.user, packet.address, packet.bytes.data(), packet.bytes.size());
        }
        if (!own.desyncs().empty()) match->desync = own.desyncs().back();
        if (own.isOver() && own.recordingFailure()) throw Error(*own.recordingFailure());
    });
}

SsStatus ss_match_set_paused(SsMatch* match, int32_t paused) {
    return onMatch(match, [&](auto& own) { own.setPaused(paused != 0); });
}
SsStatus ss_match_leave(SsMatch* match) {
    return onMatch(match, [&](auto& own) { own.leave(); });
}

SsStatus ss_match_state(const SsMatch* match, SsMatchState* state) {
    return onMatch(match, [&](auto& own) {
        const MatchStats stats = own.stats();
        Time ping{};
        for (const LinkStats& link : stats.links) ping = std::max(ping, link.ping);
        const Difference* first =
            match->desync && !match->desync->differences.empty() ? match->desync->differences.data() : nullptr;
        at(state) = {static_cast<int32_t>(own.status()),
                     own.confirmedTick(),
                     match->udpPort,
                     match->desync ? match->desync->tick : -1,
                     stats.rollbacks,
                     std::chrono::duration<double>(ping).count(),
                     own.reason().c_str(),
                     first != nullptr ? first->body.c_str() : "",
                     first != nullptr ? first->field.c_str() : ""};
    });
}

SsStatus ss_match_events(const SsMatch* match, SsEvent* events, size_t capacity, size_t* count) {
    return onMatch(match, [&](auto& own) {
        fill(events, capacity, count, own.events(), [](const auto& report) {
            SsEvent event = out(report.event);
            event.certainty = static_cast<int32_t>(report.certainty);
            event.id = report.id;
            return event;
        });
    });
}
