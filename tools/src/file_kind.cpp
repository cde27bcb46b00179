#include "tools/src/file_kind.hpp"

#include "scene/src/text.hpp"
#include "scene/src/value.hpp"
#include "support/files.hpp"
#include "tools/src/hash_file.hpp"

#include <fstream>

namespace samestep::tools {
namespace {

bool startsAsHashFile(std::string_view start) {
    try {
        parseHashFile(std::string(start.substr(0, start.rfind('\n'))), "");
        return true;
    } catch (const Error&) {
        return false;
    }
}

bool isSceneFile(const std::string& path) {
    try {
        const scene::Document document(scene::readFile(path), path);
        return static_cast<bool>(scene::Value(document).member("bodies"));
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

FileKind kindOfStart(std::string_view start) {
    // The first byte of a replay is left out, since a transfer as text may have damaged it.
    if (!start.empty() && start.substr(1).starts_with("SSR")) return FileKind::Replay;
    if (start.starts_with("SSSTATE")) return FileKind::State;
    if (start.starts_with(R"({"tick":)")) return FileKind::Trace;
    if (start.starts_with("<?xml") && start.find("<testsuite") != std::string_view::npos) return FileKind::Junit;
    if (scene::equalIgnoringCase(start.substr(0, 14), "<!doctype html")) return FileKind::Page;
    return startsAsHashFile(start) ? FileKind::Hashes : FileKind::Other;
}

FileKind kindOfFile(const std::string& path, FileKind expected) {
    std::array<char, 4096> start{};
    std::ifstream file(nativePath(path), std::ios::binary);
    file.read(start.data(), start.size());
    const FileKind kind = kindOfStart({start.data(), static_cast<std::size_t>(file.gcount())});
    return kind == FileKind::Other && expected == FileKind::Scene && isSceneFile(path) ? FileKind::Scene : kind;
}

const char* describe(FileKind kind) {
    static constexpr std::array names{"a replay",       "a saved state", "a hash file", "a trace",
                                      "a JUnit report", "a web page",    "a scene",     "another kind of file"};
    return names[static_cast<std::size_t>(kind)];
}

}  // namespace samestep::tools
