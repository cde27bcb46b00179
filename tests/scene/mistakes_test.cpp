// Every mistake is found before the first step, on both number paths, and its message says where it is.
#include "scene/src/text.hpp"
#include "tests/scene/refusal.hpp"

#include <samestep/scene.hpp>

#include <random>

namespace samestep {
namespace {

template <Number R>
std::string loadRefusal(const std::string& text) {
    return refusalOf([&] { Scene<R>(SceneFile::parse(text, "f")).makeWorld(); });
}

struct Case {
    std::string text, message;
};

/// Each case's text takes the place of the "@" in `frame`.
void expectRefusals(const std::string& frame, const std::vector<Case>& cases) {
    for (const Case& test : cases) {
        const std::string text = std::string(frame).replace(frame.find('@'), 1, test.text);
        EXPECT_TRUE(says(loadRefusal<Fixed>(text), test.message)) << text;
        EXPECT_TRUE(says(loadRefusal<Float>(text), test.message)) << text;
    }
}

const std::string ballShape = R"("shapes": {"ball": {"type": "sphere", "radius": 1}})";

TEST(Mistakes, AtTheTopLevel) {
    expectRefusals("@",
                   {
                       {"[]", "f:1: must be an object, not a list of 0"},
                       {"{}", R"(f:1: the key "bodies" is missing)"},
                       {R"({"bodys": []})", R"(did you mean "bodies"?)"},
                       {R"({"bodies": {}})", "bodies: must be a list, not an object"},
                       {R"({"version": 2, "fluids": []})", "version: this release reads scenes of version 1, not 2"},
                   });
    expectRefusals(R"({"commands": [{"type": "wake", "body": "b"}], "bodies": [@]})",
                   {{R"({"nmae": "b"})", R"(did you mean "name"?)"}});
    std::string layers = R"("collisionLayers": {"layers": [)";
    for (int i = 0; i < 33; ++i) layers += '"' + std::to_string(i) + "\",";
    expectRefusals(
        R"({"bodies": [], @})",
        {
            {R"("ticks": -5)", "ticks: must be a whole number from 0 to 2147483647, not -5"},
            {R"("world": {"tickRate": 0})", "world.tickRate: "},
            {R"("world": {"gravity": [0, 1e6, 0]})", "world.gravity"},
            {R"("world": {"math": "double"})",
             R"(world.math: unknown value "double"; expected one of "fixed", "float")"},
            {R"("materials": {"unused": {"restitution": 2}})", "materials.unused.restitution: "},
            {R"("materialPairs": [{"first": "ice", "second": "stele"}])", R"(did you mean "steel"?)"},
            {R"("materialPairs": [{"first": "ice", "second": "ice", "friction": -1}])", "materialPairs[0].friction: "},
            {layers + "]}", "collisionLayers.layers[32]: there can be at most 32 layers"},
            {R"("collisionLayers": {"layers": ["a", "a"]})", R"(layers[1]: the layer "a" is repeated)"},
            {R"("collisionLayers": {"layers": ["a", "b"], "matrix": [[true, true], [false, true]]})",
             "collisionLayers.matrix"},
        });
}

TEST(Mistakes, InABody) {
    expectRefusals(
        "{" + ballShape + R"(, "bodies": [{"name": "first", "colliders": [{"shape": "ball"}]},
                                                    {"colliders": [{"shape": "ball"}],
                                                     @}]})",
        {
            {R"("positon": [0, 1, 0])", R"(f:3: bodies[1].positon: unknown key "positon"; did you mean "position"?)"},
            {R"("position": [0, 1])", "f:3: bodies[1].position: must be [x, y, z], not a list of 2"},
            {R"("position": [0, "high", 0])", R"(bodies[1].position[1]: must be a number, not the text "high")"},
            {R"("position": [0, 1e300, 0])", "f:3: bodies[1].position"},
            {R"("rotation": [0, 0, 0, 0])", "f:3: bodies[1].rotation: "},
            {R"("scale": [1, 0, 1])", "f:3: bodies[1].scale"},
            {R"("mass": -1)", "f:3: bodies[1].mass: "},
            {R"("mass": null)", "mass: must be a number, not null"},
            {R"("ccd": 1)", "ccd: must be true or false, not 1"},
            {R"("name": "first")", "f:3: bodies[1].name: "},
            {R"("name": ")" + std::string(257, 'x') + '"', "f:3: bodies[1].name: "},
            {R"("name": "first", "instances": [{}])", "already called \"first\""},
            {R"("layer": "Ghost")", R"(layer: unknown layer "Ghost"; none is defined)"},
            {R"("lockRotation": ["x", "w"])", R"(lockRotation[1]: unknown value "w")"},
            {R"("instances": [{}, {"scale": [0, 1, 1]}])", "f:3: bodies[1].instances[1].scale"},
            {R"("mass": -1, "instances": [{}])", "f:3: bodies[1].mass: "},
        });
}

