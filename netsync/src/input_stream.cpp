#include "netsync/src/input_stream.hpp"

#include <algorithm>

namespace samestep::netsync {
namespace {

/// Zero for an empty seat.
std::size_t sizeCode(const SeatInput& value) { return value.taken ? value.input.size() + 1 : 0; }

/// Each group of eight bytes is written as a mask of those that differ from the last run, followed by those bytes.
void writeRun(Bytes& out, Tick length, const SeatInput& value, const SeatInput& previous) {
    const bool resized = sizeCode(value) != sizeCode(previous);
    ByteWriter(out).varint(2 * static_cast<std::uint64_t>(length) + (resized ? 1 : 0));
    if (resized) ByteWriter(out).varint(sizeCode(value));
    const Input& before = previous.input;
    std::size_t mask = 0;
    for (std::size_t i = 0; i < value.input.size(); ++i) {
        if (i % 8 == 0) {
            mask = out.size();
            out.push_back(0);
        }
        if (value.input[i] == (i < before.size() ? before[i] : 0)) continue;
        out[mask] |= static_cast<std::uint8_t>(1 << i % 8);
        out.push_back(value.input[i]);
    }
}

SeatInput readChange(ByteReader& in, SeatInput value, bool resized) {
    if (resized) {
        const std::uint32_t code = readUpTo(in, limits::inputBytes + 1);
        value.taken = code > 0;
        value.input.resize(value.taken ? code - 1 : 0);
    }
    std::uint8_t mask = 0;
    for (std::size_t i = 0; i < value.input.size(); ++i) {
        if (i % 8 == 0) mask = in.integer<std::uint8_t>();
        if ((mask >> i % 8 & 1) != 0) value.input[i] = in.integer<std::uint8_t>();
    }
    return value;
}

}  // namespace

Segment Segment::read(ByteReader& in, Tick near) {
    Segment segment{readUpTo(in, limits::players), readTick(in, near), {}};
    for (Tick left = longestLead; const Tick code = readUpTo(in, 2 * left + 1); left -= code / 2) {
        require(code > 1);
        segment.runs.push_back(
            {code / 2, readChange(in, segment.runs.empty() ? SeatInput{} : segment.runs.back().value, code % 2 != 0)});
    }
    return segment;
}

void InputStream::append(const Segment& segment, Tick limit) {
    if (segment.first > end()) return;
    Tick runEnd = segment.first;
    for (const Segment::Run& run : segment.runs) {
        runEnd += run.length;
        while (end() < std::min(runEnd, limit)) append(run.value);
    }
}

void InputStream::forgetBefore(Tick tick) {
    for (; first_ < tick && !inputs_.empty(); ++first_) {
        forgotten_ = std::move(inputs_.front());
        inputs_.pop_front();
    }
}

void InputStream::cutAt(Tick tick) {
    while (end() > tick && !inputs_.empty()) inputs_.pop_back();
}

Tick InputStream::write(Bytes& out, std::size_t mostBytes, std::uint32_t seat, Tick first, Tick last, Tick near) const {
    const std::size_t start = out.size();
    ByteWriter writer(out);
    writer.varint(seat);
    writeTick(writer, first, near);
    last = std::min(last, first + longestLead);

    const SeatInput none;
    Tick tick = first;
    while (tick < last) {
        Tick runEnd = tick + 1;
        while (runEnd < last && at(runEnd) == at(tick)) ++runEnd;
        const std::size_t size = out.size();
        writeRun(out, runEnd - tick, at(tick), tick == first ? none : at(tick - 1));
        if (out.size() >= mostBytes) {
            out.resize(size);
            break;
        }
        tick = runEnd;
    }
    writer.varint(0);
    if (tick == first) out.resize(start);
    return tick;
}

}  // namespace samestep::netsync
