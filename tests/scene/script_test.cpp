// What the check before the first step lets through, and what happens when a command's tick comes.
#include "tests/scene/refusal.hpp"

#include <samestep/scene.hpp>

#include <ctime>

namespace samestep {
namespace {

template <Number R>
struct Played {
    /// `parts` are top-level keys. "cube" is a shape, and "china" a material that breaks.
    explicit Played(const std::string& parts)
        : scene(SceneFile::parse(R"({"shapes": {"cube": {"type": "box", "size": [1, 1, 1]}},
                                     "materials": {"china": {"strength": 1}}, )" +
                                     parts + "}",
                                 "f")),
          world(scene.makeWorld({.warn = [this](const std::string& warning) { warnings += warning + '\n'; }})) {}

    Played& runTo(Tick tick) {
        for (; world.tick() < tick; world.step()) scene.applyCommands(world);
        return *this;
    }

    std::string warnings;
    Scene<R> scene;
    World<R> world;
};

template <class R>
using Script = testing::Test;
using Paths = testing::Types<Fixed, Float>;
TYPED_TEST_SUITE(Script, Paths);

const std::string ground = R"({"motion": "static", "colliders": [{"shape": {"type": "plane"}}]})";
const std::string vase =
    R"({"name": "vase", "position": [0, 1, 0], "velocity": [0, -10, 0], "colliders": [{"shape": "cube", "material": "china"}]})";
const std::string brittle =
    R"("capabilities": {"damage": true, "breakage": true}, "bodies": [)" + ground + ", " + vase + "], ";
/// It moves 8 m in a tick.
const std::string rocket = R"("world": {"gravity": [0, 0, 0]},
    "bodies": [{"name": "rocket", "position": [0, 0, -600], "velocity": [0, 0, 480], "colliders": [{"shape": "cube"}]}], )";

TYPED_TEST(Script, ACappedFountainMayPourMoreThanALiquidHolds) {
    std::string pours;
    for (int tick = 0; tick < 700; ++tick)
        pours += R"({"type": "pour", "soft": "w", "size": [1, 0.1, 1], "tick": )" + std::to_string(tick) + "},";
    const std::string fountain =
        R"("bodies": [], "capabilities": {"liquids": {"maxParticles": 150}}, "liquids": [{"name": "w"}], "commands": [)" +
        pours;
    Played<TypeParam> played(fountain + "]");
    EXPECT_EQ(played.runTo(5).warnings, "");
    EXPECT_EQ(played.world.softState(played.world.findSoft("w")).particles, 150U);
    EXPECT_TRUE(says(refusalOf([&] {
                         Played<TypeParam>{fountain +
                                           R"({"tick": 900, "type": "pour", "soft": "w", "size": [9, 9, 9]}])"};
                     }),
                     "commands[700]: there can be 65536 particles"));
}

TYPED_TEST(Script, ABrokenBodyAndItsJointCanBeAddedAgain) {
    Played<TypeParam> played(brittle + R"("joints": [{"name": "rail", "type": "sixDof", "body": "vase"}], "commands": [
        {"tick": 30, "type": "spawn", "body": {"name": "vase", "position": [9, 9, 0], "colliders": [{"shape": "cube"}, {"shape": "cube"}]}},
        {"tick": 30, "type": "addJoint", "joint": {"name": "rail", "type": "hinge", "body": "vase"}},
        {"tick": 31, "type": "setFilter", "body": "vase", "collider": 1, "group": 7}])");
    EXPECT_EQ(played.runTo(32).warnings, "");
    EXPECT_EQ(played.world.definition(played.world.find("vase")).colliders.at(1).filter.group, 7U);
    EXPECT_TRUE(played.world.findJoint("rail"));
}

TYPED_TEST(Script, ASpawnWhoseNameIsStillTakenIsSkippedWithAWarning) {
    Played<TypeParam> played(brittle + R"("commands": [{"tick": 1, "type": "spawn", "body": )" + vase + "}]");
    EXPECT_TRUE(
        says(played.runTo(2).warnings, "commands[0].body.name: the command is skipped at tick 1: there is already"));
    EXPECT_EQ(played.world.bodyCount(), 2U);
}

TYPED_TEST(Script, WhatIsWrongWhateverBreaksIsStillRefused) {
    for (const char* command : {R"("type": "spawn", "body": {"name": "vase", "mass": -1})",
                                R"("type": "impulse", "body": "vase", "impulse": [2e9, 0, 0])",
                                R"("type": "addJoint", "joint": {"type": "hinge", "body": "vase", "limits": [2, 1]})",
                                R"("type": "addRope", "rope": {"points": [[0, 0, 0], [1, 0, 0]]})"}) {
        EXPECT_TRUE(
            says(refusalOf([&] { Played<TypeParam>{brittle + R"("commands": [{"tick": 600, )" + command + "}]"}; }),
                 "commands[0]"));
    }
}

