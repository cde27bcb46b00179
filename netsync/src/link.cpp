#include "netsync/src/link.hpp"

#include <utility>

namespace samestep::netsync {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

namespace {

constexpr milliseconds longestHold = 1h;

}  // namespace

Link::Link(Outbox& outbox, Address address, Token token, PacketKind sends, std::uint32_t transferRate, Time now)
    : outbox_(&outbox),
      address_(address),
      token_(token),
      sends_(sends),
      heardAt_(now),
      highestAt_(now),
      transfer_(transferRate, transferRate / 16.0),
      secondStart_(now) {}

LinkStats Link::stats() const {
    // Skip the newest few: one that is missing there may be reordered rather than lost.
    constexpr std::size_t skipped = 8, span = 256;
    std::size_t expected = 0, missing = 0;
    for (std::size_t age = skipped; age < skipped + span && age < highest_; ++age, ++expected)
        missing += arrived_[age] ? 0 : 1;
    const double loss = expected == 0 ? 0 : static_cast<double>(missing) / static_cast<double>(expected);
    return {address_, {}, ping(), loss, sentPerSecond_, receivedPerSecond_};
}

std::optional<Link::ReceivedStatus> Link::receive(ByteSpan body, std::size_t packetSize, Time now,
                                                  DroppedPackets& dropped) {
    const auto drop = [](std::uint64_t& count) {
        ++count;
        return std::nullopt;
    };
    ByteReader in(body);
    const std::uint64_t number = in.varint();
    // Drop duplicates first, so that replaying a peer's old packets cannot use up its rate limit.
    if (isRepeat(number)) return drop(dropped.stale);
    if (!flood_.admit(now)) return drop(dropped.flooding);

    // Parse the whole packet first, so that a malformed one changes nothing.
    const std::uint64_t echo = in.varint();
    const milliseconds held(readUpTo(in, longestHold.count()));
    const Channel::Ack ack = Channel::Ack::read(in);
    const auto content = static_cast<Content>(readUpTo(in, static_cast<int>(Content::Disconnect)));
    std::optional<ReceivedStatus> received;
    std::optional<Channel::Fragment> fragment;
    std::optional<DisconnectReason> disconnectReason;
    if (content == Content::Status) received = {Status::read(in), number > newestStatus_};
    if (content == Content::Fragment) fragment = Channel::Fragment::read(in);
    if (content == Content::Disconnect)
        disconnectReason = static_cast<DisconnectReason>(readUpTo(in, static_cast<int>(DisconnectReason::BadMessage)));

    constexpr std::uint64_t longestGap = 1 << 24;
    if (number > highest_ + longestGap || echo > sent_ || !channel_.acknowledge(ack)) return drop(dropped.farFuture);
    if (fragment && !channel_.accept(std::move(*fragment))) return drop(dropped.oversized);
    if (disconnectReason) disconnectReason_ = disconnectReason;
    if (received && received->newest) newestStatus_ = number;
    noteArrival(number, now);
    noteEcho(echo, held, now);
    receivedThisSecond_ += packetSize;
    return received;
}

bool Link::isRepeat(std::uint64_t number) const {
    return number <= highest_ &&
           (number == 0 || highest_ - number >= historySize || arrived_[static_cast<std::size_t>(highest_ - number)]);
}

void Link::noteArrival(std::uint64_t number, Time now) {
    heardAt_ = now;
    if (number > highest_) {
        arrived_ <<= static_cast<std::size_t>(std::min<std::uint64_t>(number - highest_, historySize));
        highest_ = number;
        highestAt_ = now;
    }
    arrived_.set(static_cast<std::size_t>(highest_ - number));
}

void Link::noteEcho(std::uint64_t number, Time held, Time now) {
    if (number <= echoed_ || sent_ - number >= historySize) return;
    echoed_ = number;
    const Time sample = std::max(Time{}, now - sentAt_[static_cast<std::size_t>(number % historySize)] - held);
    ping_ = ping_ ? (7 * *ping_ + sample) / 8 : sample;
    leastPing_ = std::min(leastPing_.value_or(sample), sample);
}

void Link::countSecond(Time now) {
    const Time elapsed = now - secondStart_;
    if (elapsed < 1s) return;
    const auto rate = [&](std::uint64_t& bytes) {
        return std::exchange(bytes, 0) * 1'000'000 / static_cast<std::uint64_t>(elapsed.count());
    };
    sentPerSecond_ = rate(sentThisSecond_);
    receivedPerSecond_ = rate(receivedThisSecond_);
    secondStart_ = now;
}

void Link::send(Content content, ByteSpan payload, Time now) {
    Bytes body;
    body.reserve(largestPacket);
    ByteWriter out(body);
    out.varint(++sent_);
    out.varint(highest_);
    out.varint(static_cast<std::uint64_t>(
        std::min(std::chrono::duration_cast<milliseconds>(now - highestAt_), longestHold).count()));
    channel_.writeAck(out);
    out.varint(static_cast<std::uint64_t>(content));
    out.raw(payload);
    sentAt_[static_cast<std::size_t>(sent_ % historySize)] = now;
    countSecond(now);
    sentThisSecond_ += outbox_->post(address_, sends_, token_, body);
}

void Link::sendStatus(ByteSpan status, Time now) {
    statusAt_ = now;
    send(Content::Status, status, now);
}

void Link::sendFragments(Time now) {
    const Time retryAfter = ping_ ? *ping_ * 5 / 4 + 50ms : Time(200ms);
    while (transfer_.ready(now)) {
        const Channel::Fragment* fragment = channel_.nextDue(now, retryAfter);
        if (fragment == nullptr) return;
        transfer_.spend(static_cast<double>(std::max<std::size_t>(fragment->bytes.size(), Channel::fragmentBytes / 2)));
        Bytes payload;
        ByteWriter out(payload);
        fragment->write(out);
        send(Content::Fragment, payload, now);
    }
}

void Link::sendDisconnect(DisconnectReason disconnectReason, Time now) {
    constexpr int copies = 5;
    for (int i = 0; i < copies; ++i) send(Content::Disconnect, Bytes{static_cast<std::uint8_t>(disconnectReason)}, now);
}

}  // namespace samestep::netsync
