// Reading and comparing what `--hashes` writes.
#pragma once

#include <samestep/types.hpp>

#include <optional>
#include <string>
#include <vector>

namespace samestep::tools {

struct HashLine {
    Tick tick = 0;
    Hash hash = 0;

    friend bool operator==(const HashLine&, const HashLine&) = default;
};

/// `bytes` are in any encoding that a scene may be. Blank lines and those that start with "#" are skipped. An `Error`
/// has `name` and the line as its place.
std::vector<HashLine> parseHashFile(std::string bytes, const std::string& name);

struct HashComparison {
    /// The first tick whose hashes differ or else that only one file has; nothing if the files are equal.
    std::optional<Tick> tick;
    /// Nothing for a file that lacks that tick.
    std::optional<Hash> first, second;
};

HashComparison compareHashes(const std::vector<HashLine>& first, const std::vector<HashLine>& second);

}  // namespace samestep::tools
