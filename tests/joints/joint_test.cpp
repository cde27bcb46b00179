// Joints against mechanics.
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

constexpr double halfTurn = 2 * quarterTurn;

template <Number R>
struct Rig : Lab<R> {
    using Lab<R>::Lab;

    BodyId addWith(double mass, BodyDef<R> def) {
        def.mass = R(mass);
        return this->add(def);
    }
    /// A bar of 2 m and 3 kg along +X, to be hinged about Z at the origin: gravity's torque is 3 g, its inertia 4.
    JointDef<R> arm() {
        bar = addWith(3, this->box({2, 0.1, 0.1}, {1, 0, 0}));
        return {.type = JointType::Hinge, .body = bar, .anchor = Vec3<R>{}, .axis = {0, 0, 1}};
    }
    double valueOf(JointId joint) const { return this->jointState(joint).value.toDouble(); }

    BodyId bar;
};

SAMESTEP_PATH_SUITE(Joints);

TYPED_TEST(Joints, APendulumKeepsItsPeriodAndItsSwingHoweverSmallTheBob) {
    using R = TypeParam;
    for (const double radius : {0.1, 0.01}) {
        Rig<R> rig(sleepless<R>);
        const V start{2 * std::sin(0.2), -2 * std::cos(0.2), 0};
        const BodyId bob = rig.add(rig.ball(start, radius));
        rig.addJoint({.body = bob, .anchor = Vec3<R>{}});
        rig.runFor(4 * 2 * halfTurn * std::sqrt(2 / g) * 1.003);
        EXPECT_TRUE(isNear(rig.at(bob), start, 0.02)) << radius;
    }
}

TYPED_TEST(Joints, AWeldReportsTheWeightAndItsMoment) {
    using R = TypeParam;
    Rig<R> rig;
    JointDef<R> def = rig.arm();
    def.type = JointType::Fixed;
    const JointId weld = rig.addJoint(def);
    rig.run(25);
    EXPECT_TRUE(isNear(rig.at(rig.bar), {1, 0, 0}, 0.002));
    EXPECT_TRUE(isNear(rig.jointState(weld).force, {0, 3 * g, 0}, 0.05));
    EXPECT_TRUE(isNear(rig.jointState(weld).torque, {0, 0, 3 * g}, 0.05));
}

TYPED_TEST(Joints, AJointBreaksAboveItsForceOrTorqueAndSaysSoOnce) {
    using R = TypeParam;
    for (const auto& [force, torque, breaks] : {std::tuple{45, 45, 0}, {25, 1000, 1}, {1000, 25, 1}}) {
        Rig<R> rig;
        JointDef<R> def = rig.arm();
        def.type = JointType::Fixed;
        def.breakForce = force;
        def.breakTorque = torque;
        const JointId weld = rig.addJoint(def);
        int events = 0;
        rig.setListener(rig.bar, [&](const Event<R>& event) {
            events += event.type == EventType::JointBreak && event.joint == weld;
        });
        rig.run(60);
        EXPECT_EQ(events, breaks);
        EXPECT_EQ(rig.jointState(weld).broken, breaks == 1);
        EXPECT_EQ(rig.at(rig.bar).y < -4, breaks == 1);
    }
}

TYPED_TEST(Joints, AMotorOrFrictionGivesNoMoreThanItsCap) {
    using R = TypeParam;
    for (const bool motor : {true, false}) {
        Rig<R> rig;
        JointDef<R> def = rig.arm();
        if (motor)
            def.motor = {MotorMode::Velocity, 1, R(20)};
        else
            def.friction = 20;
        rig.addJoint(def);
        rig.run(12);
        EXPECT_NEAR(rig.spin(rig.bar).z, -(3 * g - 20) / 4 * 0.2, 0.01);
    }
}

TYPED_TEST(Joints, AHingeCountsItsTurnsForLimitsAndTargets) {
    using R = TypeParam;
    Rig<R> rig(weightless<R>);
    JointDef<R> def = rig.arm();
    def.limits = {-20, 14};
    def.motor = {MotorMode::Velocity, 10, R(200)};
    const JointId hinge = rig.addJoint(def);
    rig.run(120);
    EXPECT_NEAR(rig.valueOf(hinge), 14, 0.01);
    rig.setMotor(hinge, {MotorMode::Position, -9});
    rig.run(180);
    EXPECT_NEAR(rig.valueOf(hinge), -9, 0.01);
    EXPECT_TRUE(isNear(rig.at(rig.bar), {std::cos(-9), std::sin(-9), 0}, 0.02));
}

