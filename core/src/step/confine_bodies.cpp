#include "core/src/step/step.hpp"

namespace samestep::core {

template <Number R>
void confineBodies(Simulation<R>& sim) {
    constexpr R edge = limits::position;
    State<R>& state = sim.state;
    std::vector<std::uint32_t>& arrivals = sim.scratch;
    arrivals.clear();
    for (const std::uint32_t body : sim.caches.awake) {
        solver::Kinetics<R>& now = state.kinetics.write(body);
        if (maxComponent(abs(now.position)) < edge) {
            now.flags &= ~std::uint32_t{AtEdge};
            continue;
        }
        // Or gravity would draw it along the edge, a little in each tick.
        if ((now.flags & AtEdge) != 0) now.position = sim.caches.bodies[body].position;
        now.position = min(max(now.position, {-edge, -edge, -edge}), {edge, edge, edge});
        now.velocity = now.angularVelocity = {};
        if ((now.flags & AtEdge) == 0) arrivals.push_back(body);
        now.flags |= AtEdge;
    }
    std::sort(arrivals.begin(), arrivals.end(),
              [&](std::uint32_t a, std::uint32_t b) { return state.bodies[a].serial < state.bodies[b].serial; });
    for (const std::uint32_t body : arrivals) {
        sim.events.push_back(
            {.type = EventType::LeftWorld, .a = state.partyOfBody(body), .point = state.kinetics[body].position});
    }
}

template void confineBodies(Simulation<Fixed>&);
template void confineBodies(Simulation<Float>&);

}  // namespace samestep::core
