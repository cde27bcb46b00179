// The hash and the portable state cover every field, and a damaged state does no harm.
#include "core/src/store/portable.hpp"
#include "core/src/world/host.hpp"
#include "support/hash.hpp"
#include "tests/core/random_game.hpp"
#include "tests/core/support.hpp"

#include <set>

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Portable);

constexpr std::size_t checksumBytes = 8;

void mendChecksum(Bytes& state) {
    const std::size_t size = state.size() - checksumBytes;
    const std::uint64_t sum = hashBytes(state.data(), size);
    for (std::size_t i = 0; i < checksumBytes; ++i) state[size + i] = static_cast<std::uint8_t>(sum >> 8 * i);
}

void flip(core::TableBase& table, std::uint32_t row, const core::Field& field, std::uint64_t bit) {
    std::byte* record = table.overwrite(table.size()) + row * table.layout().recordSize;
    field.write(record, field.read(record) ^ bit);
}

void flipEachField(core::Store& state, core::TableBase& table, const StateInfo& info, Random& random) {
    const Hash hash = state.hash();
    const Bytes before = encodeState(state, info, {});
    for (const core::Field& field : table.layout().fields) {
        SCOPED_TRACE(std::string(table.name()) + '.' + field.name);
        const auto row = static_cast<std::uint32_t>(random.below(table.size()));
        const std::uint64_t bit = std::uint64_t{1} << random.below(8 * sizeOf(field.type));
        flip(table, row, field, bit);
        EXPECT_NE(state.hash(), hash);
        const std::vector<Difference> found = diffStates(before, encodeState(state, info, {}), 2);
        flip(table, row, field, bit);
        ASSERT_EQ(state.hash(), hash);
        ASSERT_EQ(found.size(), 1U);
        EXPECT_EQ(found[0].record + '.' + found[0].field,
                  std::string(table.name()) + '[' + std::to_string(row) + "]." + field.name);
        EXPECT_EQ(found[0].firstBits ^ found[0].secondBits, bit);
    }
}

TYPED_TEST(Portable, AFlippedBitInAnyFieldChangesTheHashAndIsNamed) {
    std::set<std::string> left;
    World<TypeParam> world;
    for (const core::TableBase* table : core::Inside::of(world).sim.store.tables()) left.insert(table->name());
    Random random;
    for (std::uint64_t seed = 0; seed < 40 && !left.empty(); ++seed) {
        const RandomGame<TypeParam> game{seed};
        world = game.start();
        core::Store& state = core::Inside::of(world).sim.store;
        for (int tick = 0; tick < 60; ++tick) {
            world.step();
            game.play(world);
            for (core::TableBase* table : state.tables()) {
                if (table->size() > 0 && left.erase(table->name()) > 0)
                    flipEachField(state, *table, {.path = pathOf<TypeParam>}, random);
            }
        }
    }
    for (const std::string& table : left) ADD_FAILURE() << "RandomGame leaves table '" << table << "' empty";
}

TYPED_TEST(Portable, ADifferenceNamesItsBody) {
    Lab<TypeParam> lab;
    lab.addFloor();
    BodyDef<TypeParam> def = lab.cube({3, 0.5, 0});
    def.name = "a crate with a name of more than one piece";
    lab.add(def);
    lab.run(2);
    const Bytes before = lab.exportState();
    lab.injectDesync(lab.tick());
    const std::vector<Difference> found = diffStates(before, lab.exportState(), 10);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].body, def.name);
    EXPECT_EQ(found[0].field, "position.x");
    EXPECT_NEAR(std::stod(found[0].second), 3, 0.001);
    EXPECT_NE(found[0].first, found[0].second);
}

TYPED_TEST(Portable, AStateDescribesItselfAndLoadsOnItsOwnPathOnly) {
    const RandomGame<TypeParam> game{1};
    World<TypeParam> world = game.start();
    game.advance(world, 7);
    const Bytes state = world.exportState();
    const StateInfo info = inspectState(state);
    EXPECT_EQ(std::tuple(info.tick, info.hash, info.path, info.simulationVersion),
              std::tuple(7, world.hash(), pathOf<TypeParam>, simulationVersion));
    World<std::conditional_t<std::same_as<TypeParam, Fixed>, Float, Fixed>> other;
    EXPECT_TRUE(refuses([&] { other.importState(state); }, ErrorCode::Incompatible, "fixed point"));
}

TYPED_TEST(Portable, AStateThatIsCutShortOrChangedOrLacksItsShapesIsRefused) {
    World<TypeParam> source = RandomGame<TypeParam>{2}.start(), world = RandomGame<TypeParam>{3}.start();
    const Bytes state = source.exportState();
    const Hash before = world.hash();
    for (std::size_t at = 0; at < state.size(); at += 1 + at / 8) {
        Bytes changed = state, cut(state.begin(), state.begin() + static_cast<std::ptrdiff_t>(at));
        changed[at] ^= 0x10;
        EXPECT_TRUE(refuses([&] { world.importState(changed); }, ErrorCode::BadData)) << at;
        if (at > 2 * checksumBytes) mendChecksum(cut);
        EXPECT_TRUE(refuses([&] { world.importState(cut); }, ErrorCode::BadData)) << at;
    }
    ShapeLibrary shapes;
    const Bytes bare = source.exportState(&shapes);
    ASSERT_FALSE(shapes.empty());
    EXPECT_TRUE(refuses([&] { world.importState(bare); }, ErrorCode::BadData, "shape"));
    EXPECT_EQ(world.hash(), before);
}

