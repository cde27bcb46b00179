#include <samestep/game_state.hpp>

#include "core/src/world/game/field_differ.hpp"
#include "support/checks.hpp"
#include "support/hash.hpp"

#include <algorithm>

namespace samestep {
namespace {

using core::FieldLayout;
using core::FieldPatch;
using core::StoredGameState;

/// Takes them from `given` in the order of the layout, or makes them zero.
void setItemDefaults(FieldLayout& layout, ByteReader* given) {
    for (FieldLayout& member : layout.members) {
        if (layout.isContainer() && layout.type != Fields::Type::Array) {
            ByteWriter out(member.defaults);
            given != nullptr ? out.raw(readValue(member, *given)) : writeZero(out, member);
        }
        setItemDefaults(member, given);
    }
}

FieldLayout layoutOfCallbacks(const std::string& name, const GameState::Callbacks& callbacks) {
    if (callbacks.layout.empty()) return {.type = Fields::Type::Opaque};
    Bytes present;
    callbacks.save(present);
    try {
        FieldLayout layout = core::readLayout(callbacks.layout);
        ByteReader values(present), items(callbacks.itemDefaults);
        readValue(layout, values);
        setItemDefaults(layout, callbacks.itemDefaults.empty() ? nullptr : &items);
        if (values.remaining() + items.remaining() > 0) core::damagedGameState();
        layout.defaults = std::move(present);
        return layout;
    } catch (const Error&) {
        support::refuse(name, "has a layout that is malformed, or that its saved bytes or item defaults do not fit");
    }
}

/// Throws unless the stored values can be carried over.
FieldPatch patchBetween(const FieldLayout& stored, const FieldLayout& registered) {
    FieldPatch patch(stored, registered, "");
    if (patch.misfit) {
        throw Error(ErrorCode::Incompatible, "the game state \"" + *patch.misfit +
                                                 "\" was stored with another type: give it a conversion with `was`");
    }
    // That is no patch, but another game's state or a game that has forgotten to register its own.
    const auto isUsed = [](const FieldPatch::Source& source) { return source.patch != nullptr; };
    if (!stored.members.empty() && std::none_of(patch.sources.begin(), patch.sources.end(), isUsed)) {
        throw Error(ErrorCode::Incompatible,
                    "the game state \"" + stored.members[0].name + "\" is stored but not registered");
    }
    return patch;
}

Bytes patchedValue(const StoredGameState& stored, const FieldPatch::Source& source, const FieldLayout& part) {
    if (source.patch == nullptr) return part.defaults;
    Bytes value;
    source.apply(stored.values[source.index], part.defaults, value);
    return value;
}

}  // namespace

Hash GameState::Part::hash(Bytes& scratch) const {
    if (callbacks.hash) return callbacks.hash();
    scratch.clear();
    callbacks.save(scratch);
    return hashBytes(scratch.data(), scratch.size());
}

ListedField<void> GameState::addCallbacks(std::string name, Callbacks callbacks) {
    if (!callbacks.save || !callbacks.load) support::refuse(name, "needs both save and load");
    auto described = std::make_shared<FieldLayout>(layoutOfCallbacks(name, callbacks));
    return ListedField<void>(addPart(std::move(name), {std::move(callbacks), std::move(described)}));
}

FieldLayout* GameState::addFields(std::string name, const Fields::Walk& walk) {
    auto described = support::within([&] { return name; }, [&] { return Fields::describe(walk); });
    Callbacks callbacks{.save = [walk](Bytes& out) { Fields::save(walk, out); },
                        .load = [walk](ByteSpan saved) { Fields::load(walk, saved); }};
    return addPart(std::move(name), {std::move(callbacks), std::move(described)});
}

FieldLayout* GameState::addPart(std::string name, Part part) {
    if (name.empty()) throw Error(ErrorCode::InvalidArgument, "a part of the game state has no name");
    for (const Part& other : parts_)
        if (other.layout->name == name) support::refuse(name, "is already registered");
    part.layout->name = std::move(name);
    return parts_.emplace_back(std::move(part)).layout.get();
}

FieldLayout GameState::layout() const {
    FieldLayout record{.type = Fields::Type::Record};
    for (const Part& part : parts_) record.members.push_back(*part.layout);
    return record;
}

Hash GameState::hash() const {
    Hash sum = 0;
    for (const Part& part : parts_)
        sum += hashBytes(part.layout->name.data(), part.layout->name.size(), part.hash(scratch_));
    return sum;
}

void GameState::save(Bytes& out) const {
    out.clear();
    for (const Part& part : parts_) {
        scratch_.clear();
        part.callbacks.save(scratch_);
        ByteWriter(out).block(scratch_);
    }
}

void GameState::load(ByteSpan saved) {
    ByteReader in(saved);
    for (const Part& part : parts_)
        if (in.remaining() > 0) part.callbacks.load(in.block());
}

Bytes GameState::exportState() const {
    Bytes state;
    if (empty()) return state;
    ByteWriter out(state);
    out.integer(StoredGameState::magic);
    out.varint(StoredGameState::formatVersion);
    for (const Part& part : parts_) {
        out.text(part.layout->name);
        scratch_.clear();
        writeLayout(ByteWriter(scratch_), *part.layout);
        out.block(scratch_);
        scratch_.clear();
        part.callbacks.save(scratch_);
        out.block(scratch_);
        out.integer(part.hash(scratch_));
    }
    out.integer(hashBytes(state.data(), state.size()));
    return state;
}

FieldChanges GameState::importState(ByteSpan state) {
    const StoredGameState stored(state);
    const FieldLayout registered = layout();
    const FieldPatch patch = patchBetween(stored.layout, registered);
    Bytes before;
    save(before);
    try {
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            const FieldLayout& part = registered.members[i];
            if (patch.sources[i].patch == nullptr && part.type == Fields::Type::Opaque) continue;
            support::within([&] { return part.name; },
                            [&] { parts_[i].callbacks.load(patchedValue(stored, patch.sources[i], part)); });
        }
    } catch (...) {
        load(before);
        throw;
    }
    for (const std::string& path : patch.changes.removed)
        if (warn_) warn_("the stored game state has \"" + path + "\", which this build does not register");

    // The order of the parts reaches no hash.
    FieldChanges changes = patch.changes;
    changes.none = stored.values.size() == parts_.size();
    for (std::size_t i = 0; i < parts_.size() && changes.none; ++i) {
        const FieldPatch* part = patch.sources[i].direct();
        changes.none = part != nullptr && part->changes.none &&
                       stored.layout.members[patch.sources[i].index].name == registered.members[i].name;
    }
    return changes;
}

std::vector<Difference> GameState::diff(ByteSpan state, std::size_t maxDifferences) const {
    const StoredGameState stored(state);
    const FieldLayout registered = layout();
    const FieldPatch patch = patchBetween(stored.layout, registered);
    core::FieldDiffer differ(maxDifferences);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const FieldPatch::Source& source = patch.sources[i];
        if (source.patch == nullptr) continue;
        const FieldLayout& part = registered.members[i];
        scratch_.clear();
        parts_[i].callbacks.save(scratch_);
        differ.values(part.name, part, patchedValue(stored, source, part), scratch_, source.direct());
    }
    return std::move(differ.found);
}

}  // namespace samestep
