#include "frames/src/tracker.hpp"
#include "support/checks.hpp"

namespace samestep {
namespace {

constexpr std::size_t matrixFloats = 16;

Mat3<Float> diagonal(const Vec3<Float>& scale) { return {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}; }

}  // namespace

template <Number R>
std::uint32_t MatrixBatch<R>::add(BodyId body, const Vec3<Float>& scale) {
    items_.push_back({body, diagonal(scale)});
    return size() - 1;
}

template <Number R>
std::uint32_t MatrixBatch<R>::addInstances(std::span<const BodyId> bodies, const Vec3<R>& scale,
                                           std::span<const Instance<R>> instances) {
    if (bodies.size() != instances.size()) support::refuse("instances", "there has to be one for each body");
    const std::uint32_t first = size();
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        // The definition's scale acts along its own axes, which the instance is turned against.
        const Mat3<Float> axes = toMatrix(normalized(toFloat(instances[i].rotation)));
        const Mat3<Float> outer = transposeTimes(axes, diagonal(toFloat(scale)) * axes);
        items_.push_back({bodies[i], outer * diagonal(toFloat(instances[i].scale))});
    }
    return first;
}

template <Number R>
void MatrixBatch<R>::clear() {
    items_.clear();
    writtenCount_ = 0;
}

template <Number R>
void MatrixBatch<R>::setCarrier(const Carrier& carrier) {
    if (carrier == carrier_) return;
    support::checkComponents<Float>("position", carrier.position, limits::force, " m");
    for (int axis = 0; axis < 3; ++axis)
        support::checkRange<Float>("scale", abs(carrier.scale[axis]), 1e-9, limits::force, " in size");
    const Mat3<Float> axes = toMatrix(support::checkRotation("rotation", carrier.rotation));
    toCarrier_ = diagonal({1 / carrier.scale.x, 1 / carrier.scale.y, 1 / carrier.scale.z}) * transposed(axes);
    carrier_ = carrier;
    writtenCount_ = 0;
}

template <Number R>
void MatrixBatch<R>::writeOne(std::uint32_t place, std::span<float> buffer) const {
    float* out = &buffer[place * matrixFloats];
    const auto put = [&](const Vec3<Float>& column, float last) {
        for (int row = 0; row < 3; ++row) *out++ = static_cast<float>(column[row].toDouble());
        *out++ = last;
    };
    const std::optional<RenderPose> pose = tracker_->pose(items_[place].body);
    const Mat3<Float> linear = pose ? toCarrier_ * toMatrix(pose->rotation) * items_[place].stretch : diagonal({});
    for (int column = 0; column < 3; ++column) put(linear[column], 0);
    put(pose ? toCarrier_ * (pose->position - carrier_.position) : Vec3<Float>{}, 1);
}

template <Number R>
MatrixRange MatrixBatch<R>::write(std::span<float> buffer) {
    if (buffer.size() < size() * matrixFloats)
        support::refuse("buffer", "has " + std::to_string(buffer.size()) + " floats, but needs " +
                                      std::to_string(size() * matrixFloats));
    if (buffer.data() != written_) writtenCount_ = 0;
    MatrixRange range;
    for (std::uint32_t place = 0; place < size(); ++place) {
        if (place < writtenCount_ && !tracker_->changedSince(items_[place].body, writtenFrame_)) continue;
        writeOne(place, buffer);
        if (range.count == 0) range.first = place;
        range.count = place + 1 - range.first;
    }
    written_ = buffer.data();
    writtenCount_ = size();
    writtenFrame_ = tracker_->frame;
    return range;
}

template <Number R>
MatrixRange MatrixBatch<R>::writeAll(std::span<float> buffer) {
    writtenCount_ = 0;
    return write(buffer);
}

template class MatrixBatch<Fixed>;
template class MatrixBatch<Float>;

}  // namespace samestep
