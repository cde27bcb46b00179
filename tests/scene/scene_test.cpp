#include "tests/scene/refusal.hpp"

#include <samestep/scene.hpp>

namespace samestep {
namespace {

template <class R>
class Scenes : public testing::Test {
protected:
    /// `parts` are top-level keys. There is no gravity, and "ball" is a shape.
    static Scene<R> weightless(const std::string& parts) {
        return Scene<R>(SceneFile::parse(R"({"world": {"gravity": [0, 0, 0]},
            "shapes": {"ball": {"type": "sphere", "radius": 0.5}}, )" +
                                         parts + "}"));
    }

    static void runTo(Tick tick, const Scene<R>& scene, World<R>& world) {
        while (world.tick() < tick) {
            scene.applyCommands(world);
            world.step();
        }
    }

    static std::string namesIn(const QueryAnswer<R>& answer, const World<R>& world) {
        std::string names;
        for (const Hit<R>& hit : answer.hits) names += world.name(hit.body) + " ";
        return names;
    }
};
using Paths = testing::Types<Fixed, Float>;
TYPED_TEST_SUITE(Scenes, Paths);

const std::string crates = R"("bodies": [{"name": "crate", "mass": 2, "colliders": [{"shape": "ball"}],
    "instances": [{}, {"position": [0, 0, 5]}, {"position": [0, 0, 10]}]}])";

TEST(SceneFile, SaysHowItIsMeantToRun) {
    const SceneFile plain = SceneFile::parse(R"({"bodies": []})");
    EXPECT_EQ(plain.ticks(), 600);
    EXPECT_EQ(plain.path(), NumberPath::Fixed);
    const SceneFile given = SceneFile::parse(R"({"ticks": 30.0, "world": {"math": "FLOAT"}, "bodies": []})");
    EXPECT_EQ(given.ticks(), 30);
    EXPECT_EQ(given.path(), NumberPath::Float);
}

TYPED_TEST(Scenes, MakeTheSameWorldAsTheLibraryCalls) {
    using R = TypeParam;
    const Scene<R> scene(SceneFile::parse(R"({
        "bodies": [{
            "name": "a", "tag": "t", "position": [1, 2, 3], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2],
            "velocity": [4, 0, 6], "angularVelocity": [7, 0, 9], "mass": 10, "centerOfMass": [0.25, 0, 0],
            "inertia": [2, 3, 4], "gravityFactor": 0.5, "linearDamping": 0.25, "angularDamping": 0.75,
            "lockRotation": ["Y"], "lockTranslation": ["y"], "surfaceVelocity": [1, 0, 0],
            "surfaceAngularVelocity": [0, 2, 0], "ccd": true, "contactEvents": true, "userValue": 9007199254740993,
            "layer": "B", "group": 3,
            "colliders": [
                {"shape": {"type": "Capsule", "radius": 0.5, "height": 2}, "material": "felt", "oneWay": [0, 1, 0]},
                {"shape": {"type": "box", "size": [1, 2, 3]}, "position": [0, 1, 0], "rotation": [1, 0, 0, 0],
                 "material": "steel", "trigger": true, "layer": ["A", "B"], "mask": "A",
                 "messages": [{"when": "triggerExit", "target": "door", "text": "shut", "onlyTag": "hero"}]}]},
            {"motion": "kinematic", "enabled": false, "colliders": [{"shape": {"type": "cylinder", "radius": 1, "height": 3}}]},
            {"startAsleep": true, "colliders": [{"shape": {"type": "sphere", "radius": 2}}]}],
        "players": [{"body": "a", "force": 40}],
        "materials": {"felt": {"friction": 0.25, "staticFriction": 0.75, "restitution": 0.5, "rollingResistance": 0.125,
                               "density": 300, "frictionCombine": "mean", "restitutionCombine": "min"}},
        "materialPairs": [{"first": "felt", "second": "steel", "restitution": 1}],
        "collisionLayers": {"layers": ["A", "B"], "matrix": [[true, false], [false, true]]},
        "world": {"tickRate": 30, "gravity": [0, -2, 1], "sleep": false, "capacity": 5}})"));

    World<R> world({.tickRate = 30, .gravity = {0, -2, 1}, .sleep = false, .capacity = 5});
    world.setLayers({{"A", "B"}, {{true, false}, {false, true}}});
    world.setMaterialPair({.first = "felt", .second = "steel", .restitution = R(1)});
    const Material<R> felt{"felt", R(0.25), R(0.75), R(0.5), R(0.125), 300, Combine::Mean, Combine::Min};
    const Collider<R> solid{
        .shape = Capsule<R>{R(0.5), 2}, .material = felt, .filter = {.layers = 2, .group = 3}, .oneWay = {0, 1, 0}};
    const Collider<R> trigger{.shape = Box<R>{{1, 2, 3}},
                              .position = {0, 1, 0},
                              .rotation = {1, 0, 0, 0},
                              .material = *stockMaterial<R>("steel"),
                              .filter = {3, 1, 3},
                              .trigger = true,
                              .messages = {{EventType::TriggerExit, "door", "shut", "hero"}}};
    const BodyId body = world.add({.name = "a",
                                   .tag = "t",
                                   .position = {1, 2, 3},
                                   .rotation = {0, 1, 0, 0},
                                   .scale = {2, 2, 2},
                                   .velocity = {4, 0, 6},
                                   .angularVelocity = {7, 0, 9},
                                   .colliders = {solid, trigger},
                                   .mass = R(10),
                                   .centerOfMass = Vec3<R>{R(0.25), 0, 0},
                                   .inertia = Vec3<R>{2, 3, 4},
                                   .gravityFactor = R(0.5),
                                   .linearDamping = R(0.25),
                                   .angularDamping = R(0.75),
                                   .lockRotation = {.y = true},
                                   .lockTranslation = {.y = true},
                                   .surfaceVelocity = {1, 0, 0},
                                   .surfaceAngularVelocity = {0, 2, 0},
                                   .ccd = true,
                                   .contactEvents = true,
                                   .userValue = 9007199254740993});
    world.add({.motion = Motion::Kinematic, .colliders = {{.shape = Cylinder<R>{1, 3}}}, .enabled = false});
    world.add({.colliders = {{.shape = Sphere<R>{2}}}, .startAsleep = true});
    world.addPlayer({body, 40});
    EXPECT_EQ(scene.makeWorld().hash(), world.hash());
}

