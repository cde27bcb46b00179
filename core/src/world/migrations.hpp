// How the states of earlier releases become today's. These steps are part of the stored format.
#pragma once

#include "core/src/store/migration.hpp"

namespace samestep::core {

std::span<const Migration> migrations();

}  // namespace samestep::core
