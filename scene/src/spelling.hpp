// Suggests what a misspelt word was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace samestep::scene {

using Words = std::span<const std::string_view>;

/// Whether `word` is a few typos away from `meant`, or a long enough start of it.
bool resembles(std::string_view word, std::string_view meant);

/// Such as `unknown key "positon"; did you mean "position"?`. With no likely word, it lists what is known.
std::string unknownWord(std::string_view kind, std::string_view word, Words known);

}  // namespace samestep::scene