TYPED_TEST(Scenes, CommandsAreTheLibraryCallsOfTheirNames) {
    using R = TypeParam;
    using V = Vec3<R>;
    using Call = void (*)(World<R>&, BodyId);
#define CALL(...) [](World<R>& w, [[maybe_unused]] BodyId b) { w.__VA_ARGS__; }
    const std::pair<std::string, Call> cases[] = {
        {R"("impulse", "body": "b", "impulse": [1, 2, 3], "point": [0, 1, 0])",
         CALL(applyImpulse(b, {1, 2, 3}, V{0, 1, 0}))},
        {R"("force", "body": "b", "force": [1, 2, 3])", CALL(applyForce(b, {1, 2, 3}))},
        {R"("torque", "body": "b", "torque": [1, 2, 3])", CALL(applyTorque(b, {1, 2, 3}))},
        {R"("angularImpulse", "body": "b", "impulse": [1, 2, 3])", CALL(applyAngularImpulse(b, {1, 2, 3}))},
        {R"("setVelocity", "body": "b", "velocity": [1, 2, 3])", CALL(setVelocity(b, {1, 2, 3}))},
        {R"("setVelocity", "body": "b", "angularVelocity": [1, 2, 3])", CALL(setAngularVelocity(b, {1, 2, 3}))},
        {R"("teleport", "body": "b", "position": [1, 2, 3])", CALL(teleport(b, {1, 2, 3}, {0, 1, 0, 0}))},
        {R"("moveTo", "body": "lift", "position": [9, 1, 0])", CALL(moveTo(w.find("lift"), {9, 1, 0}, {}))},
        {R"("wake", "body": "sleeper")", CALL(wake(w.find("sleeper")))},
        {R"("sleep", "body": "b")", CALL(sleep(b))},
        {R"("remove", "body": "b")", CALL(remove(b))},
        {R"("spawn", "body": {"colliders": [{"shape": "ball"}]})", CALL(add({.colliders = {{.shape = Sphere<R>{}}}}))},
        {R"("setMotion", "body": "b", "motion": "static")", CALL(setMotion(b, Motion::Static))},
        {R"("setEnabled", "body": "b", "enabled": false)", CALL(setEnabled(b, false))},
        {R"("setMass", "body": "b", "mass": 9, "inertia": [1, 2, 2])", CALL(setMass(b, {R(9), {}, V{1, 2, 2}}))},
        {R"("setLocks", "body": "b", "lockTranslation": ["z"])", CALL(setLocks(b, {}, {.z = true}))},
        {R"("setGravityFactor", "body": "b", "gravityFactor": 2)", CALL(setGravityFactor(b, 2))},
        {R"("setDamping", "body": "b", "linearDamping": 1, "angularDamping": 2)", CALL(setDamping(b, 1, 2))},
        {R"("setSurfaceVelocity", "body": "b", "surfaceVelocity": [1, 2, 3])", CALL(setSurfaceVelocity(b, {1, 2, 3}))},
        {R"("setCcd", "body": "b", "ccd": true)", CALL(setCcd(b, true))},
        {R"("setContactEvents", "body": "b", "contactEvents": true)", CALL(setContactEvents(b, true))},
        {R"("setUserValue", "body": "b", "userValue": 5)", CALL(setUserValue(b, 5))},
        {R"("setShape", "body": "b", "collider": 1, "shape": {"type": "sphere", "radius": 1})",
         CALL(setShape(b, 1, Sphere<R>{1}))},
        {R"("setMaterial", "body": "b", "material": {"friction": 2})", CALL(setMaterial(b, 0, {.friction = 2}))},
        {R"("setFilter", "body": "b", "layer": "A", "mask": [], "group": 4)", CALL(setFilter(b, 0, {1, 0, 4}))},
        {R"("setGravity", "gravity": [1, 2, 3])", CALL(setGravity({1, 2, 3}))},
        {R"("setTickRate", "tickRate": 100)", CALL(setTickRate(100))},
        {R"("setLayerMatrix", "matrix": [[false]])", CALL(setLayers({{"A"}, {std::vector{false}}}))},
        {R"("setMaterialPair", "first": "ice", "second": "wood", "friction": 2)",
         CALL(setMaterialPair({"ice", "wood", R(2)}))},
    };
#undef CALL
    const std::string level = R"("collisionLayers": {"layers": ["A"]}, "bodies": [
        {"name": "b", "rotation": [0, 1, 0, 0], "velocity": [1, 0, 0], "colliders": [{"shape": "ball"}, {"shape": "ball"}]},
        {"name": "lift", "motion": "kinematic", "position": [9, 0, 0], "colliders": [{"shape": "ball"}]},
        {"name": "sleeper", "startAsleep": true, "position": [-9, 0, 0], "colliders": [{"shape": "ball"}]}])";
    for (const auto& test : cases) {
        const Scene<R> scene = this->weightless(level + R"(, "commands": [{"tick": 0, "type": )" + test.first + "}]");
        World<R> scripted = scene.makeWorld(), called = this->weightless(level).makeWorld();
        const Hash start = called.hash();
        EXPECT_EQ(scripted.hash(), start) << "the dry run left a mark: " << test.first;
        scene.applyCommands(scripted);
        test.second(called, called.find("b"));
        EXPECT_EQ(scripted.hash(), called.hash()) << test.first;
        EXPECT_NE(scripted.hash(), start) << test.first;
    }
}

