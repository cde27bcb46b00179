#include "tools/src/descriptors.hpp"

#if defined(_WIN32) || defined(__EMSCRIPTEN__)

namespace samestep::tools {

std::optional<int> descriptorOf(const std::string& /*path*/) { return {}; }
std::FILE* openDescriptor(int /*descriptor*/, const char* /*mode*/) { return nullptr; }
bool isSameStream(const std::string& /*a*/, const std::string& /*b*/) { return false; }

}  // namespace samestep::tools

#else

#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <filesystem>

namespace samestep::tools {

std::optional<int> descriptorOf(const std::string& path) {
    const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
    if (normal == "/dev/stdin") return STDIN_FILENO;
    if (normal == "/dev/stdout") return STDOUT_FILENO;
    if (normal == "/dev/stderr") return STDERR_FILENO;
    if (normal.parent_path() != "/dev/fd" && normal.parent_path() != "/proc/self/fd") return {};
    const std::string digits = normal.filename().string();
    int descriptor = 0;
    const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), descriptor);
    if (parsed.ec != std::errc{} || parsed.ptr != digits.data() + digits.size()) return {};
    return descriptor;
}

std::FILE* openDescriptor(int descriptor, const char* mode) {
    const int copy = dup(descriptor);
    return copy < 0 ? nullptr : fdopen(copy, mode);
}

bool isSameStream(const std::string& a, const std::string& b) {
    using Status = struct stat;
    const auto inspect = [](const std::string& path, Status& status) {
        const std::optional<int> descriptor = descriptorOf(path);
        return (descriptor ? fstat(*descriptor, &status) : stat(path.c_str(), &status)) == 0;
    };
    Status first{}, second{};
    return inspect(a, first) && inspect(b, second) && !S_ISCHR(first.st_mode) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

}  // namespace samestep::tools

#endif
