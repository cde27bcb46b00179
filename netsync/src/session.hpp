// What a peer keeps when its host changes, or when it becomes the host.
#pragma once

#include "netsync/src/timeline.hpp"

namespace samestep::netsync {

struct Session {
    /// Throws `InvalidArgument` for an option that is out of range.
    Session(Game& played, PeerOptions given);

    /// These two queue it, and throw if it is too long or too much is waiting.
    void addOrder(std::uint32_t player, ByteSpan data);
    void addMessage(ByteSpan bytes, MemberId to);

    Game& game;
    const PeerOptions options;
    MatchRules rules;
    MatchStats stats;
    std::optional<Timeline> timeline;

    SeatMask seats;
    MemberId self = 0;
    std::vector<Member> members;
    /// Whether any host has started the match.
    bool hasStarted = false;

    /// This peer's own that are in no confirmed tick yet.
    std::deque<Order> orders;
    std::uint32_t lastSerial = 0;
    std::deque<MatchMessage> unsentMessages;
};

/// Throws `InvalidArgument`, naming `place`, for a seat that is repeated or that no match has.
SeatMask checkedMaskOf(const std::vector<std::uint32_t>& seats, const char* place);

}  // namespace samestep::netsync
