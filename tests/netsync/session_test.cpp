// Seats, members, messages and orders, and what the tick function sees of a match.
#include "tests/netsync/table.hpp"

namespace samestep::test {
namespace {

Bytes noise(std::size_t size, std::uint64_t seed) {
    Random random{seed};
    Bytes bytes(size);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
    return bytes;
}

TEST(Lobby, GuestsTakeFreeSeatsAndSeeEachOtherUntilTheHostStarts) {
    Table table;
    auto& host = table.host({.anySeats = 1, .description = {'h'}},
                            {.rules = {.players = 4, .lastTick = 60}, .manualStart = true});
    const auto& pair = table.join({.anySeats = 2, .description = {'p'}});
    table.runFor(1s);
    const auto &crowd = table.join({.anySeats = 2}), &watcher = table.join({.description = {'w'}});
    table.runFor(3s);
    EXPECT_EQ(pair.match->seats(), (std::vector<std::uint32_t>{1, 2}));
    EXPECT_TRUE(mentions(crowd.match->reason(), "too few free seats"));
    EXPECT_EQ(pair.status(), MatchStatus::Waiting);
    const std::span<const Member> members = pair.match->members();
    ASSERT_EQ(members.size(), 3U);
    EXPECT_TRUE(members[0].isHost);
    EXPECT_EQ(members[1].id, pair.match->self());
    EXPECT_EQ(members[2].description, Bytes{'w'});
    EXPECT_EQ(members[2].address, 0U);
    EXPECT_EQ(host.match->members()[2].address, watcher.address);

    host.match->start();
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(watcher.played.at(0), (std::vector<Input>{botInput(0, 0), botInput(1, 0), botInput(2, 0), {}}));
}

TEST(Lobby, TheHostRefusesAndKicks) {
    Table table;
    const auto refuse = [](const Member& guest) {
        return guest.description.empty() ? std::optional<std::string>("no name") : std::nullopt;
    };
    auto& host = table.host({.seats = {0}}, {.rules = {.lastTick = 400}, .refuse = refuse});
    auto &nameless = table.join({.seats = {1}}), &rude = table.join({.seats = {1}, .description = {'r'}});
    table.runFor(3s);
    EXPECT_EQ(nameless.status(), MatchStatus::Refused);
    EXPECT_TRUE(mentions(errorOf([&] { rude.match->kick(1); }).what(), "only the host"));
    host.match->kick(rude.match->self(), "bad manners");
    table.runFor(500ms);
    EXPECT_EQ(rude.status(), MatchStatus::Dropped);
    EXPECT_TRUE(mentions(rude.match->reason(), "bad manners"));
    EXPECT_EQ(host.match->members().size(), 1U);
    EXPECT_FALSE(host.seatChanges.back().taken);
}

TEST(Messages, ArriveOnceAndInOrderThroughLoss) {
    Table table({.delay = 40ms, .jitter = 20ms, .loss = 0.25, .duplication = 0.1});
    auto& host = table.host({.seats = {0}}, {.rules = {.players = 3}, .manualStart = true});
    auto &first = table.join({.seats = {1}}), &second = table.join({.seats = {2}});
    table.runFor(3s);
    const std::vector<Bytes> sent{{}, {1}, noise(limits::orderBytes, 1), {2}};
    for (const Bytes& bytes : sent) first.match->sendMessage(bytes);
    first.match->sendMessage(Bytes{3}, second.match->self());
    EXPECT_EQ(errorOf([&] { first.match->sendMessage(Bytes(limits::orderBytes + 1)); }).place(), "message");
    table.runFor(10s);
    for (const auto* seat : {&host, &first, &second}) {
        ASSERT_EQ(seat->messages.size(), seat == &second ? 5U : 4U);
        for (std::size_t i = 0; i < sent.size(); ++i) EXPECT_EQ(seat->messages[i].bytes, sent[i]);
        EXPECT_EQ(seat->messages.back().from, first.match->self());
    }
}

TEST(Orders, ReachEveryTickFunctionOnceAndTheReplayToo) {
    for (const SyncMode mode : {SyncMode::Rollback, SyncMode::Lockstep}) {
        Table table({.delay = 60ms, .jitter = 20ms, .loss = 0.1});
        auto& host = table.host({}, {.rules = {.mode = mode, .lastTick = 600}});
        auto &first = table.join({.seats = {0}}), &second = table.join({.seats = {1}});
        first.match->sendOrder(0, Bytes{1});
        table.runFor(2s);
        second.match->sendOrder(1, noise(limits::orderBytes, 2));
        table.join({});
        host.match->sendOrder(TickOrder::noPlayer, noise(5000, 3));
        for (int i = 0; i < 300; ++i) first.match->sendOrder(0, Bytes{});
        EXPECT_EQ(errorOf([&] { first.match->sendOrder(1, Bytes{}); }).place(), "player");
        ASSERT_TRUE(table.runToEnd());
        for (const auto& seat : table.seats) {
            EXPECT_EQ(seat.orders, 303U);
            EXPECT_EQ(seat.outcome(), host.outcome());
            EXPECT_TRUE(table.replayHolds(seat));
            EXPECT_TRUE(table.eventsHold(seat));
        }
    }
}

TEST(Orders, AreRefusedOnceAMegabyteWaits) {
    Table table;
    auto& guest = table.join({.seats = {1}});
    const Bytes order(limits::orderBytes);
    for (int i = 0; i < 16; ++i) guest.match->sendOrder(1, order);
    EXPECT_EQ(errorOf([&] { guest.match->sendOrder(1, order); }).code(), ErrorCode::CapacityExceeded);
}

TEST(Presence, AndGuessesReachTheLogicWithoutADesync) {
    Table table({.delay = 80ms});
    int guesses = 0;
    const auto asks = [&](Seat<Fixed>& seat) {
        seat.extra = [&](Pit<Fixed>& pit) {
            guesses += pit.world.isPredicted(1) ? 1 : 0;
            pit.tally += pit.world.takenSeats() + (pit.world.isPredicted(1) ? 100 : 0);
        };
    };
    const auto idle = [](std::uint32_t /*player*/, Tick /*tick*/) { return Input{}; };
    const auto& host = table.host({.seats = {0}, .input = idle}, {.rules = {.lastTick = 300}, .openSeats = {1}}, asks);
    table.runFor(1s);
    const auto& guest = table.join({.seats = {1}, .input = idle}, asks);
    ASSERT_TRUE(table.runToEnd());
    const Tick joinedAt = host.seatChanges.back().tick;
    EXPECT_EQ(host.tally, 300U + 2U * static_cast<unsigned>(300 - joinedAt));
    EXPECT_EQ(guest.outcome(), host.outcome());
    EXPECT_GT(guesses, 0);
    EXPECT_TRUE(table.replayHolds(guest));
}

TEST(Throwing, UndoesTheTickOnAnyPeer) {
    Table table({.delay = 70ms});
    const auto throws = [](Seat<Fixed>& seat) { seat.throwsAt = {0, 50, 51, 199}; };
    table.host({.seats = {0}}, {.rules = {.lastTick = 200}}, throws);
    table.join({.seats = {1}}, throws);
    ASSERT_TRUE(table.runToEnd());
    for (const auto& seat : table.seats) {
        EXPECT_EQ(seat.exceptions, 4);
        EXPECT_EQ(seat.outcome(), table.offline(2, 200));
        EXPECT_TRUE(table.replayHolds(seat));
        EXPECT_TRUE(table.eventsHold(seat));
    }
}

TEST(Desync, KeepsItsStateInBothReplays) {
    Table table;
    const auto& host = table.host({.seats = {0}}, {.rules = {.lastTick = 400}});
    auto& guest = table.join({.seats = {1}});
    guest.world.injectDesync(100);
    ASSERT_TRUE(table.runToEnd());
    const ReplayComparison found = compareReplays(Replay::fromBytes(host.replay), Replay::fromBytes(guest.replay), 9);
    EXPECT_EQ(found.stateTick, 100);
    ASSERT_EQ(found.differences.size(), 1U);
    EXPECT_EQ(found.differences[0].field, "position.x");
}

}  // namespace
}  // namespace samestep::test
