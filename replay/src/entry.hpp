// What is inside the chunks of a replay. See docs/replay-format.md.
#pragma once

#include "support/bytes.hpp"

#include <samestep/replay.hpp>

namespace samestep::replay {

using Kind = ReplayEntry::Kind;

inline bool isState(const ReplayEntry& entry) {
    return entry.kind == Kind::Keyframe || entry.kind == Kind::Replacement;
}

/// Whether the game's logic does not make this command again. Ceilings depend on timing.
inline bool isBesideLogic(ByteSpan command) { return nameOfCommand(command) == "setCeilings"; }

/// Calls `action` with a zero of the number type of `path`.
template <class Action>
auto onPath(NumberPath path, const Action& action) {
    return path == NumberPath::Fixed ? action(Fixed{}) : action(Float{});
}

/// The part of `range` that the replay has. Throws if there is none.
TickRange clippedTo(const ReplayInfo& info, TickRange range);

/// The header is the simulation version, number path, tick rate, build id and `inputsOnly` of `info`.
void encodeHeader(ByteWriter out, const ReplayInfo& info);
void decodeHeader(ByteReader in, ReplayInfo& info);

void encodeState(ByteWriter out, const ReplayEntry& entry);
/// Takes the memory of `content` for `entry.data`, since a state can be too large to copy.
void decodeState(Bytes& content, ReplayEntry& entry);

/// Codes the commands and steps of one chunk, each step as its change from the one before.
class TickCoder {
public:
    void encode(ByteWriter out, const ReplayEntry& entry);
    /// `entry.tick` is that of the entry before.
    void decode(ByteReader& in, ReplayEntry& entry);

private:
    void encodeInputs(ByteWriter out, const std::vector<Input>& inputs);
    void decodeInputs(ByteReader& in);

    std::vector<Input> inputs_;
    SeatMask taken_ = allSeats;
    Hash gameHash_ = 0;
};

}  // namespace samestep::replay
