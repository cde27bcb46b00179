#include "tests/core/random_game.hpp"

#include <stdexcept>

namespace samestep::test {
namespace {

/// Random values, within a range.
template <Number R>
class Dice {
public:
    Dice(const RandomGame<R>& game, std::uint64_t occasion)
        : extreme_(game.range == Range::Limits), messages_(game.messages) {
        // One scene keeps to one neighbourhood, and mostly to one size, or its bodies would never meet.
        random_.state = Random{game.seed}.next();
        if (extreme_) {
            unit_ = spread(R(0.01), limits::movingSize);
            if (oneIn(3)) origin_ = {limits::position - unit_ * 8, between(-1'000'000, 1'000'000), 0};
        }
        random_.state += Random{occasion}.next();
    }

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_.below(count)); }
    bool oneIn(std::uint32_t count) { return below(count) == 0; }
    std::uint64_t bits() { return random_.next(); }
    R between(R low, R high) { return random_.uniform<R>(low, high); }
    /// As many of each order of magnitude, and often one of the ends.
    R spread(R low, R high) {
        if (oneIn(4)) return oneIn(2) ? low : high;
        const int exponent = random_.between(floorLog2(low), floorLog2(high));
        return clamp(timesPowerOfTwo(between(1, R(1.99)), exponent), low, high);
    }
    R upTo(R everyday, R limit) { return extreme_ && oneIn(2) ? spread(R(0.001), limit) : between(0, everyday); }
    Vec3<R> direction() { return normalized(Vec3<R>{between(-1, 1), between(-1, 1), between(-1, 1)}); }
    Vec3<R> vector(R everyday, R limit) {
        const Vec3<R> way = direction();
        return way * upTo(everyday, limit);
    }

    R unit() const { return unit_; }
    const Vec3<R>& origin() const { return origin_; }
    R size() {
        if (!extreme_) return between(R(0.3), R(1.4));
        if (oneIn(4)) return spread(R(0.01), limits::movingSize);
        return clamp(unit_ * between(R(0.3), R(1.4)), R(0.01), limits::movingSize);
    }
    Vec3<R> place() { return origin_ + Vec3<R>{between(-3, 3), between(R(0.3), 3), between(-3, 3)} * unit_; }
    Quat<R> rotation() { return oneIn(3) ? Quat<R>{} : Quat<R>::fromRotationVector(direction() * 3); }
    Vec3<R> velocity() { return vector(4, limits::speed); }
    Vec3<R> spin() { return vector(5, limits::spin); }
    Vec3<R> force() { return vector(1500, limits::force); }
    Axes axes() { return {oneIn(2), oneIn(2), oneIn(2)}; }
    int tickRate() {
        return extreme_ ? static_cast<int>(floorToInt(spread(limits::slowestTickRate, limits::fastestTickRate)))
                        : random_.between(20, 70);
    }
    Vec3<R> gravity() { return Vec3<R>{0, -9, 0} + vector(1, limits::gravity - 9); }
    /// Some are longer than one piece of the state's text.
    std::string name() { return std::string(below(40), 'n') + std::to_string(below(1'000'000)); }

    Shape<R> shape() {
        switch (below(7)) {
            case 0: return Sphere<R>{half(size())};
            case 1: return Capsule<R>{max(size() / 4, R(0.005)), half(size())};
            case 2: return Cylinder<R>{half(size()), size()};
            case 3: {
                std::vector<Vec3<R>> points(9);
                const R radius = max(half(size()), R(0.02));
                for (Vec3<R>& point : points) point = direction() * radius;
                return CookedShape<R>::hull(points);
            }
            default: return Box<R>{{size(), size(), size()}};
        }
    }

    Material<R> material() {
        Material<R> made{.name = oneIn(2) ? "" : materialName(), .friction = upTo(1, 100)};
        if (oneIn(4)) made.staticFriction = upTo(1, 100);
        if (oneIn(4)) made.restitution = between(0, 1);
        if (!oneIn(3)) made.rollingResistance = upTo(R(0.3), 1);
        if (oneIn(4)) made.frictionCombine = static_cast<Combine>(below(6));
        if (oneIn(4)) made.restitutionCombine = static_cast<Combine>(below(6));
        if (extreme_) made.density = spread(R(0.01), 1'000'000);
        return made;
    }
    std::string materialName() { return oneIn(2) ? "wood" : "steel"; }
    Filter filter() { return {below(8), oneIn(3) ? below(8) : 0xffffffff, below(3)}; }

