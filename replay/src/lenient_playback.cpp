#include "replay/src/lenient_playback.hpp"

#include "support/assert.hpp"

namespace samestep::replay {
namespace {

/// The last stored state from before `tick`, so that the step to it is taken, or else the first.
std::size_t keyframeLeadingTo(const ReplayInfo& info, Tick tick) {
    std::size_t best = 0;
    while (best + 1 < info.keyframes.size() && info.keyframes[best + 1].tick < tick) ++best;
    return best;
}

}  // namespace

template <Number R>
LenientPlayback<R>::LenientPlayback(const Replay& replay, World<R>& world, Tick tick)
    : replay_(replay),
      reader_(replay, keyframeLeadingTo(replay.info(), tick)),
      next_(reader_.next()),
      world_(world),
      sameVersion_(replay.info().simulationVersion == simulationVersion),
      tick_(next_->tick) {
    SAMESTEP_ASSERT(tick >= replay.info().firstTick && tick <= replay.info().lastTick);
    world_.importState(next_->data, &replay_.shapes());
    hash_ = next_->hash;
    gameHash_ = next_->gameHash;
    gameState_ = next_->gameState;
    isExact_ = true;
    next_ = reader_.next();
    takeStoredStates();
    while (tick_ < tick && step()) {
    }
}

template <Number R>
void LenientPlayback<R>::applyChanges(const OnChange& onChange) {
    for (; next_ != nullptr && next_->kind != Kind::Step; next_ = reader_.next()) {
        if (onChange && next_->kind != Kind::Keyframe) onChange(*next_);
        if (isState(*next_))
            adopt(*next_);
        else
            tryToApply(world_, *next_, replay_.shapes());
    }
}

template <Number R>
bool LenientPlayback<R>::step() {
    applyChanges();
    if (next_ == nullptr) return false;
    tick_ = next_->tick;
    hash_ = next_->hash;
    gameHash_ = next_->gameHash;
    inputs_ = next_->inputs;
    gameState_.clear();
    world_.step(inputs_);
    isExact_ = wasReproduced_ = sameVersion_ && world_.hash() == hash_;
    next_ = reader_.next();
    takeStoredStates();
    return true;
}

// With no change in between, a stored state is that of the end of the step, and outranks it.
template <Number R>
void LenientPlayback<R>::takeStoredStates() {
    for (; next_ != nullptr && next_->kind == Kind::Keyframe; next_ = reader_.next()) {
        if (adopt(*next_)) wasReproduced_ = false;
        hash_ = next_->hash;
        isExact_ = true;
    }
}

template <Number R>
bool LenientPlayback<R>::adopt(const ReplayEntry& state) {
    if (!state.gameState.empty()) gameState_ = state.gameState;
    if (sameVersion_ && world_.hash() == state.hash) return false;
    world_.importState(state.data, &replay_.shapes());
    return true;
}

template class LenientPlayback<Fixed>;
template class LenientPlayback<Float>;

}  // namespace samestep::replay
