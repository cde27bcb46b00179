#include "tests/characters/stage.hpp"

namespace samestep::test {
namespace {

enum Bones : std::uint32_t { Root, Hips, Chest, Head, Crown, Collar, Arm, Forearm, Hand, Thigh, Shin, Foot };

/// It stands with its arms out. The bones of its right side come after those that have names above.
template <Number R>
std::vector<Bone<R>> figure() {
    std::vector<Bone<R>> bones;
    const auto add = [&](const std::string& name, std::uint32_t parent, V offset, Quat<R> rotation = {}) {
        bones.push_back({name, parent, {offset, rotation}});
        return static_cast<std::uint32_t>(bones.size() - 1);
    };
    add("root", noBone, {});
    add("hips", Root, {0, 1, 0});
    add("chest", Hips, {0, 0.25, 0});
    add("crown", add("head", Chest, {0, 0.3, 0}), {0, 0.25, 0});
    for (const double side : {1.0, -1.0}) {
        const std::string suffix = side > 0 ? "L" : "R";
        const auto collar =
            add("collar" + suffix, Chest, {0.14 * side, 0.22, 0}, Lab<R>::turn({0, 0, 1}, -side * quarterTurn));
        const auto arm = add("arm" + suffix, collar, {0, 0.04, 0});
        add("hand" + suffix, add("forearm" + suffix, arm, {0, 0.3, 0}), {0, 0.3, 0});
        const auto thigh = add("thigh" + suffix, Hips, {0.06 * side, -0.1, 0});
        add("foot" + suffix, add("shin" + suffix, thigh, {0, -0.45, 0}), {0, -0.45, 0});
    }
    return bones;
}

/// With a hinge for its left knee.
template <Number R>
RagdollDef<R> doll() {
    RagdollDef<R> def = generateRagdoll(figure<R>(), {.without = {"root"}});
    for (RagdollPart<R>& part : def.parts) {
        if (part.bone == Shin) part.joint = {.type = JointType::Hinge, .limits = Range<R>{0, R(2.4)}};
    }
    return def;
}

template <Number R>
std::vector<Transform<R>> kneeling() {
    std::vector<Transform<R>> pose;
    for (const Bone<R>& bone : figure<R>()) pose.push_back(bone.bind);
    pose[Shin].rotation = Lab<R>::turn({1, 0, 0}, 1.5);
    pose[Thigh].rotation = Lab<R>::turn({1, 0, 0}, -0.6);
    pose[Arm].rotation = Lab<R>::turn({1, 0.3, 1}, 0.5);
    pose[Hand].rotation = Lab<R>::turn({0, 1, 0}, 1);
    return pose;
}

template <Number R>
testing::AssertionResult samePose(const std::vector<Transform<R>>& actual, const std::vector<Transform<R>>& expected,
                                  double tolerance) {
    for (std::size_t bone = 0; bone < expected.size(); ++bone) {
        const double turn = V(toRotationVector(actual[bone].rotation * inverse(expected[bone].rotation))).length();
        const double shift = V(actual[bone].position - expected[bone].position).length();
        if (std::max(turn, shift) > tolerance)
            return testing::AssertionFailure() << "bone " << bone << " is off by " << turn << " rad, " << shift << " m";
    }
    return testing::AssertionSuccess();
}

V skinned(const SkinningMatrix& m, V v) {
    return V{m[0], m[1], m[2]} * v.x + V{m[4], m[5], m[6]} * v.y + V{m[8], m[9], m[10]} * v.z + V{m[12], m[13], m[14]};
}

SAMESTEP_PATH_SUITE(Ragdolls);

TYPED_TEST(Ragdolls, AGeneratedOneHasItsMassAndNoBodyForShortOrEndBones) {
    Lab<TypeParam> world;
    const auto ragdoll = RagdollModel(doll<TypeParam>()).spawn(world, {.name = "bob"});
    double mass = 0;
    for (const BodyId body : ragdoll.bodies) mass += world.mass(body).toDouble();
    EXPECT_NEAR(mass, 70, 1e-5);
    EXPECT_EQ(ragdoll.bodies.size(), 11U);
    for (const char* name : {"bob/root", "bob/collarL", "bob/handR"}) EXPECT_FALSE(world.find(name)) << name;
    EXPECT_TRUE(isNear(world.centerOfMass(world.find("bob/forearmL")), {0.63, 1.47, 0}, 1e-6));
}

// Its thighs overlap, and would spring apart if they met.
TYPED_TEST(Ragdolls, KeepsThePoseThatItIsSpawnedIn) {
    using R = TypeParam;
    Lab<R> world(weightless<R>);
    const RagdollModel<R> model(doll<R>());
    std::vector<Transform<R>> pose = kneeling<R>();
    pose[Collar].rotation = world.turn({0, 0, 1}, -1.2);
    pose[Forearm].position = V{0, 0.35, 0};
    const Transform<R> root{V{5, 2, -3}, world.turn({1, 2, 3}, 1)};
    const Ragdoll<R> ragdoll = model.spawn(world, {.root = root, .pose = pose});
    world.run(30);
    EXPECT_TRUE(samePose(model.pose(world, ragdoll), pose, 1e-3));
    EXPECT_TRUE(samePose<R>({model.root(world, ragdoll)}, {root}, 1e-3));
}

TYPED_TEST(Ragdolls, SkinningMatricesMoveTheSkinWithBonesThatHaveNoBody) {
    using R = TypeParam;
    Lab<R> world;
    const RagdollModel<R> model(doll<R>());
    const Ragdoll<R> ragdoll = model.spawn(world, {.name = "bob", .root = {V{9, 0, 0}}});
    const V hand{0.78, 1.47, 0};
    EXPECT_TRUE(isNear(skinned(model.skinningMatrices(world, ragdoll)[Hand], hand), hand, 1e-5));
    const BodyId forearm = world.find("bob/forearmL");
    world.applyImpulse(forearm, V{0, 20, 30});
    world.run(20);
    const Vec3<R> inModel = skinned(model.skinningMatrices(world, ragdoll)[Hand], hand);
    EXPECT_GT((V(inModel) - hand).length(), 0.05);
    EXPECT_TRUE(
        isNear(model.root(world, ragdoll) * inModel, world.at(forearm) + world.axis(forearm, {0, 0.3, 0}), 1e-4));
}

TYPED_TEST(Ragdolls, TakesItsVelocitiesFromTheAnimation) {
    using R = TypeParam;
    Lab<R> world;
    const std::vector<Transform<R>> now = kneeling<R>();
    std::vector<Transform<R>> before = now;
    before[Shin].rotation = world.turn({1, 0, 0}, 1.45);
    RagdollModel(doll<R>()).spawn(world, {.name = "bob", .pose = now, .previousPose = before, .velocity = V{2, 0, 0}});
    EXPECT_TRUE(isNear(world.speed(world.find("bob/head")), {2, 0, 0}, 1e-5));
    const BodyId shin = world.find("bob/shinL");
    EXPECT_TRUE(isNear(world.spin(shin), {3, 0, 0}, 1e-5));
    EXPECT_TRUE(isNear(world.velocityAt(shin, world.position(shin)), {2, 0, 0}, 0.02));
}

TYPED_TEST(Ragdolls, MotorsTakeItToAPoseUntilItIsRelaxed) {
    using R = TypeParam;
    Lab<R> world(weightless<R>);
    const RagdollModel<R> model(doll<R>());
    const Ragdoll<R> ragdoll = model.spawn(world, {.name = "bob", .root = {{}, world.turn({1, 0, 1}, 2)}});
    std::vector<Transform<R>> pose = kneeling<R>();
    pose[Hand].rotation = {};
    model.drive(world, ragdoll, pose);
    world.run(180);
    EXPECT_TRUE(samePose(model.pose(world, ragdoll), pose, 0.05));
    model.relax(world, ragdoll);
    world.applyImpulse(world.find("bob/shinL"), world.axis(world.find("bob/shinL"), {0, 0, 8}));
    world.run(60);
    EXPECT_FALSE(samePose(model.pose(world, ragdoll), pose, 0.2));
}

TYPED_TEST(Ragdolls, TumblesDownStairsInOnePieceAndRollsBack) {
    using R = TypeParam;
    Lab<R> world;
    Ragdoll<R> ragdoll;
    world.gameState().add("ragdoll", ragdoll);
    world.add(extruded<R>(stairs(10, 0.25, 0.25)));
    const RagdollModel<R> model(doll<R>());
    const Snapshot empty = world.save();
    const auto tumble = [&] {
        const Transform<R> root{V{3.3, 2.55, 0}, world.turn({0, 1, 0}, 1)};
        ragdoll = model.spawn(world, {.root = root, .velocity = V{-2, 0, 0}});
        double widest = 0;
        for (int tick = 0; tick < 600; ++tick) {
            world.step();
            for (const JointId joint : ragdoll.joints) {
                if (joint) widest = std::max(widest, V(world.jointState(joint).relative.position).length());
            }
        }
        return widest;
    };
    EXPECT_LT(tumble(), 0.05);
    for (const BodyId body : ragdoll.bodies) {
        const V center = world.centerOfMass(body);
        EXPECT_GT(center.y, std::max(center.x - 1, 0.0));
        EXPECT_LT(center.y, 1.8);
        EXPECT_LT(world.speed(body).length(), 0.05);
    }
    const Hash end = world.hash();
    world.restore(empty);
    EXPECT_TRUE(ragdoll.bodies.empty());
    tumble();
    EXPECT_EQ(world.hash(), end);
    model.remove(world, ragdoll);
    EXPECT_EQ(world.bodyCount(), 1U);
    EXPECT_TRUE(world.joints().empty());
}

TYPED_TEST(Ragdolls, ABadDefinitionIsRefusedByName) {
    using R = TypeParam;
    const auto refusedWith = [](const std::function<void(RagdollDef<R>&)>& spoil, const char* words) {
        RagdollDef<R> def = doll<R>();
        spoil(def);
        return refuses([&] { RagdollModel<R>{def}; }, ErrorCode::InvalidArgument, words);
    };
    EXPECT_TRUE(refusedWith([](auto& def) { def.skeleton[Thigh].parent = Shin; }, "cycle: 'thighL' -> 'shinL'"));
    EXPECT_TRUE(refusedWith([](auto& def) { def.skeleton[Head].parent = 99; }, "parent of 'head'"));
    EXPECT_TRUE(refusedWith([](auto& def) { def.skeleton[Head].name = "hips"; }, "called 'hips'"));
    EXPECT_TRUE(refusedWith([](auto& def) { def.skeleton[Head].bind.rotation.w = 0; }, "skeleton[3].bind.rotation"));
    EXPECT_TRUE(refusedWith([](auto& def) { def.parts[1].bone = Hips; }, "'hips' has a part"));
    EXPECT_TRUE(refusedWith([](auto& def) { def.parts.erase(def.parts.begin()); }, "nothing joins"));
    EXPECT_TRUE(refusedWith([](auto& def) { def.parts[1].joint.axis = {}; }, "bone 'chest'"));
    EXPECT_TRUE(refusedWith([](auto& def) { def.parts[1].body.mass = -1; }, "parts[1].body.mass"));
    EXPECT_TRUE(refusedWith([](auto& def) { def.parts[1].joint.twistLimits = {1, -1}; }, "parts[1].joint.twistLimits"));
    EXPECT_TRUE(
        refuses([] { generateRagdoll(figure<R>(), {.without = {"tail"}}); }, ErrorCode::InvalidArgument, "tail"));
}

TYPED_TEST(Ragdolls, ASpawnThatIsRefusedAddsNothing) {
    using R = TypeParam;
    Lab<R> world({.capacity = 15});
    const RagdollModel<R> model(doll<R>());
    model.spawn(world, {.name = "bob"});
    const Hash before = world.hash();
    const std::vector<Transform<R>> stump(3);
    EXPECT_TRUE(refuses([&] { model.spawn(world, {.name = "bob"}); }, ErrorCode::InvalidArgument, "bob/hips"));
    EXPECT_TRUE(refuses([&] { model.spawn(world, {.pose = stump}); }, ErrorCode::InvalidArgument, "3 transforms"));
    EXPECT_TRUE(refuses([&] { model.spawn(world); }, ErrorCode::CapacityExceeded));
    EXPECT_TRUE(refuses([&] { model.root(world, {}); }, ErrorCode::InvalidArgument, "not spawned"));
    EXPECT_EQ(world.hash(), before);
}

}  // namespace
}  // namespace samestep::test
