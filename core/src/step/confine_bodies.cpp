#include "core/src/step/step.hpp"

namespace samestep::core {

template <Number R>
void confineBodies(Simulation<R>& sim) {
    constexpr R edge = limits::position;
    State<R>& state = sim.state;
    std::vector<std::uint32_t>& strays = sim.scratch = sim.caches.awake;
    sim.workers.keepIf(strays, glancesPerPiece, [&](std::uint32_t body) {
        return (state.kinetics[body].flags & AtEdge) != 0 || maxComponent(abs(state.kinetics[body].position)) >= edge;
    });
    std::sort(strays.begin(), strays.end(),
              [&](std::uint32_t a, std::uint32_t b) { return state.bodies[a].serial < state.bodies[b].serial; });
    for (const std::uint32_t body : strays) {
        solver::Kinetics<R>& now = state.kinetics.write(body);
        if (maxComponent(abs(now.position)) < edge) {
            now.flags &= ~std::uint32_t{AtEdge};
            continue;
        }
        // Or gravity would draw it along the edge, a little in each tick.
        if ((now.flags & AtEdge) != 0) now.position = sim.caches.bodies[body].position;
        now.position = min(max(now.position, {-edge, -edge, -edge}), {edge, edge, edge});
        now.velocity = now.angularVelocity = {};
        if ((now.flags & AtEdge) == 0)
            sim.events.push_back({.type = EventType::LeftWorld, .a = state.partyOfBody(body), .point = now.position});
        now.flags |= AtEdge;
    }
}

template void confineBodies(Simulation<Fixed>&);
template void confineBodies(Simulation<Float>&);

}  // namespace samestep::core
