// Kickabout: two teams push a ball into each other's goal. docs/tutorial.md builds it step by step.
#pragma once

#include <samestep/game_state.hpp>
#include <samestep/samestep.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace kickabout {

using namespace samestep;
using Vec = Vec3<Fixed>;

/// From the centre spot, in metres. Even players defend the goal at -X.
inline constexpr int halfLength = 12, halfWidth = 6, halfGoal = 2;

/// A player's input is one byte of these.
enum Button : std::uint8_t { Left = 1, Right = 2, Up = 4, Down = 8 };

struct Game {
    World<Fixed> world;
    BodyId ball;
    std::array<BodyId, 2> goals;
    std::vector<BodyId> players;

    std::array<int, 2> score{};
    Random random{2024};

    explicit Game(std::uint32_t playerCount) {
        buildPitch();
        ball = addBall("ball", {0, 1, 1}, 1);
        for (std::uint32_t player = 0; player < playerCount; ++player)
            players.push_back(addBall("player" + std::to_string(player), homeOf(player), 6));

        world.gameState().add("score", score);
        world.gameState().add("random", random);
    }
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    void buildPitch() {
        world.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
        for (const int side : {-1, 1}) {
            addBlock({0, 2, side * (halfWidth + 1)}, {2 * halfLength + 4, 4, 2}, false);
            addBlock({side * (halfLength + 1), 2, 0}, {2, 4, 2 * halfWidth}, false);
            goals[side < 0 ? 0 : 1] = addBlock({side * halfLength, 2, 0}, {1, 4, 2 * halfGoal}, true);
        }
    }

    BodyId addBlock(const Vec& position, const Vec& size, bool trigger) {
        return world.add({.motion = Motion::Static,
                          .position = position,
                          .colliders = {{.shape = Box<Fixed>{size}, .trigger = trigger}}});
    }

    BodyId addBall(const std::string& name, const Vec& position, int mass) {
        return world.add({.name = name,
                          .position = position,
                          .colliders = {{.shape = Sphere<Fixed>{}, .material = {.restitution = Fixed(0.7)}}},
                          .mass = Fixed(mass),
                          .linearDamping = Fixed(mass) / 4});
    }

    static Vec homeOf(std::uint32_t player) {
        const auto row = static_cast<int>(player / 2);
        return {(player % 2 == 0 ? -1 : 1) * (4 + row), Fixed(0.5), row % 2 == 0 ? row / 2 : -2};
    }

    void tick(std::span<const Input> inputs) {
        for (std::size_t player = 0; player < inputs.size(); ++player) push(players[player], inputs[player]);
        // As if the pitch were a shallow trough, so that the ball never stays at a side wall.
        world.applyForce(ball, {0, 0, -world.position(ball).z});
        world.step(inputs);
        for (const std::size_t team : {0U, 1U}) {
            const auto scored = [&](const Event<Fixed>& event) { return isGoal(event) && event.a.body != goals[team]; };
            if (std::none_of(world.events().begin(), world.events().end(), scored)) continue;
            ++score[team];
            kickOff();
        }
    }

    void push(BodyId player, const Input& input) {
        if (input.empty()) return;
        const auto held = [&](Button button) { return (input[0] & button) != 0 ? 1 : 0; };
        world.applyForce(player, Vec{held(Right) - held(Left), 0, held(Down) - held(Up)} * Fixed(90));
    }

    bool isGoal(const Event<Fixed>& event) const {
        return event.type == EventType::TriggerEnter && event.b.body == ball;
    }

    void kickOff() {
        world.teleport(ball, {0, 2, random.uniform(Fixed(-3), Fixed(3))}, {});
        for (std::uint32_t player = 0; player < players.size(); ++player)
            world.teleport(players[player], homeOf(player), {});
    }

    TickFunction<Fixed> logic() {
        return [this](World<Fixed>& /*world*/, std::span<const Input> inputs) { tick(inputs); };
    }
};

/// Gets behind the ball, and then runs through it. It only makes input, so it need not be deterministic.
inline Input bot(const Game& game, std::uint32_t player) {
    const World<Fixed>& world = game.world;
    const Vec ball = world.position(game.ball), own = world.position(game.players[player]);
    const Vec toGoal = world.position(game.goals[1 - player % 2]) - ball;
    // It dozes off now and then and its aim wanders, or two bots would block each other for ever.
    Random whim{static_cast<std::uint64_t>(world.tick() / 90) * 16 + player};
    if (whim.below(4) == 0) return {0};
    const Vec aim = toGoal / max(length(toGoal), 1) + Vec{0, 0, whim.uniform(Fixed(-0.4), Fixed(0.4))};
    const bool behind = dot(ball - own, aim) > length(ball - own) * Fixed(0.7);
    const Vec way = ball + aim * Fixed(behind ? 1 : -2) - own - world.velocity(game.players[player]) / Fixed(6);
    const Fixed slack(0.15);
    return {static_cast<std::uint8_t>((way.x < -slack ? Left : 0) | (way.x > slack ? Right : 0) |
                                      (way.z < -slack ? Up : 0) | (way.z > slack ? Down : 0))};
}

}  // namespace kickabout
