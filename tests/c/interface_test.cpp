// The C interface, through the shared library alone.
#include <samestep/full.h>

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <deque>
#include <vector>

namespace {

using testing::HasSubstr;

#define EXPECT_OK(call) EXPECT_EQ(call, SS_OK) << ss_last_error()

struct Yard {
    explicit Yard(int32_t math) {
        SsBody floor = 0;
        EXPECT_OK(ss_world_create(math, 60, &world));
        EXPECT_OK(
            ss_body_add_json(world, R"({"motion": "static", "colliders": [{"shape": {"type": "plane"}}]})", &floor));
        EXPECT_OK(ss_body_add_json(world, R"({"name": "ball", "position": [0, 3, 0], "mass": 2, "contactEvents": true,
            "colliders": [{"shape": {"type": "sphere", "radius": 0.5}}]})",
                                   &ball));
    }
    ~Yard() { ss_world_destroy(world); }
    Yard(const Yard&) = delete;
    Yard& operator=(const Yard&) = delete;

    void run(int ticks) const {
        for (; ticks > 0; --ticks) EXPECT_OK(ss_world_step(world, nullptr, 0));
    }
    uint64_t hash() const {
        uint64_t result = 0;
        EXPECT_OK(ss_world_hash(world, &result));
        return result;
    }
    SsBodyState state() const {
        SsBodyState result{};
        EXPECT_OK(ss_body_state(world, ball, &result));
        return result;
    }

    SsWorld* world = nullptr;
    SsBody ball = 0;
};

using Interface = testing::TestWithParam<int32_t>;
INSTANTIATE_TEST_SUITE_P(Paths, Interface, testing::Values(SS_FIXED, SS_FLOAT));

TEST_P(Interface, ABallLandsWhenItShouldAndQueriesFindIt) {
    const Yard yard(GetParam());
    SsEvent event{};
    int ticks = 0;
    for (size_t count = 0; count == 0 && ticks < 100; ++ticks) {
        yard.run(1);
        EXPECT_OK(ss_world_events(yard.world, &event, 1, &count));
    }
    EXPECT_NEAR(ticks, 60 * std::sqrt(2 * 2.5 / 9.81), 2);
    EXPECT_EQ(event.type, SS_CONTACT_ENTER);
    EXPECT_TRUE(event.a == yard.ball || event.b == yard.ball);

    yard.run(60);
    const SsVec3 above{0, 5, 0}, down{0, -1, 0}, inside{0, 0.5, 0};
    std::array<SsHit, 4> hits{};
    size_t count = 0;
    EXPECT_OK(ss_cast_ray(yard.world, &above, &down, 10, nullptr, hits.data(), hits.size(), &count));
    ASSERT_EQ(count, 2U);
    EXPECT_EQ(hits[0].body, yard.ball);
    EXPECT_NEAR(hits[0].distance, 4, 0.01);
    EXPECT_NEAR(hits[1].distance, 5, 0.01);
    SsBody found = 0;
    EXPECT_OK(ss_overlap_point(yard.world, &inside, nullptr, &found, 1, &count));
    EXPECT_EQ(found, yard.ball);
}

TEST_P(Interface, AJointCarriesTheWeightAndACharacterWalks) {
    const Yard yard(GetParam());
    const SsJointDef def{.body = yard.ball, .type = SS_JOINT_POINT, .anchor = {0, 4, 0}};
    const SsVec3 feet{5, 0, 0}, pace{0, 0, 2};
    SsJoint joint = 0;
    SsBody walker = 0;
    EXPECT_OK(ss_joint_add(yard.world, &def, &joint));
    EXPECT_OK(ss_character_add(yard.world, &feet, 0.3, 1.8, &walker));
    EXPECT_OK(ss_character_walk(yard.world, walker, &pace));
    yard.run(60);
    SsJointState held{};
    SsCharacterState walking{};
    EXPECT_OK(ss_joint_state(yard.world, joint, &held));
    EXPECT_OK(ss_character_state(yard.world, walker, &walking));
    EXPECT_NEAR(std::abs(held.force.y), 2 * 9.81, 0.1);
    EXPECT_NEAR(walking.position.z, 2, 0.05);
    EXPECT_NE(walking.ground, 0U);
}

