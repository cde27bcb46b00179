#include "tests/core/random_game.hpp"
#include "core/src/codec/codec.hpp"
#include "tests/core/random_capabilities.hpp"
#include "tests/core/random_gameplay.hpp"

#include <stdexcept>

namespace samestep::test {
namespace {

template <Number R>
void changeWorld(World<R>& world, Dice<R>& dice) {
    switch (dice.below(4)) {
        case 0: return world.setGravity(dice.gravity());
        case 1: return world.setTickRate(dice.tickRate());
        case 2: return world.setLayers(dice.layers());
        default: return world.setMaterialPair({dice.materialName(), dice.materialName(), dice.upTo(1, 100)});
    }
}

template <Number R>
void spawn(World<R>& world, Dice<R>& dice) {
    if (!dice.oneIn(4)) {
        BodyDef<R> def = dice.body();
        def.level = world.findLevel("level");
        world.add(def);
    } else if (dice.oneIn(2)) {
        world.addAll(std::vector{dice.body(), dice.body()});
    } else {
        const std::vector<Instance<R>> instances{{}, {dice.direction() * dice.unit() * 2, dice.rotation()}};
        world.addInstances(dice.body(), instances);
    }
}

template <Number R>
void push(World<R>& world, Dice<R>& dice, BodyId body) {
    std::optional<Vec3<R>> point;
    if (dice.oneIn(2)) point = world.centerOfMass(body) + dice.direction() * half(dice.unit());
    switch (dice.below(world.motion(body) == Motion::Kinematic ? 14 : 7)) {
        case 0: return world.applyForce(body, dice.force(), point);
        case 1: return world.applyTorque(body, dice.force());
        case 2: return world.applyImpulse(body, dice.force(), point);
        case 3: return world.applyAngularImpulse(body, dice.vector(50, limits::force));
        case 4: return world.setVelocity(body, dice.velocity());
        case 5: return world.setAngularVelocity(body, dice.spin());
        case 6: return world.teleport(body, dice.place(), dice.rotation());
        default: {
            const Vec3<R> target = world.position(body) + dice.vector(R(0.1), 50);
            return world.moveTo(body, target, dice.oneIn(2) ? world.rotation(body) : dice.rotation());
        }
    }
}

template <Number R>
void edit(World<R>& world, Dice<R>& dice, BodyId body) {
    switch (dice.below(17)) {
        case 0: return world.setMotion(body, dice.oneIn(2) ? Motion::Dynamic : static_cast<Motion>(dice.below(3)));
        case 1: return world.setEnabled(body, !dice.oneIn(3));
        case 2: return world.setMass(body, dice.mass());
        case 3: return world.setLocks(body, dice.axes(), dice.oneIn(3) ? dice.axes() : Axes{});
        case 4: return world.setGravityFactor(body, dice.upTo(2, 100));
        case 5: return world.setDamping(body, dice.upTo(3, 10'000), dice.upTo(3, 10'000));
        case 6: return world.setSurfaceVelocity(body, dice.velocity(), dice.spin());
        case 7: return world.setCcd(body, dice.oneIn(2));
        case 8: return world.setContactEvents(body, dice.oneIn(2));
        case 9: return world.setUserValue(body, dice.bits());
        case 10: return world.setShape(body, dice.below(2), dice.shape());
        case 11: return world.setMaterial(body, 0, dice.material());
        case 12: return world.setFilter(body, 0, dice.filter());
        case 13: return world.wake(body);
        case 14:
            if (world.playerCount() < 3) world.addPlayer({body, dice.upTo(3000, limits::force)});
            return;
        default: return world.sleep(body);
    }
}

template <Number R>
void join(World<R>& world, Dice<R>& dice) {
    const std::vector<BodyId> bodies = world.bodies();
    const BodyId body = bodies[dice.below(bodies.size())];
    JointDef<R> def = dice.joint(world.position(body));
    def.name = dice.oneIn(2) ? "" : dice.name();
    def.body = body;
    if (!dice.oneIn(5)) def.connectedBody = bodies[dice.below(bodies.size())];
    world.addJoint(def);
}

template <Number R>
void changeJoints(World<R>& world, Dice<R>& dice) {
    const std::vector<JointId> joints = world.joints();
    if (joints.empty() || dice.oneIn(3)) return join(world, dice);
    const JointId joint = joints[dice.below(joints.size())];
    const JointState<R> now = world.jointState(joint);
    if (dice.oneIn(4)) return world.removeJoint(joint);
    if (dice.oneIn(3)) return world.changeJoint(joint, dice.joint(dice.place()));
    if (now.type == JointType::SixDof) return world.setAxisMotor(joint, dice.axisMotor());
    if (now.type != JointType::Point && now.type != JointType::Cone) return world.setMotor(joint, dice.motor());
    world.setPoseMotor(joint, dice.oneIn(4) ? std::nullopt : std::optional(dice.poseMotor()));
}

template <Number R>
void enter(World<R>& world, Dice<R>& dice) {
    world.addCharacter(dice.character());
}

template <Number R>
void steer(World<R>& world, Dice<R>& dice) {
    const std::vector<BodyId> characters = world.characters();
    if (characters.empty() || dice.oneIn(20)) return enter(world, dice);
    const BodyId character = characters[dice.below(characters.size())];
    switch (dice.below(5)) {
        case 3: return world.setUp(character, dice.direction());
        case 0: return world.walk(character, dice.velocity());
        case 1: return world.displace(character, dice.vector(R(0.1), 1));
        case 2: return world.crouch(character, dice.oneIn(2));
        default: world.jump(character, dice.upTo(5, limits::speed));
    }
}

template <Number R>
void command(World<R>& world, Dice<R>& dice) {
    const std::vector<BodyId> bodies = world.bodies();
    const std::uint32_t kind = dice.below(41);
    if (kind < 3 || bodies.size() < 4) return spawn(world, dice);
    if (kind == 3) return changeWorld(world, dice);
    if (kind >= 34)
        return (kind < 37 ? changeVehicles<R> : changeColliders<R>)(world, dice,
                                                                    bodies[1 + dice.below(bodies.size() - 1)]);
    if (kind >= 26) return CapabilityDice<R>(world, dice).command();
    if (kind >= 24) return steer(world, dice);
    if (kind >= 20) return changeJoints(world, dice);
    if (kind == 4) {
        // Far more than comes to rest by itself in a short test.
        for (const BodyId body : bodies) {
            if (!dice.oneIn(8)) world.sleep(body);
        }
        return;
    }
    const BodyId body = bodies[1 + dice.below(bodies.size() - 1)];
    if (kind < 8) return world.remove(body);
    kind < 13 ? push(world, dice, body) : edit(world, dice, body);
}

/// Some random commands make no sense, such as one for a collider that the body lacks.
template <Number R>
void attempt(World<R>& world, Dice<R>& dice, void (*action)(World<R>&, Dice<R>&)) {
    const Hash before = world.hash();
    try {
        action(world, dice);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::InvalidArgument && error.code() != ErrorCode::CapacityExceeded) throw;
        if (world.hash() != before) throw std::logic_error(std::string("refused, but not harmless: ") + error.what());
    }
}

/// The command that declares a game's capability. One without code does nothing, as in the stock tool.
template <Number R>
Bytes declaration() {
    core::Encoded<R> encoded;
    ByteWriter(encoded.bytes).text("declareCapability");
    core::Encoder<R>(encoded).writeAll(
        CapabilityDef<R>{.name = "own", .values = {{.name = "level", .lower = 0, .upper = 9}}});
    return encoded.bytes;
}

template <Number R>
void populate(World<R>& world, Dice<R>& dice) {
    world.add(dice.ground());
    CapabilityDice<R>(world, dice).turnSomeOn();
    for (int i = 0; i < 16; ++i) attempt(world, dice, spawn<R>);
    for (int i = 0; i < 6; ++i) attempt(world, dice, join<R>);
    if (dice.oneIn(2)) attempt(world, dice, enter<R>);
}

}  // namespace

template <Number R>
World<R> RandomGame<R>::start() const {
    Dice<R> dice(*this, 0);
    World<R> world({.tickRate = dice.tickRate(), .gravity = dice.gravity(), .sleep = !dice.oneIn(8)});
    populate(world, dice);
    return world;
}

template <Number R>
std::vector<Input> RandomGame<R>::play(World<R>& world) const {
    Dice<R> dice(*this, static_cast<std::uint64_t>(world.tick()) + 1);
    world.setContactRule(randomContactRule<R>);
    for (std::uint32_t left = dice.below(4); left > 0; --left) attempt(world, dice, command<R>);
    if (world.tick() == 3) world.applyEncoded(declaration<R>());
    std::vector<Input> inputs;
    for (std::uint32_t player = 0; player < world.playerCount(); ++player)
        inputs.push_back(Gamepad::bot(seed, player, world.tick()).encode());
    return inputs;
}

template <Number R>
void RandomGame<R>::advance(World<R>& world, int ticks) const {
    for (int tick = 0; tick < ticks; ++tick) world.step(play(world));
}

template struct RandomGame<Fixed>;
template struct RandomGame<Float>;

}  // namespace samestep::test
