// How a game lists the fields of its own types, so that they can be saved, hashed, compared and patched.
#pragma once

#include <samestep/members.hpp>

#include <array>
#include <bit>
#include <bitset>
#include <concepts>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <variant>

namespace samestep {

class Fields;

namespace core {
struct FieldLayout;

/// Turns the bytes of a stored value into those of its field's present type.
using FieldConversion = std::function<void(ByteSpan stored, Bytes& out)>;
/// Without `earlier`, only the name has changed.
void addFormerField(FieldLayout& field, std::string_view name, std::shared_ptr<const FieldLayout> earlier = {},
                    FieldConversion convert = {});

template <class T, template <class...> class Template>
inline constexpr bool isA = false;
template <class... Arguments, template <class...> class Template>
inline constexpr bool isA<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool isArray = std::is_bounded_array_v<T>;
template <class T, std::size_t Size>
inline constexpr bool isArray<std::array<T, Size>> = true;

template <class T>
inline constexpr bool isBitset = false;
template <std::size_t Size>
inline constexpr bool isBitset<std::bitset<Size>> = true;

template <class T>
concept IsCookedShape = std::same_as<T, CookedShape<Fixed>> || std::same_as<T, CookedShape<Float>>;

template <class T>
concept ListsFields = requires(Fields& field, T& value) {
    value.fields(field);
};
template <class T>
concept HasFieldsFunction = requires(Fields& field, T& value) {
    fields(field, value);
};

/// A value to load into.
template <class T>
T blank() {
    if constexpr (IsCookedShape<T>)
        return T(nullptr);
    else
        return T{};
}
}  // namespace core

/// A field that has just been listed. It can be told what earlier builds of the game stored in its place.
template <class T>
class ListedField {
public:
    /// The field had another name.
    ListedField was(std::string_view name) && {
        if (layout_ != nullptr) core::addFormerField(*layout_, name);
        return *this;
    }
    /// The field had the type `Old`, under this name or another. `convert` takes an `Old` and returns the new value.
    template <class Old, class Convert>
    ListedField was(std::string_view name, Convert convert) &&;

private:
    friend class Fields;
    friend class GameState;
    explicit ListedField(core::FieldLayout* layout) : layout_(layout) {}

    /// Null except while the fields are being described.
    core::FieldLayout* layout_;
};

/// Walks the fields of a game's own types. A struct lists them once, in a member or in a free function:
///
///     void fields(Fields& field) { field("health", health); field("items", items); }
///     void fields(Fields& field, Unit& unit) { field("health", unit.health); }
///
/// A field is a number, bool, enum or `std::string`, such a struct, an empty one, or a value type of this library. It
/// may also be a C array of any of these, or the standard's `array`, `vector`, `deque`, `list`, `map`, `set`,
/// `multimap`, `multiset`, `optional`, `variant`, `pair`, `tuple` or `bitset`.
class Fields {
public:
    /// Lists one field, which is then described, saved or loaded.
    template <class T>
    ListedField<T> operator()(std::string_view name, T& value) {
        name_ = name;
        ++listed_;
        walk(value);
        return ListedField<T>(mode_ == Mode::Describe ? &lastDescribed() : nullptr);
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
        /// A container whose length varies.
        List,
        /// An array or a `std::bitset`.
        Array,
        /// A struct, a `std::pair` or a `std::tuple`.
        Record,
        /// A `std::optional`.
        Optional,
        /// A `std::variant`.
        Variant,
        /// A `CookedShape`.
        Shape,
    };

private:
    friend class GameState;
    template <class T>
    friend class ListedField;

    enum class Mode : std::uint8_t { Describe, Save, Load };
    using Walk = std::function<void(Fields&)>;

    Fields(Mode mode, Bytes* out, ByteSpan in = {}) : mode_(mode), out_(out), in_(in) {}

    template <class T>
    static Walk walkOf(T& value) {
        return [&value](Fields& field) { field.walk(value); };
    }
    /// The value as it is now becomes the default.
    static std::shared_ptr<core::FieldLayout> describe(const Walk& walk);
    static void save(const Walk& walk, Bytes& out);
    static void load(const Walk& walk, ByteSpan bytes);

    /// Each of these two takes the present value or length, and returns the one to keep.
    std::uint64_t scalar(Type type, std::uint64_t bits);
    std::size_t length(std::size_t present);
    void walk(std::string& text);
    template <Number R>
    void walkShape(CookedShape<R>& shape);
    [[noreturn]] void refuseValue() const;

    // For `Mode::Describe`.
    core::FieldLayout& addLayout(Type type);
    core::FieldLayout& lastDescribed();
    void open(Type type, std::size_t size = 0);
    void describeItem(const Walk& sample);
    void close();

    template <class... Items>
    void describeContainer(Type type) {
        open(type);
        const auto describeOne = [this](auto sample) { describeItem(walkOf(sample)); };
        (describeOne(core::blank<Items>()), ...);
        close();
    }

