// Gilbert, Johnson and Keerthi's algorithm finds the point of the difference set A - B that is nearest to a target.
// While the shapes are apart the target is the origin. In overlap it is kept just outside the best supporting plane so
// far, an idea from Ross Nordby's depth refiner: the normal at the nearest point is then never a worse one. So a single
// loop gives both distance and depth, and no normal is ever taken from a vanishing vector.
#include "solver/src/collision/proximity.hpp"

#include "solver/src/collision/pairs.hpp"

namespace samestep::solver {
namespace {

/// Polytopes take about five. Only curved sides, which converge but never arrive, come near this.
constexpr int maxIterations = 64;
/// In metres.
constexpr double rimTolerance = 0x1p-17;

template <Number R>
class Simplex {
public:
    struct Vertex {
        Vec3<R> onA, difference;
        CornerPair corners{};
    };

    Simplex() {}  // Not defaulted: that would have the list zeroed.

    int size() const { return static_cast<int>(vertices_.size()); }
    const Vec3<R>& operator[](int index) const { return vertices_[index].difference; }
    void add(const Vertex& vertex) { vertices_.push_back(vertex); }

    /// Keeps only the part nearest to `target`, which lies outside, and returns the direction from there to it.
    Vec3<R> approach(const Vec3<R>& target) {
        target_ = target;
        nearest_.size = 0;
        if (size() == 1) return target - at(0);
        if (size() == 2) considerEdge(0, 1);
        if (size() == 3 && keepsFace(0, 1, 2, normalOf(0, 1, 2))) return facingTarget();
        if (size() == 4 && keepsFaceOfTetrahedron()) return facingTarget();
        const Vertex first = vertices_[nearest_.from], second = vertices_[nearest_.to];
        vertices_[0] = first;
        vertices_[1] = second;
        vertices_.resize(static_cast<std::size_t>(nearest_.size));
        if (size() == 1) return target - at(0);
        // Taking the nearest point from the target would leave the direction askew of a long edge.
        const Vec3<R> edge = at(1) - at(0);
        return crossDirection(crossDirection(edge, target - at(0)), edge);
    }

    /// Fills in the points that the last `approach` found.
    void describe(Proximity<R>& result) const {
        Vertex nearest = vertices_[0];
        const auto mix = [&](int index, R weight) {
            nearest.onA += (vertices_[index].onA - vertices_[0].onA) * weight;
            nearest.difference += (at(index) - at(0)) * weight;
        };
        if (size() == 2) mix(1, nearest_.fraction);
        if (size() == 3) {
            const Wide<R> whole = areas_[0] + areas_[1] + areas_[2];
            mix(1, ratio(areas_[1], whole));
            mix(2, ratio(areas_[2], whole));
        }
        result.onA = nearest.onA;
        result.onB = nearest.onA - nearest.difference;
        result.cornerCount = size();
        for (int i = 0; i < size(); ++i) result.corners[static_cast<std::size_t>(i)] = vertices_[i].corners;
    }

private:
    const Vec3<R>& at(int index) const { return (*this)[index]; }
    Vec3<R> normalOf(int i, int j, int k) const { return crossDirection(at(j) - at(i), at(k) - at(i)); }
    Vec3<R> facingTarget() const { return wideDot(normal_, target_ - at(0)) < Wide<R>{} ? -normal_ : normal_; }

    void considerEdge(int from, int to) {
        const Vec3<R> edge = at(to) - at(from), offset = target_ - at(from);
        const Wide<R> along = wideDot(offset, edge), whole = squared(edge);
        Candidate candidate;
        if (along <= Wide<R>{}) {
            candidate = {1, from, from, 0, squared(offset)};
        } else if (along >= whole) {
            candidate = {1, to, to, 0, squared(offset - edge)};
        } else {
            const R fraction = ratio(along, whole);
            candidate = {2, from, to, fraction, squared(offset - edge * fraction)};
        }
        if (nearest_.size == 0 || candidate.distance < nearest_.distance) nearest_ = candidate;
    }

