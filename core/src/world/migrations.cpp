#include "core/src/world/migrations.hpp"
#include "core/src/bodies/stock.hpp"

namespace samestep::core {

namespace {

void fromVersion1(PortableState& state) {
    state.changeColumn("world", "capabilities", "capabilities", FieldType::Unsigned,
                       [](std::uint64_t bits) { return bits | bitOf(Stock::SubSteps); });
    state.dropColumn("softBodies", "unused[5]");
    // On the fixed path they went from 30 fraction bits to 26. None is negative.
    const bool isFixed = state.info.path == NumberPath::Fixed;
    for (const std::string axis : {"[0]", "[1]", "[2]"}) {
        state.changeColumn("dynamics", "mobility" + axis, "mobility" + axis,
                           isFixed ? FieldType::Signed : FieldType::Single,
                           [&](std::uint64_t bits) { return isFixed ? bits >> 4 : bits; });
    }
}

constexpr std::array steps{Migration{1, fromVersion1}};

}  // namespace

std::span<const Migration> migrations() { return steps; }

}  // namespace samestep::core
