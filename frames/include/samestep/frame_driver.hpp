// Running a world in whole ticks from frames of any length.
#pragma once

#include <samestep/render_poses.hpp>

#include <functional>
#include <vector>

namespace samestep {

/// A longer frame is a hitch, and counts as this many seconds.
inline constexpr double longestFrame = 0.1;

/// How a `FrameDriver` behaves.
struct FrameOptions {
    /// The most ticks in one frame. Time for more is dropped, so a slow machine does not fall ever further behind.
    std::uint32_t maxSteps = 8;
    /// For its poses.
    Smoothing smoothing;
};

/// What one frame did with its time.
struct FrameResult {
    /// How many ticks it ran.
    std::uint32_t steps = 0;
    /// Seconds. What is neither simulated nor dropped is less than a tick, and is carried to the next frame.
    double simulated = 0, dropped = 0;
};

/// Steps a world by the time that frames take. The world must stay where it is until this is destroyed.
template <Number R>
class FrameDriver {
public:
    /// Refuses a `maxSteps` of zero.
    explicit FrameDriver(World<R>& world, const FrameOptions& options = {});

    /// Runs the ticks that are due and advances the poses. Refuses time that is negative or not finite.
    /// If a callback throws, the ticks that have not run stay due.
    FrameResult update(double seconds);

    /// Where to draw the bodies in this frame.
    RenderPoses<R>& poses() { return poses_; }
    /// Where to draw the bodies in this frame.
    const RenderPoses<R>& poses() const { return poses_; }

    /// May change the world, and put the players' inputs for the tick into `inputs`, which comes empty.
    std::function<void(std::vector<Input>& inputs)> beforeTick;
    /// Sees the tick's events.
    std::function<void()> afterTick;

private:
    World<R>* world_;
    std::uint32_t maxSteps_;
    RenderPoses<R> poses_;
    std::vector<Input> inputs_;
    /// Seconds.
    double due_ = 0;
    bool updating_ = false;
};

}  // namespace samestep
