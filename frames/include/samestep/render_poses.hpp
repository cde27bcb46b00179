// Where to draw bodies between ticks. Nothing here reaches the simulation, so it is all in `Float` on either path.
#pragma once

#include <samestep/world.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace samestep {

namespace frames {
template <Number R>
class Tracker;
}

/// Where to draw a body.
using RenderPose = Transform<Float>;

/// How the jump that a rollback would show is spread over the next frames.
struct Smoothing {
    /// Seconds in which half of a correction is made good. Zero shows it at once.
    double halfLife = 0.05;
    /// A longer correction, in metres, is shown at once.
    double snapDistance = 2;
};

/// Watches a world, whoever steps it, and blends its last two ticks. A teleport is not blended. The world must stay
/// where it is until this is destroyed.
template <Number R>
class RenderPoses {
public:
    /// Starts to watch `world`.
    explicit RenderPoses(World<R>& world, const Smoothing& smoothing = {});
    /// Takes over the watching of the other's world.
    RenderPoses(RenderPoses&&) noexcept;
    /// Takes over the watching of the other's world.
    RenderPoses& operator=(RenderPoses&&) noexcept;
    ~RenderPoses();

    /// Call it once a frame, after the frame's ticks. `alpha` runs from 0, the tick before last, to 1, the last.
    /// Without it, as beside a `Match`, it is worked out from `seconds` and the ticks that have come.
    void advance(double seconds, std::optional<double> alpha = {});
    /// Changes how rollbacks are smoothed.
    void setSmoothing(const Smoothing& smoothing);

    /// Of the body's origin, as of the last `advance`. A body that is newer than that is where the world has it.
    RenderPose pose(BodyId body) const;
    /// The bodies that the last `advance` moved, or saw come or go, in no particular order.
    std::span<const BodyId> changed() const;
    /// The one that the last `advance` used.
    double alpha() const;

private:
    template <Number>
    friend class MatrixBatch;
    std::unique_ptr<frames::Tracker<R>> tracker_;
};

/// The node that holds a batch's meshes in the game's scene. Matrices are relative to it.
struct Carrier {
    /// In the world.
    Vec3<Float> position;
    /// From its own frame to the world's.
    Quat<Float> rotation;
    /// It may be unequal or mirror.
    Vec3<Float> scale{1, 1, 1};

    /// Compares every member.
    friend bool operator==(const Carrier&, const Carrier&) = default;
};

/// In matrices, not floats.
struct MatrixRange {
    /// The first place, and how many follow from there.
    std::uint32_t first = 0, count = 0;

    /// Compares every member.
    friend bool operator==(const MatrixRange&, const MatrixRange&) = default;
};

/// A list of bodies whose render poses go into one buffer, as 16 floats each, column by column.
/// The poses must outlive it.
template <Number R>
class MatrixBatch {
public:
    /// Starts empty.
    explicit MatrixBatch(const RenderPoses<R>& poses) : tracker_(poses.tracker_.get()) {}

    /// Returns the place of its matrix. `scale` is the mesh's, since the world has worked its own into the colliders.
    std::uint32_t add(BodyId body, const Vec3<Float>& scale = {1, 1, 1});
    /// Takes what `World::addInstances` returned, its definition's scale and its instances. Returns the first place.
    std::uint32_t addInstances(std::span<const BodyId> bodies, const Vec3<R>& scale,
                               std::span<const Instance<R>> instances);
    /// Forgets all bodies, so that places start again from 0.
    void clear();
    /// How many matrices it has.
    std::uint32_t size() const { return static_cast<std::uint32_t>(items_.size()); }

    /// Makes the matrices relative to a node.
    void setCarrier(const Carrier& carrier);
    /// A carrier that is only a point. Keep it near the camera, and floats lose nothing however far out that is.
    void setOrigin(const Vec3<Float>& origin) { setCarrier({.position = origin}); }

    /// Writes the matrices that have changed since the last call, or all if that had another buffer, and returns the
    /// range to upload. A body that is gone gets a scale of zero.
    MatrixRange write(std::span<float> buffer);
    /// For a buffer that has lost its content.
    MatrixRange writeAll(std::span<float> buffer);

private:
    struct Item {
        BodyId body;
        Mat3<Float> stretch;
    };

    void writeOne(std::uint32_t place, std::span<float> buffer) const;

    const frames::Tracker<R>* tracker_;
    std::vector<Item> items_;

    Carrier carrier_;
    Mat3<Float> toCarrier_;
    const float* written_ = nullptr;
    std::uint32_t writtenCount_ = 0;
    std::uint64_t writtenFrame_ = 0;
};

}  // namespace samestep
