#pragma once

#include <string>
#include <string_view>

namespace samestep::scene {

/// The bytes of a `data:` URI, or of a file in the folder of `referrer` or below it. Null allows no file.
std::string readUri(std::string_view uri, const std::string* referrer);

}  // namespace samestep::scene
