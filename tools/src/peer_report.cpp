#include "tools/src/peer_report.hpp"

#include "tools/src/console.hpp"
#include "tools/src/replay_files.hpp"

#include <algorithm>
#include <array>

namespace samestep::tools {
namespace {

const char* nameOf(MatchStatus status) {
    constexpr std::array names{"connecting", "waiting", "playing",  "paused",   "finished", "left",
                               "refused",    "dropped", "hostLost", "desynced", "migrating"};
    return names.at(static_cast<std::size_t>(status));
}

std::string describe(const Desync& desync) {
    const std::string guest = desync.seats.empty() ? "a spectator" : "player " + std::to_string(desync.seats.front());
    const std::string text = "the host and " + guest + " differ from tick " + std::to_string(desync.tick);
    return desync.differences.empty() ? text : text + ", " + tools::describe(desync.differences.front());
}

std::uint64_t total(const DroppedPackets& dropped) {
    return dropped.malformed + dropped.oversized + dropped.unauthentic + dropped.stale + dropped.farFuture +
           dropped.flooding;
}

std::string inKilobytes(std::uint64_t bytes) {
    return std::to_string(bytes / 1000) + "." + std::to_string(bytes / 100 % 10);
}

}  // namespace

void PeerReport::follow(MatchStatus status, std::span<const SeatChange> seatChanges, std::span<const Desync> desyncs) {
    if (status != status_ && status == MatchStatus::Waiting) printNote("waiting for the other players");
    if (status != status_ && status == MatchStatus::Paused) printNote("paused");
    status_ = status;
    for (const SeatChange& change : seatChanges) {
        seatChanges_.push_back(change);
        printNote("player " + std::to_string(change.player) + (change.taken ? " plays" : " is gone") + " from tick " +
                  std::to_string(change.tick));
    }
    for (const Desync& desync : desyncs) {
        desync_ = desync;
        ++desyncs_;
        printWarning("desync: " + describe(desync));
    }
}

void PeerReport::showLive(Tick tick, const MatchStats& stats) {
    LinkStats worst;
    for (const LinkStats& link : stats.links) {
        worst.ping = std::max(worst.ping, link.ping);
        worst.loss = std::max(worst.loss, link.loss);
        worst.sentPerSecond += link.sentPerSecond;
        worst.receivedPerSecond += link.receivedPerSecond;
    }
    printStatus("tick " + std::to_string(tick) + "  ping " + std::to_string(worst.ping.count() / 1000) + " ms  loss " +
                std::to_string(static_cast<int>(100 * worst.loss)) + "%  KB/s " + inKilobytes(worst.sentPerSecond) +
                " up " + inKilobytes(worst.receivedPerSecond) + " down  rollback " +
                std::to_string(stats.lastRollbackDepth) + "  stalls " + std::to_string(stats.stalls));
}

void PeerReport::printJson(const std::string& reason, Tick tick, Hash hash, const MatchStats& stats) const {
    JsonWriter json;
    json.beginObject().field("ticks", tick).field("hash", hex(hash)).field("rollbacks", stats.rollbacks).key("desync");
    if (status_ == MatchStatus::Desynced) {
        writeFirstDifference(json.beginObject().field("tick", desync_.tick), desync_.differences);
        json.key("players").beginList();
        for (const std::uint32_t seat : desync_.seats) json.value(seat);
        writeDifferences(json.endList(), desync_.differences);
        json.endObject();
    } else {
        json.value(false);
    }
    json.field("desyncsSurvived", desyncs_ - (status_ == MatchStatus::Desynced ? 1 : 0));
    json.field("status", nameOf(status_)).field("reason", reason).field("deepestRollback", stats.deepestRollback);
    json.field("stalls", stats.stalls).field("bytesSent", stats.bytesSent).field("bytesReceived", stats.bytesReceived);
    json.field("substitutedInputs", stats.substitutedInputs);
    json.field("droppedPackets", total(stats.dropped)).key("seatChanges").beginList();
    for (const SeatChange& change : seatChanges_)
        json.beginObject()
            .field("player", change.player)
            .field("tick", change.tick)
            .field("taken", change.taken)
            .endObject();
    printLine(json.endList().endObject().text());
}

Exit PeerReport::conclude(const std::string& reason, Tick tick, Hash hash, const MatchStats& stats, bool json) const {
    if (status_ == MatchStatus::Refused) throw Error(ErrorCode::Incompatible, "refused: " + reason);
    if (status_ == MatchStatus::Dropped || status_ == MatchStatus::HostLost) printWarning(reason);
    const auto many = [](std::uint64_t count, const char* what) {
        return counted(static_cast<std::int64_t>(count), what);
    };
    if (json) {
        printJson(reason, tick, hash, stats);
    } else {
        printLine("The match ended at tick " + std::to_string(tick) + " with hash " + hex(hash) + ": " + reason);
        if (status_ == MatchStatus::Desynced) printLine("  " + describe(desync_));
        printLine("  " + many(stats.rollbacks, "rollback") + " of up to " + counted(stats.deepestRollback, "tick") +
                  ", " + many(stats.stalls, "stall") + ", " + inKilobytes(stats.bytesSent) + " KB sent, " +
                  many(total(stats.dropped), "packet") + " ignored");
    }
    return status_ == MatchStatus::Desynced ? Exit::Mismatch : Exit::Fine;
}

}  // namespace samestep::tools
