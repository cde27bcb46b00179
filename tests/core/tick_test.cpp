// What a tick function may ask and report, and what happens if it fails.
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Ticks);

using Inputs = std::span<const Input>;

TYPED_TEST(Ticks, TheLogicSeesSeatsGuessesAndOrdersBeforeAndAfterItsStep) {
    World<TypeParam> world;
    const TickInput input{.inputs = {{1}, {}, {3}},
                          .taken = 0b011,
                          .predicted = 0b110,
                          .orders = {{2, Bytes(limits::orderBytes, 7)}, {TickOrder::noPlayer, {}}}};
    const auto look = [&] {
        EXPECT_TRUE(world.isSeatTaken(1) && !world.isSeatTaken(2));
        EXPECT_TRUE(!world.isPredicted(0) && world.isPredicted(1));
        EXPECT_TRUE(std::ranges::equal(world.orders(), input.orders));
    };
    EXPECT_EQ(world.play([&](auto&, Inputs inputs) { look(), world.step(inputs), look(); }, input), 0b010U);
    EXPECT_EQ(world.play({}, input), 0U);
    EXPECT_EQ(world.tick(), 2);
    EXPECT_TRUE(world.isSeatTaken(2) && !world.isPredicted(1) && world.orders().empty());
}

TYPED_TEST(Ticks, ATickThatFailsAtAnyPointLeavesNoTrace) {
    Lab<TypeParam> lab;
    const BodyId ball = lab.add(lab.ball());
    int score = 0;
    lab.gameState().add("score", score);
    const std::vector<std::function<void()>> failures{[] { throw 1; },
                                                      [] {},
                                                      [&] { lab.step(), lab.step(); },
                                                      [&] {
                                                          lab.step(), lab.position({9, 1});
                                                      },
                                                      [&] { lab.stepAsync(), lab.tick(); },
                                                      [&] { lab.play({}, {}); }};
    const Hash hash = lab.hash();
    for (const auto& fail : failures) {
        for (const Snapshot& before : {Snapshot(), lab.save()}) {
            const auto logic = [&](auto&, Inputs) {
                ++score;
                lab.applyImpulse(ball, V{1, 0, 0});
                lab.raise({.a = lab.add(lab.cube({5, 0, 0}))});
                fail();
            };
            EXPECT_ANY_THROW(lab.play(logic, {}, before));
            EXPECT_EQ(lab.hash(), hash);
            EXPECT_EQ(score, 0);
            EXPECT_TRUE(lab.takeRaisedEvents().empty());
        }
    }
    lab.step();
    lab.reset();
    EXPECT_EQ(lab.hash(), hash);
}

TEST(Play, RefusesWhatNoReplayCouldHoldAndAStaleSnapshot) {
    World<Fixed> world;
    const auto refused = [&](const TickInput& input, std::string_view words, const Snapshot& before = {}) {
        return refuses([&] { world.play({}, input, before); }, ErrorCode::InvalidArgument, words);
    };
    EXPECT_TRUE(refused({.taken = allSeats + 1}, "taken"));
    EXPECT_TRUE(refused({.orders = {{0, Bytes(limits::orderBytes + 1)}}}, "orders[0]"));
    EXPECT_TRUE(refused({.orders = {{}, {TickOrder::noPlayer + 1, {}}}}, "orders[1].player"));
    EXPECT_TRUE(refused({.orders = std::vector<TickOrder>(limits::orders + 1)}, "orders"));
    const Snapshot stale = world.save();
    world.step();
    EXPECT_TRUE(refused({}, "before", stale));
    EXPECT_EQ(world.tick(), 1);
}

TEST(RaisedEvents, AnEventIsKnownByItsKindDataAndBodiesButNotItsDetail) {
    Lab<Fixed> lab;
    const auto identity = [&](const RaisedEvent& event) {
        lab.raise(event);
        return lab.takeRaisedEvents().at(0).identity;
    };
    const Snapshot empty = lab.save();
    const BodyId handle = lab.add(lab.ball());
    const Hash hit = identity({.kind = 1, .a = handle, .data = {4}, .detail = {1}});
    EXPECT_NE(identity({.kind = 2, .a = handle, .data = {4}}), hit);
    EXPECT_NE(identity({.kind = 1, .b = handle, .data = {4}}), hit);
    EXPECT_NE(identity({.kind = 1, .a = handle, .data = {5}}), hit);

    lab.restore(empty);
    const BodyId stranger = lab.add(lab.cube()), again = lab.add(lab.ball());
    lab.remove(again);
    EXPECT_NE(identity({.kind = 1, .a = stranger, .data = {4}}), hit);
    EXPECT_EQ(identity({.kind = 1, .a = again, .data = {4}, .detail = {2}}), hit);
    EXPECT_TRUE(refuses([&] { lab.raise({.b = {9, 1}}); }, ErrorCode::StaleHandle));
}

TEST(RaisedEvents, EachIsTakenOnceAndThoseLeftDoNotPileUp) {
    World<Fixed> world;
    const TickFunction<Fixed> logic = [](World<Fixed>& w, Inputs inputs) {
        w.raise({.kind = 1});
        w.step(inputs);
        w.raise({.kind = 2});
    };
    for (int tick = 0; tick < 6; ++tick) {
        tick < 3 ? logic(world, {}) : static_cast<void>(world.play(logic, {}));
        const std::vector<RaisedEvent> events = world.takeRaisedEvents();
        ASSERT_EQ(events.size(), 2U);
        EXPECT_TRUE(events[0].kind == 1 && events[1].kind == 2);
    }
    for (int tick = 0; tick < 50; ++tick) world.play(logic, {});
    EXPECT_EQ(world.takeRaisedEvents().size(), 2U);
    for (int tick = 0; tick < 50; ++tick) logic(world, {});
    EXPECT_EQ(world.takeRaisedEvents().size(), 3U);
}

}  // namespace
}  // namespace samestep::test
