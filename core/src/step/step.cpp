#include "core/src/step/step.hpp"
#include "core/src/capabilities/capabilities.hpp"
#include "core/src/character/characters.hpp"
#include "core/src/commands/lifetime.hpp"
#include "core/src/events/encounters.hpp"
#include "core/src/joints/joints.hpp"

namespace samestep::core {

template <Number R>
void step(Simulation<R>& sim, std::span<const Input> inputs) {
    sim.events.clear();
    forgetRemovedBodies(sim);
    applyInputs(sim, inputs);
    runPhase(sim, CapabilityPhase::Field);
    stopKinematics(sim);
    findContacts(sim);
    braceCharacters(sim);
    catchUpFields(sim);
    solveIslands(sim);
    breakJoints(sim);
    moveKinematics(sim);
    sim.continuous.stopFastBodies(sim);
    confineBodies(sim);
    updateSleep(sim);
    moveCharacters(sim);
    reportEncounters(sim);
    ++sim.state.writeGlobals().tick;
    runPhase(sim, CapabilityPhase::Strength);
    runPhase(sim, CapabilityPhase::Stretch);
}

template void step(Simulation<Fixed>&, std::span<const Input>);
template void step(Simulation<Float>&, std::span<const Input>);

}  // namespace samestep::core
