// `samestep convert`: writes a glTF file as a scene.
#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"
#include "tools/src/output_file.hpp"
#include "tools/src/shared_flags.hpp"

namespace samestep::tools {
namespace {

struct Options {
    SceneFlags scene;
    std::string output;
};

void declare(Flags& flags, Options& options) {
    flags.text({.names = "GLTF", .help = "The .gltf or .glb file", .required = true}, options.scene.file);
    flags.text({"-o,--output", "FILE", "The scene to write", true}, options.output);
    declareGltf(flags, options.scene.gltf);
}

Exit run(const Options& options) {
    const SceneFile file = options.scene.load({options.output});
    const std::string& json = file.convertedText();
    if (json.empty()) throw Error(ErrorCode::InvalidArgument, options.scene.file, "is a scene already, and not glTF");
    const std::uint32_t bodies = Scene<Fixed>(file).makeWorld(Machine({}).options()).bodyCount();
    OutputFile(options.output, FileKind::Scene)
        .replaceWith({reinterpret_cast<const std::uint8_t*>(json.data()), json.size()});
    printLine("Wrote " + counted(bodies, "body", "bodies") + " to " + options.output);
    return Exit::Fine;
}

}  // namespace

void addConvertCommand(CommandLine& commandLine) {
    commandLine.add({.name = "convert",
                     .summary = "Write a glTF file as a JSON scene that gives the same hashes",
                     .examples = {"samestep convert level.glb -o level.json",
                                  "samestep convert plain.gltf --dynamic Crate --dynamic Cart/Wheel -o level.json"}},
                    declare, run);
}

}  // namespace samestep::tools
