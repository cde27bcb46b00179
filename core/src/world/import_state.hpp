#pragma once

#include <samestep/history.hpp>

#include "core/src/contacts/simulation.hpp"

namespace samestep::core {

/// Migrates and checks a portable state, and only then overwrites the tables. The caches are left to the caller.
template <Number R>
void importInto(Simulation<R>& sim, ByteSpan bytes, const ShapeLibrary* shapes);

}  // namespace samestep::core
