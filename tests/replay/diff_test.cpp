#include "tests/replay/yard.hpp"

namespace samestep::test {
namespace {

template <class R>
class Comparing : public testing::Test {};
TYPED_TEST_SUITE(Comparing, Paths);

/// The usual recording, with `change` just before the tick that starts at `at`.
template <Number R>
ReplayComparison compareWith(Tick at, const std::function<void(Yard<R>&)>& change) {
    Bytes bytes;
    Yard<R> yard;
    Recorder recorder(yard.world, into(bytes), {.keyframeInterval = 20});
    yard.playTo(at, &recorder);
    change(yard);
    yard.playTo(100, &recorder);
    recorder.finish();
    return compareReplays(Replay::fromBytes(record<R>()), Replay::fromBytes(bytes));
}

TYPED_TEST(Comparing, NamesTheCommandThatOneSideLacks) {
    const auto result = compareWith<TypeParam>(7, [](auto& yard) {
        yard.world.applyImpulse(yard.world.find("crate"), {0, 0, 1});
    });
    EXPECT_FALSE(result.equal);
    EXPECT_EQ(result.tick, 8);
    EXPECT_EQ(result.stateTick, 8);
    ASSERT_TRUE(result.cause);
    EXPECT_EQ(result.cause->tick, 7);
    EXPECT_EQ(result.cause->first + " " + result.cause->second, "none impulse");
    EXPECT_EQ(result.differences.at(0).body, "crate");
}

TYPED_TEST(Comparing, NamesTheInputThatDiffers) {
    const auto result = compareWith<TypeParam>(25, [](auto& yard) {
        yard.tick(std::vector<Input>{Input{0, 0, 0, 0, 0xab, 0x12}});
    });
    EXPECT_EQ(result.tick, 26);
    ASSERT_TRUE(result.cause);
    EXPECT_EQ(result.cause->tick, 25);
    EXPECT_EQ(result.cause->player, 0U);
    EXPECT_EQ(result.cause->second, "00000000ab12");
    EXPECT_EQ(result.differences.at(0).body, "ball");
}

TYPED_TEST(Comparing, TakesAFaultsTickFromTheHashesAndItsFieldFromTheNextKeyframe) {
    const auto result = compareWith<TypeParam>(0, [](auto& yard) { yard.world.injectDesync(19); });
    EXPECT_EQ(result.tick, 19);
    EXPECT_EQ(result.stateTick, 20);
    EXPECT_FALSE(result.cause);
    EXPECT_EQ(result.differences.at(0).body, "ball");
    EXPECT_EQ(result.differences.at(0).field, "position.x");
    EXPECT_NE(result.differences.at(0).firstBits, result.differences.at(0).secondBits);
}

template <Number R>
using Change = std::function<void(World<R>& world, BodyId ball, BodyId crate)>;

/// Two recordings that differ by what they are given in tick 7, and by a harmless reordering in tick 2.
template <Number R>
ReplayComparison compareChanges(const Same<Change<R>>& first, const Same<Change<R>>& second) {
    const auto recordWith = [](const Change<R>& change, bool swapped) {
        Bytes bytes;
        Yard<R> yard;
        const BodyId crate = yard.world.find("crate");
        Recorder recorder(yard.world, into(bytes));
        yard.playTo(2, &recorder);
        for (const BodyId body : {swapped ? crate : yard.ball, swapped ? yard.ball : crate})
            yard.world.applyForce(body, {0, 1, 0});
        yard.playTo(7, &recorder);
        change(yard.world, yard.ball, crate);
        yard.playTo(12, &recorder);
        recorder.finish();
        return Replay::fromBytes(bytes);
    };
    return compareReplays(recordWith(first, false), recordWith(second, true));
}

std::string inWords(const ReplayComparison& result) {
    if (!result.cause) return "nothing";
    const ReplayComparison::Cause& cause = *result.cause;
    return std::to_string(cause.tick) + " " + cause.body + ": " + cause.first + cause.firstValues + " " + cause.second +
           cause.secondValues;
}

TYPED_TEST(Comparing, PassesOverWhatDiffersToNoEffectInTheSameTick) {
    const auto result = compareChanges<TypeParam>(
        [](auto& world, BodyId ball, BodyId crate) {
            world.applyForce(ball, {8, 0, 0});
            world.setVelocity(crate, {1, 0, 0});
            world.setVelocity(crate, {0, 0, 0});
            world.applyImpulse(crate, {100, 0, 0});
        },
        [](auto& world, BodyId ball, BodyId crate) {
            world.setVelocity(crate, {2, 0, 0});
            world.setVelocity(crate, {0, 0, 0});
            world.applyImpulse(crate, {101, 0, 0});
            world.applyForce(ball, {4, 0, 0});
            world.applyForce(ball, {4, 0, 0});
        });
    EXPECT_EQ(inWords(result), "7 crate: impulse(100, 0, 0) impulse(101, 0, 0)");
}

TYPED_TEST(Comparing, NamesAReorderingThatMatters) {
    const auto result = compareChanges<TypeParam>(
        [](auto& world, BodyId ball, BodyId crate) {
            world.applyForce(ball, {8, 0, 0});
            world.setVelocity(crate, {1, 0, 0});
            world.applyImpulse(crate, {2, 0, 0});
        },
        [](auto& world, BodyId ball, BodyId crate) {
            world.applyImpulse(crate, {2, 0, 0});
            world.setVelocity(crate, {1, 0, 0});
            world.applyForce(ball, {8, 0, 0});
        });
    EXPECT_EQ(inWords(result), "7 crate: setVelocity(1, 0, 0) impulse(2, 0, 0)");
}

TYPED_TEST(Comparing, BlamesNoHarmlessCommandForAFault) {
    const auto result = compareChanges<TypeParam>(
        [](auto& world, BodyId, BodyId crate) { world.setCcd(crate, world.definition(crate).ccd); },
        [](auto& world, BodyId, BodyId) { world.injectDesync(8); });
    EXPECT_EQ(result.tick, 8);
    EXPECT_EQ(inWords(result), "nothing");
}

TYPED_TEST(Comparing, DescribesCommandsThatMakeABodyOrHaveNone) {
    using R = TypeParam;
    const auto spawn = [](int mass) {
        return [mass](World<R>& world, BodyId, BodyId) {
            world.add({.name = "shot", .colliders = {{.shape = Sphere<R>{2}}}, .mass = R(mass)});
        };
    };
    const auto spawned = compareChanges<R>(spawn(3), spawn(4));
    ASSERT_TRUE(spawned.cause);
    EXPECT_EQ(spawned.cause->body, "shot");
    EXPECT_EQ(spawned.cause->secondValues, R"({name: "shot", colliders: [{shape: sphere {radius: 2}}], mass: 4})");
    const auto result = compareChanges<R>(
        [](auto& world, BodyId, BodyId) {
            world.setGravity({0, -1, 0});
        },
        [](auto&, BodyId, BodyId) {});
    EXPECT_EQ(inWords(result), "7 : setGravity(0, -1, 0) none");
}

TEST(Compare, TellsAnInputWithoutEffectApartFromTheCause) {
    const auto result = compareWith<Fixed>(5, [](auto& yard) {
        Gamepad pad = Gamepad::bot(1, 0, 5);
        pad.buttons ^= 4;
        yard.tick(std::vector<Input>{pad.encode()});
        yard.world.injectDesync(40);
    });
    EXPECT_EQ(result.tick, 40);
    EXPECT_FALSE(result.cause);
    ASSERT_TRUE(result.firstInput);
    EXPECT_EQ(result.firstInput->tick, 5);
    EXPECT_EQ(result.firstInput->body, "ball");
}

TYPED_TEST(Comparing, NeedsOnlyTheFaultySideToStoreItsStateEvenAmidChanges) {
    Bytes bytes;
    Yard<TypeParam> yard;
    Recorder recorder(yard.world, into(bytes));
    yard.world.injectDesync(30);
    // The game gives the ball an impulse after this step.
    yard.playTo(30, &recorder);
    recorder.finish();
    const auto result = compareReplays(Replay::fromBytes(record<TypeParam>()), Replay::fromBytes(bytes), 9);
    EXPECT_EQ(result.stateTick, 30);
    ASSERT_EQ(result.differences.size(), 1U);
    EXPECT_EQ(result.differences[0].field, "position.x");
}

TYPED_TEST(Comparing, EvidenceOfAGameWithItsOwnStateNamesTheFieldAtEveryTick) {
    const Replay replay = Replay::fromBytes(record<TypeParam>({.ticks = 22}));
    for (Tick tick = 1; tick <= 22; ++tick) {
        World<TypeParam> world;
        Playback playback(replay, world);
        world.injectDesync(tick);
        ASSERT_FALSE(playback.verify());
        Bytes evidence;
        writeEvidence(replay, *playback.mismatch(), world, into(evidence));
        const auto result = compareReplays(replay, Replay::fromBytes(evidence), 9);
        EXPECT_EQ(result.tick, tick);
        EXPECT_EQ(result.stateTick, tick);
        ASSERT_EQ(result.differences.size(), 1U);
        EXPECT_EQ(result.differences[0].body + " " + result.differences[0].field, "ball position.x");
    }
}

TEST(Compare, NamesAFieldOfTheGamesStateWithoutTheGame) {
    const auto result = compareWith<Fixed>(31, [](auto& yard) { yard.score += 7; });
    EXPECT_EQ(result.tick, 32);
    EXPECT_TRUE(result.inGameState);
    EXPECT_EQ(result.stateTick, 40);
    EXPECT_EQ(result.differences.at(0).field, "score");
}

TEST(Compare, NoticesWhatHappensAfterTheLastStep) {
    const auto result = compareWith<Fixed>(100, [](auto& yard) { ++yard.score; });
    EXPECT_EQ(result.tick, 100);
    EXPECT_EQ(result.differences.at(0).field, "score");
}

TEST(Compare, AShorterReplayIsNotEqualButHasNoBadTick) {
    const auto result =
        compareReplays(Replay::fromBytes(record<Fixed>()), Replay::fromBytes(record<Fixed>({.ticks = 50})));
    EXPECT_FALSE(result.equal);
    EXPECT_FALSE(result.tick);
}

}  // namespace
}  // namespace samestep::test
