// The world of the bindings: a `World`, with what a C++ game would keep beside it.
#pragma once

#include "bindings/c/src/objects.hpp"

#include <samestep/frames.hpp>
#include <samestep/replay.hpp>
#include <samestep/scene.hpp>

namespace samestep::c {

template <Number N>
struct Engine {
    using R = N;

    static Vec3<R> in(const SsVec3& v);
    static Quat<R> in(const SsQuat& q);
    static R in(double value);
    static Shape<R> in(const SsShape& shape);

    RenderPoses<R>& renderPoses() { return poses ? *poses : poses.emplace(world); }

    std::unique_ptr<JobSystem> pool;
    std::unique_ptr<Profiler> profiler;
    World<R> world;
    std::optional<Scene<R>> scene;
    std::optional<RenderPoses<R>> poses;
    /// Seconds that `update` has yet to simulate.
    double due = 0;
    std::optional<Replay> replay;
    std::optional<Playback<R>> playback;
    Bytes recorded;
    std::optional<Recorder> recorder;
    /// For the functions of samestep.h, which lend their memory.
    Bytes returned;
    std::vector<Input> inputs;
};

template <Number R>
class Use<World<R>> : Use<Engine<R>> {
public:
    using Use<Engine<R>>::Use;
    World<R>& operator*() const { return Use<Engine<R>>::operator*().world; }
};

/// Calls `action(engine)` on the world's number path.
template <class Action>
SsStatus onPath(const SsWorld* world, const Action& action) noexcept {
    return catchErrors([&] { onNumberPath(pathOfObject(world), [&]<Number R>() { action(*Use<Engine<R>>(world)); }); });
}

}  // namespace samestep::c
