#include "scene/src/top_level.hpp"

namespace samestep::scene {

TopLevel::TopLevel(const Document& document) {
    constexpr std::uint32_t formatVersion = 1;
    static constexpr auto paths =
        std::to_array<Choice<NumberPath>>({{"fixed", NumberPath::Fixed}, {"float", NumberPath::Float}});

    Object keys{Value(document)};
    if (const Value version = keys.find("version"); version && version.as<std::uint32_t>() != formatVersion) {
        throw Error(ErrorCode::Incompatible, version.place(),
                    "this release reads scenes of version " + std::to_string(formatVersion) + ", not " +
                        std::to_string(version.as<std::uint32_t>()));
    }
    keys.find("$schema");  // For editors.
    keys.read("ticks", ticks);
    world = keys.find("world");
    shapes = keys.find("shapes");
    materials = keys.find("materials");
    materialPairs = keys.find("materialPairs");
    collisionLayers = keys.find("collisionLayers");

    players = keys.find("players");
    commands = keys.find("commands");
    queries = keys.find("queries");
    static_cast<LevelParts&>(*this) = LevelParts(keys);
    keys.finish();
    if (const Value math = world.member("math")) path = math.oneOf(paths);
}

}  // namespace samestep::scene
