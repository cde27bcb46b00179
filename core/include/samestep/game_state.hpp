// The game's own state and logic, so that they roll back, replay and travel along with the physics.
#pragma once

#include <samestep/error.hpp>
#include <samestep/history.hpp>
#include <samestep/random.hpp>
#include <samestep/tick.hpp>
#include <samestep/vector.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace samestep {

/// Walks the fields of a game's own types. A struct lists them once, in a member or in a free function:
///
///     void fields(Fields& field) { field("health", health); field("items", items); }
///     void fields(Fields& field, Unit& unit) { field("health", unit.health); }
///
/// A field is an integer, bool, enum, float, double, `Fixed`, `Float`, `Vec3`, `Quat`, `Transform`, `Random`, handle or
/// `std::string`, such a struct, or a `std::array` or `std::vector` of any of these.
class Fields {
public:
    /// Lists one field, which is then described, saved or loaded.
    template <class T>
    void operator()(std::string_view name, T& value) {
        member(name);
        visit(value);
    }

    /// The types of the portable form. Integers are stored without their width, which may differ between machines.
    enum class Type : std::uint8_t {
        /// Closes a record's list of fields.
        End,
        /// An unsigned integer, a `bool` or a `char`.
        Unsigned,
        /// A signed integer or an enum.
        Signed,
        /// A `Fixed`.
        Fixed,
        /// A `double` or a `Float`.
        Double,
        /// A `float`.
        Single,
        /// A `std::string`.
        Text,
        /// The bytes of `GameState::Callbacks`.
        Opaque,
        /// A `std::vector`.
        List,
        /// A `std::array`.
        Array,
        /// A struct.
        Record,
    };

private:
    friend class GameState;
    enum class Mode : std::uint8_t {
        Describe,
        Save,
        Load,
    };

    Fields(Mode mode, Bytes* out, ByteSpan in = {}) : mode_(mode), out_(out), in_(in) {}

    void member(std::string_view name);
    /// Each of these takes the present value and returns the one to keep.
    std::uint64_t scalar(Type type, std::uint64_t bits);
    std::size_t open(Type type, std::size_t size);
    void close(Type type);
    void visit(std::string& text);

    template <class T>
    void visit(T& value) {
        if constexpr (std::same_as<T, char>) {  // signed on some machines only
            value = static_cast<char>(scalar(Type::Unsigned, static_cast<unsigned char>(value)));
        } else if constexpr (std::integral<T>) {
            const Type type = std::is_signed_v<T> ? Type::Signed : Type::Unsigned;
            value = static_cast<T>(scalar(type, static_cast<std::uint64_t>(value)));
        } else if constexpr (std::is_enum_v<T>) {  // whose signedness is the compiler's choice
            value = static_cast<T>(scalar(Type::Signed, static_cast<std::uint64_t>(value)));
        } else if constexpr (Number<T>) {
            const Type type = std::same_as<T, Fixed> ? Type::Fixed : Type::Double;
            value = T::fromRaw(static_cast<std::int64_t>(scalar(type, static_cast<std::uint64_t>(value.raw()))));
        } else if constexpr (std::same_as<T, double>) {
            value = std::bit_cast<double>(scalar(Type::Double, std::bit_cast<std::uint64_t>(value)));
        } else if constexpr (std::same_as<T, float>) {
            const std::uint64_t bits = scalar(Type::Single, std::bit_cast<std::uint32_t>(value));
            value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        } else {
            open(Type::Record, 0);
            if constexpr (requires { value.fields(*this); }) {
                value.fields(*this);
            } else {
                fields(*this, value);
            }
            close(Type::Record);
        }
    }
    template <class T, std::size_t size>
    void visit(std::array<T, size>& array) {
        static_assert(size > 0);
        for (T& item : std::span(array).first(open(Type::Array, size))) visit(item);
        close(Type::Array);
    }
    template <class T>
    void visit(std::vector<T>& list) {
        static_assert(!std::same_as<T, bool>, "use a vector of std::uint8_t");
        const std::size_t size = open(Type::List, list.size());
        if (mode_ == Mode::Describe) {
            T sample{};
            visit(sample);
        } else {
            list.resize(size);
            for (T& item : list) visit(item);
        }
        close(Type::List);
    }

    Mode mode_;
    Bytes* out_;
    ByteSpan in_;
    int depth_ = 0;
};

/// Lists the fields of a vector.
template <Number R>
void fields(Fields& field, Vec3<R>& vector) {
    field("x", vector.x);
    field("y", vector.y);
    field("z", vector.z);
}
/// Lists the fields of a rotation.
template <Number R>
void fields(Fields& field, Quat<R>& rotation) {
    field("x", rotation.x);
    field("y", rotation.y);
    field("z", rotation.z);
    field("w", rotation.w);
}
/// Lists the fields of a transform.
template <Number R>
void fields(Fields& field, Transform<R>& transform) {
    field("position", transform.position);
    field("rotation", transform.rotation);
}
/// Lists the fields of a handle.
template <class Tag>
void fields(Fields& field, Handle<Tag>& handle) {
    field("index", handle.index);
    field("generation", handle.generation);
}
/// Lists the field of a random generator.
inline void fields(Fields& field, Random& random) { field("state", random.state); }

/// What a game keeps besides the physics: score, health, its random generator. Register all of it before the first
/// save or step. It must stay at its address for as long as the world is used.
class GameState {
public:
    /// For state that lives in a system of the game's own. The bytes must be the same on every machine.
    struct Callbacks {
        /// Appends to `out`.
        std::function<void(Bytes& out)> save;
        /// Takes what `save` appended.
        std::function<void(ByteSpan saved)> load;
        /// If empty, the saved bytes are hashed.
        std::function<Hash()> hash;
    };

    /// `value` is of any type that `Fields` takes.
    template <class T>
    void add(std::string name, T& value) {
        addPart({std::move(name), [&value](Fields& field) { field.visit(value); }, {}, {}});
    }
    /// Registers state that the game saves and loads itself.
    void addCallbacks(std::string name, Callbacks callbacks);

    /// Whether nothing is registered.
    bool empty() const { return parts_.empty(); }
    /// Zero if nothing is registered. It is no part of `World::hash`.
    Hash hash() const;

    /// The bare values, as snapshots keep them. Replaces the content of `out`.
    void save(Bytes& out) const;
    /// Parts that were registered after the save keep their values.
    void load(ByteSpan saved);

    /// The values with their names and types, for any machine; empty if nothing is registered.
    Bytes exportState() const;
    /// Throws `Incompatible`, and changes nothing, unless the same parts are registered. Call it before
    /// `World::importState`, so that `World::reset` and the observers see both.
    void importState(ByteSpan state);

private:
    struct Part {
        std::string name;
        std::function<void(Fields&)> walk;
        Callbacks callbacks;
        Bytes layout;

        void save(Bytes& out) const;
        void load(ByteSpan values) const;
        Hash hash(Bytes& scratch) const;
    };

    void addPart(Part part);

    std::vector<Part> parts_;
    mutable Bytes scratch_;
};

/// Where two results of `GameState::exportState` differ. `record` is "game" and `field` a path, as "units[3].health".
std::vector<Difference> diffGameStates(ByteSpan first, ByteSpan second, std::size_t maxDifferences = 1);

}  // namespace samestep
