#define SAMESTEP_NUMBER Float
#include "solver/src/kernels/simd-inl.h"
