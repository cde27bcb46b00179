#include <samestep/match.hpp>

#include "netsync/src/guest.hpp"
#include "netsync/src/host.hpp"
#include "netsync/src/world_game.hpp"

namespace samestep {
namespace {

netsync::Host& hostFor(netsync::Peer& peer, const char* action) {
    if (peer.asHost() == nullptr) throw Error(ErrorCode::InvalidArgument, std::string("only the host can ") + action);
    return *peer.asHost();
}

void requireMigrating(const netsync::Peer& peer) {
    if (peer.status() != MatchStatus::Migrating)
        throw Error(ErrorCode::WrongMoment, "only a peer that is `Migrating` can change its host");
}

}  // namespace

template <Number R>
Match<R>::Match(World<R>& world, TickFunction<R> logic, PeerOptions peer)
    : game_(std::make_unique<netsync::WorldGame<R>>(world, std::move(logic), peer)),
      session_(std::make_unique<netsync::Session>(*game_, std::move(peer))) {}

template <Number R>
Match<R> Match<R>::host(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, HostOptions options) {
    Match match(world, std::move(logic), std::move(peer));
    match.peer_ = std::make_unique<netsync::Host>(*match.session_, std::move(options));
    return match;
}

template <Number R>
Match<R> Match<R>::join(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, Address host) {
    return join(world, std::move(logic), std::move(peer), std::vector{host});
}

template <Number R>
Match<R> Match<R>::join(World<R>& world, Same<TickFunction<R>> logic, PeerOptions peer, std::vector<Address> host) {
    Match match(world, std::move(logic), std::move(peer));
    match.peer_ = std::make_unique<netsync::Guest>(*match.session_, std::move(host));
    return match;
}

template <Number R>
Match<R>::~Match() = default;
template <Number R>
Match<R>::Match(Match&&) noexcept = default;
template <Number R>
Match<R>& Match<R>::operator=(Match&&) noexcept = default;

template <Number R>
void Match<R>::update(Transport& transport, Time now) {
    // A flood must not keep the game from its frame.
    constexpr int mostPackets = 4096;
    for (int count = 0; count < mostPackets; ++count) {
        const std::optional<Packet> packet = transport.receive();
        if (!packet) break;
        receive(*packet, now);
    }
    for (const Packet& packet : advance(now)) transport.send(packet);
}

template <Number R>
void Match<R>::receive(const Packet& packet, Time now) {
    peer_->receive(packet, now);
}

template <Number R>
std::vector<Packet> Match<R>::advance(Time now) {
    game_->events.clear();
    game_->gameEvents.clear();
    std::vector<Packet> packets = peer_->advance(now);
    game_->publishEvents();
    return packets;
}

template <Number R>
void Match<R>::sendOrder(std::uint32_t player, ByteSpan order) {
    const bool isOwn = player < limits::players ? netsync::has(session_->seats, player)
                                                : player == TickOrder::noPlayer && peer_->asHost() != nullptr;
    if (!isOwn) throw Error(ErrorCode::InvalidArgument, "player", "is not a seat of this machine");
    session_->addOrder(player, order);
}
template <Number R>
void Match<R>::sendMessage(ByteSpan message, MemberId to) {
    session_->addMessage(message, to);
}
template <Number R>
void Match<R>::start() {
    hostFor(*peer_, "start a match").start();
}
template <Number R>
void Match<R>::kick(MemberId guest, const std::string& reason) {
    hostFor(*peer_, "kick a guest").kick(guest, reason);
}
template <Number R>
void Match<R>::setInputDelay(Tick ticks) {
    hostFor(*peer_, "set the input delay").setInputDelay(ticks);
}
template <Number R>
void Match<R>::setPaused(bool paused) {
    hostFor(*peer_, "pause a match").setPaused(paused);
}
template <Number R>
void Match<R>::setCeilings(std::span<const Ceiling> ceilings) {
    hostFor(*peer_, "set a match's ceilings").setCeilings(game_->encodeCeilings(ceilings));
}
template <Number R>
void Match<R>::reportStepTime(Time time) {
    peer_->reportStepTime(time);
}
template <Number R>
Time Match<R>::slowestStepTime() const {
    return peer_->slowestStepTime();
}
template <Number R>
void Match<R>::leave() {
    peer_->leave();
}
template <Number R>
void Match<R>::handOver() {
    hostFor(*peer_, "hand a match over").handOver();
}
template <Number R>
void Match<R>::takeOver(HostOptions options) {
    requireMigrating(*peer_);
    peer_ = std::make_unique<netsync::Host>(*session_, std::move(options));
}
template <Number R>
void Match<R>::rejoin(Address host) {
    rejoin(std::vector{host});
}
template <Number R>
void Match<R>::rejoin(std::vector<Address> host) {
    requireMigrating(*peer_);
    peer_ = std::make_unique<netsync::Guest>(*session_, std::move(host));
}
template <Number R>
MatchStatus Match<R>::status() const {
    return peer_->status();
}
template <Number R>
const std::string& Match<R>::reason() const {
    return peer_->reason();
}
template <Number R>
const MatchRules& Match<R>::rules() const {
    return session_->rules;
}
template <Number R>
Tick Match<R>::confirmedTick() const {
    return session_->timeline ? session_->timeline->confirmed() : game_->tick();
}
template <Number R>
Tick Match<R>::inputDelay() const {
    return peer_->inputDelay();
}
template <Number R>
std::vector<std::uint32_t> Match<R>::seats() const {
    return netsync::seatsIn(session_->seats);
}
template <Number R>
MemberId Match<R>::self() const {
    return session_->self;
}
template <Number R>
std::span<const Member> Match<R>::members() const {
    return session_->members;
}
template <Number R>
std::span<const MatchEvent<R>> Match<R>::events() const {
    return game_->events;
}
template <Number R>
std::span<const GameEvent> Match<R>::gameEvents() const {
    return game_->gameEvents;
}
template <Number R>
std::span<const SeatChange> Match<R>::seatChanges() const {
    return peer_->news().seatChanges;
}
template <Number R>
std::span<const Desync> Match<R>::desyncs() const {
    return peer_->news().desyncs;
}
template <Number R>
std::span<const MatchMessage> Match<R>::messages() const {
    return peer_->news().messages;
}
template <Number R>
MatchStats Match<R>::stats() const {
    MatchStats stats = session_->stats;
    stats.links = peer_->linkStats();
    return stats;
}
template <Number R>
const std::optional<Error>& Match<R>::recordingFailure() const {
    return game_->recordingFailure;
}

template class Match<Fixed>;
template class Match<Float>;

}  // namespace samestep