TYPED_TEST(Script, AJointIsInReachOrNotByWhereItsBodyIsAtItsTick) {
    const auto jointAt = [](Tick tick, int z) {
        return R"("commands": [{"type": "addJoint", "joint": {"name": "j", "type": "sixDof", "body": "rocket", "anchor": [0, 0, )" +
               std::to_string(z) + R"(]}, "tick": )" + std::to_string(tick) + "}]";
    };
    Played<TypeParam> arrived(rocket + jointAt(75, 0)), gone(rocket + jointAt(75, -600));
    EXPECT_EQ(arrived.runTo(76).warnings, "");
    EXPECT_TRUE(arrived.world.findJoint("j"));
    EXPECT_TRUE(says(gone.runTo(76).warnings, "commands[0].joint.anchor: the command is skipped at tick 75"));
    EXPECT_FALSE(gone.world.findJoint("j"));
    EXPECT_TRUE(says(refusalOf([&] { Played<TypeParam>{rocket + jointAt(0, 0)}; }), "commands[0].joint.anchor"));
}

TYPED_TEST(Script, ALevelThatIsSkippedLeavesNothingBehind) {
    Played<TypeParam> played(rocket + R"("commands": [{"tick": 75, "type": "loadLevel", "name": "dock", "level": {
        "bodies": [{"name": "mast"}], "joints": [{"type": "point", "body": "rocket", "anchor": [0, 0, -600]}]}}])");
    Played<TypeParam> plain(rocket + R"("commands": [])");
    EXPECT_TRUE(says(played.runTo(76).warnings, "the command is skipped at tick 75"));
    EXPECT_EQ(played.world.hash(), plain.runTo(76).world.hash());
}

TYPED_TEST(Script, AResetGoesBackToBeforeTheCommandsOfTickZero) {
    Played<TypeParam> played(brittle + R"("commands": [{"type": "impulse", "body": "vase", "impulse": [900, 0, 0]},
                                                       {"type": "spawn", "body": {"name": "late"}}])");
    // What the game adds before it starts the script is part of the start.
    played.world.add({.name = "extra"});
    const Hash start = played.world.hash(), end = played.runTo(10).world.hash();
    played.world.reset();
    EXPECT_EQ(played.world.hash(), start);
    EXPECT_EQ(played.runTo(10).world.hash(), end);
    EXPECT_EQ(played.warnings, "");
}

TEST(DryRun, TheCheckTakesTimeInProportionToTheCommands) {
    const auto timeFor = [](int count) {
        std::string commands;
        for (int i = 0; i < count; ++i) {
            const std::string name = "\"b" + std::to_string(i) + '"', tick = R"({"tick": )" + std::to_string(i + 1);
            commands += R"({"type": "wake", "body": )" + name + "}," + tick +
                        R"(, "type": "spawn", "body": {"colliders": [{"shape": "cube"}], "name": )" + name + "}}," +
                        tick + R"(, "type": "teleport", "position": [0, 9, 0], "body": )" + name + "},";
        }
        const std::clock_t start = std::clock();
        EXPECT_TRUE(says(Played<Fixed>(R"("bodies": [], "commands": [)" + commands + "]").warnings,
                         "commands[" + std::to_string(3 * count - 3) + "].body: the command does nothing"));
        return static_cast<double>(std::clock() - start);
    };
    // Sixteen times the commands would take 256 times as long if each visited all the others.
    const double few = timeFor(1000);
    EXPECT_LT(timeFor(16000), 64 * few);
}

TYPED_TEST(Script, AStateOfAnotherSceneIsToldFromOneOfItsOwn) {
    const auto mismatch = [](const std::string& saved, const std::string& other) {
        Played<TypeParam> source(saved), target(other);
        return target.scene.findMismatch(target.world, source.runTo(20).world).value_or("none");
    };
    const auto with = [](const std::string& body, const std::string& more = "") {
        return R"("bodies": [)" + ground + R"(, {"position": [0, 3, 0], )" + body + "}]" + more;
    };
    const std::string crate = R"("name": "crate", "colliders": [{"shape": "cube"}])";
    for (const std::string& own : {with(crate), brittle + R"("commands": [])",
                                   with(crate, R"(, "commands": [{"tick": 3, "type": "remove", "body": "crate"},
                                       {"tick": 4, "type": "spawn", "body": {"name": "late", "instances": [{}]}}])")})
        EXPECT_EQ(mismatch(own, own), "none") << own;
    EXPECT_TRUE(
        says(mismatch(with(crate), with(R"("name": "barrel")")), R"("crate" in place of the scene's body "barrel")"));
    EXPECT_TRUE(says(mismatch(with(crate), with(crate + R"(, "scale": [2, 2, 2])")), R"(body "crate" differs)"));
    EXPECT_TRUE(says(mismatch(with(crate), R"("bodies": [)" + ground + "]"), R"(the scene lacks its body "crate")"));
    EXPECT_TRUE(says(mismatch(R"("bodies": [])", with(crate)), "it lacks the scene's body #0"));
    EXPECT_TRUE(
        says(mismatch(with(crate), with(crate, R"(, "joints": [{"type": "point", "body": "crate"}])")), "joints"));
}

}  // namespace
}  // namespace samestep
