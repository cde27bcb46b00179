#include "tests/replay/yard.hpp"

namespace samestep::test {
namespace {

enum class Team : std::uint8_t { Red, Blue };

struct Unit {
    std::string name;
    int health = 100;
    Team team = Team::Red;
    Vec3<Fixed> goal;
    std::array<float, 2> cooldowns{};
    std::vector<BodyId> carried;

    void fields(Fields& field) {
        field("name", name);
        field("health", health);
        field("team", team);
        field("goal", goal);
        field("cooldowns", cooldowns);
        field("carried", carried);
    }
    friend bool operator==(const Unit&, const Unit&) = default;
};

struct Army {
    std::vector<Unit> units{{"archer", -3, Team::Blue, {1, 2, 3}, {0.5F, 2}, {{4, 1}}}, {"scout"}};
    std::uint64_t gold = ~std::uint64_t{0};
    bool paused = false;
    GameState state;

    Army() {
        state.add("units", units);
        state.add("gold", gold);
        state.add("paused", paused);
    }
};

TEST(GameState, LoadingBringsBackEveryValueAndTheHash) {
    Army army;
    const Hash hash = army.state.hash();
    Bytes saved{1, 2, 3};
    army.state.save(saved);
    army.units.assign(5, {});
    army.gold = 0;
    army.paused = true;
    army.state.load(saved);
    EXPECT_EQ(army.units, Army().units);
    EXPECT_EQ(army.gold, Army().gold);
    EXPECT_FALSE(army.paused);
    EXPECT_EQ(army.state.hash(), hash);
}

TEST(GameState, EachChangeShowsInTheHashAndTheDifferNamesIt) {
    const std::map<std::string, void (*)(Army&)> changes{
        {"units[0].name", [](Army& army) { army.units[0].name += "s"; }},
        {"units[1].health", [](Army& army) { army.units[1].health ^= 1; }},
        {"units[1].team", [](Army& army) { army.units[1].team = Team::Blue; }},
        {"units[0].goal.y", [](Army& army) { army.units[0].goal.y += Fixed::fromRaw(1); }},
        {"units[0].cooldowns[1]", [](Army& army) { army.units[0].cooldowns[1] = 3; }},
        {"units[0].carried[0].generation", [](Army& army) { ++army.units[0].carried[0].generation; }},
        {"units[0].carried.size", [](Army& army) { army.units[0].carried.clear(); }},
        {"units.size", [](Army& army) { army.units.emplace_back(); }},
        {"gold", [](Army& army) { army.gold >>= 1; }},
        {"paused", [](Army& army) { army.paused = true; }}};
    const Army original;
    for (const auto& [field, change] : changes) {
        Army army;
        change(army);
        EXPECT_NE(army.state.hash(), original.state.hash()) << field;
        const auto found = diffGameStates(original.state.exportState(), army.state.exportState(), 10);
        ASSERT_EQ(found.size(), 1U) << field;
        EXPECT_EQ(found[0].field, field);
    }
}

TEST(GameState, TheDifferGivesBothValuesAndTheirBits) {
    Army army;
    army.units[0].health = 9;
    const Difference found = diffGameStates(Army().state.exportState(), army.state.exportState()).at(0);
    EXPECT_EQ(found.first, "-3");
    EXPECT_EQ(found.second, "9");
    EXPECT_EQ(found.firstBits, ~std::uint64_t{2});
}

TEST(GameState, TheWidthOfAnIntegerReachesNeitherHashNorFile) {
    std::uint32_t narrow = 12345;
    std::uint64_t wide = 0;
    GameState here, there;
    here.add("count", narrow);
    there.add("count", wide);
    there.importState(here.exportState());
    EXPECT_EQ(wide, 12345U);
    EXPECT_EQ(here.hash(), there.hash());
}

TEST(GameState, AnImportOfAPartOfAnotherTypeIsRefusedByNameAndChangesNothing) {
    std::vector<Unit> units;
    std::string gold = "much";
    GameState other;
    other.add("units", units);
    other.add("gold", gold);
    Army army;
    const Error error = errorOf([&] { other.importState(army.state.exportState()); });
    EXPECT_EQ(error.code(), ErrorCode::Incompatible);
    EXPECT_TRUE(mentions(error.what(), "gold"));
    EXPECT_TRUE(units.empty());
}

TEST(GameState, AnyDamagedByteIsRefused) {
    Army army;
    const Bytes sound = army.state.exportState();
    for (std::size_t at = 0; at < sound.size(); ++at) {
        Bytes damaged = sound;
        damaged[at] ^= 0x10;
        EXPECT_THROW(army.state.importState(damaged), Error) << at;
    }
}

TEST(GameState, CallbacksCarryASystemOfTheGamesOwn) {
    Bytes entities{1, 2, 3};
    Hash hidden = 0;
    GameState state;
    state.addCallbacks("entities",
                       {.save = [&](Bytes& out) { out.insert(out.end(), entities.begin(), entities.end()); },
                        .load = [&](ByteSpan saved) { entities.assign(saved.begin(), saved.end()); },
                        .hash = [&] { return entities[1] + hidden; }});
    const Bytes before = state.exportState();
    entities[1] = 9;
    EXPECT_EQ(diffGameStates(before, state.exportState()).at(0).field, "entities[1]");
    state.importState(before);
    EXPECT_EQ(entities, (Bytes{1, 2, 3}));
    hidden = 1;
    EXPECT_EQ(diffGameStates(before, state.exportState()).at(0).field, "entities.hash");
}

TEST(GameState, ANameIsRegisteredOnce) {
    Army army;
    EXPECT_THROW(army.state.add("gold", army.paused), Error);
    EXPECT_THROW(army.state.add("", army.paused), Error);
}

TEST(GameState, RollsBackWithTheWorldButStaysOutOfItsHash) {
    Yard<Fixed> yard, bare(false);
    yard.playTo(30);
    bare.playTo(30);
    EXPECT_EQ(yard.world.hash(), bare.world.hash());
    const Snapshot snapshot = yard.world.save();
    yard.playTo(60);
    yard.world.restore(snapshot);
    EXPECT_EQ(yard.score, bare.score);
    EXPECT_EQ(yard.pebbles, bare.pebbles);
}

}  // namespace
}  // namespace samestep::test
