// The public functions that are the same on both number paths.
#include <samestep/profiler.hpp>

#include "core/src/world/snapshot.hpp"
#include "support/bytes.hpp"
#include "support/checks.hpp"

namespace samestep {

const char* nameOf(Phase phase) {
    static constexpr std::array<const char*, phaseCount> names{"inputs", "broadPhase",   "narrowPhase", "islands",
                                                               "solver", "continuous",   "characters",  "sleep",
                                                               "events", "capabilities", "hashing"};
    return names[static_cast<std::size_t>(phase)];
}

std::string nameOfCommand(ByteSpan command) { return ByteReader(command).text(); }

Tick Snapshot::tick() const {
    if (data_ == nullptr) support::refuse("snapshot", "nothing has been saved into it");
    return data_->tick;
}

}  // namespace samestep
