// The recent history of a world, which a rollback cuts back. Recorders differ in what they do with its oldest end.
#pragma once

#include "replay/src/writer.hpp"

#include <deque>
#include <variant>

namespace samestep::replay {

class Journal : public Observer {
public:
    using AnyWorld = std::variant<World<Fixed>*, World<Float>*>;

    /// The first item is the world's present state.
    Journal(AnyWorld world, const RecordOptions& options);
    ~Journal() override;
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    void endTick();
    /// Adds the present state, unless that is the last item already.
    void keyframe();
    void offTheRecord(const std::function<void()>& look);

    ShapeLibrary& shapes() override { return *shapes_; }
    void commandApplied(ByteSpan command) override;
    void stepped(std::span<const Input> inputs) override;
    void tickEnded() override { endTick(); }
    void restored() override;
    void replaced() override;

protected:
    struct Item {
        ReplayEntry entry;
        /// The world's, after the entry.
        std::uint64_t revision = 0;
        Tick worldTick = 0;
        /// Holds the shapes that the entry names.
        std::shared_ptr<ShapeLibrary> shapes;
    };

    /// Writes items, each after the shapes that it needs.
    class ItemWriter : public Writer {
    public:
        using Writer::Writer;
        void writeItem(const Item& item);

    private:
        std::shared_ptr<ShapeLibrary> library_;
        std::size_t librarySize_ = 0;
    };

    const ReplayInfo& header() const { return header_; }
    const std::deque<Item>& items() const { return items_; }
    Tick tick() const { return tick_; }
    Tick replayTickOf(Tick worldTick) const;
    int tickRate() const;
    Item present(Kind kind, bool betweenTicks);
    /// A rollback can still go to the state after the last item that this dropped, but no further.
    void dropOldest();
    void detach();

private:
    Item stamped(ReplayEntry entry) const;
    void append(Item item);
    bool keyframeIsDue() const;

    AnyWorld world_;
    ReplayInfo header_;
    std::deque<Item> items_;
    std::shared_ptr<ShapeLibrary> shapes_ = std::make_shared<ShapeLibrary>();
    std::size_t shapesInUse_ = 0;
    Tick tick_ = 0, droppedTick_ = 0;
    std::optional<std::uint64_t> droppedRevision_;
    Tick fixedInterval_, interval_ = 1;
    /// The world's hash and the game's, if the last item is a state from between two ticks.
    std::optional<std::pair<Hash, Hash>> stored_;
    bool attached_ = true, gameEndsTicks_ = false, insideTick_ = false;
};

}  // namespace samestep::replay
