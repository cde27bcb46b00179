// Colliders that come, go and move, those that meet nothing, and the materials of triangles.
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Colliders);

TYPED_TEST(Colliders, AddedMovedAndRemovedGiveTheBodyThatWouldHaveBeenBuiltSo) {
    using R = TypeParam;
    Lab<R> world;
    const BodyId edited = world.add(world.cube());
    EXPECT_EQ(world.addCollider(edited, {.shape = Sphere<R>{}, .position = {2, 0, 0}}), 1U);
    EXPECT_EQ(world.addCollider(edited, {.shape = Capsule<R>{}}), 2U);
    world.setColliderPose(edited, 2, {0, 3, 0});
    world.removeCollider(edited, 0);
    const BodyId built = world.add(
        {.colliders = {{.shape = Sphere<R>{}, .position = {2, 0, 0}}, {.shape = Capsule<R>{}, .position = {0, 3, 0}}}});
    EXPECT_EQ(world.mass(edited), world.mass(built));
    EXPECT_TRUE(isNear(world.centerOfMass(edited), world.centerOfMass(built), 1e-6));
    EXPECT_EQ(world.castRay({{0, 9, 0}, {0, -1, 0}}).value().collider, 1U);
    EXPECT_TRUE(refuses([&] { world.removeCollider(edited, 2); }, ErrorCode::InvalidArgument, "counted from 0"));
}

TYPED_TEST(Colliders, RemovingOneWakesWhatLayOnItAndEndsTheContact) {
    using R = TypeParam;
    Lab<R> world;
    const BodyId shelves = world.addAs(Motion::Static, world.cube({9, 0, 0}));
    world.addCollider(shelves, {.shape = Box<R>{}, .position = {-9, 0, 0}});
    BodyDef<R> def = world.cube({0, 1, 0});
    def.contactEvents = true;
    const BodyId crate = world.add(def);
    world.runFor(2);
    world.removeCollider(shelves, 1);
    world.step();
    ASSERT_EQ(world.events().size(), 1U);
    EXPECT_EQ(world.events()[0].type, EventType::ContactExit);
    EXPECT_LT(world.speed(crate).y, -0.1);
}

TYPED_TEST(Colliders, AHitBoxIsSeenByQueriesAloneAndMovesWithoutWakingItsBody) {
    using R = TypeParam;
    Lab<R> world;
    world.addFloor();
    const BodyId crate = world.add(world.cube({0, 0.5, 0})), walker = world.addCharacter({.position = {5, 0, 0}});
    const R mass = world.mass(crate);
    for (const BodyId body : {crate, walker})
        world.addCollider(body, {.shape = Box<R>{}, .position = {0, -1, 0}, .queryOnly = true});
    world.runFor(2);
    EXPECT_EQ(world.mass(crate), mass);
    for (const BodyId body : {crate, walker}) {
        world.setColliderPose(body, 1, {0, 3, 2});
        const auto hit = world.castRay({world.at(body) + V{0, 3, 9}, {0, 0, -1}});
        EXPECT_EQ(std::pair(hit.value().body, hit->collider), std::pair(body, 1U));
    }
    EXPECT_TRUE(world.isAsleep(crate));
    EXPECT_NEAR(world.at(crate).y, 0.5, 0.01);
    EXPECT_TRUE(
        refuses([&] { world.addCollider(walker, {.shape = Box<R>{}}); }, ErrorCode::InvalidArgument, "character"));
}

TYPED_TEST(Colliders, OneThatDoesNotCollideFallsThroughWhatHasNoLayer) {
    Lab<TypeParam> world;
    world.addFloor();
    const BodyId ghost = world.add(world.cube({0, 0.5, 0}));
    world.setFilter(ghost, 0, {.collides = false});
    world.runFor(1);
    EXPECT_NEAR(world.speed(ghost).y, -g, 0.01);
    EXPECT_FALSE(world.definition(ghost).colliders[0].filter.collides);
}

TYPED_TEST(Colliders, EachTriangleHasItsMaterialForContactsHitsAndEvents) {
    using R = TypeParam;
    Lab<R> world;
    const std::vector<Vec3<R>> corners{{-20, 0, -20}, {20, 0, -20}, {-20, 0, 20}, {20, 0, 20}};
    const auto mesh =
        CookedShape<R>::mesh(corners, std::vector<Triangle>{{1, 2, 3}, {0, 2, 1}}, std::vector<std::uint8_t>{1, 0});
    world.addAs(
        Motion::Static,
        {.scale = {2, 2, 2}, .colliders = {{.shape = mesh, .materials = {{.friction = 0}, {.restitution = R(0.8)}}}}});
    BodyDef<R> def = world.cube({-20, 0.5, -20});
    def.velocity = {3, 0, 0};
    const BodyId puck = world.add(def);
    def = world.ball({20, 5.5, 20});
    def.contactEvents = true;
    const BodyId ball = world.add(def);
    while (world.events().empty()) world.step();
    const Party ground = world.events()[0].a;
    EXPECT_EQ(ground.material, 1U);
    EXPECT_NEAR(world.speed(ball).y, 0.8 * std::sqrt(2 * g * 5), 0.25);
    EXPECT_NEAR(world.speed(puck).x, 3, 1e-3);
    const auto hit = world.castRay({{10, 1, 20}, {0, -1, 0}});
    EXPECT_EQ(std::pair(hit.value().triangle, hit->material), std::pair(ground.triangle, 1U));
    World<R> copy;
    copy.importState(world.exportState());
    EXPECT_EQ(copy.castRay({{10, 1, 20}, {0, -1, 0}}).value().material, 1U);
}

TYPED_TEST(Colliders, AHeightfieldTakesHolesAndNewHeights) {
    using R = TypeParam;
    Lab<R> world;
    const BodyId land =
        world.addAs(Motion::Static, {.colliders = {{.shape = CookedShape<R>::heightfield(std::vector<R>(36), 6, 2)}}});
    const BodyId dropped = world.add(world.ball({2, 0.5, 0})), kept = world.add(world.ball({0, 0.5, 0}));
    world.runFor(2);
    world.editHeightfield(land, 0, {.column = 3, .row = 2, .materials = {hole}});
    world.editHeightfield(land, 0, {.columns = 2, .heights = {3, 3, 3, 3}});
    world.runFor(1);
    EXPECT_LT(world.at(dropped).y, -3);
    EXPECT_NEAR(world.at(kept).y, 0.5, 0.01);
    EXPECT_NEAR(world.castRay({{-4, 9, -4}, {0, -1, 0}}).value().distance.toDouble(), 6, 1e-4);
    EXPECT_TRUE(refuses([&] { world.editHeightfield(land, 0, {.column = 5, .materials = {1}}); },
                        ErrorCode::InvalidArgument, "edge"));
}

}  // namespace
}  // namespace samestep::test
