// What happened when: contacts, other events, commands and changes of input.
#pragma once

#include "viewer/src/things.hpp"

#include <samestep/replay.hpp>

namespace samestep::viewer {

enum class Lane : std::uint8_t { Contact, Event, Command, Input };

/// Where a mark happened, and how hard.
struct Blow {
    Vec3<Float> point;
    /// NaN if it has none.
    double impulse;
};

/// Each lane is complete up to the tick at which it is full, so that the first mark of anything is truly its first.
template <Number R>
class MarkLog {
public:
    MarkLog(const World<R>& world, Things<R>& things) : world_(world), things_(things) {}

    /// Decides which lanes take this tick's marks: all of them, if it is `wanted`.
    void beginTick(Tick tick, bool wanted);
    bool isOpen(Lane lane) const { return lanes_[static_cast<std::size_t>(lane)].open; }

    void add(Lane lane, const std::string& text, int a, int b, const std::optional<Blow>& blow = {});
    /// Those of the step that led to this tick.
    void addEvents();
    /// Just before it is applied.
    void addChange(const ReplayEntry& change, const ShapeLibrary& shapes);
    /// Those of the step from this tick.
    void addInputs(std::span<const Input> inputs);

    void write(JsonWriter& json, BinaryStore& store);

private:
    struct Mark {
        /// The same command in each of several ticks is one mark.
        Tick tick, lastTick;
        Lane lane;
        std::uint32_t text;
        /// Things, or -1. For an input, `b` is the player.
        int a, b;
        std::optional<Blow> blow;
    };
    struct LaneState {
        std::size_t bytes = 0;
        bool open = true;
        TickSet leftOut;
    };
    /// The target of a command that may not exist yet.
    struct Target {
        std::size_t mark;
        std::string name;
        bool isBody;
    };

    const World<R>& world_;
    Things<R>& things_;
    Tick tick_ = 0;
    std::vector<Mark> marks_;
    std::array<LaneState, 4> lanes_;
    TextTable texts_;
    std::vector<Target> targets_;
    /// The marks of this tick's commands, and of those of the tick before.
    std::multimap<Bytes, std::size_t> commands_, earlierCommands_;
    /// As last marked, with the thing that each steers.
    std::vector<std::optional<std::pair<Input, int>>> inputs_;
};

}  // namespace samestep::viewer