    template <class T>
    void walk(T& value) {
        using core::isA;
        if constexpr (!std::is_const_v<T> && (std::is_arithmetic_v<T> || std::is_enum_v<T> || Number<T>))
            walkNumber(value);
        else if constexpr (core::ListsFields<T>)
            walkRecord<T>([&] { value.fields(*this); });
        else if constexpr (core::HasFieldsFunction<T>)
            walkRecord<T>([&] { fields(*this, value); });
        else if constexpr (core::Listed<T>)
            walkRecord<T>([&] { core::members(value, MemberLister<T>{*this}); });
        else if constexpr (core::IsCookedShape<T>)
            walkShape(value);
        else if constexpr (core::isArray<T>)
            walkArray(std::span(value));
        else if constexpr (core::isBitset<T>)
            walkBitset(value);
        else if constexpr (isA<T, std::vector> || isA<T, std::deque> || isA<T, std::list>)
            walkSequence(value);
        else if constexpr (isA<T, std::set> || isA<T, std::multiset>)
            walkSet(value);
        else if constexpr (isA<T, std::map> || isA<T, std::multimap>)
            walkMap(value);
        else if constexpr (isA<T, std::optional>)
            walkOptional(value);
        else if constexpr (isA<T, std::variant>)
            walkVariant(value);
        else if constexpr (isA<T, std::pair>)
            walkRecord<T>([&] { (*this)("first", value.first), (*this)("second", value.second); });
        else if constexpr (isA<T, std::tuple>)
            walkRecord<T>([&] { walkTuple(value, std::make_index_sequence<std::tuple_size_v<T>>{}); });
        else if constexpr (std::is_empty_v<T>)
            walkRecord<T>([] {});
        else
            static_assert(sizeof(T) == 0,
                          "game state cannot hold this type: list its fields in `void fields(Fields&)`");
    }

    template <class T>
    void walkNumber(T& value) {
        if constexpr (Number<T>) {
            const Type type = std::same_as<T, Float> ? Type::Double : Type::Fixed;
            value = T::fromRaw(static_cast<std::int64_t>(scalar(type, static_cast<std::uint64_t>(value.raw()))));
        } else if constexpr (std::same_as<T, double>) {
            value = std::bit_cast<double>(scalar(Type::Double, std::bit_cast<std::uint64_t>(value)));
        } else if constexpr (std::same_as<T, float>) {
            const std::uint64_t bits = scalar(Type::Single, std::bit_cast<std::uint32_t>(value));
            value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        } else {
            static_assert(!std::floating_point<T> && sizeof(T) <= 8, "game state cannot hold a number this wide");
            // Whether a `char` or an enum is signed is the compiler's choice.
            using Whole = std::conditional_t<std::same_as<T, char>, unsigned char, T>;
            const Type type = std::is_signed_v<Whole> || std::is_enum_v<T> ? Type::Signed : Type::Unsigned;
            const std::uint64_t bits = scalar(type, static_cast<std::uint64_t>(static_cast<Whole>(value)));
            if (static_cast<std::uint64_t>(static_cast<Whole>(bits)) != bits) refuseValue();
            value = static_cast<T>(bits);
        }
    }

    template <class T, class List>
    void walkRecord(const List& list) {
        if (mode_ == Mode::Describe) open(Type::Record);
        const std::size_t before = listed_;
        list();
        if (listed_ == before) walkNothing(std::is_empty_v<T>);
        if (mode_ == Mode::Describe) close();
    }
    void walkNothing(bool isEmptyType);

    /// Takes the members of a library type, and the text of their list, as in "b.name, b.tag".
    template <class T>
    struct MemberLister {
        Fields& field;
        std::string_view list = {};

        MemberLister named(std::string_view names) const { return {field, names}; }
        void operator()(auto&... each) const {
            static_assert(!std::is_aggregate_v<T> || core::hasMembers<T, sizeof...(each)>, "`members` leaves one out");
            [[maybe_unused]] std::string_view rest = list;
            (field(takeName(rest), each), ...);
        }
    };
    static std::string_view takeName(std::string_view& list);

    template <class Tuple, std::size_t... Index>
    void walkTuple([[maybe_unused]] Tuple& tuple, std::index_sequence<Index...> /*each*/) {
        [[maybe_unused]] static const std::array<std::string, sizeof...(Index)> names{std::to_string(Index)...};
        ((*this)(names[Index], std::get<Index>(tuple)), ...);
    }

    template <class T, std::size_t Size>
    void walkArray(std::span<T, Size> items) {
        static_assert(Size > 0, "game state cannot hold an array of no items");
        if (mode_ == Mode::Describe) {
            open(Type::Array, Size);
            walk(items[0]);
            return close();
        }
        for (T& item : items) walk(item);
    }

