// A small game for the tests. It changes the world and its own state both before and after each step.
#pragma once

#include "replay/src/writer.hpp"

#include <samestep/replay.hpp>

#include <gtest/gtest.h>

#include <map>

namespace samestep::test {

using Paths = testing::Types<Fixed, Float>;

template <Number R>
struct Yard {
    World<R> world;
    BodyId ball;
    std::int64_t score = 0;
    Random random{7};
    std::vector<BodyId> pebbles;

    /// Without its state registered, it only plays forwards.
    explicit Yard(bool registered = true) {
        world.add({.name = "floor", .motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
        ball = world.add(
            {.name = "ball", .position = {0, R(0.5), 0}, .colliders = {{.shape = Sphere<R>{}}}, .mass = R(5)});
        world.add({.name = "crate", .position = {1, 2, 0}, .colliders = {{.shape = Box<R>{}}}, .mass = R(2)});
        world.addPlayer({ball, 40});
        if (!registered) return;
        world.gameState().add("score", score);
        world.gameState().add("random", random);
        world.gameState().add("pebbles", pebbles);
    }

    TickFunction<R> logic() {
        return [this](World<R>& /*world*/, std::span<const Input> inputs) { tick(inputs); };
    }

    void tick(std::span<const Input> inputs) {
        if (world.tick() % 16 == 3) {
            const Sphere<R> pebble{random.uniform(R(0.1), R(0.3))};
            pebbles.push_back(
                world.add({.position = {random.uniform(R(-2), R(2)), 3, 0}, .colliders = {{.shape = pebble}}}));
        }
        world.step(inputs);
        score += random.between(1, 6);
        if (world.tick() % 10 == 0) world.applyImpulse(ball, {0, R(score % 7), 0});
        if (pebbles.size() > 2) {
            world.remove(pebbles.front());
            pebbles.erase(pebbles.begin());
        }
    }

    void playTick(std::uint64_t seed = 1) { tick(std::vector<Input>{Gamepad::bot(seed, 0, world.tick()).encode()}); }

    void playTo(Tick last, Recorder* recorder = nullptr) {
        while (world.tick() < last) {
            playTick();
            if (recorder != nullptr) recorder->endTick();
        }
    }

    std::pair<Hash, Hash> hashes() const { return {world.hash(), world.gameState().hash()}; }
};

inline ByteSink into(Bytes& bytes) {
    return [&bytes](ByteSpan more) { bytes.insert(bytes.end(), more.begin(), more.end()); };
}

struct Recipe {
    Tick ticks = 100;
    bool registered = true, endsTicks = true;
    std::optional<Tick> fault;
};

/// With a keyframe every 20 ticks.
template <Number R>
Bytes record(const Recipe& recipe = {}) {
    Bytes bytes;
    Yard<R> yard(recipe.registered);
    Recorder recorder(yard.world, into(bytes), {.buildId = "yard 1.0", .keyframeInterval = 20});
    if (recipe.fault) yard.world.injectDesync(*recipe.fault);
    yard.playTo(recipe.ticks, recipe.endsTicks ? &recorder : nullptr);
    recorder.finish();
    return bytes;
}

template <Number R>
bool physicsVerify(const Replay& replay) {
    World<R> world;
    return Playback(replay, world).verify();
}

template <Number R>
bool gameVerifies(const Replay& replay) {
    Yard<R> yard;
    return Playback(replay, yard.world, yard.logic()).verify();
}

/// The recorded hash of each step.
inline std::map<Tick, Hash> hashesOf(const Replay& replay) {
    std::map<Tick, Hash> hashes;
    ReplayReader reader(replay);
    while (const ReplayEntry* entry = reader.next())
        if (entry->kind == ReplayEntry::Kind::Step) hashes[entry->tick] = entry->hash;
    return hashes;
}

/// What a later simulation would have recorded: the same start and commands, and other hashes.
inline Bytes asLaterVersion(const Replay& replay) {
    Bytes bytes;
    ReplayInfo header = replay.info();
    header.simulationVersion = simulationVersion + 41;
    replay::Writer writer(into(bytes), header);
    writer.writeShapes(replay.shapes());
    ReplayReader reader(replay);
    while (const ReplayEntry* entry = reader.next()) {
        ReplayEntry changed = *entry;
        changed.hash = ~changed.hash;
        writer.write(changed);
    }
    writer.finish();
    return bytes;
}

/// The error that `action` throws.
template <class Action>
Error errorOf(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error;
    }
    ADD_FAILURE() << "nothing was thrown";
    return {ErrorCode::WrongMoment, ""};
}

inline bool mentions(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace samestep::test
