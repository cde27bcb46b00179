#include "tests/solver/reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace samestep::solver::reference {
namespace {

constexpr double huge = 1e30;

Vector nearestOnSegment(const Vector& from, const Vector& to, const Vector& point) {
    const Vector edge = to - from;
    return edge == Vector{} ? from : from + edge * clamp(dot(point - from, edge) / dot(edge, edge), 0, 1);
}

double distanceToTriangle(const Vector& a, const Vector& b, const Vector& c, const Vector& point) {
    const Vector normal = normalized(cross(b - a, c - a));
    Float nearest = huge;
    bool over = true;
    for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
        nearest = min(nearest, length(point - nearestOnSegment(from, to, point)));
        over = over && dot(cross(to - from, point - from), normal) >= 0;
    }
    return (over ? abs(dot(point - a, normal)) : nearest).toDouble();
}

double distanceToBox(const Vector& beyond) {
    return (length(max(beyond, {})) + min(maxComponent(beyond), 0)).toDouble();
}

/// The corners, edges and face normals of a shape's core, in world space. A cylinder's are only samples.
struct Skeleton {
    explicit Skeleton(const Solid& solid) {
        const Pose<Float>& pose = solid.pose;
        const auto at = [&](const Vector& local) { return pose.position + pose.axes * local; };
        const auto prism = [&](const std::vector<Vector>& ring) {
            const Vector up{0, solid.kind == ShapeKind::Sphere ? 0 : solid.extent.y, 0};
            for (std::size_t i = 0; i < ring.size(); ++i) {
                const Vector &from = ring[i], &to = ring[(i + 1) % ring.size()];
                corners.insert(corners.end(), {at(from + up), at(from - up)});
                edges.insert(
                    edges.end(),
                    {{at(from + up), at(from - up)}, {at(from + up), at(to + up)}, {at(from - up), at(to - up)}});
            }
            normals = {pose.axes.x, pose.axes.y, pose.axes.z};
        };
        const Float x = solid.extent.x, z = solid.extent.z;
        if (solid.kind <= ShapeKind::Capsule) prism({{}});
        if (solid.kind == ShapeKind::Box) prism({{x, 0, z}, {-x, 0, z}, {-x, 0, -z}, {x, 0, -z}});
        if (solid.kind == ShapeKind::Cylinder) prism({{x, 0, 0}, {0, 0, z}, {-x, 0, 0}, {0, 0, -z}});
        for (const Vector& vertex : solid.vertices) corners.push_back(at(vertex));
        for (const Triangle& t : solid.triangles) {
            normals.push_back(cross(corners[t[1]] - corners[t[0]], corners[t[2]] - corners[t[0]]));
            for (std::size_t i = 0; i < 3; ++i) {
                if (solid.kind == ShapeKind::Mesh || t[i] < t[(i + 1) % 3])
                    edges.emplace_back(corners[t[i]], corners[t[(i + 1) % 3]]);
            }
        }
    }

    std::vector<Vector> corners, normals;
    std::vector<std::pair<Vector, Vector>> edges;
};

}  // namespace

const unsigned effort = [] {
    const char* text = std::getenv("SAMESTEP_TEST_EFFORT");
    return text ? static_cast<unsigned>(std::strtoul(text, nullptr, 10)) : 40;
}();

double Solid::size() const {
    Float largest = maxComponent(extent);
    for (const Vector& vertex : vertices) largest = max(largest, length(vertex));
    return 2 * largest.toDouble();
}

double Solid::reach(const Vector& direction) const {
    const Vector d = transposeTimes(pose.axes, direction);
    Float own = -huge;
    switch (kind) {
        case ShapeKind::Sphere: own = extent.x; break;
        case ShapeKind::Capsule: own = extent.x + abs(d.y) * extent.y; break;
        case ShapeKind::Box: own = dot(abs(d), extent); break;
        case ShapeKind::Cylinder: own = sqrt(d.x * d.x + d.z * d.z) * extent.x + abs(d.y) * extent.y; break;
        default:
            for (const Vector& vertex : vertices) own = max(own, dot(vertex, d));
    }
    return (own + dot(pose.position, direction)).toDouble();
}

double Solid::distanceTo(const Vector& point) const {
    const Vector p = transposeTimes(pose.axes, point - pose.position);
    switch (kind) {
        case ShapeKind::Sphere: return (length(p) - extent.x).toDouble();
        case ShapeKind::Capsule: return (length(Vector{p.x, max(abs(p.y) - extent.y, 0), p.z}) - extent.x).toDouble();
        case ShapeKind::Box: return distanceToBox(abs(p) - extent);
        case ShapeKind::Cylinder:
            return distanceToBox({sqrt(p.x * p.x + p.z * p.z) - extent.x, abs(p.y) - extent.y, -huge});
        case ShapeKind::Plane: return p.y.toDouble();
        default: break;
    }
    double nearest = huge;
    bool inside = kind == ShapeKind::Hull;
    for (const Triangle& t : triangles) {
        const Vector &a = vertices[t[0]], &b = vertices[t[1]], &c = vertices[t[2]];
        nearest = std::min(nearest, distanceToTriangle(a, b, c, p));
        inside = inside && dot(cross(b - a, c - a), p - a) < 0;
    }
    return inside ? -nearest : nearest;
}

std::vector<Solid> Solid::facets() const {
    std::vector<Solid> result;
    for (const Triangle& t : triangles) {
        result.push_back({ShapeKind::Mesh, {}, {vertices[t[0]], vertices[t[1]], vertices[t[2]]}, {{0, 1, 2}}, pose});
    }
    return result;
}

double gapAlong(const Solid& a, const Solid& b, const Vector& normal) { return -a.reach(normal) - b.reach(-normal); }

