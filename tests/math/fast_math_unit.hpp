#pragma once

#include <samestep/float.hpp>

#include <array>

namespace samestep {

/// Expressions that a compiler fuses, reorders, cancels or turns into reciprocals when it is allowed to.
template <class T>
SAMESTEP_INLINE std::array<T, 8> temptingExpressions(T a, T b, T c) {
    using std::sqrt;
    return {a * b + c, (a + b) - b, a / 3, a / c + b / c, a * c + b * c, (a * 3) * 0.1, 1 / sqrt(c), sqrt(c) * sqrt(c)};
}

/// Compiled with -ffast-math and, on x86-64, -march=native.
void evaluateWithFastMath(Float a, Float b, Float c, Float* results);
void evaluateWithFastMath(double a, double b, double c, double* results);

}  // namespace samestep
