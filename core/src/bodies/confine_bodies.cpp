#include "core/src/bodies/motion.hpp"

namespace samestep::core {

template <Number R>
void confineBodies(BodySimulation<R>& sim) {
    constexpr R edge = limits::position;
    State<R>& state = sim.state;
    std::vector<std::uint32_t>& strays = sim.scratch = sim.caches.awake;
    sim.workers.keepIf(strays, bodyChecksPerPiece, [&](std::uint32_t body) {
        return (state.bodyStates[body].flags & AtEdge) != 0 ||
               maxComponent(abs(state.bodyStates[body].position)) >= edge;
    });
    std::sort(strays.begin(), strays.end(),
              [&](std::uint32_t a, std::uint32_t b) { return state.bodies[a].serial < state.bodies[b].serial; });
    for (const std::uint32_t body : strays) {
        solver::BodyState<R>& now = state.bodyStates.write(body);
        if (maxComponent(abs(now.position)) < edge) {
            now.flags &= ~std::uint32_t{AtEdge};
            continue;
        }
        // Undo the move, or gravity would draw it along the edge a little in each tick.
        if ((now.flags & AtEdge) != 0) now.position = sim.caches.bodies[body].position;
        now.position = min(max(now.position, {-edge, -edge, -edge}), {edge, edge, edge});
        now.velocity = now.angularVelocity = {};
        if ((now.flags & AtEdge) == 0)
            sim.events.push_back({.type = EventType::LeftWorld, .a = state.partyOfBody(body), .point = now.position});
        now.flags |= AtEdge;
    }
}

template void confineBodies(BodySimulation<Fixed>&);
template void confineBodies(BodySimulation<Float>&);

}  // namespace samestep::core
