#include "solver/src/shapes/immersion.hpp"

#include "math/src/lanes/word.hpp"
#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooked.hpp"

namespace samestep::solver {
namespace {

/// Sums the tetrahedra between a closed surface and a point of the water's plane, which need no lid there.
template <Number R>
class Hold {
public:
    /// The shape is brought to a size of about 1, where Fixed has the bits for a fourth power.
    Hold(const Vec3<R>& up, R level, R size)
        : exponent_(-floorLog2(size)), up_(up), apex_(timesPowerOfTwo(up * level, exponent_)) {}

    void add(const Vec3<R>& first, const Vec3<R>& second, const Vec3<R>& third) {
        const std::array corners{fromApex(first), fromApex(second), fromApex(third)};
        const std::array heights{dot(corners[0], up_), dot(corners[1], up_), dot(corners[2], up_)};
        whole_ += dot(corners[0], cross(corners[1], corners[2]));
        std::array<Vec3<R>, 4> wet;
        std::size_t count = 0;
        for (std::size_t i = 2, j = 0; j < 3; i = j++) {
            if ((heights[i] < 0) != (heights[j] < 0))
                wet[count++] = corners[i] + (corners[j] - corners[i]) * (heights[i] / (heights[i] - heights[j]));
            if (heights[j] < 0) wet[count++] = corners[j];
        }
        for (std::size_t i = 2; i < count; ++i) {
            const R volume = dot(wet[0], cross(wet[i - 1], wet[i]));
            under_ += volume;
            moment_ += (wet[0] + wet[i - 1] + wet[i]) * volume;
        }
    }
    void add(const Vec3<R>& first, const Vec3<R>& second, const Vec3<R>& third, const Vec3<R>& fourth) {
        add(first, second, third);
        add(first, third, fourth);
    }

    void finish(Immersion<R>& immersion) const {
        if (under_ < R(1e-7) || whole_ <= 0) return;
        immersion.share = min(under_ / whole_, 1);
        immersion.center = timesPowerOfTwo(apex_ + moment_ / (under_ * 4), -exponent_);
    }

private:
    Vec3<R> fromApex(const Vec3<R>& point) const { return timesPowerOfTwo(point, exponent_) - apex_; }

    int exponent_;
    Vec3<R> up_, apex_, moment_;
    R whole_, under_;
};

template <Number R>
void addBox(Hold<R>& hold, const Vec3<R>& extent) {
    for (int axis = 0; axis < 3; ++axis) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        const Vec3<R> out = alongAxis(axis, extent[axis]), u = alongAxis(next, extent[next]),
                      v = alongAxis(last, extent[last]);
        hold.add(out - u - v, out + u - v, out + u + v, out - u + v);
        hold.add(-out - u - v, -out - u + v, -out + u + v, -out + u - v);
    }
}

/// Turns an outline of radii and heights, from pole to pole, about Y. The polygon that stands for a circle has a
/// corner straight up, so a log has no side that it would rather float on.
template <Number R>
void addLathed(Hold<R>& hold, std::span<const std::array<R, 2>> outline, const Vec3<R>& up) {
    constexpr int sides = 12;
    // A twelfth of a turn, and the radius at which the polygon has the circle's area.
    constexpr R cosine = R(0.8660254037844386), sine = R(0.5), widening = R(1.0233267079464885);
    const Vec3<R> start = unit(Vec3<R>{up.x, 0, up.z}, {1, 0, 0}) * widening;
    Vec3<R> from = start;
    for (int side = 1; side <= sides; ++side) {
        const Vec3<R> to =
            side == sides ? start : Vec3<R>{from.x * cosine + from.z * sine, 0, from.z * cosine - from.x * sine};
        const auto at = [&](const Vec3<R>& spoke, std::size_t i) {
            return spoke * outline[i][0] + Vec3<R>{0, outline[i][1], 0};
        };
        for (std::size_t i = 1; i < outline.size(); ++i)
            hold.add(at(from, i - 1), at(to, i - 1), at(to, i), at(from, i));
        from = to;
    }
}

template <Number R>
void addSurface(Hold<R>& hold, const Geometry<R>& geometry, const Vec3<R>& up) {
    using Ring = std::array<R, 2>;
    const R radius = geometry.extent.x, top = geometry.extent.y;
    if (geometry.kind == ShapeKind::Box) return addBox(hold, geometry.extent);
    if (geometry.kind == ShapeKind::Cylinder) {
        const std::array<Ring, 4> outline{{{0, -top}, {radius, -top}, {radius, top}, {0, top}}};
        return addLathed<R>(hold, outline, up);
    }
    if (geometry.kind == ShapeKind::Capsule) {
        // Half-way up a cap, and far enough out for the cap to keep its volume.
        const R shoulder = radius * R(0.793);
        const std::array<Ring, 6> outline{{{0, -top - radius},
                                           {shoulder, -top - shoulder},
                                           {radius, -top},
                                           {radius, top},
                                           {shoulder, top + shoulder},
                                           {0, top + radius}}};
        return addLathed<R>(hold, outline, up);
    }
    const std::vector<Vec3<R>>& vertices = geometry.cooked->vertices;
    for (const Triangle& triangle : geometry.cooked->triangles)
        hold.add(vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]]);
}

}  // namespace

template <Number R>
R frontalArea(const Geometry<R>& geometry, const Vec3<R>& direction) {
    const Vec3<R>& extent = geometry.extent;
    const auto disc = [&] { return pi<R> * extent.x * extent.x; };
    const auto side = [&] { return extent.x * extent.y * 4 * length(Vec3<R>{direction.x, 0, direction.z}); };
    switch (geometry.kind) {
        case ShapeKind::Sphere: return disc();
        case ShapeKind::Capsule: return disc() + side();
        case ShapeKind::Cylinder: return disc() * abs(direction.y) + side();
        case ShapeKind::Box:
            return dot(abs(direction), {extent.y * extent.z, extent.z * extent.x, extent.x * extent.y}) * 4;
        default: break;
    }
    // The faces cover the shadow twice, and a cross product is twice a triangle.
    R sum = 0;
    for (const Triangle& triangle : geometry.cooked->triangles) {
        const Vec3<R>* at = geometry.cooked->vertices.data();
        sum += abs(dot(cross(at[triangle[1]] - at[triangle[0]], at[triangle[2]] - at[triangle[0]]), direction));
    }
    return timesPowerOfTwo(sum, -2);
}

template <Number R>
Immersion<R> immersionOf(const Geometry<R>& geometry, const Vec3<R>& up, R level) {
    const ShapeMass<R> mass = shapeMassOf(geometry);
    const R reach = reachFrom(geometry, {});
    Immersion<R> immersion{mass.volume, level >= reach ? 1 : 0, mass.center};
    if (abs(level) >= reach) return immersion;
    if (geometry.kind == ShapeKind::Sphere) {
        // A cap of height h radii is h²(3 - h) / 4 of the ball, with its centre 3(2 - h)² / (4(3 - h)) radii down.
        const R height = 1 + level / geometry.extent.x;
        immersion.share = timesPowerOfTwo(height * height * (3 - height), -2);
        immersion.center = up * -(geometry.extent.x * R(0.75) * (2 - height) * (2 - height) / (3 - height));
        return immersion;
    }
    Hold<R> hold(up, level, reach);
    addSurface(hold, geometry, up);
    hold.finish(immersion);
    return immersion;
}

#define SAMESTEP_INSTANTIATE(R)                                 \
    template R frontalArea(const Geometry<R>&, const Vec3<R>&); \
    template Immersion<R> immersionOf(const Geometry<R>&, const Vec3<R>&, R);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
