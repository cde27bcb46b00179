#include "core/src/store/layout.hpp"

#include <cstring>

namespace samestep::core {
namespace {

template <class T>
T load(const std::byte* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
void store(std::byte* to, std::uint64_t bits) {
    const auto value = static_cast<T>(bits);
    std::memcpy(to, &value, sizeof value);
}

}  // namespace

std::uint64_t Field::read(const std::byte* record) const {
    switch (sizeOf(type)) {
        case 1: return load<std::uint8_t>(record + offset);
        case 4: return load<std::uint32_t>(record + offset);
        default: return load<std::uint64_t>(record + offset);
    }
}

void Field::write(std::byte* record, std::uint64_t bits) const {
    switch (sizeOf(type)) {
        case 1: return store<std::uint8_t>(record + offset, bits);
        case 4: return store<std::uint32_t>(record + offset, bits);
        default: return store<std::uint64_t>(record + offset, bits);
    }
}

void FieldLister::leaf(const std::string& name, FieldType type, const void* at) {
    fields_.push_back(
        {name, type, static_cast<std::size_t>(static_cast<const char*>(at) - static_cast<const char*>(record_))});
}

}  // namespace samestep::core
