// The exact values that the page shows of each thing.
#pragma once

#include "viewer/src/things.hpp"

#include <set>

namespace samestep::viewer {

/// A record is a tick, the number of its layout, and eight bytes for each value. A layout is a text with a line for
/// each value: a letter for its type and then its name. viewer/web/facts.ts has the letters.
template <Number R>
class FactLog {
public:
    FactLog(const World<R>& world, Things<R>& things) : world_(world), things_(things) {}

    /// Its facts may have changed.
    void noteChanged(BodyId body);
    /// The most records that `keep` would add.
    std::size_t cost() const;
    /// Adds a record for each thing whose facts have changed, and returns what that has cost.
    std::size_t keep(Tick tick);
    /// `state` is from `GameState::exportState`. Returns how many fields it has kept.
    std::size_t keepGameState(Tick firstTick, Tick tick, ByteSpan state);
    void write(JsonWriter& json, BinaryStore& store);

private:
    struct Track {
        Bytes records;
        /// Where the last record's layout is.
        std::size_t last = 0;
    };

    void bits(char type, std::string_view name, std::uint64_t value);
    void number(std::string_view name, R value) { bits('n', name, static_cast<std::uint64_t>(value.raw())); }
    void count(std::string_view name, std::uint64_t value) { bits('c', name, value); }
    void flag(std::string_view name, bool value) { bits('f', name, value ? 1 : 0); }
    void text(std::string_view name, const std::string& value) { bits('t', name, texts_.numberOf(value)); }
    void vector(const std::string& name, const Vec3<R>& value);
    void rotation(const std::string& name, const Quat<R>& value);
    void body(std::string_view name, BodyId id, const char* otherwise);
    /// Ends the record that the calls above have made. Returns whether it was stored.
    bool commit(int thing, Tick tick, bool evenIfUnchanged = false);

    void describe(BodyId id);
    void describeCharacter(BodyId id);
    void describe(JointId id);
    void describe(SpringId id);
    void describe(VehicleId id);
    void describe(const WheelState<R>& wheel);
    void describe(ZoneId id);
    void describe(SoftId id);

    const World<R>& world_;
    Things<R>& things_;
    std::vector<Track> tracks_;
    DueList<BodyId> due_;
    std::set<std::pair<BodyId, int>> characters_;
    TextTable texts_;
    std::string layout_;
    Bytes values_;
};

}  // namespace samestep::viewer
