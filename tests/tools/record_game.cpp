// For the viewer's tests: `record_game FILE BONUS` records a game with state of its own, which adds BONUS to its score
// in tick 30.
#include <samestep/game_state.hpp>
#include <samestep/recorder.hpp>

#include <string>

namespace {

struct Unit {
    int health = 100;

    void fields(samestep::Fields& field) { field("health", health); }
};

}  // namespace

int main(int count, char** arguments) {
    using namespace samestep;
    if (count != 3) return 2;
    World<Fixed> world;
    world.add({.name = "ball", .colliders = {{.shape = Sphere<Fixed>{}}}});
    int score = 0;
    std::vector<Unit> units(1);
    world.gameState().add("score", score);
    world.gameState().add("units", units);
    Recorder recorder(world, fileSink(arguments[1]), {.keyframeInterval = 20});
    while (world.tick() < 60) {
        score += 1 + (world.tick() == 30 ? std::stoi(arguments[2]) : 0);
        --units[0].health;
        world.step();
        recorder.endTick();
    }
    recorder.finish();
}
