#include "tests/level/stage.hpp"

namespace samestep::level {
namespace {

template <class R>
class Colliders : public testing::Test {};
TYPED_TEST_SUITE(Colliders, Paths);
template <class R>
class Materials : public testing::Test {};
TYPED_TEST_SUITE(Materials, Paths);
template <class R>
class Filters : public testing::Test {};
TYPED_TEST_SUITE(Filters, Paths);

TYPED_TEST(Colliders, ACompoundHasTheMassAndInertiaOfItsSolidParts) {
    using R = TypeParam;
    Stage<R> s;
    auto def = s.dynamic(s.cube(1));
    def.colliders.push_back({.shape = s.cube(1), .position = V{4, 0, 0}, .material = {.density = 3000}});
    def.colliders.push_back({.shape = s.cube(9), .trigger = true});
    const BodyId body = s.add(def);
    EXPECT_NEAR(s.world.mass(body).toDouble(), 4000, 0.01);
    EXPECT_TRUE(isNear(plain(s.world.centerOfMass(body)), {3, 0, 0}, 1e-6));
    const double own = 4000. / 6, apart = 1000 * 9 + 3000;
    EXPECT_TRUE(isNear(plain(s.world.inertia(body)), {own, own + apart, own + apart}, 1));
}

TYPED_TEST(Colliders, ACrowdOnOneSpotKeepsAFewContactsEachAndRollsBack) {
    using R = TypeParam;
    constexpr std::size_t count = 700;
    Stage<R> s(0);
    for (std::size_t i = 0; i < count; ++i) s.add(s.dynamic(s.ball(0.5)));
    const Snapshot start = s.world.save();
    s.run(1);
    std::vector<ContactPoint<R>> contacts;
    s.world.contactPoints(contacts);
    EXPECT_GE(contacts.size(), count);
    EXPECT_LE(contacts.size(), 16 * count);
    s.run(2);
    const Hash hash = s.world.hash();
    s.world.restore(start, Resimulation::Full);
    s.run(3);
    EXPECT_EQ(s.world.hash(), hash);
}

TYPED_TEST(Colliders, ACrowdComesApartInTheSameWayInAWorldThatHasJustLoadedIt) {
    using R = TypeParam;
    Stage<R> s(0);
    std::vector<BodyId> balls;
    for (int i = 0; i < 560; ++i) balls.push_back(s.add(s.dynamic(s.ball(0.5))));
    // Sleepers at its edge, which list no pairs themselves.
    for (const double x : {-1.05, 1.05}) {
        auto def = s.dynamic(s.ball(0.5));
        def.position = V{x, 0, 0};
        def.startAsleep = true;
        s.add(def);
    }
    for (int round = 0; round < 6; ++round) {
        World<R> loaded;
        loaded.importState(s.world.exportState());
        for (int tick = 0; tick < 3; ++tick) loaded.step();
        s.run(3);
        ASSERT_EQ(loaded.hash(), s.world.hash()) << "round " << round;
    }
    const auto hasLeft = [&](BodyId ball) { return length(s.world.position(ball)) > R(0.1); };
    EXPECT_GT(std::ranges::count_if(balls, hasLeft), 280);
}

TYPED_TEST(Colliders, ScaleMayBeUnequalAndMirrored) {
    using R = TypeParam;
    Stage<R> s;
    auto def = s.dynamic(s.cube(1));
    def.colliders[0].position = V{1, 0, 0};
    def.scale = V{-2, 3, 1};
    EXPECT_NEAR(s.world.mass(s.add(def)).toDouble(), 6000, 0.01);
    EXPECT_TRUE(isNear(plain(s.world.castRay({V{-2.9, 9, 0}, {0, -1, 0}})->point), {-2.9, 1.5, 0}, 1e-6));
    auto mirrored = s.fixed(s.sheet(2), {9, 0, 0});
    mirrored.scale = V{-1, 1, 1};
    s.add(mirrored);
    EXPECT_TRUE(s.world.castRay({V{9, 1, 0}, {0, -1, 0}}));
}

TYPED_TEST(Colliders, InstancesHaveTheirOwnMassAndEventsAndHitsCarryTheirIndex) {
    using R = TypeParam;
    Stage<R> s(0);
    const std::vector<Instance<R>> instances{{}, {.position = V{5, 0, 0}, .scale = V{2, 2, 2}}};
    const std::vector<BodyId> ids = s.world.addInstances(s.dynamic(s.cube(1), {1, 0, 0}), instances);
    EXPECT_NEAR(s.world.mass(ids[1]).toDouble(), 8000, 0.01);
    EXPECT_EQ(s.world.castRay({V{6, 9, 0}, {0, -1, 0}})->instance, 1U);
    s.add(s.trigger(s.cube(1), {6, 0, 0}));
    s.run(1);
    ASSERT_EQ(s.world.events().size(), 1U);
    EXPECT_EQ(s.world.events()[0].b.instance, 1U);
}

TYPED_TEST(Colliders, ADynamicMeshRestsOnItsHullWithAWarning) {
    using R = TypeParam;
    Stage<R> s;
    int warnings = 0;
    s.world.setRunOptions({.warn = [&](const std::string&) { ++warnings; }});
    s.add(s.fixed(s.sheet(9)));
    const BodyId body = s.add(s.dynamic(s.meshBox(1, 1, 1), {0, 1, 0}));
    s.run(60);
    EXPECT_EQ(warnings, 1);
    EXPECT_TRUE(isNear(s.position(body), {0, 0.5, 0}, 0.01));
}

TYPED_TEST(Colliders, AKinematicMeshLiftsWhatIsOnIt) {
    using R = TypeParam;
    Stage<R> s;
    auto lift = s.dynamic(s.sheet(4), {}, {0, 1, 0});
    lift.motion = Motion::Kinematic;
    s.add(lift);
    const BodyId body = s.add(s.dynamic(s.cube(1), {0, 0.5, 0}));
    s.run(60);
    EXPECT_TRUE(isNear(s.position(body), {0, 1.5, 0}, 0.01));
}

TYPED_TEST(Colliders, ASleeperFollowsEditsToWhatItLiesOn) {
    using R = TypeParam;
    Stage<R> s;
    s.add(s.floor());
    const BodyId table = s.add(s.fixed(s.box(4, 2, 4), {0, 1, 0})), body = s.add(s.dynamic(s.cube(1), {0, 2.5, 0}));
    s.run(60);
    ASSERT_TRUE(s.world.isAsleep(body));
    s.world.setShape(table, 0, s.box(4, 1, 4));
    s.run(90);
    EXPECT_NEAR(s.position(body).y, 2, 0.01);
    s.world.setEnabled(table, false);
    s.run(90);
    EXPECT_NEAR(s.position(body).y, 0.5, 0.01);
}

TYPED_TEST(Colliders, ADisabledBodyWaitsAndThenGoesOn) {
    using R = TypeParam;
    Stage<R> s(0);
    const BodyId body = s.add(s.dynamic(s.cube(1), {}, {6, 0, 0}));
    for (const bool enabled : {false, true}) {
        s.world.setEnabled(body, enabled);
        s.run(10);
    }
    EXPECT_NEAR(s.position(body).x, 1, 1e-4);
}

TYPED_TEST(Colliders, BadDefinitionsNameTheirPlace) {
    using R = TypeParam;
    Stage<R> s;
    const auto placeOf = [&](const auto& spoil) {
        auto def = s.dynamic(s.cube(1));
        spoil(def);
        const std::string refusal = refusalOf([&] { s.add(def); });
        return refusal.substr(0, refusal.find(':'));
    };
    EXPECT_EQ(placeOf([](auto& def) { def.scale.y = 0; }), "scale");
    EXPECT_EQ(placeOf([](auto& def) { def.colliders[0].material.restitution = 2; }),
              "colliders[0].material.restitution");
    EXPECT_EQ(placeOf([](auto& def) { def.colliders[0].messages = {{EventType::LeftWorld}}; }),
              "colliders[0].messages[0].when");
    EXPECT_EQ(s.world.bodyCount(), 0U);
    EXPECT_TRUE(
        refusalOf([&] { s.world.setLayers({std::vector<std::string>(33)}); }).starts_with("layers: there are 33"));
    EXPECT_TRUE(refusalOf([&] {
                    s.world.setLayers({{"a", "b"}, {{true, true}, {false, true}}});
                }).starts_with("matrix[1][0]: "));
}

/// The coefficient that slows a sliding slab.
template <Number R>
double frictionOn(Stage<R>& s, const Material<R>& material) {
    auto def = s.dynamic(s.box(1, 0.2, 1), {0, 0.1, 0}, {6, 0, 0});
    def.colliders[0].material = material;
    const BodyId slab = s.add(def);
    s.run(30);
    const double speed = s.velocity(slab).x;
    s.world.remove(slab);
    return (6 - speed) / (gravity / 2);
}

TYPED_TEST(Materials, FrictionCombinesByTheRuleAndAPairOverridesIt) {
    using R = TypeParam;
    Stage<R> s;
    const BodyId ground = s.add(s.floor());
    s.world.setMaterial(ground, 0, {.name = "road", .friction = R(0.8)});
    const std::vector<std::pair<Combine, double>> rules{{Combine::Mean, 0.5},      {Combine::Min, 0.2},
                                                        {Combine::Max, 0.8},       {Combine::Multiply, 0.16},
                                                        {Combine::Geometric, 0.4}, {Combine::Default, 0.4}};
    for (const auto& [rule, expected] : rules)
        EXPECT_NEAR(frictionOn<R>(s, {.friction = R(0.2), .frictionCombine = rule}), expected, 0.01);
    s.world.setMaterialPair({"tyre", "road", R(0.1)});
    EXPECT_NEAR(frictionOn<R>(s, {.name = "tyre"}), 0.1, 0.01);
    EXPECT_NEAR(frictionOn<R>(s, {.name = "shoe", .friction = R(0.2)}), 0.4, 0.01);
}

TYPED_TEST(Materials, StaticFrictionHoldsWhatSlidingFrictionWouldNot) {
    using R = TypeParam;
    Stage<R> s;
    s.world.setGravity(V{0.4 * gravity, -gravity, 0});
    auto ground = s.floor(0.2), slab = s.dynamic(s.box(1, 0.2, 1), {0, 0.1, 0}, {}, 0.2);
    ground.colliders[0].material.staticFriction = slab.colliders[0].material.staticFriction = R(0.6);
    s.add(ground);
    const BodyId body = s.add(slab);
    s.run(60);
    EXPECT_NEAR(s.position(body).x, 0, 0.005);
    s.world.setVelocity(body, V{1, 0, 0});
    s.run(60);
    EXPECT_NEAR(s.velocity(body).x, 1 + 0.2 * gravity, 0.05);
}

TYPED_TEST(Materials, RollingResistanceSlowsABallByFiveSeventhsOfItsShareOfGravity) {
    using R = TypeParam;
    Stage<R> s;
    s.add(s.floor());
    auto def = s.dynamic(s.ball(0.5), {0, 0.5, 0}, {3, 0, 0});
    def.angularVelocity = V{0, 0, -6};
    def.colliders[0].material.rollingResistance = R(0.1);
    const BodyId ball = s.add(def);
    s.run(120);
    EXPECT_NEAR(s.velocity(ball).x, 3 - 2 * 0.1 * gravity * 5 / 7, 0.03);
}

TYPED_TEST(Materials, ASurfaceDragsWhatLiesOnItAlongOrRound) {
    using R = TypeParam;
    Stage<R> s;
    const BodyId ground = s.add(s.floor()), body = s.add(s.dynamic(s.box(1, 0.2, 1), {0, 0.1, 0}));
    s.run(60);
    s.world.setSurfaceVelocity(ground, {}, V{0, 1, 0});
    s.run(60);
    EXPECT_TRUE(isNear(plain(s.world.angularVelocity(body)), {0, 1, 0}, 0.02));
    s.world.setSurfaceVelocity(ground, V{2, 5, 0});
    s.run(60);
    EXPECT_TRUE(isNear(s.velocity(body), {2, 0, 0}, 0.02));
}

TYPED_TEST(Filters, BothMasksTheMatrixAndTheGroupsMustAgreeAtAnySpeed) {
    using R = TypeParam;
    const auto lands = [](const Filter& below, const Filter& above, double speed) {
        Stage<R> s;
        s.world.setLayers({{"a", "b", "c"}, {{true, true, false}, {true, true, true}, {false, true, true}}});
        s.world.setFilter(s.add(s.floor()), 0, below);
        const BodyId body = s.add(s.dynamic(s.ball(0.5), {0, 0.6, 0}, {0, -speed, 0}));
        s.world.setFilter(body, 0, above);
        s.run(30);
        return s.position(body).y > 0.4;
    };
    for (const double speed : {0., 200.}) {
        EXPECT_TRUE(lands({1}, {2}, speed));
        EXPECT_FALSE(lands({1}, {4}, speed));
        EXPECT_FALSE(lands({1, 1}, {2}, speed));
        EXPECT_FALSE(lands({1}, {2, 2}, speed));
        EXPECT_TRUE(lands({1, 0}, {}, speed));
        EXPECT_FALSE(lands({.group = 5}, {.group = 5}, speed));
        EXPECT_TRUE(lands({.group = 5}, {.group = 6}, speed));
    }
}

}  // namespace
}  // namespace samestep::level
