#include "tests/netsync/table.hpp"

namespace samestep::test {
namespace {

TEST(Joining, AGuestKeepsTryingUntilTheHostIsUpAndAllWaitForTheLastPlayer) {
    Table table;
    const auto& early = table.join({.seats = {1}});
    table.runFor(30s);
    EXPECT_EQ(early.status(), MatchStatus::Connecting);
    table.host({.seats = {0}}, {.rules = {.players = 3, .lastTick = 50}});
    table.runFor(30s);
    EXPECT_EQ(early.status(), MatchStatus::Waiting);
    table.join({.seats = {2}});
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(early.outcome(), table.offline(3, 50));
}

TEST(Joining, ARefusalSaysWhatDiffers) {
    Table table;
    table.host({.seats = {0}, .buildId = "1.0"}, {.rules = {.players = 3}, .maxSpectators = 0});
    table.join({.seats = {1}, .buildId = "1.0"});
    table.runFor(1s);
    const auto expectRefusal = [&](const char* cause, const PeerOptions& peer,
                                   void (*prepare)(Seat<Fixed>&) = nullptr) {
        const auto& guest = table.join(peer, prepare);
        table.runFor(3s);
        EXPECT_EQ(guest.status(), MatchStatus::Refused) << cause;
        EXPECT_TRUE(mentions(guest.match->reason(), cause)) << guest.match->reason();
    };
    const PeerOptions good{.seats = {2}, .buildId = "1.0"};
    expectRefusal("build id differs: the host's is \"1.0\" and the guest's is \"1.1\"",
                  {.seats = {2}, .buildId = "1.1"});
    expectRefusal("tick rate", good, [](Seat<Fixed>& seat) { seat.world.setTickRate(30); });
    expectRefusal("starting states", good, [](Seat<Fixed>& seat) { seat.world.setGravity({}); });
    expectRefusal("game's own", good, [](Seat<Fixed>& seat) { seat.tally = 1; });
    expectRefusal("content", {.seats = {2}, .buildId = "1.0", .content = 5});
    expectRefusal("taken by the host", {.seats = {0}, .buildId = "1.0"});
    expectRefusal("player 1 is taken", {.seats = {1, 2}, .buildId = "1.0"});
    expectRefusal("does not exist", {.seats = {3}, .buildId = "1.0"});
    expectRefusal("no room", {.buildId = "1.0"});

    Pit<Float> pit;
    auto other = Match<Float>::join(pit.world, pit.logic(), {.buildId = "1.0"}, table.hostAddress);
    table.runUntil([&] {
        other.update(table.network.endpoint(99), table.network.now());
        return other.isOver();
    });
    EXPECT_TRUE(mentions(other.reason(), "number path"));
}

Shape<Fixed> terrain(std::uint64_t seed) {
    Random random{seed};
    std::vector<Fixed> heights(3000);
    for (Fixed& height : heights) height = random.uniform(Fixed(-20), Fixed(-19));
    return CookedShape<Fixed>::heightfield(heights, 50, 1);
}

TEST(Joining, ANewcomerGetsOnlyTheShapesItLacksAndStallsNobody) {
    const Shape<Fixed> old = terrain(1), fresh = terrain(2);
    std::array<std::uint64_t, 2> received{};
    for (const bool spawns : {false, true}) {
        const auto prepare = [&](Seat<Fixed>& seat) {
            seat.world.add({.motion = Motion::Static, .colliders = {{.shape = old}}});
            seat.extra = [&](Pit<Fixed>& pit) {
                if (spawns && pit.world.tick() == 10)
                    pit.world.add({.motion = Motion::Static, .colliders = {{.shape = fresh}}});
            };
        };
        Table table({.delay = 40ms, .loss = 0.05});
        const auto& host =
            table.host({.seats = {0}}, {.rules = {.players = 3, .lastTick = 300}, .openSeats = {2}}, prepare);
        const auto& guest = table.join({.seats = {1}}, prepare);
        table.runFor(2s);
        const auto& late = table.join({.seats = {2}}, prepare);
        ASSERT_TRUE(table.runUntil([&] { return late.status() == MatchStatus::Playing; }));
        received[spawns ? 1 : 0] = late.match->stats().bytesReceived;
        ASSERT_TRUE(table.runToEnd());
        EXPECT_EQ(late.outcome(), host.outcome());
        EXPECT_EQ(host.match->stats().stalls + guest.match->stats().stalls, 0U);
        ASSERT_EQ(guest.seatChanges.size(), 3U);
        EXPECT_EQ(guest.seatChanges, host.seatChanges);
        EXPECT_EQ(late.seatChanges.back(), host.seatChanges.back());
        EXPECT_EQ(guest.played.at(299)[2], botInput(2, 299));
        EXPECT_TRUE(table.replayHolds(late));
    }
    EXPECT_LT(received[0], 4000U);
    EXPECT_GT(received[1], 12000U);  // 3,000 random heights of 32 bits
}

TEST(Joining, ACrashedPlayerIsDroppedAndReturnsAtTicksThatAllAgreeOn) {
    for (const SyncMode mode : {SyncMode::Rollback, SyncMode::Lockstep}) {
        Table table({.delay = 30ms, .loss = 0.1});
        const auto& host = table.host({.seats = {0}}, {.rules = {.players = 3, .mode = mode, .lastTick = 700}});
        const auto& stays = table.join({.seats = {1}});
        auto& crashes = table.join({.seats = {2}, .seatKey = "mine"});
        table.runFor(2s);
        crashes.crashed = true;
        const auto& thief = table.join({.seats = {2}});
        const auto& returns = table.join({.seats = {2}, .seatKey = "mine"});
        ASSERT_TRUE(table.runToEnd());

        EXPECT_EQ(thief.status(), MatchStatus::Refused);
        EXPECT_EQ(returns.outcome(), host.outcome());
        EXPECT_EQ(stays.outcome(), host.outcome());
        EXPECT_EQ(stays.seatChanges, host.seatChanges);
        ASSERT_EQ(host.seatChanges.size(), 5U);
        const Tick gone = host.seatChanges[3].tick, back = host.seatChanges[4].tick;
        // Under rollback the host plays for it from the crash on, well before it is dropped.
        Tick silent = 90;
        while (!stays.played.at(silent)[2].empty()) ++silent;
        EXPECT_EQ(silent == gone, mode == SyncMode::Lockstep);
        for (Tick tick = 0; tick < 700; ++tick)
            ASSERT_EQ(stays.played.at(tick)[2], tick < silent || tick >= back ? botInput(2, tick) : Input{}) << tick;
    }
}

TEST(Joining, ADroppedGuestHasConfirmedNothingThatTheHostPlayedOtherwise) {
    Table table;
    const auto& host = table.host({.seats = {0}}, {.rules = {.lastTick = 200}});
    const auto& guest = table.join({.seats = {1}});
    table.runFor(1s);
    table.network.setConditions(guest.address, host.address, {.loss = 1});
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(guest.status(), MatchStatus::Dropped);
    EXPECT_EQ(host.world.tick(), 200);
    EXPECT_FALSE(compareReplays(Replay::fromBytes(host.replay), Replay::fromBytes(guest.replay)).tick);
}

TEST(Joining, APlayerOnALongLineIsNotTakenForOneThatHoldsUpTheMatch) {
    Table table({.delay = 100ms});
    table.host({.seats = {0}}, {.rules = {.lastTick = 400, .timeout = 1s}});
    const auto& guest = table.join({.seats = {1}});
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(guest.outcome(), table.offline(2, 400));
}

TEST(Joining, SlowAndVanishedSpectatorsHarmNobody) {
    Table table;
    const auto& host = table.host({.seats = {0}}, {.rules = {.lastTick = 600}});
    table.join({.seats = {1}});
    auto& vanishes = table.join({});
    const auto& slow = table.join({});
    table.network.setConditions(host.address, slow.address, {.delay = 1500ms, .loss = 0.6});
    table.runFor(1s);
    vanishes.crashed = true;
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(host.match->stats().stalls, 0U);
    EXPECT_EQ(slow.outcome(), table.offline(2, 600));
    EXPECT_EQ(slow.match->stats().rollbacks, 0U);
}

TEST(Joining, WithoutTheHostGuestsEndOnAConfirmedTickWithAValidReplay) {
    Table table;
    auto& host = table.host({.seats = {0}}, {});
    const auto& guest = table.join({.seats = {1}});
    table.runFor(2s);
    host.crashed = true;
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(guest.status(), MatchStatus::HostLost);
    EXPECT_GT(guest.world.tick(), 90);
    EXPECT_EQ(guest.outcome(), table.offline(2, guest.world.tick()));
    EXPECT_TRUE(table.replayHolds(guest));
}

TEST(Joining, AGuestThatLeavesIsNotWaitedForAndAHostThatLeavesEndsAllOnOneTick) {
    Table table;
    auto& host = table.host({.seats = {0}}, {.rules = {.players = 3}});
    auto& leaves = table.join({.seats = {1}});
    const auto& stays = table.join({.seats = {2}});
    table.runFor(1s);
    leaves.match->leave();
    table.runFor(1s);
    host.match->leave();
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(leaves.status(), MatchStatus::Left);
    EXPECT_EQ(host.match->stats().stalls, 0U);
    EXPECT_EQ(stays.status(), MatchStatus::Finished);
    EXPECT_EQ(stays.outcome(), host.outcome());
}

TEST(Joining, AHostCanLeaveBeforeTheStart) {
    Table table;
    auto& host = table.host({.seats = {0}}, {.rules = {.players = 3}});
    const auto& guest = table.join({.seats = {1}});
    table.runFor(1s);
    host.match->leave();
    table.runFor(1s);
    EXPECT_TRUE(host.match->isOver() && guest.match->isOver());
}

}  // namespace
}  // namespace samestep::test
