// Prints the hash of a scene's last tick, by way of every module.
#include <samestep/frames.hpp>
#include <samestep/match.hpp>
#include <samestep/recorder.hpp>
#include <samestep/scene.hpp>

#include <iomanip>
#include <iostream>

using namespace samestep;

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const Scene<Fixed> scene(SceneFile::load(argv[1]));
    World<Fixed> world = scene.makeWorld();
    const RenderPoses<Fixed> poses(world);
    const SimulatedNetwork network(1);
    Recorder recorder(world, fileSink(argv[2]));
    while (world.tick() < 60) {
        scene.applyCommands(world);
        world.step();
    }
    recorder.finish();
    std::cout << std::hex << std::setw(16) << std::setfill('0') << world.hash() << '\n';
}
