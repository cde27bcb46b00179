// All that the page lists: bodies, joints, soft bodies and the rest, each with a number and the ticks of its life.
#pragma once

#include "viewer/src/page_data.hpp"

#include <samestep/world.hpp>

#include <tuple>

namespace samestep::viewer {

/// What the living things of one type of handle are, by slot.
template <class Id>
class Roster {
public:
    struct Entry {
        Id id;
        int number = -1;
    };

    /// -1 if it is not alive.
    int numberOf(Id id) const {
        return id.index < slots_.size() && slots_[id.index].id == id ? slots_[id.index].number : -1;
    }
    Entry& at(std::uint32_t slot) {
        if (slot >= slots_.size()) slots_.resize(slot + 1);
        return slots_[slot];
    }
    std::vector<Entry> living() const {
        std::vector<Entry> entries;
        for (const Entry& entry : slots_)
            if (entry.number >= 0) entries.push_back(entry);
        return entries;
    }
    /// No fewer than are alive.
    std::size_t size() const { return slots_.size(); }

private:
    std::vector<Entry> slots_;
};

template <Number R>
class Things {
public:
    explicit Things(const World<R>& world) : world_(world) {}

    void update(Tick tick, const WorldChanges& changes);
    void write(JsonWriter& json) const;

    /// It may have been removed in this tick. The empty handle is -1.
    int numberOf(BodyId body);
    /// A part of the game's state.
    int numberOfPart(const std::string& name, Tick tick);
    /// The last body of that name, or the last of any other kind, or -1.
    int find(const std::string& name, bool isBody) const;
    const std::string& nameOf(int number) const { return things_[static_cast<std::size_t>(number)].name; }
    std::size_t size() const { return things_.size(); }

    Roster<BodyId> bodies;
    Roster<JointId> joints;
    Roster<SpringId> springs;
    Roster<ZoneId> zones;
    Roster<SoftId> softBodies;
    Roster<VehicleId> vehicles;
    /// By a vehicle's number: those of its wheels.
    std::map<int, std::vector<int>> wheels;

private:
    struct Thing {
        std::string_view kind;
        std::string name;
        TickSet life;
    };

    /// A handle can come back as another thing after a reset, so the name counts too.
    template <class Id>
    int enter(std::string_view kind, Id id, std::string name);
    /// Puts the thing `number`, or none, into the slot of `id`.
    template <class Id>
    void seat(Roster<Id>& roster, Id id, int number, Tick tick);
    /// For the kinds that are few. `enterOne` gives a handle's number.
    template <class Id, class EnterOne>
    void seatAll(Roster<Id>& roster, const std::vector<Id>& ids, Tick tick, const EnterOne& enterOne);
    int enterBody(BodyId body);
    int enterVehicle(VehicleId vehicle);

    const World<R>& world_;
    std::vector<Thing> things_;
    std::map<std::tuple<std::string_view, std::uint32_t, std::uint32_t, std::string>, int> numbers_;
    std::map<std::pair<bool, std::string>, int> byName_;
};

}  // namespace samestep::viewer
