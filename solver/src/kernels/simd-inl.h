// The kernels of number path SAMESTEP_NUMBER for each SIMD target. Highway includes this file once for each.
// The two paths have a source file each, so that they compile side by side.

#include "solver/src/kernels/kernels.hpp"

#if defined(__aarch64__) || defined(_M_ARM64)
// Every 64-bit Arm has NEON, so it is chosen at compile time. Highway 1.0.4 split NEON into several targets, and the
// compiler's flags decide which one that is. Only SVE is ruled out, since its vectors cannot be members.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
// Run-time dispatch would ask for AES, through attributes that GCC leaves off implicit constructors.
#ifndef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_STATIC
#endif
#include <hwy/detect_targets.h>
#undef HWY_HAVE_RUNTIME_DISPATCH
#define HWY_HAVE_RUNTIME_DISPATCH 0
#elif !defined(HWY_DISABLED_TARGETS)
// Each target costs compile time. RVV's vectors cannot be members, and NEON on 32-bit Arm flushes denormals.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_WASM | HWY_EMU128 | HWY_SCALAR))
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/src/kernels/simd-inl.h"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#undef SAMESTEP_TARGET_NAME
#if HWY_TARGET == HWY_AVX2
#define SAMESTEP_TARGET_NAME "AVX2"
#elif HWY_TARGET == HWY_SSE4
#define SAMESTEP_TARGET_NAME "SSE4"
#elif HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_EMU128 && HWY_TARGET != HWY_SCALAR
#define SAMESTEP_TARGET_NAME "NEON"
#elif HWY_TARGET == HWY_WASM
#define SAMESTEP_TARGET_NAME "WebAssembly SIMD"
#endif

#ifdef SAMESTEP_TARGET_NAME
#include "math/src/lanes/simd_ops-inl.h"
#include "solver/src/kernels/kernels-inl.h"

namespace samestep::solver::HWY_NAMESPACE {
constexpr Kernels<SAMESTEP_NUMBER> kernels = KernelsOf<Policy<SAMESTEP_NUMBER, SimdOps>>::named(SAMESTEP_TARGET_NAME);
}
#endif

#if HWY_ONCE
namespace samestep::solver {

template <>
std::vector<const Kernels<SAMESTEP_NUMBER>*> simdKernels() {
    std::vector<const Kernels<SAMESTEP_NUMBER>*> found;
#if HWY_TARGETS & HWY_AVX2
    if ((HWY_SUPPORTED_TARGETS & HWY_AVX2) != 0) found.push_back(&N_AVX2::kernels);
#endif
#if HWY_TARGETS & HWY_SSE4
    if ((HWY_SUPPORTED_TARGETS & HWY_SSE4) != 0) found.push_back(&N_SSE4::kernels);
#endif
#if HWY_ARCH_ARM_A64 && defined(SAMESTEP_TARGET_NAME)
    found.push_back(&HWY_NAMESPACE::kernels);
#endif
#if HWY_TARGETS & HWY_WASM
    found.push_back(&N_WASM::kernels);
#endif
    return found;
}

}  // namespace samestep::solver
#endif