TEST_P(Interface, AFailureNamesItsCauseAndChangesNothing) {
    const Yard yard(GetParam());
    const uint64_t before = yard.hash();
    const auto fails = [&](SsStatus status, SsStatus expected, const char* cause) {
        EXPECT_EQ(status, expected) << cause;
        EXPECT_THAT(ss_last_error(), HasSubstr(cause));
        EXPECT_EQ(yard.hash(), before) << cause;
    };
    const SsVec3 notANumber{std::nan(""), 0, 0};
    const std::array<uint8_t, 8> junk{1, 2, 3};
    SsBody body = 0;
    SsWorld* other = nullptr;
    fails(ss_world_step(nullptr, nullptr, 0), SS_INVALID_ARGUMENT, "null");
    fails(ss_body_set_velocity(yard.world, yard.ball, &notANumber), SS_INVALID_ARGUMENT, "");
    fails(ss_body_set_motion(yard.world, yard.ball, 7), SS_INVALID_ARGUMENT, "motion");
    fails(ss_body_remove(yard.world, yard.ball + (uint64_t{1} << 32)), SS_STALE_HANDLE, "");
    fails(ss_world_import(yard.world, junk.data(), junk.size()), SS_BAD_DATA, "state");
    fails(ss_replay_open(junk.data(), junk.size(), &other), SS_BAD_DATA, "replay");
    EXPECT_EQ(other, nullptr);
    // The body is added before its values are read.
    EXPECT_NE(ss_body_add_json(yard.world, R"({"colliders": [{"shape": {"type": "sphere", "radius": 1}}],
        "values": {"gravity.scael": 2}})",
                               &body),
              SS_OK);
    EXPECT_THAT(ss_last_error(), HasSubstr("gravity.scael"));
    EXPECT_EQ(yard.hash(), before);
}

TEST_P(Interface, TheFullInterfaceSharesItsWorldsAndStartsFromDefaults) {
    const Yard yard(GetParam());
    SamestepWheelDef wheel;
    samestep_wheel_def_init(&wheel);
    SamestepVehicleDef def;
    samestep_vehicle_def_init(&def);
    def.body = yard.ball;
    def.wheels = {&wheel, 1};
    SamestepVehicleId vehicle = 0;
    EXPECT_OK(samestep_world_add_vehicle(yard.world, &def, &vehicle));
    EXPECT_OK(samestep_world_vehicle_definition(yard.world, vehicle, &def));
    ASSERT_EQ(def.wheels.size, 1U);
    EXPECT_NEAR(def.wheels.data[0].radius, 0.35, 1e-9);

    SamestepRenderPoses* poses = nullptr;
    EXPECT_OK(samestep_render_poses_create(yard.world, nullptr, &poses));
    EXPECT_EQ(ss_world_destroy(yard.world), SS_WRONG_MOMENT);
    EXPECT_OK(samestep_render_poses_destroy(poses));
    EXPECT_EQ(samestep_world_set_motion(yard.world, yard.ball, 3), SS_INVALID_ARGUMENT);
    EXPECT_EQ(samestep_fixed_sqrt(samestep_fixed_from_double(6.25)), SsFixed{5} << 31);
}

TEST_P(Interface, ANumberInJsonHasTheBitsOfItsDouble) {
    const Yard yard(GetParam());
    // The double is half way between two fixed-point numbers, and this decimal is just short of it.
    const SsVec3 velocity{0x1.0000008p-8, 0, 0};
    EXPECT_OK(ss_body_set_velocity(yard.world, yard.ball, &velocity));
    const double byStruct = yard.state().velocity.x;
    EXPECT_OK(ss_world_command(
        yard.world, R"({"type": "setVelocity", "body": "ball", "velocity": [0.0039062501164153218, 0, 0]})"));
    EXPECT_EQ(yard.state().velocity.x, byStruct);
}

