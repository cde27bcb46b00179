// What renderers and debuggers read of a world.
#include "tests/core/random_game.hpp"
#include "tests/core/support.hpp"

#include <map>

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Inspect);

TYPED_TEST(Inspect, ACubeOnTheFloorHasAContactAtEachLowerCorner) {
    Lab<TypeParam> lab;
    const BodyId floor = lab.addFloor(), cube = lab.add(lab.cube({3, 0.5, 0}));
    std::vector<ContactPoint<TypeParam>> points;
    for (const bool asleep : {false, true}) {
        lab.run(asleep ? 60 : 1);
        lab.contactPoints(points);
        ASSERT_EQ(points.size(), 4U);
        for (const ContactPoint<TypeParam>& each : points) {
            EXPECT_EQ(std::tuple(each.a.body, each.b.body, each.asleep), std::tuple(cube, floor, asleep));
            EXPECT_TRUE(isNear(abs(each.point - Vec3<TypeParam>{3, 0, 0}), {0.5, 0, 0.5}, 0.002));
            EXPECT_TRUE(isNear(each.normal, {0, -1, 0}, 1e-4));
        }
    }
}

TYPED_TEST(Inspect, AColliderIsShownScaledAndWhereItIs) {
    Lab<TypeParam> lab;
    BodyDef<TypeParam> def = lab.box({1, 2, 3}, {10, 0, 0});
    def.colliders[0].position = {1, 0, 0};
    def.scale = {2, 2, 2};
    def.rotation = lab.turn({0, 0, 1}, quarterTurn);
    const BodyId body = lab.add(def);
    std::vector<ColliderState<TypeParam>> colliders;
    lab.colliderStates(body, colliders);
    ASSERT_EQ(colliders.size(), 1U);
    EXPECT_TRUE(isNear(std::get<Box<TypeParam>>(colliders[0].shape).size, {2, 4, 6}, 1e-6));
    EXPECT_TRUE(isNear(colliders[0].pose.position, {10, 2, 0}, 1e-6));
    EXPECT_TRUE(isNear(colliders[0].lower, {8, 1, -3}, 1e-6));
    EXPECT_TRUE(isNear(colliders[0].upper, {12, 3, 3}, 1e-6));
    EXPECT_TRUE(isNear(lab.localCenterOfMass(body), {2, 0, 0}, 1e-6));
}

TYPED_TEST(Inspect, AMirrorThatFollowsTheChangesStaysEqualThroughRollbacks) {
    const RandomGame<TypeParam> game{5};
    World<TypeParam> world = game.start();
    ChangeTracker<TypeParam> tracker;
    std::map<std::uint32_t, std::pair<BodyId, Vec3<TypeParam>>> mirror;
    const Snapshot start = world.save();
    for (int tick = 0; tick < 60; ++tick) {
        tick % 25 == 24 ? static_cast<void>(world.restore(start)) : game.advance(world);
        const WorldChanges& changes = tracker.update(world);
        for (const auto* list : {&changes.moved, &changes.edited}) {
            for (const BodyId body : *list) {
                mirror.erase(body.index);
                if (body) mirror[body.index] = {body, world.centerOfMass(body)};
            }
        }
        ASSERT_EQ(mirror.size(), world.bodyCount());
        for (const BodyId body : world.bodies())
            ASSERT_EQ(mirror[body.index], std::pair(body, world.centerOfMass(body)));
    }
    const WorldChanges& idle = tracker.update(world);
    EXPECT_TRUE(idle.moved.empty() && idle.edited.empty() && idle.joints.empty() && !idle.zones && !idle.springs);
}

}  // namespace
}  // namespace samestep::test
