#include <samestep/frame_driver.hpp>

#include "support/checks.hpp"

namespace samestep {

template <Number R>
FrameDriver<R>::FrameDriver(World<R>& world, const FrameOptions& options)
    : world_(&world), maxSteps_(options.maxSteps), poses_(world, options.smoothing) {
    if (maxSteps_ == 0) support::refuse("maxSteps", "must be at least 1");
}

template <Number R>
FrameResult FrameDriver<R>::update(double seconds) {
    if (!isFinite(Float(seconds)) || seconds < 0)
        support::refuse("seconds", "must be a finite time that is not negative");
    if (updating_) throw Error(ErrorCode::WrongMoment, "a callback of the frame driver cannot call update");
    const auto finish = [](bool* flag) { *flag = false; };
    const std::unique_ptr<bool, decltype(finish)> scope(&(updating_ = true), finish);

    // Sixty frames of a sixtieth of a second are sixty ticks, whichever way their sum rounds.
    constexpr double rounding = 1e-9;
    const auto tickLength = [this] { return 1.0 / world_->settings().tickRate; };
    const double counted = std::min(seconds, longestFrame);
    FrameResult result{.dropped = seconds - counted};
    due_ += counted;
    while (due_ + rounding >= tickLength()) {
        const double length = tickLength();
        if (result.steps == maxSteps_) {
            due_ -= length;
            result.dropped += length;
            continue;
        }
        inputs_.clear();
        if (beforeTick) beforeTick(inputs_);
        world_->step(inputs_);
        due_ -= length;
        result.simulated += length;
        ++result.steps;
        if (afterTick) afterTick();
    }
    poses_.advance(counted, std::clamp(due_ / tickLength(), 0.0, 1.0));
    return result;
}

template class FrameDriver<Fixed>;
template class FrameDriver<Float>;

}  // namespace samestep
