// What the comparison of platforms needs besides the program: the math module by itself, and portable states. It all
// runs in the worst floating-point mode that the platform has.
#include <samestep/game_math.hpp>
#include <samestep/samestep.hpp>
#include <samestep/scene.hpp>

#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <sstream>

#include "support/hash.hpp"
#include "tests/math/host_modes.hpp"
#include "tests/math/samples.hpp"

namespace samestep {
namespace {

/// The one that compare.py gives to `--bots`.
constexpr std::uint64_t botSeed = 1;

void printHash(std::uint64_t index, std::uint64_t hash) {
    std::cout << std::dec << index << ' ' << std::hex << std::setfill('0') << std::setw(16) << hash << '\n';
}

template <Number R>
void printNumbers() {
    const StrictFloatScope strict;
    Random random;
    for (std::uint64_t line = 0; line < 48; ++line) {
        std::ostringstream text;
        for (int i = 0; i < 20; ++i) {
            const R any = anyNumber<R>(random), a = random.uniform<R>(-30, 30), b = random.uniform<R>(-1, 1);
            for (const R result : {a * b + a, any * b, any / a, sqrt(any), sin(any), cos(a), atan2(any, a), atan2(b, a),
                                   acos(b), exp(a), exp(a * 25), parseNumber<R>(toString(any)).value()})
                text << result << ' ';
            text << toQuat(toMatrix(Quat<R>::fromRotationVector({a, b, 1})));
            for (const R result : {tan(any), asin(b), log(any), pow(abs(any), b), pow(abs(a), a), wrapAngle(any),
                                   lerp(a, b, b), moveTowardAngle(a, any, b)})
                text << result << ' ';
            const Vec3<R> v{a, b, 1}, w{b, 2, a};
            text << toEuler(slerp(lookAt(v), fromEuler(w), b)) << moveToward(v, w, a)
                 << moveToward(rotationBetween(v, w), {}, b);
        }
        const std::string bytes = text.str();
        printHash(line, hashBytes(bytes.data(), bytes.size()));
    }
}

template <Number R>
void advance(const Scene<R>& scene, World<R>& world) {
    std::vector<Input> inputs;
    for (std::uint32_t player = 0; player < world.playerCount(); ++player)
        inputs.push_back(Gamepad::bot(botSeed, player, world.tick()).encode());
    scene.applyCommands(world);
    world.step(inputs);
}

/// Plays the first half of a scene on the scalar reference, and writes the state.
template <Number R>
void save(const SceneFile& file, const std::string& statePath) {
    const Scene<R> scene(file);
    World<R> world = scene.makeWorld({.simd = Simd::Scalar});
    while (world.tick() < file.ticks() / 2) advance(scene, world);
    const Bytes state = world.exportState();
    std::ofstream out(statePath, std::ios::binary);
    out << std::string(state.begin(), state.end()) << std::flush;
    if (!out) throw Error(ErrorCode::Io, statePath, "cannot be written");
}

/// Plays the rest in a new world, on three threads, and prints its hashes.
template <Number R>
void resume(const SceneFile& file, const std::string& statePath) {
    const Scene<R> scene(file);
    const auto pool = makeThreadPool(3);
    World<R> world;
    world.setRunOptions({.jobs = pool.get()});
    std::ifstream in(statePath, std::ios::binary);
    if (!in) throw Error(ErrorCode::Io, statePath, "cannot be read");
    world.importState(Bytes(std::istreambuf_iterator<char>(in), {}));
    for (;; advance(scene, world)) {
        printHash(world.tick(), world.hash());
        if (world.tick() >= file.ticks()) break;
    }
}

template <Number R>
bool run(const std::vector<std::string>& words) {
    if (words.size() == 2 && words[1] == "numbers") {
        printNumbers<R>();
    } else if (words.size() == 2 && words[1] == "simd") {
        std::cout << World<R>().simdTarget() << '\n';
    } else if (words.size() == 2 && words[1] == "utf8") {
        // The name is compiled in. Like a game, this program has no manifest to make its arguments UTF-8 on Windows.
        std::cout << SceneFile::load("größe-場景.json").ticks() << '\n';
    } else if (words.size() == 4 && words[1] == "save") {
        save<R>(SceneFile::load(words[2]), words[3]);
    } else if (words.size() == 4 && words[1] == "resume") {
        resume<R>(SceneFile::load(words[2]), words[3]);
    } else {
        return false;
    }
    return true;
}

}  // namespace
}  // namespace samestep

int main(int argc, char** argv) try {
    using namespace samestep;
    const HostileFloatMode host;
    const std::vector<std::string> words(argv + 1, argv + argc);
    const std::string path = words.empty() ? "" : words[0];
    if ((path == "fixed" && run<Fixed>(words)) || (path == "float" && run<Float>(words))) return 0;
    std::cerr << "Usage: platform_probe fixed|float (numbers | simd | utf8 | save SCENE STATE | resume SCENE STATE)\n";
    return 2;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
