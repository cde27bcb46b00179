#include "scene/src/text.hpp"
#include "tests/scene/gltf_support.hpp"

#include <filesystem>
#include <fstream>

namespace samestep::test {
namespace {

using R = Float;

const std::string yard = scene::readFile(SAMESTEP_SOURCE_DIR "/tests/platforms/corpus/yard.gltf");

TEST(Gltf, NodesBecomeBodiesWithTheirPosesScalesAndMotions) {
    Loaded scene(yard);
    const BodyDef<R> cart = scene.def("cart");
    // Its parent is turned a quarter about Y and doubled.
    EXPECT_TRUE(isNear(cart.position, {10, 2, -2}, 1e-6));
    EXPECT_TRUE(isNear(cart.velocity, {0, 0, -3}, 1e-6));
    ASSERT_EQ(cart.colliders.size(), 3U);
    EXPECT_TRUE(isNear(std::get<Box<R>>(cart.colliders[0].shape).size, {2, 1, 2}, 1e-6));
    EXPECT_TRUE(isNear(cart.colliders[1].position, {0, 1, 0}, 1e-6));
    EXPECT_TRUE(cart.colliders[2].trigger);
    EXPECT_EQ(scene.def("lift").motion, Motion::Kinematic);
    EXPECT_TRUE(scene.world.find("node12") && scene.world.find("ball") && scene.world.find("ball#6"));
    const double cone = 2 * quarterTurn * 0.5 * 0.5 * 1 / 3 * 1000;
    EXPECT_NEAR(scene.world.mass(scene.world.find("cone")).toDouble(), cone, cone * 0.01);
}

TEST(Gltf, FiltersMaterialsAndJointsActAsSpecified) {
    Loaded scene(yard);
    scene.run(600);
    EXPECT_NEAR(scene.at("ball").y, 0.5, 0.01);
    EXPECT_LT(scene.at("ball#6").y, -10) << "the ground does not collide with ghosts";
    EXPECT_NEAR(scene.at("node12").y, 0.5, 0.02) << "it rests on the mesh";
    // Its frames started a metre apart, and it overlaps the post whose child the joint is.
    EXPECT_TRUE(isNear(scene.at("rotor"), {-6, 3, 0}, 0.01));
    EXPECT_TRUE(isNear(scene.world.angularVelocity(scene.world.find("rotor")), {0, 2, 0}, 0.01));
    EXPECT_EQ(scene.def("ball").colliders[0].material.restitutionCombine, Combine::Min);
}

TEST(Gltf, TheConvertedSceneGivesTheSameHashes) {
    const SceneFile file = SceneFile::parse(yard);
    Loaded direct(file), converted(file.convertedText());
    direct.run(60);
    converted.run(60);
    EXPECT_EQ(direct.world.hash(), converted.world.hash());
}

TEST(Gltf, WhatIsNotSupportedIsNamedWithItsNodeAndAppearanceIsIgnored) {
    EXPECT_EQ(Loaded(yard).warnings, "");
    EXPECT_TRUE(says(Loaded(changed(yard, R"("type": "sphere")", R"("type": "torus")")).warnings,
                     R"(node "ball": shapes of type "torus")"));
    EXPECT_TRUE(says(Loaded(changed(yard, R"("convexHull": true)", R"("convexHull": false)")).warnings,
                     R"(node "node12": it is dynamic)"));
}

TEST(Gltf, DamageIsRefusedWithItsPlace) {
    EXPECT_TRUE(says(refusal(yard.substr(0, yard.size() / 2)), "not valid JSON"));
    EXPECT_TRUE(says(refusal(changed(yard, R"("count": 8)", R"("count": 4000000000)")),
                     "accessors[0]: the accessor is out of range"));
    EXPECT_TRUE(says(refusal(changed(yard, "base64,AAAA", "base64,AA?A")), "buffers[0].uri: its data is not base64"));
    EXPECT_TRUE(says(refusal(changed(yard, R"("count": 8)", R"("count": 7)")), "an index is out of range"));
    EXPECT_TRUE(says(refusal(changed(yard, R"("byteLength": 132)", R"("byteLength": 133)")), "truncated"));
    EXPECT_TRUE(
        says(refusal(changed(yard, R"("connectedNode": 10)", R"("connectedNode": 99)")), "node 99 is out of range"));
    EXPECT_TRUE(says(refusal(changed(yard, R"("name": "mast",)", R"("name": "mast", "children": [1],)")), "cycle"));
    EXPECT_TRUE(says(refusal(changed(yard, R"("linearVelocity": [3, 0, 0])", R"("linearVelocity": [3000, 0, 0])")),
                     R"(node "cart")"));
}

const std::string triangle = R"({"asset": {"version": "2.0"}, "nodes": [{"name": "ramp", "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [{"buffer": 0, "byteLength": 9}],
    "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}], "buffers": [{"byteLength": 9}]})";
const std::string corners("\0\0\0\0\0\4\4\0\0\0\0\0", 12);

TEST(Gltf, ABinaryFileLoadsWholeAndAtNoShorterLength) {
    const std::string file = asBinary(triangle, corners);
    EXPECT_TRUE(Loaded(file).world.castRay({V{1, 1, 1}, V{0, -1, 0}}));
    for (std::size_t size = 4; size < file.size(); ++size)
        EXPECT_TRUE(says(refusal(file.substr(0, size)), "truncated")) << size;
}

TEST(Gltf, BuffersAreReadOnlyFromTheFilesFolder) {
    namespace fs = std::filesystem;
    const fs::path root = fs::current_path() / "gltf_folder_test";
    fs::remove_all(root);
    fs::create_directories(root / "level/my data");
    for (const char* name : {"secret.bin", "level/my data/ramp.bin", "level/a+b 100%.bin"})
        std::ofstream(root / name, std::ios::binary) << corners;
    const auto load = [&](const std::string& uri) {
        std::ofstream(root / "level/ramp.gltf")
            << changed(triangle, R"([{"byteLength")", R"([{"uri": ")" + uri + R"(", "byteLength")");
        return refusalOf(
            [&] { EXPECT_EQ(loadGltfNodes((root / "level/ramp.gltf").string())[0].mesh->triangles.size(), 1U); });
    };
    EXPECT_EQ(load("my%20data/ramp.bin"), "accepted");
    EXPECT_EQ(load("a+b 100%.bin"), "accepted");
    EXPECT_TRUE(says(load("missing.bin"), "no file \"missing.bin\""));
    std::vector<std::string> outside{"../secret.bin", "%2e%2e%2fsecret.bin", "my data/../../secret.bin",
                                     (root / "secret.bin").generic_string(), "file:secret.bin"};
    std::error_code noLinks;
    fs::create_symlink(root / "secret.bin", root / "level/link.bin", noLinks);
    if (!noLinks) outside.emplace_back("link.bin");
    for (const std::string& uri : outside) EXPECT_TRUE(says(load(uri), "outside the file's folder")) << uri;
    fs::remove_all(root);
}

TEST(Gltf, APlainFileIsStaticButForTheNodesAskedFor) {
    std::string plain = yard;
    while (plain.find("KHR_physics") != std::string::npos) plain = changed(plain, "KHR_physics", "EXT_other");
    Loaded scene(SceneFile::parse(plain, "plain.gltf", {.dynamic = {"node12"}}));
    EXPECT_TRUE(std::holds_alternative<Box<R>>(scene.def("platform").colliders[0].shape));
    scene.run(120);
    EXPECT_NEAR(scene.at("node12").y, 0.5, 0.01);
}

}  // namespace
}  // namespace samestep::test
