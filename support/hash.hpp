#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace samestep {

/// XXH3, 64 bits.
std::uint64_t hashBytes(const void* bytes, std::size_t size, std::uint64_t seed = 0);

/// `hashBytes` without a seed, of bytes that come in pieces.
class RunningHash {
public:
    RunningHash();
    ~RunningHash();
    RunningHash(const RunningHash&) = delete;
    RunningHash& operator=(const RunningHash&) = delete;

    void add(const void* bytes, std::size_t size);
    std::uint64_t value() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace samestep
