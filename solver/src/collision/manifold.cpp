#include "solver/src/collision/manifold.hpp"

namespace samestep::solver {
namespace {

template <Number R>
using Polygon = small_vector<Vec3<R>, 2 * maxFaceCorners>;

/// Points of a patch that are nearer than this, in metres, count as one.
constexpr double pointSpacing = 0.0005;

/// Keeps what is on the inner side of a plane (Sutherland and Hodgman). It also takes a segment or a point.
template <Number R>
void clip(std::span<const Vec3<R>> polygon, const Vec3<R>& origin, const Vec3<R>& inward, Polygon<R>& kept) {
    kept.clear();
    const Vec3<R>* from = &polygon.back();
    Wide<R> before = wideDot(*from - origin, inward);
    const Wide<R> zero{};
    for (const Vec3<R>& to : polygon) {
        const Wide<R> after = wideDot(to - origin, inward);
        const bool crosses = (before < zero) != (after < zero),
                   closesSegment = polygon.size() == 2 && &to == polygon.data();
        if (crosses && !closesSegment) kept.push_back(*from + (to - *from) * ratio(before, before - after));
        if (after >= zero) kept.push_back(to);
        from = &to;
        before = after;
    }
}

/// Two features that face each other. The reference is the one that lies more squarely across the normal.
template <Number R>
struct Overlay {
    const Feature<R>&reference, &incident;
    /// From the reference to the incident feature.
    Vec3<R> normal;
    bool referenceIsA = false;
    R radiusA, radii, margin;
    Candidates<R>& points;

    /// Takes a point of the incident feature and its distance from the reference.
    void add(const Vec3<R>& point, R distance) const {
        if (distance - radii > margin) return;
        points.push_back({point + normal * (referenceIsA ? radiusA - distance : -radiusA), distance - radii});
    }

    /// Scaled so that its dot product with an offset from the feature is the distance along `normal`.
    Vec3<R> slopeOf(const Feature<R>& feature) const { return feature.normal * (1 / dot(feature.normal, normal)); }

    void onPolygon() const {
        std::array<Polygon<R>, 2> buffers;
        std::span<const Vec3<R>> polygon = spanOf(incident.corners);
        const Vec3<R>* from = &reference.corners.back();
        std::size_t turn = 0;
        for (const Vec3<R>& to : reference.corners) {
            Polygon<R>& kept = buffers[turn++ % 2];
            clip(polygon, to, cross(normal, to - *from), kept);
            if (kept.empty()) return;
            polygon = spanOf(kept);
            from = &to;
        }
        const Vec3<R> slope = slopeOf(reference);
        for (const Vec3<R>& point : polygon) add(point, dot(point - reference.corners[0], slope));
    }

    void onDisc() const {
        const Vec3<R> center = half(reference.corners[0] + reference.corners[4]), slope = slopeOf(reference);
        const auto addAbove = [&](const Vec3<R>& point) { add(point, dot(point - center, slope)); };
        const auto onPlane = [&](const Vec3<R>& point) { return point - center - normal * dot(point - center, slope); };
        const Wide<R> rim = squared(reference.discRadius + R(pointSpacing / 8));
        const int count = incident.corners.size();
        for (int i = 0; i < count; ++i) {
            const Vec3<R>&from = incident.corners[i], &to = incident.corners[(i + 1) % count];
            const Vec3<R> start = onPlane(from), edge = onPlane(to) - start;
            if (squared(start) <= rim) addAbove(from);
            if (!incident.isFlat() && i == count - 1) break;
            const Vec3<R> along = unit(edge);
            const R middle = -dot(start, along), whole = dot(edge, along);
            const Wide<R> chord = rim - squared(start + along * middle);
            if (chord <= Wide<R>{}) continue;
            for (const R crossing : {middle - sqrt(chord), middle + sqrt(chord)}) {
                if (crossing > 0 && crossing < whole) addAbove(from + (to - from) * (crossing / whole));
            }
        }
        if (incident.isFlat() && dot(incident.normal, normal) < R(-0.1)) addRimUnderIncident();
    }

