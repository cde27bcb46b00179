// What <samestep/shape.hpp> offers besides cooking.
#include "solver/src/shapes/cooked.hpp"
#include "support/checks.hpp"

namespace samestep {

template <Number R>
Shape<R> deformed(const Shape<R>& shape, const Mat3<R>& matrix) {
    const StrictFloatScope strict;
    return solver::stretched(shape, matrix);
}

template <Number R>
Shape<R> convertPrimitive(const Shape<Float>& shape) {
    const StrictFloatScope strict;
    const solver::Geometry<Float> geometry = solver::toGeometry(shape);
    if (geometry.cooked != nullptr) support::refuse("shape", "is cooked; cook it again on the other number path");
    const Vec3<Float>& extent = geometry.extent;
    return solver::toShape<R>(
        {geometry.kind, {R(extent.x.toDouble()), R(extent.y.toDouble()), R(extent.z.toDouble())}});
}

#define SAMESTEP_INSTANTIATE(R)                                  \
    template Shape<R> deformed(const Shape<R>&, const Mat3<R>&); \
    template Shape<R> convertPrimitive<R>(const Shape<Float>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
