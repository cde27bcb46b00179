#include "solver/src/shapes/fracture.hpp"

#include <samestep/error.hpp>
#include <samestep/random.hpp>

#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooked.hpp"

namespace samestep::solver {
namespace {

template <Number R>
Shard<R> shardOf(std::vector<Vec3<R>> points, const Vec3<R>& origin) {
    const Vec3<R> center = CookedShape<R>::hull(points).data()->hull.mass.center;
    for (Vec3<R>& point : points) point -= center;
    return {CookedShape<R>::hull(points), origin + center};
}

template <Number R>
std::vector<Vec3<R>> cornersOf(const Geometry<R>& geometry) {
    if (geometry.cooked != nullptr) return geometry.cooked->vertices;
    std::vector<Vec3<R>> corners;
    for (int i = 0; i < 8; ++i)
        corners.push_back(scaled(geometry.extent, {(i & 1) * 2 - 1, (i & 2) - 1, (i & 4) / 2 - 1}));
    return corners;
}

/// The corners of the parts behind and in front of a plane.
template <Number R>
std::array<std::vector<Vec3<R>>, 2> cutAlong(const Cooked<R>& hull, const Vec3<R>& normal, R offset) {
    std::array<std::vector<Vec3<R>>, 2> sides;
    for (const Vec3<R>& vertex : hull.vertices) sides[dot(vertex, normal) < offset ? 0 : 1].push_back(vertex);
    for (const auto& face : hull.hull.faces) {
        for (std::size_t i = 0; i < face.count; ++i) {
            const Vec3<R>& from = hull.vertices[hull.hull.corners[face.first + i]];
            const Vec3<R>& to = hull.vertices[hull.hull.corners[face.first + (i + 1) % face.count]];
            const R behind = offset - dot(from, normal), ahead = dot(to, normal) - offset;
            // Each edge comes up twice, once each way.
            if (behind <= 0 || ahead < 0) continue;
            for (std::vector<Vec3<R>>& side : sides) side.push_back(from + (to - from) * (behind / (behind + ahead)));
        }
    }
    return sides;
}

}  // namespace

// Each cut goes through the largest piece, near its centre and roughly across its length, so none is a sliver.
template <Number R>
std::vector<Shard<R>> fracture(const Geometry<R>& whole, std::uint32_t count, std::uint64_t seed) {
    constexpr R shortestToCut = R(4 * 0.01);
    std::vector<Shard<R>> shards;
    if (whole.kind != ShapeKind::Box && whole.kind != ShapeKind::Hull) return shards;
    Random random{seed};
    const auto jitter = [&] { return random.uniform<R>(R(-0.5), R(0.5)); };
    try {
        shards.push_back(shardOf<R>(cornersOf(whole), {}));
        while (shards.size() < count) {
            Shard<R>& largest = *std::max_element(shards.begin(), shards.end(), [](const auto& a, const auto& b) {
                return a.shape.data()->hull.mass.volume < b.shape.data()->hull.mass.volume;
            });
            const Cooked<R>& hull = *largest.shape.data();
            const Vec3<R> size = hull.bounds.upper - hull.bounds.lower;
            if (maxComponent(size) < shortestToCut) break;
            Vec3<R> normal{jitter(), jitter(), jitter()};
            normal[largestAxis(size)] = 1;
            const auto sides = cutAlong(hull, normalized(normal), maxComponent(size) * jitter() * R(0.25));
            const Shard<R> behind = shardOf(sides[0], largest.position), ahead = shardOf(sides[1], largest.position);
            largest = behind;
            shards.push_back(ahead);
        }
    } catch (const Error&) {
        // A piece was too small or too flat to cook, so the cuts so far are all.
    }
    return shards;
}

template std::vector<Shard<Fixed>> fracture(const Geometry<Fixed>&, std::uint32_t, std::uint64_t);
template std::vector<Shard<Float>> fracture(const Geometry<Float>&, std::uint32_t, std::uint64_t);

}  // namespace samestep::solver
