// Finds the triangles of a surface that have no edge or corner to collide with, only their face.
#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooking.hpp"

#include <samestep/random.hpp>

#include <numeric>

namespace samestep::solver {
namespace {

/// Comparing the triangles of a larger fan would take too long.
constexpr std::size_t largestFan = 12;

/// Whether the triangles around a vertex leave no gap: each edge that leaves it in one comes back in another.
bool isClosedFan(const std::vector<Triangle>& triangles, std::span<const std::uint32_t> fan, std::uint32_t vertex) {
    std::uint64_t balance = 0;
    for (const std::uint32_t index : fan) {
        const Triangle& corners = triangles[index];
        const std::size_t own = corners[0] == vertex ? 0 : corners[1] == vertex ? 1 : 2;
        balance += Random{corners[(own + 1) % 3]}.next() - Random{corners[(own + 2) % 3]}.next();
    }
    return balance == 0;
}

/// Of two triangles that share `vertex`.
template <Number R>
void compare(Cooked<R>& surface, std::uint32_t first, std::uint32_t second, std::uint32_t vertex) {
    const Vec3<R>&a = surface.normals[first], &b = surface.normals[second];
    const auto fallsAway = [&](std::uint32_t other, const Vec3<R>& normal) {
        const Triangle& corners = surface.triangles[other];
        return std::any_of(corners.begin(), corners.end(), [&](std::uint32_t corner) {
            return dot(surface.vertices[corner] - surface.vertices[vertex], normal) < R(-0x1p-20);
        });
    };
    const Vec3<R> apart = abs(a - b);
    // At least the distance between the normals.
    const R steps = half(maxComponent(apart) + apart.x + apart.y + apart.z) * R(1 / bendStep) + 1;
    const auto bend = static_cast<std::uint8_t>(floorToInt(min(steps, sharp)));
    const bool folds = dot(a, b) < R(-0.1);
    if (bend > surface.bends[first] && (folds || fallsAway(second, a))) surface.bends[first] = bend;
    if (bend > surface.bends[second] && (folds || fallsAway(first, b))) surface.bends[second] = bend;
}

}  // namespace

template <Number R>
void findBends(Cooked<R>& surface) {
    const std::vector<Triangle>& triangles = surface.triangles;
    std::vector<std::uint32_t> starts(surface.vertices.size() + 2), fans(3 * triangles.size());
    for (const Triangle& corners : triangles)
        for (const std::uint32_t vertex : corners) ++starts[vertex + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t index = 0; index < triangles.size(); ++index)
        for (const std::uint32_t vertex : triangles[index]) fans[starts[vertex + 1]++] = index;

    surface.bends.assign(triangles.size(), 0);
    for (std::uint32_t vertex = 0; vertex < surface.vertices.size(); ++vertex) {
        const auto fan =
            std::span<const std::uint32_t>(fans).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
        const bool isInner = fan.size() <= largestFan && isClosedFan(triangles, fan, vertex);
        for (std::size_t i = 0; i < fan.size(); ++i) {
            if (!isInner) surface.bends[fan[i]] = sharp;
            for (std::size_t j = 0; j < i && isInner; ++j) compare(surface, fan[i], fan[j], vertex);
        }
    }
}

template void findBends(Cooked<Fixed>&);
template void findBends(Cooked<Float>&);

}  // namespace samestep::solver
