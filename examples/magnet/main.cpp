// Lifts a nail with the magnet and records it. `samestep verify` checks the replay without this code.
#include "magnet.hpp"

#include <samestep/recorder.hpp>

#include <iostream>

using namespace samestep;
using namespace samestep::literals;

int main(int argc, char** argv) {
    World<Fixed> world;
    world.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
    const BodyId nail = world.add({.name = "nail",
                                   .position = {1, 0.1_fx, 0},
                                   .colliders = {{.shape = Sphere<Fixed>{0.1_fx}}},
                                   .linearDamping = 4});

    world.addCapability(std::make_shared<Magnet<Fixed>>());
    world.setCapability("magnet");
    world.setVector("magnet.position", {0, 2, 0});
    world.setValue("magnet.susceptibility", 1, nail);

    Recorder recorder(world, fileSink(argc > 1 ? argv[1] : "magnet.ssr"));
    for (int tick = 0; tick < 180; ++tick) world.step();
    recorder.finish();
    std::cout << "The nail is at " << world.position(nail) << '\n';
    return world.position(nail).y > 1 ? 0 : 1;
}
