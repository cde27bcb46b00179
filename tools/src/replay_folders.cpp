#include "tools/src/replay_folders.hpp"

#include "scene/src/text.hpp"

#include <samestep/error.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace samestep::tools {
namespace {

namespace fs = std::filesystem;

/// Sorted, so that every machine of a fleet makes the same shards.
std::vector<std::string> replaysIn(const std::string& folder, const std::string& skippedFolder) {
    std::vector<std::string> files;
    std::error_code failure;
    for (fs::recursive_directory_iterator at(folder, failure), end; !failure && at != end; at.increment(failure)) {
        std::error_code unknown;
        if (at->is_directory(unknown)) {
            if (fs::equivalent(at->path(), skippedFolder, unknown)) at.disable_recursion_pending();
        } else if (scene::equalIgnoringCase(at->path().extension().string(), ".ssr")) {
            files.push_back(at->path().generic_string());
        }
    }
    if (failure) throw Error(ErrorCode::Io, folder, "cannot be searched: " + failure.message());
    if (files.empty()) throw Error(ErrorCode::InvalidArgument, folder, "holds no .ssr file");
    std::sort(files.begin(), files.end());
    return files;
}

fs::path absolutePath(const std::string& file) { return fs::absolute(file).lexically_normal().relative_path(); }

fs::path commonStart(const fs::path& a, const fs::path& b) {
    fs::path common;
    for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end() && *x == *y; ++x, ++y) common /= *x;
    return common;
}

}  // namespace

std::vector<std::string> findReplays(const std::vector<std::string>& paths, const std::string& skippedFolder) {
    std::vector<std::string> files;
    std::set<fs::path> seen;
    for (const std::string& path : paths) {
        std::error_code unknown;
        const bool isFolder = fs::is_directory(path, unknown);
        for (const std::string& file : isFolder ? replaysIn(path, skippedFolder) : std::vector{path})
            if (seen.insert(fs::path(file).lexically_normal()).second) files.push_back(file);
    }
    return files;
}

std::vector<std::string> evidencePaths(const std::vector<std::string>& replays, const std::string& folder) {
    std::vector<std::string> paths(replays.size());
    if (folder.empty()) return paths;
    std::error_code unknown;
    if (fs::exists(folder, unknown) && !fs::is_directory(folder, unknown))
        throw Error(ErrorCode::InvalidArgument, folder, "is not a folder");

    // In lower case, since the evidence may be copied to a file system that ignores case.
    const auto nameOf = [](const std::string& file) { return scene::lowerCase(fs::path(file).filename().string()); };
    std::map<std::string, fs::path> commonFolders;
    std::set<fs::path> inputs;
    for (const std::string& replay : replays) {
        const fs::path own = absolutePath(replay).parent_path();
        fs::path& common = commonFolders.try_emplace(nameOf(replay), own).first->second;
        common = commonStart(common, own);
        inputs.insert(fs::weakly_canonical(fs::absolute(replay), unknown));
    }
    for (std::size_t i = 0; i < replays.size(); ++i) {
        const fs::path path = folder / absolutePath(replays[i]).lexically_relative(commonFolders[nameOf(replays[i])]);
        paths[i] = path.generic_string();
        if (fs::exists(path, unknown) && inputs.contains(fs::weakly_canonical(fs::absolute(path), unknown)))
            throw Error(ErrorCode::InvalidArgument, paths[i], "is an input, so it is not overwritten");
    }
    return paths;
}

}  // namespace samestep::tools
