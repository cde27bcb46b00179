// Where a replay's bytes come from.
#pragma once

#include <samestep/types.hpp>

#include <memory>
#include <string>

namespace samestep::replay {

class Source {
public:
    virtual ~Source() = default;
    /// As it was when opened: a recording may still be growing.
    virtual std::uint64_t size() const = 0;
    /// The range lies within `size`. The result is valid until the next call.
    virtual ByteSpan read(std::uint64_t offset, std::size_t size) = 0;
};

std::unique_ptr<Source> fileSource(const std::string& path);
std::unique_ptr<Source> memorySource(Bytes bytes);

}  // namespace samestep::replay