Gap gapBetween(const Solid& a, const Solid& b) {
    if (b.kind == ShapeKind::Plane) {
        return {-b.pose.axes.y, -a.reach(-b.pose.axes.y) - dot(b.pose.position, b.pose.axes.y).toDouble()};
    }
    Gap best{{}, -huge};
    const auto consider = [&](const Vector& axis) {
        if (dot(axis, axis) < 1e-40) return;
        const Vector normal = axis * (1 / length(axis));
        for (const Vector& signedNormal : {normal, -normal}) {
            if (const double gap = gapAlong(a, b, signedNormal); gap > best.separation) best = {signedNormal, gap};
        }
    };
    const Skeleton first(a), second(b);
    for (const auto& [one, other] : {std::pair{&first, &second}, {&second, &first}}) {
        for (const Vector& normal : one->normals) consider(normal);
        for (const auto& [from, to] : one->edges) {
            for (const Vector& corner : other->corners) consider(corner - nearestOnSegment(from, to, corner));
        }
    }
    for (const auto& edge : first.edges) {
        for (const auto& [from, to] : second.edges) consider(cross(edge.second - edge.first, to - from));
    }
    if (a.kind != ShapeKind::Cylinder && b.kind != ShapeKind::Cylinder) return best;
    // The best normal often lies on a ridge, at right angles to some edge, where a random step would never improve.
    Random random{1};
    for (double step = 2; step > 1e-6; step *= 0.98) {
        const Vector axis = best.normal + randomDirection(random) * Float(step);
        consider(axis);
        for (const Skeleton* skeleton : {&first, &second}) {
            for (const auto& [from, to] : skeleton->edges) {
                if (abs(dot(to - from, axis)) < step * length(to - from))
                    consider(cross(cross(to - from, axis), to - from));
            }
        }
    }
    return best;
}

void moveTo(double separation, const Solid& a, Solid& b) {
    const Gap gap = gapBetween(a, b);
    b.pose.position += gap.normal * Float(separation - gap.separation);
}

double between(Random& random, double low, double high) { return random.uniform<Float>(low, high).toDouble(); }

double randomSize(Random& random, double low, double high) { return low * std::pow(high / low, between(random, 0, 1)); }

Vector randomDirection(Random& random) {
    return normalized(Vector{between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)});
}

Mat3<Float> randomAxes(Random& random) {
    if (random.below(3) != 0) {
        const Vector axis = randomDirection(random);
        return toMatrix(Quat<Float>::fromAxisAngle(axis, between(random, 0, 6.3)));
    }
    const int first = random.between(0, 2), second = (first + random.between(1, 2)) % 3;
    Mat3<Float> axes{{}, {}, {}};
    axes.x[first] = random.below(2) != 0 ? 1 : -1;
    axes.y[second] = random.below(2) != 0 ? 1 : -1;
    axes.z = cross(axes.x, axes.y);
    return axes;
}

Solid box(const Vector& size, const Vector& position) { return {ShapeKind::Box, half(size), {}, {}, {position}}; }

Solid round(ShapeKind kind, double radius, double height, const Vector& position) {
    return {kind, {radius, kind == ShapeKind::Sphere ? radius : height / 2, radius}, {}, {}, {position}};
}

Solid hull(const std::vector<Vector>& points) {
    const auto cooked = CookedShape<Float>::hull(points);
    return {ShapeKind::Hull,
            {},
            {cooked.vertices().begin(), cooked.vertices().end()},
            {cooked.triangles().begin(), cooked.triangles().end()}};
}

Solid randomSolid(Random& random, ShapeKind kind, double size) {
    const auto side = [&] { return std::max(0.01, size * between(random, 0.2, 1)); };
    const Vector sides{side(), side(), side()};
    Solid solid = kind == ShapeKind::Box ? box(sides) : round(kind, sides.x.toDouble() / 2, sides.y.toDouble());
    if (kind == ShapeKind::Hull) {
        std::vector<Vector> points{{half(sides.x), 0, 0}, {-half(sides.x), 0, 0}};
        for (int i = 0; i < 8; ++i) points.push_back(scaled(randomDirection(random), half(sides)));
        solid = hull(points);
    }
    solid.pose.axes = randomAxes(random);
    return solid;
}

Solid terrain(int cells, double spacing, double (*height)(double, double)) {
    Solid solid{ShapeKind::Mesh};
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            const double x = (column - cells / 2.0) * spacing, z = (row - cells / 2.0) * spacing;
            const auto i = static_cast<std::uint32_t>(solid.vertices.size()),
                       next = i + static_cast<std::uint32_t>(cells) + 1;
            solid.vertices.push_back({x, height(x, z), z});
            if (row < cells && column < cells)
                solid.triangles.insert(solid.triangles.end(), {{i, next, i + 1}, {i + 1, next, next + 1}});
        }
    }
    return solid;
}

template <Number R>
Placed<R>::Placed(const Solid& solid)
    : geometry{solid.kind, as<R>(solid.extent)},
      pose{as<R>(solid.pose.position), {as<R>(solid.pose.axes.x), as<R>(solid.pose.axes.y), as<R>(solid.pose.axes.z)}} {
    if (!isCooked(solid.kind)) {
        shape = toShape(geometry);
        return;
    }
    const std::vector<Vec3<R>> points = as<R>(solid.vertices);
    shape =
        solid.kind == ShapeKind::Hull ? CookedShape<R>::hull(points) : CookedShape<R>::mesh(points, solid.triangles);
    geometry = toGeometry(shape);
}

template struct Placed<Fixed>;
template struct Placed<Float>;

}  // namespace samestep::solver::reference