TEST_P(Interface, SnapshotsAndPortableStatesCarryOn) {
    const Yard yard(GetParam()), copy(GetParam());
    int score = 1;
    SsSnapshot* snapshot = nullptr;
    SsBytes state{};
    EXPECT_OK(ss_world_register_state(yard.world, "score", &score, sizeof score));
    EXPECT_OK(ss_world_command(yard.world, R"({"type": "impulse", "body": "ball", "impulse": [6, 0, 0]})"));
    EXPECT_DOUBLE_EQ(yard.state().velocity.x, 3);
    EXPECT_OK(ss_world_save(yard.world, &snapshot));
    EXPECT_OK(ss_world_export(yard.world, &state));
    EXPECT_OK(ss_world_import(copy.world, state.data, state.size));
    copy.run(90);
    yard.run(30);
    score = 2;
    EXPECT_OK(ss_world_restore(yard.world, snapshot));
    yard.run(90);
    EXPECT_EQ(score, 1);
    EXPECT_EQ(yard.hash(), copy.hash());
    ss_snapshot_destroy(snapshot);
}

struct Machine : Yard {
    Machine(int32_t math, uint32_t seat) : Yard(math) {
        const SsMatchDef def{
            .user = this,
            .input = [](void* /*user*/, uint32_t player, int32_t tick, uint8_t* buffer) -> size_t {
                buffer[0] = static_cast<uint8_t>(static_cast<uint32_t>(tick) / 7 + player);
                return 1;
            },
            .tick =
                [](void* user, SsWorld* own, const SsBytes* inputs, size_t count) {
                    const auto push = [&](size_t player) {
                        return inputs[player].size == 0 ? 0.0 : inputs[player].data[0];
                    };
                    const SsVec3 force{push(0), 0, push(1)};
                    EXPECT_OK(ss_body_apply_force(own, static_cast<Machine*>(user)->ball, &force, nullptr));
                    EXPECT_OK(ss_world_step(own, inputs, count));
                },
            .send = [](void* user, uint64_t /*address*/, const uint8_t* data,
                       size_t size) { static_cast<Machine*>(user)->sent.emplace_back(data, data + size); },
            .host_address = 1,
            .seats = 1U << seat,
            .is_host = seat == 0,
            .players = 2,
            .last_tick = 120};
        EXPECT_OK(ss_match_create(world, &def, &match));
    }
    ~Machine() { ss_match_destroy(match); }

    SsMatch* match = nullptr;
    std::deque<std::vector<uint8_t>> sent;
};

TEST_P(Interface, TwoPeersFinishAMatchOnOneHash) {
    std::array<Machine, 2> machines{Machine(GetParam(), 0), Machine(GetParam(), 1)};
    for (int frame = 0; frame < 200; ++frame) {
        const double now = frame * 0.04;
        for (size_t own = 0; own < 2; ++own) {
            for (auto& inbox = machines[1 - own].sent; !inbox.empty(); inbox.pop_front())
                EXPECT_OK(ss_match_receive(machines[own].match, 2 - own, inbox[0].data(), inbox[0].size(), now));
            EXPECT_OK(ss_match_update(machines[own].match, now));
        }
    }
    for (const Machine& machine : machines) {
        SsMatchState state{};
        EXPECT_OK(ss_match_state(machine.match, &state));
        EXPECT_EQ(state.status, SS_MATCH_FINISHED) << state.reason;
        EXPECT_EQ(state.confirmed_tick, 120);
        EXPECT_GT(state.rollbacks, 0U);
        EXPECT_GT(machine.state().position.x, 1);
    }
    EXPECT_EQ(machines[0].hash(), machines[1].hash());
}

}  // namespace
