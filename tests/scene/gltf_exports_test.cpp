// glTF as exporters write it.
#include "tests/scene/gltf_support.hpp"

#include <meshoptimizer.h>

#include <bit>

namespace samestep::test {
namespace {

/// A node with `keys`, and with `physics` in its extension.
std::string node(const std::string& name, const std::string& keys, const std::string& physics = "") {
    return R"({"name": ")" + name + "\", " + keys + (keys.empty() ? "" : ", ") +
           (physics.empty() ? "" : R"("extensions": {"KHR_physics_rigid_bodies": {)" + physics + "}}") + "},";
}

std::string collider(const std::string& geometry, const std::string& more = "") {
    return R"("collider": {"geometry": {)" + geometry + "}" + more + "}";
}

/// Shape 0 is a unit cube, and `shape` is shape 1.
std::string gltf(const std::string& nodes, const std::string& shape = "", const std::string& lists = "",
                 const std::string& more = "") {
    return R"({"asset": {"version": "2.0"}, "nodes": [)" + nodes + "], " + more +
           R"( "extensions": {"KHR_implicit_shapes": {"shapes": [{"type": "box"}, )" + shape +
           R"(]}, "KHR_physics_rigid_bodies": {)" + lists + "}}}";
}

std::string bytesOf(const std::vector<float>& numbers) {
    std::string bytes;
    for (const float number : numbers)
        for (int i = 0; i < 4; ++i) bytes += static_cast<char>(std::bit_cast<std::uint32_t>(number) >> 8 * i);
    return bytes;
}

/// A triangle that faces up, with the origin inside it.
const std::string triangleBytes = bytesOf({-1, 0, -1, 0, 0, 2, 1, 0, -1});
const std::string triangleMesh = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36}],)";

std::string withTriangle(const std::string& nodes) {
    return asBinary(gltf(nodes, "", "", triangleMesh), triangleBytes);
}

/// Where a ray from above meets something.
std::optional<double> heightAt(const Loaded& scene, double x, double z) {
    const auto hit = scene.world.castRay({V{x, 50, z}, V{0, -1, 0}});
    return hit ? std::optional(hit->point.y.toDouble()) : std::nullopt;
}

TEST(GltfExports, OneSharedSystemIsEnoughToCollide) {
    const auto collides = [](const std::string& floor, const std::string& crate) {
        Loaded scene(gltf(node("floor", "", collider(R"("shape": 0)", R"(, "collisionFilter": 0)")) +
                              node("crate", R"("translation": [0, 1, 0])",
                                   R"("motion": {}, )" + collider(R"("shape": 0)", R"(, "collisionFilter": 1)")),
                          "", R"("collisionFilters": [{)" + floor + "}, {" + crate + "}]"));
        scene.run(60);
        return scene.at("crate").y > 0.9;
    };
    const std::string both = R"("collisionSystems": ["a", "b"], "collideWithSystems": ["a", "b"])";
    EXPECT_TRUE(collides(both, R"("collisionSystems": ["a"], "collideWithSystems": ["a"])"));
    EXPECT_TRUE(collides(both, R"("collisionSystems": ["a"], "notCollideWithSystems": ["b"])"));
    EXPECT_FALSE(collides(both, R"("collisionSystems": ["c"], "collideWithSystems": ["a"])"));
    EXPECT_FALSE(collides(both, R"("collisionSystems": ["a"], "notCollideWithSystems": ["a", "b"])"));
}

TEST(GltfExports, OddGeometryIsLeftOutWithAWarningAndTheRestLoads) {
    const std::pair<const char*, const char*> cases[] = {{R"("scale": [0.001, 1, 0.001])", "less than 1 cm"},
                                                         {R"("scale": [9000, 1, 9000])", "more than 10 km across"},
                                                         {R"("scale": [0, 1, 1])", "none of its triangles has an area"},
                                                         {R"("translation": [0, 1e8, 0])", "more than 2,000 km"}};
    for (const auto& test : cases) {
        const SceneFile file = SceneFile::parse(
            withTriangle(node("floor", R"("mesh": 0)") + node("odd", std::string(R"("mesh": 0, )") + test.first)));
        const Loaded scene(file);
        EXPECT_TRUE(says(scene.warnings, R"(node "odd": )"));
        EXPECT_TRUE(says(scene.warnings, test.second));
        EXPECT_EQ(heightAt(scene, 0, 0), 0);
        EXPECT_TRUE(Scene<Fixed>(file).makeWorld().castRay({V{0, 1, 0}, V{0, -1, 0}}));
    }
    EXPECT_TRUE(
        says(Loaded(gltf(node("sky", R"("scale": [2e4, 2e4, 2e4])", collider(R"("shape": 0)")))).warnings, "10 km"));
    EXPECT_TRUE(says(
        Loaded(gltf(node("ship", R"("scale": [300, 9, 9])", R"("motion": {}, )" + collider(R"("shape": 0)")))).warnings,
        "100 m"));
}

