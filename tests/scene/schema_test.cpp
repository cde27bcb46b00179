// Holds the schema, the reader, the platform corpus and the manual to one list of keys.
#include "scene/src/text.hpp"
#include "tests/scene/refusal.hpp"

#include <samestep/scene.hpp>

#include <nlohmann/json.hpp>

#include <filesystem>
#include <map>
#include <set>

namespace samestep {
namespace {

using Json = nlohmann::json;
using Words = std::set<std::string>;

const std::string root = SAMESTEP_SOURCE_DIR;

Json loadJson(const std::string& path) { return Json::parse(scene::readFile(path), nullptr, true, true); }

std::vector<Json> scenesIn(const std::string& folder) {
    std::vector<Json> scenes;
    for (const auto& entry : std::filesystem::directory_iterator(root + folder))
        if (entry.path().extension() == ".json") scenes.push_back(loadJson(entry.path().string()));
    return scenes;
}

std::string loadRefusal(const Json& scene) {
    return refusalOf([&] { Scene<Fixed>(SceneFile::parse(scene.dump())).makeWorld(); });
}

Words keysOf(const Json& object) {
    Words keys;
    for (const auto& member : object.items()) keys.insert(member.key());
    return keys;
}

/// Only the keys and words of the schema. schema_limits_test.cpp tests its conditions and its letter cases.
Json vocabularyOf(Json rule) {
    if (rule.is_object()) {
        for (const char* key : {"allOf", "not", "springRanges", "jointKeys", "stockValues"}) rule.erase(key);
        if (rule.contains("anyOf")) return rule["anyOf"][0];
    }
    if (rule.is_structured())
        for (Json& part : rule) part = vocabularyOf(part);
    return rule;
}

/// The reader lists what it knows when it meets a word that resembles nothing.
Words knownAt(Json scene, const std::string& pointer, const Json& stranger) {
    scene[Json::json_pointer(pointer)] = stranger;
    const std::string message = loadRefusal(scene), lead = "expected one of ";
    const std::size_t list = message.find(lead);
    if (list == std::string::npos) return {message};
    return Json::parse("[" + message.substr(list + lead.size()) + "]").get<Words>();
}

/// Walks scenes beside the schema. The first time it meets a rule, it asks the reader what that accepts there.
class Survey {
public:
    const Json schema = vocabularyOf(loadJson(root + "/scene/scene.schema.json"));
    std::map<const Json*, Words> usedKeys;

    void walk(const Json& scene) { walk(scene, schema, scene, ""); }

    /// Every rule that lists keys.
    static void collectObjects(const Json& rule, std::vector<const Json*>& objects) {
        if (rule.contains("properties")) objects.push_back(&rule);
        if (rule.is_structured())
            for (const Json& part : rule) collectObjects(part, objects);
    }

private:
    const Json& resolved(const Json& rule) const {
        if (!rule.contains("$ref")) return rule;
        return resolved(schema.at(Json::json_pointer(rule["$ref"].get<std::string>().substr(1))));
    }

    bool fits(const Json& reference, const Json& value) const {
        const Json& rule = resolved(reference);
        if (rule.contains("oneOf")) return value.is_object();
        if (rule.contains("const")) return rule["const"] == value;
        if (rule.contains("enum")) return rule["enum"].get<Words>().contains(value);
        if (rule["type"] == "integer") return value.is_number_integer();
        if (rule["type"] != value.type_name()) return false;
        const bool tagged = rule.contains("properties") && rule["properties"].contains("type");
        return !tagged || fits(rule["properties"]["type"], value.at("type"));
    }

    void walk(const Json& scene, const Json& reference, const Json& value, const std::string& at) {
        const Json& rule = resolved(reference);
        if (rule.contains("oneOf")) return walkChoice(scene, rule, value, at);
        ASSERT_TRUE(fits(rule, value)) << at;
        const bool isNew = seen_.insert(&rule).second;
        if (isNew && rule.contains("enum")) {
            EXPECT_EQ(knownAt(scene, at, "???"), rule["enum"].get<Words>()) << at;
        }
        if (isNew && rule.contains("properties")) {
            EXPECT_EQ(knownAt(scene, at + "/???", 0), keysOf(rule["properties"])) << at;
            expectSameRequiredKeys(scene, rule, value, at);
        }
        if (!value.is_structured()) return;
        for (const auto& child : value.items()) {
            const bool listed = rule.contains("properties");
            if (listed) usedKeys[&rule].insert(child.key());
            walk(scene,
                 listed ? rule["properties"].at(child.key())
                        : rule.at(value.is_array() ? "items" : "additionalProperties"),
                 child.value(), at + "/" + child.key());
        }
    }

    void walkChoice(const Json& scene, const Json& rule, const Json& value, const std::string& at) {
        if (rule["oneOf"][0].contains("properties") && seen_.insert(&rule).second) {
            Words types;
            for (const Json& choice : rule["oneOf"])
                types.insert(choice["properties"]["type"]["const"].get<std::string>());
            EXPECT_EQ(knownAt(scene, at + "/type", "???"), types) << at;
        }
        for (const Json& choice : rule["oneOf"])
            if (fits(choice, value)) return walk(scene, choice, value, at);
        ADD_FAILURE() << "the schema has nothing for " << at;
    }

    static void expectSameRequiredKeys(const Json& scene, const Json& rule, const Json& value, const std::string& at) {
        Words required;
        for (const std::string& key : keysOf(value)) {
            Json without = scene;
            without[Json::json_pointer(at)].erase(key);
            if (says(loadRefusal(without), '"' + key + "\" is missing")) required.insert(key);
        }
        EXPECT_EQ(required, rule.value("required", Words{})) << at;
    }

    std::set<const Json*> seen_;
};

TEST(Schema, HasTheReadersKeysAndTheCorpusUsesThemAll) {
    Survey survey;
    for (const Json& scene : scenesIn("/tests/platforms/corpus")) survey.walk(scene);
    std::vector<const Json*> objects;
    Survey::collectObjects(survey.schema, objects);
    ASSERT_GT(objects.size(), 40U);
    for (const Json* rule : objects) EXPECT_EQ(survey.usedKeys[rule], keysOf(rule->at("properties")));
}

TEST(Schema, EveryKeyAndTypeIsInTheManual) {
    const std::string manual = scene::readFile(root + "/docs/scene-format.md");
    const Survey survey;
    std::vector<const Json*> objects;
    Survey::collectObjects(survey.schema, objects);
    for (const Json* rule : objects) {
        Words words = keysOf(rule->at("properties"));
        if (words.contains("type") && rule->at("properties")["type"].contains("const"))
            words.insert(rule->at("properties")["type"]["const"].get<std::string>());
        for (const std::string& word : words) EXPECT_NE(manual.find('`' + word + '`'), std::string::npos) << word;
    }
}

TEST(Schema, TheExamplesFitItAndLoad) {
    std::vector<Json> scenes = scenesIn("/examples/scenes");
    ASSERT_FALSE(scenes.empty());
    const std::string manual = scene::readFile(root + "/docs/scene-format.md"), fence = "```json";
    const std::size_t start = manual.find(fence) + fence.size();
    scenes.push_back(Json::parse(manual.substr(start, manual.find("```", start) - start)));
    Survey survey;
    for (const Json& scene : scenes) {
        EXPECT_EQ(loadRefusal(scene), "accepted");
        survey.walk(scene);
    }
}

}  // namespace
}  // namespace samestep