TYPED_TEST(Joints, EveryJointRecoversFromExactlyUpsideDown) {
    using R = TypeParam;
    for (const JointType type : {JointType::Fixed, JointType::Hinge, JointType::Slider, JointType::Cone}) {
        for (const Quat<R>& flip : {Quat<R>{0, 1, 0, 0}, Quat<R>{0, 0, 1, 0}, Quat<R>{1, 0, 0, 0}}) {
            Rig<R> rig(weightless<R>);
            BodyDef<R> box = rig.box({1, 0.5, 0.2});
            box.angularDamping = box.linearDamping = 2;
            const BodyId body = rig.add(box);
            JointDef<R> def{.type = type, .body = body};
            if (type == JointType::Cone) def.halfAngle = R(0.1);
            rig.addJoint(def);
            rig.teleport(body, {0, 3, 0}, flip);
            rig.run(60);
            EXPECT_TRUE(isNear(rig.axis(body, {1, 0, 0}), {1, 0, 0}, type == JointType::Cone ? 0.11 : 0.002))
                << int(type);
            EXPECT_NEAR(rig.at(body).y, 0, 0.002);
            if (type == JointType::Fixed) {
                EXPECT_TRUE(isNear(rig.axis(body, {0, 1, 0}), {0, 1, 0}, 0.002));
            }
        }
    }
}

TYPED_TEST(Joints, ACentreOfMassOffTheOriginHangsBelowTheAnchor) {
    using R = TypeParam;
    Rig<R> rig;
    BodyDef<R> def = rig.cube();
    def.centerOfMass = V{0.3, 0.1, 0.2};
    def.angularDamping = 8;
    const BodyId body = rig.add(def);
    rig.addJoint({.body = body});
    rig.run(600);
    EXPECT_TRUE(isNear(rig.centerOfMass(body), {0, -std::sqrt(0.14), 0}, 0.01));
}

TYPED_TEST(Joints, ARopeIsSlackUntilItIsTautAndARodNever) {
    using R = TypeParam;
    Rig<R> rig;
    const BodyId roped = rig.add(rig.ball({0, -1, 0}, 0.1)), propped = rig.add(rig.ball({5, 1, 0}, 0.1));
    const JointId rope =
        rig.addJoint({.type = JointType::Distance, .body = roped, .connectedAnchor = Vec3<R>{}, .limits = {{0, 3}}});
    rig.addJoint({.type = JointType::Distance, .body = propped, .connectedAnchor = Vec3<R>{5, 0, 0}});
    rig.run(30);
    EXPECT_NEAR(rig.speed(roped).y, -g / 2, 0.001);
    EXPECT_NEAR(rig.at(propped).y, 1, 0.001);
    rig.run(60);
    EXPECT_NEAR(rig.valueOf(rope), 3, 0.002);
}

TYPED_TEST(Joints, ASpringSagsByItsFrequencyOrByItsStiffness) {
    using R = TypeParam;
    const std::pair<Spring<R>, double> cases[] = {{{1, 1}, g / (4 * halfTurn * halfTurn)},
                                                  {{.gains = {{200, 60}}}, 5 * g / 200},
                                                  {{.gains = {{50, 14, true}}}, g / 50}};
    for (const auto& [spring, sag] : cases) {
        Rig<R> rig(sleepless<R>);
        const BodyId body = rig.addWith(5, rig.ball({0, -2, 0}, 0.2));
        rig.addJoint({.type = JointType::Spring, .body = body, .connectedAnchor = Vec3<R>{}, .spring = spring});
        rig.run(240);
        EXPECT_NEAR(rig.at(body).y, -2 - sag, 0.002);
    }
}

TYPED_TEST(Joints, ATorsionSpringGivesByTorqueOverStiffness) {
    using R = TypeParam;
    Rig<R> rig(sleepless<R>);
    JointDef<R> def = rig.arm();
    def.motor = {.mode = MotorMode::Position, .spring = {.gains = {{600, 90}}}};
    const JointId hinge = rig.addJoint(def);
    rig.run(120);
    EXPECT_NEAR(rig.valueOf(hinge), -3 * g / 600, 0.001);
}

TYPED_TEST(Joints, ASliderRunsDownItsAxisToItsLimit) {
    using R = TypeParam;
    Rig<R> rig;
    const BodyId body = rig.add(rig.cube());
    const JointId slider =
        rig.addJoint({.type = JointType::Slider, .body = body, .axis = {3, -4, 0}, .limits = {{-1, 2}}});
    rig.run(30);
    EXPECT_TRUE(isNear(rig.speed(body), V{0.6, -0.8, 0} * (0.8 * g / 2), 0.005));
    rig.run(60);
    EXPECT_NEAR(rig.valueOf(slider), 2, 0.002);
}

