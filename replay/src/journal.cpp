#include "replay/src/journal.hpp"

#include <algorithm>
#include <utility>

namespace samestep::replay {
namespace {

/// Twice the time for each eightfold size. Powers of two make the keyframes of two recordings of a match coincide.
int keyframeSeconds(std::size_t stateBytes) {
    int seconds = 10;
    for (std::uint64_t size = 8 << 10; size < stateBytes; size *= 8) seconds *= 2;
    return seconds;
}

template <Number R>
NumberPath pathOfWorld(const World<R>* /*world*/) {
    return pathOf<R>;
}

}  // namespace

Journal::Journal(AnyWorld world, const RecordOptions& options)
    : world_(world), fixedInterval_(options.keyframeInterval) {
    if (options.keyframeInterval < 0) throw Error(ErrorCode::InvalidArgument, "keyframeInterval", "is negative");
    if (options.buildId.size() > limits::nameBytes)
        throw Error(ErrorCode::InvalidArgument, "buildId", "is longer than 256 bytes");
    header_ = {.simulationVersion = simulationVersion,
               .path = std::visit([](auto* w) { return pathOfWorld(w); }, world_),
               .tickRate = tickRate(),
               .buildId = options.buildId,
               .inputsOnly = options.inputsOnly};
    tick_ = std::visit([](auto* w) { return w->tick(); }, world_);
    append(present(Kind::Keyframe, true));
    std::visit([this](auto* w) { w->attach(*this); }, world_);
}

Journal::~Journal() { detach(); }

void Journal::detach() {
    if (std::exchange(attached_, false)) std::visit([this](auto* w) { w->detach(*this); }, world_);
}

void Journal::offTheRecord(const std::function<void()>& look) {
    const auto revision = [this] { return std::visit([](auto* w) { return w->revision(); }, world_); };
    const auto resume = [&, before = revision()] {
        std::visit([this](auto* w) { w->attach(*this); }, world_);
        attached_ = true;
        if (revision() != before) restored();
    };
    detach();
    try {
        look();
    } catch (...) {
        resume();
        throw;
    }
    resume();
}

Tick Journal::replayTickOf(Tick worldTick) const {
    return worldTick + (tick_ - std::visit([](auto* w) { return w->tick(); }, world_));
}

int Journal::tickRate() const {
    return std::visit([](auto* w) { return w->settings().tickRate; }, world_);
}

Journal::Item Journal::stamped(ReplayEntry entry) const {
    entry.tick = tick_;
    return std::visit(
        [&](const auto* w) {
            if (entry.kind != Kind::Command) {
                entry.hash = w->hash();
                entry.gameHash = w->gameState().hash();
            }
            return Item{std::move(entry), w->revision(), w->tick(), shapes_};
        },
        world_);
}

Journal::Item Journal::present(Kind kind, bool betweenTicks) {
    // A game that keeps making shapes would grow the library without bound, so start a new one with those in use.
    constexpr std::size_t slack = 256;
    if (shapes_->size() > 2 * shapesInUse_ + slack) shapes_ = std::make_shared<ShapeLibrary>();
    const bool fresh = shapes_->empty();

    ReplayEntry entry{.kind = kind, .betweenTicks = betweenTicks};
    std::visit(
        [&](const auto* w) {
            entry.data = w->exportState(shapes_.get());
            entry.gameState = w->gameState().exportState();
        },
        world_);
    if (fresh) shapesInUse_ = shapes_->size();
    // Among inputs alone, keyframes are most of the file.
    const int seconds = keyframeSeconds(entry.data.size() + entry.gameState.size()) * (header_.inputsOnly ? 2 : 1);
    interval_ = fixedInterval_ > 0 ? fixedInterval_ : header_.tickRate * seconds;
    return stamped(std::move(entry));
}

void Journal::append(Item item) {
    stored_.reset();
    if (item.entry.betweenTicks) stored_ = {item.entry.hash, item.entry.gameHash};
    items_.push_back(std::move(item));
}

void Journal::dropOldest() {
    droppedRevision_ = items_.front().revision;
    droppedTick_ = items_.front().entry.tick;
    items_.pop_front();
}

bool Journal::keyframeIsDue() const { return tick_ % interval_ == 0; }

void Journal::keyframe() {
    const auto hashes = std::visit([](auto* w) { return std::pair(w->hash(), w->gameState().hash()); }, world_);
    if (stored_ != hashes) append(present(Kind::Keyframe, true));
}

void Journal::endTick() {
    gameEndsTicks_ = true;
    if (std::exchange(insideTick_, false) && keyframeIsDue()) keyframe();
}

void Journal::commandApplied(ByteSpan command) {
    // One that is left out still has an item, for a restore to go back to.
    if (header_.inputsOnly && !isBesideLogic(command)) command = {};
    append(stamped({.kind = Kind::Command, .data = Bytes(command.begin(), command.end())}));
}

void Journal::stepped(std::span<const Input> inputs) {
    ++tick_;
    ReplayEntry entry{.kind = Kind::Step, .inputs = {inputs.begin(), inputs.end()}};
    std::visit(
        [&](const auto* w) {
            entry.taken = w->takenSeats();
            entry.orders.assign(w->orders().begin(), w->orders().end());
        },
        world_);
    append(stamped(std::move(entry)));
    // A second step before `endTick` shows that the game has stopped calling it.
    if (std::exchange(insideTick_, true)) gameEndsTicks_ = false;
    if (!gameEndsTicks_ && keyframeIsDue()) append(present(Kind::Keyframe, false));
}

void Journal::restored() {
    const std::uint64_t revision = std::visit([](auto* w) { return w->revision(); }, world_);
    const auto kept =
        std::find_if(items_.rbegin(), items_.rend(), [&](const Item& item) { return item.revision == revision; });
    if (kept == items_.rend() && droppedRevision_ != revision) return replaced();
    items_.erase(kept.base(), items_.end());
    tick_ = items_.empty() ? droppedTick_ : items_.back().entry.tick;
    stored_.reset();
    insideTick_ = false;
}

void Journal::replaced() { append(present(Kind::Replacement, !(gameEndsTicks_ && insideTick_))); }

void Journal::ItemWriter::writeItem(const Item& item) {
    if (item.entry.kind == Kind::Command && item.entry.data.empty()) return;
    if (item.shapes != library_ || item.shapes->size() != librarySize_) {
        library_ = item.shapes;
        librarySize_ = library_->size();
        writeShapes(*library_);
    }
    write(item.entry);
}

}  // namespace samestep::replay
