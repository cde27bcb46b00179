// What the fuzzers call. A target takes any bytes, the first of which picks the number path, and returns whether the
// reader accepted them. Whatever it throws is a finding: it catches the errors that bad input is meant to get.
//
// Inputs have no checksums or compression. The targets add those, so that mutations reach what lies behind them.
#pragma once

#include <samestep/samestep.hpp>

#include <stdexcept>

namespace samestep::fuzz {

/// Each puts one awkward value in place of another, after the first byte.
void mutateJson(Bytes& input, Random& random);
void mutateWord(Bytes& input, Random& random);

struct Target {
    const char* name;
    bool (*run)(ByteSpan input);
    /// Inputs that it accepts, to start from.
    std::vector<Bytes> (*seeds)();
    void (*mutate)(Bytes& input, Random& random) = mutateWord;
};

extern const Target sceneTarget, gltfTarget, replayTarget, stateTarget, shapeTarget, commandsTarget, packetTarget;
inline constexpr std::array targets{&sceneTarget, &gltfTarget,     &replayTarget, &stateTarget,
                                    &shapeTarget, &commandsTarget, &packetTarget};

/// Calls `run` with a zero of the path's type and the rest of the input.
template <class Run>
bool onItsPath(ByteSpan input, const Run& run) {
    if (input.empty()) return false;
    return input[0] % 2 == 0 ? run(Fixed{}, input.subspan(1)) : run(Float{}, input.subspan(1));
}

template <Number R>
Bytes startOfInput() {
    return {std::same_as<R, Fixed> ? std::uint8_t{0} : std::uint8_t{1}};
}

template <class Read>
bool accepts(const Read& read) {
    try {
        read();
        return true;
    } catch (const Error&) {
        return false;
    }
}

inline void require(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(promise);
}

/// Steps, queries, rolls back and empties a world, all of which must be safe with whatever was accepted.
template <Number R>
void exercise(World<R>& world);
/// The state of a world that only commands have made must load, and go on the same.
template <Number R>
void requirePortable(World<R>& world);

Bytes readFile(const std::string& path);

}  // namespace samestep::fuzz
