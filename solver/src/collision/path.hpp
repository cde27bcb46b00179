// What rays and casts share: getting near the target first, and walking a mesh's tree along a line.
#pragma once

#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooked.hpp"

#include <optional>

namespace samestep::solver {

/// At least the distance from a bounded shape's origin to any part of it.
template <Number R>
R roughReachOf(const Geometry<R>& geometry) {
    const Cooked<R>* cooked = geometry.cooked;
    const Vec3<R> extent = cooked ? max(-cooked->bounds.lower, cooked->bounds.upper) : geometry.extent;
    return extent.x + extent.y + extent.z;
}

/// The part of a line that is near a target, in the target's frame. Skipping the rest keeps a far start from costing
/// precision, and all coordinates within some tens of kilometres.
template <Number R>
struct Path {
    Vec3<R> origin, direction;
    R length, skipped;

    /// Nothing if the line does not come within `reach` of the pose's position.
    static std::optional<Path> toward(const Pose<R>& pose, R reach, const Vec3<R>& from, const Vec3<R>& along,
                                      R maxDistance) {
        const R ahead = dot(pose.position - from, along), skipped = max(ahead - reach - 1, 0);
        if (skipped > maxDistance || ahead < -reach) return std::nullopt;
        const Vec3<R> offset = from - pose.position;
        if (squared(offset + along * ahead) > squared(reach + R(0.01))) return std::nullopt;
        return Path{transposeTimes(pose.axes, offset + along * skipped), transposeTimes(pose.axes, along),
                    min(maxDistance, ahead + reach + 1) - skipped, skipped};
    }
};

/// A box that moves along a path, in whole numbers. It errs only toward meeting a node.
class GridSweep {
public:
    template <Number R>
    GridSweep(const Path<R>& path, const Vec3<R>& extent) {
        for (int axis = 0; axis < 3; ++axis) {
            // Along an axis on which the path barely moves, it is given a least speed, and room for the difference.
            constexpr R slowest = R(0x1p-15);
            const R speed = abs(path.direction[axis]), room = speed < slowest ? path.length * slowest * 2 : R{};
            const std::int64_t pace = toSteps(1 / max(speed, slowest), paceBits),
                               origin = toSteps(path.origin[axis], GridBox::bits);
            const std::int64_t pad = toSteps(extent[axis] + room, GridBox::bits) + 3;
            slabs_[static_cast<std::size_t>(axis)] = {origin + pad, origin - pad,
                                                      path.direction[axis] < 0 ? -pace : pace};
        }
    }

    template <Number R>
    static std::int64_t toTime(R distance) {
        return toSteps(distance, GridBox::bits + paceBits) + 1;
    }

    /// When the box first meets `box`; past `end` if it does not by then.
    std::int64_t entry(const GridBox& box, std::int64_t end) const {
        std::int64_t enter = 0, leave = end;
        for (std::size_t i = 0; i < 3; ++i) {
            const std::int64_t low = (box.lower[i] - slabs_[i].upper) * slabs_[i].pace;
            const std::int64_t high = (box.upper[i] - slabs_[i].lower) * slabs_[i].pace;
            enter = std::max(enter, std::min(low, high));
            leave = std::min(leave, std::max(low, high));
        }
        enter -= enter >> (paceBits - 2);
        return enter <= leave ? enter : end + 1;
    }

private:
    static constexpr int paceBits = 14;

    struct Slab {
        std::int64_t upper, lower, pace;
    };
    std::array<Slab, 3> slabs_{};
};

/// Calls `visit(triangle)`, roughly from near to far, for those that a box of half size `extent` may meet on `path`.
/// `visit` returns how much of the path is still of interest.
template <Number R, class Visit>
void walkAlong(const TriangleTree& tree, const Path<R>& path, const Vec3<R>& extent, Visit visit) {
    struct Pending {
        std::int64_t entry;
        std::uint32_t node;
    };
    // A short path stays in one branch for most of the way down, and its bounds are cheaper to test than its line.
    constexpr R slack = R(0x1p-5);
    const Vec3<R> last = path.origin + path.direction * path.length, pad = extent + Vec3<R>{slack, slack, slack};
    const std::uint32_t start =
        tree.deepestFor(GridBox::around(Bounds<R>{min(path.origin, last) - pad, max(path.origin, last) + pad}));
    const GridSweep sweep(path, extent);
    std::int64_t end = GridSweep::toTime(path.length);
    std::array<Pending, TriangleTree::maxDepth> pending;
    std::size_t size = 0;
    for (pending[size++] = {sweep.entry(tree[start].box, end), start}; size > 0;) {
        const Pending next = pending[--size];
        if (next.entry > end) continue;
        const TriangleTree::Node& node = tree[next.node];
        for (std::uint32_t i = 0; i < node.count; ++i) end = GridSweep::toTime<R>(visit(node.first + i));
        if (node.count != 0) continue;
        const Pending first{sweep.entry(tree[node.first].box, end), node.first};
        const Pending second{sweep.entry(tree[node.first + 1].box, end), node.first + 1};
        pending[size++] = first.entry <= second.entry ? second : first;
        pending[size++] = first.entry <= second.entry ? first : second;
    }
}

}  // namespace samestep::solver
