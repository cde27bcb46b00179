#include "netsync/src/tick_inputs.hpp"

#include <algorithm>

namespace samestep::netsync {

Control Control::decode(ByteSpan bytes) {
    if (bytes.empty()) return {};
    try {
        ByteReader in(bytes);
        Control control{readUpTo(in, std::uint64_t{1} << 48), readUpTo(in, limits::orders)};
        const ByteSpan rest = in.raw(in.remaining());
        control.ceilings.assign(rest.begin(), rest.end());
        return control;
    } catch (const Error&) {
        return {};
    }
}

Input Control::encode() const {
    Input bytes;
    if (orders == 0 && ceilings.empty()) return bytes;
    ByteWriter out(bytes);
    out.varint(firstOrder);
    out.varint(orders);
    out.raw(ceilings);
    return bytes;
}

TickInputs::TickInputs(std::uint32_t seats, Tick first, Predictor predict)
    : predict_(std::move(predict)),
      streams_(seats + 1, InputStream(first)),
      proposals_(seats, InputStream(first)),
      controlEnd_(first) {}

void TickInputs::addOrder(Order order) { orders_.try_emplace(order.number, std::move(order)); }

std::optional<std::uint64_t> TickInputs::firstOrderFrom(Tick tick) const {
    for (; tick < streams_.back().end(); ++tick)
        if (const Control control = controlAt(tick); control.orders > 0) return control.firstOrder;
    return std::nullopt;
}

Tick TickInputs::controlEnd() const {
    for (; controlEnd_ < streams_.back().end(); ++controlEnd_) {
        const Control control = controlAt(controlEnd_);
        for (std::uint32_t i = 0; i < control.orders; ++i)
            if (!orders_.contains(control.firstOrder + i)) return controlEnd_;
    }
    return controlEnd_;
}

bool TickInputs::isProposed(std::size_t seat, Tick tick) const {
    return tick >= proposals_[seat].first() && tick < proposals_[seat].end();
}

Tick TickInputs::knownEnd() const {
    Tick end = controlEnd();
    for (const InputStream& stream : streams_) end = std::min(end, stream.end());
    return end;
}

Tick TickInputs::playableEnd() const {
    Tick end = controlEnd();
    for (std::uint32_t seat = 0; seat < seats(); ++seat) {
        const Tick known = streams_[seat].end();
        end = std::min(end, isProposed(seat, known) ? proposals_[seat].end() : known);
    }
    return end;
}

std::int64_t TickInputs::progress() const {
    std::int64_t sum = controlEnd();
    for (std::uint32_t seat = 0; seat < seats(); ++seat)
        sum += std::int64_t{streams_[seat].end()} + proposals_[seat].end();
    return sum;
}

void TickInputs::fill(Tick tick, TickInput& input, Bytes& ceilings) const {
    input.inputs.resize(seats());
    input.taken = input.predicted = 0;
    for (std::uint32_t seat = 0; seat < seats(); ++seat) {
        const InputStream& stream =
            tick >= streams_[seat].end() && isProposed(seat, tick) ? proposals_[seat] : streams_[seat];
        const bool isGuess = tick >= stream.end();
        const SeatInput& value = isGuess ? stream.last() : stream.at(tick);
        if (isGuess && value.taken && predict_)
            input.inputs[seat] = predict_(seat, value.input, tick - stream.end() + 1);
        else
            input.inputs[seat] = value.input;
        input.taken |= SeatMask{value.taken} << seat;
        input.predicted |= SeatMask{isGuess} << seat;
    }
    Control control = tick < controlEnd() ? controlAt(tick) : Control{};
    input.orders.clear();
    for (std::uint32_t i = 0; i < control.orders; ++i)
        input.orders.push_back(orders_.at(control.firstOrder + i).content);
    ceilings = std::move(control.ceilings);
}

History TickInputs::history(Tick first, Tick confirmed) const {
    History history{confirmed};
    if (first < streams_[0].first() || confirmed - first > longestLead) return history;
    for (Tick tick = first; tick < confirmed; ++tick) {
        for (const InputStream& stream : streams_) history.inputs.push_back(stream.at(tick));
        const Control control = controlAt(tick);
        for (std::uint32_t i = 0; i < control.orders; ++i) history.orders.push_back(orders_.at(control.firstOrder + i));
    }
    return history;
}

void TickInputs::extend(const History& history) {
    const Tick end = knownEnd();
    const auto ticks = static_cast<Tick>(history.inputs.size() / streams_.size());
    if (history.confirmed <= end || history.confirmed - ticks > end) return;
    const std::size_t count = static_cast<std::size_t>(history.confirmed - end) * streams_.size();
    const std::span fresh = std::span(history.inputs).last(count);
    for (std::size_t i = 0; i < count; ++i) streams_[i % streams_.size()].append(fresh[i]);
    for (const Order& order : history.orders) addOrder(order);
    // A history that lacks an order counts only up to there.
    const Tick known = knownEnd();
    for (InputStream& stream : streams_) stream.cutAt(known);
}

void TickInputs::cutAt(Tick tick, std::uint64_t order) {
    for (InputStream& stream : streams_) stream.cutAt(tick);
    std::fill(proposals_.begin(), proposals_.end(), InputStream(tick));
    orders_.erase(orders_.lower_bound(order), orders_.end());
    controlEnd_ = std::min(controlEnd_, tick);
}

void TickInputs::forgetBefore(Tick tick) {
    tick = std::min(tick, knownEnd());
    for (Tick old = streams_.back().first(); old < tick && !orders_.empty(); ++old) {
        const Control control = controlAt(old);
        for (std::uint32_t i = 0; i < control.orders; ++i) orders_.erase(control.firstOrder + i);
    }
    for (InputStream& stream : streams_) stream.forgetBefore(tick);
}

}  // namespace samestep::netsync
