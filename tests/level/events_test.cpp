#include "tests/level/stage.hpp"

#include <set>
#include <tuple>

namespace samestep::level {
namespace {

template <class R>
class Triggers : public testing::Test {};
TYPED_TEST_SUITE(Triggers, Paths);
template <class R>
class Contacts : public testing::Test {};
TYPED_TEST_SUITE(Contacts, Paths);
template <class R>
class Messages : public testing::Test {};
TYPED_TEST_SUITE(Messages, Paths);
template <class R>
class Listeners : public testing::Test {};
TYPED_TEST_SUITE(Listeners, Paths);
template <class R>
class Encounters : public testing::Test {};
TYPED_TEST_SUITE(Encounters, Paths);

constexpr EventType triggerEnter = EventType::TriggerEnter, triggerExit = EventType::TriggerExit,
                    contactEnter = EventType::ContactEnter, contactStay = EventType::ContactStay,
                    contactExit = EventType::ContactExit;

TYPED_TEST(Triggers, EveryShapeReportsOneEnterAndOneExit) {
    using R = TypeParam;
    using S = Stage<R>;
    for (const Shape<R>& shape : {S::cube(2), S::ball(1), S::hullBox(2, 2, 2), S::meshBox(2, 2, 2),
                                  Shape<R>(Capsule<R>{1, 1}), Shape<R>(Cylinder<R>{1, 1})}) {
        for (const Motion motion : {Motion::Dynamic, Motion::Kinematic}) {
            S s(0);
            auto def = s.dynamic(s.ball(0.25), {-2.02, 0, 0}, {6, 0, 0});
            def.motion = motion;
            def.userValue = 42;
            const BodyId body = s.add(def), zone = s.add(s.trigger(shape));
            s.run(40);
            ASSERT_EQ(s.ticksOf(triggerEnter), Ticks{8});
            EXPECT_EQ(s.ticksOf(triggerExit), Ticks{33});
            const Event<R> event = s.eventsOf(triggerEnter)[0];
            EXPECT_TRUE(event.a.body == zone && event.b.body == body && event.b.userValue == 42);
        }
    }
}

TYPED_TEST(Triggers, ASleeperIsSeenWithoutBeingWoken) {
    using R = TypeParam;
    Stage<R> s(0);
    auto def = s.dynamic(s.cube(1));
    def.startAsleep = true;
    const BodyId sleeper = s.add(def), first = s.add(s.trigger(s.cube(2)));
    s.run(3);
    s.add(s.trigger(s.cube(2)));
    s.run(3);
    s.world.teleport(first, V{9, 0, 0}, {});
    s.run(3);
    s.world.teleport(first, {}, {});
    s.run(3);
    auto sweeper = s.trigger(s.cube(1), {-1.5, 0, 0});
    sweeper.motion = Motion::Kinematic;
    sweeper.velocity = V{60, 0, 0};
    s.add(sweeper);
    s.run(5);
    EXPECT_EQ(s.ticksOf(triggerEnter), (Ticks{1, 4, 10, 13}));
    EXPECT_EQ(s.ticksOf(triggerExit), (Ticks{7, 15}));
    EXPECT_TRUE(s.world.isAsleep(sleeper));
}

TYPED_TEST(Triggers, BecomingStaticIsNotLeavingButStaticThingsDoNotMeet) {
    using R = TypeParam;
    Stage<R> s(0);
    s.add(s.trigger(s.cube(4)));
    s.add(s.fixed(s.ball(0.1), {1, 1, 1}));
    const BodyId body = s.add(s.dynamic(s.cube(1)));
    s.run(2);
    s.world.setMotion(body, Motion::Static);
    s.run(2);
    s.world.teleport(body, V{9, 0, 0}, {});
    s.run(2);
    s.world.teleport(body, {}, {});
    s.run(2);
    s.world.setMotion(body, Motion::Kinematic);
    s.run(2);
    EXPECT_EQ(s.ticksOf(triggerEnter), (Ticks{1, 9}));
    EXPECT_EQ(s.ticksOf(triggerExit), Ticks{5});
}

TYPED_TEST(Triggers, DisablingFilteringAndRemovingAreLeaving) {
    using R = TypeParam;
    Stage<R> s(0);
    auto def = s.dynamic(s.cube(1));
    def.name = "crate";
    def.colliders[0].filter.layers = 1;
    const BodyId zone = s.add(s.trigger(s.cube(4))), body = s.add(def);
    s.run(1);
    for (const bool inside : {false, true}) {
        s.world.setEnabled(body, inside);
        s.run(1);
    }
    for (const bool inside : {false, true}) {
        s.world.setFilter(zone, 0, {.layers = 2, .mask = inside ? 1U : 2U});
        s.run(1);
    }
    for (const bool inside : {false, true}) {
        s.world.sleep(body);
        s.world.setLayers({{"a", "b"}, {{true, inside}, {inside, true}}});
        s.run(1);
    }
    s.world.remove(body);
    s.run(1);
    EXPECT_EQ(s.ticksOf(triggerEnter), (Ticks{1, 3, 5, 7}));
    ASSERT_EQ(s.ticksOf(triggerExit), (Ticks{2, 4, 6, 8}));
    EXPECT_EQ(s.world.name(s.world.events()[0].b.body), "crate");
}

TYPED_TEST(Contacts, ACompoundReportsOnceWithItsWholeWeight) {
    using R = TypeParam;
    Stage<R> s;
    auto def = s.dynamic(s.cube(1), {0, 0.6, 0});
    def.colliders.push_back({.shape = s.cube(1), .position = V{2, 0, 0}});
    def.mass = 12;
    def.contactEvents = true;
    const BodyId ground = s.add(s.floor()), body = s.add(def);
    s.run(30);
    EXPECT_EQ(s.ticksOf(contactEnter), Ticks{9});
    ASSERT_EQ(s.world.events().size(), 1U);
    const Event<R>& stay = s.world.events()[0];
    EXPECT_TRUE(stay.type == contactStay && stay.a.body == ground && stay.b.body == body);
    EXPECT_TRUE(isNear(plain(stay.normal), {0, 1, 0}, 1e-3));
    EXPECT_NEAR(stay.point.y.toDouble(), 0, 0.02);
    EXPECT_NEAR(stay.impulse.toDouble(), 12 * gravity / 60, 0.02);
    EXPECT_NEAR(stay.distance.toDouble(), s.position(body).y - 0.5, 2e-4);
}

TYPED_TEST(Contacts, SleepingAndWakingAreNeitherExitNorEnter) {
    using R = TypeParam;
    Stage<R> s;
    auto def = s.floor();
    def.contactEvents = true;
    s.add(def);
    s.add(s.trigger(s.cube(9)));
    const BodyId body = s.add(s.dynamic(s.cube(1), {0, 0.5, 0}));
    for (int round = 0; round < 2; ++round) {
        s.world.wake(body);
        s.run(1);
        EXPECT_FALSE(s.world.events().empty());
        s.run(59);
        ASSERT_TRUE(s.world.isAsleep(body));
        EXPECT_TRUE(s.world.events().empty());
    }
    s.world.remove(body);
    s.run(3);
    EXPECT_EQ(s.ticksOf(contactEnter), Ticks{1});
    EXPECT_EQ(s.ticksOf(contactExit), Ticks{121});
    EXPECT_EQ(s.ticksOf(triggerExit), Ticks{121});
}

TYPED_TEST(Contacts, ABounceReportsItsImpulseAndANearMissNothing) {
    using R = TypeParam;
    Stage<R> s(0);
    s.add(s.floor());
    auto def = s.dynamic(s.ball(0.5), {0, 1.01, 0}, {0, -3, 0});
    def.colliders[0].material.restitution = 1;
    def.mass = 2;
    def.contactEvents = true;
    s.add(def);
    def.position = V{5, 0.505, 0};
    def.velocity = V{1, 0, 0};
    s.add(def);
    s.run(20);
    ASSERT_EQ(s.ticksOf(contactEnter), Ticks{11});
    EXPECT_EQ(s.ticksOf(contactExit), Ticks{12});
    EXPECT_NEAR(s.eventsOf(contactEnter)[0].impulse.toDouble(), 2 * 2 * 3, 0.05);
}

TYPED_TEST(Messages, EachColliderSendsItsOwnForTheRightTag) {
    using R = TypeParam;
    Stage<R> s(0);
    auto rooms = s.trigger(s.cube(2));
    rooms.colliders.push_back(rooms.colliders[0]);
    rooms.colliders[0].messages = {{triggerExit, "door", "close", "hero"}};
    rooms.colliders[1].messages = {{triggerEnter, "lamp", "on", "hero"}};
    rooms.colliders[1].position.x = 2;
    auto wall = s.fixed(s.cube(2), {5, 0, 0});
    wall.colliders[0].messages = {{contactEnter, "bell", "ring", "hero"}};
    s.add(rooms);
    s.add(wall);
    s.add(s.dynamic(s.ball(0.2), {-2, 0, 0.5}, {6, 0, 0}));
    auto def = s.dynamic(s.ball(0.2), {-2, 0, -0.5}, {6, 0, 0});
    def.tag = "hero";
    const BodyId hero = s.add(def);
    s.run(70);
    std::string heard;
    for (const Event<R>& event : s.eventsOf(EventType::Message)) {
        heard += event.target + ' ' + event.text + ' ' + std::to_string(event.a.collider) + ';';
        EXPECT_EQ(event.b.body, hero);
    }
    EXPECT_EQ(heard, "lamp on 1;door close 0;bell ring 0;");
    EXPECT_EQ(s.ticksOf(triggerEnter).size(), 2U);
    EXPECT_TRUE(s.ticksOf(contactEnter).empty());
}

TYPED_TEST(Listeners, BothSidesAreCalledAndMayRemoveAndAddBodies) {
    using R = TypeParam;
    Stage<R> s(0);
    auto def = s.trigger(s.cube(1));
    def.name = "coin";
    const BodyId coin = s.add(def), player = s.add(s.dynamic(s.ball(0.5)));
    std::string heard;
    s.world.setListener(coin, [&](const Event<R>& event) {
        if (event.type != triggerEnter) return;
        s.world.remove(coin);
        s.add(s.dynamic(s.cube(1), {9, 0, 0}));
    });
    s.world.setListener(player, [&](const Event<R>& event) {
        heard += (event.type == triggerEnter ? "+" : "-") + s.world.name(event.a.body);
    });
    for (int tick = 0; tick < 4; ++tick) s.world.step();
    EXPECT_EQ(heard, "+coin-coin");
    EXPECT_EQ(s.world.bodyCount(), 2U);
}

/// Makes one change, the same for the same `random`.
template <Number R>
void meddle(Stage<R>& s, Random random) {
    const auto any = [&](int most) { return random.uniform(R(-most), R(most)); };
    const auto pick = [&](std::size_t count) { return static_cast<std::size_t>(random.below(count)); };
    const std::vector<BodyId> bodies = s.world.bodies();
    const Vec3<R> place{any(2), any(1) + 2, any(2)};
    const std::size_t choice = bodies.size() < 12 ? 0 : pick(8);
    const BodyId body = choice < 2 ? BodyId{} : bodies[1 + pick(bodies.size() - 1)];
    if (choice < 2) {
        auto def = s.dynamic(pick(2) == 0 ? s.cube(0.8) : s.ball(0.3), plain(place));
        def.colliders.push_back({.shape = s.ball(0.6), .position = V{0.4, 0, 0}, .trigger = pick(2) == 0});
        def.ccd = pick(2) == 0;
        def.contactEvents = pick(2) == 0;
        s.add(def);
    }
    if (choice == 2) s.world.remove(body);
    if (choice == 3) s.world.teleport(body, place, {});
    if (choice == 4) s.world.setMotion(body, static_cast<Motion>(pick(3)));
    if (choice == 5) s.world.setEnabled(body, pick(3) != 0);
    if (choice == 6) s.world.sleep(body);
    if (choice == 7) s.world.setVelocity(body, {any(60), any(20), any(60)});
}

TYPED_TEST(Encounters, EntersAndExitsAlternateAndNoCacheOrImportChangesThem) {
    using R = TypeParam;
    Stage<R> warm, cold;
    for (Stage<R>* s : {&warm, &cold}) s->add(s->floor());
    std::set<std::tuple<bool, BodyId, BodyId>> open;
    int enters = 0;
    for (int tick = 0; tick < 400; ++tick) {
        for (Stage<R>* s : {&warm, &cold}) meddle(*s, Random{static_cast<std::uint64_t>(tick)});
        if (tick % 7 == 0) cold.world.importState(warm.world.exportState());
        dropCaches(cold.world);
        warm.world.step();
        cold.run(1);
        ASSERT_EQ(warm.world.hash(), cold.world.hash()) << tick;
        ASSERT_EQ(describeEvents(warm.world), describeEvents(cold.world)) << tick;
        for (const Event<R>& event : warm.world.events()) {
            const std::tuple pair(event.type >= triggerEnter, event.a.body, event.b.body);
            const bool enter = event.type == triggerEnter || event.type == contactEnter;
            ASSERT_NE(open.contains(pair), enter) << tick;
            if (enter) open.insert(pair);
            if (event.type == triggerExit || event.type == contactExit) open.erase(pair);
            enters += enter ? 1 : 0;
        }
        for (const auto& pair : open)
            ASSERT_TRUE(warm.world.contains(std::get<1>(pair)) && warm.world.contains(std::get<2>(pair))) << tick;
    }
    EXPECT_GT(enters, 200);
}

}  // namespace
}  // namespace samestep::level