TYPED_TEST(Joints, AConeBoundsSwingAndTwist) {
    using R = TypeParam;
    Rig<R> rig;
    JointDef<R> def = rig.arm();
    def = {.type = JointType::Cone,
           .body = def.body,
           .anchor = def.anchor,
           .halfAngle = R(0.5),
           .twistLimits = {{R(-0.2), R(0.3)}}};
    const JointId cone = rig.addJoint(def);
    for (int tick = 0; tick < 90; ++tick) {
        rig.applyTorque(rig.bar, rig.axis(rig.bar, {0.1, 0, 0}));
        rig.step();
        ASSERT_LT(rig.valueOf(cone), 0.52);
    }
    const Quat<R> turn = rig.jointState(cone).relative.rotation;
    EXPECT_NEAR(rig.valueOf(cone), 0.5, 0.01);
    EXPECT_NEAR(2 * atan2(turn.x, turn.w).toDouble(), 0.3, 0.01);
}

TYPED_TEST(Joints, ALimitOverSeveralAxesIsRound) {
    using R = TypeParam;
    const std::pair<Axes, V> cases[] = {{{true, true, true}, V{2, -3, 6} * (1. / 7)},
                                        {{true, true, false}, V{2, -3, 0} * (1 / std::sqrt(13))}};
    for (const auto& [axes, rest] : cases) {
        Rig<R> rig({.gravity = {2, -3, 6}});
        const BodyId body = rig.add(rig.cube());
        JointDef<R> def{.type = JointType::SixDof, .body = body, .axisLimits = {{.axes = axes, .range = {0, 1}}}};
        if (!axes.z) def.axisLimits.push_back({.axes = {.z = true}});
        rig.addJoint(def);
        rig.run(120);
        EXPECT_TRUE(isNear(rig.at(body), rest, 0.005));
    }
    Rig<R> rig(weightless<R>);
    const BodyId body = rig.add(rig.cube());
    rig.addJoint({.type = JointType::SixDof, .body = body, .axisLimits = {{true, {true, true, true}, {0, 1}}}});
    rig.setAngularVelocity(body, {1, 2, 2});
    rig.run(60);
    EXPECT_TRUE(isNear(toRotationVector(rig.rotation(body)), V{1, 2, 2} * (1. / 3), 0.005));
}

TYPED_TEST(Joints, AxisAndPoseMotorsReachTheirTargets) {
    using R = TypeParam;
    Rig<R> rig(weightless<R>);
    const BodyId body = rig.add(rig.box({1, 0.3, 0.5}));
    const JointId joint =
        rig.addJoint({.type = JointType::SixDof, .body = body, .axisMotors = {{false, 0, {MotorMode::Position, 2}}}});
    rig.setAxisMotor(joint, {false, 1, {MotorMode::Velocity, R(0.5)}});
    rig.setPoseMotor(joint, PoseMotor<R>{rig.turn({2, 1, 2}, 2.4)});
    rig.run(120);
    EXPECT_TRUE(isNear(rig.at(body), {2, 1, 0}, 0.005));
    EXPECT_TRUE(isNear(toRotationVector(rig.rotation(body)), {1.6, 0.8, 1.6}, 0.01));
}

TYPED_TEST(Joints, AKinematicBodyCarriesWhatIsJoinedToItAtEitherEnd) {
    using R = TypeParam;
    for (const bool swapped : {false, true}) {
        Rig<R> rig;
        const BodyId carrier = rig.addAs(Motion::Kinematic, rig.cube()), load = rig.add(rig.cube({2, 0, 0}));
        rig.addJoint(
            {.type = JointType::Fixed, .body = swapped ? carrier : load, .connectedBody = swapped ? load : carrier});
        rig.run(60);
        ASSERT_TRUE(rig.isAsleep(load));
        rig.setVelocity(carrier, {0, 3, 0});
        rig.setAngularVelocity(carrier, V{0, quarterTurn, 0});
        rig.run(60);
        EXPECT_TRUE(isNear(rig.at(load), {0, 3, -2}, 0.01));
        EXPECT_TRUE(isNear(rig.speed(load), {-halfTurn, 3, 0}, 0.02));
    }
}

TYPED_TEST(Joints, JoinedBodiesKeepTheirMomentum) {
    using R = TypeParam;
    Rig<R> rig(weightless<R>);
    const BodyId a = rig.addWith(2, rig.box({1, 0.2, 0.4})), b = rig.addWith(7, rig.ball({1.5, 0.3, 0}));
    rig.addJoint({.type = JointType::Hinge, .body = a, .connectedBody = b, .anchor = V{0.7, 0, 0}, .axis = {1, 2, 3}});
    rig.applyImpulse(a, {3, 9, -6}, V{-0.4, 0, 0.1});
    rig.run(200);
    EXPECT_TRUE(isNear(rig.speed(a) * 2 + rig.speed(b) * 7, {3, 9, -6}, 0.005));
}

