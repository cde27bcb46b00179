// A closed hall whose floor curves up into its walls, and those into its roof.
#pragma once

#include <samestep/samestep.hpp>

namespace football {

using namespace samestep;
using namespace samestep::literals;
using Vector = Vec3<Fixed>;

/// Metres from the middle of the floor to the walls, and to the roof.
inline constexpr int halfLength = 40, halfWidth = 28, height = 18;

inline CookedShape<Fixed> arenaShape() {
    constexpr int rampRadius = 6, cornerRadius = 6, steps = 8;
    constexpr std::uint32_t around = 4 * (steps + 1);
    std::vector<Vector> vertices(around);
    // Rings of vertices, from the middle of the floor to that of the roof. Each is `out` beyond the flat of the floor.
    const auto addRing = [&](Fixed out, Fixed y) {
        for (int i = 0; i < static_cast<int>(around); ++i) {
            const int corner = i / (steps + 1);
            const Fixed angle = pi<Fixed> / 2 * (corner + Fixed(i % (steps + 1)) / steps);
            const Vector center{(corner % 3 == 0 ? 1 : -1) * (halfLength - rampRadius - cornerRadius), y,
                                (corner < 2 ? 1 : -1) * (halfWidth - rampRadius - cornerRadius)};
            vertices.push_back(center + Vector{cos(angle), 0, sin(angle)} * (cornerRadius + out));
        }
    };
    for (int i = 0; i <= 2 * steps + 1; ++i) {
        const bool isUpper = i > steps;
        const Fixed angle = pi<Fixed> / 2 * (isUpper ? i - 1 : i) / steps;
        addRing(rampRadius * sin(angle), (isUpper ? height - rampRadius : rampRadius) - rampRadius * cos(angle));
    }
    vertices.insert(vertices.end(), around, {0, height, 0});

    std::vector<Triangle> triangles;
    for (std::uint32_t own = 0; own + around < vertices.size(); ++own) {
        const std::uint32_t next = own % around == around - 1 ? own + 1 - around : own + 1;
        triangles.push_back({own, next + around, own + around});
        triangles.push_back({own, next, next + around});
    }
    return CookedShape<Fixed>::mesh(vertices, triangles);
}

}  // namespace football
