// Usage: soak TICKS. Plays a busy game for that long on each path, and fails if the heap grows or the replay is wrong.
#include <samestep/recorder.hpp>
#include <samestep/replay.hpp>
#include <samestep/samestep.hpp>

#include <malloc.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>

using namespace samestep;

namespace {

std::size_t heapBytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

/// A pit in which named bodies, joints and characters keep coming and going.
template <Number R>
struct Churn {
    Churn() {
        world.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
        for (const int side : {-4, 4}) {
            world.add(
                {.motion = Motion::Static, .position = {side, 0, 0}, .colliders = {{.shape = Box<R>{{1, 9, 9}}}}});
            world.add(
                {.motion = Motion::Static, .position = {0, 0, side}, .colliders = {{.shape = Box<R>{{9, 9, 1}}}}});
        }
        world.gameState().add("random", random);
        world.gameState().add("bodies", bodies);
    }

    Vec3<R> around(int height) { return {random.uniform(R(-3), R(3)), height, random.uniform(R(-3), R(3))}; }

    void spawn() {
        const std::string name = "thing " + std::to_string(world.tick());
        if (world.tick() % 100 == 0) return bodies.push_back(world.addCharacter({.name = name, .position = around(4)}));
        const std::vector<Vec3<R>> corners{{}, {random.uniform(R(0.3), R(0.8)), 0, 0}, {0, R(0.5), 0}, {0, 0, R(0.5)}};
        const Shape<R> shapes[] = {Sphere<R>{R(0.3)}, Box<R>{{R(0.5), R(0.4), R(0.6)}}, CookedShape<R>::hull(corners)};
        const BodyId body = world.add({.name = name,
                                       .position = around(3),
                                       .colliders = {{.shape = shapes[random.between(0, 2)]}},
                                       .contactEvents = true});
        if (world.tick() % 40 == 0)
            world.addJoint({.type = JointType::Distance, .body = body, .connectedBody = bodies.back()});
        bodies.push_back(body);
    }

    void tick(std::span<const Input> inputs) {
        if (world.tick() % 10 == 0) spawn();
        if (bodies.size() > 30) {
            world.remove(bodies.front());
            bodies.erase(bodies.begin());
        }
        if (world.tick() % 25 == 0)
            for (const BodyId character : world.characters()) world.walk(character, around(0));
        world.step(inputs);
    }

    World<R> world;
    Random random{1};
    std::vector<BodyId> bodies;
};

template <Number R>
bool soak(const char* path, Tick ticks, const std::string& file) {
    Churn<R> game, again;
    std::array<Snapshot, 9> ring;
    const auto slot = [&](Tick tick) -> Snapshot& { return ring[static_cast<std::size_t>(tick) % ring.size()]; };
    Recorder recorder(game.world, fileSink(file));
    // The most that the heap held in the first quarter, and after it.
    std::size_t early = 0, late = 0;
    for (std::int64_t frame = 1; game.world.tick() < ticks; ++frame) {
        if (frame % 30 == 0) game.world.restore(slot(game.world.tick() - 6));
        game.world.save(slot(game.world.tick()));
        game.tick({});
        recorder.endTick();
        game.world.confirm(std::max(game.world.tick() - 8, 0));
        std::size_t& most = game.world.tick() < ticks / 4 ? early : late;
        if (frame % 16 == 0) most = std::max(most, heapBytes());
    }
    recorder.finish();
    const auto logic = [&](World<R>& /*world*/, std::span<const Input> inputs) { again.tick(inputs); };
    const Replay replay = Replay::open(file);
    const bool verified = Playback<R>(replay, again.world, logic).verify() && again.world.hash() == game.world.hash();
    std::cout << path << ": the heap peaks at " << early / 1000 << " KB in the first quarter and " << late / 1000
              << " KB after it; the replay of " << replay.info().lastTick << " ticks "
              << (verified ? "verifies\n" : "differs\n");
    return verified && late < early + early / 10;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const auto file = std::filesystem::temp_directory_path() / ("samestep-soak-" + std::to_string(getpid()) + ".ssr");
    const bool fine = soak<Fixed>("fixed", std::stoi(argv[1]), file) && soak<Float>("float", std::stoi(argv[1]), file);
    std::filesystem::remove(file);
    return fine ? 0 : 1;
}
