// The floating-point modes that a host program might leave a thread in.
#pragma once

#include <cfenv>
#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace samestep {

/// While one lives, this thread rounds upwards and flushes denormals, as far as the platform can.
class HostileFloatMode {
public:
    HostileFloatMode() {
        std::fegetenv(&before_);
#if defined(FE_UPWARD)
        std::fesetround(FE_UPWARD);
#endif
#if defined(__SSE2__) || defined(_M_X64)
        _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
        std::uint64_t mode = 0;
        __asm__ volatile("mrs %0, fpcr\n orr %0, %0, #(1 << 24)\n msr fpcr, %0" : "+r"(mode));
#elif defined(__arm__)
        std::uint32_t mode = 0;
        __asm__ volatile("vmrs %0, fpscr; orr %0, %0, #(1 << 24); vmsr fpscr, %0" : "+r"(mode));
#endif
    }
    ~HostileFloatMode() { std::fesetenv(&before_); }
    HostileFloatMode(const HostileFloatMode&) = delete;
    HostileFloatMode& operator=(const HostileFloatMode&) = delete;

private:
    std::fenv_t before_{};
};

}  // namespace samestep
