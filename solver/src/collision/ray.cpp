#include "solver/src/collision/ray.hpp"

#include "solver/src/collision/path.hpp"

namespace samestep::solver {
namespace {

template <Number R>
using MaybeRayHit = std::optional<RayHit<R>>;

/// The stretch of a path that is inside all the parts of a convex shape given so far.
template <Number R>
class Passage {
public:
    explicit Passage(const Path<R>& path) : path_(path), leave_(path.length) {}

    /// The half-space behind a plane.
    void behind(const Vec3<R>& normal, R offset) {
        const R height = dot(normal, path_.origin) - offset, rise = dot(normal, path_.direction);
        // Dividing only when the plane is crossed in time keeps the quotient small.
        const bool endsOutside = height + rise * leave_ > 0;
        if (height > 0 && endsOutside) {
            leave_ = -1;
        } else if (endsOutside && rise > 0) {
            leave_ = -height / rise;
        } else if (height >= 0 && rise < 0) {
            enterAt(-height / rise, normal);
        }
    }

    void inBall(const Vec3<R>& center, R radius) { inRound(path_.origin - center, path_.direction, 1, radius); }

    /// The endless cylinder about Y.
    void inTube(R radius) {
        const Vec3<R> offset{path_.origin.x, 0, path_.origin.z}, across{path_.direction.x, 0, path_.direction.z};
        const R speed = length(across);
        if (speed > R(0x1p-30)) return inRound(offset, unit(across), speed, radius);
        if (squared(offset) > squared(radius)) leave_ = -1;
    }

    bool isEmpty() const { return leave_ < 0; }
    MaybeRayHit<R> hit() const { return entry_ && entry_->distance <= leave_ ? entry_ : std::nullopt; }

private:
    void enterAt(R distance, const Vec3<R>& normal) {
        if (!entry_ || distance > entry_->distance) entry_ = {distance, normal};
    }

    /// Half the chord comes from the line's distance to the centre, which unlike the discriminant does not cancel.
    void inRound(const Vec3<R>& offset, const Vec3<R>& along, R speed, R radius) {
        const R middle = -dot(offset, along);
        const Vec3<R> nearest = offset + along * middle;
        const Wide<R> square = squared(radius) - squared(nearest);
        const R chord = sqrt(square);
        leave_ = square < Wide<R>{} ? R(-1) : min(leave_, (middle + chord) / speed);
        if (middle >= chord) enterAt((middle - chord) / speed, unit(nearest - along * chord, -path_.direction));
    }

