// Gives each new body an origin: a hash of when and as what it was added. Slots and serials depend on what else was
// added before, so a rollback can hand them to another body. An origin does not.
#pragma once

#include "core/src/bodies/state.hpp"
#include "core/src/store/name_index.hpp"
#include "support/hash.hpp"

namespace samestep::core {

/// Hashes values in the same way on every machine.
class OriginHasher {
public:
    explicit OriginHasher(Tick tick) { add(tick); }

    template <class... T>
    void operator()(const T&... values) {
        (add(values), ...);
    }
    Hash hash() const { return hash_; }

private:
    /// The finalizer of Steele, Lea and Flood's SplitMix64.
    template <class T>
    requires std::integral<T> || std::is_enum_v<T>
    void add(T value) {
        hash_ += 0x9e3779b97f4a7c15 + static_cast<Hash>(value);
        hash_ = (hash_ ^ hash_ >> 30) * 0xbf58476d1ce4e5b9;
        hash_ = (hash_ ^ hash_ >> 27) * 0x94d049bb133111eb;
        hash_ ^= hash_ >> 31;
    }
    void add(const std::string& text) { add(text.empty() ? 0 : hashBytes(text.data(), text.size())); }
    template <Number R>
    void add(R value) {
        add(value.raw());
    }
    template <Number R>
    void add(const Vec3<R>& v) {
        (*this)(v.x, v.y, v.z);
    }
    template <Number R>
    void add(const Quat<R>& q) {
        (*this)(q.x, q.y, q.z, q.w);
    }

    Hash hash_ = 0;
};

/// Finds the origins of `State::newborn`. It is a cache, and is filled on demand.
class BirthIndex {
public:
    /// Notes the birth of the body that is about to take `slot`, and returns its origin. That is `wanted`, unless a
    /// twin has had it in this tick.
    template <Number R>
    Hash claim(State<R>& state, std::uint32_t slot, Hash wanted) {
        const auto originAt = [&](std::uint32_t row) { return state.bodies[state.newborn[row].index].origin; };
        for (; indexed_ < state.newborn.size(); ++indexed_)
            rows_.set(indexed_, static_cast<std::uint32_t>(originAt(indexed_)));
        const auto isTwin = [&](std::uint32_t row) { return originAt(row) == wanted; };
        const bool taken = rows_.find(static_cast<std::uint32_t>(wanted), isTwin) != none;
        state.newborn.push({slot});
        if (!taken) return wanted;
        OriginHasher twin(state.globals().tick);
        twin(wanted, state.globals().nextSerial);
        return twin.hash();
    }

    /// To be called when the table has changed other than by `claim`.
    void forget() {
        while (indexed_ > 0) rows_.set(--indexed_, std::nullopt);
    }

private:
    NameIndex rows_;
    std::uint32_t indexed_ = 0;
};

}  // namespace samestep::core
