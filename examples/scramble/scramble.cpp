// Three players roll balls into falling crates. Scramble.cs and scramble.ts are the same game, and join this host.
// It prints its port, and at the end the hashes of the world and of the game.
#include <samestep/match.hpp>
#include <samestep/random.hpp>
#include <samestep/samestep.hpp>

#include <cstdio>
#include <cstdlib>

namespace {

using namespace samestep;
using namespace std::chrono_literals;

struct Round {
    Random random{7};
    Fixed phase;
    std::vector<int> scores{0, 0, 0};
    std::vector<BodyId> crates;

    void fields(Fields& field) {
        field("random", random), field("phase", phase), field("scores", scores), field("crates", crates);
    }
};

struct Game {
    Game() {
        world.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
        for (int seat = 0; seat < 3; ++seat)
            balls.push_back(world.add({.position = {2 * seat - 2, 1, 0},
                                       .colliders = {{.shape = Sphere<Fixed>{}}},
                                       .mass = 5,
                                       .contactEvents = true}));
        world.gameState().add("round", round);
    }

    void tick(std::span<const Input> inputs) {
        round.phase += Fixed(0.05);
        for (std::size_t seat = 0; seat < balls.size(); ++seat) {
            const Fixed angle = round.phase + Fixed(inputs[seat].empty() ? 0 : inputs[seat][0]) / 40;
            world.applyForce(balls[seat], Vec3<Fixed>{sin(angle), 0, cos(angle)} * 20);
        }
        if (world.tick() % 20 == 0) {
            const Vec3<Fixed> above = world.position(balls[round.random.below(3)]);
            const Fixed height = round.random.uniform<Fixed>(1, 2);
            round.crates.push_back(world.add(
                {.position = above + Vec3<Fixed>{0, height, 0}, .colliders = {{.shape = Box<Fixed>{}}}, .mass = 2}));
        }
        world.step(inputs);
        for (const Event<Fixed>& event : world.events()) {
            for (std::size_t seat = 0; seat < balls.size(); ++seat)
                if (event.type == EventType::ContactEnter && event.a.body == balls[seat]) ++round.scores[seat];
        }
    }

    World<Fixed> world;
    std::vector<BodyId> balls;
    Round round;
};

}  // namespace

int main() try {
    Game game;
    UdpTransport transport;
    const std::string name = UdpTransport::nameOf(transport.address());
    std::puts(name.substr(name.rfind(':') + 1).c_str());
    std::fflush(stdout);

    const char* secret = std::getenv("SAMESTEP_SECRET");
    auto match = Match<Fixed>::host(
        game.world, [&](World<Fixed>& /*world*/, std::span<const Input> inputs) { game.tick(inputs); },
        {.seats = {0},
         .input = [](std::uint32_t /*seat*/, Tick tick) { return Input{static_cast<std::uint8_t>(tick / 10 * 7)}; },
         .secret = secret != nullptr ? secret : ""},
        {.rules = {.players = 3, .lastTick = 240}});
    for (; !match.isOver(); transport.wait(2ms))
        match.update(transport, std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch()));
    const auto wide = [](Hash hash) { return static_cast<unsigned long long>(hash); };
    std::printf("%016llx %016llx %d\n", wide(game.world.hash()), wide(game.world.gameState().hash()),
                game.round.scores[0]);
    return match.status() == MatchStatus::Finished ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
