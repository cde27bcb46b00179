// The random commands for vehicles, contact rules and the colliders of living bodies.
#pragma once

#include "tests/core/dice.hpp"

namespace samestep::test {

template <Number R>
VehicleDef<R> randomVehicle(Dice<R>& dice, BodyId body) {
    constexpr int largestTorque = 10'000'000;
    VehicleDef<R> def{.name = dice.name(), .body = body, .tracked = dice.oneIn(4)};
    for (std::uint32_t left = 2 + dice.below(4); left > 0; --left) {
        def.wheels.push_back({dice.vector(1, limits::movingSize), dice.upTo(1, 10), dice.upTo(2, 10), dice.upTo(3, 30),
                              dice.upTo(1, 10), dice.upTo(2, 100), dice.upTo(30, 1'000'000), dice.between(-1, 1),
                              dice.upTo(300, largestTorque), dice.upTo(300, largestTorque),
                              dice.upTo(300, largestTorque), dice.oneIn(2) ? R{} : dice.upTo(1, 10)});
    }
    if (dice.oneIn(2)) def.axles = {{0, 1, dice.upTo(5000, limits::force), 1, dice.upTo(100, largestTorque)}};
    if (!def.axles.empty() && dice.oneIn(2)) def.engine.emplace();
    return def;
}

template <Number R>
void changeVehicles(World<R>& world, Dice<R>& dice, BodyId body) {
    const std::vector<VehicleId> vehicles = world.vehicles();
    if (vehicles.empty() || dice.oneIn(3)) return static_cast<void>(world.addVehicle(randomVehicle(dice, body)));
    const VehicleId vehicle = vehicles[dice.below(vehicles.size())];
    if (dice.oneIn(4)) return world.removeVehicle(vehicle);
    world.drive(vehicle,
                {dice.between(-1, 1), dice.oneIn(2) ? R{} : dice.between(0, 1), dice.between(-1, 1), R(dice.below(2))});
}

template <Number R>
void changeColliders(World<R>& world, Dice<R>& dice, BodyId body) {
    switch (dice.below(6)) {
        case 0:
            return static_cast<void>(world.addCollider(
                body, {.shape = dice.shape(), .position = dice.vector(1, 10), .queryOnly = dice.oneIn(2)}));
        case 1: return world.removeCollider(body, dice.below(2));
        case 2: {
            const Vec3<R> position = dice.vector(1, 10);
            return world.setColliderPose(body, 0, position, dice.rotation());
        }
        case 3: return world.setDecidesContacts(body, !dice.oneIn(4));
        default: break;
    }
    if (const BodyId land = world.find("land")) {
        if (dice.oneIn(4)) return world.remove(land);
        return world.editHeightfield(
            land, 0, {dice.below(2), dice.below(2), 1, {dice.between(0, 1)}, {dice.oneIn(3) ? hole : std::uint8_t{1}}});
    }
    world.add({.name = "land",
               .motion = Motion::Static,
               .position = dice.origin(),
               .colliders = {{.shape = CookedShape<R>::heightfield(std::vector<R>(16), 4, dice.unit() * 3,
                                                                   std::vector<std::uint8_t>(9)),
                              .materials = {dice.material(), dice.material()}}}});
}

/// It depends on the contact alone, so that every world which has it agrees.
template <Number R>
void randomContactRule(PendingContact<R>& contact) {
    const std::uint32_t choice = (contact.a.body.index + 3 * contact.b.body.index) % 5;
    contact.enabled = choice != 0;
    if (choice == 1) contact.friction = 2;
    if (choice == 2) contact.restitution = R(0.5);
    if (choice == 3) contact.surfaceVelocity = {1, 0, 0};
}

}  // namespace samestep::test
