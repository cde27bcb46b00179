#include "tools/src/shared_flags.hpp"

#include "tools/src/console.hpp"
#include "tools/src/input_file.hpp"
#include "tools/src/output_file.hpp"

#include <set>

namespace samestep::tools {

void declareJson(Flags& flags, bool& json) { flags.toggle("--json", "Print the result as one JSON object", json); }

void SceneFlags::declare(Flags& flags, const Flag& positional) {
    flags.text(positional, file);
    flags.number({"--ticks", "N", "The tick to stop at, in place of the scene's"}, ticks);
    flags.choice({"--math", "fixed|float", "The number path, in place of the scene's"},
                 {nameOf(NumberPath::Fixed), nameOf(NumberPath::Float)},
                 [this](std::size_t choice) { path = static_cast<NumberPath>(choice); });
    flags.number({"--bots", "SEED", "Give the players made-up input"}, bots);
    declareGltf(flags, gltf);
}

SceneFile SceneFlags::load(const std::vector<std::string>& outputs) const {
    requireDistinct({file}, outputs);
    SceneFile scene = InputFile(file).readScene(gltf);
    requireDistinct(scene.referencedFiles(), outputs);
    return scene;
}

void declareGltf(Flags& flags, GltfOptions& gltf) {
    flags.list({"--dynamic", "NODE", "For glTF: make this node a dynamic body with the shape of its meshes"},
               gltf.dynamic);
}

void BudgetFlags::declare(Flags& flags) {
    std::vector<std::string> names;
    for (const Tier& each : stockTiers()) names.push_back(each.name);
    flags.choice({"--tier", "desktop|console|mobile|low", "Cap pieces and particles for a class of machine"}, names,
                 [this](std::size_t choice) { tier = stockTiers()[choice]; });
    flags.toggle("--governor", "Give up detail while steps take more than the tier's share of a frame", governed);
}

std::optional<Governor> BudgetFlags::governor() const {
    if (!tier && !governed) return {};
    return Governor(tier.value_or(stockTiers()[0]));
}

void MachineFlags::declare(Flags& flags) {
    constexpr std::uint32_t mostThreads = 256;
    flags.number({"--threads", "N", "Threads for a step (1); changes no result"}, threads, 1, mostThreads);
    flags.choice({"--simd", "auto|scalar", "Vector instructions or none (auto); changes no result"}, {"auto", "scalar"},
                 [this](std::size_t choice) { simd = static_cast<Simd>(choice); });
}

void LogFlags::declare(Flags& flags) {
    flags.text({"--hashes", "FILE", "Write a line \"TICK HASH\" for each tick"}, hashes);
    flags.text({"--trace", "FILE", "Write the named bodies, events and queries as JSON Lines"}, trace);
    flags.number({"--trace-every", "N", "Trace the first tick, every Nth (1), the last, and those with queries"},
                 traceEvery, 1);
}

Machine::Machine(const MachineFlags& flags) : pool_(flags.threads > 1 ? makeThreadPool(flags.threads) : nullptr) {
    options_.simd = flags.simd;
    options_.jobs = pool_.get();
    options_.warn = [said = std::make_shared<std::set<std::string>>()](const std::string& warning) {
        if (said->insert(warning).second) printWarning(warning);
    };
}

const char* nameOf(NumberPath path) { return path == NumberPath::Fixed ? "fixed" : "float"; }

}  // namespace samestep::tools
