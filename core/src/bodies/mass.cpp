#include "core/src/bodies/mass.hpp"
#include "core/src/bodies/checks.hpp"
#include "solver/src/collision/convex.hpp"
#include "solver/src/dynamics/inertia.hpp"

namespace samestep::core {

namespace {

using solver::ShapeKind;

/// Metres from the centre of mass: the corner of the largest box that may move, with some to spare.
constexpr int longestReach = 175;

/// A solid collider, in the body's frame.
template <Number R>
struct Part {
    solver::Geometry<R> geometry;
    solver::Pose<R> pose;
    /// Zero for a shape that encloses nothing.
    R mass;
    Vec3<R> center;
    Mat3<R> inertiaPerMass;
};

template <Number R>
Part<R> makePart(const ColliderRecord<R>& collider, bool dynamic, ShapeRegistry<R>& shapes) {
    Part<R> part{{collider.kind, collider.extent}, {collider.position, toMatrix(collider.rotation)}};
    if (collider.shapeKey != 0) part.geometry = shapes.geometry(collider.shapeKey, dynamic);
    if (collider.kind == ShapeKind::Plane) return part;
    const solver::Bounds<R> bounds = boundsOf(part.geometry, {});
    const R size = maxComponent(bounds.upper - bounds.lower);
    if (size > limits::movingSize + R(0.001))
        refuse("", "its size is " + toString(size) + " m, but a body that moves may be " +
                       std::to_string(limits::movingSize) + " m at most");
    if (part.geometry.kind > ShapeKind::Hull) return part;
    const solver::ShapeMass<R> own = shapeMassOf(part.geometry);
    part.mass = clamp(wideProduct(own.volume, collider.density) / R(1000), R(1e-9), limits::mass);
    part.center = part.pose.position + part.pose.axes * own.center;
    part.inertiaPerMass = part.pose.axes * own.inertiaPerMass * transposed(part.pose.axes);
    return part;
}

/// The parts as one. Masses count as shares of the whole, so that nothing leaves the range of Fixed.
template <Number R>
Part<R> sumOf(std::span<const Part<R>> parts) {
    if (parts.size() == 1) return parts[0];
    R heaviest = 0, total = 0;
    for (const Part<R>& part : parts) heaviest = max(heaviest, part.mass);
    if (heaviest == 0) return {};
    for (const Part<R>& part : parts) total += part.mass / heaviest;
    Part<R> sum{.mass = wideProduct(heaviest, total) / R(1), .inertiaPerMass = {{}, {}, {}}};
    for (const Part<R>& part : parts) sum.center += part.center * (part.mass / heaviest / total);
    for (const Part<R>& part : parts) {
        const R share = part.mass / heaviest / total;
        const Vec3<R> offset = solver::limited(part.center - sum.center, 2 * longestReach) * 100;
        for (int i = 0; i < 3; ++i) {
            Vec3<R> parallelAxis = offset * -offset[i];
            parallelAxis[i] += dot(offset, offset);
            sum.inertiaPerMass[i] += (part.inertiaPerMass[i] + parallelAxis) * share;
        }
    }
    return sum;
}

template <Number R>
void measure(solver::MassProperties<R>& massProperties, std::span<const Part<R>> parts) {
    massProperties.reach = parts.empty() ? R(0.5) : 0;
    massProperties.innerRadius = parts.empty() ? R(0.5) : limits::movingSize;
    for (const Part<R>& part : parts) {
        if (part.geometry.kind == ShapeKind::Plane) continue;
        massProperties.reach =
            max(massProperties.reach,
                reachFrom(part.geometry, transposeTimes(part.pose.axes, massProperties.center - part.pose.position)));
        massProperties.innerRadius =
            min(massProperties.innerRadius, max(innerRadiusOf(part.geometry), R(limits::smallestSize / 2)));
    }
    if (massProperties.reach > longestReach) {
        refuse("colliders", "they reach " + toString(massProperties.reach) +
                                " m from the centre of mass, but those of a body that moves may reach " +
                                std::to_string(longestReach) + " m at most");
    }
    const bool isBall = parts.size() == 1 && parts[0].geometry.kind == ShapeKind::Sphere &&
                        parts[0].pose.position == massProperties.center;
    massProperties.turnReach = isBall ? 0 : massProperties.reach;
}

/// How far the parts reach along each axis of `frame`.
template <Number R>
Vec3<R> extentsOf(std::span<const Part<R>> parts, const solver::Pose<R>& frame) {
    Vec3<R> extents;
    for (const Part<R>& part : parts) {
        const solver::Bounds<R> bounds = boundsOf(part.geometry, solver::relativeTo(frame, part.pose));
        extents = max(extents, max(-bounds.lower, bounds.upper));
    }
    return extents;
}

}  // namespace

template <Number R>
MassResult<R> computeMass(const BodyRecord<R>& body, std::span<const ColliderRecord<R>> colliders,
                          ShapeRegistry<R>& shapes, std::span<const Vec3<R>> jointAnchors) {
    using Record = BodyRecord<R>;
    MassResult<R> result;
    solver::MassProperties<R>& massProperties = result.massProperties;
    if (body.has(Record::MassGiven)) massProperties.mass = body.mass;
    if (body.motion == Motion::Static) return result;

    const bool dynamic = body.motion == Motion::Dynamic;
    std::vector<Part<R>> parts;
    for (const ColliderRecord<R>& collider : colliders) {
        within([&] { return indexed("colliders", collider.ordinal) + ".shape"; },
               [&] {
                   if (dynamic && collider.kind == ShapeKind::Plane)
                       refuse("", "a plane has no end, so its body cannot be dynamic");
                   if (collider.isSolid()) parts.push_back(makePart(collider, dynamic, shapes));
               });
    }
    Part<R> whole = sumOf<R>(parts);
    // With nothing solid, it moves like a ball of one metre and one kilogram.
    if (whole.mass == 0) whole = {.mass = 1, .inertiaPerMass = {{1000, 0, 0}, {0, 1000, 0}, {0, 0, 1000}}};
    if (!body.has(Record::MassGiven)) massProperties.mass = clamp(whole.mass, R(limits::smallestMass), limits::mass);
    massProperties.center = body.has(Record::CenterGiven) ? body.centerOfMass : whole.center;
    if (body.has(Record::InertiaGiven)) {
        whole.inertiaPerMass = {};
        for (int i = 0; i < 3; ++i)
            whole.inertiaPerMass[i][i] =
                min(wideProduct(body.inertia[i], R(solver::squareCentimetresPerSquareMetre)) / massProperties.mass,
                    200'000'000);
    }
    result.inertiaPerMass = {whole.inertiaPerMass.x.x, whole.inertiaPerMass.y.y, whole.inertiaPerMass.z.z};
    measure<R>(massProperties, parts);
    if (!dynamic) return result;

    const Axes locked = toAxes(body.lockRotation);
    massProperties.flags = body.lockTranslation & 7U;
    solver::Levers<R> levers{[&](const Mat3<R>& axes) { return extentsOf<R>(parts, {massProperties.center, axes}); }};
    for (const Vec3<R>& anchor : jointAnchors) {
        const R arm = min(length(anchor - massProperties.center), 2 * limits::jointArm);
        levers.jointReach = max(levers.jointReach.value_or(R{}), arm);
    }
    setInertia(massProperties, whole.inertiaPerMass, {locked.x, locked.y, locked.z}, levers);
    return result;
}

template <Number R>
void setGivenMass(BodyRecord<R>& body, const MassDef<R>& given) {
    if (given.mass) checkRange("mass", *given.mass, R(limits::smallestMass), limits::mass, " kg");
    if (given.centerOfMass) checkComponents("centerOfMass", *given.centerOfMass, limits::movingSize, " m");
    for (int i = 0; i < 3 && given.inertia; ++i)
        checkRange("inertia", (*given.inertia)[i], R(1e-9), 2'000'000'000, " kg·m²");
    body.set(BodyRecord<R>::MassGiven, given.mass.has_value());
    body.set(BodyRecord<R>::CenterGiven, given.centerOfMass.has_value());
    body.set(BodyRecord<R>::InertiaGiven, given.inertia.has_value());
    body.mass = given.mass.value_or(R{});
    body.centerOfMass = given.centerOfMass.value_or(Vec3<R>{});
    body.inertia = given.inertia.value_or(Vec3<R>{});
}

template <Number R>
void constrainVelocity(const BodyRecord<R>& body, solver::BodyState<R>& bodyState) {
    if (body.motion == Motion::Static) bodyState.velocity = bodyState.angularVelocity = {};
    if (body.motion != Motion::Dynamic) return;
    const auto without = [](std::uint8_t locks, Vec3<R> v) {
        for (int axis = 0; axis < 3; ++axis) v[axis] = (locks >> axis & 1) != 0 ? 0 : v[axis];
        return v;
    };
    bodyState.velocity = without(body.lockTranslation, bodyState.velocity);
    if (body.lockRotation == 0) return;
    bodyState.angularVelocity = rotate(
        bodyState.rotation, without(body.lockRotation, rotate(inverse(bodyState.rotation), bodyState.angularVelocity)));
}

#define SAMESTEP_INSTANTIATE(R)                                                                                     \
    template MassResult<R> computeMass(const BodyRecord<R>&, std::span<const ColliderRecord<R>>, ShapeRegistry<R>&, \
                                       std::span<const Vec3<R>>);                                                   \
    template void setGivenMass(BodyRecord<R>&, const MassDef<R>&);                                                  \
    template void constrainVelocity(const BodyRecord<R>&, solver::BodyState<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
