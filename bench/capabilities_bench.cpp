// What each capability costs: a tick, a tick for each thing that it works on, and a tick in steps of `pyramid`.
#include "bench/scenes.hpp"

namespace samestep::bench {
namespace {

template <Number R>
struct Workloads {
    static BodyId addBlock(World<R>& world, Vec3<R> position, Vec3<R> size) {
        return world.add({.motion = Motion::Static, .position = position, .colliders = {{.shape = Box<R>{size}}}});
    }

    /// It falls over a ball and on to the floor.
    static int cloth(World<R>& world) {
        world.add({.motion = Motion::Static, .position = {0, R(0.5), 0}, .colliders = {{.shape = Sphere<R>{R(0.5)}}}});
        world.addCloth({.position = {0, R(1.2), 0}, .width = 2, .depth = 2, .columns = 64, .rows = 64});
        return 64 * 64;
    }

    /// A dam breaks in a tank.
    static int liquids(World<R>& world) {
        for (const int side : {-1, 1}) {
            addBlock(world, {R(2.5) * side, 2, 0}, {1, 4, 4});
            addBlock(world, {0, 2, R(1.5) * side}, {6, 4, 1});
        }
        const SoftId water = world.addLiquid({.blocks = {{.position = {-1, R(0.5), 0}, .size = {2, 1, 2}}}});
        return static_cast<int>(world.softState(water).particles);
    }

    static int ropes(World<R>& world) {
        for (int i = 0; i < 50; ++i) world.addRope({.points = {{0, 3, i}, {4, 3, i}}, .segments = 39, .ties = {{}}});
        return 50 * 40;
    }

    static int crates(World<R>& world) {
        for (int i = 0; i < 1024; ++i) {
            world.add({.position = {2 * (i % 32), R(0.5), 2 * (i / 32)},
                       .velocity = {5, 0, 0},
                       .colliders = {{.shape = Box<R>{{1, 1, 1}}, .material = {.strength = R(1'000'000)}}}});
        }
        return 1024;
    }
    static int gravity(World<R>& world) {
        world.setValue("gravity.scale", R(0.5));
        return crates(world);
    }
    static int friction(World<R>& world) {
        world.setValue("friction.scale", R(0.5), world.addZone({.shape = Sphere<R>{30}}));
        return crates(world);
    }
    static int buoyancy(World<R>& world) {
        world.setValue("buoyancy.surface", R(0.5));
        return crates(world);
    }
    static int springs(World<R>& world) {
        crates(world);
        const std::vector<BodyId> bodies = world.bodies();
        for (std::size_t i = 2; i < bodies.size(); ++i)
            world.addSpring({.body = bodies[i], .connectedBody = bodies[i - 1]});
        return static_cast<int>(bodies.size() - 2);
    }
};

template <Number R>
void registerAll(const char* path) {
    using W = Workloads<R>;
    const std::pair<const char*, int (*)(World<R>&)> cases[] = {
        {"gravity", W::gravity},   {"friction", W::friction}, {"drag", W::crates},
        {"buoyancy", W::buoyancy}, {"springs", W::springs},   {"damage", W::crates},
        {"ropes", W::ropes},       {"cloth", W::cloth},       {"liquids", W::liquids}};
    for (const auto& entry : cases) {
        const auto measure = [entry](benchmark::State& state, const SceneFile& file) {
            constexpr int ticks = 240;
            PhaseClock phases;
            World<R> pyramid = Scene<R>(file).makeWorld(), world({.sleep = false});
            world.setRunOptions({.profiler = &phases});
            world.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
            world.setCapability(entry.first);
            const int items = entry.second(world);
            double own = 0, peer = 0;
            for ([[maybe_unused]] const auto iteration : state) {
                // They take turns, so that a busy spell falls on both.
                for (int tick = 0; tick < ticks; ++tick) {
                    const double start = now();
                    world.step();
                    const double between = now();
                    pyramid.step();
                    own += between - start;
                    peer += now() - between;
                }
                state.SetIterationTime(own / ticks);
            }
            state.counters = {
                {"items", items}, {"perItem", phases[Phase::Capabilities] / ticks / items}, {"pyramids", own / peer}};
        };
        add(entry.first, "pyramid", path, measure)->Iterations(1)->Unit(benchmark::kMicrosecond);
    }
}

const bool registered = (registerAll<Float>("float"), registerAll<Fixed>("fixed"), true);

}  // namespace
}  // namespace samestep::bench
