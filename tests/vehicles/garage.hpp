#pragma once

#include "tests/core/support.hpp"

namespace samestep::test {

inline constexpr double carMass = 1200, wheelRadius = 0.35, wheelbase = 2.6, wheelMass = 20;

/// A car with its front wheels first, and the left before the right. Every surface has a friction of 1.
template <Number R>
struct Garage : Lab<R> {
    using Lab<R>::Lab;

    BodyId addGround(BodyDef<R> def = Lab<R>::box({4000, 2, 4000}, {0, -1, 0}), Motion motion = Motion::Static) {
        def.colliders[0].material.friction = 1;
        return this->addAs(motion, def);
    }

    VehicleDef<R> design(V position = {0, 0.74, 0}, V velocity = {}) {
        BodyDef<R> chassis = this->box({3.6, 0.4, 1.4}, position);
        chassis.mass = R(carMass);
        chassis.centerOfMass = V{0, -0.2, 0};
        chassis.velocity = velocity;
        VehicleDef<R> def{.body = body = this->add(chassis)};
        for (const double x : {wheelbase / 2, -wheelbase / 2})
            for (const double z : {-0.8, 0.8})
                def.wheels.push_back({.position = V{x, -0.2, z}, .maxSteer = R(x > 0 ? 0.5 : 0), .brakeTorque = 4000});
        return def;
    }
    void build(const VehicleDef<R>& def) { car = this->addVehicle(def); }

    WheelState<R> wheel(std::size_t index) const { return this->vehicleState(car).wheels.at(index); }
    double load(std::size_t index) const { return wheel(index).load.toDouble(); }

    BodyId body;
    VehicleId car;
};

}  // namespace samestep::test
