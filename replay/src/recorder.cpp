#include <samestep/recorder.hpp>

#include "replay/src/journal.hpp"

#include <algorithm>
#include <exception>

namespace samestep {
namespace replay {

/// Writes the journal's items as they become final.
class Recording final : public Journal {
public:
    Recording(AnyWorld world, ByteSink sink, const RecordOptions& options)
        : Journal(world, options), writer_(std::in_place, std::move(sink), header()), flushedTick_(tick()) {
        release(items().size());
        flush();
        throwFailure();
    }
    ~Recording() override {
        if (writer_) deferringFailure([this] { finish(); });
    }

    void stepped(std::span<const Input> inputs) override {
        Journal::stepped(inputs);
        // A crash loses at most a second: half a second is held back for rollbacks, and half is not yet flushed.
        const Tick oldest = tick() - (confirming_ ? mostUnconfirmedSeconds * tickRate_ : tickRate_ / 2);
        // Commands after the last of these steps are held back: the game may restore a snapshot from before them.
        std::size_t count = 0;
        for (std::size_t i = 0; i < items().size() && items()[i].entry.tick <= oldest; ++i)
            if (items()[i].entry.kind == Kind::Step) count = i + 1;
        release(count);
    }

    void confirmed(Tick worldTick) override {
        confirming_ = true;
        const auto last = std::find_if(items().rbegin(), items().rend(), [&](const Item& item) {
            return item.entry.kind == Kind::Step && item.worldTick <= worldTick;
        });
        release(static_cast<std::size_t>(items().rend() - last));
    }

    void keepEarlierState(ByteSpan world, ByteSpan game) {
        const StateInfo info = inspectState(world);
        const ReplayEntry entry{.kind = Kind::Keyframe,
                                .tick = replayTickOf(info.tick),
                                .hash = info.hash,
                                .data = {world.begin(), world.end()},
                                .gameState = {game.begin(), game.end()},
                                .betweenTicks = true};
        if (entry.tick < 0 || entry.tick > tick())
            throw Error(ErrorCode::InvalidArgument, "world", "is not of an earlier tick of this recording");
        deferringFailure([&] { writer_->writeEarlierState(entry); });
        flush();
    }

    bool finished() const { return !writer_; }

    void finish() {
        detach();
        keyframe();
        release(items().size());
        deferringFailure([this] { writer_->finish(); });
        writer_.reset();
    }

    void throwFailure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    static constexpr int mostUnconfirmedSeconds = 10;

    /// A failure must not break off the world's step, so it waits for the game's next call.
    template <class Action>
    void deferringFailure(const Action& action) noexcept {
        try {
            if (!failure_) action();
        } catch (...) {
            failure_ = std::current_exception();
        }
    }

    void release(std::size_t count) {
        for (; count > 0; --count) {
            deferringFailure([this] { writer_->writeItem(items().front()); });
            releasedTick_ = items().front().entry.tick;
            dropOldest();
        }
        if (releasedTick_ - flushedTick_ >= tickRate_ / 2) flush();
    }

    void flush() {
        deferringFailure([this] { writer_->flush(); });
        flushedTick_ = releasedTick_;
        tickRate_ = tickRate();
    }

    std::optional<ItemWriter> writer_;
    std::exception_ptr failure_;
    Tick flushedTick_, releasedTick_ = 0;
    int tickRate_ = header().tickRate;
    bool confirming_ = false;
};

/// Drops the journal's items as they grow old, so that the first is always a state.
class RingBuffer final : public Journal {
public:
    RingBuffer(AnyWorld world, Tick length, const RecordOptions& options) : Journal(world, options), length_(length) {}

    void stepped(std::span<const Input> inputs) override {
        Journal::stepped(inputs);
        searched_ = std::min(searched_, items().size());
        while (searched_ < items().size() && items()[searched_].entry.tick <= tick() - length_) {
            if (items()[searched_].entry.kind == Kind::Keyframe)
                for (; searched_ > 0; --searched_) dropOldest();
            ++searched_;
        }
    }

    void restored() override {
        Journal::restored();
        // The rollback went to just before the oldest state, and took that with it.
        if (items().empty()) keyframe();
    }

    void confirmed(Tick /*tick*/) override {}

    void write(const ByteSink& sink) {
        ItemWriter writer(sink, header());
        for (const Item& item : items()) writer.writeItem(item);
        writer.writeItem(present(Kind::Keyframe, true));
        writer.finish();
    }

private:
    Tick length_;
    /// No item before this one, but the first, is a keyframe.
    std::size_t searched_ = 0;
};

}  // namespace replay

template <Number R>
Recorder::Recorder(World<R>& world, ByteSink sink, const RecordOptions& options)
    : recording_(std::make_unique<replay::Recording>(&world, std::move(sink), options)) {}

Recorder::~Recorder() = default;
Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;

void Recorder::endTick() {
    if (!recording_->finished()) recording_->endTick();
    recording_->throwFailure();
}

void Recorder::keyframe() {
    if (!recording_->finished()) recording_->keyframe();
}

void Recorder::keepEarlierState(ByteSpan world, ByteSpan game) {
    if (!recording_->finished()) recording_->keepEarlierState(world, game);
}

void Recorder::offTheRecord(const std::function<void()>& look) {
    recording_->finished() ? look() : recording_->offTheRecord(look);
}

void Recorder::finish() {
    if (!recording_->finished()) recording_->finish();
    recording_->throwFailure();
}

template <Number R>
BlackBox::BlackBox(World<R>& world, int seconds, const RecordOptions& options) {
    constexpr int mostSeconds = 86'400;
    if (seconds < 1 || seconds > mostSeconds)
        throw Error(ErrorCode::InvalidArgument, "seconds", "is not from 1 to 86,400");
    const Tick length = seconds * world.settings().tickRate;
    RecordOptions spaced = options;
    if (spaced.keyframeInterval == 0) spaced.keyframeInterval = length / 2;
    buffer_ = std::make_unique<replay::RingBuffer>(&world, length, spaced);
}

BlackBox::~BlackBox() = default;
BlackBox::BlackBox(BlackBox&&) noexcept = default;
BlackBox& BlackBox::operator=(BlackBox&&) noexcept = default;

void BlackBox::endTick() { buffer_->endTick(); }
void BlackBox::write(const ByteSink& sink) { buffer_->write(sink); }

template Recorder::Recorder(World<Fixed>&, ByteSink, const RecordOptions&);
template Recorder::Recorder(World<Float>&, ByteSink, const RecordOptions&);
template BlackBox::BlackBox(World<Fixed>&, int, const RecordOptions&);
template BlackBox::BlackBox(World<Float>&, int, const RecordOptions&);

}  // namespace samestep
