#include "core/src/world/migrations.hpp"

namespace samestep::core {

std::span<const Migration> migrations() { return {}; }

}  // namespace samestep::core