    void addRimUnderIncident() const {
        const Vec3<R> slope = slopeOf(incident);
        for (const Vec3<R>& point : reference.corners) {
            bool covered = true;
            const Vec3<R>* from = &incident.corners.back();
            for (const Vec3<R>& to : incident.corners) {
                covered = covered && wideDot(cross(normal, to - *from), point - to) <= Wide<R>{};
                from = &to;
            }
            const R distance = dot(incident.corners[0] - point, slope);
            if (covered) add(point + normal * distance, distance);
        }
    }

    /// Segments have a region in common only if they run side by side.
    void onSegment() const {
        if (reference.corners.size() != 2 || incident.corners.size() != 2) return;
        const Vec3<R>&start = reference.corners[0], &end = reference.corners[1];
        const Vec3<R> along = unit(end - start);
        if (abs(dot(along, unit(incident.corners[1] - incident.corners[0]))) < R(0.999)) return;
        Polygon<R> once, twice;
        clip<R>(spanOf(incident.corners), start, along, once);
        if (!once.empty()) clip<R>(spanOf(once), end, -along, twice);
        for (const Vec3<R>& point : twice) add(point, dot(point - start - along * dot(point - start, along), normal));
    }
};

/// Whether the shapes part so steeply all round their nearest points that any others would be of no use.
template <Number R>
bool touchAtOnePoint(const Convex<R>& a, const Convex<R>& b, const Proximity<R>& proximity) {
    if (proximity.cornerCount == 0) return false;
    const Stance<R> first = a.stance(proximity.normal, proximity.corners[0][0]);
    if (first.edgeSine > R(steepEdge)) return true;
    const Stance<R> second = b.stance(-proximity.normal, proximity.corners[0][1]);
    if (second.edgeSine > R(steepEdge)) return true;
    return max(first.faceCosine, second.faceCosine) < R(1 - steepEdge * steepEdge / 2) &&
           squared(cross(first.edge, second.edge)) > squared(R(steepEdge));
}

/// Finds the point that scores highest, where one that is still off the surface counts for less: a patch of only the
/// outermost would leave out those that carry the load, and the body would rock for ever.
template <Number R>
class Contest {
public:
    Contest(std::span<const PatchPoint<R>> points, R deepest) : points_(points) {
        // In metres: the gap at which a point counts for half.
        constexpr R halfWeight = R(0.001);
        for (const PatchPoint<R>& point : points) {
            const R gap = point.separation - max(deepest, 0);
            weights_.push_back(points.size() > maxPatchPoints && gap > 0 ? halfWeight / (halfWeight + gap) : 1);
        }
    }

    /// Nothing if no score is above `least`.
    template <class Score>
    const PatchPoint<R>* winner(Wide<R> least, Score score) const {
        const PatchPoint<R>* best = nullptr;
        Wide<R> highest{};
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            const PatchPoint<R>& point = points_[i];
            const Wide<R> plain = score(point.position), weighted = wideProduct(narrow(plain), weights_[i]);
            if (plain <= least || weighted <= highest) continue;
            highest = weighted;
            best = &point;
        }
        return best;
    }

private:
    std::span<const PatchPoint<R>> points_;
    small_vector<R, maxCandidates> weights_;
};

}  // namespace

template <Number R>
void addFacingPoints(const Convex<R>& a, const Convex<R>& b, const Vec3<R>& normal, R margin, Candidates<R>& points) {
    Feature<R> first, second;
    a.facing(normal, first);
    b.facing(-normal, second);
    const R squareA = dot(first.normal, normal), squareB = -dot(second.normal, normal);
    // Only the reference keeps its true rim, and only the other's points are exactly on it. So of two discs or two
    // segments, the reference is the larger.
    const bool onA = first.discRadius != second.discRadius ? first.discRadius > second.discRadius
                     : first.isFlat() || second.isFlat()   ? squareA > squareB
                                                           : a.size() > b.size();
    const Overlay<R> overlay{onA ? first : second,
                             onA ? second : first,
                             onA ? normal : -normal,
                             onA,
                             a.radius(),
                             a.radius() + b.radius(),
                             margin,
                             points};
    if (overlay.reference.discRadius > 0) {
        overlay.onDisc();
    } else if (max(squareA, squareB) > R(0.1)) {
        overlay.onPolygon();
    } else {
        overlay.onSegment();
    }
}

