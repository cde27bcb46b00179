// What the bindings have in place of, or beside, the members of `World`. The generator reads the headers of this
// folder.
#pragma once

#include "bindings/c/src/engine.hpp"

namespace samestep::c {

/// An empty world at tick 0.
template <Number R>
std::unique_ptr<Engine<R>> createWorld(const WorldDef<R>& def = {});

/// Advances one tick, with one input for each player. A world from a scene first applies that tick's commands.
template <Number R>
void step(Engine<R>& engine, std::span<const Input> inputs = {});

/// Runs the ticks that are due, and blends the poses for drawing. Without `tick`, each only steps.
template <Number R>
FrameResult update(Engine<R>& engine, double seconds, const std::function<void()>& tick = {},
                   std::uint32_t maxSteps = 8);

/// In place of `update`, when something else steps the world, such as a match. `alpha` runs from 0, the tick before
/// last, to 1; a negative one is worked out from `seconds`.
template <Number R>
void advancePoses(Engine<R>& engine, double seconds, double alpha = -1);

/// Where to draw a body, after `update` or `advancePoses`.
template <Number R>
Transform<Float> renderPose(Engine<R>& engine, BodyId body);

/// What the simulation sees, as lines.
template <Number R>
std::vector<DebugLine> debugLines(const World<R>& world, const DebugOptions& options = {});

/// A body as it is now.
template <Number R>
struct BodyState {
    /// Of its origin.
    Vec3<R> position;
    Quat<R> rotation;
    /// Of its centre of mass in m/s, and about it in rad/s.
    Vec3<R> velocity, angularVelocity;
    R mass;
    std::uint64_t userValue = 0;
    Motion motion = Motion::Dynamic;
    bool asleep = false;
};

/// Its pose, velocities and mass in one call.
template <Number R>
BodyState<R> state(const World<R>& world, BodyId body);

/// How a world runs on this machine. None of it changes a result.
struct RunSettings {
    Simd simd = Simd::Auto;
    /// 1 to 256, the caller's included.
    std::uint32_t threads = 1;
    /// Is told of what was accepted but changed.
    std::function<void(const std::string& warning)> warn;
    /// For a profiler.
    std::function<void(Phase phase)> phaseBegan, phaseEnded;
};

/// Replaces all the settings.
template <Number R>
void setRunOptions(Engine<R>& engine, const RunSettings& settings);

/// The code of a game's own capability. Register its state with `addState`.
struct CapabilityHooks {
    /// Runs in every step while it is on.
    std::function<void()> step;
    std::function<void()> enable, disable;
};

/// Declares a game's own, which starts off. Add it before the first save or step.
template <Number R>
void addCapability(World<R>& world, const CapabilityDef<R>& def, const CapabilityHooks& hooks);

/// Reads a scene, a `.glb` or a self-contained `.gltf`.
SceneFile parseScene(ByteSpan bytes, const std::string& name = "scene", const GltfOptions& options = {});

}  // namespace samestep::c
