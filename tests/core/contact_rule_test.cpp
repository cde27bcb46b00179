#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(ContactRule);

template <Number R>
BodyId addRuled(Lab<R>& world, BodyDef<R> def, V velocity = {}) {
    def.decidesContacts = true;
    def.velocity = velocity;
    return world.add(def);
}

TYPED_TEST(ContactRule, LetsABallPassThroughATeamMateAtAnySpeed) {
    for (const double speed : {2, 60, 400}) {
        Lab<TypeParam> world(weightless<TypeParam>);
        const BodyId mate = world.addAs(Motion::Static, world.cube({3, 0, 0}));
        world.addAs(Motion::Static, world.cube({6, 0, 0}));
        const BodyId ball = addRuled(world, world.ball(), {speed, 0, 0});
        world.setContactRule([&](PendingContact<TypeParam>& contact) { contact.enabled = contact.b.body != mate; });
        world.runFor(3);
        EXPECT_NEAR(world.at(ball).x, 5, 0.02) << speed;
    }
}

TYPED_TEST(ContactRule, ChangesFrictionBounceAndSurfaceVelocityForAsLongAsItSaysSo) {
    using R = TypeParam;
    Lab<R> world;
    world.addFloor();
    const BodyId puck = addRuled(world, world.cube({0, 0.5, 0}), {4, 0, 0}),
                 ball = addRuled(world, world.ball({0, 5.5, 5}));
    const BodyId parcel = addRuled(world, world.cube({0, 0.5, 10}));
    world.add(world.cube({0, 0.5, 15}));
    world.setContactRule([&](PendingContact<R>& contact) {
        EXPECT_LT(V(contact.point).z, 12);
        if (contact.a.body == puck && world.tick() < 72) contact.friction = 0;
        if (contact.a.body == ball) contact.restitution = 1;
        if (contact.a.body == parcel) contact.surfaceVelocity = {0, 0, -1};
    });
    world.run(72);
    EXPECT_NEAR(world.speed(puck).x, 4, 1e-3);
    EXPECT_NEAR(world.speed(ball).y, 2 * std::sqrt(2 * g * 5) - 1.2 * g, 0.3);
    EXPECT_NEAR(world.speed(parcel).z, -1, 1e-3);
    world.run(30);
    EXPECT_NEAR(world.speed(puck).x, 4 - 0.5 * g * 0.5, 0.05);
}

struct CommandLog : Observer {
    ShapeLibrary& shapes() override { return library; }
    void commandApplied(ByteSpan command) override { commands.emplace_back(command.begin(), command.end()); }
    void stepped(std::span<const Input> /*inputs*/) override {}
    void restored() override {}
    void replaced() override {}
    void confirmed(Tick /*tick*/) override {}

    ShapeLibrary library;
    std::vector<Bytes> commands;
};

TYPED_TEST(ContactRule, IsAskedInOneOrderOnAnyThreadsAndReplaysWithoutItsCode) {
    using R = TypeParam;
    const auto pool = makeThreadPool(3);
    std::array<Lab<R>, 3> worlds;
    for (Lab<R>& world : worlds) {
        world.addFloor();
        for (int y = 0; y < 4; ++y)
            for (int z = 0; z < 10; ++z)
                for (int x = 0; x < 10; ++x) addRuled(world, world.ball({x * 0.95, 0.5 + y * 0.95, z * 0.95}));
    }
    auto& [alone, threaded, replayed] = worlds;
    threaded.setRunOptions({.jobs = pool.get()});
    for (Lab<R>* world : {&alone, &threaded}) {
        world->setContactRule([random = Random{1}](PendingContact<R>& contact) mutable {
            contact.enabled = random.below(8) != 0;
            if (random.below(4) == 0) contact.friction = random.uniform(R(0), R(2));
        });
    }
    CommandLog log;
    alone.attach(log);
    for (int tick = 0; tick < 10; ++tick) {
        alone.step();
        threaded.step();
        ASSERT_EQ(log.commands.size(), 1U);
        replayed.applyEncoded(std::exchange(log.commands, {})[0]);
        replayed.step();
        ASSERT_TRUE(sameState<R>(alone, threaded));
        ASSERT_TRUE(sameState<R>(alone, replayed));
    }
    alone.detach(log);
}

TYPED_TEST(ContactRule, CannotChangeTheWorldOrGiveNonsense) {
    Lab<TypeParam> world;
    world.addFloor();
    const BodyId crate = addRuled(world, world.cube({0, 0.5, 0}));
    world.setContactRule([&](PendingContact<TypeParam>& /*contact*/) { world.remove(crate); });
    EXPECT_TRUE(refuses([&] { world.step(); }, ErrorCode::WrongMoment, "contact rule"));
    world.setContactRule([&](PendingContact<TypeParam>& contact) { contact.restitution = 2; });
    EXPECT_TRUE(refuses([&] { world.step(); }, ErrorCode::InvalidArgument, "restitution"));
    EXPECT_NEAR(world.at(crate).y, 0.5, 0.01);
}

}  // namespace
}  // namespace samestep::test
