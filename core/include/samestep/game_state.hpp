// The game's own state, so that it rolls back, replays and travels along with the physics.
#pragma once

#include <samestep/error.hpp>
#include <samestep/fields.hpp>
#include <samestep/history.hpp>
#include <samestep/tick.hpp>

#include <functional>
#include <string>
#include <vector>

namespace samestep {

/// How the fields that a build has registered differ from those of a stored state. Paths are as "units[].armour".
struct FieldChanges {
    /// Those that were not stored, and have their defaults.
    std::vector<std::string> added;
    /// Those that were stored and that this build has no place for.
    std::vector<std::string> removed;
    /// Whether the fields are the same, in the same order. Only then does the state have the hash that it had.
    bool none = true;
};

/// What a game keeps besides the physics: score, health, its random generator. Register all of it before the first
/// save or step. It must stay at its address for as long as the world is used.
class GameState {
public:
    /// For state that lives in a system of the game's own. The bytes must be the same on every machine.
    struct Callbacks {
        /// Appends to `out`.
        std::function<void(Bytes& out)> save;
        /// Takes what `save` appended.
        std::function<void(ByteSpan saved)> load;
        /// If empty, the saved bytes are hashed.
        std::function<Hash()> hash;
        /// For other languages: describes the saved bytes as docs/replay-format.md says, so that they count as fields.
        /// `load` then always gets this layout, and `save` is called once at registration, for the defaults.
        Bytes layout;
        /// With `layout`: the default of each list's item, optional's value and variant's alternative, saved one after
        /// another in the order in which their layouts begin. If empty, they are zero.
        Bytes itemDefaults;
    };

    /// `value` is of any type that `Fields` takes. What it holds now is its default, for stored states that lack it.
    template <class T>
    ListedField<T> add(std::string name, T& value) {
        return ListedField<T>(addFields(std::move(name), Fields::walkOf(value)));
    }
    /// Registers state that the game saves and loads itself.
    ListedField<void> addCallbacks(std::string name, Callbacks callbacks);

    /// Whether nothing is registered.
    bool empty() const { return parts_.empty(); }
    /// Zero if nothing is registered. It is no part of `World::hash`.
    Hash hash() const;

    /// The bare values, as snapshots keep them. Replaces the content of `out`.
    void save(Bytes& out) const;
    /// Parts that were registered after the save keep their values.
    void load(ByteSpan saved);

    /// The values with their names and types, for any machine; empty if nothing is registered.
    Bytes exportState() const;
    /// Matches parts and fields by name, so it takes what an earlier build stored. Throws `Incompatible`, and changes
    /// nothing, if a type has changed without a conversion, a number does not fit, or no stored part is registered.
    /// Call it before `World::importState`, so that `World::reset` and the observers see both.
    FieldChanges importState(ByteSpan state);
    /// Where a stored state, matched as by `importState`, differs from the present one. Added fields are left out.
    std::vector<Difference> diff(ByteSpan state, std::size_t maxDifferences = 1) const;

private:
    template <Number R>
    friend class World;

    struct Part {
        Callbacks callbacks;
        std::shared_ptr<core::FieldLayout> layout;

        Hash hash(Bytes& scratch) const;
    };

    core::FieldLayout* addFields(std::string name, const Fields::Walk& walk);
    core::FieldLayout* addPart(std::string name, Part part);
    /// A record with a member for each part.
    core::FieldLayout layout() const;

    std::vector<Part> parts_;
    mutable Bytes scratch_;
    /// The world's `RunOptions::warn`.
    std::function<void(const std::string&)> warn_;
};

/// Where two results of `GameState::exportState` differ. `record` is "game" and `field` a path, as "units[3].health".
std::vector<Difference> diffGameStates(ByteSpan first, ByteSpan second, std::size_t maxDifferences = 1);

/// One value of a stored game state.
struct StoredField {
    /// Such as "units[3].health" and "75", as in a `Difference`.
    std::string path, value;
};

/// The first `maxFields` fields of each part of a result of `GameState::exportState`, in order.
std::vector<StoredField> listGameState(ByteSpan state, std::size_t maxFields);

}  // namespace samestep