template <Number R>
void addContactPoints(const Convex<R>& a, const Convex<R>& b, const Proximity<R>& proximity, R margin,
                      Candidates<R>& points) {
    const std::size_t start = points.size();
    if (!touchAtOnePoint(a, b, proximity)) addFacingPoints(a, b, proximity.normal, margin, points);
    R deepest = R::max();
    for (std::size_t i = start; i < points.size(); ++i) deepest = min(deepest, points[i].separation);
    if (deepest <= proximity.separation + R(pointSpacing / 4)) return;
    points.push_back({proximity.onA + proximity.normal * a.radius(), proximity.separation});
}

template <Number R>
void choosePoints(std::span<const PatchPoint<R>> points, const Vec3<R>& normal, Patch<R>& patch) {
    const auto keep = [&](const PatchPoint<R>* point) {
        if (point) patch.points[static_cast<std::size_t>(patch.count++)] = *point;
        return point != nullptr;
    };
    // A slight slant keeps the choice among equally deep points from changing with every tremor.
    const auto depth = [](const PatchPoint<R>& point) {
        return dot(point.position, Vec3<R>{R(0.00093), R(0.00057), R(0.00031)}) - point.separation;
    };
    patch.count = 0;
    keep(&*std::max_element(points.begin(), points.end(),
                            [&](const auto& a, const auto& b) { return depth(a) < depth(b); }));
    if (points.size() == 1) return;

    const Contest<R> contest(points, patch.points[0].separation);
    const Vec3<R> first = patch.points[0].position;
    if (!keep(contest.winner(squared(R(pointSpacing)), [&](const Vec3<R>& p) { return squared(p - first); }))) return;
    if (points.size() == 2) return;

    // Areas are doubled, and count only if they make the patch wider by the spacing.
    const Vec3<R> diagonal = patch.points[1].position - first, across = cross(normal, diagonal);
    const Wide<R> least = wideProduct(maxComponent(abs(diagonal)), R(pointSpacing));
    const auto area = [&](const Vec3<R>& p) { return wideDot(across, p - first); };
    if (!keep(contest.winner(least, [&](const Vec3<R>& p) { return std::max(area(p), -area(p)); }))) {
        keep(contest.winner(least, [&](const Vec3<R>& p) { return wideDot(diagonal, first - p); }));
        keep(contest.winner(least, [&](const Vec3<R>& p) { return wideDot(diagonal, p - first - diagonal); }));
        return;
    }
    if (points.size() == 3) return;

    const Vec3<R> third = patch.points[2].position - first, up = wideDot(across, third) > Wide<R>{} ? normal : -normal;
    const std::array<Vec3<R>, 3> outward{cross(diagonal, up), cross(third - diagonal, up), cross(-third, up)};
    keep(contest.winner(least, [&](const Vec3<R>& p) {
        const Vec3<R> offset = p - first;
        return std::max(
            {wideDot(outward[0], offset), wideDot(outward[1], offset - diagonal), wideDot(outward[2], offset)});
    }));
}

#define SAMESTEP_INSTANTIATE(R)                                                                                 \
    template void addFacingPoints(const Convex<R>&, const Convex<R>&, const Vec3<R>&, R, Candidates<R>&);       \
    template void addContactPoints(const Convex<R>&, const Convex<R>&, const Proximity<R>&, R, Candidates<R>&); \
    template void choosePoints(std::span<const PatchPoint<R>>, const Vec3<R>&, Patch<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