    Layers layers() {
        Layers made{{"red", "green", name()}, std::vector(3, std::vector(3, true))};
        const std::uint32_t first = below(3), second = below(3);
        made.matrix[first][second] = made.matrix[second][first] = false;
        return made;
    }

    MassDef<R> mass() {
        MassDef<R> made;
        if (oneIn(2)) made.mass = extreme_ ? spread(R(limits::smallestMass), limits::mass) : between(20, 900);
        if (oneIn(6)) made.centerOfMass = vector(unit_ / 8, unit_);
        if (oneIn(8)) made.inertia = Vec3<R>{1, 1, 1} + abs(vector(200, limits::mass));
        return made;
    }

    Collider<R> collider(bool offset) {
        Collider<R> made{.shape = shape(), .material = material(), .trigger = oneIn(14)};
        if (offset) {
            made.position = direction() * half(unit_);
            made.rotation = rotation();
        }
        if (oneIn(5)) made.filter = filter();
        if (oneIn(20)) made.oneWay = direction();
        if (messages_ && oneIn(8))
            made.messages = {{static_cast<EventType>(below(5)), name(), name(), oneIn(2) ? "" : "crate"}};
        return made;
    }

    BodyDef<R> body() {
        BodyDef<R> def{.name = oneIn(4) ? "" : name(),
                       .tag = oneIn(3) ? "crate" : "",
                       .motion = oneIn(4) ? static_cast<Motion>(below(3)) : Motion::Dynamic,
                       .position = place(),
                       .rotation = rotation(),
                       .startAsleep = oneIn(4),
                       .enabled = !oneIn(20),
                       .ccd = oneIn(6),
                       .contactEvents = oneIn(3),
                       .userValue = bits()};
        const std::uint32_t colliders = oneIn(4) ? below(4) : 1;
        for (std::uint32_t i = 0; i < colliders; ++i) def.colliders.push_back(collider(colliders > 1));
        const MassDef<R> given = mass();
        def.mass = given.mass;
        def.centerOfMass = given.centerOfMass;
        def.inertia = given.inertia;
        if (oneIn(2)) def.velocity = velocity();
        if (oneIn(3)) def.angularVelocity = spin();
        if (oneIn(12)) def.scale = {between(R(0.7), 1), oneIn(2) ? 1 : -1, 1};
        if (oneIn(10)) def.lockRotation = axes();
        if (oneIn(14)) def.lockTranslation = axes();
        if (oneIn(20)) def.surfaceVelocity = velocity();
        if (oneIn(2)) def.linearDamping = def.angularDamping = between(0, 3);
        return def;
    }

    /// Its top is about level with the origin.
    BodyDef<R> ground() {
        const R side = unit_ * 24;
        Collider<R> made{.shape = Plane{}};
        const std::uint32_t kind = below(4);
        if (kind == 1) made = {.shape = Box<R>{{side, unit_ * 2, side}}, .position = {0, -unit_, 0}};
        if (kind >= 2) {
            std::vector<R> heights(81);
            for (R& height : heights) height = between(0, unit_ / 4);
            const auto field = CookedShape<R>::heightfield(heights, 9, side / 8);
            made.shape = kind == 2 ? field : CookedShape<R>::mesh(field.vertices(), field.triangles());
        }
        return {.name = "ground", .motion = Motion::Static, .position = origin_, .colliders = {made}};
    }

private:
    Random random_;
    bool extreme_, messages_;
    R unit_ = 1;
    Vec3<R> origin_;
};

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
        world.add(dice.body());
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
void command(World<R>& world, Dice<R>& dice) {
    const std::vector<BodyId> bodies = world.bodies();
    const std::uint32_t kind = dice.below(20);
    if (kind < 3 || bodies.size() < 4) return spawn(world, dice);
    if (kind == 3) return changeWorld(world, dice);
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

template <Number R>
void populate(World<R>& world, Dice<R>& dice) {
    world.add(dice.ground());
    for (int i = 0; i < 16; ++i) attempt(world, dice, spawn<R>);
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
    for (std::uint32_t left = dice.below(4); left > 0; --left) attempt(world, dice, command<R>);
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
