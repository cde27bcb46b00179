// Checks of what a caller passes in. Each throws `Error`, naming `place` and the limit.
#pragma once

#include <samestep/error.hpp>
#include <samestep/fixed.hpp>
#include <samestep/float.hpp>
#include <samestep/vector.hpp>

#include <string>
#include <string_view>

namespace samestep::support {

[[noreturn]] void refuse(std::string_view place, const std::string& cause);

/// Runs `check`, and puts `prefix()` before the place of what it throws.
template <class Prefix, class Check>
auto within(const Prefix& prefix, const Check& check) {
    try {
        return check();
    } catch (const Error& error) {
        const std::string& place = error.place();
        throw Error(error.code(), std::string(prefix()) + (place.empty() || place[0] == '[' ? "" : ".") + place,
                    error.cause());
    }
}

inline std::string indexed(std::string_view list, std::size_t index) {
    return std::string(list) + '[' + std::to_string(index) + ']';
}

template <Number R>
void checkRange(std::string_view place, R value, Same<R> least, Same<R> most, const char* unit = "");
/// Each component must lie within ±`limit`.
template <Number R>
void checkComponents(std::string_view place, const Vec3<R>& v, Same<R> limit, const char* unit);
template <Number R>
void checkLength(std::string_view place, const Vec3<R>& v, Same<R> limit, const char* unit);
/// Returns it normalised.
template <Number R>
Quat<R> checkRotation(std::string_view place, const Quat<R>& rotation);
}  // namespace samestep::support
