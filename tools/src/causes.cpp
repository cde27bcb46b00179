#include "tools/src/causes.hpp"

namespace samestep::tools {
namespace {

using Cause = ReplayComparison::Cause;

std::string commandText(const std::string& name, const std::string& target, const std::string& values) {
    return name + (target.empty() ? "" : " on " + target) + (values.empty() ? "" : " " + values);
}

std::string describe(const Cause& cause) {
    const std::string at = "At tick " + std::to_string(cause.tick);
    if (cause.player) {
        return at + " the input of player " + std::to_string(*cause.player) +
               (cause.body.empty() ? "" : " (" + cause.body + ")") + " differs: " + cause.first + " against " +
               cause.second;
    }
    const std::string first = commandText(cause.first, cause.firstTarget, cause.firstValues);
    const std::string second = commandText(cause.second, cause.secondTarget, cause.secondValues);
    return at + " a command differs: " + first + (first == second ? ", with other content" : " against " + second);
}

void writeCause(JsonWriter& json, const std::optional<Cause>& cause) {
    if (!cause) return static_cast<void>(json.value(nullptr));
    json.beginObject().field("tick", cause->tick).field("type", cause->player ? "input" : "command");
    cause->player ? json.field("player", *cause->player) : json.field("player", nullptr);
    if (!cause->body.empty()) json.field("body", cause->body);
    json.field("first", cause->first).field("second", cause->second);
    if (!cause->player) {
        json.field("firstTarget", cause->firstTarget).field("secondTarget", cause->secondTarget);
        json.field("firstValues", cause->firstValues).field("secondValues", cause->secondValues);
    }
    json.endObject();
}

}  // namespace

std::vector<std::string> describeCauses(const ReplayComparison& comparison) {
    const std::optional<Cause>&cause = comparison.cause, &input = comparison.firstInput;
    std::vector<std::string> lines;
    if (cause) {
        lines.push_back(describe(*cause));
    } else if (comparison.tick) {
        lines.emplace_back(input ? "No input or command that leads to it differs"
                                 : "The inputs are the same, and no command explains it");
    }
    if (!input || (cause && cause->player && cause->tick == input->tick)) return lines;
    const bool changedNothing = !comparison.tick || input->tick + 1 < *comparison.tick;
    lines.push_back(describe(*input) + (changedNothing ? ". That step's hashes still agree" : ""));
    return lines;
}

void writeCauses(JsonWriter& json, const ReplayComparison& comparison) {
    writeCause(json.key("cause"), comparison.cause);
    writeCause(json.key("firstInput"), comparison.firstInput);
}

}  // namespace samestep::tools
