// Car football for two teams of two. Even seats play toward +X.
//
// The input is a `Gamepad`: axis 0 steers, axis 1 is the throttle, button 0 the handbrake and button 1 the boost.
#pragma once

#include "arena.hpp"

#include <samestep/game_math.hpp>

namespace football {

inline constexpr std::uint32_t seats = 4;

/// The kinds of the game's events. The byte of a goal is the team that has scored.
enum Happening : std::uint32_t { KickOff, Goal };

class Game {
public:
    Game() {
        world.add({.name = "arena",
                   .motion = Motion::Static,
                   .colliders = {{.shape = arenaShape(), .material = {.friction = 1}}}});
        for (const int team : {0, 1}) {
            goals_[team] = world.add({.name = "goal " + std::to_string(team),
                                      .motion = Motion::Static,
                                      .position = {directionOf(team) * (halfLength - 3), 3, 0},
                                      .colliders = {{.shape = Box<Fixed>{{6, 6, 18}}, .trigger = true}}});
        }
        ball = world.add(
            {.name = "ball",
             .colliders = {{.shape = Sphere<Fixed>{1.2_fx}, .material = {.friction = 0.3_fx, .restitution = 0.6_fx}}},
             .mass = 40,
             .linearDamping = 0.1_fx});
        for (std::uint32_t seat = 0; seat < seats; ++seat) addCar(seat);
        world.gameState().add("score", score);
        world.gameState().add("countdown", countdown);
        world.gameState().add("drivers", drivers);
        lineUp();
    }
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    TickFunction<Fixed> logic() {
        return [this](World<Fixed>& /*world*/, std::span<const Input> inputs) { tick(inputs); };
    }

    /// What a bot would do in that seat. It gets behind the ball, and then drives through it.
    Gamepad bot(std::uint32_t seat) const {
        const Vector at = world.position(cars[seat]), target = world.position(ball);
        const Vector shot = normalized(world.position(goals_[seat % 2]) - target);
        const Vector aim = target - shot * min(length(target - at) / 2, 9);
        const Vector way = rotate(inverse(world.rotation(cars[seat])), aim - at);
        const Fixed bearing = atan2(way.z, way.x);
        const auto axis = [](Fixed tilt) {
            return static_cast<std::int32_t>(floorToInt(clamp(tilt, -1, 1) * 16)) * 4096;
        };
        if (drivers[seat].stuckFor % 120 > 60) return {{axis(-bearing * 2), axis(-1)}};
        const bool isFast = length(world.velocity(cars[seat])) > 12;
        return {{axis(bearing * 2), axis(abs(bearing) > 0.6_fx && isFast ? 0 : 1)},
                abs(bearing) < 0.15_fx ? boostButton : 0};
    }

    struct Driver {
        /// All three count ticks.
        int boost = fullBoost, stuckFor = 0, overturnedFor = 0;

        void fields(Fields& field) {
            field("boost", boost), field("stuckFor", stuckFor), field("overturnedFor", overturnedFor);
        }
    };

    static constexpr std::uint32_t handbrakeButton = 1, boostButton = 2;
    static constexpr int fullBoost = 240;

    World<Fixed> world;
    BodyId ball;
    std::array<BodyId, seats> cars;
    std::array<int, 2> score{};
    /// Ticks until the kick-off.
    int countdown = 0;
    std::array<Driver, seats> drivers;

private:
    static constexpr int carMass = 500;

    static int directionOf(std::uint32_t team) { return team == 0 ? 1 : -1; }

    void addCar(std::uint32_t seat) {
        const std::string name = "car " + std::to_string(seat);
        cars[seat] =
            world.add({.name = name,
                       .colliders = {{.shape = Box<Fixed>{{2.4_fx, 0.6_fx, 1.4_fx}}, .material = {.friction = 0.1_fx}}},
                       .mass = carMass,
                       .centerOfMass = Vector{0, -0.4_fx, 0},
                       .linearDamping = 0.25_fx,
                       .angularDamping = 1});
        VehicleDef<Fixed> def{.name = name, .body = cars[seat], .axles = {{0, 1, 8000}, {2, 3, 8000}}};
        for (const int x : {1, -1}) {
            for (const int z : {-1, 1}) {
                def.wheels.push_back({.position = {x, -0.2_fx, z * 0.75_fx},
                                      .travel = 0.2_fx,
                                      .frequency = 2.5_fx,
                                      .friction = 3,
                                      .maxSteer = x > 0 ? 0.5_fx : 0,
                                      .driveTorque = 350,
                                      .brakeTorque = 1500,
                                      .handbrakeTorque = x > 0 ? 0 : 3000});
            }
        }
        vehicles_[seat] = world.addVehicle(def);
    }

