#include "tests/netsync/table.hpp"

namespace samestep::test {
namespace {

constexpr Conditions lossy{.delay = 60ms, .jitter = 20ms, .loss = 0.2};

template <class R>
class Desyncs : public testing::Test {};
TYPED_TEST_SUITE(Desyncs, Paths);

TYPED_TEST(Desyncs, EveryPeerNamesTickBodyAndFieldAndTheReplaysShowIt) {
    for (const Tick tick : {0, 77, 150}) {
        for (const bool onHost : {false, true}) {
            Table<TypeParam> table(lossy);
            auto& host = table.host({.seats = {0}}, {.rules = {.players = 3, .lastTick = 150}});
            auto& guest = table.join({.seats = {1}});
            table.join({.seats = {2}});
            (onHost ? host : guest).world.injectDesync(tick);
            ASSERT_TRUE(table.runToEnd());
            for (const auto& seat : table.seats) {
                EXPECT_EQ(seat.status(), MatchStatus::Desynced);
                EXPECT_EQ(seat.world.tick(), host.world.tick());
                ASSERT_EQ(seat.desyncs.size(), 1U);
                const Difference& found = seat.desyncs[0].differences.at(0);
                EXPECT_EQ(seat.desyncs[0].tick, tick);
                EXPECT_EQ(found.body + " " + found.field, "ball0 position.x");
                EXPECT_EQ(found.firstBits ^ found.secondBits, 1U);
            }
            EXPECT_EQ(compareReplays(Replay::fromBytes(host.replay), Replay::fromBytes(guest.replay)).tick, tick);
            EXPECT_TRUE(table.replayHolds(onHost ? guest : host));
        }
    }
}

TEST(Desync, AFieldOfTheGameIsNamedAndBothSidesHaveBothStates) {
    Table table(lossy);
    table.host({.seats = {0}}, {.rules = {.lastTick = 300}});
    table.join({.seats = {1}}).extra = [](Pit<Fixed>& pit) { pit.tally += pit.world.tick() == 40 ? 1 : 0; };
    ASSERT_TRUE(table.runToEnd());
    for (const auto& seat : table.seats) {
        const Desync& desync = seat.desyncs.at(0);
        EXPECT_EQ(desync.tick, 40);
        EXPECT_EQ(desync.seats, std::vector<std::uint32_t>{1});
        EXPECT_EQ(desync.differences.at(0).field, "tally");
        EXPECT_EQ(diffGameStates(desync.hostState.game, desync.guestState.game).at(0).field, "tally");
    }
}

TEST(Desync, TheHostRepairsAGuestAsOftenAsTheGameWants) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        Table table(lossy, seed);
        const auto& host =
            table.host({.seats = {0}}, {.rules = {.lastTick = 400}, .repair = [](const Desync&) { return true; }});
        auto& guest = table.join({.seats = {1}});
        guest.extra = [](Pit<Fixed>& pit) { pit.tally += pit.world.tick() % 180 == 40 ? 1 : 0; };
        ASSERT_TRUE(table.runToEnd());
        EXPECT_EQ(guest.status(), MatchStatus::Finished);
        EXPECT_EQ(guest.outcome(), table.offline(2, 400));
        ASSERT_EQ(guest.desyncs.size(), 3U);
        EXPECT_EQ(guest.desyncs[1].tick, 220);
        EXPECT_EQ(host.desyncs.size(), 3U);
        EXPECT_EQ(Replay::fromBytes(host.replay).info().lastTick, 400);
        EXPECT_TRUE(table.replayHolds(host));
        EXPECT_TRUE(table.replayHolds(guest));
    }
}

TEST(Desync, ASpectatorsIsReportedButEndsOnlyItsOwnMatch) {
    Table table(lossy);
    const auto& host = table.host({.seats = {0}}, {.rules = {.lastTick = 300}});
    table.join({.seats = {1}});
    auto& spectator = table.join({});
    spectator.world.injectDesync(150);
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(spectator.status(), MatchStatus::Desynced);
    EXPECT_EQ(host.status(), MatchStatus::Finished);
    EXPECT_EQ(host.desyncs.at(0).tick, 150);
    EXPECT_EQ(host.outcome(), table.offline(2, 300));
}

}  // namespace
}  // namespace samestep::test
