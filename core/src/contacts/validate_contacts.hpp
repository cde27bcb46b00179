#pragma once

#include "core/src/bodies/validation.hpp"
#include "core/src/contacts/simulation.hpp"

namespace samestep::core {

template <Number R>
void validateContacts(const Simulation<R>& sim, const Validation<R>& validation);

}  // namespace samestep::core