TYPED_TEST(Scenes, CommandsGoByTickAndThenByTheirPlaceInTheFile) {
    const auto scene = this->weightless(crates + R"(, "commands": [
        {"tick": 2, "type": "setVelocity", "body": "crate[0]", "velocity": [10, 0, 0]},
        {"tick": 1, "type": "setVelocity", "body": "crate[0]", "velocity": [5, 0, 0]},
        {"tick": 2, "type": "impulse", "body": "crate[0]", "impulse": [2, 0, 0]}])");
    auto world = scene.makeWorld();
    for (const double speed : {0, 5, 11, 11}) {
        this->runTo(world.tick() + 1, scene, world);
        EXPECT_NEAR(world.velocity(world.find("crate[0]")).x.toDouble(), speed, 1e-4);
    }
}

TYPED_TEST(Scenes, ACommandReachesTheInstancesThatRemain) {
    const auto scene = this->weightless(crates + R"(, "commands": [
        {"tick": 0, "type": "remove", "body": "crate[0]"},
        {"tick": 1, "type": "impulse", "body": "crate[0]", "impulse": [100, 0, 0]},
        {"tick": 1, "type": "impulse", "body": "crate", "impulse": [2, 0, 0]},
        {"tick": 1, "type": "impulse", "body": "crate[2]", "impulse": [4, 0, 0]}])");
    auto world = scene.makeWorld();
    this->runTo(2, scene, world);
    EXPECT_EQ(world.bodyCount(), 2U);
    EXPECT_NEAR(world.velocity(world.find("crate[1]")).x.toDouble(), 1, 1e-4);
    EXPECT_NEAR(world.velocity(world.find("crate[2]")).x.toDouble(), 3, 1e-4);
}