    /// Keeps the face if the target is over it, and otherwise considers the edges that the target is beyond.
    bool keepsFace(int i, int j, int k, const Vec3<R>& normal) {
        const auto area = [&](int from, int to) {
            return wideDot(cross(normal, at(to) - at(from)), target_ - at(from));
        };
        const std::array<Wide<R>, 3> areas{area(j, k), area(k, i), area(i, j)};
        const Wide<R> zero{};
        if (areas[0] > zero && areas[1] > zero && areas[2] > zero) {
            const std::array<Vertex, 3> kept{vertices_[i], vertices_[j], vertices_[k]};
            vertices_.clear();
            for (const Vertex& vertex : kept) add(vertex);
            normal_ = normal;
            areas_ = areas;
            return true;
        }
        if (areas[0] <= zero) considerEdge(j, k);
        if (areas[1] <= zero) considerEdge(k, i);
        if (areas[2] <= zero) considerEdge(i, j);
        return false;
    }

    bool keepsFaceOfTetrahedron() {
        for (int i = 0; i < 3; ++i) {
            const int j = (i + 1) % 3, opposite = (i + 2) % 3;
            const Vec3<R> normal = normalOf(3, i, j);
            const Wide<R> inside = wideDot(normal, at(opposite) - at(3)), side = wideDot(normal, target_ - at(3)),
                          zero{};
            const bool hidden = (inside > zero && side > zero) || (inside < zero && side < zero);
            if (!hidden && keepsFace(3, i, j, normal)) return true;
        }
        return nearest_.size == 0 && keepsFace(0, 1, 2, normalOf(0, 1, 2));
    }

    struct Candidate {
        int size = 0, from = 0, to = 0;
        R fraction;
        Wide<R> distance;
    };

