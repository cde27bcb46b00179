// A capability of a game's own: an electromagnet that pulls harder as it warms up.
#pragma once

#include <samestep/samestep.hpp>

template <samestep::Number R>
struct Magnet : samestep::Capability<R> {
    samestep::CapabilityDef<R> definition() const override {
        return {.name = "magnet",
                .phase = samestep::CapabilityPhase::Field,
                .values = {{.name = "position", .vector = samestep::Vec3<R>{}},
                           {.name = "pull", .initial = 30, .lower = 0, .upper = 1000},
                           {.name = "susceptibility", .initial = 0, .lower = 0, .upper = 1}},
                .cost = 400};
    }

    void registerState(samestep::GameState& state) override { state.add("magnet.ticksOn", ticksOn); }
    void enable(samestep::World<R>& /*world*/) override { ticksOn = 0; }

    void step(samestep::World<R>& world) override {
        const R warmth = min(R(++ticksOn) / 20, 1);
        for (const samestep::BodyId body : world.bodies()) {
            const R pull = world.value("magnet.pull", body) * world.value("magnet.susceptibility", body) * warmth;
            if (pull == 0) continue;
            const auto toward = normalized(world.vector("magnet.position", body) - world.centerOfMass(body));
            world.applyForce(body, toward * (pull * world.mass(body)));
        }
    }

    int ticksOn = 0;
};
