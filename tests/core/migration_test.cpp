// Tables join the state by themselves, and states of an earlier layout open through steps.
#include "core/src/store/migration.hpp"
#include "core/src/codec/codec.hpp"
#include "tests/core/support.hpp"

namespace samestep::test {
namespace {

using core::FieldType;
using core::PortableState;
using core::Store;
using core::Table;

struct OldWheel {
    std::uint32_t body = 0, centimetres = 0, colour = 0;

    constexpr void describe(auto& field) const { field("body", body)("centimetres", centimetres)("colour", colour); }
};

struct NewWheel {
    Fixed radius;
    std::uint32_t body = 0, spokes = 12;

    constexpr void describe(auto& field) const { field("body", body)("radius", radius)("spokes", spokes); }
};

struct OldGarage {
    OldGarage() {
        wheels.push({7, 25, 1});
        wheels.push({9, 150, 2});
        horns.push({3});
    }
    Bytes encode(std::uint32_t version) const { return encodeState(store, {.simulationVersion = version}, {}); }

    Store store;
    Table<OldWheel> wheels{"wheels", store};
    Table<core::Slot> horns{"horns", store};
};

struct NewGarage {
    Store store;
    Table<NewWheel> wheels{"wheels", store};
    Table<core::Slot> trailers{"trailers", store};
};

void measureInMetres(PortableState& state) {
    state.changeColumn("wheels", "centimetres", "radius", FieldType::Fixed,
                       [](std::uint64_t centimetres) { return (centimetres << Fixed::fractionBits) / 100; });
}

void dropHornsAndColours(PortableState& state) {
    state.dropTable("horns");
    state.dropColumn("wheels", "colour");
}

constexpr std::array<core::Migration, 2> steps{{{1, measureInMetres}, {3, dropHornsAndColours}}};

TEST(Migration, StepsChangeAndDropAndWhatIsNewTakesItsDefault) {
    const Bytes bytes = OldGarage().encode(1);
    PortableState state(bytes);
    migrate(state, steps, 4);
    EXPECT_EQ(state.info.simulationVersion, 4U);
    NewGarage garage;
    garage.trailers.push({1});
    state.copyTo(garage.store);
    ASSERT_EQ(garage.wheels.size(), 2U);
    EXPECT_EQ(std::tuple(garage.wheels[0].body, garage.wheels[0].radius, garage.wheels[0].spokes),
              std::tuple(7U, Fixed(0.25), 12U));
    EXPECT_EQ(std::tuple(garage.wheels[1].body, garage.wheels[1].radius, garage.wheels[1].spokes),
              std::tuple(9U, Fixed(1.5), 12U));
    EXPECT_EQ(garage.trailers.size(), 0U);
}

TEST(Migration, OnlyTheStepsBetweenTheTwoVersionsRun) {
    const auto ran = [](std::uint32_t from, std::uint32_t to) {
        const Bytes bytes = OldGarage().encode(from);
        PortableState state(bytes);
        migrate(state, steps, to);
        return std::pair(state.find("wheels")->find("radius") != nullptr, state.find("horns") == nullptr);
    };
    EXPECT_EQ(ran(1, 1), std::pair(false, false));
    EXPECT_EQ(ran(1, 3), std::pair(true, false));
    EXPECT_EQ(ran(2, 4), std::pair(false, true));
    EXPECT_EQ(ran(5, 4), std::pair(false, false));
}

TEST(Migration, WhatNoStepAccountsForIsRefusedRatherThanLost) {
    const Bytes bytes = OldGarage().encode(1);
    PortableState state(bytes);
    NewGarage garage;
    EXPECT_TRUE(refuses([&] { state.copyTo(garage.store); }, ErrorCode::Incompatible, "wheels.centimetres"));
    measureInMetres(state);
    state.dropColumn("wheels", "colour");
    EXPECT_TRUE(refuses([&] { state.copyTo(garage.store); }, ErrorCode::Incompatible, "tables"));
}

TEST(Registration, ATableIsHashedAndStoredByBeingDeclared) {
    NewGarage garage;
    const Hash empty = garage.store.hash();
    garage.trailers.push({1});
    EXPECT_NE(garage.store.hash(), empty);
    const Bytes bytes = encodeState(garage.store, {}, {});
    EXPECT_EQ(PortableState(bytes).find("trailers")->rows, 1U);
}

// The encoder refuses to compile a struct of which `members` lists too few.
static_assert(core::hasMembers<MassDef<Fixed>, 3> && !core::hasMembers<MassDef<Fixed>, 2>);
static_assert(!core::hasMembers<BodyDef<Float>, 24>);

}  // namespace
}  // namespace samestep::test
