#include "solver/src/shapes/quickhull.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace samestep::solver {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Ties go to the last point in sorted order. So if `measure` is convex the result is a true corner of the hull,
/// and no three corners are ever in a line.
template <class Measure>
std::uint32_t farthest(const Indices& among, Measure measure) {
    std::pair best{measure(among[0]), among[0]};
    for (const std::uint32_t index : among) best = std::max(best, {measure(index), index});
    return best.second;
}

class Builder {
public:
    explicit Builder(std::span<const GridPoint> points) : points_(points) {}

    bool start(std::int64_t thickness) {
        Indices all(points_.size());
        std::iota(all.begin(), all.end(), 0);
        const auto square = [](const Steps& v) { return wideDot(v, v); };
        const GridPoint& origin = points_[0];
        std::uint32_t b = farthest(all, [&](std::uint32_t i) { return square(stepsBetween(origin, points_[i])); });
        std::uint32_t c =
            farthest(all, [&](std::uint32_t i) { return square(exactNormal(origin, points_[b], points_[i])); });
        const Face base = makeFace({0, b, c});
        const auto offPlane = [&](std::uint32_t i) { return std::max(height(base, i), -height(base, i)); };
        const std::uint32_t d = farthest(all, offPlane);
        if ((offPlane(d) / length(base.normal)).raw() < thickness) return false;
        if (height(base, d).raw > 0) std::swap(b, c);
        addFaces({{0, b, c}, {b, 0, d}, {c, b, d}, {0, c, d}}, std::move(all));
        return true;
    }

    bool grow(std::int64_t slack) {
        if (mostOvergrown().reach <= slack) claimAnew(slack);
        const Face& face = mostOvergrown();
        if (face.reach <= slack) return false;
        const auto above = [&](std::uint32_t i) { return height(face, i); };
        Indices contenders;
        for (const Face& other : faces_) {
            if (!other.outside.empty()) contenders.push_back(farthest(other.outside, above));
        }
        addCorner(farthest(contenders, above));
        return true;
    }

    std::vector<Triangle> triangles() const {
        std::vector<Triangle> result;
        result.reserve(faces_.size());
        for (const Face& face : faces_) result.push_back(face.corners);
        return result;
    }

private:
    struct Face {
        Triangle corners;
        Steps normal;
        /// Points above this face that no other face has claimed, and the greatest distance among them.
        Indices outside;
        std::int64_t reach = -1;
    };

    Face makeFace(const Triangle& corners) const {
        return {corners, exactNormal(points_[corners[0]], points_[corners[1]], points_[corners[2]])};
    }
    Fixed::Wide height(const Face& face, std::uint32_t point) const {
        return wideDot(face.normal, stepsBetween(points_[face.corners[0]], points_[point]));
    }

    const Face& mostOvergrown() const {
        return *std::max_element(faces_.begin(), faces_.end(),
                                 [](const Face& a, const Face& b) { return a.reach < b.reach; });
    }

    /// A point that is barely above the face that claimed it may be far above another.
    void claimAnew(std::int64_t slack) {
        Indices unclaimed;
        for (const Face& face : faces_) unclaimed.insert(unclaimed.end(), face.outside.begin(), face.outside.end());
        const std::vector<Triangle> all = triangles();
        faces_.clear();
        addFaces(all, std::move(unclaimed), slack);
    }

    /// Each face claims the points that are more than `least` steps above it. The rest are inside.
    void addFaces(const std::vector<Triangle>& triangles, Indices unclaimed, std::int64_t least = 0) {
        for (const Triangle& corners : triangles) {
            Face face = makeFace(corners);
            const auto above = [&](std::uint32_t i) { return height(face, i); };
            const Fixed::Wide level = wideProduct(length(face.normal), Fixed::fromRaw(least));
            const auto claimed =
                std::partition(unclaimed.begin(), unclaimed.end(), [&](std::uint32_t i) { return above(i) <= level; });
            face.outside.assign(claimed, unclaimed.end());
            unclaimed.erase(claimed, unclaimed.end());
            if (!face.outside.empty()) face.reach = (above(farthest(face.outside, above)) / length(face.normal)).raw();
            faces_.push_back(std::move(face));
        }
    }

    /// Replaces the faces that `apex` sees by a cone from it to their horizon.
    void addCorner(std::uint32_t apex) {
        std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
        Indices unclaimed;
        const auto isSeen = [&](const Face& face) { return height(face, apex).raw > 0; };
        for (const Face& face : faces_) {
            if (!isSeen(face)) continue;
            for (std::size_t i = 0; i < 3; ++i) edges.emplace(face.corners[i], face.corners[(i + 1) % 3]);
            unclaimed.insert(unclaimed.end(), face.outside.begin(), face.outside.end());
        }
        std::erase_if(faces_, isSeen);
        std::vector<Triangle> cone;
        for (const auto& [from, to] : edges) {
            if (!edges.contains({to, from})) cone.push_back({from, to, apex});
        }
        addFaces(cone, std::move(unclaimed));
    }

    std::span<const GridPoint> points_;
    std::vector<Face> faces_;
};

}  // namespace

std::vector<Triangle> quickhull(std::span<const GridPoint> points, std::int64_t slack, std::int64_t thickness) {
    Builder builder(points);
    if (points.empty() || !builder.start(thickness)) return {};
    for (int corners = 4; corners < maxHullVertices && builder.grow(slack);) ++corners;
    return builder.triangles();
}

}  // namespace samestep::solver
