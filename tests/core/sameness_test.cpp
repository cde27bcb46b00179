// Neither the machine, nor its mode, nor what happens elsewhere in the world reaches a result.
#include "core/src/world/host.hpp"
#include "math/src/lanes/plain_ops.hpp"
#include "tests/core/random_game.hpp"
#include "tests/core/random_gameplay.hpp"
#include "tests/core/support.hpp"
#include "tests/math/host_modes.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Sameness);

TYPED_TEST(Sameness, EverySimdTargetEqualsTheScalarReference) {
    const auto targets = solver::simdKernels<TypeParam>();
    if (targets.empty()) GTEST_SKIP() << "this machine has no SIMD target";
    for (std::uint64_t seed = 0; seed < seedCount(12); ++seed) {
        const RandomGame<TypeParam> game{seed, seed % 2 == 0 ? Variety::Everyday : Variety::Limits};
        World<TypeParam> reference = game.start();
        reference.setRunOptions({.simd = Simd::Scalar});
        ASSERT_STREQ(reference.simdTarget(), "scalar");
        std::vector<World<TypeParam>> worlds;
        for (const auto* target : targets) {
            core::Simulation<TypeParam>& sim = core::Inside::of(worlds.emplace_back(game.start())).sim;
            sim.kernels = target;
            sim.caches.broadPhase.kernels = &target->tree;
        }
        for (int tick = 0; tick < 40; ++tick) {
            game.advance(reference);
            for (World<TypeParam>& world : worlds) {
                game.advance(world);
                ASSERT_TRUE(sameState(reference, world)) << world.simdTarget() << ", seed " << seed;
            }
        }
    }
}

// A valid state has finite floats, unit rotations, and speeds and positions within the limits.
TYPED_TEST(Sameness, AcrossTheLimitsNoLaneOverflowsAndEveryStateIsValid) {
    // In these three, a body that has contacts is driven within one tick to the most speed that lanes allow.
    std::vector<std::uint64_t> seeds{1293, 3192, 11636};
    for (std::uint64_t seed = 0; seed < seedCount(60); ++seed) seeds.push_back(seed);
    for (const std::uint64_t seed : seeds) {
        const RandomGame<TypeParam> game{seed, Variety::Limits};
        World<TypeParam> world = game.start();
        world.setRunOptions({.simd = Simd::Scalar});
        lanes::overflowCount = 0;
        try {
            while (world.tick() < 20 && lanes::overflowCount == 0) {
                game.advance(world);
                core::Inside::of(world).validate();
            }
        } catch (const Error& error) {
            ADD_FAILURE() << "seed " << seed << ", tick " << world.tick() << ": " << error.what();
        }
        EXPECT_EQ(lanes::overflowCount, 0U) << "seed " << seed << ", tick " << world.tick();
    }
}

/// Tells whether this thread rounds upwards, rounds downwards, and flushes denormals.
std::array<bool, 3> observedMode() {
    const volatile float one = 1, tiny = 1e-30F, denormal = tiny * 1e-10F;
    const volatile float above = one + tiny, below = one - tiny;
    return {above > 1, below < 1, denormal == 0};
}

/// Does to `world` what it is told of another, in a mode of its own.
template <Number R>
struct Follower : Observer {
    // A recorded decision serves one step, and this world makes each twice.
    explicit Follower(int mode) : rounding(mode) { world.setContactRule(randomContactRule<R>); }

    template <class Call>
    void inOwnMode(const Call& call) {
        const HostileFloatMode hostile;
        std::fesetround(rounding);
        const std::array<bool, 3> before = observedMode();
        call();
        EXPECT_EQ(observedMode(), before);
    }
    ShapeLibrary& shapes() override { return library; }
    void commandApplied(ByteSpan command) override {
        inOwnMode([&] { world.applyEncoded(command, &library); });
    }
    void stepped(std::span<const Input> inputs) override {
        inOwnMode([&] {
            const Snapshot before = world.save();
            world.step(inputs);
            world.restore(before);
            world.step(inputs);
        });
    }
    void restored() override {}
    void replaced() override {}
    void confirmed(Tick /*tick*/) override {}

    int rounding;
    World<R> world;
    ShapeLibrary library;
};

template <Number R>
std::vector<Vec3<R>> readings(const World<R>& world) {
    std::vector<Vec3<R>> values;
    for (const BodyId body : world.bodies())
        values.insert(values.end(), {world.position(body), world.inertia(body), world.velocityAt(body, {1, 2, 3})});
    return values;
}

TYPED_TEST(Sameness, TheHostsFloatModeChangesNothingAndIsGivenBack) {
#if defined(FE_UPWARD)
    const std::array modes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
#else
    const std::array modes{FE_TONEAREST};
#endif
    std::uint64_t seed = 0;
    for (const int mode : modes) {
        const RandomGame<TypeParam> game{++seed};
        World<TypeParam> world = game.start();
        Follower<TypeParam> follower(mode);
        const Bytes start = world.exportState();
        follower.inOwnMode([&] { follower.world.importState(start); });
        world.attach(follower);
        game.advance(world, 50);
        EXPECT_TRUE(sameState(world, follower.world)) << "mode " << mode;
        std::vector<Vec3<TypeParam>> read;
        follower.inOwnMode([&] { read = readings(follower.world); });
        EXPECT_TRUE(read == readings(world)) << "mode " << mode;
    }
}

// The strangers take slots before, between and after the heap's, share its batches, and need another scale.
TYPED_TEST(Sameness, AHeapIsTheSameWithAndWithoutBodiesElsewhere) {
    using R = TypeParam;
    Lab<R> alone, crowded;
    alone.addFloor();
    crowded.addFloor();
    Random random{5};
    std::vector<BodyId> strangers;
    const auto addStranger = [&] {
        BodyDef<R> def = Lab<R>::box({4, 0.5, 2}, {100, 1 + static_cast<double>(random.below(6)), 0});
        def.velocity = {0, 0, random.uniform<R>(0, 200)};
        def.lockTranslation.x = true;
        def.colliders[0].material = {.restitution = R(0.5), .rollingResistance = R(0.1)};
        strangers.push_back(crowded.add(def));
    };
    std::vector<std::pair<BodyId, BodyId>> twins;
    for (int tick = 0; tick < 400; ++tick) {
        if (tick % 3 == 0) addStranger();
        if (strangers.size() > 6) {
            std::swap(strangers[random.below(strangers.size())], strangers.back());
            crowded.remove(strangers.back());
            strangers.pop_back();
        }
        if (tick % 8 == 0 && (tick < 120 || tick == 360)) {
            BodyDef<R> def = Lab<R>::cube({tick % 5 * 0.2, 3, tick % 3 * 0.3});
            def.rotation = Lab<R>::turn({1, 2, 3}, tick);
            twins.emplace_back(alone.add(def), crowded.add(def));
        }
        alone.step();
        crowded.step();
        for (const auto& [one, other] : twins) {
            ASSERT_TRUE(
                alone.position(one) == crowded.position(other) && alone.rotation(one) == crowded.rotation(other) &&
                alone.velocity(one) == crowded.velocity(other) && alone.isAsleep(one) == crowded.isAsleep(other))
                << "tick " << tick;
        }
    }
}

}  // namespace
}  // namespace samestep::test
