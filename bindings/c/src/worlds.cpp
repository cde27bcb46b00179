// Worlds, their history and their drawing.
#include "bindings/c/src/adapters/history.hpp"
#include "bindings/c/src/adapters/world.hpp"

using namespace samestep;
using namespace samestep::c;

namespace {

template <class Build>
void create(NumberPath path, SsWorld** result, const Build& build) {
    SsWorld*& place = at(result);
    onNumberPath(path, [&]<Number R>() {
        auto engine = std::make_unique<Engine<R>>();
        build(*engine);
        place = adopt<SsWorld, Engine<R>>(std::move(engine));
    });
}

SceneFile sceneIn(const uint8_t* data, size_t size, const std::string& name) {
    const ByteSpan bytes = listAt(data, size);
    return SceneFile::parse({bytes.begin(), bytes.end()}, name);
}

SsBytes lend(Bytes& store, Bytes bytes) {
    store = std::move(bytes);
    return {store.data(), store.size()};
}

}  // namespace

SsStatus ss_world_create(int32_t math, int32_t tick_rate, SsWorld** world) {
    return catchErrors([&] {
        create(enumFrom(math, NumberPath::Float, "math"), world,
               [&]<Number R>(Engine<R>& e) { e.world = World<R>({.tickRate = tick_rate}); });
    });
}

SsStatus ss_world_from_scene(const uint8_t* data, size_t size, int32_t math, SsWorld** world) {
    return catchErrors([&] {
        const SceneFile file = sceneIn(data, size, "scene");
        create(math < 0 ? file.path() : enumFrom(math, NumberPath::Float, "math"), world,
               [&](auto& e) { e.world = e.scene.emplace(file).makeWorld(); });
    });
}

SsStatus ss_world_destroy(SsWorld* world) { return destroy(world); }

SsStatus ss_world_set_threads(SsWorld* world, uint32_t threads) {
    return onPath(world, [&](auto& e) { setRunOptions(e, {.threads = threads}); });
}

SsStatus ss_world_set_gravity(SsWorld* world, const SsVec3* gravity) {
    return onPath(world, [&](auto& e) { e.world.setGravity(e.in(at(gravity))); });
}

SsStatus ss_world_load_level(SsWorld* world, const char* name, const uint8_t* data, size_t size) {
    return onPath(
        world, [&]<Number R>(Engine<R>& e) { Scene<R>(sceneIn(data, size, "level")).loadInto(e.world, textOf(name)); });
}

SsStatus ss_world_step(SsWorld* world, const SsBytes* inputs, size_t count) {
    return onPath(world, [&](auto& e) {
        if (count > limits::players) throw Error(ErrorCode::InvalidArgument, "inputs", "there are 16 players at most");
        e.inputs.resize(count);
        for (std::size_t player = 0; player < count; ++player) {
            const ByteSpan bytes = listAt(listAt(inputs, count)[player].data, inputs[player].size);
            if (bytes.size() > limits::inputBytes)
                throw Error(ErrorCode::InvalidArgument, "inputs", "each has 512 bytes at most");
            e.inputs[player].assign(bytes.begin(), bytes.end());
        }
        step(e, e.inputs);
    });
}

SsStatus ss_world_tick(const SsWorld* world, int32_t* tick) {
    return onPath(world, [&](auto& e) { at(tick) = e.world.tick(); });
}
SsStatus ss_world_tick_rate(const SsWorld* world, int32_t* tick_rate) {
    return onPath(world, [&](auto& e) { at(tick_rate) = e.world.settings().tickRate; });
}
SsStatus ss_world_hash(const SsWorld* world, uint64_t* hash) {
    return onPath(world, [&](auto& e) { at(hash) = e.world.hash(); });
}
SsStatus ss_world_bodies(const SsWorld* world, SsBody* bodies, size_t capacity, size_t* count) {
    return onPath(world, [&](auto& e) {
        fill(bodies, capacity, count, e.world.bodies(), [](BodyId body) { return out(body); });
    });
}
SsStatus ss_world_events(const SsWorld* world, SsEvent* events, size_t capacity, size_t* count) {
    return onPath(world, [&](auto& e) {
        fill(events, capacity, count, e.world.events(), [](auto& event) { return out(event); });
    });
}

SsStatus ss_body_name(SsWorld* world, SsBody body, SsBytes* name) {
    return onPath(world, [&](auto& e) {
        const std::string text = e.world.name(idOf(body));
        at(name) = lend(e.returned, {text.begin(), text.end()});
    });
}

