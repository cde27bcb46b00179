// The random values and definitions of a `RandomGame`.
#pragma once

#include "tests/core/random_game.hpp"

#include <algorithm>

namespace samestep::test {

template <Number R>
class Dice {
public:
    Dice(const RandomGame<R>& game, std::uint64_t occasion)
        : extreme_(game.variety == Variety::Limits), messages_(game.messages) {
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
        if (oneIn(4)) made.strength = upTo(2000, limits::force);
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

    CharacterDef<R> character() {
        return {.name = oneIn(2) ? "" : name(),
                .position = place(),
                .radius = size() / 3,
                .height = size() * 2,
                .maxSlope = between(R(0.1), R(1.4)),
                .stepHeight = unit_ / 8,
                .mass = extreme_ ? spread(R(limits::smallestMass), limits::mass) : between(40, 120),
                .maxPushForce = upTo(1000, limits::force),
                .contactEvents = oneIn(3)};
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

    Spring<R> spring() {
        Spring<R> made{R(0.1) + upTo(8, 999), upTo(2, 1000)};
        if (oneIn(4)) made.gains = {upTo(20'000, limits::force), upTo(500, limits::force), oneIn(3)};
        return made;
    }
    std::optional<R> mostForce() { return oneIn(2) ? std::optional(upTo(20'000, limits::force)) : std::nullopt; }
    Motor<R> motor() {
        return {static_cast<MotorMode>(below(3)), upTo(2, limits::spin) * (oneIn(2) ? 1 : -1), mostForce(), spring()};
    }
    AxisMotor<R> axisMotor() { return {oneIn(2), below(3), motor()}; }
    PoseMotor<R> poseMotor() { return {rotation(), spring(), mostForce()}; }

    /// All but its name and bodies.
    JointDef<R> joint(const Vec3<R>& middle) {
        using Type = JointType;
        JointDef<R> def{.type = static_cast<JointType>(below(8)),
                        .anchor = middle + direction() * half(unit_),
                        .axis = direction(),
                        .collideConnected = oneIn(4)};
        const auto maybe = [&](std::initializer_list<JointType> types) {
            return std::count(types.begin(), types.end(), def.type) > 0 && oneIn(2);
        };
        if (def.type == Type::Distance || def.type == Type::Spring) def.connectedAnchor = place();
        if (maybe({Type::Hinge, Type::Slider})) def.limits = {between(-1, 0), between(0, 1)};
        if (maybe({Type::Distance})) def.limits = {0, unit_ * 4};
        if (def.limits && oneIn(3)) def.limitSpring = spring();
        if (maybe({Type::Point, Type::Hinge, Type::Slider, Type::Cone})) def.friction = upTo(100, limits::force);
        if (maybe({Type::Hinge, Type::Slider, Type::Distance})) def.motor = motor();
        if (maybe({Type::Cone})) def.halfAngle = between(0, 2);
        if (maybe({Type::Cone})) def.twistLimits = {between(-1, 0), between(0, 1)};
        if (maybe({Type::Point, Type::Cone, Type::SixDof})) def.poseMotor = poseMotor();
        if (maybe({Type::Spring})) def.spring = spring();
        if (maybe({Type::SixDof})) def.axisLimits = {{false, axes(), {0, unit_}}, {true, axes(), {0, between(0, 1)}}};
        if (maybe({Type::SixDof})) def.axisMotors = {axisMotor()};
        if (oneIn(4)) def.breakForce = mostForce();
        if (oneIn(8)) def.breakTorque = mostForce();
        return def;
    }

private:
    Random random_;
    bool extreme_, messages_;
    R unit_ = 1;
    Vec3<R> origin_;
};

}  // namespace samestep::test