TEST(Mistakes, InAShape) {
    expectRefusals(
        R"({"bodies": [{"motion": "static", "colliders": [{"shape": @}]}],
                       "shapes": {"ball": {"type": "sphere", "radius": -1}}})",
        {
            {R"("bal")", R"(colliders[0].shape: unknown shape name "bal"; did you mean "ball"?)"},
            {R"("ball")", "f:2: shapes.ball.radius: "},
            {R"({"type": "sphere", "raduis": 1})", R"(did you mean "radius"?)"},
            {R"({"type": "box", "size": [1, 0, 1]})", "f:1: bodies[0].colliders[0].shape.size"},
            {R"({"type": "plane", "size": 1})", R"(unknown key "size")"},
            {R"({"type": "hull", "points": []})", "colliders[0].shape.points: "},
            {R"({"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]})",
             "colliders[0].shape.points: "},
            {R"({"type": "mesh", "vertices": [[0, 0, 0], [0, 0, 1], [1, 0, 0]], "triangles": [[0, 1, 2], [0, 1, 3]]})",
             "shape.triangles[1]"},
            {R"({"type": "heightfield", "spacing": 1, "heights": [[0, 0], [0]]})",
             "heights[1]: its length is 1, but that of the first row is 2"},
            {R"({"type": "heightfield", "spacing": 1, "heights": []})", "shape.heights: "},
        });
}

const std::string ballAndCrates = ballShape +
                                  R"(, "bodies": [{"name": "ball", "colliders": [{"shape": "ball"}]},)"
                                  R"({"name": "crate", "colliders": [{"shape": "ball"}], "instances": [{}, {}]}])";

TEST(Mistakes, InACommandHoweverLate) {
    expectRefusals(
        "{" + ballAndCrates + R"(, "commands": [{"tick": 1, "type": "wake", "body": "ball"},
                                                          {"tick": 1000000, @}]})",
        {
            {R"("type": "implse")", R"(f:2: commands[1].type: unknown value "implse"; did you mean "impulse"?)"},
            {R"("type": "remove", "body": "nobody")", R"(commands[1].body: unknown body "nobody")"},
            {R"("type": "remove", "body": "crate[2]")", R"(the instances of "crate" are [0] to [1])"},
            {R"("type": "impulse", "body": "ball")", R"(commands[1]: the key "impulse" is missing)"},
            {R"("type": "impulse", "body": "ball", "impulse": [2e9, 0, 0])", "f:2: commands[1].impulse"},
            {R"("type": "moveTo", "body": "ball")", "kinematic"},
            {R"("type": "setFilter", "body": "crate", "collider": 1)", "f:2: commands[1].collider: "},
            {R"("type": "spawn", "body": {"name": "ball", "colliders": [{"shape": "ball"}]})",
             "commands[1].body.name: "},
            {R"("type": "spawn", "body": {"name": "crate", "colliders": [{"shape": "ball"}]})",
             "commands[1].body.name: "},
            {R"("type": "spawn", "body": {"mass": 0, "colliders": [{"shape": "ball"}]})",
             "f:2: commands[1].body.mass: "},
        });
}

TEST(Mistakes, InAQueryOrAPlayer) {
    const std::string point = R"({"name": "q", "tick": 9, "type": "point", "position": [0, 0, 0]})";
    expectRefusals(
        "{" + ballAndCrates + ", @}",
        {
            {R"("queries": [{"name": "q", "tick": 9, "type": "ray", "origin": [0, 0, 0], "direction": [0, 0, 0]}])",
             "queries[0].direction: "},
            {R"("queries": [{"name": "q", "type": "overlap", "shape": "ball", "ignore": ["crates"]}])",
             R"(ignore[0]: unknown body "crates"; did you mean "crate"?)"},
            {R"("queries": [)" + point + "," + point + "]", "queries[1].name: another query of this tick"},
            {R"("players": [{"body": "crate", "force": 1}])", "players[0].body: a player has one body"},
        });
}

TEST(Mistakes, DeepInALargeLevelAreStillPlaced) {
    std::string text = "{" + ballShape + R"(, "bodies": [)";
    for (int i = 0; i < 1500; ++i)
        text += std::string("\n{\"motion\": \"static\", \"colliders\": [{\"shape\": \"ball\"}]") +
                (i == 1234 ? ", \"linearDamping\": -1}," : "},");
    EXPECT_TRUE(says(loadRefusal<Fixed>(text + "]}"), "f:1236: bodies[1234].linearDamping: "));
}

TEST(Mistakes, ADamagedSceneLoadsOrIsRefusedWithItsName) {
    const std::string whole = scene::readFile(SAMESTEP_SOURCE_DIR "/tests/platforms/corpus/every_command.json");
    const std::string marks = "{}[]\",:/*\\-.e09 x";
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string text = whole;
        const std::size_t at = random() % text.size();
        if (round % 10 == 0)
            text.resize(at);
        else
            text[at] = marks[random() % marks.size()];
        const std::string outcome = loadRefusal<Fixed>(text);
        accepted += outcome == "accepted" ? 1 : 0;
        EXPECT_TRUE(outcome == "accepted" || outcome.starts_with("f:")) << outcome;
    }
    EXPECT_GT(accepted, 0);
}

}  // namespace
}  // namespace samestep