TEST(GltfExports, WhatIsScaledFlatCollidesFlat) {
    const std::string floor = node("floor", R"("translation": [0, 7, 0], "mesh": 0)");
    EXPECT_NEAR(
        heightAt(Loaded(withTriangle(node("flat", R"("scale": [1, 0, 1], "children": [1])") + floor)), 0, 0).value(), 0,
        1e-6);
    const Loaded turned(withTriangle(node("flat", R"("mesh": 0, "matrix": [0,0,-1,0, 0,0,0,0, 1,0,0,0, 0,3,0,1])")));
    EXPECT_NEAR(heightAt(turned, 1.5, 0).value(), 3, 1e-6);
    EXPECT_NEAR(heightAt(Loaded(gltf(node("mat", R"("scale": [4, 0, 4])", collider(R"("shape": 0)")))), 1, 1).value(),
                0, 0.006);
    EXPECT_TRUE(
        says(Loaded(gltf(node("disc", R"("scale": [1, 0, 1])", collider(R"("shape": 1)")), R"({"type": "sphere"})"))
                 .warnings,
             R"(node "disc": its geometry is too flat)"));
    // The specification makes a scale of zero on all axes a switch.
    const Loaded off(withTriangle(node("off", R"("scale": [0, 0, 0], "children": [1])") + floor));
    EXPECT_EQ(off.world.bodyCount(), 0U);
    EXPECT_EQ(off.warnings, "");
}

/// How far a cube of 1 kg has slid along X after ten seconds.
double travelWith(const std::string& drives, const std::string& limit = "", const std::string& scale = "[1, 1, 1]") {
    Loaded scene(
        gltf(node("rig", R"("children": [1, 2], "scale": )" + scale) +
                 node("base", "", R"("joint": {"connectedNode": 2, "joint": 0})") +
                 node("slider", "", R"("motion": {"mass": 1, "gravityFactor": 0}, )" + collider(R"("shape": 0)")),
             "", R"("physicsJoints": [{"limits": [)" + limit + R"(], "drives": [)" + drives + "]}]"));
    scene.run(600);
    return scene.at("slider").x;
}

std::string drive(const std::string& keys) { return R"({"type": "linear", "axis": 0, )" + keys + "},"; }

TEST(GltfExports, DrivesOnOneAxisAddUp) {
    const std::string spring = drive(R"("positionTarget": 1, "stiffness": 30, "damping": 10)");
    EXPECT_NEAR(travelWith(spring + drive(R"("positionTarget": 5, "stiffness": 10)")), 2, 0.02);
    EXPECT_NEAR(travelWith(spring + drive(R"("positionTarget": 5, "stiffness": 10, "mode": "acceleration")")), 2, 0.02);
    // The second pulls with its 15 N, and the spring gives half a metre.
    EXPECT_NEAR(travelWith(spring + drive(R"("positionTarget": 50, "stiffness": 100, "maxForce": 15)")), 1.5, 0.02);
}

TEST(GltfExports, AMirroredJointMovesAsItsMirrorImage) {
    const std::string pull = drive(R"("positionTarget": 3, "stiffness": 30, "damping": 10)");
    const std::string stop = R"({"linearAxes": [0], "min": 0, "max": 2})";
    EXPECT_NEAR(travelWith(pull, stop), 2, 0.02);
    EXPECT_NEAR(travelWith(pull, stop, "[-1, 1, 1]"), -2, 0.02);
}

