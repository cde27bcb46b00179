// A match that loses its host.
#include "tests/netsync/table.hpp"

namespace samestep::test {
namespace {

class Takeover : public testing::Test {
protected:
    void SetUp() override {
        host = &table.host({.seats = {0}},
                           {.rules = {.players = 3, .lastTick = 600, .timeout = 1s, .hostMigration = true}});
        near = &table.join({.seats = {1}});
        far = &table.join({.seats = {2}});
        watcher = &table.join({});
        table.network.setConditions(host->address, far->address, {.delay = 200ms});
        table.runFor(3s);
    }

    void migrateTo(Seat<Fixed>* heir) {
        for (Seat<Fixed>* seat : {near, far, watcher}) {
            ASSERT_TRUE(table.runUntil([&] { return seat->status() == MatchStatus::Migrating; }));
            EXPECT_EQ(seat->world.tick(), seat->match->confirmedTick());
        }
        ASSERT_GT(near->world.tick(), far->world.tick());
        for (Seat<Fixed>* seat : {near, far, watcher})
            seat == heir ? seat->match->takeOver() : seat->match->rejoin(heir->address);
    }

    void expectOneEnd(std::initializer_list<const Seat<Fixed>*> survivors) {
        ASSERT_TRUE(table.runToEnd());
        for (const Seat<Fixed>* seat : survivors) {
            EXPECT_EQ(seat->status(), MatchStatus::Finished) << seat->match->reason();
            EXPECT_EQ(seat->outcome(), near->outcome());
            EXPECT_EQ(seat->raised, near->raised);
            EXPECT_TRUE(table.eventsHold(*seat));
            EXPECT_TRUE(table.replayHolds(*seat));
        }
    }

    Table<Fixed> table;
    Seat<Fixed>*host = nullptr, *near = nullptr, *far = nullptr, *watcher = nullptr;
};

TEST_F(Takeover, ByAGuestThatIsBehindUndoesNoConfirmedTickAndPlaysEachOrderOnce) {
    near->match->sendOrder(1, Bytes{1});
    far->match->sendOrder(2, Bytes{2});
    table.runFor(250ms);
    far->match->sendOrder(2, Bytes{3});
    table.network.setConditions(host->address, far->address, {.loss = 1});
    table.runFor(100ms);
    host->crashed = true;
    table.network.partition(host->address, 1);
    migrateTo(far);
    expectOneEnd({near, far, watcher});
    EXPECT_EQ(near->orders, 3U);
    for (Tick tick = 0; tick < 600; ++tick) ASSERT_EQ(near->played.at(tick)[2], botInput(2, tick)) << tick;
    EXPECT_EQ(near->seatChanges.size(), 4U);
}

TEST_F(Takeover, AfterAHandOverNeedsNoTimeout) {
    host->match->handOver();
    table.runFor(300ms);
    EXPECT_EQ(host->status(), MatchStatus::Left);
    for (Seat<Fixed>* seat : {near, far, watcher}) ASSERT_EQ(seat->status(), MatchStatus::Migrating);
    watcher->match->takeOver();
    for (Seat<Fixed>* seat : {near, far}) seat->match->rejoin(watcher->address);
    expectOneEnd({near, far, watcher});
}

TEST_F(Takeover, GoesOnWithoutAGuestThatIsLateAndLetsItBackIn) {
    host->crashed = true;
    table.runFor(2s);
    near->match->takeOver();
    watcher->match->rejoin(near->address);
    far->match->rejoin(99);
    table.runFor(3s);
    EXPECT_EQ(near->status(), MatchStatus::Playing);
    ASSERT_EQ(far->status(), MatchStatus::Migrating);
    far->match->rejoin({98, near->address});
    expectOneEnd({near, far, watcher});
    EXPECT_EQ(near->played.at(599)[2], botInput(2, 599));
}

TEST_F(Takeover, IsRefusedWhileTheHostIsThere) {
    EXPECT_EQ(errorOf([&] { near->match->takeOver(); }).code(), ErrorCode::WrongMoment);
}

}  // namespace
}  // namespace samestep::test
