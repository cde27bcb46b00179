#pragma once

#include <string>
#include <string_view>

namespace samestep::scene {

inline bool isDataUri(std::string_view uri) { return uri.starts_with("data:"); }
/// Where a relative URI in the file `referrer` points. It is not checked.
std::string pathOfUri(std::string_view uri, const std::string& referrer);
/// The bytes of a `data:` URI, or of a file in the folder of `referrer` or below it. Null allows no file.
std::string readUri(std::string_view uri, const std::string* referrer);

}  // namespace samestep::scene