    static_vector<Vertex, 4> vertices_;
    Vec3<R> target_, normal_;
    Candidate nearest_;
    std::array<Wide<R>, 3> areas_;
};

template <Number R>
typename Simplex<R>::Vertex supportOf(const Convex<R>& a, const Convex<R>& b, const Vec3<R>& direction) {
    const Corner<R> onA = a.farthest(direction), onB = b.farthest(-direction);
    return {onA.point, onA.point - onB.point, {onA.index, onB.index}};
}

/// Works on the cores alone. `simplex` is empty, or else a triangle whose normal is `guess`, the unit of `settled`.
template <Number R>
Proximity<R> descend(const Convex<R>& a, const Convex<R>& b, const Vec3<R>& guess, R limit, Simplex<R>& simplex,
                     Vec3<R> settled) {
    const auto first = supportOf(a, b, guess);
    Proximity<R> best{guess, -dot(guess, first.difference)};
    if (best.separation > limit) return best;

    const R noise = noiseAt(a.size() + b.size()), clearance = R(0x1p-13) + noise * 16;
    // On a rim, each step only quarters what is left. Some microns are as near as contacts need.
    const R tolerance = a.isCylinder() || b.isCylinder() ? max(noise, R(rimTolerance)) : noise;
    const auto isApart = [&] { return best.separation > timesPowerOfTwo(clearance, -3); };
    if (simplex.size() == 0 || dot(guess, first.difference - simplex[0]) > tolerance) {
        simplex.add(first);
        settled = {};
    }
    for (int iteration = 1;; ++iteration) {
        const bool apart = isApart();
        const Vec3<R> direction = simplex.approach(apart ? Vec3<R>{} : best.normal * (clearance - best.separation));
        if (direction == settled || iteration == maxIterations) break;
        const Vec3<R> normal = unit(direction, best.normal);
        const auto vertex = supportOf(a, b, normal);
        const R separation = -dot(normal, vertex.difference), gain = separation - best.separation;
        const bool arrived = dot(normal, vertex.difference - simplex[0]) <= tolerance;
        if (gain > (arrived ? -tolerance : R{})) best = {normal, separation};
        if (best.separation > limit) return best;
        if (arrived && (apart || gain <= tolerance)) break;
        settled = arrived ? direction : Vec3<R>{};
        if (!arrived) simplex.add(vertex);
    }
    simplex.describe(best);
    return best;
}

template <Number R>
Proximity<R> descend(const Convex<R>& a, const Convex<R>& b, const Vec3<R>& guess, R limit) {
    Simplex<R> simplex;
    return descend(a, b, guess, limit, simplex, {});
}

/// Only where shapes are sunk this far into each other can a way out be much shorter than all those around it.
template <Number R>
bool isDeep(const Convex<R>& a, const Convex<R>& b, R separation) {
    const R first = a.innerRadius(), second = b.innerRadius();
    return separation < -timesPowerOfTwo(first == 0 || second == 0 ? first + second : min(first, second), -1);
}

/// Takes the result for the cores, looks for a shorter way out if that is deep, and counts in the radii.
template <Number R>
Proximity<R> finish(const Convex<R>& a, const Convex<R>& b, Proximity<R> result) {
    const R radii = a.radius() + b.radius();
    if (result.separation < 0 && isDeep(a, b, result.separation - radii)) {
        Proximity<R> best{result.normal, -R::max()};
        const auto consider = [&](const Vec3<R>& normal) {
            const R separation = -dot(normal, supportOf(a, b, normal).difference);
            if (separation > best.separation) best = {normal, separation};
        };
        a.forEachNormal(b.center(), consider);
        b.forEachNormal(a.center(), [&](const Vec3<R>& normal) { consider(-normal); });
        a.forEachAxis([&](const Vec3<R>& first) {
            b.forEachAxis([&](const Vec3<R>& second) {
                const Vec3<R> normal = unit(cross(first, second), best.normal);
                consider(withSignOf(dot(normal, b.center() - a.center()), 1) * normal);
            });
        });
        best = descend(a, b, best.normal, R::max());
        if (best.separation > result.separation) result = best;
    }
    result.separation -= radii;
    return result;
}

// The common cases need no search, or one among corners alone.

template <Number R>
std::optional<Proximity<R>> betweenSegments(const Convex<R>& a, const Convex<R>& b) {
    const Vec3<R> axisA = a.axis(), axisB = b.axis(), centerA = a.center(), centerB = b.center();
    const auto [alongA, alongB] = nearestOnSegments(axisA, a.reach(), axisB, b.reach(), centerB - centerA);
    const Vec3<R> onA = centerA + axisA * alongA, onB = centerB + axisB * alongB, normal = unit(onB - onA);
    // Taken from the ends, so that a normal that is slightly off does not overstate the gap.
    const R gap =
        dot(normal, centerB - centerA) - abs(dot(normal, axisA)) * a.reach() - abs(dot(normal, axisB)) * b.reach();
    if (gap < R(0x1p-10) || dot(normal, onB - onA) - gap > R(0x1p-22)) return std::nullopt;
    return Proximity<R>{normal, gap - a.radius() - b.radius(), onA, onB, {}, 1};
}

/// Where the lowest point of `b` is over a face of `a`.
template <Number R>
std::optional<Proximity<R>> overFace(const Convex<R>& a, const Convex<R>& b) {
    const Vec3<R> normal = a.faceToward(b.center());
    if (normal == Vec3<R>{}) return std::nullopt;
    const Corner<R> lowest = b.farthest(-normal);
    const std::optional<R> height = a.heightOverFace(normal, lowest.point);
    if (!height) return std::nullopt;
    return Proximity<R>{normal,       *height - b.radius(),  lowest.point - normal * *height,
                        lowest.point, {{{0, lowest.index}}}, 1};
}

template <Number R>
Proximity<R> reversed(const Proximity<R>& found) {
    return {-found.normal, found.separation, found.onB, found.onA, {{{found.corners[0][1], found.corners[0][0]}}}, 1};
}

/// Where cylinders are nearest by their sides, or their capsules are beyond `limit`.
template <Number R>
std::optional<Proximity<R>> bySides(const Convex<R>& a, const Convex<R>& b, const Vec3<R>& guess, R limit) {
    const Convex<R> first = a.rounded(), second = b.rounded();
    const R radii = first.radius() + second.radius();
    std::optional<Proximity<R>> found;
    if (first.isRound() && second.isRound()) {
        found = betweenSegments(first, second);
    } else {
        found = descend(first, second, guess, limit + radii);
        if (found->separation < R(0x1p-10)) return std::nullopt;
        found->separation -= radii;
    }
    if (!found || found->separation > limit) return found;
    const auto isSide = [&](const Convex<R>& own) {
        return !own.isCylinder() || abs(dot(found->normal, own.axis())) < R(0x1p-18);
    };
    if (!isSide(a) || !isSide(b) || isDeep(a, b, found->separation)) return std::nullopt;
    if (a.isCylinder()) found->onA += found->normal * first.radius();
    if (b.isCylinder()) found->onB -= found->normal * second.radius();
    return found;
}

}  // namespace

template <Number R>
Proximity<R> proximityOf(const Convex<R>& a, const Convex<R>& b, const Vec3<R>& guess, R limit) {
    if (a.isRound() && b.isRound()) {
        if (const auto found = betweenSegments(a, b)) return *found;
    }
    if (const auto found = overFace(a, b)) return *found;
    if (const auto found = overFace(b, a)) return reversed(*found);
    if (a.isCylinder() || b.isCylinder()) {
        if (const auto found = bySides(a, b, guess, limit)) return *found;
    }
    return finish(a, b, descend(a, b, guess, limit + a.radius() + b.radius()));
}

template <Number R>
Proximity<R> proximityFrom(const Convex<R>& a, const Convex<R>& b, const std::array<CornerPair, 3>& corners, R limit) {
    Simplex<R> simplex;
    for (const CornerPair& pair : corners) {
        if (pair[0] >= a.cornerCount() || pair[1] >= b.cornerCount()) return proximityOf(a, b, limit);
        const Vec3<R> onA = a.corner(pair[0]);
        simplex.add({onA, onA - b.corner(pair[1]), pair});
    }
    Vec3<R> direction = crossDirection(simplex[1] - simplex[0], simplex[2] - simplex[0]);
    const Vec3<R> normal = unit(direction);
    const R side = dot(normal, b.center() - a.center() + simplex[0]);
    if (side == 0) return proximityOf(a, b, limit);
    if (side < 0) direction = -direction;
    return finish(a, b,
                  descend(a, b, side < 0 ? -normal : normal, limit + a.radius() + b.radius(), simplex, direction));
}

template <Number R>
Vec3<R> nearestOnFacet(const Facet<R>& facet, const Vec3<R>& point) {
    Vec3<R> nearest = point - facet.normal * dot(facet.normal, point - facet.corners[0]);
    bool over = true;
    for (std::size_t i = 0, last = 2; i < 3; last = i++) {
        const Vec3<R>& from = facet.corners[last];
        const Vec3<R> edge = facet.corners[i] - from, offset = point - from;
        if (wideDot(cross(facet.normal, edge), offset) >= Wide<R>{}) continue;
        const Wide<R> whole = squared(edge);
        const Vec3<R> onEdge = from + edge * ratio(std::clamp(wideDot(offset, edge), Wide<R>{}, whole), whole);
        if (over || squared(point - onEdge) < squared(point - nearest)) nearest = onEdge;
        over = false;
    }
    return nearest;
}

#define SAMESTEP_INSTANTIATE(R)                                                                                   \
    template Proximity<R> proximityOf(const Convex<R>&, const Convex<R>&, const Vec3<R>&, R);                     \
    template Proximity<R> proximityFrom(const Convex<R>&, const Convex<R>&, const std::array<CornerPair, 3>&, R); \
    template Vec3<R> nearestOnFacet(const Facet<R>&, const Vec3<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
