// Each operation of the lanes: the plain one against its definition, and every SIMD target against the plain one.
#include "math/src/lanes/plain_ops.hpp"

#include <gtest/gtest.h>
#include <samestep/random.hpp>

#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/core/lanes_test.cpp"
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_WASM | HWY_EMU128 | HWY_SCALAR))
#endif
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#undef SAMESTEP_HAS_SIMD
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4 || HWY_TARGET == HWY_WASM || \
    (HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64)
#define SAMESTEP_HAS_SIMD
#include "math/src/lanes/simd_ops-inl.h"
#endif

#ifndef SAMESTEP_LANES_TEST_ONCE
#define SAMESTEP_LANES_TEST_ONCE
namespace samestep::lanes {
/// Four integers, two floats and two spare words. Results come in fours too.
using Sample = std::array<std::int32_t, 8>;
using Results = std::array<std::int32_t, 28>;
}  // namespace samestep::lanes
#endif

HWY_BEFORE_NAMESPACE();
namespace samestep::lanes::HWY_NAMESPACE {

template <class Ops>
void evaluate(const Sample* samples, Results* results) {
    using Int = typename Ops::Int;
    Int in[8];
    for (int first = 0; first < 8; first += 4) {
        const void* from[Ops::width];
        for (int i = 0; i < Ops::width; ++i) from[i] = &samples[i][first];
        Ops::loadQuads(from, in + first);
    }
    const Int a = in[0], b = in[1], small = in[2], large = in[3], mask = Ops::less(a, b);
    const auto x = Ops::asReal(in[4]), y = Ops::asReal(in[5]);
    const auto product = Ops::multiply(a, b), square = Ops::multiply(small, small);
    const Int out[] = {Ops::add(a, b),
                       Ops::subtract(a, Ops::negate(small)),
                       Ops::min(a, b),
                       Ops::max(a, b),
                       Ops::select(mask, small, large),
                       Ops::either(Ops::both(a, b), Ops::invert(large)),
                       Ops::shiftLeft(a, Ops::both(b, Ops::set(15))),
                       Ops::template round<1>(product),
                       Ops::template round<24>(product),
                       Ops::template round<32>(Ops::add(product, square)),
                       Ops::template round<37>(Ops::subtract(product, square)),
                       Ops::template round<24>(Ops::clampUpper(product, 1 << 20)),
                       Ops::template divide<24>(small, large),
                       Ops::template divide<30>(small, large),
                       Ops::root(square),
                       Ops::root(Ops::add(square, Ops::multiply(large, large))),
                       Ops::root(Ops::subtract(Ops::multiply(large, large), Ops::multiply(Ops::set(1), Ops::set(1)))),
                       Ops::asInt(Ops::add(x, y)),
                       Ops::asInt(Ops::subtract(x, y)),
                       Ops::asInt(Ops::add(Ops::multiply(x, y), x)),
                       Ops::asInt(Ops::negate(x)),
                       Ops::asInt(Ops::min(x, y)),
                       Ops::asInt(Ops::max(x, y)),
                       Ops::less(x, y),
                       Ops::asInt(Ops::select(mask, x, y)),
                       Ops::asInt(Ops::root(Ops::multiply(x, x))),
                       Ops::asInt(Ops::toReal(a)),
                       Ops::set(0)};
    static_assert(sizeof out / sizeof(Int) == std::tuple_size_v<Results>);
    for (std::size_t first = 0; first < results->size(); first += 4) {
        void* to[Ops::width];
        for (int i = 0; i < Ops::width; ++i) to[i] = &results[i][first];
        Ops::storeQuads(out + first, to);
    }
    for (int i = 0; i < Ops::width; ++i) results[i].back() = static_cast<std::int32_t>(Ops::bits(mask) >> i & 1);
}

/// Returns false where the solver has no lanes for this target.
bool evaluateBoth([[maybe_unused]] const std::vector<Sample>& samples, [[maybe_unused]] Results* plain,
                  [[maybe_unused]] Results* simd) {
#ifdef SAMESTEP_HAS_SIMD
    for (std::size_t i = 0; i < samples.size(); ++i) evaluate<PlainOps>(&samples[i], plain + i);
    for (std::size_t i = 0; i < samples.size(); i += SimdOps::width) evaluate<SimdOps>(&samples[i], simd + i);
    return true;
#else
    return false;
#endif
}

}  // namespace samestep::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samestep::lanes {
namespace {

HWY_EXPORT(evaluateBoth);

/// Of every length up to `bits`, and often next to a power of two.
std::int32_t randomMagnitude(Random& random, int bits) {
    const std::int64_t power = std::int64_t{1} << random.between(0, bits);
    return static_cast<std::int32_t>(random.below(3) == 0 ? power - 1 - (power > 1 ? random.between(0, 1) : 0)
                                                          : random.between<std::int64_t>(0, power - 1));
}

std::vector<Sample> randomSamples() {
    Random random{1};
    const auto whole = [&] { return randomMagnitude(random, 31) * (random.below(2) == 0 ? 1 : -1); };
    // Zeros of both signs and denormals are among them. Nothing is so large that its square is not finite.
    const auto real = [&] {
        const auto bits = static_cast<std::int32_t>(random.below(3) == 0 ? random.below(3) : random.below(0x5e000000));
        return random.below(2) == 0 ? bits : bits | INT32_MIN;
    };
    std::vector<Sample> samples(20'000);
    for (Sample& sample : samples) {
        const std::int32_t first = randomMagnitude(random, 29), second = randomMagnitude(random, 29) + 1;
        sample = {whole(), whole(), std::min(first, second), std::max(first, second), real(), real()};
    }
    return samples;
}

TEST(Lanes, EverySimdTargetComputesWhatThePlainLaneDoes) {
    const std::vector<Sample> samples = randomSamples();
    std::vector<Results> plain(samples.size()), simd(samples.size());
    int tried = 0;
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        const bool hasLanes = HWY_DYNAMIC_DISPATCH(evaluateBoth)(samples, plain.data(), simd.data());
        hwy::SetSupportedTargetsForTest(0);
        tried += hasLanes ? 1 : 0;
        for (std::size_t i = 0; hasLanes && i < samples.size(); ++i)
            ASSERT_EQ(simd[i], plain[i]) << hwy::TargetName(target) << ", of " << testing::PrintToString(samples[i]);
    }
    if (tried == 0) GTEST_SKIP() << "this machine has no SIMD target";
}

TEST(Lanes, ThePlainLaneRoundsHalvesAwayFromZeroAndQuotientsAndRootsDown) {
    for (const Sample& sample : randomSamples()) {
        const std::int64_t small = sample[2], large = sample[3], product = std::int64_t{sample[0]} * sample[1];
        const std::int64_t unit = std::int64_t{1} << 32, half = product < 0 ? -unit / 2 : unit / 2;
        ASSERT_EQ(PlainOps::round<32>(product), (product + half) / unit);
        const std::int64_t rest = (small << 30) - PlainOps::divide<30>(sample[2], sample[3]) * large;
        ASSERT_TRUE(0 <= rest && rest < large) << small << " / " << large;
        const std::int64_t root = PlainOps::root(small * large);
        ASSERT_TRUE(root * root <= small * large && small * large < (root + 1) * (root + 1)) << small * large;
    }
    EXPECT_EQ(PlainOps::round<1>(-3), -2);
    EXPECT_EQ(PlainOps::round<1>(3), 2);
}

TEST(Lanes, ThePlainLaneCountsEachWrapAndNothingElse) {
    overflowCount = 0;
    PlainOps::add(INT32_MAX - 1, 1);
    PlainOps::round<24>(PlainOps::multiply(INT32_MAX, 1 << 24));
    EXPECT_EQ(overflowCount, 0U);
    PlainOps::add(INT32_MAX, 1);
    PlainOps::negate(INT32_MIN);
    PlainOps::shiftLeft(1, 31);
    PlainOps::round<24>(PlainOps::multiply(1 << 30, 1 << 25));
    PlainOps::divide<30>(2, 1);
    EXPECT_EQ(overflowCount, 5U);
}

}  // namespace
}  // namespace samestep::lanes
#endif