TEST(GltfExports, PlanesTakeAnyScale) {
    for (const std::string plane : {"", R"("doubleSided": true)", R"("sizeX": 4)", R"("sizeX": 4, "sizeZ": 4)"}) {
        for (const std::string scale : {"[2, 2, 2]", "[1, -1, 1]", "[-3, 0, 5]", "[2000, 1e7, 1]"}) {
            const Loaded scene(gltf(node("floor", R"("scale": )" + scale, collider(R"("shape": 1)")),
                                    R"({"type": "plane", "plane": {)" + plane + "}}"));
            EXPECT_EQ(scene.warnings, "") << plane << scale;
            EXPECT_NEAR(heightAt(scene, 1.5, 1).value_or(9), 0, 0.006) << plane << scale;
        }
    }
    const std::string strip = R"({"type": "plane", "plane": {"sizeX": 4}})";
    const Loaded narrow(gltf(node("floor", R"("scale": [2, 1, 0.001])", collider(R"("shape": 1)")), strip));
    EXPECT_TRUE(heightAt(narrow, 3.9, 4000));
    EXPECT_FALSE(heightAt(narrow, 4.1, 0));
    // A slope of 45 degrees under a parent that doubles X rises by one in two.
    const Loaded sheared(
        gltf(node("wide", R"("scale": [2, 1, 1], "children": [1])") +
                 node("ramp", R"("rotation": [0, 0, 0.3826834, 0.9238795])", collider(R"("shape": 1)")),
             R"({"type": "plane"})"));
    EXPECT_NEAR(heightAt(sheared, 10, 0).value(), 5, 1e-4);
    const Loaded ceiling(
        gltf(node("ceiling", R"("matrix": [1,0,0,0, 0,-1,0,0, 0,0,-1,0, 0,3,0,1])", collider(R"("shape": 1)")),
             R"({"type": "plane"})"));
    EXPECT_TRUE(isNear(ceiling.world.castRay({V{}, V{0, 1, 0}}).value().point, {0, 3, 0}, 1e-6));
}

TEST(GltfExports, ImplicitShapesTakeTheAbsoluteScale) {
    const Loaded cone(gltf(node("cone", R"("scale": [1, -2, 1])", collider(R"("shape": 1)")),
                           R"({"type": "cylinder", "cylinder": {"height": 1, "radiusBottom": 1, "radiusTop": 0}})"));
    EXPECT_NEAR(heightAt(cone, 0.5, 0).value(), 0, 0.01) << "halfway up its side, with its tip still on top";
}

TEST(GltfExports, VelocitiesFollowAMirroredNode) {
    const std::string motion = R"("motion": {"linearVelocity": [1, 2, 3], "angularVelocity": [4, 5, 6]})";
    const Loaded scene(gltf(node("mirror", R"("scale": [-2, 2, 2], "children": [1])") + node("child", "", motion) +
                            node("own", R"("scale": [1, 1, -1])", motion)));
    EXPECT_TRUE(isNear(scene.def("child").velocity, {-1, 2, 3}, 1e-9));
    EXPECT_TRUE(isNear(scene.def("child").angularVelocity, {4, -5, -6}, 1e-9));
    EXPECT_TRUE(isNear(scene.def("own").velocity, {1, 2, -3}, 1e-9));
}

TEST(GltfExports, ASkinnedMeshIsWhereItsJointsAreAndNotWhereItsNodeIs) {
    // The joint was bound at a height of 1 and is at 3.
    const std::string buffer = triangleBytes + bytesOf({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}) +
                               bytesOf({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
    const std::string skin = R"("skins": [{"joints": [0], "inverseBindMatrices": 3}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"componentType": 5121, "count": 3, "type": "VEC4"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC4"},
                      {"bufferView": 0, "byteOffset": 84, "componentType": 5126, "count": 1, "type": "MAT4"}],
        "bufferViews": [{"buffer": 0, "byteLength": 148}], "buffers": [{"byteLength": 148}],)";
    for (const std::string& physics : {std::string(), collider(R"("node": 1)")}) {
        const Loaded scene(asBinary(
            gltf(node("bone", R"("translation": [0, 3, 0])") +
                     node("skin", R"("mesh": 0, "skin": 0, "translation": [20, 9, 0], "scale": [5, 5, 5])", physics),
                 "", "", skin),
            buffer));
        EXPECT_NEAR(heightAt(scene, 0, 0).value_or(-1), 2, 1e-6);
        EXPECT_FALSE(heightAt(scene, 20, 0));
    }
}

