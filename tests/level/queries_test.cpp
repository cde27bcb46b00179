#include "tests/level/stage.hpp"

#include <algorithm>
#include <thread>

namespace samestep::level {
namespace {

template <class R>
class Queries : public testing::Test {};
TYPED_TEST_SUITE(Queries, Paths);

struct Ball {
    BodyId id;
    V center;
    double radius;
};

/// Static and dynamic balls, in slots that are out of the order of creation.
template <Number R>
std::vector<Ball> scatter(Stage<R>& s, Random& random) {
    const auto any = [&] { return random.uniform(R(-10), R(10)).toDouble(); };
    for (const BodyId id : s.world.addAll(std::vector(50, s.fixed(s.ball(1))))) s.world.remove(id);
    s.run(2);
    std::vector<Ball> balls;
    for (int i = 0; i < 400; ++i) {
        Ball ball{{}, {any(), any(), any()}, 0.6 + any() / 25};
        ball.id =
            s.add(i % 2 == 0 ? s.fixed(s.ball(ball.radius), ball.center) : s.dynamic(s.ball(ball.radius), ball.center));
        balls.push_back(ball);
    }
    return balls;
}

using Ranked = std::vector<std::pair<double, BodyId>>;

template <Number R>
void expectFirstOf(Ranked expected, std::span<Hit<R>> hits, std::size_t room) {
    std::sort(expected.begin(), expected.end());
    ASSERT_EQ(hits.size(), std::min(expected.size(), room));
    for (std::size_t i = 0; i < hits.size(); ++i) {
        EXPECT_EQ(hits[i].body, expected[i].second);
        EXPECT_NEAR(hits[i].distance.toDouble(), expected[i].first, 1e-4);
    }
}

/// Where a ball of `radius` that moves along a unit vector meets each of the others.
Ranked alongLine(const std::vector<Ball>& balls, V from, V way, double radius) {
    Ranked met;
    for (const Ball& ball : balls) {
        const V to{ball.center.x - from.x, ball.center.y - from.y, ball.center.z - from.z};
        const double ahead = to.x * way.x + to.y * way.y + to.z * way.z;
        const double room = std::pow(ball.radius + radius, 2) - std::pow(to.length(), 2) + ahead * ahead;
        if (room > 0 && ahead > std::sqrt(room)) met.emplace_back(ahead - std::sqrt(room), ball.id);
    }
    return met;
}

TYPED_TEST(Queries, RaysAndCastsAgreeWithTryingEveryBody) {
    using R = TypeParam;
    Stage<R> s;
    Random random{3};
    const std::vector<Ball> balls = scatter(s, random);
    const auto any = [&] { return random.uniform(R(-1), R(1)); };
    std::array<Hit<R>, 3> buffer;
    const auto listed = [&](const std::optional<Hit<R>>& hit) {
        buffer[0] = hit.value_or(Hit<R>{});
        return std::span(buffer).first(hit ? 1 : 0);
    };
    for (int i = 0; i < 200; ++i) {
        const Vec3<R> way = i % 4 == 0 ? Vec3<R>{0, -1, 0} : normalized(Vec3<R>{any(), any(), any()});
        const Vec3<R> from = Vec3<R>{any(), any(), any()} * 6 - way * 40;
        const Ranked expected = alongLine(balls, plain(from), plain(way), 0);
        expectFirstOf(expected, s.world.castRayAll({from, way * 3}, buffer), buffer.size());
        expectFirstOf(expected, listed(s.world.castRay({from, way})), 1);
        const auto hit = s.world.castShape({s.ball(0.3), from}, way, 99);
        const Ranked met = alongLine(balls, plain(from), plain(way), 0.3);
        ASSERT_EQ(hit.has_value(), !met.empty());
        if (!hit) continue;
        EXPECT_EQ(hit->body, std::min_element(met.begin(), met.end())->second);
        EXPECT_NEAR(hit->distance.toDouble(), std::min_element(met.begin(), met.end())->first, 1e-3);
    }
}

TYPED_TEST(Queries, OverlapsAndClosestPointsAgreeWithTryingEveryBody) {
    using R = TypeParam;
    Stage<R> s;
    Random random{4};
    const std::vector<Ball> balls = scatter(s, random);
    std::array<Hit<R>, 5> hits;
    std::array<Party, 5> found;
    for (const Ball& probe : std::span(balls).first(100)) {
        const V at{probe.center.x + 0.3, probe.center.y, probe.center.z};
        Ranked near;
        std::vector<BodyId> overlapping, containing;
        for (const Ball& ball : balls) {
            const double gap =
                V{ball.center.x - at.x, ball.center.y - at.y, ball.center.z - at.z}.length() - ball.radius;
            if (gap < 2.5) near.emplace_back(gap - 2, ball.id);
            if (gap < 2 && overlapping.size() < found.size()) overlapping.push_back(ball.id);
            if (gap < 0) containing.push_back(ball.id);
        }
        const auto bodiesOf = [](std::span<Party> parties) {
            std::vector<BodyId> ids;
            for (const Party& party : parties) ids.push_back(party.body);
            return ids;
        };
        EXPECT_EQ(bodiesOf(s.world.overlapShape({s.ball(2), at}, found)), overlapping);
        EXPECT_EQ(bodiesOf(s.world.overlapPoint(at, found)), containing);
        expectFirstOf(near, s.world.closestPoints({s.ball(2), at}, R(0.5), hits), hits.size());
    }
}

TYPED_TEST(Queries, ACompoundGivesItsNearestColliderAndTiesGoToTheEarlierBody) {
    using R = TypeParam;
    Stage<R> s;
    auto def = s.dynamic(s.cube(1), {5, 0, 0});
    def.colliders.push_back({.shape = s.cube(1), .position = V{-2, 0, 0}});
    const BodyId compound = s.add(def), twin = s.add(s.fixed(s.cube(1), {3, 0, 0}));
    std::array<Hit<R>, 4> buffer;
    const auto hits = s.world.castRayAll({{}, {1, 0, 0}}, buffer);
    ASSERT_EQ(hits.size(), 2U);
    EXPECT_TRUE(hits[0].body == compound && hits[0].collider == 1 && hits[1].body == twin);
    EXPECT_TRUE(isNear(plain(hits[0].point), {2.5, 0, 0}, 1e-6));
    EXPECT_TRUE(isNear(plain(hits[0].normal), {-1, 0, 0}, 1e-6));
    EXPECT_EQ(s.world.castRay({{}, {1, 0, 0}})->body, compound);
    EXPECT_TRUE(s.world.castRayAll({{}, {1, 0, 0}}, {}).empty());
}

TYPED_TEST(Queries, TheyHeedFiltersAndSeeEveryCommandSoFar) {
    using R = TypeParam;
    Stage<R> s;
    auto def = s.fixed(s.cube(1), {4, 0, 0});
    def.colliders[0].filter.layers = 2;
    const BodyId zone = s.add(s.trigger(s.cube(1), {2, 0, 0})), layered = s.add(def);
    const BodyId last = s.add(s.dynamic(s.cube(1), {6, 0, 0}));
    const auto first = [&](const QueryFilter& filter) {
        return s.world.castRay({{}, {1, 0, 0}}, filter).value_or(Hit<R>{}).body;
    };
    EXPECT_EQ(first({}), layered);
    EXPECT_EQ(first({.triggers = true}), zone);
    EXPECT_EQ(first({.mask = 1}), last);
    EXPECT_EQ(first({.ignore = {&layered, 1}}), last);
    s.world.teleport(last, V{1, 0, 0}, {});
    EXPECT_EQ(first({}), last);
    s.world.setEnabled(last, false);
    s.world.remove(layered);
    EXPECT_EQ(first({}), BodyId{});
}

TYPED_TEST(Queries, ARayFindsASmallThingAcrossTheWorld) {
    using R = TypeParam;
    Stage<R> s;
    s.add(s.fixed(s.ball(0.01), {1'900'000, 5, 0}));
    const auto hit = s.world.castRay({V{-1'900'000, 5, 0}, {1, 0, 0}, R::max()});
    ASSERT_TRUE(hit);
    EXPECT_NEAR(hit->point.x.toDouble(), 1'899'999.99, 1e-4);
}

TYPED_TEST(Queries, BadArgumentsAreNamed) {
    using R = TypeParam;
    Stage<R> s;
    EXPECT_EQ(refusalOf([&] { s.world.castRay({}); }), "direction: must not be zero");
    EXPECT_EQ(refusalOf([&] { s.world.castRay({{}, {1, 0, 0}, -1}); }), "maxDistance: must be zero or more");
    EXPECT_TRUE(refusalOf([&] { s.world.castRay({{3'000'000, 0, 0}, {1, 0, 0}}); }).starts_with("origin: "));
    EXPECT_TRUE(refusalOf([&] { s.world.castShape({Plane{}}, {1, 0, 0}, 1); }).starts_with("shape: "));
    EXPECT_TRUE(refusalOf([&] { s.world.overlapShape({s.ball(-1)}, {}); }).starts_with("shape.radius: "));
}

#ifndef __EMSCRIPTEN__
TYPED_TEST(Queries, ManyThreadsMayAskAtOnceRightAfterAStep) {
    using R = TypeParam;
    Stage<R> s;
    std::vector<BodyId> bodies;
    for (int i = 0; i < 200; ++i) bodies.push_back(s.add(s.dynamic(s.cube(1), {2. * i, 0, 0}, {0, 0, 60})));
    for (int tick = 1; tick <= 5; ++tick) {
        s.world.step();
        const auto ask = [&] {
            for (const BodyId body : bodies) {
                const auto hit = s.world.castRay({s.world.position(body) + Vec3<R>{0, 5, 0}, {0, -1, 0}});
                EXPECT_TRUE(hit && hit->body == body);
            }
        };
        std::array<std::thread, 3> threads{std::thread(ask), std::thread(ask), std::thread(ask)};
        for (std::thread& thread : threads) thread.join();
    }
}
#endif

}  // namespace
}  // namespace samestep::level
