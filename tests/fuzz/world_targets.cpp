// Portable states, cooked shapes and sequences of commands.
#include "solver/src/shapes/geometry.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"
#include "tests/core/random_game.hpp"
#include "tests/fuzz/targets.hpp"

namespace samestep::fuzz {

template <Number R>
void exercise(World<R>& world) {
    const std::vector<Input> inputs(2, Gamepad{{65536, -30000}, 1}.encode());
    const Snapshot start = world.save();
    for (int tick = 0; tick < 2; ++tick) accepts([&] { world.step(inputs); });
    world.castRay({{0, 50, 0}, {R(0.01), -1, 0}, 100});
    for (const JointId joint : world.joints()) world.jointState(joint);
    for (const BodyId body : world.characters()) world.characterContacts(body);
    world.restore(start);
    for (const BodyId body : world.bodies()) {
        world.definition(body);
        if (body.index % 2 == 0) world.remove(body);
    }
    accepts([&] { world.step(); });
    world.exportState();
}

template <Number R>
void requirePortable(World<R>& world) {
    World<R> copy;
    copy.importState(world.exportState());
    world.step();
    copy.step();
    require(copy.hash() == world.hash(), "an imported state goes on like the original");
}

template void exercise(World<Fixed>&);
template void exercise(World<Float>&);
template void requirePortable(World<Fixed>&);
template void requirePortable(World<Float>&);

namespace {

constexpr std::uint64_t seedGames = 6;

template <class Make>
std::vector<Bytes> onBothPaths(const Make& make) {
    std::vector<Bytes> seeds;
    for (std::uint64_t seed = 1; seed <= seedGames; ++seed) {
        seeds.push_back(make(test::RandomGame<Fixed>{seed}));
        seeds.push_back(make(test::RandomGame<Float>{seed}));
    }
    return seeds;
}

bool runState(ByteSpan input) {
    return onItsPath(input, []<Number R>(R, ByteSpan content) {
        Bytes state(content.begin(), content.end());
        ByteWriter(state).integer(hashBytes(content.data(), content.size()));
        World<R> world;
        accepts([&] { diffStates(state, world.exportState(), 4); });
        if (!accepts([&] { world.importState(state); })) return false;
        exercise(world);
        return true;
    });
}

std::vector<Bytes> stateSeeds() {
    return onBothPaths([]<Number R>(const test::RandomGame<R>& game) {
        World<R> world = game.start();
        game.advance(world, 20);
        Bytes input = startOfInput<R>();
        const Bytes state = world.exportState();
        input.insert(input.end(), state.begin(), state.end() - sizeof(Hash));
        return input;
    });
}

/// States and replays name a shape by the hash of its content, which no mutation of theirs gets past.
bool runShape(ByteSpan input) {
    return onItsPath(input, []<Number R>(R, ByteSpan encoding) {
        World<R> world;
        std::optional<CookedShape<R>> shape;
        if (!accepts([&] { shape = solver::decodeShape<R>(encoding); })) return false;
        for (const Motion motion : {Motion::Static, Motion::Dynamic})
            accepts([&] { world.add({.motion = motion, .colliders = {{.shape = *shape}}}); });
        for (const Shape<R>& other : std::array<Shape<R>, 4>{Sphere<R>{}, Box<R>{}, Capsule<R>{}, Cylinder<R>{}})
            world.add({.position = {0, R(0.4), 0}, .velocity = {0, -40, 0}, .colliders = {{.shape = other}}});
        exercise(world);
        return true;
    });
}

std::vector<Bytes> shapeSeeds() {
    return onBothPaths([]<Number R>(const test::RandomGame<R>& game) {
        Random random{game.seed};
        std::vector<R> heights(9);
        for (R& height : heights) height = random.uniform(R(0), R(1));
        CookedShape<R> shape = CookedShape<R>::heightfield(heights, 3, 1);
        if (game.seed % 3 == 1) shape = CookedShape<R>::mesh(shape.vertices(), shape.triangles());
        if (game.seed % 3 == 2) shape = CookedShape<R>::hull(shape.vertices());
        Bytes input = startOfInput<R>();
        ByteWriter(input).raw(solver::encode(*shape.data()));
        return input;
    });
}

/// Writes a game as `runCommands` reads it: each command is a block, and an empty block is a step.
class Script : public Observer {
public:
    explicit Script(Bytes& out) : out_(out) {}

    ShapeLibrary& shapes() override { return shapes_; }
    void commandApplied(ByteSpan command) override { ByteWriter(out_).block(command); }
    void stepped(std::span<const Input> /*inputs*/) override { ByteWriter(out_).block({}); }
    void restored() override {}
    void replaced() override {}
    void confirmed(Tick /*tick*/) override {}

private:
    Bytes& out_;
    ShapeLibrary shapes_;
};

template <Number R>
World<R> startOfGame(std::uint8_t seed) {
    static std::array<Bytes, seedGames> states;
    Bytes& state = states[seed % seedGames];
    if (state.empty()) state = test::RandomGame<R>{seed % seedGames}.start().exportState();
    World<R> world;
    world.importState(state);
    return world;
}

bool runCommands(ByteSpan input) {
    return input.size() > 1 && onItsPath(input, []<Number R>(R, ByteSpan script) {
               constexpr Tick mostTicks = 12;
               World<R> world = startOfGame<R>(script[0]);
               ByteReader reader(script.subspan(1));
               bool any = false;
               for (ByteSpan command; world.tick() < mostTicks && accepts([&] { command = reader.block(); });) {
                   if (command.empty()) {
                       world.step();
                       continue;
                   }
                   const Hash before = world.hash();
                   const bool applied = accepts([&] { world.applyEncoded(command); });
                   require(applied || world.hash() == before, "a refused command changes nothing");
                   any = any || applied;
               }
               requirePortable(world);
               return any;
           });
}

/// Short stretches of long games, so that there is one with every kind of command.
template <Number R>
void addCommandSeeds(std::vector<Bytes>& seeds, std::uint8_t seed) {
    const test::RandomGame<R> game{seed};
    World<R> world = game.start();
    for (int stretch = 0; stretch < 6; ++stretch) {
        Bytes& input = seeds.emplace_back(startOfInput<R>());
        input.push_back(seed);
        Script script(input);
        world.attach(script);
        game.advance(world, 10);
        world.detach(script);
    }
}

std::vector<Bytes> commandSeeds() {
    std::vector<Bytes> seeds;
    for (std::uint8_t seed = 0; seed < seedGames; ++seed)
        seed % 2 == 0 ? addCommandSeeds<Fixed>(seeds, seed) : addCommandSeeds<Float>(seeds, seed);
    return seeds;
}

}  // namespace

const Target stateTarget{"state", runState, stateSeeds};
const Target shapeTarget{"shape", runShape, shapeSeeds};
const Target commandsTarget{"commands", runCommands, commandSeeds};

}  // namespace samestep::fuzz