template <Number R>
testing::AssertionResult isRefused(core::State<R>& state, const char* cause) {
    const Bytes bytes = encodeState(state.store, {.simulationVersion = simulationVersion, .path = pathOf<R>}, {});
    return refuses([&] { World<R>().importState(bytes); }, ErrorCode::BadData, cause);
}

TYPED_TEST(Portable, ABodyThatCouldNotHaveBeenAddedIsRefused) {
    Lab<TypeParam> lab;
    lab.add(lab.cube({0, 0, 0}));
    core::State<TypeParam>& state = core::Inside::of(lab).sim.state;
    state.colliders.write(0).extent.x = 200;
    EXPECT_TRUE(isRefused(state, "a body that moves"));
    state.colliders.write(0).extent.x = 1;
    state.bodies.write(0).set(core::BodyRecord<TypeParam>::InertiaGiven, true);
    EXPECT_TRUE(isRefused(state, "bodies[0].inertia"));
}

TYPED_TEST(Portable, AnInertiaThatTheSolverWouldDivideByZeroIsRefused) {
    Lab<TypeParam> lab;
    lab.add(lab.box({1, 2, 3}));
    core::State<TypeParam>& state = core::Inside::of(lab).sim.state;
    state.massProperties.write(0).radii[1] = 0;
    EXPECT_TRUE(isRefused(state, "inertia"));
}

TYPED_TEST(Portable, WhatIsLeftOfARemovedBodyMayHoldNothingLive) {
    Lab<TypeParam> lab;
    lab.remove(lab.add(lab.cube({0, 0, 0})));
    core::State<TypeParam>& state = core::Inside::of(lab).sim.state;
    const core::ColliderRecord<TypeParam> removed = state.colliders[0];
    state.colliders.write(0).kind = solver::ShapeKind::Hull;
    state.colliders.write(0).shapeKey = 1;
    EXPECT_TRUE(isRefused(state, "removed body"));
    state.colliders.write(0) = removed;

    lab.run(2);
    ASSERT_TRUE(state.colliders.isEmpty());
    for (const core::Field& field : state.colliders.layout().fields) {
        flip(state.colliders, 0, field, 1);
        EXPECT_TRUE(isRefused(state, "free slot")) << field.name;
        flip(state.colliders, 0, field, 1);
    }
}

/// One value becomes a neighbour's, a near one, or one at the end of its type's range.
Bytes withOneValueDamaged(core::Store& store, core::TableBase& table, const core::Field& field, const StateInfo& info,
                          Random& random) {
    const std::size_t size = sizeOf(field.type);
    const auto anyRow = [&] { return static_cast<std::uint32_t>(random.below(table.size())); };
    const std::uint32_t row = anyRow();
    const std::uint64_t own = field.read(table.record(row));
    const std::uint64_t top = std::uint64_t{1} << (8 * size - 1);
    const std::array<std::uint64_t, 8> values{field.read(table.record(anyRow())),
                                              own ^ std::uint64_t{1} << random.below(8 * size),
                                              own + 1,
                                              0,
                                              top,
                                              top - 1,
                                              ~std::uint64_t{0},
                                              random.next()};
    const std::uint64_t change = own ^ values[random.below(values.size())];
    flip(table, row, field, change);
    Bytes damaged = encodeState(store, info, {});
    flip(table, row, field, change);
    return damaged;
}

// The sanitizers are the judges of what is safe.
TYPED_TEST(Portable, DamageBehindAGoodChecksumIsRefusedOrSafeToPlay) {
    int refused = 0, played = 0;
    for (std::uint64_t seed = 0; seed < seedCount(1); ++seed) {
        const RandomGame<TypeParam> game{seed + 4};
        World<TypeParam> world = game.start();
        game.advance(world, 12);
        game.play(world);
        ShapeLibrary shapes;
        const Bytes state = world.exportState(&shapes);
        World<TypeParam> scratch;
        core::Store& store = core::Inside::of(scratch).sim.store;
        scratch.importState(state, &shapes);
        Random random{seed};
        for (core::TableBase* table : store.tables()) {
            if (table->size() == 0) continue;
            for (const core::Field& field : table->layout().fields) {
                SCOPED_TRACE("seed " + std::to_string(seed) + ", " + table->name() + '.' + field.name);
                const Bytes damaged = withOneValueDamaged(store, *table, field, inspectState(state), random);
                const Hash before = world.hash();
                try {
                    world.importState(damaged, &shapes);
                } catch (const Error& error) {
                    EXPECT_EQ(error.code(), ErrorCode::BadData) << error.what();
                    EXPECT_EQ(world.hash(), before);
                    ++refused;
                    continue;
                }
                if (world.tick() > INT32_MAX - 4) continue;
                EXPECT_NO_THROW({
                    for (const BodyId body : world.bodies()) world.inertia(body);
                    world.step();
                    game.advance(world, 2);
                    for (const BodyId body : world.bodies()) world.remove(body);
                    world.step();
                    world.exportState();
                });
                ++played;
            }
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_GT(played, 0);
}

}  // namespace
}  // namespace samestep::test
