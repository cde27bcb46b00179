// The convex hull of points on a grid, with exact predicates (Barber, Dobkin and Huhdanpaa's Quickhull).
#pragma once

#include "solver/src/shapes/grid.hpp"

#include <samestep/shape.hpp>

#include <vector>

namespace samestep::solver {

/// Whole numbers in the raw bits of Fixed, whose wide products, roots and quotients then do the exact arithmetic.
using Steps = Vec3<Fixed>;

inline Steps stepsBetween(const GridPoint& from, const GridPoint& to) {
    const auto part = [&](std::size_t i) { return Fixed::fromRaw(std::int64_t{to[i]} - from[i]); };
    return {part(0), part(1), part(2)};
}

/// As long as twice the triangle's area.
inline Steps exactNormal(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
    const Steps u = stepsBetween(a, b), v = stepsBetween(a, c);
    const auto part = [&](int i, int j) { return Fixed::fromRaw(u[i].raw() * v[j].raw() - u[j].raw() * v[i].raw()); };
    return {part(1, 2), part(2, 0), part(0, 1)};
}

/// `points` is sorted and has no repeats. The hull grows by the point that sticks out most, until it has
/// `maxHullVertices` or none sticks out more than `slack` steps. Gives no triangles if it is under `thickness` steps
/// thick.
std::vector<Triangle> quickhull(std::span<const GridPoint> points, std::int64_t slack, std::int64_t thickness);

}  // namespace samestep::solver
