// Conversions between the types of <samestep/full.h> and those of C++. `load` takes a value in, and `store` gives one
// out. The generator adds an overload of each for every struct and callback.
#pragma once

#include <samestep/full.h>

#include "bindings/c/src/adapters/values.hpp"
#include "bindings/c/src/engine.hpp"

#include <samestep/game_math.hpp>

namespace samestep::c {

/// Owns the memory that converted values point to.
class Keep {
public:
    template <class T>
    T* array(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T>);
        return count == 0 ? nullptr : static_cast<T*>(allocate(count * sizeof(T)));
    }
    bool empty() const { return blocks_.empty(); }

private:
    void* allocate(std::size_t size);

    std::vector<std::vector<std::max_align_t>> blocks_;
};

/// Keeps a result's memory until the thread's next result that has any.
void keepResult(Keep& keep);
/// Throws for a callback that has failed.
void checkCallback(SsStatus status);
/// Tells the owner of a callback for how long it is kept.
std::shared_ptr<void> hold(void* user, SamestepHold notify);

template <class Enum>
constexpr int valueCount = 0;

template <class T>
inline constexpr bool isHandle = false;
template <class Tag>
inline constexpr bool isHandle<Handle<Tag>> = true;

template <class T>
concept CScalar = std::is_arithmetic_v<T>;
template <class T>
concept CList = requires(T list) {
    list.data[list.size];
};
template <class T>
concept CArray = requires(T array) {
    array.items;
};

template <class To, CScalar From>
void load(Keep& /*keep*/, To& to, From from) {
    if constexpr (Number<To>)
        to = Engine<To>::in(from);
    else if constexpr (std::same_as<To, Time>)
        to = timeOf(from);
    else if constexpr (std::is_enum_v<To>)
        to = enumFrom(from, static_cast<To>(valueCount<To> - 1), "an enumerated value");
    else if constexpr (isHandle<To>)
        to = idOf<To>(from);
    else
        to = static_cast<To>(from);
}
template <CScalar To, class From>
void store(Keep& /*keep*/, To& to, const From& from) {
    if constexpr (Number<From>)
        to = from.toDouble();
    else if constexpr (std::same_as<From, Time>)
        to = std::chrono::duration<double>(from).count();
    else if constexpr (isHandle<From>)
        to = out(from);
    else
        to = static_cast<To>(from);
}

template <class To, class From>
To loaded(Keep& keep, const From& from) {
    To to{};
    load(keep, to, from);
    return to;
}
template <class To, class From>
To stored(Keep& keep, const From& from) {
    To to{};
    store(keep, to, from);
    return to;
}

template <Number R>
void load(Keep& /*keep*/, Vec3<R>& to, const SsVec3& from) {
    to = Engine<R>::in(from);
}
template <Number R>
void load(Keep& /*keep*/, Quat<R>& to, const SsQuat& from) {
    to = Engine<R>::in(from);
}
template <Number R>
void store(Keep& /*keep*/, SsVec3& to, const Vec3<R>& from) {
    to = out(from);
}
template <Number R>
void store(Keep& /*keep*/, SsQuat& to, const Quat<R>& from) {
    to = {from.x.toDouble(), from.y.toDouble(), from.z.toDouble(), from.w.toDouble()};
}

inline void load(Keep& /*keep*/, std::string& to, const char* from) { to = textOf(from); }
inline void load(Keep& /*keep*/, std::string_view& to, const char* from) { to = from != nullptr ? from : ""; }
inline void load(Keep& /*keep*/, std::optional<std::string>& to, const char* from) {
    if (from != nullptr) to = from;
}
void store(Keep& keep, const char*& to, const std::string& from);
inline void store(Keep& /*keep*/, const char*& to, const char* from) { to = from; }
inline void store(Keep& keep, const char*& to, const std::optional<std::string>& from) {
    to = nullptr;
    if (from) store(keep, to, *from);
}

template <class T, class From>
void load(Keep& keep, std::optional<T>& to, const From* from) {
    to = from != nullptr ? std::optional(loaded<T>(keep, *from)) : std::nullopt;
}
template <class T>
void load(Keep& /*keep*/, const T*& to, const Object* from) {
    to = from != nullptr ? &*Use<T>(from) : nullptr;
}
template <class To, class T>
void store(Keep& keep, const To*& to, const T* from) {
    To* value = keep.array<To>(from != nullptr ? 1 : 0);
    if (from != nullptr) store(keep, *value, *from);
    to = value;
}
template <class To, class T>
void store(Keep& keep, const To*& to, const std::optional<T>& from) {
    store(keep, to, from ? &*from : nullptr);
}

