#include "examples/football/game.hpp"

#include <samestep/match.hpp>
#include <samestep/sync_test.hpp>

#include <gtest/gtest.h>

namespace football {
namespace {

using namespace std::chrono_literals;

TEST(Football, PassesItsSyncTest) {
    Game game;
    const auto bots = [&](Tick /*tick*/) { return std::vector{game.bot(0).encode(), game.bot(1).encode()}; };
    const SyncTestResult result = syncTest(game.world, game.logic(), {.ticks = 1800, .inputs = bots}, [] {
        const auto other = std::make_shared<Game>();
        return GameInstance<Fixed>{other->world, other->logic(), other};
    });
    EXPECT_TRUE(result.ok()) << *result.firstBadTick;
}

/// Sees that each car stays in the arena, and on its wheels goes as far in a tick as its speeds say.
TickFunction<Fixed> watched(Game& game) {
    return [&game, logic = game.logic()](World<Fixed>& world, std::span<const Input> inputs) {
        std::array<Vector, seats> places, velocities;
        for (std::uint32_t seat = 0; seat < seats; ++seat) {
            places[seat] = world.centerOfMass(game.cars[seat]);
            velocities[seat] = world.velocity(game.cars[seat]);
        }
        logic(world, inputs);
        for (std::uint32_t seat = 0; seat < seats; ++seat) {
            const Vector at = world.centerOfMass(game.cars[seat]), velocity = world.velocity(game.cars[seat]);
            EXPECT_TRUE(abs(at.x) < halfLength && abs(at.z) < halfWidth && at.y > 0 && at.y < height) << world.tick();
            const std::vector<WheelState<Fixed>> wheels = world.vehicleState(world.vehicles()[seat]).wheels;
            if (std::ranges::count(wheels, true, &WheelState<Fixed>::grounded) < 2) continue;
            // A blow within the tick shortens the way to that between the two velocities.
            const Fixed least =
                min(length(velocities[seat]), length(velocity)) - length(velocity - velocities[seat]) / 2;
            EXPECT_GE(length(at - places[seat]) * 60, least * 0.95_fx - 0.3_fx)
                << "car " << seat << ", tick " << world.tick();
        }
    };
}

TEST(Football, AMatchOnABadLineWithALateJoinerEndsOnOneHash) {
    std::array<Game, seats> games;
    std::array<int, seats> goals{};
    std::vector<Match<Fixed>> matches;
    SimulatedNetwork network(1, {.delay = 150ms, .jitter = 15ms, .loss = 0.1});
    const auto enter = [&] {
        Game& game = games[matches.size()];
        const PeerOptions peer{.input = [&game](std::uint32_t seat, Tick /*tick*/) { return game.bot(seat).encode(); },
                               .anySeats = 1,
                               .clock = [] { return Time{}; }};
        matches.push_back(matches.empty()
                              ? Match<Fixed>::host(game.world, watched(game), peer,
                                                   {.rules = {.players = seats, .lastTick = 7200}, .openSeats = {3}})
                              : Match<Fixed>::join(game.world, game.logic(), peer, 0));
    };
    while (matches.size() < 3) enter();
    for (; !std::ranges::all_of(matches, &Match<Fixed>::isOver) && network.now() < 5min; network.advance(16667us)) {
        if (matches.size() == 3 && network.now() > 20s) enter();
        for (Address address = 0; address < matches.size(); ++address) {
            matches[address].update(network.endpoint(address), network.now());
            for (const GameEvent& report : matches[address].gameEvents())
                goals[address] += report.certainty == Certainty::Confirmed && report.event.kind == Goal ? 1 : 0;
        }
    }
    for (std::uint32_t i = 0; i < seats; ++i) {
        EXPECT_EQ(matches[i].status(), MatchStatus::Finished) << matches[i].reason();
        EXPECT_EQ(games[i].world.hash(), games[0].world.hash());
        EXPECT_EQ(games[i].score, games[0].score);
    }
    EXPECT_GT(goals[1], 0);
    EXPECT_EQ(goals[1], games[0].score[0] + games[0].score[1]);
}

}  // namespace
}  // namespace football
