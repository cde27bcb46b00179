#include "tests/replay/yard.hpp"

#include <samestep/sync_test.hpp>

namespace samestep::test {
namespace {

template <class R>
class SyncTesting : public testing::Test {};
TYPED_TEST_SUITE(SyncTesting, Paths);

SyncTestOptions withBots(Tick rollback) {
    return {.ticks = 60, .rollback = rollback, .inputs = [](Tick tick) {
                return std::vector<Input>{Gamepad::bot(1, 0, tick).encode()};
            }};
}

TYPED_TEST(SyncTesting, ASoundGameEndsWhereAStraightRunDoes) {
    Yard<TypeParam> straight;
    straight.playTo(60);
    for (const Tick rollback : {0, 1, 7, 1000}) {
        Yard<TypeParam> yard;
        const SyncTestResult result = syncTest(yard.world, yard.logic(), withBots(rollback));
        EXPECT_TRUE(result.ok());
        EXPECT_EQ(result.ticks, 60);
        EXPECT_EQ(result.hash, straight.world.hash());
        EXPECT_EQ(yard.hashes(), straight.hashes());
    }
}

TEST(SyncTest, NamesTheFieldThatForgottenStateFeeds) {
    Yard<Fixed> yard;
    bool bonusPaid = false;
    const auto logic = [&](World<Fixed>& world, std::span<const Input> inputs) {
        yard.tick(inputs);
        if (world.tick() == 23 && !std::exchange(bonusPaid, true)) yard.score += 100;
    };
    const SyncTestResult result = syncTest(yard.world, logic, withBots(4));
    EXPECT_EQ(result.firstBadTick, 23);
    EXPECT_EQ(result.differences.at(0).field, "score");
}

TYPED_TEST(SyncTesting, NamesTheBodyThatForgottenStateMoves) {
    Yard<TypeParam> yard;
    int kicks = 0;
    const auto logic = [&](World<TypeParam>& world, std::span<const Input> inputs) {
        if (world.tick() == 11) world.applyImpulse(world.find("crate"), {0, ++kicks, 0});
        yard.tick(inputs);
    };
    const SyncTestResult result = syncTest(yard.world, logic, withBots(4));
    EXPECT_EQ(result.firstBadTick, 12);
    EXPECT_EQ(result.differences.at(0).body, "crate");
}

TEST(SyncTest, FindsAFuseThatOnlyAWrongGuessMoves) {
    Yard<Fixed> yard;
    Tick fuseEnds = -1;
    const auto logic = [&](World<Fixed>& world, std::span<const Input> inputs) {
        if (!inputs[0].empty()) fuseEnds = world.tick() + 30;
        if (world.tick() == fuseEnds) yard.score += 100;
        yard.tick(inputs);
    };
    const auto press = [](Tick tick) { return std::vector<Input>{tick / 5 == 2 ? Input{1} : Input{}}; };
    const SyncTestResult result = syncTest(yard.world, logic, {.ticks = 100, .inputs = press});
    EXPECT_EQ(result.trial, SyncTrial::Misprediction);
    EXPECT_EQ(result.firstBadTick, 45);
    EXPECT_EQ(result.differences.at(0).field, "score");
}

TEST(SyncTest, FindsWhatOnlyALateJoinerLacks) {
    struct Game : Yard<Fixed> {
        BodyId flag;
        TickFunction<Fixed> forgetful = [this](World<Fixed>& /*world*/, std::span<const Input> inputs) {
            if (world.tick() == 0) flag = world.find("crate");
            if (flag) ++score;
            tick(inputs);
        };
    };
    for (const bool registered : {true, false}) {
        const auto make = [&] {
            const auto game = std::make_shared<Game>();
            if (registered) game->world.gameState().add("flag", game->flag);
            return GameInstance<Fixed>{game->world, game->forgetful, game};
        };
        const GameInstance<Fixed> first = make();
        const SyncTestResult result = syncTest(first.world, first.logic, withBots(4), make);
        ASSERT_EQ(result.ok(), registered);
        if (registered) continue;
        EXPECT_EQ(result.trial, SyncTrial::LateJoin);
        EXPECT_EQ(result.differences.at(0).field, "score");
    }
}

TEST(SyncTest, RefusesATickFunctionThatKeepsItsInputsFromTheWorld) {
    Yard<Fixed> yard;
    EXPECT_THROW(syncTest(
                     yard.world, [](World<Fixed>& world, auto /*inputs*/) { world.step(); }, withBots(4)),
                 Error);
    EXPECT_THROW(syncTest(
                     yard.world, [](World<Fixed>& /*world*/, auto /*inputs*/) {}, withBots(4)),
                 Error);
}

}  // namespace
}  // namespace samestep::test
