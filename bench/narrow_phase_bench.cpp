// The narrow phase on pairs that have just come to touch, and rays and casts against a terrain of 32,768 triangles.
#include <benchmark/benchmark.h>
#include <samestep/random.hpp>

#include "solver/src/collision/cast.hpp"
#include "solver/src/collision/collide.hpp"
#include "solver/src/collision/ray.hpp"

#include <map>

namespace samestep::solver {
namespace {

/// Too many for the branch predictor to learn.
constexpr std::size_t caseCount = 2048;

template <Number R>
Vec3<R> randomDirection(Random& random) {
    return normalized(Vec3<R>{random.uniform<R>(-1, 1), random.uniform<R>(-1, 1), random.uniform<R>(-1, 1)});
}

template <Number R>
Mat3<R> randomAxes(Random& random) {
    const Vec3<R> axis = randomDirection<R>(random);
    return toMatrix(Quat<R>::fromAxisAngle(axis, random.uniform<R>(0, 6)));
}

template <Number R>
Shape<R> rock() {
    Random random{1};
    std::vector<Vec3<R>> points(16);
    for (Vec3<R>& point : points) point = randomDirection<R>(random) * R(0.6);
    return CookedShape<R>::hull(points);
}

/// A bumpy bowl, 128 m across.
template <Number R>
CookedShape<R> terrain() {
    std::vector<R> heights;
    for (int z = -64; z <= 64; ++z) {
        for (int x = -64; x <= 64; ++x)
            heights.push_back(R(0.4) * sin(R(x) / 2) * cos(R(z) / 3) + R(x * x + z * z) / 400);
    }
    return CookedShape<R>::heightfield(heights, 129, 1);
}

template <Number R>
const Shape<R>& shapeNamed(const std::string& name) {
    static const CookedShape<R> field = terrain<R>();
    static const std::map<std::string, Shape<R>> shapes{
        {"sphere", Sphere<R>{}},
        {"capsule", Capsule<R>{R(0.3), R(0.6)}},
        {"box", Box<R>{}},
        {"cylinder", Cylinder<R>{}},
        {"hull", rock<R>()},
        {"field", field},
        {"mesh", CookedShape<R>::mesh(field.vertices(), field.triangles())}};
    return shapes.at(name);
}

template <Number R>
Vec3<R> overTerrain(Random& random) {
    return {random.uniform<R>(-20, 20), 8, random.uniform<R>(-20, 20)};
}

/// Each pair is `separation` apart, and has its hint from a pose that was turned by a degree.
template <Number R>
void timePairs(benchmark::State& state, const std::string& first, const std::string& second, R separation) {
    const Geometry<R> a = toGeometry(shapeNamed<R>(first)), b = toGeometry(shapeNamed<R>(second));
    const bool onTerrain = b.kind >= ShapeKind::Mesh;
    struct Case {
        Pose<R> a, b;
        std::uint32_t hint;
    };
    std::vector<Case> cases;
    Collision<R> collision;
    for (Random random; cases.size() < caseCount;) {
        const Vec3<R> direction = onTerrain ? Vec3<R>{0, -1, 0} : randomDirection<R>(random);
        Pose<R> moving{onTerrain ? overTerrain<R>(random) : direction * R(-3), randomAxes<R>(random)};
        const Pose<R> still{{}, onTerrain ? Mat3<R>{} : randomAxes<R>(random)};
        moving.position += direction * castShape(a, moving, {direction, 20, separation}, b, still).value().distance;
        const Mat3<R> turn = toMatrix(Quat<R>::fromAxisAngle(randomDirection<R>(random), R(0.017)));
        collision.hint = 0;
        collide(a, {moving.position, turn * moving.axes}, b, still, R(0.02), collision);
        cases.push_back({moving, still, collision.hint});
    }
    std::size_t next = 0, patches = 0;
    for ([[maybe_unused]] auto iteration : state) {
        const Case& pair = cases[next++ % caseCount];
        collision.hint = pair.hint;
        collide(a, pair.a, b, pair.b, R(0.02), collision);
        patches += static_cast<std::size_t>(collision.count);
    }
    state.counters["patches"] = {static_cast<double>(patches), benchmark::Counter::kAvgIterations};
}

/// From above the terrain, in any downward direction. Without a shape they are rays.
template <Number R>
void timeCasts(benchmark::State& state, const Shape<R>* shape) {
    const Geometry<R> ground = toGeometry(shapeNamed<R>("mesh")), moving = shape ? toGeometry(*shape) : Geometry<R>{};
    std::vector<std::array<Vec3<R>, 2>> lines;
    for (Random random; lines.size() < caseCount;) {
        const Vec3<R> direction = randomDirection<R>(random);
        lines.push_back({overTerrain<R>(random), direction.y < 0 ? direction : -direction});
    }
    std::size_t next = 0;
    for ([[maybe_unused]] auto iteration : state) {
        const auto& [origin, direction] = lines[next++ % caseCount];
        if (shape) {
            benchmark::DoNotOptimize(castShape<R>(moving, {origin}, {direction, 200}, ground, {}));
        } else {
            benchmark::DoNotOptimize(castRay<R>(ground, {}, origin, direction, 200));
        }
    }
    state.SetItemsProcessed(state.iterations());
}

template <Number R>
bool addAll(const std::string& path) {
    const auto addPair = [&](const std::string& name, const std::string& first, const std::string& second,
                             R separation) {
        benchmark::RegisterBenchmark((name + '/' + first + '-' + second + '/' + path).c_str(), timePairs<R>, first,
                                     second, separation);
    };
    const std::array<std::string, 7> names{"sphere", "capsule", "box", "cylinder", "hull", "field", "mesh"};
    for (std::size_t i = 0; i + 2 < names.size(); ++i) {
        for (std::size_t k = i; k < names.size(); ++k) addPair("touching", names[i], names[k], R(-0.002));
    }
    addPair("apart", "box", "box", R(0.1));
    addPair("apart", "hull", "hull", R(0.1));
    benchmark::RegisterBenchmark(("cast/ray-mesh/" + path).c_str(),
                                 [](benchmark::State& state) { timeCasts<R>(state, nullptr); });
    benchmark::RegisterBenchmark(("cast/capsule-mesh/" + path).c_str(),
                                 [](benchmark::State& state) { timeCasts<R>(state, &shapeNamed<R>("capsule")); });
    return true;
}

[[maybe_unused]] const bool registered = addAll<Fixed>("fixed") && addAll<Float>("float");

}  // namespace
}  // namespace samestep::solver