    void put(BodyId body, const Vector& position, const Quat<Fixed>& rotation) {
        world.teleport(body, position, rotation);
        world.setVelocity(body, {});
        world.setAngularVelocity(body, {});
    }

    void lineUp() {
        countdown = 90;
        put(ball, {0, 1.2_fx, 0}, {});
        for (std::uint32_t seat = 0; seat < seats; ++seat) {
            const int direction = directionOf(seat % 2);
            put(cars[seat], {-direction * (seat < 2 ? 16 : 26), 0.72_fx, seat < 2 ? 4 + static_cast<int>(seat) : -6},
                lookAt(Vector{direction, 0, 0}));
            drivers[seat] = {};
        }
    }

    void drive(std::uint32_t seat, const Gamepad& pad) {
        const auto tilt = [&](int axis) { return clamp(Fixed(pad.axes[axis] / 16) / 4096, -1, 1); };
        const BodyId car = cars[seat];
        const Quat<Fixed> rotation = world.rotation(car);
        const Fixed speed = length(world.velocity(car));
        // Less lock at speed keeps the tyres near their peak.
        world.drive(
            vehicles_[seat],
            {.throttle = tilt(1), .steer = -tilt(0) / max(speed / 8, 1), .handbrake = pad.buttons & handbrakeButton});

        Driver& driver = drivers[seat];
        const bool boosts = (pad.buttons & boostButton) != 0 && driver.boost >= 3;
        driver.boost = std::min(driver.boost + (boosts ? -3 : 1), fullBoost);
        const std::vector<WheelState<Fixed>> wheels = world.vehicleState(vehicles_[seat]).wheels;
        const bool isGrounded = std::ranges::count(wheels, true, &WheelState<Fixed>::grounded) >= 3;
        // A pull toward its own floor lets a car climb the walls.
        world.applyForce(car, rotate(rotation, Vector{boosts ? 12 : 0, isGrounded ? -6 : 0, 0} * carMass));

        driver.stuckFor = speed < 1 || driver.stuckFor % 120 > 60 ? driver.stuckFor + 1 : 0;
        driver.overturnedFor = !isGrounded && speed < 2 ? driver.overturnedFor + 1 : 0;
        if (driver.overturnedFor < 90) return;
        const Vector at = world.position(car);
        put(car, {at.x * 0.8_fx, 2, at.z * 0.7_fx}, lookAt(Vector{directionOf(seat % 2), 0, 0}));
        driver = {.boost = driver.boost};
    }

    void tick(std::span<const Input> inputs) {
        if (countdown > 0 && --countdown == 0) world.raise({.kind = KickOff});
        for (std::uint32_t seat = 0; seat < seats; ++seat) {
            if (countdown > 0)
                world.drive(vehicles_[seat], {.brake = 1});
            else
                drive(seat,
                      seat < inputs.size() && world.isSeatTaken(seat) ? Gamepad::decode(inputs[seat]) : bot(seat));
        }
        world.step(inputs);
        for (const std::uint8_t team : {0, 1}) {
            const auto isGoal = [&](const Event<Fixed>& event) {
                return event.type == EventType::TriggerEnter && event.a.body == goals_[team] && event.b.body == ball;
            };
            if (std::ranges::none_of(world.events(), isGoal)) continue;
            ++score[team];
            world.raise({.kind = Goal, .data = {team}});
            return lineUp();
        }
    }

    /// By the team that scores in it.
    std::array<BodyId, 2> goals_;
    std::array<VehicleId, seats> vehicles_;
};

}  // namespace football