TYPED_TEST(Joints, ACartOnMotorWheelsGoesAsFastAsItsRims) {
    using R = TypeParam;
    Rig<R> rig;
    rig.addFloor();
    const BodyId cart = rig.addWith(200, rig.box({2, 0.2, 1}, {0, 0.4, 0}));
    for (const V at : {V{-1, 0.4, -0.6}, V{1, 0.4, -0.6}, V{-1, 0.4, 0.6}, V{1, 0.4, 0.6}}) {
        const BodyId wheel = rig.add({.position = at,
                                      .rotation = rig.turn({1, 0, 0}, quarterTurn),
                                      .colliders = {{.shape = Cylinder<R>{R(0.4), R(0.2)}}},
                                      .mass = R(10)});
        rig.addJoint({.type = JointType::Hinge,
                      .body = wheel,
                      .connectedBody = cart,
                      .axis = {0, 0, 1},
                      .motor = {MotorMode::Velocity, -10, R(80)}});
    }
    rig.run(180);
    EXPECT_TRUE(isNear(rig.speed(cart), {4, 0, 0}, 0.05));
    EXPECT_NEAR(rig.at(cart).y, 0.4, 0.01);
}

TYPED_TEST(Joints, JoinedBodiesCollideOnlyOnRequest) {
    using R = TypeParam;
    Rig<R> rig;
    const BodyId post = rig.addAs(Motion::Static, rig.cube()), body = rig.add(rig.cube({0, 1, 0}));
    JointDef<R> def{
        .type = JointType::Slider, .body = body, .connectedBody = post, .axis = {0, 1, 0}, .collideConnected = true};
    const JointId joint = rig.addJoint(def);
    rig.run(60);
    EXPECT_NEAR(rig.at(body).y, 1, 0.002);
    def.collideConnected = false;
    rig.changeJoint(joint, def);
    rig.run(60);
    EXPECT_LT(rig.at(body).y, -3);
}

TYPED_TEST(Joints, AJointGoesWithItsBodyAndComesBackWithARestore) {
    using R = TypeParam;
    Rig<R> rig;
    const BodyId hook = rig.addAs(Motion::Static, rig.cube()), body = rig.add(rig.cube({0, -3, 0}));
    const JointId joint =
        rig.addJoint({.name = "rope", .type = JointType::Distance, .body = body, .connectedBody = hook});
    rig.run(60);
    ASSERT_TRUE(rig.isAsleep(body));
    const Snapshot hanging = rig.save();
    rig.remove(hook);
    EXPECT_FALSE(rig.containsJoint(joint));
    EXPECT_FALSE(rig.findJoint("rope"));
    rig.run(60);
    EXPECT_NEAR(rig.speed(body).y, -g, 0.01);
    rig.restore(hanging);
    EXPECT_EQ(rig.findJoint("rope"), joint);
    rig.removeJoint(joint);
    rig.run(60);
    EXPECT_NEAR(rig.speed(body).y, -g, 0.01);
}

TYPED_TEST(Joints, BadDefinitionsAreNamedAndChangeNothing) {
    using R = TypeParam;
    Rig<R> rig;
    const BodyId body = rig.add(rig.cube());
    const JointId joint = rig.addJoint({.name = "taken", .body = body});
    const Hash before = rig.hash();
    const std::pair<JointDef<R>, const char*> cases[] = {
        {{.body = body, .connectedBody = body}, "itself"},
        {{}, "needs a body"},
        {{.name = "taken", .body = body}, "taken"},
        {{.type = JointType::Hinge, .body = body, .axis = {}}, "axis"},
        {{.type = JointType::Hinge, .body = body, .limits = {{1, -1}}}, "crossed"},
        {{.body = body, .limits = {{-1, 1}}}, "point joint has no use"},
        {{.type = JointType::Slider, .body = body, .motor = {MotorMode::Velocity, 1, R(-1)}}, "motor.maxForce"},
        {{.type = JointType::SixDof, .body = body, .axisLimits = {{}}}, "axisLimits[0].axes"},
    };
    for (const auto& entry : cases)
        EXPECT_TRUE(refuses([&] { rig.addJoint(entry.first); }, ErrorCode::InvalidArgument, entry.second));
    EXPECT_TRUE(refuses([&] { rig.addJoint({.body = {7, 1}}); }, ErrorCode::StaleHandle, "body"));
    EXPECT_TRUE(refuses([&] { rig.setMotor(joint, {}); }, ErrorCode::InvalidArgument, "motor"));
    EXPECT_TRUE(refuses(
        [&] {
            rig.removeJoint({joint.index, joint.generation + 1});
        },
        ErrorCode::StaleHandle, "joint"));
    EXPECT_EQ(rig.hash(), before);
}

}  // namespace
}  // namespace samestep::test
