#include "tests/math/fast_math_unit.hpp"

namespace samestep {

void evaluateWithFastMath(Float a, Float b, Float c, Float* results) {
    for (const Float result : temptingExpressions(a, b, c)) *results++ = result;
}

void evaluateWithFastMath(double a, double b, double c, double* results) {
    for (const double result : temptingExpressions(a, b, c)) *results++ = result;
}

}  // namespace samestep
