#include "scene/src/gltf/uri.hpp"

#include "scene/src/text.hpp"
#include "support/files.hpp"

#include <samestep/error.hpp>

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace samestep::scene {
namespace {

std::string decodeBase64(std::string_view text) {
    namespace iterators = boost::archive::iterators;
    using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
    const std::uint64_t digits = text.find_last_not_of('=') + 1;
    std::string bytes(static_cast<std::size_t>(digits * 6 / 8), '\0');
    try {
        std::copy_n(Decoder(text.data()), bytes.size(), bytes.begin());
    } catch (const iterators::dataflow_exception&) {
        throw Error(ErrorCode::BadData, "its data is not base64");
    }
    return bytes;
}

/// Exporters leave some names unescaped, so a percent sign that starts no escape stays, and so does a plus.
std::string decodePercents(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        std::uint8_t byte = 0;
        const char* const digits = text.data() + i + 1;
        const bool isEscape =
            text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        plain += isEscape ? static_cast<char>(byte) : text[i] == '\\' ? '/' : text[i];
        if (isEscape) i += 2;
    }
    return plain;
}

}  // namespace

std::string pathOfUri(std::string_view uri, const std::string& referrer) {
    const std::u8string folder = nativePath(referrer).parent_path().u8string();
    return (folder.empty() ? "." : std::string(folder.begin(), folder.end())) + '/' + decodePercents(uri);
}

std::string readUri(std::string_view uri, const std::string* referrer) {
    if (isDataUri(uri)) {
        const std::size_t mark = uri.find(";base64,");
        if (mark == std::string_view::npos) throw Error(ErrorCode::BadData, "its data is not base64");
        return decodeBase64(uri.substr(mark + 8));
    }
    if (referrer == nullptr)
        throw Error(ErrorCode::BadData, inQuotes(uri) + " is another file, but this one has no folder");
    const std::string relative = decodePercents(uri);
    // Links are followed before the comparison.
    std::error_code failure;
    const std::filesystem::path given = nativePath(*referrer).parent_path();
    const auto folder = std::filesystem::canonical(given.empty() ? "." : given, failure);
    const auto file = std::filesystem::weakly_canonical(folder / nativePath(relative), failure);
    if (failure || relative.find_first_of(std::string_view(":\0", 2)) != std::string::npos ||
        relative.starts_with('/') ||
        std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first != folder.end())
        throw Error(ErrorCode::BadData, inQuotes(uri) + " is outside the file's folder, and is not read");
    if (!std::filesystem::is_regular_file(file, failure))
        throw Error(ErrorCode::Io, "there is no file " + inQuotes(relative) + " beside this one");
    const std::u8string path = file.u8string();
    return readFile({path.begin(), path.end()});
}

}  // namespace samestep::scene
