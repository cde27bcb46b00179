#include "tools/src/replay_files.hpp"

#include "tools/src/console.hpp"

namespace samestep::tools {
namespace {

void writeDifference(JsonWriter& json, const Difference& difference) {
    json.field("body", difference.body).field("field", difference.field).field("record", difference.record);
    json.field("first", difference.first).field("firstBits", hex(difference.firstBits));
    json.field("second", difference.second).field("secondBits", hex(difference.secondBits));
}

}  // namespace

ByteSink sinkInto(OutputFile& file) {
    return [&file](ByteSpan bytes) {
        file.write(bytes);
        file.flush();
    };
}

ByteSink sinkInto(Bytes& bytes) {
    return [&bytes](ByteSpan more) { bytes.insert(bytes.end(), more.begin(), more.end()); };
}

void warnIfTruncated(const std::string& path, const ReplayInfo& info) {
    if (info.truncated) printWarning(path + ": is cut short after tick " + std::to_string(info.lastTick));
}

std::string describe(const Difference& difference) {
    const auto value = [&](const std::string& text, std::uint64_t bits) {
        return difference.firstBits == difference.secondBits ? text : text + " (0x" + hex(bits) + ")";
    };
    const std::string owner =
        difference.body.empty() ? difference.record : difference.body + " (" + difference.record + ")";
    return owner + ": " + difference.field + " is " + value(difference.first, difference.firstBits) + " against " +
           value(difference.second, difference.secondBits);
}

void writeFirstDifference(JsonWriter& json, const std::vector<Difference>& differences) {
    if (differences.empty()) {
        json.field("body", nullptr).field("field", nullptr);
    } else {
        writeDifference(json, differences.front());
    }
}

void writeDifferences(JsonWriter& json, const std::vector<Difference>& differences) {
    json.key("differences").beginList();
    for (const Difference& difference : differences) {
        writeDifference(json.beginObject(), difference);
        json.endObject();
    }
    json.endList();
}

}  // namespace samestep::tools
