// What every function of the C interface shares: checks, small conversions, and the catching of errors.
#pragma once

#include <samestep/samestep.h>

#include <samestep/transport.hpp>
#include <samestep/world.hpp>

#include <algorithm>

namespace samestep::c {

/// Turns the exception that is being handled into a status, and keeps its message for `ss_last_error`.
SsStatus statusOfException() noexcept;
[[noreturn]] void refuseNull();

/// Dereferences a caller's pointer, and refuses null.
template <class T>
T& at(T* pointer) {
    if (pointer == nullptr) refuseNull();
    return *pointer;
}
template <class T>
std::span<T> listAt(T* items, std::size_t count) {
    return count == 0 ? std::span<T>() : std::span<T>(&at(items), count);
}

template <class Action>
SsStatus catchErrors(const Action& action) noexcept {
    try {
        const StrictFloatScope strict;
        action();
        return SS_OK;
    } catch (...) {
        return statusOfException();
    }
}

template <class Id = BodyId>
Id idOf(std::uint64_t handle) {
    return {static_cast<std::uint32_t>(handle), static_cast<std::uint32_t>(handle >> 32)};
}
template <class Tag>
std::uint64_t out(Handle<Tag> id) {
    return std::uint64_t{id.generation} << 32 | id.index;
}
template <Number R>
SsVec3 out(const Vec3<R>& v) {
    return {v.x.toDouble(), v.y.toDouble(), v.z.toDouble()};
}
template <Number R>
SsEvent out(const Event<R>& event) {
    return {static_cast<std::int32_t>(event.type),
            SS_CONFIRMED,
            0,
            out(event.a.body),
            out(event.b.body),
            out(event.joint),
            event.a.collider,
            event.b.collider,
            out(event.point),
            out(event.normal),
            event.impulse.toDouble(),
            event.distance.toDouble(),
            event.target.c_str(),
            event.text.c_str()};
}

template <class T, class Items, class Convert>
void fill(T* list, std::size_t capacity, std::size_t* count, const Items& items, const Convert& convert) {
    at(count) = items.size();
    for (std::size_t i = 0; i < std::min(capacity, items.size()); ++i) (&at(list))[i] = convert(items[i]);
}

/// Converts to an enum whose values run from 0 to `last`, and refuses anything else.
template <class Enum>
Enum enumFrom(std::int32_t value, Enum last, const char* place) {
    if (value < 0 || value > static_cast<std::int32_t>(last))
        throw Error(ErrorCode::InvalidArgument, place, "is out of range");
    return static_cast<Enum>(value);
}

Time timeOf(double seconds);

inline std::string textOf(const char* text) { return text != nullptr ? text : ""; }

}  // namespace samestep::c
