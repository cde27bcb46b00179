// A small game, built twice: with the project's flags to write its hashes, and with reckless ones to check them.
// It takes two programs because the linker keeps one copy of an inline function for a game and the library alike.
#include <samestep/samestep.hpp>

#include <fstream>
#include <iostream>
#include <string_view>

namespace {

using namespace samestep;

/// Makes this file compile a copy of `function`, which the linker then prefers to the library's.
template <class Function>
Function* ownCopy(Function* function) {
    Function* volatile kept = function;
    return kept;
}

template <Number R>
void play(std::vector<Hash>& hashes) {
    World<R> world;
    world.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
    const std::vector<Vec3<R>> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, R(0.7)}};
    const std::vector<Shape<R>> shapes{Box<R>{{1, R(0.4), R(0.7)}}, Sphere<R>{}, Capsule<R>{}, Cylinder<R>{},
                                       CookedShape<R>::hull(corners)};
    Random random{1};
    for (std::size_t tick = 0; tick < 150; ++tick) {
        const Vec3<R> turn{random.uniform<R>(-2, 2), random.uniform<R>(-2, 2), random.uniform<R>(-2, 2)};
        const Quat<R> rotation = Quat<R>::fromRotationVector(turn);
        const Mat3<R> axes = ownCopy(&transposed<R>)(ownCopy(&toMatrix<R>)(rotation));
        const Vec3<R> push = ownCopy(&rotate<R>)(rotation * rotation, axes * axes * turn / R(0.7) + turn * R(0.3));
        if (tick % 6 == 0) {
            world.add({.position = push / 9 + Vec3<R>{0, 3, 0},
                       .rotation = rotation,
                       .colliders = {{.shape = shapes[tick % shapes.size()], .position = turn / 7}}});
        }
        const BodyId last = world.bodies().back();
        world.applyImpulse(last, push * 10 - world.velocity(last), world.position(last));
        world.step();
        hashes.push_back(world.hash());
    }
}

}  // namespace

int main(int count, char** arguments) {
    const std::string_view action = count == 3 ? arguments[1] : "";
    if (action != "write" && action != "check") {
        std::cerr << "usage: host_flags write|check FILE\n";
        return 2;
    }
    std::vector<Hash> hashes;
    play<Fixed>(hashes);
    play<Float>(hashes);

    if (action == "write") {
        std::ofstream file(arguments[2]);
        for (const Hash hash : hashes) file << hash << '\n';
        return file.flush() ? 0 : 2;
    }
    std::ifstream file(arguments[2]);
    for (std::size_t line = 0; line < hashes.size(); ++line) {
        Hash expected = 0;
        if (file >> expected && expected == hashes[line]) continue;
        std::cerr << arguments[2] << ':' << line + 1 << ": the hash differs\n";
        return 1;
    }
}
