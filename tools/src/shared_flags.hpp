// The flags that several commands have in common, and what follows from them.
#pragma once

#include "tools/src/command_line.hpp"

#include <samestep/governor.hpp>
#include <samestep/scene.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace samestep::tools {

/// `--json`
void declareJson(Flags& flags, bool& json);

/// `--dynamic`
void declareGltf(Flags& flags, GltfOptions& gltf);

/// SCENE, `--ticks`, `--math` and `--bots`
struct SceneFlags {
    std::string file;
    std::optional<Tick> ticks;
    std::optional<NumberPath> path;
    std::optional<std::uint64_t> bots;
    GltfOptions gltf;

    void declare(Flags& flags, const Flag& positional = {"SCENE", "", "The scene file: .json, .gltf or .glb", true});
    /// Refuses any of `outputs` that is the scene or a file that it refers to.
    SceneFile load(const std::vector<std::string>& outputs = {}) const;
};

/// `--tier` and `--governor`
struct BudgetFlags {
    std::optional<Tier> tier;
    bool governed = false;

    void declare(Flags& flags);
    /// Nothing if neither flag was given. Only if `governed` is it to be told of times.
    std::optional<Governor> governor() const;
};

/// `--threads` and `--simd`
struct MachineFlags {
    std::uint32_t threads = 1;
    Simd simd = Simd::Auto;

    void declare(Flags& flags);
};

/// `--hashes`, `--trace` and `--trace-every`
struct LogFlags {
    std::string hashes, trace;
    Tick traceEvery = 1;

    void declare(Flags& flags);
};

/// Owns the threads of one world, so it has to outlive that world.
class Machine {
public:
    explicit Machine(const MachineFlags& flags);
    /// With these, the world's warnings go to stderr, each once.
    const RunOptions& options() const { return options_; }

private:
    std::unique_ptr<JobSystem> pool_;
    RunOptions options_;
};

/// The input of every player at the world's tick: made up from `seed`, or none without one.
template <Number R>
std::vector<Input> botInputs(const World<R>& world, const std::optional<std::uint64_t>& seed) {
    std::vector<Input> inputs(seed ? world.playerCount() : 0);
    for (std::uint32_t player = 0; seed && player < inputs.size(); ++player)
        inputs[player] = Gamepad::bot(*seed, player, world.tick()).encode();
    return inputs;
}

/// "fixed" or "float".
const char* nameOf(NumberPath path);

}  // namespace samestep::tools
