// Random scenes without a motor, in a closed room. A word that wrapped would show as a leap in energy too.
#include "tests/core/support.hpp"

#include <samestep/random.hpp>

namespace samestep::test {
namespace {

constexpr double roomSize = 6;

template <Number R>
class PassiveScene {
public:
    explicit PassiveScene(std::uint64_t seed)
        : random_{Random{seed}.next()}, lab_({.tickRate = std::array{20, 30, 60, 60, 120, 240}[random_.below(6)]}) {
        lab_.setCapability("springs");
        lab_.setCapability("ropes");
        addRoom();
        const double massRange = std::array{1., 10., 100., 10'000.}[random_.below(4)];
        for (std::uint64_t i = 0, count = 2 + random_.below(7); i < count; ++i) addBody(i, massRange);
        for (std::size_t i = 0; i < bodies_.size(); ++i) connect(i);
    }

    testing::AssertionResult play() {
        // Contacts and joints give by a centimetre or so, and a rope's own energy is not followed.
        const double most = energy() * 1.05 + weight_ * 0.02 + ropeWeight_ * roomSize;
        for (int tick = 1; tick <= 3 * lab_.settings().tickRate; ++tick) {
            lab_.run(1);
            if (energy() > most)
                return testing::AssertionFailure() << energy() << " J of " << most << " at tick " << tick;
            for (const BodyId body : bodies_) {
                const V at = lab_.at(body) - V{0, roomSize / 2, 0};
                if (std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) > roomSize / 2 + 0.1)
                    return testing::AssertionFailure() << "body " << body.index << " is out at tick " << tick;
            }
        }
        return testing::AssertionSuccess();
    }

private:
    double between(double low, double high) { return random_.uniform<R>(R(low), R(high)).toDouble(); }
    bool oneIn(std::uint64_t count) { return random_.below(count) == 0; }
    V vector(double most) { return {between(-most, most), between(-most, most), between(-most, most)}; }
    Axes axes() { return {oneIn(2), oneIn(2), oneIn(2)}; }

    void addRoom() {
        for (const V way : {V{1, 0, 0}, V{0, 1, 0}, V{0, 0, 1}}) {
            for (const double side : {-1, 1}) {
                const V size = V{1, 1, 1} * (roomSize + 1) - way * (roomSize + 0.8);
                lab_.addAs(Motion::Static, lab_.box(size, V{0, roomSize / 2, 0} + way * side * (roomSize / 2 + 0.1)));
            }
        }
    }

    /// All have their principal axes along their own.
    Shape<R> shape() {
        const V size{between(0.05, 0.7), between(0.05, 0.7), between(0.05, 0.7)};
        switch (random_.below(5)) {
            case 0: return Sphere<R>{R(size.x / 2)};
            case 1: return Capsule<R>{R(size.x / 3), R(size.y)};
            case 2: return Cylinder<R>{R(size.x / 2), R(size.y)};
            case 3: return Box<R>{size};
            default: break;
        }
        const std::vector<Vec3<R>> corners{V{size.x, 0, 0} * 0.7,  V{0, size.y, 0} * 0.7,  V{0, 0, size.z} * 0.7,
                                           V{size.x, 0, 0} * -0.7, V{0, size.y, 0} * -0.7, V{0, 0, size.z} * -0.7};
        return CookedShape<R>::hull(corners);
    }

    /// In two columns, so that they fall on each other.
    void addBody(std::uint64_t index, double massRange) {
        const std::uint64_t storey = index / 2;
        BodyDef<R> def{.position =
                           V{index % 2 == 0 ? -0.8 : 0.8, 0.8 + 1.45 * static_cast<double>(storey), 0} + vector(0.1)};
        def.rotation = Quat<R>::fromRotationVector(vector(2));
        def.colliders = {{.shape = shape()}};
        def.colliders[0].material.friction = R(between(0, 1));
        def.colliders[0].material.restitution = R(oneIn(3) ? between(0, 0.9) : 0);
        def.mass = R(0.5 * std::pow(massRange, oneIn(2) ? between(0, 1) : static_cast<double>(random_.below(2))));
        if (oneIn(3)) def.velocity = vector(4);
        if (oneIn(6)) def.lockRotation = axes();
        if (oneIn(12)) def.lockTranslation = axes();
        bodies_.push_back(lab_.add(def));
        weight_ += def.mass->toDouble() * g;
    }