    template <std::size_t Size>
    void walkBitset(std::bitset<Size>& bits) {
        std::array<std::uint64_t, (Size + 63) / 64> words{};
        for (std::size_t i = 0; i < Size; ++i) words[i / 64] |= std::uint64_t{bits[i]} << i % 64;
        walk(words);
        if (mode_ != Mode::Load) return;
        if (Size % 64 != 0 && words.back() >> Size % 64 != 0) refuseValue();
        for (std::size_t i = 0; i < Size; ++i) bits[i] = (words[i / 64] >> i % 64 & 1) != 0;
    }

    template <class Sequence>
    void walkSequence(Sequence& items) {
        using Item = typename Sequence::value_type;
        if (mode_ == Mode::Describe) return describeContainer<Item>(Type::List);
        const std::size_t size = length(items.size());
        while (items.size() > size) items.pop_back();
        while (items.size() < size) items.push_back(core::blank<Item>());
        for (auto&& item : items) {
            if constexpr (std::same_as<Item, bool>) {  // of which a vector has no references
                bool bit = item;
                walk(bit);
                item = bit;
            } else {
                walk(item);
            }
        }
    }

    template <class Set>
    void walkSet(Set& items) {
        using Key = typename Set::key_type;
        if (mode_ == Mode::Describe) return describeContainer<Key>(Type::List);
        std::size_t left = length(items.size());
        if (mode_ == Mode::Save) {
            for (Key key : items) walk(key);
            return;
        }
        for (items.clear(); left > 0; --left) {
            Key key = core::blank<Key>();
            walk(key);
            items.insert(items.end(), std::move(key));
        }
    }

    template <class Key, class Value>
    struct MapEntry {
        Key key = core::blank<Key>();
        Value value = core::blank<Value>();

        void fields(Fields& field) { field("key", key), field("value", value); }
    };

    template <class Map>
    void walkMap(Map& map) {
        using Key = typename Map::key_type;
        using Entry = MapEntry<Key, typename Map::mapped_type>;
        if (mode_ == Mode::Describe) return describeContainer<Entry>(Type::List);
        std::size_t left = length(map.size());
        if (mode_ == Mode::Save) {
            for (auto& [constantKey, value] : map) {
                Key key = constantKey;
                walk(key);
                walk(value);
            }
            return;
        }
        for (map.clear(); left > 0; --left) {
            Entry entry;
            walk(entry);
            map.emplace_hint(map.end(), std::move(entry.key), std::move(entry.value));
        }
    }

    template <class T>
    void walkOptional(std::optional<T>& value) {
        if (mode_ == Mode::Describe) return describeContainer<T>(Type::Optional);
        if (scalar(Type::Unsigned, value.has_value()) == 0) return value.reset();
        if (!value) value.emplace(core::blank<T>());
        walk(*value);
    }

    template <class... Each>
    void walkVariant(std::variant<Each...>& value) {
        if (mode_ == Mode::Describe) return describeContainer<Each...>(Type::Variant);
        const std::uint64_t index = scalar(Type::Unsigned, value.index());
        if (index >= sizeof...(Each)) refuseValue();
        if (index != value.index()) choose(value, index, std::index_sequence_for<Each...>{});
        std::visit([this](auto& chosen) { this->walk(chosen); }, value);
    }
    template <class... Each, std::size_t... Index>
    static void choose(std::variant<Each...>& value, std::uint64_t index, std::index_sequence<Index...> /*each*/) {
        ((index == Index ? static_cast<void>(value.template emplace<Index>(core::blank<Each>())) : void()), ...);
    }

    Mode mode_;
    Bytes* out_;
    ByteSpan in_;
    /// Of the field that was last listed, and how many have been.
    std::string_view name_;
    std::size_t listed_ = 0;
    /// The layouts that are being described, from the outermost in.
    std::vector<core::FieldLayout*> open_;
};

/// It needs `Fields`, and so is defined here.
template <class T>
template <class Old, class Convert>
ListedField<T> ListedField<T>::was(std::string_view name, Convert convert) && {
    static_assert(std::is_empty_v<Convert> || std::is_pointer_v<Convert>, "a conversion must capture nothing");
    if (layout_ == nullptr) return *this;
    Old sample = core::blank<Old>();
    core::addFormerField(*layout_, name, Fields::describe(Fields::walkOf(sample)),
                         [convert](ByteSpan stored, Bytes& out) {
                             Old old = core::blank<Old>();
                             Fields::load(Fields::walkOf(old), stored);
                             T value = convert(std::move(old));
                             Fields::save(Fields::walkOf(value), out);
                         });
    return *this;
}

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
/// Lists the fields of a hit.
template <Number R>
void fields(Fields& field, Hit<R>& hit) {
    field("party", static_cast<Party&>(hit));
    field("distance", hit.distance);
    field("point", hit.point);
    field("normal", hit.normal);
}

}  // namespace samestep