/// A compressed triangle, as gltfpack lays it out: buffer 1 is only a placeholder.
std::string compressed(const std::string& extension, const std::string& indexMode, bool filtered) {
    std::string vertices = triangleBytes;
    if (filtered) {
        // Each number is 24 bits of mantissa, and then an exponent of -1.
        vertices.clear();
        for (const int twice : {-2, 0, -2, 0, 0, 4, 2, 0, -2})
            vertices +=
                {static_cast<char>(twice), static_cast<char>(twice >> 8), static_cast<char>(twice >> 16), '\xff'};
    }
    const std::array<unsigned, 3> corners{0, 1, 2};
    std::array<unsigned char, 1024> out{};
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    const std::size_t first = meshopt_encodeVertexBuffer(out.data(), 512, vertices.data(), 3, 12);
    const std::size_t second = indexMode == "TRIANGLES"
                                   ? meshopt_encodeIndexBuffer(&out[512], 512, corners.data(), 3)
                                   : meshopt_encodeIndexSequence(&out[512], 512, corners.data(), 3);
    const std::string opening = R"("extensions": {")" + extension + R"(": {"buffer": 0, "count": 3, "byteLength": )";
    const std::string mesh = R"("extensionsRequired": [")" + extension + R"("],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"}],
        "buffers": [{"byteLength": 1024}, {"byteLength": 42}],
        "bufferViews": [{"buffer": 1, "byteLength": 36, )" +
                             opening + std::to_string(first) +
                             R"(, "byteStride": 12, "mode": "ATTRIBUTES", "filter": ")" +
                             (filtered ? "EXPONENTIAL" : "NONE") + R"("}}},
                        {"buffer": 1, "byteOffset": 36, "byteLength": 6, )" +
                             opening + std::to_string(second) + R"(, "byteOffset": 512, "byteStride": 2, "mode": ")" +
                             indexMode + R"("}}}],)";
    return asBinary(gltf(node("floor", R"("mesh": 0)"), "", "", mesh), {out.begin(), out.end()});
}

TEST(GltfExports, MeshoptGivesTheSameSceneAsPlainBuffers) {
    const std::string plain = SceneFile::parse(withTriangle(node("floor", R"("mesh": 0)"))).convertedText();
    for (const char* extension : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        for (const char* mode : {"TRIANGLES", "INDICES"}) {
            for (const bool filtered : {false, true})
                EXPECT_EQ(SceneFile::parse(compressed(extension, mode, filtered)).convertedText(), plain);
        }
        EXPECT_EQ(Loaded(compressed(extension, "TRIANGLES", false)).warnings, "");
    }
}

TEST(GltfExports, AFallbackIsUsedAndDamagedMeshoptIsRefused) {
    const std::string file = compressed("EXT_meshopt_compression", "TRIANGLES", false);
    EXPECT_TRUE(says(refusal(changed(file, "\xa0", "\x07")), "the compressed data is damaged"));
    EXPECT_TRUE(says(refusal(changed(file, R"("byteStride": 12)", R"("byteStride": 13)")), "multiple of 4"));
    EXPECT_TRUE(
        says(refusal(changed(file, R"("byteStride": 12)", R"("byteStride": 16)")), R"(the view's "byteLength")"));
    const std::string fallback =
        changed(triangleMesh, R"("buffer": 0, )", R"("buffer": 0, "extensions": {"KHR_meshopt_compression":
        {"buffer": 0, "byteLength": 4, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}}, )");
    EXPECT_EQ(heightAt(Loaded(asBinary(gltf(node("floor", R"("mesh": 0)"), "", "", fallback), triangleBytes)), 0, 0),
              0);
}

TEST(GltfExports, OnlyBufferZeroIsTheBinaryChunk) {
    const std::string second = changed(changed(triangleMesh, R"("buffer": 0)", R"("buffer": 1)"), R"("buffers": [)",
                                       R"("buffers": [{"byteLength": 36}, )");
    EXPECT_TRUE(says(refusal(asBinary(gltf(node("floor", R"("mesh": 0)"), "", "", second), triangleBytes)),
                     R"(buffers[1]: it has no "uri", and only buffer 0)"));
}

TEST(GltfExports, UnknownExtensionsAreNamedUnlessTheyAreAboutAppearance) {
    const auto warningsFor = [](const std::string& lists) { return Loaded(gltf("", "", "", lists + ',')).warnings; };
    EXPECT_TRUE(says(warningsFor(R"("extensionsRequired": ["ACME_terrain"])"), R"("ACME_terrain" is not supported)"));
    EXPECT_TRUE(
        says(warningsFor(R"("extensionsUsed": ["OMI_physics_body"])"), R"("OMI_physics_body" is not supported)"));
    EXPECT_EQ(warningsFor(R"("extensionsUsed": ["ACME_notes", "KHR_physics_rigid_bodies"], "extensionsRequired":
        ["KHR_materials_sheen", "EXT_texture_webp", "KHR_lights_punctual", "KHR_mesh_quantization"])"),
              "");
}

}  // namespace
}  // namespace samestep::test
