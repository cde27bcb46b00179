#include "examples/kickabout/game.hpp"

#include <samestep/sync_test.hpp>

#include <gtest/gtest.h>

namespace kickabout {
namespace {

TEST(Kickabout, ABallInAGoalScoresForTheOtherTeamAndGoesBackToTheMiddle) {
    Game game(2);
    game.world.teleport(game.ball, {halfLength - 3, 1, 0}, {});
    game.world.setVelocity(game.ball, {10, 0, 0});
    for (int tick = 0; tick < 30; ++tick) game.tick({});
    EXPECT_EQ(game.score, (std::array{1, 0}));
    EXPECT_EQ(game.world.position(game.ball).x, 0);
}

TEST(Kickabout, BotsScoreAndTheGamePassesASyncTest) {
    Game game(2);
    const auto bots = [&](Tick /*tick*/) { return std::vector<Input>{bot(game, 0), bot(game, 1)}; };
    const SyncTestResult result = syncTest(game.world, game.logic(), {.ticks = 10800, .rollback = 2, .inputs = bots});
    EXPECT_TRUE(result.ok());
    EXPECT_GT(game.score[0] + game.score[1], 0);
}

}  // namespace
}  // namespace kickabout
