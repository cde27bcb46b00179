#include "core/src/bodies/checks.hpp"

namespace samestep::core {

void checkName(std::string_view place, std::string_view name) {
    if (name.size() > limits::nameBytes)
        refuse(place, "must be at most " + std::to_string(limits::nameBytes) + " bytes long, but has " +
                          std::to_string(name.size()));
}

void checkTickRate(int tickRate) {
    if (tickRate >= limits::slowestTickRate && tickRate <= limits::fastestTickRate) return;
    refuse("tickRate", "must be from " + std::to_string(limits::slowestTickRate) + " to " +
                           std::to_string(limits::fastestTickRate) + " ticks a second, but is " +
                           std::to_string(tickRate));
}

}  // namespace samestep::core
