#include "tests/core/support.hpp"

#include <samestep/scene.hpp>
#include <samestep/scene_graph.hpp>

namespace samestep::test {
namespace {

using R = Fixed;

std::shared_ptr<const NodeMesh> hullMesh(const std::vector<Vec3<Float>>& points, bool inward = false) {
    const auto hull = CookedShape<Float>::hull(points);
    NodeMesh mesh{{hull.vertices().begin(), hull.vertices().end()}, {hull.triangles().begin(), hull.triangles().end()}};
    for (Triangle& triangle : mesh.triangles)
        if (inward) std::swap(triangle[0], triangle[1]);
    return std::make_shared<NodeMesh>(mesh);
}

std::shared_ptr<const NodeMesh> cubeMesh(bool inward = false) {
    std::vector<Vec3<Float>> corners;
    for (int i = 0; i < 8; ++i) corners.push_back(V{(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5});
    return hullMesh(corners, inward);
}

std::shared_ptr<const NodeMesh> ballMesh() {
    std::vector<Vec3<Float>> points;
    for (int ring = 0; ring <= 8; ++ring) {
        const double latitude = ring * quarterTurn / 4;
        for (int i = 0; i < 16; ++i)
            points.push_back(V{std::sin(latitude) * std::cos(i * quarterTurn / 4), std::cos(latitude),
                               std::sin(latitude) * std::sin(i * quarterTurn / 4)});
    }
    return hullMesh(points);
}

struct Graph : testing::Test {
    enum : std::uint32_t { Ground, Cart, Load, Wheel };

    void rebuild() { binding.rebuild(nodes, bodies, joints); }
    BodyDef<R> def(const char* path) const { return world.definition(binding.body(path)); }
    void play(int ticks) {
        for (; ticks > 0; --ticks) {
            binding.readPoses(nodes);
            world.step();
            binding.writePoses(nodes);
        }
    }

    std::vector<Node> nodes{{"ground", noNode, V{0, -0.5, 0}, {}, V{100, 1, 100}, cubeMesh()},
                            {"cart", noNode, V{0, 10, 0}, {}, V{2, 2, 2}, cubeMesh()},
                            {"load", Cart, V{0, 1, 0}, {}, V{0.5, 1, -0.5}, cubeMesh()},
                            {"wheel", Cart, V{2, 0, 0}, {}, V{0.5, 0.5, 0.5}, ballMesh()}};
    std::vector<BodyBinding<R>> bodies{{"ground", {.motion = Motion::Static}}, {"cart"}, {"cart/wheel"}};
    std::vector<JointBinding<R>> joints{{"wheel", "load", {.type = JointType::Hinge}}};
    Lab<R> world;
    SceneBinding<R> binding{world};
};

TEST_F(Graph, ABodyTakesTheGeometryBelowItDownToTheNextBody) {
    bodies[1].filter = Filter{.layers = 4};
    bodies[1].passesFilterDown = true;
    rebuild();
    ASSERT_EQ(def("cart").colliders.size(), 2U);
    EXPECT_EQ(binding.body("load"), binding.body("/cart"));
    EXPECT_TRUE(isNear(std::get<Box<R>>(def("cart").colliders[1].shape).size, {1, 2, 1}, 1e-6));
    EXPECT_TRUE(isNear(def("cart").colliders[1].position, {0, 2, 0}, 1e-6));
    EXPECT_NEAR(std::get<Sphere<R>>(def("wheel").colliders[0].shape).radius.toDouble(), 1, 1e-6);
    EXPECT_EQ(def("wheel").colliders[0].filter.layers, 4U);
    EXPECT_EQ(def("ground").colliders[0].filter.layers, 0U);
}

TEST_F(Graph, OtherMeshesAreTrianglesAHullOrWhatIsAskedFor) {
    nodes[Ground].mesh = cubeMesh(true);
    nodes[Wheel].mesh = hullMesh({V{0, 0, 0}, V{1, 0, 0}, V{0, 1, 0}, V{0, 0, 1}});
    bodies[1].fit = Fit::Sphere;
    nodes[Load].mesh = nullptr;
    rebuild();
    EXPECT_EQ(std::get<CookedShape<R>>(def("ground").colliders[0].shape).kind(), CookedKind::Mesh)
        << "a room is no box";
    EXPECT_EQ(std::get<CookedShape<R>>(def("wheel").colliders[0].shape).kind(), CookedKind::Hull);
    EXPECT_NEAR(std::get<Sphere<R>>(def("cart").colliders[0].shape).radius.toDouble(), std::sqrt(3), 0.05);
}

TEST_F(Graph, ARebuildKeepsWhatWasNotEdited) {
    rebuild();
    play(30);
    const Hash before = world.hash();
    rebuild();
    EXPECT_EQ(world.hash(), before);

    const BodyId wheel = binding.body("wheel");
    const V velocity = world.speed(binding.body("cart"));
    bodies[1].material.friction = 1;
    nodes[Ground].position.y = -20;
    rebuild();
    EXPECT_EQ(binding.body("wheel"), wheel);
    EXPECT_TRUE(isNear(world.speed(binding.body("cart")), velocity, 1e-9));
    EXPECT_NEAR(velocity.y, -g / 2, 0.01);
    EXPECT_EQ(world.at(binding.body("ground")).y, -20);
    EXPECT_TRUE(world.bodyCount() == 3 && world.joints() == std::vector{binding.joint(0)});
}

TEST_F(Graph, ARebuildThatFailsNamesTheCauseAndLeavesTheWorld) {
    rebuild();
    play(5);
    const Hash before = world.hash();
    const auto refusedAfter = [&](const std::function<void()>& edit, const char* words) {
        const auto saved = std::tuple(nodes, bodies, joints);
        nodes[Ground].position.y = -3;
        edit();
        const auto result = refuses([&] { rebuild(); }, ErrorCode::InvalidArgument, words);
        std::tie(nodes, bodies, joints) = saved;
        EXPECT_TRUE(world.hash() == before && world.contains(binding.body("ground")));
        return result;
    };
    EXPECT_TRUE(refusedAfter([&] { bodies[2].path = "cart/whee"; }, "no node has the path \"cart/whee\""));
    EXPECT_TRUE(refusedAfter([&] { nodes.push_back({"cart", Ground}); }, "ambiguous"));
    EXPECT_TRUE(refusedAfter([&] { nodes[Cart].parent = Wheel; }, "cycle"));
    EXPECT_TRUE(refusedAfter(
        [&] {
            nodes[Cart].scale.x = 5, nodes[Wheel].rotation = {0, 0.3, 0, 1};
        },
        "\"/cart/wheel\" is sheared"));
    EXPECT_TRUE(refusedAfter([&] { joints[0].joint.limits = {1, -1}; }, "joints[0].joint.limits"));
}

TEST_F(Graph, NodesFollowDynamicBodiesAndAnAnimationTakesOneOverAndHandsItBack) {
    joints.clear();
    nodes[Cart].rotation = Quat<Float>::fromAxisAngle({0, 1, 0}, 1);
    rebuild();
    play(20);
    const auto wheelNode = [&] {
        return V(nodes[Cart].position + rotate(nodes[Cart].rotation, nodes[Wheel].position * 2));
    };
    const V wheel = world.at(binding.body("wheel"));
    EXPECT_TRUE(isNear(wheelNode(), wheel, 1e-6));

    binding.setAnimated("cart", true);
    for (int tick = 0; tick < 10; ++tick) {
        nodes[Cart].position.z += 0.1;
        play(1);
        EXPECT_TRUE(isNear(world.at(binding.body("cart")), nodes[Cart].position, 1e-6));
    }
    EXPECT_TRUE(isNear(wheelNode(), world.at(binding.body("wheel")), 1e-6));
    binding.setAnimated("cart", false);
    play(6);
    EXPECT_TRUE(isNear(world.speed(binding.body("cart")), {0, -g / 10, 6}, 0.01));
}

TEST(Levels, OneIsLoadedIntoARunningWorldRunsItsScriptByItsAgeAndGoesWhole) {
    const auto sceneOf = [](const char* text) { return Scene<R>(SceneFile::parse(text)); };
    const Scene<R> moon = sceneOf(R"({"capabilities": {"gravity": {"scale": 0.5}}, "bodies": [{"name": "rock"}],
        "commands": [{"tick": 2, "type": "spawn", "body": {"name": "pebble"}}]})");
    Lab<R> world;
    world.run(10);
    const Hash before = world.hash();
    EXPECT_TRUE(refuses([&] { sceneOf(R"({"bodies": [{}, {"mass": -1}]})").loadInto(world); },
                        ErrorCode::InvalidArgument, "bodies[1].mass"));
    EXPECT_EQ(world.hash(), before);
    const LevelId level = moon.loadInto(world, "moon");
    for (int tick = 0; tick < 62; ++tick) moon.applyCommands(world, level), world.step();
    EXPECT_NEAR(world.speed(world.find("pebble")).y, -g / 2, 0.001);
    world.removeLevel(level);
    EXPECT_EQ(world.bodyCount(), 0U);
    EXPECT_EQ(world.value("gravity.scale"), R(1));
}

}  // namespace
}  // namespace samestep::test
