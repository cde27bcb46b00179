#include "bindings/c/src/adapters/world.hpp"

namespace samestep::c {
namespace {

class CallbackProfiler final : public Profiler {
public:
    explicit CallbackProfiler(RunSettings settings) : settings_(std::move(settings)) {}
    void begin(Phase phase) override {
        if (settings_.phaseBegan) settings_.phaseBegan(phase);
    }
    void end(Phase phase) override {
        if (settings_.phaseEnded) settings_.phaseEnded(phase);
    }

private:
    RunSettings settings_;
};

template <Number R>
class CallbackCapability final : public Capability<R> {
public:
    CallbackCapability(CapabilityDef<R> def, CapabilityHooks hooks) : def_(std::move(def)), hooks_(std::move(hooks)) {}
    CapabilityDef<R> definition() const override { return def_; }
    void enable(World<R>& /*world*/) override { call(hooks_.enable); }
    void disable(World<R>& /*world*/) override { call(hooks_.disable); }
    void step(World<R>& /*world*/) override { call(hooks_.step); }

private:
    static void call(const std::function<void()>& hook) {
        if (hook) hook();
    }

    CapabilityDef<R> def_;
    CapabilityHooks hooks_;
};

}  // namespace

template <Number R>
std::unique_ptr<Engine<R>> createWorld(const WorldDef<R>& def) {
    return std::unique_ptr<Engine<R>>(new Engine<R>{.world = World<R>(def)});
}

template <Number R>
void step(Engine<R>& engine, std::span<const Input> inputs) {
    if (engine.scene) engine.scene->applyCommands(engine.world);
    engine.world.step(inputs);
}

template <Number R>
FrameResult update(Engine<R>& engine, double seconds, const std::function<void()>& tick, std::uint32_t maxSteps) {
    if (!isFinite(Float(seconds)) || seconds < 0)
        throw Error(ErrorCode::InvalidArgument, "seconds", "must be a finite time that is not negative");
    RenderPoses<R>& poses = engine.renderPoses();
    const double counted = std::min(seconds, longestFrame), length = 1.0 / engine.world.settings().tickRate;
    // Frames of exactly one tick must not come out a rounding short.
    const auto whole = static_cast<std::uint32_t>((engine.due += counted) / length + 1e-7);
    const std::uint32_t steps = std::min(whole, maxSteps);
    engine.due -= whole * length;
    for (std::uint32_t i = 0; i < steps; ++i) tick ? tick() : step(engine);
    poses.advance(counted, std::max(engine.due / length, 0.0));
    return {steps, steps * length, seconds - counted + (whole - steps) * length};
}

template <Number R>
void advancePoses(Engine<R>& engine, double seconds, double alpha) {
    engine.renderPoses().advance(seconds, alpha < 0 ? std::nullopt : std::optional(alpha));
}

template <Number R>
Transform<Float> renderPose(Engine<R>& engine, BodyId body) {
    return engine.renderPoses().pose(body);
}

template <Number R>
std::vector<DebugLine> debugLines(const World<R>& world, const DebugOptions& options) {
    std::vector<DebugLine> lines;
    drawDebug(world, options, [&](const DebugLine& line) { lines.push_back(line); });
    return lines;
}

template <Number R>
BodyState<R> state(const World<R>& world, BodyId body) {
    return {world.position(body), world.rotation(body),  world.velocity(body), world.angularVelocity(body),
            world.mass(body),     world.userValue(body), world.motion(body),   world.isAsleep(body)};
}

template <Number R>
void setRunOptions(Engine<R>& engine, const RunSettings& settings) {
    if (settings.threads == 0 || settings.threads > 256)
        throw Error(ErrorCode::InvalidArgument, "threads", "must be from 1 to 256");
    auto pool = settings.threads > 1 ? makeThreadPool(settings.threads) : nullptr;
    auto profiler = settings.phaseBegan || settings.phaseEnded ? std::make_unique<CallbackProfiler>(settings) : nullptr;
    engine.world.setRunOptions(
        {.simd = settings.simd, .jobs = pool.get(), .profiler = profiler.get(), .warn = settings.warn});
    engine.pool = std::move(pool);
    engine.profiler = std::move(profiler);
}

template <Number R>
void addCapability(World<R>& world, const CapabilityDef<R>& def, const CapabilityHooks& hooks) {
    world.addCapability(std::make_shared<CallbackCapability<R>>(def, hooks));
}

SceneFile parseScene(ByteSpan bytes, const std::string& name, const GltfOptions& options) {
    return SceneFile::parse({bytes.begin(), bytes.end()}, name, options);
}

#define SAMESTEP_INSTANTIATE(R)                                                                   \
    template std::unique_ptr<Engine<R>> createWorld(const WorldDef<R>&);                          \
    template void step(Engine<R>&, std::span<const Input>);                                       \
    template FrameResult update(Engine<R>&, double, const std::function<void()>&, std::uint32_t); \
    template void advancePoses(Engine<R>&, double, double);                                       \
    template Transform<Float> renderPose(Engine<R>&, BodyId);                                     \
    template std::vector<DebugLine> debugLines(const World<R>&, const DebugOptions&);             \
    template BodyState<R> state(const World<R>&, BodyId);                                         \
    template void setRunOptions(Engine<R>&, const RunSettings&);                                  \
    template void addCapability(World<R>&, const CapabilityDef<R>&, const CapabilityHooks&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)
#undef SAMESTEP_INSTANTIATE

}  // namespace samestep::c