    void connect(std::size_t index) {
        const BodyId body = bodies_[index];
        const BodyId other = index == 0 || oneIn(6) ? BodyId{} : bodies_[index - (index > 1 && oneIn(2) ? 2 : 1)];
        const V end = other ? lab_.at(other) : lab_.at(body) + V{0.4, 0.4, 0.2};
        switch (random_.below(6)) {
            case 0: return addSpring(body, other, end);
            case 1: return addRope(body, other, end);
            case 2:
            case 3: return addJoint(body, other, end);
            default: return;
        }
    }

    void addSpring(BodyId body, BodyId other, V end) {
        const SpringId spring = lab_.addSpring({.body = body,
                                                .connectedBody = other,
                                                .connectedAnchor = other ? V{} : end,
                                                .stiffness = R(std::pow(10, between(1, 5)))});
        springs_.push_back(lab_.springDefinition(spring));
    }

    void addRope(BodyId body, BodyId other, V end) {
        constexpr double mass = 0.2;
        lab_.addRope({.points = {end, lab_.at(body)}, .segments = 8, .mass = R(mass), .ties = {{0, other}, {8, body}}});
        ropeWeight_ += mass * g;
    }

    void addJoint(BodyId body, BodyId other, V end) {
        JointDef<R> def{.type = static_cast<JointType>(random_.below(7)), .body = body, .connectedBody = other};
        def.axis = vector(1) + V{0, 0, 1.1};
        if (def.type == JointType::Distance || def.type == JointType::Spring) {
            def.anchor = lab_.at(body);
            def.connectedAnchor = end;
        } else {
            def.anchor = (lab_.at(body) + end) * 0.5;
        }
        if (def.type == JointType::Cone) def.halfAngle = R(between(0.2, 1.5));
        if ((def.type == JointType::Hinge || def.type == JointType::Slider) && oneIn(2)) def.limits = {R(-0.5), R(0.5)};
        lab_.addJoint(def);
    }

    /// Without that of spring joints, which start with none.
    double energy() const {
        double sum = 0;
        for (const BodyId body : bodies_) {
            const V spin = rotate(inverse(lab_.rotation(body)), lab_.angularVelocity(body)),
                    inertia = lab_.inertia(body);
            sum += lab_.mass(body).toDouble() * (g * lab_.at(body).y + std::pow(lab_.speed(body).length(), 2) / 2) +
                   (inertia.x * spin.x * spin.x + inertia.y * spin.y * spin.y + inertia.z * spin.z * spin.z) / 2;
        }
        for (const SpringDef<R>& spring : springs_) {
            const V end = spring.connectedBody ? lab_.at(spring.connectedBody) : V(spring.connectedAnchor);
            const double stretch = (lab_.at(spring.body) - end).length() - spring.restLength->toDouble();
            sum += spring.stiffness.toDouble() * stretch * stretch / 2;
        }
        return sum;
    }

    Random random_;
    Lab<R> lab_;
    std::vector<BodyId> bodies_;
    std::vector<SpringDef<R>> springs_;
    double weight_ = 0, ropeWeight_ = 0;
};

SAMESTEP_PATH_SUITE(Passive);

TYPED_TEST(Passive, NoSceneGainsEnergyOrLeavesItsRoom) {
    // In the first three a spinning capsule is stopped within a tick. In the others a rope flings a body at a wall.
    std::vector<std::uint64_t> seeds{1258, 1372, 3885, 163, 2097, 4446};
    for (std::uint64_t seed = 0; seed < seedCount(25); ++seed) seeds.push_back(seed);
    for (const std::uint64_t seed : seeds) EXPECT_TRUE(PassiveScene<TypeParam>(seed).play()) << "seed " << seed;
}

}  // namespace
}  // namespace samestep::test
