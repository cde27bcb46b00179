// Changes each kind of value in the corpus in several ways, and asks both the schema and the reader.
#include "scene/src/text.hpp"
#include "tests/scene/refusal.hpp"
#include "tests/scene/schema_validator.hpp"

#include <samestep/scene.hpp>

#include <filesystem>

namespace samestep {
namespace {

using Json = nlohmann::json;

Json parseFile(const std::string& path) { return Json::parse(scene::readFile(path), nullptr, true, true); }

std::string readerSays(const Json& scene) {
    return refusalOf([&] { Scene<Float>(SceneFile::parse(scene.dump())).makeWorld(); });
}

/// Refusals that compare one value with another, which a schema cannot do.
bool isRelational(const std::string& refusal) {
    constexpr std::array causes{
        // A name or an index that nothing has
        "unknown body", "unknown character", "unknown joint", "unknown layer", "unknown shape name", "unknown material",
        "unknown zone", "unknown level", "unknown spring", "unknown soft", "unknown vehicle", "there is no capability",
        "there is no value", "is out of range: there are", "counted from 0", "particle: must be from",
        "next to each other",
        // A limit that depends on another key
        "a body that moves may be", "only a kinematic body", "one for each layer", "the world has room for",
        "from the body's origin", "connectedAnchor: must be from -500", "crouchHeight: must be", "they are crossed",
        "one for each cell", "that of the first row", "past the edge of the heightfield", "drives nothing",
        "on an axle already", "].rpm: must be from 20001", "shiftDownRpm: must be from 0 to", "slide: must be from 0.",
        "must be across up",
        // A limit on several numbers together
        "must be at most 1000 rad/s", "km across", "the hull is flat", "particles in a soft body", " m long",
        "for links of"};
    return std::any_of(causes.begin(), causes.end(), [&](const char* cause) { return says(refusal, cause); });
}

std::vector<Json> changesOf(const Json& value) {
    if (value.is_number()) return {-3e9, -1, 0, 0.0005, 0.5, 150, 2e4, 3e6, 5e9};
    if (value.is_boolean()) return {1};
    if (value.is_array()) return {Json::array()};
    if (!value.is_string()) return {};
    std::string upper = value;
    for (char& letter : upper) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return {upper, std::string(257, 'x')};
}

class Agreement {
public:
    std::size_t probes = 0;

    void check(Json scene) {
        scene_ = std::move(scene);
        // Each command is then checked against the exact state, and nothing is left for its tick to decide.
        if (scene_.contains("commands")) {
            Json& commands = scene_["commands"];
            std::stable_sort(commands.begin(), commands.end(),
                             [](const Json& a, const Json& b) { return a.value("tick", 0) < b.value("tick", 0); });
            for (Json& command : commands) command["tick"] = 0;
        }
        ASSERT_EQ(readerSays(scene_), "accepted");
        ASSERT_TRUE(schema_.accepts(scene_));
        for (auto part = scene_.begin(); part != scene_.end(); ++part) {
            if (!part->is_array()) walk(*part, part.key(), part.key(), *part);
            for (std::size_t i = 0; part->is_array() && i < part->size(); ++i)
                walk((*part)[i], part.key(), part.key(), (*part)[i]);
        }
    }

private:
    /// `kind` is the path to `value`, without indices and with types. `entry` is the item of `section` that holds it.
    void walk(Json& value, std::string kind, const std::string& section, const Json& entry) {
        for (const char* tag : {"type", "mode"})
            if (value.contains(tag)) kind += ':' + value[tag].get<std::string>();
        if (seen_.insert(kind + ' ' + value.type_name()).second) {
            const Json original = value;
            for (const Json& change : changesOf(original)) {
                value = change;
                compare(kind + " = " + change.dump().substr(0, 20), section, entry);
            }
            value = original;
        }
        if (!value.is_structured()) return;
        const bool isTable = kind == "shapes" || kind == "materials";
        for (auto child = value.begin(); child != value.end(); ++child)
            walk(*child, kind + (value.is_array() || isTable ? "[]" : '.' + child.key()), section, entry);
    }

