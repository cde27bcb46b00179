#include "frames/src/tracker.hpp"

#include "support/checks.hpp"

namespace samestep {
namespace frames {
namespace {

Quat<Float> blend(const Quat<Float>& from, const Quat<Float>& to, Float part) {
    return from == to ? to : Quat<Float>::fromRotationVector(toRotationVector(to * inverse(from)) * part) * from;
}

RenderPose blend(const RenderPose& from, const RenderPose& to, Float part) {
    if (part == 1) return to;
    return {from.position + (to.position - from.position) * part, blend(from.rotation, to.rotation, part)};
}

}  // namespace

template <Number R>
Tracker<R>::Tracker(World<R>& world, const Smoothing& smoothing)
    : world_(world), tick_(world.tick()), shownTick_(tick_) {
    setSmoothing(smoothing);
    advance(0, 1.0);
    world_.attach(*this);
}

template <Number R>
void Tracker<R>::setSmoothing(const Smoothing& smoothing) {
    support::checkRange<Float>("halfLife", smoothing.halfLife, 0, 60, " s");
    support::checkRange<Float>("snapDistance", smoothing.snapDistance, 0, limits::position, " m");
    smoothing_ = smoothing;
}

template <Number R>
void Tracker<R>::follow(BodyId body, bool blends) {
    const auto [slot, generation] = body;
    if (slot >= tracks_.size()) tracks_.resize(slot + 1);
    Track& track = tracks_[slot];
    const RenderPose pose = body ? toFloat(Transform<R>{world_.position(body), world_.rotation(body)}) : RenderPose{};
    if (generation == track.generation && pose == track.current) return;
    if (undoneTick_ && !track.undone && track.generation != 0) track.undone = track.current;
    if (std::exchange(track.generation, generation) != generation || !blends) track.previous = pose;
    track.current = pose;
    if (!std::exchange(track.active, true)) active_.push_back(slot);
}

template <Number R>
void Tracker<R>::sync(bool blends) {
    const WorldChanges& changes = changes_.update(world_);
    for (const BodyId body : changes.moved) follow(body, blends);
    for (const BodyId body : changes.edited) follow(body, blends);
    tick_ = world_.tick();
}

template <Number R>
ShapeLibrary& Tracker<R>::shapes() {
    // Keys are kept so that a shape is not encoded for us again and again, but only so many.
    constexpr std::size_t mostKeys = 1024;
    if (unusedShapes_.size() > mostKeys) unusedShapes_.clear();
    return unusedShapes_;
}

template <Number R>
void Tracker<R>::commandApplied(ByteSpan /*command*/) {
    for (auto& shape : unusedShapes_) shape.second = {};
}

template <Number R>
void Tracker<R>::teleported(BodyId body) {
    // A capability may have gone on to remove it in the same step.
    if (!world_.contains(body)) return;
    follow(body, false);
    if (!undoneTick_) tracks_[body.index].correction = {};
}

template <Number R>
void Tracker<R>::stepped(std::span<const Input> /*inputs*/) {
    for (const std::uint32_t slot : active_) tracks_[slot].previous = tracks_[slot].current;
    sync(true);
    if (undoneTick_ == tick_) endRollback(smoothing_.halfLife > 0);
}

template <Number R>
void Tracker<R>::restored() {
    if (!undoneTick_ && world_.tick() < tick_) undoneTick_ = tick_;
    sync(false);
    if (undoneTick_ && tick_ >= *undoneTick_) endRollback(false);
}

template <Number R>
void Tracker<R>::replaced() {
    sync(false);
    endRollback(false);
    for (const std::uint32_t slot : active_) tracks_[slot].correction = {};
    shownTick_ = tick_;
}

template <Number R>
void Tracker<R>::endRollback(bool smooths) {
    undoneTick_.reset();
    for (const std::uint32_t slot : active_) {
        Track& track = tracks_[slot];
        if (!track.undone) continue;
        RenderPose& correction = track.correction;
        correction = {correction.position + track.undone->position - track.current.position,
                      normalized(correction.rotation * track.undone->rotation * inverse(track.current.rotation))};
        if (!smooths || length(correction.position) > smoothing_.snapDistance) correction = {};
        track.undone.reset();
    }
}

template <Number R>
void Tracker<R>::advance(double seconds, std::optional<double> given) {
    support::checkRange<Float>("seconds", seconds, 0, limits::force);
    if (given) support::checkRange<Float>("alpha", *given, 0, 1);
    sync(false);
    // The world has gone back and stayed there.
    if (undoneTick_) endRollback(false);
    alpha = given.value_or(std::clamp(alpha + seconds * world_.settings().tickRate - (tick_ - shownTick_), 0.0, 1.0));
    shownTick_ = tick_;
    ++frame;
    changed.clear();

    constexpr Float ln2 = 0.6931471805599453, unseen = 1e-5;
    const Float left = smoothing_.halfLife > 0 ? exp(-ln2 * (seconds / smoothing_.halfLife)) : 0;
    std::erase_if(active_, [&](std::uint32_t slot) {
        Track& track = tracks_[slot];
        RenderPose& correction = track.correction;
        if (correction != RenderPose{}) correction = blend({}, correction, left);
        if (track.shownGeneration != track.generation ||
            maxComponent(max(abs(correction.position), abs(correction.rotation.vector()))) < unseen)
            correction = {};
        RenderPose pose = blend(track.previous, track.current, alpha);
        if (correction != RenderPose{})
            pose = {pose.position + correction.position, correction.rotation * pose.rotation};
        if (track.shownGeneration != track.generation && track.shownGeneration != 0)
            changed.push_back({slot, track.shownGeneration});
        if (pose != track.shown || track.shownGeneration != track.generation) {
            if (track.generation != 0) changed.push_back({slot, track.generation});
            track.changedAt = frame;
        }
        track.shown = pose;
        track.shownGeneration = track.generation;
        track.active = track.previous != track.current || correction != RenderPose{};
        return !track.active;
    });
}

template <Number R>
std::optional<RenderPose> Tracker<R>::pose(BodyId body) const {
    if (body && body.index < tracks_.size() && tracks_[body.index].shownGeneration == body.generation)
        return tracks_[body.index].shown;
    if (!world_.contains(body)) return {};
    return toFloat(Transform<R>{world_.position(body), world_.rotation(body)});
}

template class Tracker<Fixed>;
template class Tracker<Float>;

}  // namespace frames

template <Number R>
RenderPoses<R>::RenderPoses(World<R>& world, const Smoothing& smoothing)
    : tracker_(std::make_unique<frames::Tracker<R>>(world, smoothing)) {}
template <Number R>
RenderPoses<R>::RenderPoses(RenderPoses&&) noexcept = default;
template <Number R>
RenderPoses<R>& RenderPoses<R>::operator=(RenderPoses&&) noexcept = default;
template <Number R>
RenderPoses<R>::~RenderPoses() = default;

template <Number R>
void RenderPoses<R>::advance(double seconds, std::optional<double> alpha) {
    tracker_->advance(seconds, alpha);
}
template <Number R>
void RenderPoses<R>::setSmoothing(const Smoothing& smoothing) {
    tracker_->setSmoothing(smoothing);
}
template <Number R>
RenderPose RenderPoses<R>::pose(BodyId body) const {
    if (const std::optional<RenderPose> found = tracker_->pose(body)) return *found;
    throw Error(ErrorCode::StaleHandle, "body", "no such body: it was removed, or never was in this world");
}
template <Number R>
std::span<const BodyId> RenderPoses<R>::changed() const {
    return tracker_->changed;
}
template <Number R>
double RenderPoses<R>::alpha() const {
    return tracker_->alpha;
}

template class RenderPoses<Fixed>;
template class RenderPoses<Float>;

}  // namespace samestep
