// Queries through `World`, on a bowl of 32,768 triangles with 2,000 rocks above it. An item is one query.
#include <benchmark/benchmark.h>
#include <samestep/samestep.hpp>

#include <vector>

namespace samestep {
namespace {

constexpr std::uint32_t cells = 128;
constexpr int rockCount = 2000;
constexpr std::size_t rayCount = 1 << 14;

template <Number R>
CookedShape<R> bowl() {
    std::vector<Vec3<R>> vertices;
    std::vector<Triangle> triangles;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const R x = R(column) - cells / 2, z = R(row) - cells / 2;
            vertices.push_back({x, R(0.4) * sin(x / 2) * cos(z / 3) + (x * x + z * z) / 400, z});
            if (row == cells || column == cells) continue;
            const std::uint32_t at = row * (cells + 1) + column, next = at + cells + 1;
            triangles.push_back({at, next, at + 1});
            triangles.push_back({at + 1, next, next + 1});
        }
    }
    return CookedShape<R>::mesh(vertices, triangles);
}

template <Number R>
Vec3<R> within(Random& random, const Vec3<R>& extent) {
    return {random.uniform(-extent.x, extent.x), random.uniform(-extent.y, extent.y),
            random.uniform(-extent.z, extent.z)};
}

template <Number R>
World<R> makeWorld(std::int64_t rocks) {
    Random random;
    World<R> world;
    world.add({.motion = Motion::Static, .colliders = {{.shape = bowl<R>()}}});
    std::vector<Vec3<R>> points(16);
    for (Vec3<R>& point : points) point = normalized(within<R>(random, {1, 1, 1})) * R(0.6);
    const CookedShape<R> rock = CookedShape<R>::hull(points);
    for (std::int64_t i = 0; i < rocks; ++i) {
        world.add({.position = within<R>(random, {30, 3, 30}) + Vec3<R>{0, 9, 0},
                   .rotation = Quat<R>::fromRotationVector(within<R>(random, {3, 3, 3})),
                   .colliders = {{.shape = rock}}});
    }
    return world;
}

/// Each ray runs from 30 m up to some place in the bowl, and hits.
template <Number R, class Query>
void timeQueries(benchmark::State& state, const Query& query) {
    const World<R> world = makeWorld<R>(state.range(0));
    Random random{1};
    std::vector<Ray<R>> rays(rayCount);
    for (Ray<R>& ray : rays) {
        ray.origin = within<R>(random, {50, 0, 50}) + Vec3<R>{0, 30, 0};
        ray.direction = within<R>(random, {50, 0, 50}) - ray.origin;
    }
    std::size_t next = 0;
    while (state.KeepRunning()) benchmark::DoNotOptimize(query(world, rays[next++ % rayCount]));
    state.SetItemsProcessed(state.iterations());
}

template <Number R>
void rays(benchmark::State& state) {
    timeQueries<R>(state, [](const World<R>& world, const Ray<R>& ray) { return world.castRay(ray); });
}

template <Number R>
void sphereCasts(benchmark::State& state) {
    timeQueries<R>(state, [](const World<R>& world, const Ray<R>& ray) {
        return world.castShape({Sphere<R>{R(0.3)}, ray.origin}, ray.direction, ray.maxDistance);
    });
}

BENCHMARK_TEMPLATE(rays, Fixed)->ArgName("rocks")->Arg(0)->Arg(rockCount);
BENCHMARK_TEMPLATE(rays, Float)->ArgName("rocks")->Arg(0)->Arg(rockCount);
BENCHMARK_TEMPLATE(sphereCasts, Fixed)->ArgName("rocks")->Arg(0)->Arg(rockCount);
BENCHMARK_TEMPLATE(sphereCasts, Float)->ArgName("rocks")->Arg(0)->Arg(rockCount);

}  // namespace
}  // namespace samestep