template <class T, CList From>
void load(Keep& keep, std::vector<T>& to, const From& from) {
    to.clear();
    to.reserve(from.size);
    for (const auto& item : listAt(from.data, from.size)) to.push_back(loaded<T>(keep, item));
}
inline void load(Keep& /*keep*/, ByteSpan& to, const SsBytes& from) { to = listAt(from.data, from.size); }
/// A span in a struct. One that is a parameter is loaded as a vector.
template <class T, CList From>
void load(Keep& keep, std::span<const T>& to, const From& from) {
    const auto given = listAt(from.data, from.size);
    T* items = keep.array<T>(given.size());
    for (std::size_t i = 0; i < given.size(); ++i) std::construct_at(items + i, loaded<T>(keep, given[i]));
    to = {items, given.size()};
}
template <CList To, class Items>
void store(Keep& keep, To& to, const Items& from) {
    auto* items = keep.array<std::remove_cvref_t<decltype(*to.data)>>(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) store(keep, items[i], from[i]);
    to = {items, from.size()};
}

template <class T, std::size_t Size, CArray From>
void load(Keep& /*keep*/, std::array<T, Size>& to, const From& from) {
    std::copy_n(from.items, Size, to.begin());
}
template <CArray To, class T, std::size_t Size>
void store(Keep& /*keep*/, To& to, const std::array<T, Size>& from) {
    std::copy(from.begin(), from.end(), to.items);
}

template <class To, class From>
void give(To& result, const From& value) {
    Keep keep;
    store(keep, result, value);
    keepResult(keep);
}

template <class T, class To>
void storeDefaults(To* value) {
    static Keep keep;
    static const To defaults = stored<To>(keep, T{});
    if (value != nullptr) *value = defaults;
}

/// The plain struct that stands for a value. That struct stands for itself, to give its defaults.
template <class T>
auto proxyOf(const T& value) {
    if constexpr (requires { toProxy(value); })
        return toProxy(value);
    else
        return value;
}

/// Lets a list in braces be one side of a conditional.
template <class T>
T same(std::type_identity_t<T> value) {
    return value;
}

/// Returns all that `fill` has for a list that it replaces, or for a buffer of which it returns the used part.
template <class List, class Fill>
auto filled(const Fill& fill) {
    std::vector<typename List::value_type> items;
    if constexpr (std::same_as<List, decltype(items)>) {
        fill(items);
    } else {
        for (std::size_t room = 16; items.size() == items.capacity(); room *= 8) {
            items = decltype(items)(room);
            List buffer = items;
            items.resize(fill(buffer).size());
        }
    }
    return items;
}

// The maths takes and returns numbers by their exact bits.

inline Fixed exactly(SsFixed raw) { return Fixed::fromRaw(raw); }
inline Float exactly(double value) { return value; }
inline Vec3<Fixed> exactly(const SsFixedVec3& v) { return {exactly(v.x), exactly(v.y), exactly(v.z)}; }
inline Vec3<Float> exactly(const SsVec3& v) { return {v.x, v.y, v.z}; }
inline Quat<Fixed> exactly(const SsFixedQuat& q) { return {exactly(q.x), exactly(q.y), exactly(q.z), exactly(q.w)}; }
inline Quat<Float> exactly(const SsQuat& q) { return {q.x, q.y, q.z, q.w}; }
inline EulerOrder exactly(SamestepEulerOrder order) { return static_cast<EulerOrder>(std::clamp(order, 0, 5)); }

inline SsFixed bitsOf(Fixed value) { return value.raw(); }
inline double bitsOf(Float value) { return value.toDouble(); }
inline SsFixedVec3 bitsOf(const Vec3<Fixed>& v) { return {v.x.raw(), v.y.raw(), v.z.raw()}; }
inline SsVec3 bitsOf(const Vec3<Float>& v) { return out(v); }
inline SsFixedQuat bitsOf(const Quat<Fixed>& q) { return {q.x.raw(), q.y.raw(), q.z.raw(), q.w.raw()}; }
inline SsQuat bitsOf(const Quat<Float>& q) { return {bitsOf(q.x), bitsOf(q.y), bitsOf(q.z), bitsOf(q.w)}; }

}  // namespace samestep::c
