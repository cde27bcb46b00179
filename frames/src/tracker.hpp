// The poses of a world's bodies in its last two ticks, and what is left to show of rollbacks' corrections.
#pragma once

#include <samestep/render_poses.hpp>

#include "support/to_float.hpp"

namespace samestep::frames {

template <Number R>
class Tracker final : public Observer {
public:
    Tracker(World<R>& world, const Smoothing& smoothing);
    ~Tracker() override { world_.detach(*this); }
    Tracker(const Tracker&) = delete;
    Tracker& operator=(const Tracker&) = delete;

    void setSmoothing(const Smoothing& smoothing);
    void advance(double seconds, std::optional<double> given);
    /// Nothing for a body that is gone.
    std::optional<RenderPose> pose(BodyId body) const;
    /// Whether the body may look different than it did in `frame`.
    bool changedSince(BodyId body, std::uint64_t since) const {
        return body.index >= tracks_.size() || tracks_[body.index].changedAt > since;
    }

    std::uint64_t frame = 1;
    double alpha = 1;
    std::vector<BodyId> changed;

private:
    struct Track {
        /// Those of the body that the last tick and the last frame had here. Zero is none.
        std::uint32_t generation = 0, shownGeneration = 0;
        RenderPose previous, current, shown;
        /// Is added to the pose, and fades.
        RenderPose correction;
        /// Where it was before the rollback that is under way.
        std::optional<RenderPose> undone;
        std::uint64_t changedAt = 0;
        bool active = false;
    };

    ShapeLibrary& shapes() override;
    void commandApplied(ByteSpan command) override;
    void teleported(BodyId body) override;
    void stepped(std::span<const Input> inputs) override;
    void restored() override;
    void replaced() override;
    void confirmed(Tick /*tick*/) override {}

    void sync(bool blends);
    /// A generation of zero stands for a slot that is empty now.
    void follow(BodyId body, bool blends);
    void endRollback(bool smooths);

    World<R>& world_;
    Smoothing smoothing_;
    std::vector<Track> tracks_;
    /// The slots that are moving, fading or yet to be shown.
    std::vector<std::uint32_t> active_;
    ChangeTracker<R> changes_;
    Tick tick_, shownTick_;
    /// The tick that the rollback under way has come from.
    std::optional<Tick> undoneTick_;
    ShapeLibrary unusedShapes_;
};

}  // namespace samestep::frames
