// A character among things that do not move.
#include "tests/characters/stage.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Walking);

TYPED_TEST(Walking, IsGroundedWhereItIsPlacedAndFallsFromTheAir) {
    Stage<TypeParam> stage;
    const BodyId floor = stage.addFloor();
    stage.enter();
    const auto ground = stage.characterState(stage.hero).ground;
    ASSERT_TRUE(ground);
    EXPECT_EQ(ground->body, floor);
    EXPECT_TRUE(isNear(ground->normal, {0, 1, 0}, 1e-6));
    stage.enter({3, 5, 0});
    EXPECT_EQ(stage.go({}, 30).ticksInTheAir, 30);
    EXPECT_NEAR(stage.feet().y, 5 - g / 8, 1e-6);
    EXPECT_NEAR(stage.speed(stage.hero).y, -g / 2, 1e-6);
    stage.run(40);
    EXPECT_TRUE(isNear(stage.feet(), {3, 0, 0}, 1e-4));
}

TYPED_TEST(Walking, KeepsItsLevelPaceUpAndDownASlopeAtAnyTickRate) {
    for (const int rate : {10, 60, 240}) {
        Stage<TypeParam> stage({.tickRate = rate});
        stage.ramp(40 * degree);
        stage.enter();
        stage.run(1);
        const V start = stage.feet();
        EXPECT_EQ(stage.go({4, 0, 1}, rate).ticksInTheAir, 0);
        EXPECT_TRUE(isNear(stage.feet() - start, {4, 4 * std::tan(40 * degree), 1}, 1e-3));
        EXPECT_EQ(stage.go({-8, 0, 0}, rate).ticksInTheAir, 0);
        EXPECT_NEAR(stage.feet().x, -4, 1e-3);
    }
}

TYPED_TEST(Walking, SlidesDownWhatIsTooSteepAsIfItWereIce) {
    Stage<TypeParam> stage;
    const double angle = 55 * degree, lift = 0.3 / std::cos(angle) - 0.3;
    stage.ramp(angle);
    stage.enter({0, lift + 0.002, 0});
    EXPECT_EQ(stage.go({3, 0, 0}, 60).ticksInTheAir, 60);
    EXPECT_NEAR(stage.feet().y - lift, -g / 2 * std::sin(angle) * std::sin(angle), 0.02);
}

TYPED_TEST(Walking, GainsNoHeightByJumpingAtASteepSlope) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.ramp(50 * degree, {1, 0, 0});
    stage.enter();
    for (int tick = 0; tick < 300; ++tick) {
        stage.jump(stage.hero, 4);
        ASSERT_LT(stage.go({5, 0, 0.5}, 1).highest, 16 / (2 * g) + 0.01);
    }
}

TYPED_TEST(Walking, TakesStairsUpAndDownAtAnyPaceAndBesideAWall) {
    for (const double pace : {0.3, 2.0, 9.0}) {
        for (const double sideways : {0.0, 0.7}) {
            SCOPED_TRACE(testing::Message() << pace << " m/s, " << sideways << " toward the wall");
            Stage<TypeParam> stage;
            stage.add(extruded<TypeParam>(stairs(6, 0.2, 0.25)));
            stage.block({40, 10, 1}, {0, 0, 0.81});
            stage.enter();
            const int ticks = static_cast<int>(std::lround(3.6 / pace * 60));
            EXPECT_EQ(stage.go({pace, 0, pace * sideways}, ticks).ticksInTheAir, 0);
            EXPECT_TRUE(isNear(stage.feet(), {3.6, 1.2, 0}, 0.02));
            EXPECT_EQ(stage.go({-pace, 0, pace * sideways}, ticks).ticksInTheAir, 0);
            EXPECT_TRUE(isNear(stage.feet(), {}, 0.1));
        }
    }
}

TYPED_TEST(Walking, StepsExactlyAsHighAsItIsAllowed) {
    for (const double limit : {0.15, 0.35, 0.6}) {
        for (const double excess : {0.0, 0.02}) {
            Stage<TypeParam> stage;
            stage.addFloor();
            stage.block({10, limit + excess, 40}, {6, (limit + excess) / 2, 0});
            stage.enter({}, {.stepHeight = TypeParam(limit)});
            EXPECT_NEAR(stage.go({2, 0, 1}, 90).highest, excess > 0 ? 0 : limit, 1e-3) << limit;
        }
    }
}

