#include "core/src/features/capabilities/capabilities.hpp"

#include "core/src/bodies/checks.hpp"
#include "core/src/codec/codec.hpp"

namespace samestep::core {
namespace {

void checkWord(std::string_view place, const std::string& word) {
    checkName(place, word);
    if (word.empty() || word.find('.') != std::string::npos) refuse(place, "must not be empty or have a dot");
}

template <Number R>
void checkValueDef(const ValueDef<R>& value) {
    checkWord("name", value.name);
    checkRange("lower", value.lower, -limits::force, limits::force);
    checkRange("upper", value.upper, value.lower, limits::force);
    if (!value.vector) return checkRange("initial", value.initial, value.lower, value.upper);
    for (int axis = 0; axis < 3; ++axis) checkRange("vector", (*value.vector)[axis], value.lower, value.upper);
}

}  // namespace

template <Number R>
void checkCapability(const CapabilityDef<R>& def) {
    constexpr std::size_t longestList = 64;
    checkWord("name", def.name);
    if (def.phase > CapabilityPhase::Stretch) refuse("phase", "is not a phase");
    if (def.values.size() > longestList || def.requirements.size() > longestList)
        refuse("", "a capability has at most 64 values and 64 requirements");
    for (std::size_t i = 0; i < def.values.size(); ++i) {
        within([&] { return indexed("values", i); }, [&] { checkValueDef(def.values[i]); });
        for (std::size_t j = 0; j < i; ++j)
            if (def.values[j].name == def.values[i].name)
                refuse(indexed("values", i), "'" + def.values[i].name + "' is listed twice");
    }
    for (const std::string& requirement : def.requirements) checkWord("requirements", requirement);
}

template <Number R>
std::string encodeCapability(const CapabilityDef<R>& def) {
    Encoded<R> encoded;
    Encoder<R>(encoded).write(def);
    return {encoded.bytes.begin(), encoded.bytes.end()};
}

template <Number R>
CapabilityDef<R> decodeCapability(const std::string& text) {
    ByteReader reader({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    ShapeRegistry<R> noShapes;
    CapabilityDef<R> def;
    Decoder<R>(reader, noShapes, nullptr).read(def);
    return def;
}

template <Number R>
void listCapabilities(Capabilities<R>& capabilities) {
    const TextPool& texts = capabilities.sim.state.texts;
    std::vector<CapabilityEntry<R>>& entries = capabilities.entries;
    // A rollback often undoes the turning on or off of one, which changes nothing here.
    bool same = !entries.empty() && capabilities.declarations.size() == capabilities.records.size();
    for (std::uint32_t row = 0; same && row < capabilities.records.size(); ++row)
        same = texts.equals(capabilities.records[row].definition, capabilities.declarations[row]);
    if (same) return;
    capabilities.declarations.clear();
    entries.clear();
    const auto insert = [&](CapabilityEntry<R> entry) {
        const auto rank = [](const CapabilityDef<R>& def) { return std::tie(def.phase, def.order, def.name); };
        auto at = entries.begin();
        while (at != entries.end() && rank(at->def) <= rank(entry.def)) ++at;
        entries.insert(at, std::move(entry));
    };
    for (const CapabilityDef<R>& def : stockCapabilities<R>()) insert({def, none, static_cast<Stock>(entries.size())});
    for (std::uint32_t row = 0; row < capabilities.records.size(); ++row)
        insert({decodeCapability<R>(
                    capabilities.declarations.emplace_back(texts.read(capabilities.records[row].definition))),
                row});
}

#define SAMESTEP_INSTANTIATE(R)                                     \
    template void listCapabilities(Capabilities<R>&);               \
    template void checkCapability(const CapabilityDef<R>&);         \
    template std::string encodeCapability(const CapabilityDef<R>&); \
    template CapabilityDef<R> decodeCapability(const std::string&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
