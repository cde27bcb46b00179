#pragma once

#include "scene/src/json_writer.hpp"

namespace samestep::tools {

using scene::hex;
using scene::JsonWriter;

}  // namespace samestep::tools