TYPED_TEST(Walking, ClimbsAKerbThatLeansBack) {
    Stage<TypeParam> stage;
    stage.add(extruded<TypeParam>({{-5, 0, 0}, {1, 0, 0}, {1.15, 0.3, 0}, {9, 0.3, 0}}));
    stage.enter();
    stage.go({1, 0, 0}, 120);
    EXPECT_TRUE(isNear(stage.feet(), {2, 0.3, 0}, 0.02));
}

TYPED_TEST(Walking, FallsOffADropAndDoesNotStepUnderALowRoof) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.block({2, 0.6, 4}, {0, 0.3, 0});
    stage.block({2, 0.3, 4}, {5, 0.15, 0});
    stage.block({6, 1, 4}, {5, 2.4, 0});
    stage.enter({-0.5, 0.6, 0});
    EXPECT_GT(stage.go({-2, 0, 0}, 60).ticksInTheAir, 10);
    stage.teleport(stage.hero, V{3, 0, 0}, {});
    stage.go({2, 0, 0}, 60);
    EXPECT_LT(stage.feet().x, 3.8);
}

TYPED_TEST(Walking, JumpsOnlyFromTheGroundAndStopsAtACeiling) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.block({4, 1, 4}, {10, 2.8, 0});
    stage.enter();
    EXPECT_TRUE(stage.jump(stage.hero, 5));
    stage.step();
    EXPECT_FALSE(stage.jump(stage.hero, 5));
    EXPECT_NEAR(stage.go({}, 70).highest, 25 / (2 * g), 0.002);
    stage.enter({10, 0, 0});
    stage.jump(stage.hero, 5);
    const auto trip = stage.go({}, 40);
    EXPECT_NEAR(trip.highest, 0.5, 0.002);
    // 0.11 s up, and 0.32 s down from rest.
    EXPECT_NEAR(trip.ticksInTheAir, 26, 2);
}

TYPED_TEST(Walking, CrouchesThroughATunnelAndStandsWhenThereIsRoom) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.block({2, 1, 4}, {2, 1.8, 0});
    stage.enter();
    stage.go({2, 0, 0}, 60);
    EXPECT_NEAR(stage.feet().x, 0.7, 0.002);
    stage.crouch(stage.hero);
    stage.go({2, 0, 0}, 40);
    stage.crouch(stage.hero, false);
    stage.go({}, 20);
    EXPECT_TRUE(stage.characterState(stage.hero).crouching);
    stage.go({2, 0, 0}, 60);
    EXPECT_FALSE(stage.characterState(stage.hero).crouching);
    const auto head = stage.castRay({stage.feet() + V{0, 5, 0}, V{0, -1, 0}});
    ASSERT_TRUE(head);
    EXPECT_NEAR(V(head->point).y, 1.8, 1e-4);
}

TYPED_TEST(Walking, IsCalmInAnyCornerAndLeavesIt) {
    for (const double angle : {0.1, 0.5, 0.785, 1.3}) {
        Stage<TypeParam> stage;
        stage.addFloor();
        for (const double side : {-angle, angle}) stage.turnedBlock({20, 4, 0.2}, {6, 2, 0}, {0, 1, 0}, side);
        stage.enter({0, 0, 0.1});
        stage.go({4, 0, 0.1}, 150);
        EXPECT_LT(stage.go({4, 0, 0.1}, 30).longestMove, 1e-5) << angle;
        EXPECT_EQ(stage.characterContacts(stage.hero).size(), 3U);
        const V corner = stage.feet();
        stage.go({-2, 0, 0}, 30);
        EXPECT_TRUE(isNear(stage.feet() - corner, {-1, 0, 0}, 1e-3));
    }
}

TYPED_TEST(Walking, StandsInASteepGrooveWalksAlongItAndJumpsOut) {
    Stage<TypeParam> stage;
    stage.add(extruded<TypeParam>({{-9, 1, 0}, {-0.5, 1, 0}, {0, 0, 0}, {0.5, 1, 0}, {9, 1, 0}}));
    stage.enter({0.1, 2, 0});
    stage.run(60);
    const auto rest = stage.go({}, 30);
    EXPECT_EQ(rest.ticksInTheAir, 0);
    EXPECT_LT(rest.longestMove, 1e-5);
    EXPECT_EQ(stage.go({0, 0, 2}, 30).ticksInTheAir, 0);
    EXPECT_NEAR(stage.feet().z, 1, 1e-3);
    EXPECT_TRUE(stage.jump(stage.hero, 5));
    stage.go({2, 0, 0}, 90);
    EXPECT_NEAR(stage.feet().y, 1, 1e-3);
}

