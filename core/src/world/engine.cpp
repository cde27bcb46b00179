#include "core/src/world/engine.hpp"
#include "core/src/contacts/validate_contacts.hpp"

namespace samestep::core {

template <Number R>
void Engine<R>::stateReplaced(std::vector<BodyId>& appeared, std::vector<BodyId>& vanished) {
    sim.caches.stateReplaced(appeared, vanished);
    sim.contactsReplaced();
    for (Feature<R>* feature : sim.features) feature->stateReplaced();
    sim.events.clear();
}

template <Number R>
void Engine<R>::rebuildCaches() {
    sim.caches.rebuild();
    sim.rebuildLinks();
    for (Feature<R>* feature : sim.features) feature->rebuildCaches();
}

template <Number R>
void Engine<R>::validate() const {
    Validation<R> validation(sim.state);
    validateContacts(sim, validation);
    for (const Feature<R>* feature : sim.features) feature->validate(validation);
    validation.finish();
}

template class Engine<Fixed>;
template class Engine<Float>;

}  // namespace samestep::core
