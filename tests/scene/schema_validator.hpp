// JSON Schema draft 7, as far as scene.schema.json uses it. A keyword that it does not know is an error.
#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <set>

namespace samestep {

class SchemaValidator {
public:
    using Json = nlohmann::json;

    explicit SchemaValidator(Json schema) : schema_(std::move(schema)) {}
    bool accepts(const Json& value) { return fits(schema_, value); }

private:
    bool fits(const Json& rule, const Json& value) {
        if (rule.is_boolean()) return rule.get<bool>();
        if (rule.contains("$ref"))
            return fits(schema_["definitions"].at(rule["$ref"].get<std::string>().substr(14)), value);
        // The tag of a command or shape rules out most alternatives at once.
        if (value.contains("type") && rule.contains("properties") && rule["properties"].contains("type") &&
            !fits(rule["properties"]["type"], value["type"]))
            return false;
        for (auto at = rule.begin(); at != rule.end(); ++at)
            if (!holds(at.key(), *at, rule, value)) return false;
        return true;
    }

    bool holds(const std::string& keyword, const Json& argument, const Json& rule, const Json& value) {
        const auto matches = [&] {
            return static_cast<std::size_t>(
                std::count_if(argument.begin(), argument.end(), [&](const Json& each) { return fits(each, value); }));
        };
        const auto itemFits = [&](const Json& item) { return fits(argument, item); };
        if (keyword == "type") return argument == "integer" ? isWhole(value) : argument == value.type_name();
        if (keyword == "const") return argument == value;
        if (keyword == "enum") return std::find(argument.begin(), argument.end(), value) != argument.end();
        if (keyword == "allOf") return matches() == argument.size();
        if (keyword == "anyOf") return matches() > 0;
        if (keyword == "oneOf") return matches() == 1;
        if (keyword == "not") return !fits(argument, value);
        if (keyword == "if") return fits(rule.value(fits(argument, value) ? "then" : "else", Json(true)), value);
        if (keyword == "minimum") return !value.is_number() || value.get<double>() >= argument.get<double>();
        if (keyword == "maximum") return !value.is_number() || value.get<double>() <= argument.get<double>();
        if (keyword == "maxLength") return !value.is_string() || value.get<std::string>().size() <= argument;
        if (keyword == "pattern") {
            const std::regex& pattern =
                patterns_.try_emplace(argument, argument.get_ref<const std::string&>()).first->second;
            return !value.is_string() || std::regex_search(value.get<std::string>(), pattern);
        }
        if (keyword == "minItems") return !value.is_array() || value.size() >= argument;
        if (keyword == "maxItems") return !value.is_array() || value.size() <= argument;
        if (keyword == "items") return !value.is_array() || std::all_of(value.begin(), value.end(), itemFits);
        if (keyword == "contains") return !value.is_array() || std::any_of(value.begin(), value.end(), itemFits);
        if (keyword == "uniqueItems") return std::set<Json>(value.begin(), value.end()).size() == value.size();
        return holdsForObject(keyword, argument, rule, value);
    }

    bool holdsForObject(const std::string& keyword, const Json& argument, const Json& rule, const Json& value) {
        static const std::set<std::string> annotations{
            "$schema", "$comment", "title",         "description",        "default", "examples", "definitions",
            "then",    "else",     "allowComments", "allowTrailingCommas"};
        const auto hasAll = [&](const Json& keys) {
            return std::all_of(keys.begin(), keys.end(),
                               [&](const Json& key) { return value.contains(key.get<std::string>()); });
        };
        if (annotations.contains(keyword)) return true;
        if (keyword == "required") return !value.is_object() || hasAll(argument);
        if (keyword != "properties" && keyword != "additionalProperties" && keyword != "dependencies")
            throw std::invalid_argument("the validator lacks the keyword " + keyword);
        if (!value.is_object()) return true;
        for (auto at = value.begin(); at != value.end(); ++at) {
            const bool isListed = rule.contains("properties") && rule["properties"].contains(at.key());
            if (keyword == "properties" && isListed && !fits(argument[at.key()], *at)) return false;
            if (keyword == "additionalProperties" && !isListed && !fits(argument, *at)) return false;
            if (keyword == "dependencies" && argument.contains(at.key()) && !hasAll(argument[at.key()])) return false;
        }
        return true;
    }

    static bool isWhole(const Json& value) {
        return value.is_number() && value.get<double>() == std::floor(value.get<double>());
    }

    const Json schema_;
    std::map<std::string, std::regex> patterns_;
};

}  // namespace samestep
