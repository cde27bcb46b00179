// Playing a tick of the game's logic, and what that logic may ask and report.
#pragma once

#include "core/src/world/members.hpp"
#include "core/src/world/snapshot.hpp"

#include <utility>

namespace samestep::core {

inline void checkSeat(std::uint32_t player) {
    if (player >= limits::players) refuse("player", "must be less than " + std::to_string(limits::players));
}

inline void checkTickInput(const TickInput& input) {
    if (input.taken > allSeats) refuse("taken", "has a bit for a seat that cannot exist");
    if (input.orders.size() > limits::orders)
        refuse("orders", "a tick takes " + std::to_string(limits::orders) + " at most");
    for (std::size_t i = 0; i < input.orders.size(); ++i) {
        if (input.orders[i].player > TickOrder::noPlayer) refuse(indexed("orders", i) + ".player", "is not a seat");
        if (input.orders[i].data.size() > limits::orderBytes)
            refuse(indexed("orders", i), "must be at most " + std::to_string(limits::orderBytes) + " bytes long");
    }
}

}  // namespace samestep::core

namespace samestep {

template <Number R>
SeatMask World<R>::play(const TickFunction<R>& logic, const TickInput& input, const Snapshot& before) {
    Host<R>& host = *host_;
    host.betweenSteps();
    host.writing();
    if (host.playing.input != nullptr) throw Error(ErrorCode::WrongMoment, "a tick function cannot play a tick");
    checkTickInput(input);
    if (before && (before.data_->store != host.sim.store.pages() || before.data_->revision != host.revision))
        refuse("before", "is not a snapshot of this world as it is now");
    if (logic && !before) save(host.undo);

    const Snapshot start = host.start;
    host.raised.clear();
    host.playing = {.input = &input};
    try {
        logic ? logic(*this, input.inputs) : step(input.inputs);
        wait();
        if (host.playing.steps != 1)
            throw Error(ErrorCode::InvalidArgument, "a tick function has to call step exactly once");
    } catch (...) {
        host.playing = {};
        if (logic) {
            host.abandonStep();
            restore(before ? before : host.undo);
            host.start = start;
        }
        throw;
    }
    const SeatMask guessesSeen = std::exchange(host.playing, {}).guessesSeen;
    if (logic) host.tellObservers([](Observer& observer) { observer.tickEnded(); });
    return guessesSeen;
}

template <Number R>
SeatMask World<R>::takenSeats() const {
    host_->reading();
    return host_->playing.input != nullptr ? host_->playing.input->taken : allSeats;
}

template <Number R>
bool World<R>::isSeatTaken(std::uint32_t player) const {
    checkSeat(player);
    return (takenSeats() >> player & 1) != 0;
}

template <Number R>
bool World<R>::isPredicted(std::uint32_t player) {
    checkSeat(player);
    host_->reading();
    auto& playing = host_->playing;
    const SeatMask guess = playing.input != nullptr ? playing.input->predicted & SeatMask{1} << player : 0;
    playing.guessesSeen |= guess;
    return guess != 0;
}

template <Number R>
std::span<const TickOrder> World<R>::orders() const {
    host_->reading();
    return host_->playing.input != nullptr ? host_->playing.input->orders : std::span<const TickOrder>();
}

template <Number R>
void World<R>::raise(RaisedEvent event) {
    host_->writing();
    const auto identityOfParty = [this](const char* place, BodyId body) {
        return within([&] { return place; }, [&] { return body ? identity(body) : 0; });
    };
    OriginHasher hasher(0);
    hasher(event.kind, identityOfParty("a", event.a), identityOfParty("b", event.b),
           hashBytes(event.data.data(), event.data.size()));
    event.identity = hasher.hash();
    host_->raised.add(std::move(event));
}

template <Number R>
std::vector<RaisedEvent> World<R>::takeRaisedEvents() {
    host_->writing();
    return host_->raised.take();
}

}  // namespace samestep