    const Path<R>& path_;
    MaybeRayHit<R> entry_;
    R leave_;
};

template <Number R>
bool convexContains(const Geometry<R>& shape, const Vec3<R>& point) {
    const Vec3<R>& extent = shape.extent;
    const auto isWithinRadius = [&](R y) { return squared(Vec3<R>{point.x, y, point.z}) <= squared(extent.x); };
    switch (shape.kind) {
        case ShapeKind::Sphere: return isWithinRadius(point.y);
        case ShapeKind::Capsule: return isWithinRadius(max(abs(point.y) - extent.y, 0));
        case ShapeKind::Box: return clampToBox(point, extent) == point;
        case ShapeKind::Cylinder: return abs(point.y) <= extent.y && isWithinRadius(0);
        case ShapeKind::Plane: return point.y <= 0;
        default: break;
    }
    const auto& faces = shape.cooked->hull.faces;
    return std::all_of(faces.begin(), faces.end(),
                       [&](const auto& face) { return dot(face.normal, point) <= face.offset; });
}

template <Number R>
MaybeRayHit<R> hitConvex(const Geometry<R>& shape, const Path<R>& path) {
    Passage<R> passage(path);
    const auto inSlab = [&](int axis) {
        passage.behind(alongAxis(axis, R(1)), shape.extent[axis]);
        passage.behind(alongAxis(axis, R(-1)), shape.extent[axis]);
    };
    if (shape.kind == ShapeKind::Sphere) {
        passage.inBall({}, shape.extent.x);
    } else if (shape.kind == ShapeKind::Box) {
        for (int axis = 0; axis < 3; ++axis) inSlab(axis);
    } else if (shape.kind == ShapeKind::Cylinder) {
        inSlab(1);
        passage.inTube(shape.extent.x);
    } else {
        for (const auto& face : shape.cooked->hull.faces) {
            passage.behind(face.normal, face.offset);
            if (passage.isEmpty()) break;
        }
    }
    return passage.hit();
}

template <Number R>
MaybeRayHit<R> hitCapsule(const Vec3<R>& extent, const Path<R>& path) {
    const Vec3<R>& origin = path.origin;
    if (squared(Vec3<R>{origin.x, max(abs(origin.y) - extent.y, 0), origin.z}) < squared(extent.x)) return std::nullopt;
    Passage<R> shaft(path);
    shaft.inTube(extent.x);
    MaybeRayHit<R> nearest = shaft.hit();
    if (nearest && abs(origin.y + path.direction.y * nearest->distance) <= extent.y) return nearest;
    nearest.reset();
    for (const R end : {-extent.y, extent.y}) {
        Passage<R> cap(path);
        cap.inBall({0, end, 0}, extent.x);
        if (const MaybeRayHit<R> hit = cap.hit(); hit && (!nearest || hit->distance < nearest->distance)) nearest = hit;
    }
    return nearest;
}

/// Woop, Benthin and Wald's watertight test: corners are sheared so that the ray runs along an axis. Two triangles
/// compute the same product for the edge that they share, with opposite signs, so one of them takes the ray.
template <Number R>
MaybeRayHit<R> hitSurface(const Cooked<R>& surface, const Path<R>& path, bool backsToo) {
    const int z = largestAxis(abs(path.direction)), x = (z + 1) % 3, y = (z + 2) % 3;
    const R pace = 1 / path.direction[z], shearX = path.direction[x] * pace, shearY = path.direction[y] * pace;
    const auto sheared = [&](std::uint32_t vertex) {
        const Vec3<R> offset = surface.vertices[vertex] - path.origin;
        return Vec3<R>{offset[x] - shearX * offset[z], offset[y] - shearY * offset[z], offset[z]};
    };
    const auto area = [](const Vec3<R>& p, const Vec3<R>& q) { return wideProduct(p.x, q.y) - wideProduct(p.y, q.x); };

    MaybeRayHit<R> nearest;
    R limit = path.length;
    walkAlong<R>(surface.tree, path, {}, [&](std::uint32_t index) {
        const Triangle& triangle = surface.triangles[index];
        const Vec3<R> a = sheared(triangle[0]), b = sheared(triangle[1]), c = sheared(triangle[2]);
        const Wide<R> u = area(b, c), v = area(c, a), w = area(a, b), zero{};
        const bool clockwise = std::min({u, v, w}) < zero;
        if (clockwise == (std::max({u, v, w}) > zero)) return limit;
        if (!backsToo && clockwise != (pace > 0)) return limit;
        const R distance = (a.z + (b.z - a.z) * ratio(v, u + v + w) + (c.z - a.z) * ratio(w, u + v + w)) * pace;
        if (distance < -noiseAt(maxComponent(abs(a))) || distance > limit) return limit;
        limit = max(distance, 0);
        nearest = {limit, surface.normals[index], index};
        return limit;
    });
    return nearest;
}

}  // namespace

template <Number R>
std::optional<RayHit<R>> castRay(const Geometry<R>& target, const Pose<R>& pose, const Vec3<R>& origin,
                                 const Vec3<R>& direction, R maxDistance) {
    if (target.kind == ShapeKind::Plane) {
        const Path<R> path{origin - pose.position, direction, min(maxDistance, 100'000'000)};
        Passage<R> passage(path);
        passage.behind(pose.axes.y, 0);
        return passage.hit();
    }
    const auto path = Path<R>::toward(pose, roughReachOf(target), origin, direction, maxDistance);
    if (!path) return std::nullopt;
    const MaybeRayHit<R> hit = target.kind >= ShapeKind::Mesh      ? hitSurface(*target.cooked, *path, false)
                               : target.kind == ShapeKind::Capsule ? hitCapsule(target.extent, *path)
                                                                   : hitConvex(target, *path);
    if (!hit) return std::nullopt;
    return RayHit<R>{path->skipped + hit->distance, pose.axes * hit->normal, hit->triangle};
}

template <Number R>
bool contains(const Geometry<R>& target, const Pose<R>& pose, const Vec3<R>& point) {
    const Vec3<R> local = transposeTimes(pose.axes, point - pose.position);
    if (target.kind < ShapeKind::Mesh) return convexContains(target, local);
    const Cooked<R>& surface = *target.cooked;
    if (!surface.closed || min(max(local, surface.bounds.lower), surface.bounds.upper) != local) return false;
    // From inside, the first triangle in any direction shows its back. This one is unlikely to run along an edge.
    const Vec3<R> direction = unit(Vec3<R>{R(0.2837), R(0.9011), R(0.3279)});
    const MaybeRayHit<R> hit = hitSurface<R>(surface, {local, direction, roughReachOf(target) * 2}, true);
    return hit && (hit->distance == 0 || dot(hit->normal, direction) > 0);
}

#define SAMESTEP_INSTANTIATE(R)                                                                                       \
    template std::optional<RayHit<R>> castRay(const Geometry<R>&, const Pose<R>&, const Vec3<R>&, const Vec3<R>&, R); \
    template bool contains(const Geometry<R>&, const Pose<R>&, const Vec3<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
