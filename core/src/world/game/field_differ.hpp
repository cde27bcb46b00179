#pragma once

#include "core/src/world/game/field_patch.hpp"

namespace samestep::core {

/// Names the fields in which values of one layout differ.
class FieldDiffer {
public:
    explicit FieldDiffer(std::size_t most) : most_(most) {}

    /// With `patch`, the fields that it has added to `a` are left out.
    void values(const std::string& path, const FieldLayout& layout, ByteSpan a, ByteSpan b,
                const FieldPatch* patch = nullptr);
    void scalars(const std::string& path, Fields::Type type, std::uint64_t a, std::uint64_t b);
    void report(const std::string& path, std::string first, std::string second, std::uint64_t firstBits = 0,
                std::uint64_t secondBits = 0);

    std::vector<Difference> found;

private:
    void items(const std::string& path, const FieldLayout& layout, ByteReader a, ByteReader b, const FieldPatch* patch);
    void bytes(const std::string& path, ByteSpan a, ByteSpan b);

    std::size_t most_;
};

}  // namespace samestep::core
