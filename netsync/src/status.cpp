#include "netsync/src/status.hpp"

namespace samestep::netsync {
namespace {

// The flags of a status.
constexpr std::uint8_t isStarted = 1, hasSeatedFrom = 2, hasPausedAt = 4, hasSum = 8, isBrief = 16;

}  // namespace

Status Status::read(ByteReader& in) {
    const auto flags = in.integer<std::uint8_t>();
    Status status{.tick = readTick(in), .brief = flags == isBrief, .started = (flags & isStarted) != 0};
    if (!status.brief) {
        status.wanted.resize(readUpTo(in, limits::players + 1));
        for (Tick& tick : status.wanted) tick = readTick(in, status.tick);
        status.checked = readTick(in, status.tick);
    }
    if ((flags & hasSum) != 0) {
        status.statesLoaded = readNumber(in);
        status.sum = in.integer<Hash>();
        status.stepTime = readNumber(in);
    }
    if ((flags & hasSeatedFrom) != 0) status.seatedFrom = readTick(in, status.tick);
    if ((flags & hasPausedAt) != 0) status.pausedAt = readTick(in, status.tick);
    while (in.remaining() > 0) status.segments.push_back(Segment::read(in, status.tick));
    return status;
}

void Status::write(ByteWriter& out) const {
    const int flags = (started ? isStarted : 0) | (seatedFrom ? hasSeatedFrom : 0) | (pausedAt ? hasPausedAt : 0) |
                      (statesLoaded > 0 ? hasSum : 0);
    out.integer(brief ? isBrief : static_cast<std::uint8_t>(flags));
    writeTick(out, tick);
    if (brief) return;
    out.varint(wanted.size());
    for (const Tick first : wanted) writeTick(out, first, tick);
    writeTick(out, checked, tick);
    if (statesLoaded > 0) {
        out.varint(statesLoaded);
        out.integer(sum);
        out.varint(stepTime);
    }
    if (seatedFrom) writeTick(out, *seatedFrom, tick);
    if (pausedAt) writeTick(out, *pausedAt, tick);
}

}  // namespace samestep::netsync
