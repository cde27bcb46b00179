// Colliders that come, go and move, those that meet nothing, and the materials of triangles.
#include "core/src/world/host.hpp"
#include "tests/core/dice.hpp"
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

TYPED_TEST(Colliders, EditingOneTileOfAFloorWakesOnlyWhatLiesOnIt) {
    using R = TypeParam;
    Lab<R> world;
    const BodyId floor = world.add({.motion = Motion::Static});
    std::vector<BodyId> crates;
    for (int tile = 0; tile < 5; ++tile) {
        world.addCollider(floor, {.shape = Box<R>{}, .position = {3 * tile, 0, 0}});
        crates.push_back(world.add(world.cube({3.0 * tile, 1, 0})));
    }
    world.runFor(2);
    world.setFilter(floor, 0, {.collides = false});
    world.setShape(floor, 1, Box<R>{{1, R(0.5), 1}});
    world.setColliderPose(floor, 2, {6, -1, 0});
    world.removeCollider(floor, 3);
    EXPECT_TRUE(world.isAsleep(crates[4]));
    world.runFor(1);
    EXPECT_LT(world.at(crates[0]).y, -3);
    EXPECT_NEAR(world.at(crates[1]).y, 0.75, 0.01);
    EXPECT_NEAR(world.at(crates[2]).y, 0, 0.01);
    EXPECT_LT(world.at(crates[3]).y, -3);
    EXPECT_EQ(world.castRay({{12, -9, 0}, {0, 1, 0}}).value().collider, 3U);
}

template <Number R>
void editAtRandom(World<R>& world, Dice<R>& dice, BodyId body) {
    const std::size_t count = world.definition(body).colliders.size();
    if (count == 0 || dice.oneIn(4)) return static_cast<void>(world.addCollider(body, dice.collider(true)));
    const std::uint32_t collider = dice.below(count);
    switch (dice.below(5)) {
        case 0: return world.removeCollider(body, collider);
        case 1: return world.setShape(body, collider, dice.shape());
        case 2: return world.setMaterial(body, collider, dice.material());
        case 3: return world.setFilter(body, collider, dice.filter());
        default: return world.setColliderPose(body, collider, dice.direction());
    }
}

// An edit mends the caches of one collider, and the second world derives them all from its state.
TYPED_TEST(Colliders, RandomEditsPlayAsInAWorldThatKeepsNoCaches) {
    using R = TypeParam;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const RandomGame<R> game{seed};
        const auto play = [&](World<R>& world, std::uint64_t occasion, const auto& afterEach) {
            Dice<R> dice(game, occasion);
            const std::vector<BodyId> bodies = world.bodies();
            for (int edit = 0; edit < 6; ++edit) {
                editAtRandom(world, dice, bodies[1 + dice.below(bodies.size() - 1)]);
                afterEach();
            }
            world.step();
        };
        Lab<R> edited, forgetful;
        for (Lab<R>* world : {&edited, &forgetful}) {
            Dice<R> dice(game, 0);
            world->addFloor();
            for (int body = 0; body < 9; ++body) world->addAs(static_cast<Motion>(body % 3), dice.body());
        }
        for (std::uint64_t tick = 1; tick <= 40; ++tick) {
            if (tick % 5 == 0) {
                const Snapshot before = edited.save();
                play(edited, 1000 + tick, [] {});
                edited.restore(before);
            }
            play(edited, tick, [] {});
            play(forgetful, tick, [&] { core::Inside::of(forgetful).rebuildCaches(); });
            ASSERT_TRUE(sameState(edited, forgetful)) << "seed " << seed << ", tick " << tick;
        }
        core::Inside::of(edited).validate();
    }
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
