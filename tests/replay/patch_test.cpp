// The types that a game's state can have, and builds in which they have changed.
#include "tests/replay/yard.hpp"

#include <samestep/samestep.hpp>

namespace samestep::test {
namespace {

template <class Stored, class Registered>
FieldChanges carry(Stored stored, Registered& registered) {
    GameState from, to;
    from.add("part", stored);
    to.add("part", registered);
    return to.importState(from.exportState());
}

template <class T>
void expectToCarry(const T& value) {
    T loaded{};
    EXPECT_TRUE(carry(value, loaded).none);
    EXPECT_TRUE(loaded == value) << typeid(T).name();
}

TEST(Fields, TakeTheStandardsContainers) {
    expectToCarry(std::optional<int>(4));
    expectToCarry(std::variant<std::monostate, int, std::string>("text"));
    expectToCarry(std::pair(1, std::tuple(Fixed(2), 3.5)));
    expectToCarry(std::map<std::string, std::set<int>>{{"a", {3, 1}}, {"b", {}}});
    expectToCarry(std::deque<std::optional<bool>>{true, std::nullopt});
    expectToCarry(std::vector<bool>{true, false, true});
    expectToCarry(std::bitset<70>(5).set(69));
}

struct Keepsakes {
    int grid[2][3] = {};  // NOLINT(modernize-avoid-c-arrays): they are what is tested
    BodyDef<Fixed> body;
    JointDef<Float> joint;
    std::optional<Hit<Fixed>> hit;
    std::vector<Event<Fixed>> events;
    CharacterState<Float> character;
    RagdollDef<Fixed> ragdoll;
    Gamepad pad;
    Mat3<Fixed> matrix;

    void fields(Fields& field) {
        field("grid", grid), field("body", body), field("joint", joint), field("hit", hit), field("events", events);
        field("character", character), field("ragdoll", ragdoll), field("pad", pad), field("matrix", matrix);
    }
};

TEST(Fields, TakeCArraysAndTheLibrarysValues) {
    const std::vector<Vec3<Fixed>> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Keepsakes stored{.body = {.name = "gem", .colliders = {{.shape = CookedShape<Fixed>::hull(corners)}}}}, loaded;
    stored.grid[1][2] = 9;
    stored.hit.emplace().distance = 3;
    carry(stored, loaded);
    EXPECT_EQ(loaded.grid[1][2], 9);
    EXPECT_EQ(loaded.hit.value().distance, 3);
    World<Fixed> a, b;
    a.add(stored.body);
    b.add(loaded.body);
    EXPECT_EQ(a.hash(), b.hash());
}

struct OldUnit {
    int hp = 0, mana = 0, speed = 0;
    void fields(Fields& field) { field("hp", hp), field("mana", mana), field("speed", speed); }
};
struct NewUnit {
    int armour = 3, health = 0;
    Fixed speed;
    void fields(Fields& field) {
        field("armour", armour);
        field("health", health).was("hp");
        field("speed", speed).was<int>("speed", [](int centimetres) { return Fixed(centimetres) / 100; });
    }
};
struct CarelessUnit {
    std::string hp;
    void fields(Fields& field) { field("hp", hp); }
};

TEST(Patches, MatchFieldsByName) {
    std::vector<NewUnit> units;
    const FieldChanges changes = carry(std::vector<OldUnit>{{75, 1, 250}, {20, 2, 50}}, units);
    EXPECT_EQ(changes.added, std::vector<std::string>{"part[].armour"});
    EXPECT_EQ(changes.removed, std::vector<std::string>{"part[].mana"});
    ASSERT_EQ(units.size(), 2U);
    EXPECT_EQ(std::tuple(units[0].armour, units[0].health, units[0].speed), std::tuple(3, 75, Fixed(2.5)));
}

TEST(Patches, ThatWouldLoseAValueAreRefusedAndChangeNothing) {
    CarelessUnit unit{"kept"};
    EXPECT_TRUE(mentions(errorOf([&] { carry(OldUnit{}, unit); }).what(), "part.hp"));
    EXPECT_EQ(unit.hp, "kept");
    std::array<std::int8_t, 2> narrow{1, 2};
    EXPECT_EQ(errorOf([&] { carry(std::array{5, 300}, narrow); }).code(), ErrorCode::Incompatible);
    EXPECT_EQ(narrow[0], 1);
}

TEST(Patches, LeaveAReplayPlayableAndStillChecked) {
    Yard<Fixed> recorded;
    Bytes bytes;
    Recorder recorder(recorded.world, into(bytes), {.keyframeInterval = 20});
    recorded.playTo(60, &recorder);
    recorder.finish();
    for (const bool changesTheScore : {false, true}) {
        Yard<Fixed> patched;
        int added = 0;
        patched.world.gameState().add("added", added);
        Playback playback(Replay::fromBytes(bytes), patched.world, [&](World<Fixed>& world, auto inputs) {
            patched.tick(inputs);
            ++added;
            if (changesTheScore && world.tick() == 25) patched.score += 7;
        });
        EXPECT_EQ(playback.verify(), !changesTheScore);
        EXPECT_EQ(playback.tick(), changesTheScore ? 41 : 60);
    }
}

}  // namespace
}  // namespace samestep::test
