#include "netsync/src/event_tracker.hpp"
#include "tests/netsync/table.hpp"

namespace samestep::test {
namespace {

class Tracker : public testing::Test {
protected:
    void touch(Tick tick, std::uint32_t other = 2, EventType type = EventType::ContactEnter) {
        const Event<Fixed> event{.type = type, .a = {.identity = 1}, .b = {.identity = other}};
        tracker.played(tick, std::span(&event, 1));
    }

    /// Such as "P1@10 C1@12": the certainty's letter (X for cancelled), the id and the tick.
    std::string reports() {
        std::string text;
        for (const auto& report : tracker.takeReports())
            text += (text.empty() ? "" : " ") +
                    ("PCX"[static_cast<int>(report.certainty)] + std::to_string(report.id)) + "@" +
                    std::to_string(report.tick);
        return text;
    }

    netsync::EventTracker<MatchEvent<Fixed>> tracker{4};
};

TEST_F(Tracker, AnEventThatARollbackMovesALittleIsTheSameEvent) {
    touch(10);
    tracker.rolledBack(8);
    tracker.confirm(11);
    touch(14);
    EXPECT_EQ(reports(), "P1@10");
    tracker.confirm(14);
    EXPECT_EQ(reports(), "C1@14");
}

TEST_F(Tracker, OneThatMovesFarOrIsBetweenOtherBodiesIsAnother) {
    touch(10);
    tracker.rolledBack(8);
    touch(10, 3);
    touch(15);
    tracker.confirm(15);
    EXPECT_EQ(reports(), "P1@10 P2@10 P3@15 X1@10 C2@10 C3@15");
}

TEST_F(Tracker, TwoBouncesCloseTogetherStayTwo) {
    touch(10);
    touch(12);
    tracker.rolledBack(11);
    touch(13);
    tracker.confirm(20);
    EXPECT_EQ(reports(), "P1@10 P2@12 C1@10 C2@13");
}

TEST_F(Tracker, OneThatIsGoneForOneRollbackOnlyIsNotPredictedTwice) {
    touch(10);
    tracker.rolledBack(5);
    tracker.confirm(6);
    tracker.rolledBack(6);
    touch(10);
    tracker.confirm(10);
    EXPECT_EQ(reports(), "P1@10 C1@10");
}

TEST(MatchEvents, EachIsPredictedOnceAndSettledOnceAndTheConfirmedAreThoseOfAnOfflineRun) {
    using Key = std::tuple<Tick, EventType, BodyId, BodyId>;
    std::vector<Key> expected;
    Pit<Fixed> pit;
    for (Tick tick = 0; tick < 900; ++tick) {
        pit.tick(std::vector<Input>{botInput(0, tick), botInput(1, tick)});
        for (const auto& event : pit.world.events())
            expected.emplace_back(tick + 1, event.type, event.a.body, event.b.body);
    }
    ASSERT_GT(expected.size(), 20U);

    Table table({.delay = 120ms, .loss = 0.1});
    table.host({.seats = {0}}, {.rules = {.inputDelay = 0, .lastTick = 900}});
    table.join({.seats = {1}});
    ASSERT_TRUE(table.runToEnd());
    for (const auto& seat : table.seats) {
        std::map<std::uint64_t, int> heard;
        std::vector<Key> confirmed;
        for (const auto& report : seat.events) {
            ASSERT_EQ(heard[report.id]++, report.certainty == Certainty::Predicted ? 0 : 1);
            if (report.certainty == Certainty::Confirmed)
                confirmed.emplace_back(report.tick, report.event.type, report.event.a.body, report.event.b.body);
        }
        EXPECT_EQ(seat.events.size(), 2 * heard.size());
        EXPECT_EQ(confirmed, expected);
        EXPECT_GT(heard.size(), confirmed.size());
    }
}

}  // namespace
}  // namespace samestep::test
