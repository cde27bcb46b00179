#include "core/src/capabilities/index.hpp"

#include "core/src/commands/checks.hpp"
#include "core/src/commands/codec.hpp"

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
void CapabilityIndex<R>::declarationsChanged(const State<R>& state) {
    // A rollback often undoes the turning on or off of one, which changes nothing here.
    bool same = !entries.empty() && declarations_.size() == state.capabilities.size();
    for (std::uint32_t row = 0; same && row < state.capabilities.size(); ++row)
        same = state.texts.equals(state.capabilities[row].definition, declarations_[row]);
    if (same) return;
    declarations_.clear();
    entries.clear();
    const auto insert = [this](CapabilityEntry<R> entry) {
        const auto rank = [](const CapabilityDef<R>& def) { return std::tie(def.phase, def.order, def.name); };
        auto at = entries.begin();
        while (at != entries.end() && rank(at->def) <= rank(entry.def)) ++at;
        entries.insert(at, std::move(entry));
    };
    for (const CapabilityDef<R>& def : stockCapabilities<R>()) insert({def, none, static_cast<Stock>(entries.size())});
    for (std::uint32_t row = 0; row < state.capabilities.size(); ++row)
        insert({decodeCapability<R>(declarations_.emplace_back(state.texts.read(state.capabilities[row].definition))),
                row});
}

template <Number R>
void CapabilityIndex<R>::zonesChanged(const State<R>& state, ShapeRegistry<R>& shapes) {
    for (const ZoneCache<R>& zone : zones)
        if (zone.shapeKey != 0) shapes.release(zone.shapeKey);
    zones.clear();
    for (const ZoneRecord<R>& record : state.zones.all()) {
        ZoneCache<R> zone{{record.kind, record.extent}, {record.position, toMatrix(record.rotation)}};
        zone.shapeKey = record.shapeKey;
        if (record.shapeKey != 0) {
            shapes.retain(record.shapeKey);
            zone.geometry = shapes.geometry(record.shapeKey, false);
        }
        zone.bounds = boundsOf(zone.geometry, zone.pose);
        zones.push_back(zone);
    }
}

template <Number R>
const CapabilityEntry<R>* CapabilityIndex<R>::find(std::string_view name) const {
    for (const CapabilityEntry<R>& entry : entries)
        if (entry.def.name == name) return &entry;
    return nullptr;
}

#define SAMESTEP_INSTANTIATE(R)                                     \
    template struct CapabilityIndex<R>;                             \
    template void checkCapability(const CapabilityDef<R>&);         \
    template std::string encodeCapability(const CapabilityDef<R>&); \
    template CapabilityDef<R> decodeCapability(const std::string&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
