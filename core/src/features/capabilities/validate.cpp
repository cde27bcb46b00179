#include "core/src/features/capabilities/capabilities.hpp"
#include "support/hash.hpp"

namespace samestep::core {

template <Number R>
void validateCapabilities(const Capabilities<R>& capabilities, Validation<R>& validation) {
    const State<R>& state = validation.state;
    const auto& table = capabilities.records;
    require(state.globals().capabilities >> stockCapabilities<R>().size() == 0, state.world, 0, "capabilities");
    require(table.size() <= limits::capabilities, table, 0, "count");
    for (std::uint32_t row = 0; row < table.size(); ++row) {
        validation.claimText(table[row].definition);
        const std::string text = state.texts.read(table[row].definition);
        require(table[row].key == hashBytes(text.data(), text.size()) &&
                    passes([&] { checkCapability(decodeCapability<R>(text)); }),
                table, row, "definition");
    }
}

template void validateCapabilities(const Capabilities<Fixed>&, Validation<Fixed>&);
template void validateCapabilities(const Capabilities<Float>&, Validation<Float>&);

}  // namespace samestep::core