    void compare(const std::string& change, const std::string& section, const Json& entry) {
        ++probes;
        Json excerpt = {{"bodies", Json::array()}};
        excerpt[section] = &entry == &scene_[section] ? entry : Json::array({entry});
        const std::string verdict = readerSays(scene_);
        if (!schema_.accepts(excerpt)) {
            EXPECT_NE(verdict, "accepted") << "only the schema refuses " << change;
        } else if (verdict != "accepted") {
            EXPECT_TRUE(isRelational(verdict)) << "only the reader refuses " << change << ": " << verdict;
        }
    }

    SchemaValidator schema_{parseFile(SAMESTEP_SOURCE_DIR "/scene/scene.schema.json")};
    Json scene_;
    std::set<std::string> seen_;
};

TEST(Schema, AcceptsAndRefusesWhatTheReaderDoes) {
    // The smallest scenes come first, since each kind of value is tried where it first occurs.
    std::set<std::pair<std::uintmax_t, std::string>> files;
    for (const auto& entry : std::filesystem::directory_iterator(SAMESTEP_SOURCE_DIR "/tests/platforms/corpus"))
        if (entry.path().extension() == ".json") files.emplace(entry.file_size(), entry.path().string());
    Agreement agreement;
    for (const auto& file : files) agreement.check(parseFile(file.second));
    EXPECT_GT(agreement.probes, 3000U);
}

TEST(Schema, KnowsWhichKeysGoTogether) {
    SchemaValidator schema(parseFile(SAMESTEP_SOURCE_DIR "/scene/scene.schema.json"));
    const auto expectBoth = [&](bool accepted, const std::string& part) {
        const Json scene = Json::parse(R"({"bodies": [{"name": "b", "motion": "Static"}], )" + part + "}");
        EXPECT_EQ(schema.accepts(scene), accepted) << part;
        EXPECT_EQ(readerSays(scene) == "accepted", accepted) << part;
    };
    const std::map<std::string, std::string> jointKeys{
        {"limits", "[0, 1]"},
        {"limitSpring", "{}"},
        {"friction", "1"},
        {"halfAngle", "1"},
        {"twistLimits", "[0, 1]"},
        {"restLength", "1"},
        {"spring", "{}"},
        {"poseMotor", "{}"},
        {"motor", R"({"mode": "velocity"})"},
        {"axisLimits", R"([{"axes": ["x"]}])"},
        {"axisMotors", R"([{"axis": "x", "motor": {"mode": "velocity"}}])"}};
    for (const std::string type : {"fixed", "point", "distance", "hinge", "slider", "cone", "spring", "sixDof"}) {
        for (const auto& key : jointKeys) {
            const Json scene = Json::parse(R"({"bodies": [{"name": "b"}], "joints": [{"body": "b", "type": ")" + type +
                                           "\", \"" + key.first + "\": " + key.second + "}]}");
            EXPECT_EQ(schema.accepts(scene), readerSays(scene) == "accepted") << scene;
        }
    }
    const std::string spring = R"("joints": [{"body": "b", "type": "spring", "spring": )";
    expectBoth(true, spring + R"({"stiffness": 1, "perMass": true, "damping": 5000}}])");
    expectBoth(false, spring + R"({"stiffness": 1, "frequency": 1}}])");
    expectBoth(false, spring + R"({"perMass": true}}])");
    expectBoth(false, R"("players": [{}])");
    expectBoth(false, R"("players": [{"body": "b", "force": 1, "character": "b"}])");
    expectBoth(false, R"("capabilities": {"drag": {"wnid": [1, 0, 0]}})");
    expectBoth(false, R"("zones": [{"shape": {"type": "sphere", "radius": 1}, "rotation": [0, 0, 0, 0]}])");
    expectBoth(
        false,
        R"("queries": [{"name": "q", "type": "shapeCast", "shape": {"type": "plane"}, "direction": [1, 0, 0]}])");
    expectBoth(false, R"("commands": [{"type": "setValues", "values": {}, "body": "b", "level": "scene"}])");
}

}  // namespace
}  // namespace samestep
