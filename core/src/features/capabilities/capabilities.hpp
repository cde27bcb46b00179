// Declaring capabilities, setting their values, and running those that are on. Other features do their work.
#pragma once

#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"

namespace samestep::core {

/// One that a game has declared. The stock ones have only a bit in `Globals`.
struct CapabilityRecord {
    /// A text: the encoded `CapabilityDef`.
    std::uint32_t definition = none, enabled = 0;
    /// Its hash, so that the record differs whenever the text does.
    std::uint64_t key = 0;

    constexpr void describe(auto& field) const { field("definition", definition)("enabled", enabled)("key", key); }
};

template <Number R>
struct CapabilityEntry {
    CapabilityDef<R> def;
    /// In `Capabilities::records`, or `none` for a stock one.
    std::uint32_t row = none;
    Stock stock = Stock::Gravity;
};

template <Number R>
struct Capabilities;

// declarations.cpp
/// Throws `Error` for what is wrong with the definition by itself.
template <Number R>
void checkCapability(const CapabilityDef<R>& def);
template <Number R>
std::string encodeCapability(const CapabilityDef<R>& def);
template <Number R>
CapabilityDef<R> decodeCapability(const std::string& text);
/// Brings `Capabilities::entries` up to date.
template <Number R>
void listCapabilities(Capabilities<R>& capabilities);

// switches.cpp
template <Number R>
struct CapabilityCommands {
    static void declareCapability(Capabilities<R>& capabilities, const CapabilityDef<R>& def);
    static void setCapability(Capabilities<R>& capabilities, const std::string& name, bool enabled);

    static constexpr auto all =
        listOf(Command<&declareCapability>{"declareCapability"}, Command<&setCapability>{"setCapability"});
};

template <Number R>
const CapabilityEntry<R>& checkKnown(const Capabilities<R>& capabilities, std::string_view name);
/// Wakes everything, and has every contact look up its friction again.
template <Number R>
void fieldsChanged(Simulation<R>& sim);

// values.cpp
template <Number R>
struct ValueCommands {
    static void setValue(Capabilities<R>& capabilities, const std::string& name, R value, const Scope& scope);
    static void setVector(Capabilities<R>& capabilities, const std::string& name, const Vec3<R>& value,
                          const Scope& scope);
    static void clearValue(Capabilities<R>& capabilities, const std::string& name, const Scope& scope);
    static void setCeilings(Capabilities<R>& capabilities, std::span<const Ceiling> ceilings);

    static constexpr auto all = listOf(Command<&setValue>{"setValue"}, Command<&setVector>{"setVector"},
                                       Command<&clearValue>{"clearValue"}, Command<&setCeilings>{"setCeilings"});
};

template <Number R>
void checkCeilings(const Capabilities<R>& capabilities, std::span<const Ceiling> ceilings);
template <Number R>
const ValueDef<R>& checkValue(const Capabilities<R>& capabilities, std::string_view name, std::optional<bool> isVector);

// scopes.cpp
template <Number R>
struct ScopeCommands {
    static LevelId addLevel(Simulation<R>& sim, const std::string& name);
    static void removeLevel(Simulation<R>& sim, LevelId id);
    static ZoneId addZone(Simulation<R>& sim, const ZoneDef<R>& def);
    static void removeZone(Simulation<R>& sim, ZoneId id);

    static constexpr auto all = listOf(Command<&addLevel>{"addLevel"}, Command<&removeLevel>{"removeLevel"},
                                       Command<&addZone>{"addZone"}, Command<&removeZone>{"removeZone"});
};

// phases.cpp
template <Number R>
void runPhase(Capabilities<R>& capabilities, CapabilityPhase phase);
/// Gives the stock fields to the bodies that have woken since their phase, so that none misses them for a tick.
template <Number R>
void catchUpFields(Capabilities<R>& capabilities);

// validate.cpp
template <Number R>
void validateCapabilities(const Capabilities<R>& capabilities, Validation<R>& validation);

template <Number R>
struct Capabilities final : Feature<R> {
    explicit Capabilities(Simulation<R>& owner) : Feature<R>(owner) { listCapabilities(*this); }

    static constexpr auto commands() {
        return listOf(CapabilityCommands<R>::all, ValueCommands<R>::all, ScopeCommands<R>::all);
    }

    void beginStep() override { runPhase(*this, CapabilityPhase::Field); }
    void afterContacts() override { catchUpFields(*this); }
    void endStep() override {
        runPhase(*this, CapabilityPhase::Strength);
        runPhase(*this, CapabilityPhase::Stretch);
    }
    void stateReplaced() override {
        if (records.anyReplaced()) listCapabilities(*this);
    }
    void rebuildCaches() override { listCapabilities(*this); }
    void validate(Validation<R>& validation) const override { validateCapabilities(*this, validation); }

    /// Null if there is none.
    const CapabilityEntry<R>* find(std::string_view name) const {
        for (const CapabilityEntry<R>& entry : entries)
            if (entry.def.name == name) return &entry;
        return nullptr;
    }
    bool isOn(const CapabilityEntry<R>& entry) const {
        if (entry.row != none) return records[entry.row].enabled != 0;
        return (this->sim.state.globals().capabilities & bitOf(entry.stock)) != 0;
    }

    Table<CapabilityRecord> records{"capabilities", this->sim.store};

    /// Caches: all definitions in running order, and the game's own as they were encoded, by row.
    std::vector<CapabilityEntry<R>> entries;
    std::vector<std::string> declarations;
    FieldBatch batch;
    /// Steps one of a game's own, by its name.
    std::function<void(const std::string&)> runGameCapability;
};

}  // namespace samestep::core
