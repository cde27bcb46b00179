#ifndef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ONLY_STATIC
#endif

#include "math/src/lanes/plain_ops.hpp"
#include "solver/src/kernels/kernels-inl.h"

namespace samestep::solver {

template <Number R>
const Kernels<R>& plainKernels() {
    static constexpr Kernels<R> kernels =
        HWY_NAMESPACE::KernelsOf<HWY_NAMESPACE::Policy<R, lanes::PlainOps>>::named("scalar");
    return kernels;
}

template const Kernels<Fixed>& plainKernels();
template const Kernels<Float>& plainKernels();

}  // namespace samestep::solver
