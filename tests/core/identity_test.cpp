// A body stays itself through a rollback, whatever handle it gets.
#include "tests/core/support.hpp"

#include <set>

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Identity);

/// It touches the floor in the next step.
template <Number R>
BodyDef<R> shot(double x) {
    BodyDef<R> def = Lab<R>::ball({x, 0.5, 0});
    def.contactEvents = true;
    return def;
}

TYPED_TEST(Identity, FollowsTheBodyAndNotItsHandle) {
    Lab<TypeParam> lab;
    lab.addFloor();
    const Snapshot before = lab.save();
    const BodyId predicted = lab.add(shot<TypeParam>(5));
    const Hash identity = lab.identity(predicted);
    std::vector<BodyId> heard;
    lab.setListener(predicted, [&](const Event<TypeParam>& event) { heard.push_back(event.b.body); });
    lab.step();
    const Hash event = identityOf(lab.events()[0]);

    lab.restore(before);
    heard.clear();
    const BodyId stranger = lab.add(shot<TypeParam>(0)), again = lab.add(shot<TypeParam>(5));
    lab.step();
    ASSERT_EQ(stranger, predicted);
    EXPECT_NE(lab.identity(stranger), identity);
    EXPECT_EQ(lab.identity(again), identity);
    EXPECT_EQ(heard, std::vector{again});
    ASSERT_EQ(lab.events().size(), 2U);
    EXPECT_NE(identityOf(lab.events()[0]), event);
    EXPECT_EQ(identityOf(lab.events()[1]), event);
}

TYPED_TEST(Identity, AHandleThatPassesToAnotherBodyVanishesAndAppears) {
    Lab<TypeParam> lab;
    ChangeTracker<TypeParam> tracker;
    const Snapshot empty = lab.save();
    const std::vector handle{lab.add(shot<TypeParam>(5))};
    const Snapshot first = lab.save();
    EXPECT_EQ(tracker.update(lab).appeared, handle);

    lab.restore(empty);
    lab.add(shot<TypeParam>(5));
    const WorldChanges same = tracker.update(lab);
    EXPECT_TRUE(same.appeared.empty() && same.vanished.empty());

    lab.restore(empty);
    lab.add(shot<TypeParam>(0));
    const WorldChanges other = tracker.update(lab);
    EXPECT_EQ(other.appeared, handle);
    EXPECT_EQ(other.vanished, handle);
    const BodyChanges restored = lab.restore(first);
    EXPECT_TRUE(std::ranges::equal(restored.appeared, handle) && std::ranges::equal(restored.vanished, handle));
}

TYPED_TEST(Identity, TwinsInstancesAndSuccessorsEachHaveTheirOwn) {
    Lab<TypeParam> lab(weightless<TypeParam>);
    BodyDef<TypeParam> def = shot<TypeParam>(0);
    def.enabled = false;
    const std::vector<Instance<TypeParam>> instances(3);
    std::vector<Hash> identities;
    for (int round = 0; round < 6; ++round) {
        std::vector<BodyId> added = lab.addInstances(def, instances);
        for (const BodyId body : lab.addAll(std::vector{def, def})) added.push_back(body);
        for (const BodyId body : added) {
            identities.push_back(lab.identity(body));
            lab.remove(body);
        }
        if (round % 3 == 0) lab.importState(lab.exportState());
        if (round % 3 == 1) lab.step();
    }
    EXPECT_EQ(std::set(identities.begin(), identities.end()).size(), identities.size());
}

TYPED_TEST(Identity, AListenerStaysThroughAnImportWithTheSameBodyOrName) {
    const auto build = [](Lab<TypeParam>& lab, double changed) {
        lab.addFloor();
        BodyDef<TypeParam> named = shot<TypeParam>(10 + changed);
        named.name = "door";
        return std::vector{lab.add(shot<TypeParam>(0)), lab.add(named), lab.add(shot<TypeParam>(20 + changed))};
    };
    Lab<TypeParam> saved, lab;
    build(saved, 1);
    const std::vector<BodyId> bodies = build(lab, 0);
    std::vector<BodyId> heard;
    for (const BodyId body : bodies) lab.setListener(body, [&heard, body](auto&) { heard.push_back(body); });
    lab.importState(saved.exportState());
    lab.step();
    EXPECT_EQ(heard, (std::vector{bodies[0], bodies[1]}));
}

TEST(Listeners, ThoseOfBodiesLongGoneAreDroppedAndALiveOneIsNot) {
    Lab<Fixed> lab;
    lab.addFloor();
    const Snapshot empty = lab.save();
    const auto held = std::make_shared<int>(0);
    lab.setListener(lab.add(shot<Fixed>(-5)), [&](auto&) { ++*held; });
    const Snapshot one = lab.save();
    for (int i = 0; i < 20'000; ++i) {
        lab.setListener(lab.add(shot<Fixed>(i)), [held](auto&) {});
        lab.restore(one);
    }
    EXPECT_LT(held.use_count(), 13'000);
    lab.restore(empty);
    lab.add(shot<Fixed>(-5));
    lab.step();
    EXPECT_EQ(*held, 1);
}

}  // namespace
}  // namespace samestep::test
