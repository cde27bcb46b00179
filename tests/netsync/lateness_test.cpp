// One player's trouble is not everyone's.
#include "tests/netsync/table.hpp"

namespace samestep::test {
namespace {

class Lateness : public testing::Test {
protected:
    void start(HostOptions options = {}) {
        options.rules.players = 3;
        options.rules.lastTick = 900;
        host = &table.host({.seats = {0}}, std::move(options));
        well = &table.join({.seats = {1}});
        ill = &table.join({.seats = {2}});
        table.runFor(2s);
    }

    void expectTheOthersKeptPace() {
        ASSERT_TRUE(table.runUntil([&] { return host->match->isOver() && well->match->isOver(); }));
        for (const Seat<Fixed>* seat : {host, well}) {
            EXPECT_EQ(seat->status(), MatchStatus::Finished);
            EXPECT_LE(seat->match->stats().stalledFor, 500ms);
        }
        EXPECT_LT(table.network.now(), 17s);
        EXPECT_EQ(host->outcome(), well->outcome());
    }

    Table<Fixed> table;
    Seat<Fixed>*host = nullptr, *well = nullptr, *ill = nullptr;
};

TEST_F(Lateness, APlayerThatVanishesIsPlayedByTheHostUntilItIsDropped) {
    start({.substitute = [](std::uint32_t /*player*/, Tick /*tick*/) { return Input{7}; }});
    ill->crashed = true;
    expectTheOthersKeptPace();
    EXPECT_EQ(well->played.at(250)[2], Input{7});
    EXPECT_EQ(well->played.at(800)[2], Input{});
}

TEST_F(Lateness, APlayerThatCannotReceiveStallsNobodyForLong) {
    start();
    table.network.setConditions(host->address, ill->address, {.loss = 1});
    expectTheOthersKeptPace();
}

TEST_F(Lateness, APlayerThatHardlyRunsCostsHalfASecondInAll) {
    start();
    while (table.network.now() < 15s) {
        ill->crashed = true;
        table.runFor(1500ms);
        ill->crashed = false;
        table.runFor(40ms);
    }
    ill->crashed = true;
    expectTheOthersKeptPace();
}

TEST_F(Lateness, APlayerThatComesBackTakesTheHostsInputsAndGoesOnWithItsOwn) {
    start();
    ill->crashed = true;
    table.runFor(3s);
    ill->crashed = false;
    expectTheOthersKeptPace();
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(ill->outcome(), host->outcome());
    EXPECT_GT(ill->match->stats().substitutedInputs, 60U);
    for (Tick tick = 400; tick < 900; ++tick) ASSERT_EQ(host->played.at(tick)[2], botInput(2, tick)) << tick;
    EXPECT_TRUE(table.eventsHold(*ill));
}

TEST_F(Lateness, InLockstepAHopelessPlayerIsDropped) {
    start({.rules = {.mode = SyncMode::Lockstep, .maxWait = 3s}});
    for (int turn = 0; turn < 10; ++turn) {
        ill->crashed = true;
        table.runFor(1500ms);
        ill->crashed = false;
        table.runFor(40ms);
    }
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(ill->status(), MatchStatus::Dropped);
    EXPECT_EQ(host->match->stats().substitutedInputs, 0U);
    EXPECT_EQ(host->outcome(), well->outcome());
}

TEST(Ping, OfAnyLengthGivesSmoothPlayAndDelaysOnlyItsOwnPlayer) {
    for (const SyncMode mode : {SyncMode::Rollback, SyncMode::Lockstep}) {
        for (const Time ping : {Time(300ms), Time(800ms)}) {
            SCOPED_TRACE(ping.count());
            Table table({.delay = 5ms});
            const auto& host = table.host({.seats = {0}}, {.rules = {.players = 3, .mode = mode, .lastTick = 1200}});
            const auto &near = table.join({.seats = {1}}), &far = table.join({.seats = {2}});
            const Conditions line{.delay = ping / 2, .jitter = 10ms, .loss = 0.02};
            table.network.setConditions(host.address, far.address, line);
            table.network.setConditions(far.address, host.address, line);
            table.runFor(9s);
            for (const auto* seat : {&host, &near, &far}) {
                const Time before = seat->match->stats().stalledFor;
                table.runFor(3s);
                EXPECT_LT(seat->match->stats().stalledFor - before, 150ms);
            }
            EXPECT_EQ(near.match->inputDelay(), 2);
            EXPECT_EQ(far.match->inputDelay() == 2, mode == SyncMode::Rollback && ping == 300ms);
            ASSERT_TRUE(table.runToEnd());
            for (const auto& seat : table.seats) EXPECT_EQ(seat.outcome(), table.offline(3, 1200));
        }
    }
}

TEST(InputDelay, ChangesDuringAMatchWithNoInputLost) {
    Table table;
    auto& host = table.host({.seats = {0}}, {.rules = {.lastTick = 400}});
    const auto& guest = table.join({.seats = {1}});
    for (const Tick delay : {20, 0, 7}) {
        host.match->setInputDelay(delay);
        table.runFor(1s);
        EXPECT_EQ(guest.match->inputDelay(), delay);
    }
    EXPECT_EQ(errorOf([&] { host.match->setInputDelay(257); }).place(), "inputDelay");
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(guest.outcome(), table.offline(2, 400));
}

TEST(Budget, SpreadsAStateAndTheCatchingUpOverManyUpdates) {
    Table table;
    Time clock{};
    const auto ticking = [&] { return clock += 5ms; };
    const auto& host = table.host({.seats = {0}, .clock = ticking}, {.rules = {.players = 1, .lastTick = 900}});
    table.runFor(1s);
    const auto& late = table.join({.clock = ticking});
    // Each look at the clock takes more than half of the budget, and a state has over a hundred columns.
    table.runFor(200ms);
    EXPECT_EQ(late.status(), MatchStatus::Connecting);
    ASSERT_TRUE(table.runUntil([&] { return late.status() == MatchStatus::Playing; }));
    for (Tick before = late.world.tick(); !late.match->isOver(); before = late.world.tick()) {
        table.advance();
        ASSERT_LE(late.world.tick() - before, 3);
    }
    EXPECT_EQ(late.outcome(), host.outcome());
}

}  // namespace
}  // namespace samestep::test
