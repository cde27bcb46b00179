// The set of bodies, their handles, and calls that are refused.
#include "tests/core/support.hpp"

#include <limits>

namespace samestep::test {
namespace {

using namespace literals;

TEST(FirstProgram, ABallFallsOnAPlaneAndTheWorldGoesBack) {
    World<Fixed> world;
    world.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
    const BodyId ball = world.add({.position = {0, 3, 0}, .colliders = {{.shape = Sphere<Fixed>{0.5_fx}}}});
    const Hash first = world.hash();

    const auto start = world.save();
    for (int tick = 0; tick < 60; ++tick) world.step();
    EXPECT_NEAR(world.position(ball).y.toDouble(), 0.5, 0.02);
    EXPECT_NE(world.hash(), first);
    world.restore(start);
    EXPECT_EQ(world.position(ball).y, 3);
    EXPECT_EQ(world.hash(), first);
}

SAMESTEP_PATH_SUITE(Bodies);

TYPED_TEST(Bodies, AHandleIsStaleOnceItsBodyIsGoneEvenIfTheSlotIsUsedAgain) {
    Lab<TypeParam> lab;
    const BodyId old = lab.add({.name = "it"}), kept = lab.add({});
    lab.remove(old);
    lab.run(2);
    const BodyId successor = lab.add({.name = "it"});
    ASSERT_EQ(successor.index, old.index);
    EXPECT_EQ(lab.find("it"), successor);
    EXPECT_EQ(lab.bodies(), (std::vector{kept, successor}));
    const Hash before = lab.hash();
    for (const BodyId stale : {old, BodyId{}, BodyId{1000, 1}}) {
        EXPECT_FALSE(lab.contains(stale));
        const std::vector<std::function<void()>> calls{
            [&] { lab.position(stale); },    [&] { lab.name(stale); },         [&] { lab.mass(stale); },
            [&] { lab.definition(stale); },  [&] { lab.remove(stale); },       [&] { lab.applyForce(stale, {}); },
            [&] { lab.setMass(stale, {}); }, [&] { lab.setCcd(stale, true); }, [&] { lab.addPlayer({stale, 1}); },
        };
        for (const auto& call : calls) EXPECT_TRUE(refuses(call, ErrorCode::StaleHandle));
    }
    EXPECT_EQ(lab.hash(), before);
}

TYPED_TEST(Bodies, TheCapacityCountsLivingBodiesAndABatchFitsWholeOrNotAtAll) {
    Lab<TypeParam> lab({.capacity = 3});
    const std::vector<BodyDef<TypeParam>> pair(2);
    const std::vector<BodyId> first = lab.addAll(pair);
    EXPECT_TRUE(refuses([&] { lab.addAll(pair); }, ErrorCode::CapacityExceeded, "room for 3"));
    EXPECT_EQ(lab.bodyCount(), 2U);
    lab.remove(first[0]);
    lab.addAll(pair);
    EXPECT_EQ(lab.bodyCount(), 3U);
    EXPECT_TRUE(refuses([&] { lab.add({}); }, ErrorCode::CapacityExceeded));
}

TYPED_TEST(Bodies, TheUserValueKeepsAllItsBitsAndRollsBack) {
    Lab<TypeParam> lab;
    const BodyId body = lab.add({.userValue = 0xfedcba9876543210});
    const Snapshot before = lab.save();
    lab.setUserValue(body, 7);
    EXPECT_EQ(lab.userValue(body), 7U);
    lab.restore(before);
    EXPECT_EQ(lab.userValue(body), 0xfedcba9876543210);
}

TYPED_TEST(Bodies, ABadDefinitionIsRefusedWithItsPlaceAndTakesItsBatchWithIt) {
    using R = TypeParam;
    const auto of = [](const Shape<R>& shape, const Material<R>& material = {}) {
        return BodyDef<R>{.colliders = {{}, {.shape = shape, .material = material}}};
    };
    const std::vector<std::pair<BodyDef<R>, const char*>> cases{
        {{.name = "taken"}, "[1].name"},
        {{.tag = std::string(limits::nameBytes + 1, 'x')}, "[1].tag"},
        {{.position = {0, limits::position + 1, 0}}, "[1].position: must be from -2000000 to 2000000"},
        {{.rotation = {0, 0, 0, 0}}, "[1].rotation"},
        {{.scale = {1, 0, 1}}, "[1].scale"},
        {{.velocity = {400, 400, 0}}, "[1].velocity: must be at most 500"},
        {{.angularVelocity = {0, 0, -1001}}, "[1].angularVelocity: must be at most 1000"},
        {{.mass = 0}, "[1].mass"},
        {{.mass = limits::mass + 1}, "[1].mass"},
        {{.inertia = Vec3<R>{1, -1, 1}}, "[1].inertia"},
        {{.linearDamping = -1}, "[1].linearDamping"},
        {of(Sphere<R>{-1}), "[1].colliders[1].shape"},
        {of(Box<R>{{1, limits::movingSize + 1, 1}}), "[1].colliders[1].shape"},
        {of(Plane{}), "[1].colliders[1].shape"},
        {of(Box<R>{}, {.restitution = 2}), "[1].colliders[1].material.restitution"},
    };
    Lab<R> lab;
    lab.add({.name = "taken"});
    const Hash before = lab.hash();
    for (const auto& each : cases) {
        const std::vector<BodyDef<R>> batch{{.name = "good"}, each.first};
        EXPECT_TRUE(refuses([&] { lab.addAll(batch); }, ErrorCode::InvalidArgument, each.second));
    }
    EXPECT_EQ(lab.hash(), before);
    EXPECT_FALSE(lab.find("good"));
}

TYPED_TEST(Bodies, ARefusedCallNamesItsCauseAndLeavesTheWorldAsItWas) {
    using R = TypeParam;
    Lab<R> lab;
    const BodyId floor = lab.addFloor(), cube = lab.add(lab.cube({0, 0.5, 0}));
    lab.runFor(1);
    const R huge = R::max();
    const std::vector<std::pair<std::function<void()>, const char*>> cases{
        {[&] { lab.setTickRate(limits::slowestTickRate - 1); }, "from 10 to 1000"},
        {[&] { World<R>({.tickRate = limits::fastestTickRate + 1}); }, "from 10 to 1000"},
        {[&] { World<R>({.capacity = limits::bodies + 1}); }, "capacity"},
        {[&] {
             lab.setGravity({0, -huge, 0});
         },
         "gravity"},
        {[&] {
             lab.applyForce(cube, {huge, huge, huge});
         },
         "force"},
        {[&] {
             lab.applyImpulse(cube, {1, 0, 0}, Vec3<R>{huge, 0, 0});
         },
         "point"},
        {[&] {
             lab.setVelocity(cube, {0, 0, limits::speed + 1});
         },
         "velocity"},
        {[&] {
             lab.teleport(cube, {}, {0, 0, 0, 0});
         },
         "rotation"},
        {[&] { lab.moveTo(cube, {}, {}); }, "kinematic"},
        {[&] { lab.setMotion(floor, Motion::Dynamic); }, "100 m"},
        {[&] { lab.setMass(cube, {.mass = -1}); }, "mass"},
        {[&] { lab.setShape(cube, 0, Plane{}); }, "plane"},
        {[&] { lab.setShape(cube, 1, Box<R>{}); }, "collider"},
        {[&] { lab.setMaterial(cube, 0, {.name = "lead", .density = 0}); }, "density"},
        {[&] { lab.step(std::vector<Input>(limits::players + 1)); }, "16 players"},
        {[&] { lab.step(std::vector<Input>(1, Input(limits::inputBytes + 1))); }, "inputs[0]"},
        {[&] { lab.restore({}); }, "nothing has been saved"},
        {[&] { lab.restore(World<R>().save()); }, "another world"},
    };
    const Hash before = lab.hash();
    for (const auto& [call, words] : cases) {
        EXPECT_TRUE(refuses(call, ErrorCode::InvalidArgument, words));
        EXPECT_EQ(lab.hash(), before) << words;
    }
}

TEST(FloatBodies, WhatIsNotAFiniteNumberIsRefusedWhereverItStands) {
    Lab<Float> lab;
    const Hash before = lab.hash();
    for (const double bad : {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
        BodyDef<Float> def = lab.cube();
        def.mass = 1;
        def.centerOfMass = def.inertia = Vec3<Float>{1, 1, 1};
        Collider<Float>& collider = def.colliders[0];
        int index = 0;
        for (Float* value :
             {&def.position.y, &def.rotation.x, &def.rotation.w, &def.scale.z, &def.velocity.y, &def.angularVelocity.x,
              &*def.mass, &def.centerOfMass->x, &def.inertia->z, &def.gravityFactor, &def.angularDamping,
              &def.surfaceVelocity.z, &collider.position.x, &collider.rotation.y, &collider.oneWay.y,
              &collider.material.friction, &collider.material.density, &std::get<Box<Float>>(collider.shape).size.y}) {
            const Float good = *value;
            *value = bad;
            EXPECT_TRUE(refuses([&] { lab.add(def); }, ErrorCode::InvalidArgument)) << bad << " in value " << index;
            *value = good;
            ++index;
        }
    }
    EXPECT_EQ(lab.hash(), before);
}

}  // namespace
}  // namespace samestep::test
