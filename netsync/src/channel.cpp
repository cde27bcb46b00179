#include "netsync/src/channel.hpp"

#include <utility>

namespace samestep::netsync {

Channel::Ack Channel::Ack::read(ByteReader& in) {
    const Ack ack{in.varint(), in.block()};
    require(ack.later.size() <= window / 8);
    return ack;
}

Channel::Fragment Channel::Fragment::read(ByteReader& in) {
    const std::uint64_t code = in.varint();
    Fragment fragment{code / 2, code % 2 != 0, readBytes(in)};
    require(!fragment.bytes.empty() && fragment.bytes.size() <= fragmentBytes);
    return fragment;
}

void Channel::Fragment::write(ByteWriter& out) const {
    out.varint(2 * number + (endsMessage ? 1 : 0));
    out.block(bytes);
}

void Channel::send(ByteSpan message) {
    while (!message.empty()) {
        const ByteSpan piece = message.first(std::min(message.size(), fragmentBytes));
        message = message.subspan(piece.size());
        outgoing_.push_back({.fragment = {numbered_++, message.empty(), Bytes(piece.begin(), piece.end())}});
    }
}

const Channel::Fragment* Channel::nextDue(Time now, Time retryAfter) {
    for (std::size_t i = 0; i < std::min(window, outgoing_.size()); ++i) {
        Outgoing& next = outgoing_[i];
        if (next.arrived || (next.sentAt && now - *next.sentAt < retryAfter)) continue;
        next.sentAt = now;
        sent_ = std::max(sent_, next.fragment.number + 1);
        return &next.fragment;
    }
    return nullptr;
}

bool Channel::acknowledge(const Ack& ack) {
    if (ack.next > numbered_) return false;
    while (!outgoing_.empty() && outgoing_.front().fragment.number < ack.next) outgoing_.pop_front();
    for (std::size_t i = 0; i < std::min(window, outgoing_.size()); ++i) {
        const std::uint64_t bit = outgoing_[i].fragment.number - ack.next;
        if (bit / 8 >= ack.later.size()) break;
        if ((ack.later[static_cast<std::size_t>(bit / 8)] >> bit % 8 & 1) != 0) outgoing_[i].arrived = true;
    }
    return true;
}

bool Channel::accept(Fragment fragment) {
    const std::uint64_t number = fragment.number;
    if (number < expected_ || early_.count(number) != 0) return true;
    if (number - expected_ >= window || heldBytes_ + fragment.bytes.size() > mostBytes_) return false;
    heldBytes_ += fragment.bytes.size();
    early_.emplace(number, std::move(fragment));
    for (auto next = early_.begin(); next != early_.end() && next->first == expected_; next = early_.erase(next)) {
        ++expected_;
        partial_.insert(partial_.end(), next->second.bytes.begin(), next->second.bytes.end());
        if (next->second.endsMessage) messages_.push_back(std::exchange(partial_, {}));
    }
    return true;
}

void Channel::writeAck(ByteWriter& out) const {
    Bytes later;
    for (const auto& entry : early_) {
        const auto bit = static_cast<std::size_t>(entry.first - expected_);
        later.resize(bit / 8 + 1);
        later.back() |= static_cast<std::uint8_t>(1 << bit % 8);
    }
    out.varint(expected_);
    out.block(later);
}

std::optional<Bytes> Channel::takeMessage() {
    if (messages_.empty()) return std::nullopt;
    Bytes message = std::move(messages_.front());
    messages_.pop_front();
    heldBytes_ -= message.size();
    return message;
}

}  // namespace samestep::netsync
