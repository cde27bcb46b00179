// Shapes under scale and shear.
#include "solver/src/shapes/arithmetic.hpp"
#include "solver/src/shapes/cooked.hpp"
#include "solver/src/shapes/limits.hpp"

#include <optional>

namespace samestep::solver {
namespace {

template <Number R>
class Stretch {
public:
    explicit Stretch(const Mat3<R>& matrix) : matrix_(matrix) {
        for (int i = 0; i < 3; ++i) {
            // A million takes the smallest shape to the largest.
            for (int k = 0; k < 3; ++k) {
                if (isFinite(matrix[i][k]) && matrix[i][k] >= -1'000'000 && matrix[i][k] <= 1'000'000) continue;
                throw Error(ErrorCode::InvalidArgument, "scale", "must be finite and at most 1,000,000");
            }
            factors_[i] = length(matrix[i]);
            axes_[i] = normalized(matrix[i]);
        }
        handedness_ = dot(cross(axes_.x, axes_.y), axes_.z);
        if (isZero(handedness_)) throw Error(ErrorCode::InvalidArgument, "scale", "must not be zero along any axis");
    }

    Shape<R> apply(const Geometry<R>& geometry) const {
        if (const std::optional<Vec3<R>> factors = factorsThatKeep(geometry.kind)) {
            Geometry<R> result = geometry;
            for (int i = 0; i < 3; ++i)
                result.extent[i] = limited(wideProduct(turnedExtent(geometry)[i], (*factors)[i]));
            return toShape(result);
        }
        if (geometry.kind == ShapeKind::Plane) {
            throw Error(ErrorCode::InvalidArgument, "scale",
                        "would tilt a plane or turn it over: rotate the plane instead");
        }
        if (geometry.kind == ShapeKind::Heightfield && keepsHeightfield()) return stretchHeights(*geometry.cooked);

        std::vector<Vec3<R>> points = geometry.cooked ? geometry.cooked->vertices : outlineOf(geometry);
        const Mat3<R> rows = transposed(matrix_);
        for (Vec3<R>& p : points)
            p = {limited(wideDot(rows.x, p)), limited(wideDot(rows.y, p)), limited(wideDot(rows.z, p))};
        if (geometry.kind <= ShapeKind::Hull) return CookedShape<R>::hull(points);
        std::vector<Triangle> triangles = geometry.cooked->triangles;
        if (handedness_ < 0) {
            for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
        }
        return CookedShape<R>::mesh(points, triangles, geometry.cooked->materials);
    }

private:
    /// A rotation read from a file in single precision is out by a few ten-millionths.
    static bool isZero(R value) { return abs(value) < R(0x1p-18); }
    static bool isSame(R a, R b) { return abs(a - b) <= timesPowerOfTwo(a, -18); }
    /// A length that cannot wrap round, but that is still refused if it was too great.
    static R limited(Wide<R> length) {
        return narrow(std::clamp(length, widen(R(-100'000'000)), widen(R(100'000'000))));
    }

    bool liesAlong(int column, int axis) const {
        return isZero(axes_[column][(axis + 1) % 3]) && isZero(axes_[column][(axis + 2) % 3]);
    }
    int axisOf(int column) const { return largestAxis(abs(axes_[column])); }
    /// Whether circles about Y stay circles.
    bool isRound() const {
        return isSame(factors_.x, factors_.z) && isZero(dot(axes_.x, axes_.z)) && isZero(dot(axes_.x, axes_.y)) &&
               isZero(dot(axes_.y, axes_.z));
    }
    bool keepsHeightfield() const {
        return isRound() && liesAlong(0, 0) && liesAlong(2, 2) && axes_.x.x > 0 && axes_.y.y > 0 && axes_.z.z > 0;
    }

    /// A box's sides may change places.
    Vec3<R> byNewAxis(const Vec3<R>& values) const {
        Vec3<R> result;
        for (int i = 0; i < 3; ++i) result[axisOf(i)] = values[i];
        return result;
    }
    Vec3<R> turnedExtent(const Geometry<R>& geometry) const {
        return geometry.kind == ShapeKind::Box ? byNewAxis(geometry.extent) : geometry.extent;
    }

    /// The factors for the extent of a primitive that stays one.
    std::optional<Vec3<R>> factorsThatKeep(ShapeKind kind) const {
        const bool uniform = isRound() && isSame(factors_.x, factors_.y);
        bool keeps = false;
        switch (kind) {
            case ShapeKind::Sphere: keeps = uniform; break;
            case ShapeKind::Capsule: keeps = uniform && liesAlong(1, 1); break;
            case ShapeKind::Cylinder: keeps = isRound() && liesAlong(1, 1); break;
            case ShapeKind::Plane: keeps = isZero(axes_.x.y) && isZero(axes_.z.y) && axes_.y.y > 0; break;
            case ShapeKind::Box:
                if (liesAlong(0, axisOf(0)) && liesAlong(1, axisOf(1)) && liesAlong(2, axisOf(2)))
                    return byNewAxis(factors_);
                break;
            default: break;
        }
        return keeps ? std::optional(factors_) : std::nullopt;
    }

    Shape<R> stretchHeights(const Cooked<R>& field) const {
        std::vector<R> heights;
        heights.reserve(field.vertices.size());
        for (const Vec3<R>& vertex : field.vertices) heights.push_back(limited(wideProduct(vertex.y, factors_.y)));
        return CookedShape<R>::heightfield(heights, field.columns, limited(wideProduct(field.spacing, factors_.x)),
                                           field.cellMaterials);
    }

    /// Points on a primitive, among them those that reach farthest along each axis.
    static std::vector<Vec3<R>> outlineOf(const Geometry<R>& geometry) {
        const Vec3<R>& extent = geometry.extent;
        std::vector<Vec3<R>> points;
        const auto addRings = [&](R radius, R height, int count) {
            for (int i = 0; i < count; ++i) {
                const R angle = pi<R> * (2 * i) / count, x = cos(angle) * radius, z = sin(angle) * radius;
                points.insert(points.end(), {{x, height, z}, {x, -height, z}});
            }
        };
        if (geometry.kind == ShapeKind::Box) {
            for (int i = 0; i < 8; ++i)
                points.push_back(scaled(extent, {i % 2 * 2 - 1, i / 2 % 2 * 2 - 1, i / 4 * 2 - 1}));
        } else if (geometry.kind == ShapeKind::Cylinder) {
            addRings(extent.x, extent.y, 32);
        } else {
            const R shaft = geometry.kind == ShapeKind::Capsule ? extent.y : R{};
            for (int ring = 0; ring < 4; ++ring) {
                const R latitude = pi<R> * ring / 8;
                addRings(cos(latitude) * extent.x, shaft + sin(latitude) * extent.x, 16);
            }
            addRings(0, shaft + extent.x, 1);
        }
        return points;
    }

    Mat3<R> matrix_;
    /// The directions and lengths of its columns.
    Mat3<R> axes_;
    Vec3<R> factors_;
    R handedness_;
};

}  // namespace

template <Number R>
Shape<R> stretched(const Shape<R>& shape, const Mat3<R>& stretch) {
    if (stretch == Mat3<R>{}) return shape;
    return Stretch<R>(stretch).apply(toGeometry(shape));
}

template Shape<Fixed> stretched(const Shape<Fixed>&, const Mat3<Fixed>&);
template Shape<Float> stretched(const Shape<Float>&, const Mat3<Float>&);

}  // namespace samestep::solver
