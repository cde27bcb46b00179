// A record's `describe`, flattened into a list of plain values. It drives the hash, the encoding and the differ.
#pragma once

#include <samestep/vector.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace samestep::core {

/// The numbers are stored, so new types go at the end.
enum class FieldType : std::uint8_t { Byte, Unsigned, Signed, Unsigned64, Fixed, Double, Single };

constexpr std::size_t sizeOf(FieldType type) {
    if (type == FieldType::Byte) return 1;
    return type == FieldType::Unsigned || type == FieldType::Signed || type == FieldType::Single ? 4 : 8;
}

struct Field {
    std::string name;
    FieldType type;
    std::size_t offset;

    /// The value's bits in `record`, whatever the machine's byte order.
    std::uint64_t read(const std::byte* record) const;
    void write(std::byte* record, std::uint64_t bits) const;
};

struct Layout {
    std::size_t recordSize;
    std::vector<Field> fields;
    /// A record with its defaults, for the fields that a stored state lacks.
    const std::byte* defaults;
};

/// Adds up the sizes of the fields that a record lists.
struct FieldSizes {
    std::size_t sum = 0;

    template <class T>
    constexpr FieldSizes& operator()(const char* /*name*/, const T& value) {
        add(value);
        return *this;
    }
    template <class T>
    constexpr void add(const T& value) {
        if constexpr (requires { value.describe(*this); })
            value.describe(*this);
        else
            sum += sizeof(T);
    }
    template <class T, std::size_t Size>
    constexpr void add(const std::array<T, Size>& items) {
        for (const T& item : items) add(item);
    }
};

template <class Record>
constexpr bool listsEveryByte() {
    FieldSizes sizes;
    sizes.add(Record{});
    return sizes.sum == sizeof(Record);
}

class FieldLister {
public:
    FieldLister(const void* record, std::vector<Field>& fields, std::string prefix = {})
        : record_(record), fields_(fields), prefix_(std::move(prefix)) {}

    template <class T>
    FieldLister& operator()(const char* name, const T& value) {
        list(prefix_ + name, value);
        return *this;
    }

private:
    void leaf(const std::string& name, FieldType type, const void* at);
    void list(const std::string& name, const std::uint32_t& value) { leaf(name, FieldType::Unsigned, &value); }
    void list(const std::string& name, const std::int32_t& value) { leaf(name, FieldType::Signed, &value); }
    void list(const std::string& name, const std::uint64_t& value) { leaf(name, FieldType::Unsigned64, &value); }
    void list(const std::string& name, const Fixed& value) { leaf(name, FieldType::Fixed, &value); }
    void list(const std::string& name, const Float& value) { leaf(name, FieldType::Double, &value); }
    void list(const std::string& name, const float& value) { leaf(name, FieldType::Single, &value); }
    template <Number R>
    void list(const std::string& name, const Vec3<R>& v) {
        FieldLister(record_, fields_, name)(".x", v.x)(".y", v.y)(".z", v.z);
    }
    template <Number R>
    void list(const std::string& name, const Quat<R>& q) {
        FieldLister(record_, fields_, name)(".x", q.x)(".y", q.y)(".z", q.z)(".w", q.w);
    }
    template <class T, std::size_t Size>
    void list(const std::string& name, const std::array<T, Size>& items) {
        for (std::size_t i = 0; i < Size; ++i) list(name + '[' + std::to_string(i) + ']', items[i]);
    }
    template <class T>
    void list(const std::string& name, const T& value) {
        if constexpr (sizeof(T) == 1) {
            leaf(name, FieldType::Byte, &value);
        } else {
            FieldLister inner(record_, fields_, name + '.');
            value.describe(inner);
        }
    }

    const void* record_;
    std::vector<Field>& fields_;
    std::string prefix_;
};

template <class Record>
const Layout& layoutOf() {
    static_assert(std::is_trivially_copyable_v<Record>);
    static_assert(listsEveryByte<Record>(), "`describe` leaves out a field, or the record has padding");
    static const Layout layout = [] {
        static const Record record{};
        Layout result{sizeof(Record), {}, reinterpret_cast<const std::byte*>(&record)};
        FieldLister lister(&record, result.fields);
        record.describe(lister);
        return result;
    }();
    return layout;
}

}  // namespace samestep::core