TYPED_TEST(Walking, SettlesInAFunnelAndCanJump) {
    using R = TypeParam;
    std::vector<Vec3<R>> vertices{V{}};
    std::vector<Triangle> triangles;
    for (std::uint32_t i = 0; i < 7; ++i) {
        vertices.push_back(V{2 * std::cos(i * 4 * quarterTurn / 7), 4, -2 * std::sin(i * 4 * quarterTurn / 7)});
        triangles.push_back({0, i + 1, (i + 1) % 7 + 1});
    }
    Stage<R> stage;
    stage.addAs(Motion::Static, {.colliders = {{.shape = CookedShape<R>::mesh(vertices, triangles)}}});
    stage.enter({0.7, 4, 0.3});
    stage.run(120);
    const auto rest = stage.go({1, 0, 0.3}, 60);
    EXPECT_EQ(rest.ticksInTheAir, 0);
    EXPECT_LT(rest.longestMove, 1e-3);
    EXPECT_TRUE(stage.jump(stage.hero, 10));
    EXPECT_GT(stage.go({}, 60).highest, 5);
}

TYPED_TEST(Walking, FreesItselfFromWhatItStartsIn) {
    for (const V size : {V{1, 1, 1}, V{6, 2, 6}, V{0.2, 8, 9}, V{5, 9, 5}}) {
        Stage<TypeParam> stage;
        stage.addFloor();
        stage.block(size, {0, size.y / 2, 0});
        stage.enter({0, -0.2, 0});
        stage.run(60);
        EXPECT_TRUE(stage.grounded());
        EXPECT_GT(stage.feet().y, -1e-3);
        for (const auto& contact : stage.characterContacts(stage.hero)) EXPECT_GE(contact.distance, 0);
    }
}

TYPED_TEST(Walking, PassesOtherLayersAndJumpsUpThroughAOneWayShelf) {
    Stage<TypeParam> stage;
    stage.addFloor();
    BodyDef<TypeParam> fence = stage.box({0.2, 3, 9}, {1, 1.5, 0}), shelf = stage.box({2, 0.1, 2}, {3, 0.95, 0});
    fence.colliders[0].filter.layers = 2;
    shelf.colliders[0].oneWay = V{0, 1, 0};
    stage.addAs(Motion::Static, fence);
    stage.addAs(Motion::Static, shelf);
    stage.enter({}, {.filter = {.mask = 1}});
    stage.go({3, 0, 0}, 60);
    EXPECT_TRUE(isNear(stage.feet(), {3, 0, 0}, 1e-3));
    stage.jump(stage.hero, 5);
    stage.go({}, 90);
    EXPECT_TRUE(isNear(stage.feet(), {3, 1, 0}, 1e-3));
}

TYPED_TEST(Walking, ADisplacementCountsOnceAndStopsAtAThinWall) {
    Stage<TypeParam> stage;
    stage.addFloor();
    stage.block({0.02, 3, 9}, {5, 1.5, 0});
    stage.enter();
    stage.displace(stage.hero, V{1, 0, 0});
    stage.displace(stage.hero, V{0, 0, 0.5});
    stage.run(5);
    EXPECT_TRUE(isNear(stage.feet(), {1, 0, 0.5}, 1e-4));
    stage.displace(stage.hero, V{8, 0, 0});
    stage.run(1);
    EXPECT_NEAR(stage.feet().x, 4.69, 0.002);
}

TYPED_TEST(Walking, WalksAsWellAtTheEdgeOfTheWorld) {
    const V far{1'999'000, 0, -1'999'000};
    Stage<TypeParam> stage;
    stage.block({40, 1, 40}, far - V{0, 0.5, 0});
    stage.block({10, 0.3, 10}, far + V{6, 0.15, 0});
    stage.enter(far);
    EXPECT_EQ(stage.go({3, 0, 0}, 60).ticksInTheAir, 0);
    EXPECT_TRUE(isNear(stage.feet() - far, {3, 0.3, 0}, 1e-3));
}

}  // namespace
}  // namespace samestep::test
