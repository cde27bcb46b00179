// What differs between compilers.
#pragma once

#include <bit>

#if defined(SAMESTEP_QUICK)
// Without the optimiser, forced inlining only makes more code to compile.
#define SAMESTEP_INLINE inline
#elif defined(_MSC_VER) && !defined(__clang__)
#define SAMESTEP_INLINE __forceinline
#else
#define SAMESTEP_INLINE [[gnu::always_inline]] inline
#endif

// Debian 12's Emscripten comes with libc++ 13, which lacks this.
#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 14000
namespace std {
template <class To, class From>
constexpr To bit_cast(const From& from) noexcept {
    return __builtin_bit_cast(To, from);
}
}  // namespace std
#endif
