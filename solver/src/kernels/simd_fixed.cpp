#define SAMESTEP_NUMBER Fixed
#include "solver/src/kernels/simd-inl.h"
