#include "tests/netsync/table.hpp"

#include <set>

namespace samestep::test {
namespace {

constexpr Conditions badLine{.delay = 50ms, .jitter = 15ms, .loss = 0.15, .duplication = 0.05, .reordering = 0.05};

template <class R>
class Matches : public testing::Test {};
TYPED_TEST_SUITE(Matches, Paths);

TYPED_TEST(Matches, BothModesEndWhereAnOfflineRunDoes) {
    for (const SyncMode mode : {SyncMode::Rollback, SyncMode::Lockstep}) {
        Table<TypeParam> table(badLine);
        table.host({.seats = {0}}, {.rules = {.players = 3, .mode = mode, .lastTick = 200}});
        table.join({.seats = {1}});
        table.join({.seats = {2}});
        ASSERT_TRUE(table.runToEnd());
        for (const auto& seat : table.seats) {
            EXPECT_EQ(seat.status(), MatchStatus::Finished);
            EXPECT_EQ(seat.outcome(), table.offline(3, 200));
            EXPECT_EQ(seat.match->stats().rollbacks > 0, mode == SyncMode::Rollback);
            EXPECT_EQ(Replay::fromBytes(seat.replay).info().lastTick, 200);
            EXPECT_TRUE(table.replayHolds(seat));
        }
    }
}

TEST(Match, SixteenPlayersShareMachinesAroundADedicatedServer) {
    Table table(badLine);
    table.host({}, {.rules = {.players = 16, .lastTick = 120}});
    for (std::uint32_t first = 0; first < 4; ++first) table.join({.seats = {first, first + 4, first + 8, first + 12}});
    ASSERT_TRUE(table.runToEnd());
    for (const auto& seat : table.seats) EXPECT_EQ(seat.outcome(), table.offline(16, 120));
}

TEST(Match, AnInputDelayThatCoversThePingNeedsNoRollbackAndNoStall) {
    Table table({.delay = 30ms});
    const auto& host =
        table.host({.seats = {0}}, {.rules = {.mode = SyncMode::Lockstep, .inputDelay = 6, .lastTick = 600}});
    table.join({.seats = {1}});
    table.runFor(2s);
    const auto stalls = host.match->stats().stalls;
    const Tick tick = host.world.tick();
    table.runFor(5s);
    EXPECT_EQ(host.match->stats().stalls, stalls);
    EXPECT_NEAR(host.world.tick() - tick, 300, 1);
}

TEST(Match, EachInputIsAskedForOnceAndAheadByTheDelay) {
    Table table(badLine);
    table.host({.seats = {0}}, {.rules = {.inputDelay = 3, .lastTick = 100}});
    Tick expected = 0;
    table.join({.seats = {1}, .input = [&](std::uint32_t /*player*/, Tick tick) {
                    EXPECT_EQ(tick, expected++);
                    EXPECT_EQ(table.seats.back().world.tick(), std::max(0, tick - 3));
                    return Input{};
                }});
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(expected, 100);
}

TEST(Match, PredictionStopsAtTheWindow) {
    Table table;
    const auto& host = table.host({.seats = {0}}, {.rules = {.window = 7, .lastTick = 300, .maxWait = 5s}});
    const auto& guest = table.join({.seats = {1}});
    table.runFor(1s);
    table.network.partition(guest.address, 1);
    table.runFor(2s);
    EXPECT_EQ(host.world.tick(), host.match->confirmedTick() + 7);
    EXPECT_GT(host.match->stats().stalledFor, 1500ms);
    table.network.partition(guest.address, 0);
    ASSERT_TRUE(table.runToEnd());
    EXPECT_LE(host.match->stats().deepestRollback, 7);
    EXPECT_EQ(guest.outcome(), table.offline(2, 300));
}

TEST(Match, TheGameCanSayThatAnOrderNeverRepeats) {
    for (const bool repeats : {true, false}) {
        Table table({.delay = 100ms});
        PeerOptions peer{.seats = {0}};
        if (!repeats)
            peer.predict = [](std::uint32_t /*player*/, const Input& /*last*/, Tick /*age*/) { return Input{}; };
        std::set<Tick> ordered;
        table.host(peer, {.rules = {.lastTick = 100}}).extra = [&](Pit<Fixed>& pit) {
            if (!pit.played[pit.world.tick() - 1][1].empty()) ordered.insert(pit.world.tick() - 1);
        };
        table.join({.seats = {1},
                    .input = [](std::uint32_t /*player*/, Tick tick) { return tick == 50 ? Input{7} : Input{}; }});
        ASSERT_TRUE(table.runToEnd());
        EXPECT_EQ(ordered.size() > 1, repeats);
        EXPECT_EQ(*ordered.begin(), 50);
    }
}

TEST(Match, TheLargestInputsGetThrough) {
    const auto noise = [](std::uint32_t player, Tick tick) {
        Random random{player * 1000 + static_cast<std::uint64_t>(tick)};
        Input input(limits::inputBytes);
        for (std::uint8_t& byte : input) byte = static_cast<std::uint8_t>(random.next());
        return input;
    };
    Table table(badLine);
    table.host({.seats = {0, 1}, .input = noise}, {.rules = {.players = 4, .lastTick = 60}});
    table.join({.seats = {2}, .input = noise});
    auto& last = table.join({.seats = {3}, .input = noise});
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(last.status(), MatchStatus::Finished);
    for (Tick tick = 0; tick < 60; ++tick)
        for (std::uint32_t player = 0; player < 4; ++player) ASSERT_EQ(last.played[tick][player], noise(player, tick));
}

TEST(Match, TheSideWithTheFasterClockSlowsDownInsteadOfStalling) {
    for (const double rate : {0.95, 1.05, 0.75}) {
        Table table({.delay = 40ms});
        const auto& host = table.host({.seats = {0}}, {});
        auto& guest = table.join({.seats = {1}});
        guest.clockRate = rate;
        table.runFor(20s);
        EXPECT_NEAR(host.world.tick(), guest.world.tick(), 8) << rate;
        EXPECT_EQ(host.match->stats().stalls + guest.match->stats().stalls, 0U) << rate;
    }
}

TEST(Match, APauseHoldsAllAtOneTickForLongerThanTheTimeout) {
    Table table(badLine);
    auto& host = table.host({.seats = {0}}, {.rules = {.lastTick = 200, .timeout = 1s}});
    auto& guest = table.join({.seats = {1}});
    table.runFor(2s);
    EXPECT_THROW(guest.match->setPaused(true), Error);
    host.match->setPaused(true);
    table.runFor(6s);
    EXPECT_EQ(host.status(), MatchStatus::Paused);
    EXPECT_EQ(guest.status(), MatchStatus::Paused);
    EXPECT_EQ(guest.outcome(), host.outcome());
    host.match->setPaused(false);
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(guest.outcome(), table.offline(2, 200));
}

TEST(Match, StartsFromAStateThatOnlyTheHostHas) {
    Pit<Fixed> earlier;
    for (Tick tick = 0; tick < 70; ++tick) earlier.tick(std::vector<Input>{botInput(0, tick), botInput(1, tick)});
    Table table(badLine);
    table.host({.seats = {0}},
               {.rules = {.lastTick = 150},
                .resume = SavedState{earlier.world.exportState(), earlier.world.gameState().exportState()}});
    const auto& guest = table.join({.seats = {1}});
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(guest.played.begin()->first, 70);
    EXPECT_EQ(guest.outcome(), table.offline(2, 150));
}

TEST(Match, MeasuresTheLine) {
    Table table({.delay = 60ms, .jitter = 5ms, .loss = 0.2});
    const auto& host = table.host({.seats = {0}}, {});
    const auto& guest = table.join({.seats = {1}});
    table.runFor(10s);
    const LinkStats up = host.match->stats().links.at(0), down = guest.match->stats().links.at(0);
    EXPECT_NEAR(static_cast<double>(up.ping.count()), 124'000, 8'000);
    EXPECT_NEAR(up.loss, 0.2, 0.08);
    EXPECT_EQ(up.seats, std::vector<std::uint32_t>{1});
    EXPECT_NEAR(static_cast<double>(up.receivedPerSecond) / static_cast<double>(down.sentPerSecond), 0.8, 0.2);
    EXPECT_LT(down.sentPerSecond, 5000U);
}

TEST(Match, AReplayThatCannotBeWrittenDoesNotStopIt) {
    Table table;
    const auto& host = table.host({.seats = {0},
                                   .record =
                                       [writes = 0](ByteSpan /*bytes*/) mutable {
                                           if (++writes > 1) throw Error(ErrorCode::Io, "the disk is full");
                                       }},
                                  {.rules = {.lastTick = 100}});
    table.join({.seats = {1}});
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(host.outcome(), table.offline(2, 100));
    EXPECT_TRUE(host.match->recordingFailure());
}

TEST(Match, BadOptionsAreRefusedByName) {
    const auto placeOf = [](const PeerOptions& peer, const MatchRules& rules) {
        Pit<Fixed> pit;
        return errorOf([&] { Match<Fixed>::host(pit.world, pit.logic(), peer, {.rules = rules}); }).place();
    };
    EXPECT_EQ(placeOf({}, {.players = 17}), "players");
    EXPECT_EQ(placeOf({}, {.window = -1}), "window");
    EXPECT_EQ(placeOf({}, {.lastTick = -1}), "lastTick");
    EXPECT_EQ(placeOf({.seats = {0}}, {}), "input");
    EXPECT_EQ(placeOf({.seats = {2}, .input = botInput}, {}), "seats");
}

}  // namespace
}  // namespace samestep::test
