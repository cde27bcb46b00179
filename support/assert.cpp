#include "support/assert.hpp"

#include <cstdio>
#include <cstdlib>

namespace samestep::support {

void failAssertion(const char* condition, const char* file, int line) {
    std::fprintf(stderr, "samestep: %s:%d: broken invariant: %s\n", file, line, condition);
    std::abort();
}

}  // namespace samestep::support
