#include "tests/characters/stage.hpp"

namespace samestep::test {
namespace {

/// Metres from the middle to the walls and, twice that, to the roof.
constexpr double room = 7;

/// A closed room of thin walls, full of boxes, wedges, stairs, balls and things that move.
template <Number R>
class Clutter : public Stage<R> {
public:
    explicit Clutter(std::uint64_t seed) : random_{seed} {
        std::vector<R> heights;
        for (int i = 0; i < 81; ++i) heights.emplace_back(between(-0.7, 0));
        this->addAs(Motion::Static, {.colliders = {{.shape = CookedShape<R>::heightfield(heights, 9, 2)}}});
        this->add(extruded<R>({{room, -2, 0}, {room, 2 * room, 0}, {-room, 2 * room, 0}, {-room, -2, 0}}));
        for (const double side : {-4.0, 4.0}) this->block({20, 40, 0.02}, {0, 0, side});
        std::vector<V> flight = stairs(5, 0.2, 0.3);
        flight.front() = {1, -2, 0};
        flight.back() = {3.5, 1, 0};
        flight.emplace_back(3.5, -2, 0);
        this->add(extruded<R>(flight));

        const std::array<Vec3<R>, 6> corners{V{-1, 0, -1}, V{1, 0, -1}, V{1, 1.5, -1},
                                             V{-1, 0, 1},  V{1, 0, 1},  V{1, 1.5, 1}};
        const Shape<R> wedge = CookedShape<R>::hull(corners);
        for (int i = 0; i < 20; ++i) {
            const V size{between(0.1, 2), between(0.1, 2), between(0.1, 2)}, axis = spot(-3, 3);
            BodyDef<R> def = this->box(size, spot(-0.5, i < 16 ? 0.5 : 2.5));
            if (i % 4 == 1) def.colliders[0].shape = wedge;
            if (i % 8 == 2) def.colliders[0].shape = Cylinder<R>{R(0.4), 2};
            if (i % 8 == 6) def.colliders[0].shape = Sphere<R>{R(0.7)};
            def.rotation = this->turn(i % 3 == 0 ? axis : V{0, 1, 0}, between(0, 6));
            this->addAs(Motion::Static, def);
        }
        for (const double mass : {2.0, 30.0, 600.0}) this->crate({0.8, 0.7, 0.6}, spot(5, 6), mass);
        BodyDef<R> paddle = this->box({4, 1.2, 0.3}, {-4, 0.6, 1});
        paddle.angularVelocity = V{0, 1.3, 0};
        this->addAs(Motion::Kinematic, paddle);
        lift_ = this->addAs(Motion::Kinematic, this->box({2, 0.2, 2}, {5.5, -0.5, -2}));
        this->enter(spot(5, 6));
    }

    /// What it does next depends on the tick alone, so it can be rolled back.
    void play() {
        const int tick = this->tick();
        Random choice{random_.state + static_cast<std::uint64_t>(tick / 25)};
        const double pace = choice.below(8) == 0 ? 25 : 5;
        const auto tilt = [&] { return pace * (2 * choice.uniform<Fixed>().toDouble() - 1); };
        this->walk(this->hero, V{tilt(), 0, tilt()});
        if (choice.below(3) == 0) this->jump(this->hero, R(2 + choice.below(6)));
        this->crouch(this->hero, choice.below(5) == 0);
        if (tick % 120 == 0) this->setVelocity(lift_, tick % 240 == 0 ? V{0.4, 1.5, 0} : V{-0.4, -1.5, 0});
        this->step();
    }

private:
    double between(double low, double high) { return low + (high - low) * random_.uniform<Fixed>().toDouble(); }
    V spot(double low, double high) { return {between(-6, 6), between(low, high), between(-3, 3)}; }

    Random random_;
    BodyId lift_;
};

/// By the world's queries: it overlaps nothing static, and its middle has not crossed a static surface.
template <Number R>
testing::AssertionResult isClear(const Clutter<R>& world, std::span<const BodyId> moving, V before) {
    const V feet = world.feet(), knee{0, 0.3, 0};
    if (std::abs(feet.x) > room || std::abs(feet.z) > 4 || feet.y < -0.8)
        return testing::AssertionFailure() << "it has left the room";
    const double height = world.characterState(world.hero).crouching ? 1.2 : 1.8;
    const PlacedShape<R> capsule{Capsule<R>{R(0.298), R(height - 0.6)}, feet + V{0, height / 2, 0}};
    std::array<Party, 1> found;
    if (!world.overlapShape(capsule, found, {moving}).empty())
        return testing::AssertionFailure() << "it is inside body " << found[0].body.index;
    // A longer move may have gone round a corner.
    const double moved = (feet - before).length();
    if (moved > 1e-3 && moved < 0.6 && world.castRay({before + knee, feet - before, R(moved)}, {moving}))
        return testing::AssertionFailure() << "it has passed through something";
    return testing::AssertionSuccess();
}

SAMESTEP_PATH_SUITE(RandomWalk);

TYPED_TEST(RandomWalk, NeverEndsUpInsideOrBehindAWallIn100000Ticks) {
    for (std::uint64_t seed = 0; seed < seedCount(1); ++seed) {
        Clutter<TypeParam> world(2 * seed + static_cast<std::uint64_t>(pathOf<TypeParam>));
        std::vector<BodyId> moving = world.bodies();
        std::erase_if(moving, [&](BodyId body) { return world.motion(body) == Motion::Static; });
        double travelled = 0;
        for (int tick = 1; tick <= 100'000; ++tick) {
            const V before = world.feet();
            world.play();
            ASSERT_TRUE(isClear(world, moving, before)) << "seed " << seed << ", tick " << tick;
            travelled += (world.feet() - before).length();
            if (tick % 5000 != 0) continue;
            ASSERT_GT(travelled, 60) << "stuck: seed " << seed << ", tick " << tick;
            travelled = 0;
        }
    }
}

TYPED_TEST(RandomWalk, GoesTheSameWayAfterARollbackOrAnImport) {
    Clutter<TypeParam> straight(7), rolled(7), imported(7);
    for (int round = 0; round < 60; ++round) {
        imported.importState(straight.exportState());
        const Snapshot snapshot = rolled.save();
        rolled.applyImpulse(rolled.hero, V{300, 300, 0});
        rolled.addCharacter({.position = rolled.feet()});
        for (int tick = 0; tick < 7; ++tick) rolled.play();
        rolled.restore(snapshot);
        for (int tick = 0; tick < 20; ++tick) {
            for (auto* world : {&straight, &rolled, &imported}) world->play();
        }
        ASSERT_TRUE(sameState<TypeParam>(straight, rolled));
        ASSERT_TRUE(sameState<TypeParam>(straight, imported));
    }
}

}  // namespace
}  // namespace samestep::test