TYPED_TEST(Scenes, ACommandThatComesBeforeItsBodyIsSkippedWithAWarning) {
    const auto scene = this->weightless(R"("bodies": [], "commands": [
        {"tick": 1, "type": "remove", "body": "late"},
        {"tick": 2, "type": "spawn", "body": {"name": "late", "colliders": [{"shape": "ball"}]}}])");
    std::string warnings;
    auto world = scene.makeWorld({.warn = [&](const std::string& warning) { warnings += warning; }});
    EXPECT_TRUE(
        says(warnings, R"(commands[0].body: the command does nothing, because "late" is not spawned until tick 2)"));
    this->runTo(3, scene, world);
    EXPECT_TRUE(world.find("late"));
}

TYPED_TEST(Scenes, TheScriptStaysRightUnderRollbackAndInAnotherWorld) {
    const Scene<TypeParam> scene(SceneFile::load(SAMESTEP_SOURCE_DIR "/tests/platforms/corpus/every_command.json"));
    auto straight = scene.makeWorld(), rolled = scene.makeWorld();
    for (Tick tick = 20; tick <= 200; tick += 20) {
        const Snapshot earlier = rolled.save();
        this->runTo(tick + 15, scene, rolled);
        rolled.restore(earlier);
        this->runTo(tick, scene, rolled);

        World<TypeParam> imported;
        imported.importState(straight.exportState());
        this->runTo(tick, scene, imported);
        this->runTo(tick, scene, straight);
        ASSERT_EQ(rolled.hash(), straight.hash()) << tick;
        ASSERT_EQ(imported.hash(), straight.hash()) << tick;
    }
}

TYPED_TEST(Scenes, QueriesAreAnsweredAtTheirTick) {
    const auto scene = this->weightless(crates + R"(, "queries": [
        {"name": "later", "tick": 1, "type": "point", "position": [0, 0, 5]},
        {"name": "first", "type": "ray", "origin": [0, 0, 20], "direction": [0, 0, -3]},
        {"name": "all", "type": "ray", "origin": [0, 0, 20], "direction": [0, 0, -1], "all": true, "ignore": ["crate[1]"]},
        {"name": "none", "type": "overlap", "shape": "ball", "ignore": ["crate"]},
        {"name": "cast", "type": "shapeCast", "shape": "ball", "position": [4, 0, 5], "direction": [-1, 0, 0]},
        {"name": "near", "type": "closestPoints", "shape": "ball", "position": [0, 0, 8], "maxDistance": 3}])");
    auto world = scene.makeWorld();
    const auto answers = scene.answerQueries(world);
    std::string found;
    for (const auto& answer : answers) found += answer.name + ": " + this->namesIn(answer, world);
    ASSERT_EQ(found, "first: crate[2] all: crate[2] crate[0] none: cast: crate[1] near: crate[2] crate[1] ");
    EXPECT_NEAR(answers[0].hits[0].distance.toDouble(), 9.5, 1e-4);
    EXPECT_NEAR(answers[3].hits[0].distance.toDouble(), 3, 1e-2);
    EXPECT_NEAR(answers[4].hits[1].distance.toDouble(), 2, 1e-4);
    world.step();
    EXPECT_EQ(this->namesIn(scene.answerQueries(world).at(0), world), "crate[1] ");
}

TYPED_TEST(Scenes, AQueryHasRoomForEveryHit) {
    std::string instances;
    for (int i = 0; i < 300; ++i) instances += R"({"position": [)" + std::to_string(2 * i + 2) + ", 0, 0]},";
    const auto scene = this->weightless(
        R"("bodies": [{"colliders": [{"shape": "ball"}], "instances": [)" + instances +
        R"(]}], "queries": [{"name": "q", "type": "ray", "origin": [0, 0, 0], "direction": [1, 0, 0], "all": true}])");
    EXPECT_EQ(scene.answerQueries(scene.makeWorld()).at(0).hits.size(), 300U);
}

}  // namespace
}  // namespace samestep
