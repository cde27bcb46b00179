#include "tests/core/support.hpp"

#include <samestep/frames.hpp>

#include <map>

namespace samestep::test {
namespace {

using R = Fixed;

struct Frames : testing::Test {
    BodyId addFlyer(V position = {}, V velocity = {6, 0, 0}) {
        BodyDef<R> def = world.cube(position);
        def.velocity = velocity;
        return world.add(def);
    }

    Lab<R> world{weightless<R>};
};

TEST_F(Frames, AllTimeIsSimulatedDroppedOrCarried) {
    FrameDriver<R> driver(world, {.maxSteps = 4});
    Random random{1};
    double given = 0, accounted = 0;
    for (int frame = 0; frame < 500; ++frame) {
        const double seconds = random.uniform<Float>(0, frame % 10 == 0 ? 0.3 : 0.03).toDouble();
        const Tick before = world.tick();
        const FrameResult result = driver.update(seconds);
        EXPECT_EQ(world.tick() - before, static_cast<Tick>(result.steps));
        EXPECT_LE(result.steps, 4U);
        EXPECT_NEAR(result.simulated, result.steps / 60.0, 1e-12);
        given += seconds;
        accounted += result.simulated + result.dropped;
        EXPECT_NEAR(given - accounted, driver.poses().alpha() / 60, 1e-8);
    }
}

TEST_F(Frames, AHitchCountsAsATenthOfASecondAndNonsenseIsRefused) {
    FrameDriver<R> driver(world);
    std::string calls;
    driver.beforeTick = [&](std::vector<Input>&) { calls += 'b' + std::to_string(world.tick()); };
    driver.afterTick = [&] { calls += 'a' + std::to_string(world.tick()); };
    EXPECT_EQ(driver.update(2.0 / 60).steps, 2U);
    EXPECT_EQ(calls, "b0a1b1a2");
    const FrameResult hitch = driver.update(5);
    EXPECT_EQ(hitch.steps, 6U);
    EXPECT_NEAR(hitch.dropped, 4.9, 1e-9);
    for (const double seconds : {-0.001, std::nan(""), HUGE_VAL})
        EXPECT_TRUE(refuses([&] { driver.update(seconds); }, ErrorCode::InvalidArgument, "seconds"));
    EXPECT_EQ(world.tick(), 8);
}

TEST_F(Frames, PosesMoveEvenlyOneTickBehindAndATeleportIsNotBlended) {
    const BodyId body = addFlyer();
    FrameDriver<R> driver(world);
    driver.update(1.0 / 60);
    for (int frame = 1; frame < 50; ++frame) {
        driver.update(0.007);
        EXPECT_NEAR(driver.poses().pose(body).position.x.toDouble(), 6 * 0.007 * frame, 1e-5);
    }
    world.teleport(body, V{100, 0, 0}, {});
    driver.update(1.0 / 60);
    EXPECT_EQ(driver.poses().pose(body).position.x, 100);
    driver.update(1.0 / 60);
    EXPECT_TRUE(driver.poses().changed().empty());
}

TEST_F(Frames, ARollbacksCorrectionFadesByItsHalfLife) {
    const BodyId body = addFlyer();
    RenderPoses<R> poses(world, {.halfLife = 0.1});
    const Snapshot start = world.save();
    world.run(5);
    poses.advance(0.1, 1.0);
    world.restore(start);
    world.setVelocity(body, V{6, 6, 0});
    world.run(5);
    for (const double shown : {0.0, 0.25, 0.375}) {
        poses.advance(shown == 0 ? 0 : 0.1, 1.0);
        EXPECT_TRUE(isNear(poses.pose(body).position, {0.5, shown, 0}, 1e-5));
    }
    world.restore(start);
    poses.advance(0, 1.0);
    EXPECT_LT(poses.pose(body).position.x, 0.001) << "going back for good is no correction";
}

TEST_F(Frames, MatricesAreExactFarOutAndOnlyWhatChangedIsWritten) {
    const V far{1e6, 0, 0};
    const BodyId still = addFlyer(far + V{0, 5, 0}, {}), flyer = addFlyer(far, {0.006, 0, 0}),
                 doomed = addFlyer(far + V{0, 9, 0}, {});
    FrameDriver<R> driver(world);
    MatrixBatch<R> batch(driver.poses());
    for (const BodyId body : {still, flyer, doomed}) batch.add(body);
    batch.setOrigin(far);
    std::vector<float> buffer(48);
    EXPECT_EQ(batch.write(buffer), (MatrixRange{0, 3}));
    driver.update(2.0 / 60);
    EXPECT_EQ(batch.write(buffer), (MatrixRange{1, 1}));
    EXPECT_NEAR(buffer[16 + 12], 0.0001, 1e-7);
    EXPECT_EQ(batch.write(buffer).count, 0U);
    world.remove(doomed);
    driver.update(0);
    EXPECT_EQ(batch.write(buffer), (MatrixRange{2, 1}));
    EXPECT_EQ(buffer[32], 0);
    EXPECT_TRUE(refuses([&] { batch.write(std::span(buffer).first(47)); }, ErrorCode::InvalidArgument, "needs 48"));
}

TEST_F(Frames, AnInstanceUnderItsCarrierHasTheMatrixThatItWasAuthoredWith) {
    BodyDef<R> def = world.cube({3, 4, 5});
    def.rotation = world.turn({1, 2, 3}, 1);
    def.scale = V{2, -1, 3};
    const std::vector<Instance<R>> instances{{V{1, 2, 3}, world.turn({0, 0, 1}, quarterTurn), V{-1, 2, 0.5}}};
    const std::vector<BodyId> bodies = world.addInstances(def, instances);
    const RenderPoses<R> poses(world);
    MatrixBatch<R> batch(poses);
    batch.addInstances(bodies, def.scale, instances);
    batch.setCarrier({V{3, 4, 5}, Quat<Float>::fromAxisAngle(V{1, 2, 3}, 1), V{2, -1, 3}});
    std::array<float, 16> matrix{};
    batch.write(matrix);
    const std::array<float, 16> authored{0, -1, 0, 0, -2, 0, 0, 0, 0, 0, 0.5, 0, 1, 2, 3, 1};
    for (std::size_t i = 0; i < 16; ++i) EXPECT_NEAR(matrix[i], authored[i], 1e-5) << i;
}

TEST_F(Frames, DebugLinesLieOnWhatTheyShow) {
    world.setGravity(V{0, -g, 0});
    world.addFloor();
    const BodyId crate = world.add(world.cube({0, 0.5, 0})), ball = world.add(world.ball({5, 5, 0}));
    world.addJoint({.body = ball});
    world.run(5);
    std::map<DebugKind, int> counts;
    drawDebug(world, {true, true, true, true, true}, [&](const DebugLine& line) {
        ++counts[line.kind];
        const V from{line.from[0], line.from[1], line.from[2]};
        if (line.kind == DebugKind::Contact) {
            EXPECT_TRUE(isNear({std::abs(from.x), from.y, std::abs(from.z)}, {0.5, 0, 0.5}, 0.01));
            EXPECT_NEAR(line.to[1] - line.from[1], 0.2, 1e-4);
        } else if (line.kind == DebugKind::Dynamic) {
            EXPECT_NEAR((from - world.at(line.body)).length(), line.body == crate ? std::sqrt(0.75) : 0.5, 1e-5);
        }
    });
    EXPECT_EQ(counts[DebugKind::Static], 12);
    EXPECT_EQ(counts[DebugKind::Contact], 4);
    EXPECT_EQ(counts[DebugKind::CenterOfMass], 6);
    EXPECT_EQ(counts[DebugKind::Bounds], 36);
    EXPECT_GT(counts[DebugKind::Joint], 0);
}

}  // namespace
}  // namespace samestep::test
