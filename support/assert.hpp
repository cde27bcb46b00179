// Invariants are checked in the debug and sanitizer builds. Input is always checked, with an `Error`.
#pragma once

#if SAMESTEP_ASSERTS
#define SAMESTEP_ASSERT(condition) \
    ((condition) ? void() : ::samestep::support::failAssertion(#condition, __FILE__, __LINE__))
#else
#define SAMESTEP_ASSERT(condition) static_cast<void>(false && (condition))
#endif

namespace samestep::support {

[[noreturn]] void failAssertion(const char* condition, const char* file, int line);

}  // namespace samestep::support
