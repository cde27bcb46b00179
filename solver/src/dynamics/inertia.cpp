#include "solver/src/dynamics/inertia.hpp"

namespace samestep::solver {
namespace {

/// A radius of gyration stays within this factor of the body's reach, and half of it of a joint's arm. That bounds
/// the numbers in a row.
constexpr int radiusRange = 50;
/// 64 m.
constexpr int largestLengthExponent = 6;

/// Turns `matrix` diagonal by Jacobi's method and returns the axes that do it. An axis whose row has nothing off the
/// diagonal stays as it is.
template <Number R>
Mat3<R> diagonalize(Mat3<R>& matrix) {
    Mat3<R> axes;
    const R negligible = timesPowerOfTwo(max(max(matrix.x.x, matrix.y.y), matrix.z.z), -26);
    for (int step = 0; step < 24; ++step) {
        const int i = step % 3, j = (i + 1) % 3;
        if (abs(matrix[i][j]) <= negligible) continue;
        // tan(angle) = b / (d + sign(d) |(d, b)|), with d half the difference on the diagonal: the smaller turn.
        const R b = matrix[i][j], d = half(matrix[i][i] - matrix[j][j]), size = length(Vec3<R>{b, d, 0});
        const Vec3<R> turn = normalized(Vec3<R>{abs(d) + size, d < 0 ? -b : b, 0});
        Mat3<R> rotation;
        rotation[i][i] = rotation[j][j] = turn.x;
        rotation[i][j] = turn.y;
        rotation[j][i] = -turn.y;
        matrix = transposeTimes(rotation, matrix * rotation);
        axes = axes * rotation;
    }
    return axes;
}

/// (k_i² - k_middle²) / (k_j k_k), which lies within ±1 for any real body.
template <Number R>
Vec3<R> gyroscopicOf(const Vec3<R>& k) {
    const R middle = max(min(k.x, k.y), min(max(k.x, k.y), k.z));
    Vec3<R> result;
    for (int i = 0; i < 3; ++i)
        result[i] = wideProduct(k[i] - middle, k[i] + middle) / (k[(i + 1) % 3] * k[(i + 2) % 3]);
    return result / max(maxComponent(abs(result)), 1);
}

template <Number R>
Quat<R> principalRotation(const MassProperties<R>& massProperties, const Quat<R>& rotation) {
    return rotation * fromWords(massProperties.principal);
}

/// `k` is in metres, along the principal axes.
template <Number R>
void setRadii(MassProperties<R>& massProperties, Vec3<R> k, const std::array<bool, 3>& locked) {
    k = min(timesPowerOfTwo(k, -massProperties.lengthExponent), Vec3<R>{100, 100, 100});
    // A cube should not pay for the rounding in its inertia.
    if (maxComponent(k) - minComponent(k) < R(1e-6)) k = {k.x, k.x, k.x};
    massProperties.radiusExponent = floorLog2(maxComponent(k)) + 1 + massProperties.lengthExponent;

    for (int i = 0; i < 3; ++i) {
        massProperties.radii[i] = locked[i] ? 0 : toWord(k[i], 24);
        massProperties.inverseRadii[i] = locked[i] ? 0 : toWord(1 / fromWord(massProperties.radii[i], 24), 30);
    }
    const bool anyLocked = locked[0] || locked[1] || locked[2];
    massProperties.gyroscopic = toWords(anyLocked ? Vec3<R>{} : gyroscopicOf(k), 30);
    massProperties.flags &= ~std::uint32_t{MassProperties<R>::Anisotropic};
    if (massProperties.radii[0] != massProperties.radii[1] || massProperties.radii[1] != massProperties.radii[2])
        massProperties.flags |= MassProperties<R>::Anisotropic;
}

}  // namespace

template <Number R>
void setInertia(MassProperties<R>& massProperties, const Mat3<R>& inertiaPerMass, const std::array<bool, 3>& locked,
                Same<R> jointReach) {
    // A lock bears whatever torque it takes, so its axis drops out of the matrix.
    Mat3<R> matrix = inertiaPerMass;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) matrix[i][j] = i != j && (locked[i] || locked[j]) ? 0 : matrix[i][j];
    }
    massProperties.principal = toWords(toQuat(diagonalize(matrix)));

    Vec3<R> k;
    const R least = max(massProperties.reach, jointReach * 2) / radiusRange,
            most = min(massProperties.reach * radiusRange, 127);
    for (int i = 0; i < 3; ++i) k[i] = clamp(sqrt(matrix[i][i]) / 100, least, max(most, least));
    massProperties.lengthExponent = std::min(floorLog2(minComponent(k)), largestLengthExponent);
    // A recycled manifold multiplies a turn by L, which must stay small.
    if (massProperties.turnReach > 0)
        massProperties.turnReach =
            max(massProperties.turnReach, timesPowerOfTwo(R(1), massProperties.lengthExponent - 5));
    setRadii(massProperties, k, locked);
}

template <Number R>
void raiseRadii(MassProperties<R>& massProperties, R least) {
    const Vec3<R> k = timesPowerOfTwo(fromWords(massProperties.radii, 24), massProperties.lengthExponent);
    const R floor = clamp(least, timesPowerOfTwo(R(1), massProperties.lengthExponent), 127);
    setRadii(massProperties, max(k, {floor, floor, floor}), {k.x == 0, k.y == 0, k.z == 0});
}

template <Number R>
Vec3<R> spinFrom(const MassProperties<R>& massProperties, const Quat<R>& rotation, const Vec3<R>& impulsePerMass) {
    const Quat<R> axes = principalRotation(massProperties, rotation);
    Vec3<R> spin = rotate(inverse(axes), impulsePerMass);
    for (int i = 0; i < 3; ++i) {
        const R k = timesPowerOfTwo(fromWord(massProperties.radii[i], 24), massProperties.lengthExponent);
        spin[i] = k > 0 ? clamp(spin[i] / k / k, -10'000'000, 10'000'000) : 0;
    }
    return rotate(axes, spin);
}

template <Number R>
Vec3<R> rimVelocity(const MassProperties<R>& massProperties, const Quat<R>& rotation, const Vec3<R>& angularVelocity) {
    const Quat<R> axes = principalRotation(massProperties, rotation);
    const Vec3<R> local = scaled(rotate(inverse(axes), angularVelocity), fromWords(massProperties.radii, 24));
    return timesPowerOfTwo(rotate(axes, local), massProperties.lengthExponent);
}

#define SAMESTEP_INSTANTIATE(R)                                                                  \
    template void setInertia(MassProperties<R>&, const Mat3<R>&, const std::array<bool, 3>&, R); \
    template void raiseRadii(MassProperties<R>&, R);                                             \
    template Vec3<R> spinFrom(const MassProperties<R>&, const Quat<R>&, const Vec3<R>&);         \
    template Vec3<R> rimVelocity(const MassProperties<R>&, const Quat<R>&, const Vec3<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
