// Sees that a state from outside is safe to step: every link leads to a record of the right kind that nothing else
// owns, and every number is in a range that the code can take. Each check throws `BadData`.
#pragma once

#include "core/src/bodies/state.hpp"
#include "core/src/store/validation.hpp"

namespace samestep::core {

/// Checks the tables of `State`, and then helps the layers above to check theirs.
template <Number R>
class Validation {
public:
    explicit Validation(const State<R>& checked);
    /// After all have claimed their texts: sees that none is left over.
    void finish() const { texts_.finish(); }

    void claimText(std::uint32_t text) { texts_.claimChain(state.texts, text); }
    /// Whether the slot is in use, perhaps by a removed body.
    bool hasBody(std::uint32_t body) const { return bodies_.inUse(body); }
    bool hasCollider(std::uint32_t collider) const { return colliders_.inUse(collider); }
    bool isAlive(std::uint32_t body) const { return hasBody(body) && state.bodies[body].status == BodyStatus::Alive; }
    /// `none` is allowed.
    bool isLevel(std::uint32_t level) const { return level == none || rowOf(state.levels, level) != none; }

    /// For a table in order of creation: checks its length, serials and names, and asks `isSound` of each record.
    template <class Record, class IsSound>
    void checkOrdered(const Table<Record>& table, std::uint32_t most, const IsSound& isSound) {
        require(table.size() <= most, table, 0, "count");
        for (std::uint32_t row = 0; row < table.size(); ++row) {
            require(table[row].serial < state.globals().nextSerial &&
                        (row == 0 || table[row - 1].serial < table[row].serial),
                    table, row, "serial");
            claimText(table[row].name);
            require(isSound(table[row]), table, row, "value");
        }
    }

    const State<R>& state;

private:
    void checkWorld();
    void checkScopes();
    void checkBodies();
    void checkMotion(std::uint32_t slot) const;
    void checkCollider(std::uint32_t slot, std::uint32_t body);
    void claimSerial(std::uint32_t serial, const TableBase& table, std::uint32_t row);
    void claimValues(std::uint32_t first) { values_.claimChain(state.values, first); }

    Ownership texts_, bodies_, colliders_, values_, palettes_;
    std::vector<std::uint32_t> serials_;
};

}  // namespace samestep::core
