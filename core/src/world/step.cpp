#include "core/src/world/step.hpp"
#include "core/src/bodies/forces.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/motion.hpp"
#include "core/src/contacts/encounters.hpp"
#include "core/src/contacts/stages.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

namespace {

/// Turns each player's gamepad into walking, driving or a force.
template <Number R>
void applyInputs(Engine<R>& engine, std::span<const Input> inputs) {
    Simulation<R>& sim = engine.sim;
    Characters<R>& characters = engine.template get<Characters<R>>();
    Vehicles<R>& vehicles = engine.template get<Vehicles<R>>();
    const PhaseScope phase(sim.profiler, Phase::Inputs);
    for (std::uint32_t seat = 0; seat < std::min<std::size_t>(sim.state.players.size(), inputs.size()); ++seat) {
        const PlayerRecord<R>& player = sim.state.players[seat];
        const BodyId body{player.body, player.generation};
        const Gamepad pad = Gamepad::decode(inputs[seat]);
        const auto tilt = [&](int axis) { return clamp(timesPowerOfTwo(R(pad.axes[axis]), -16), -1, 1); };
        const Vec3<R> stick{tilt(0), 0, tilt(1)};
        if (!sim.state.isAlive(body) || !sim.caches.bodies[body.index].present) continue;
        if (isCharacter(sim.state, body.index)) {
            steerCharacter(characters, body.index, solver::limited(stick * player.speed, limits::speed));
            if ((pad.buttons & 1) != 0) CharacterCommands<R>::jump(characters, body, player.jumpSpeed);
        } else if (const std::uint32_t vehicle = vehicles.on(body.index); vehicle != none) {
            const DriveInput<R> input{stick.z, R(pad.buttons >> 1 & 1), -stick.x, R(pad.buttons & 1)};
            if (input != vehicles.controls[vehicle].input()) setInput(vehicles, vehicle, input);
        } else if (stick != Vec3<R>{}) {
            addForce(sim, body.index, stick * player.force);
        }
    }
}

}  // namespace

template <Number R>
void step(Engine<R>& engine, std::span<const Input> inputs) {
    Simulation<R>& sim = engine.sim;
    const auto features = [&](void (Feature<R>::*stage)()) {
        for (Feature<R>* feature : sim.features) (feature->*stage)();
    };
    sim.events.clear();
    forgetRemovedBodies(sim);
    applyInputs(engine, inputs);
    features(&Feature<R>::beginStep);
    stopKinematics(sim);
    findContacts(sim);
    features(&Feature<R>::afterContacts);
    solveIslands(sim);
    features(&Feature<R>::afterSolver);
    moveKinematics(sim);
    sim.continuous.stopFastBodies(sim);
    confineBodies(sim);
    updateSleep(sim);
    features(&Feature<R>::afterMoving);
    reportEncounters(sim);
    ++sim.state.writeGlobals().tick;
    while (sim.state.newborn.size() > 0) sim.state.newborn.pop();
    sim.caches.births.forget();
    features(&Feature<R>::endStep);
}

template void step(Engine<Fixed>&, std::span<const Input>);
template void step(Engine<Float>&, std::span<const Input>);

}  // namespace samestep::core