SsStatus ss_world_advance_poses(SsWorld* world, double seconds, double alpha) {
    return onPath(world,
                  [&](auto& e) { e.renderPoses().advance(seconds, alpha < 0 ? std::nullopt : std::optional(alpha)); });
}

SsStatus ss_world_write_matrices(SsWorld* world, const SsBody* bodies, const float* scales, size_t count,
                                 const SsVec3* origin, float* matrices) {
    return onPath(world, [&]<Number R>(Engine<R>& e) {
        MatrixBatch<R> batch(e.renderPoses());
        if (origin != nullptr) batch.setOrigin(Engine<Float>::in(*origin));
        for (const SsBody body : listAt(bodies, count)) {
            const float* scale = scales == nullptr ? nullptr : scales + std::size_t{3} * batch.size();
            batch.add(idOf(body), scale == nullptr ? Vec3<Float>{1, 1, 1} : Vec3<Float>{scale[0], scale[1], scale[2]});
        }
        batch.write(listAt(matrices, 16 * count));
    });
}

SsStatus ss_world_register_state(SsWorld* world, const char* name, void* data, size_t size) {
    const auto bytes = static_cast<std::uint8_t*>(data);
    return onPath(world, [&](auto& e) {
        const std::span<std::uint8_t> own = listAt(bytes, size);
        const auto load = [own](ByteSpan saved) {
            if (saved.size() != own.size()) throw Error(ErrorCode::Incompatible, "the game's state has another size");
            std::copy(saved.begin(), saved.end(), own.begin());
        };
        e.world.gameState().addCallbacks(&at(name),
                                         {[own](Bytes& to) { to.insert(to.end(), own.begin(), own.end()); }, load, {}});
    });
}

SsStatus ss_world_save(SsWorld* world, SsSnapshot** snapshot) {
    return onPath(world, [&](auto& e) {
        if (at(snapshot) == nullptr)
            *snapshot = adopt<SsSnapshot, Snapshot>(e.world.save());
        else
            e.world.save(*Use<Snapshot>(*snapshot));
    });
}
SsStatus ss_world_restore(SsWorld* world, const SsSnapshot* snapshot) {
    return onPath(world, [&](auto& e) { e.world.restore(*Use<Snapshot>(snapshot)); });
}
void ss_snapshot_destroy(SsSnapshot* snapshot) { destroy(snapshot); }

SsStatus ss_world_export(SsWorld* world, SsBytes* state) {
    return onPath(world, [&](auto& e) { at(state) = lend(e.returned, exportState(e)); });
}
SsStatus ss_world_import(SsWorld* world, const uint8_t* data, size_t size) {
    return onPath(world, [&](auto& e) { importState(e, listAt(data, size)); });
}

SsStatus ss_world_start_recording(SsWorld* world, const char* path) {
    return onPath(
        world, [&](auto& e) { startRecording(e, path != nullptr ? std::optional<std::string>(path) : std::nullopt); });
}

SsStatus ss_world_finish_recording(SsWorld* world, SsBytes* replay) {
    return onPath(world, [&](auto& e) {
        const SsBytes bytes = lend(e.returned, finishRecording(e));
        if (replay != nullptr) *replay = bytes;
    });
}

SsStatus ss_replay_open(const uint8_t* data, size_t size, SsWorld** world) {
    return catchErrors([&] {
        const ByteSpan bytes = listAt(data, size);
        const Replay replay = Replay::fromBytes({bytes.begin(), bytes.end()});
        create(replay.info().path, world, [&](auto& e) { e.playback.emplace(e.replay.emplace(replay), e.world); });
    });
}

SsStatus ss_replay_seek(SsWorld* world, int32_t tick) {
    return onPath(world, [&](auto& e) { seek(e, tick); });
}
SsStatus ss_replay_verify(SsWorld* world) {
    return onPath(world, [&](auto& e) { verify(e); });
}

SsStatus ss_replay_info(const SsWorld* world, SsReplayInfo* info) {
    return onPath(world, [&](auto& e) {
        const ReplayInfo held = replayInfo(e);
        const std::optional<Mismatch> found = mismatch(e);
        at(info) = {held.lastHash,  static_cast<int32_t>(held.path), held.firstTick, held.lastTick,
                    held.truncated, found ? found->tick : -1};
    });
}
