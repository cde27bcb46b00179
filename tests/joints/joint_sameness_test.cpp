// Joints give the same bits in any lane of any batch, and stay within the range of their words.
#include "core/src/world/host.hpp"
#include "math/src/lanes/plain_ops.hpp"
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

constexpr int typeCount = static_cast<int>(JointType::SixDof) + 1;

template <Number R>
JointDef<R> jointOf(int kind, BodyId body, BodyId connected, V anchor) {
    JointDef<R> def{.type = static_cast<JointType>(kind),
                    .body = body,
                    .connectedBody = connected,
                    .anchor = anchor,
                    .axis = {1, 2, 3}};
    if (def.type == JointType::Hinge || def.type == JointType::Slider) {
        def.limits = {R(-0.3), R(0.4)};
        def.motor = {MotorMode::Velocity, 1, R(50)};
    }
    if (def.type == JointType::Cone) {
        def.halfAngle = R(0.4);
        def.twistLimits = {R(-0.2), R(0.2)};
    }
    if (def.type == JointType::SixDof) {
        def.axisLimits = {
            {.axes = {.x = true}}, {false, {false, true, true}, {0, R(0.2)}}, {true, {.y = true}, {}, Spring<R>{}}};
        def.poseMotor = PoseMotor<R>{};
    }
    return def;
}

/// Links that hang from the world, each `ratio` times as heavy as the one before, or as light. Returns the last.
template <Number R>
BodyId addChain(Lab<R>& lab, int kind, V top, double firstMass, double ratio, double size = 0.5) {
    BodyId previous;
    double mass = firstMass;
    for (int link = 0; link < 3; ++link, mass = link == 1 ? firstMass * ratio : firstMass) {
        BodyDef<R> def = lab.box(V{1, 0.4, 0.6} * size, top + V{2. * link + 1, 0, 0} * size);
        def.mass = R(mass);
        def.angularVelocity = {1, 0, 2};
        const BodyId body = lab.add(def);
        lab.addJoint(jointOf<R>(kind, body, std::exchange(previous, body), top + V{2. * link, 0, 0} * size));
    }
    return previous;
}

SAMESTEP_PATH_SUITE(JointLanes);

TYPED_TEST(JointLanes, AChainMovesAsItWouldAloneAtBatchSizesAroundEveryLaneWidth) {
    using R = TypeParam;
    for (int kind = 0; kind < typeCount; ++kind) {
        Lab<R> alone;
        alone.setRunOptions({.simd = Simd::Scalar});
        const BodyId reference = addChain(alone, kind, {}, 2, 3);
        alone.run(15);
        for (const solver::Kernels<R>* kernels : solver::simdKernels<R>()) {
            for (const int chains : {1, 3, 4, 5, 7, 8, 9, 17}) {
                Lab<R> crowd;
                core::Inside::of(crowd).sim.kernels = kernels;
                for (int i = 1; i < chains; ++i) addChain(crowd, kind, {0, 0, 20. * i}, i, 0.5 * i, 0.1 * i);
                const BodyId last = addChain(crowd, kind, {}, 2, 3);
                crowd.run(15);
                EXPECT_TRUE(crowd.position(last) == alone.position(reference) &&
                            crowd.rotation(last) == alone.rotation(reference))
                    << "type " << kind << ", " << chains << " chains, " << kernels->name;
            }
        }
    }
}

TYPED_TEST(JointLanes, MassRatiosOfAMillionNeitherOverflowNorThrowBodiesAway) {
    using R = TypeParam;
    const std::uint32_t before = lanes::overflowCount;
    for (int kind = 0; kind < typeCount; ++kind) {
        for (const auto& [mass, ratio] : {std::pair{1., 1e2}, {1., 1e4}, {0.01, 1e6}, {1e6, 1e-6}}) {
            for (const double size : {0.05, 20.}) {
                Lab<R> lab;
                lab.setRunOptions({.simd = Simd::Scalar});
                const BodyId last = addChain(lab, kind, {}, mass, ratio, size);
                lab.run(120);
                // At worst the links give way, and then it falls freely for two seconds.
                EXPECT_LT(lab.at(last).length(), 2.5 * g + 10 * size)
                    << "type " << kind << ", ratio " << ratio << ", size " << size;
                ASSERT_EQ(lanes::overflowCount, before) << "type " << kind << ", ratio " << ratio << ", size " << size;
            }
        }
    }
}

TYPED_TEST(JointLanes, ThreadsShareANetWithoutChangingABit) {
    using R = TypeParam;
    const auto hashWith = [](JobSystem* jobs) {
        constexpr int side = 30;
        Lab<R> lab({.gravity = {2, -9, 1}});
        lab.setRunOptions({.jobs = jobs});
        std::vector<BodyId> knots;
        for (int i = 0; i < side * side; ++i) {
            const int row = i / side, column = i % side;
            knots.push_back(lab.add(lab.ball(V(column, -row, 0), 0.2)));
            lab.addJoint({.body = knots[i],
                          .connectedBody = row > 0 ? knots[i - side] : BodyId{},
                          .anchor = V(column, 0.5 - row, 0)});
            if (column > 0)
                lab.addJoint({.body = knots[i], .connectedBody = knots[i - 1], .anchor = V(column - 0.5, -row, 0)});
        }
        lab.run(4);
        return lab.hash();
    };
    EXPECT_EQ(hashWith(makeThreadPool(3).get()), hashWith(nullptr));
}

}  // namespace
}  // namespace samestep::test
