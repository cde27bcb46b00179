#include "netsync/src/session.hpp"

namespace samestep::netsync {
namespace {

template <class Queue, class BytesOf>
void checkRoom(const char* place, ByteSpan added, const Queue& waiting, const BytesOf& bytesOf) {
    constexpr std::size_t mostBytes = 1 << 20, mostItems = 4096;
    if (added.size() > limits::orderBytes) throw Error(ErrorCode::InvalidArgument, place, "is longer than 64 KB");
    std::size_t bytes = added.size();
    for (const auto& item : waiting) bytes += bytesOf(item).size();
    if (bytes > mostBytes || waiting.size() >= mostItems)
        throw Error(ErrorCode::CapacityExceeded, place, "1 MB or 4,096 of them are on their way already");
}

}  // namespace

SeatMask checkedMaskOf(const std::vector<std::uint32_t>& seats, const char* place) {
    SeatMask mask = 0;
    for (const std::uint32_t seat : seats) {
        if (seat >= limits::players || has(mask, seat))
            throw Error(ErrorCode::InvalidArgument, place,
                        "seat " + std::to_string(seat) + " is repeated, or is not from 0 to 15");
        mask |= SeatMask{1} << seat;
    }
    return mask;
}

Session::Session(Game& played, PeerOptions given)
    : game(played), options(std::move(given)), seats(checkedMaskOf(options.seats, "seats")) {
    if ((seats != 0 || options.anySeats > 0) && !options.input)
        throw Error(ErrorCode::InvalidArgument, "input", "is needed by a peer with seats");
    if (options.anySeats > limits::players) throw Error(ErrorCode::InvalidArgument, "anySeats", "is more than 16");
    if (options.description.size() > longestNote)
        throw Error(ErrorCode::InvalidArgument, "description", "is longer than 512 bytes");
}

void Session::addOrder(std::uint32_t player, ByteSpan data) {
    checkRoom("order", data, orders, [](const Order& order) { return ByteSpan(order.content.data); });
    orders.push_back({.serial = ++lastSerial, .content = {player, {data.begin(), data.end()}}});
}

void Session::addMessage(ByteSpan bytes, MemberId to) {
    checkRoom("message", bytes, unsentMessages, [](const MatchMessage& message) { return ByteSpan(message.bytes); });
    unsentMessages.push_back({.to = to, .bytes = {bytes.begin(), bytes.end()}});
}

}  // namespace samestep::netsync
