// Checks of a caller's values and handles against the limits and the state. Each throws `Error`.
#pragma once

#include <samestep/error.hpp>

#include "core/src/bodies/state.hpp"
#include "support/checks.hpp"

#include <string_view>

namespace samestep::core {

using namespace support;

void checkName(std::string_view place, std::string_view name);
void checkTickRate(int tickRate);

template <Number R>
void checkPosition(std::string_view place, const Vec3<R>& position) {
    checkComponents(place, position, limits::position, " m");
}
template <Number R>
void checkVelocity(std::string_view place, const Vec3<R>& velocity) {
    checkLength(place, velocity, limits::speed, " m/s");
}
template <Number R>
void checkSpin(std::string_view place, const Vec3<R>& spin) {
    checkLength(place, spin, limits::spin, " rad/s");
}

template <Number R>
void checkGravityFactor(R factor) {
    checkRange("gravityFactor", factor, -100, 100);
}
template <Number R>
void checkDamping(R linear, R angular) {
    checkRange("linearDamping", linear, 0, 10'000, " per second");
    checkRange("angularDamping", angular, 0, 10'000, " per second");
}

/// Returns the body's slot.
template <Number R>
std::uint32_t checkBody(const State<R>& state, BodyId body) {
    if (!state.isAlive(body))
        throw Error(ErrorCode::StaleHandle, "body", "no such body: it was removed, or never was in this world");
    return body.index;
}

/// Returns its row in an ordered table.
template <class Record, class Id>
std::uint32_t checkRow(const Table<Record>& table, Id id, const std::string& noun) {
    const std::uint32_t row = id.generation == 1 ? rowOf(table, id.index) : none;
    if (row == none)
        throw Error(ErrorCode::StaleHandle, "no such " + noun + ": it was removed, or never was in this world");
    return row;
}

/// Returns its serial, or `none` for an empty handle.
template <Number R>
std::uint32_t checkLevel(const State<R>& state, LevelId level) {
    return level ? state.levels[checkRow(state.levels, level, "level")].serial : none;
}

template <Number R>
void checkRoom(const State<R>& state, std::uint32_t present, std::uint32_t most, const char* things) {
    if (present < most && state.globals().nextSerial < none - 1) return;
    throw Error(ErrorCode::CapacityExceeded, "there can be " + std::to_string(most) + ' ' + things + " at most");
}

template <Number R, class Record>
void checkNewRow(const State<R>& state, const Table<Record>& table, const std::string& name, std::uint32_t most,
                 const char* things) {
    checkName("name", name);
    if (!name.empty() && findByName<LevelId>(table, state.texts, name))
        refuse("name", "one of the " + std::string(things) + " is already called '" + name + "'");
    checkRoom(state, table.size(), most, things);
}

/// rad/s. At slow tick rates a body may turn by two radians in a sub-step, and no more.
constexpr int spinLimit(int tickRate) { return std::min(limits::spin, 8 * tickRate); }

/// For a command that a character does not take. `remedy` ends the message.
template <Number R>
void refuseCharacter(const State<R>& state, BodyId id, const char* remedy) {
    if (isCharacter(state, checkBody(state, id))) refuse("body", std::string("is a character, which ") + remedy);
}

}  // namespace samestep::core
