#include "core/src/character/characters.hpp"
#include "core/src/commands/commands.hpp"
#include "core/src/step/step.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

template <Number R>
void applyInputs(Simulation<R>& sim, std::span<const Input> inputs) {
    const PhaseScope phase(sim.profiler, Phase::Inputs);
    for (std::uint32_t seat = 0; seat < std::min<std::size_t>(sim.state.players.size(), inputs.size()); ++seat) {
        const PlayerRecord<R>& player = sim.state.players[seat];
        const BodyId body{player.body, player.generation};
        const Gamepad pad = Gamepad::decode(inputs[seat]);
        const auto tilt = [&](int axis) { return clamp(timesPowerOfTwo(R(pad.axes[axis]), -16), -1, 1); };
        const Vec3<R> stick{tilt(0), 0, tilt(1)};
        if (!sim.state.isAlive(body) || !sim.caches.bodies[body.index].present) continue;
        if (isCharacter(sim.state, body.index)) {
            displace(sim, body, solver::limited(stick * player.speed, limits::speed) / R(sim.state.globals().tickRate));
            if ((pad.buttons & 1) != 0) jump(sim, body, player.jumpSpeed);
        } else if (stick != Vec3<R>{}) {
            addForce(sim, body.index, stick * player.force);
        }
    }
}

template void applyInputs(Simulation<Fixed>&, std::span<const Input>);
template void applyInputs(Simulation<Float>&, std::span<const Input>);

}  // namespace samestep::core
