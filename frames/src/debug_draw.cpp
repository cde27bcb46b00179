#include <samestep/debug_draw.hpp>

#include "support/to_float.hpp"

namespace samestep {
namespace {

using Point = Vec3<Float>;
using Frame = Transform<Float>;

class Pen {
public:
    Pen(const DebugOptions& options, const std::function<void(const DebugLine&)>& draw)
        : options_(options), draw_(draw) {}

    void use(DebugKind kind, BodyId body = {}) {
        static constexpr std::array<std::uint32_t, 15> colors{0xf2b134, 0x6c7a96, 0x4fc3a1, 0x9aa3ad, 0x4a4f57,
                                                              0xc678dd, 0xff4d5e, 0x56b6f2, 0x8a3b3b, 0xffffff,
                                                              0x7fd15b, 0x3fa7d6, 0xd9a066, 0xe06c9f, 0x3d8bfd};
        line_ = {.kind = kind, .color = colors[static_cast<std::size_t>(kind)], .body = body};
    }

    void line(const Point& from, const Point& to) {
        for (int axis = 0; axis < 3; ++axis) {
            line_.from[axis] = static_cast<float>((from[axis] - options_.origin[axis]).toDouble());
            line_.to[axis] = static_cast<float>((to[axis] - options_.origin[axis]).toDouble());
        }
        draw_(line_);
    }
    void ray(const Point& from, const Point& direction) { line(from, from + direction * options_.markerSize); }

    /// X is red, Y green and Z blue.
    void axes(const Frame& frame) {
        const std::uint32_t own = line_.color;
        for (int axis = 0; axis < 3; ++axis) {
            line_.color = 0xff0000U >> 8 * axis;
            ray(frame.position, toMatrix(frame.rotation)[axis]);
        }
        line_.color = own;
    }

    void box(const Frame& frame, const Point& extent) {
        const auto corner = [&](int i) {
            return frame * scaled(extent, {(i & 1) * 2 - 1, (i & 2) - 1, (i & 4) / 2 - 1});
        };
        for (int i = 0; i < 8; ++i) {
            for (const int bit : {1, 2, 4})
                if ((i & bit) == 0) line(corner(i), corner(i | bit));
        }
    }

    template <Number R>
    void shape(const Shape<R>& any, const Frame& frame) {
        std::visit([&](const auto& kind) { this->outline(kind, frame); }, any);
    }

private:
    template <Number R>
    void outline(const Box<R>& shape, const Frame& frame) {
        box(frame, half(toFloat(shape.size)));
    }
    template <Number R>
    void outline(const Sphere<R>& shape, const Frame& frame) {
        const Float radius = shape.radius.toDouble();
        const Point x{radius, 0, 0}, y{0, radius, 0}, z{0, 0, radius};
        for (const auto& [u, v] : {std::pair(x, y), std::pair(y, z), std::pair(z, x)}) arc(frame, {}, u, v, 2);
    }
    template <Number R>
    void outline(const Capsule<R>& shape, const Frame& frame) {
        tube(frame, shape.radius.toDouble(), shape.height.toDouble(), true);
    }
    template <Number R>
    void outline(const Cylinder<R>& shape, const Frame& frame) {
        tube(frame, shape.radius.toDouble(), shape.height.toDouble(), false);
    }
    void outline(Plane /*shape*/, const Frame& frame) { grid(frame); }
    template <Number R>
    void outline(const CookedShape<R>& shape, const Frame& frame) {
        const std::span<const Vec3<R>> vertices = shape.vertices();
        const bool closed = shape.isClosed();
        for (const Triangle& triangle : shape.triangles()) {
            for (std::size_t i = 0; i < 3; ++i) {
                // On a closed surface each edge comes twice.
                const std::uint32_t from = triangle[i], to = triangle[(i + 1) % 3];
                if (from < to || !closed) line(frame * toFloat(vertices[from]), frame * toFloat(vertices[to]));
            }
        }
    }

    void tube(const Frame& frame, Float radius, Float height, bool capped) {
        const Point x{radius, 0, 0}, y{0, radius, 0}, z{0, 0, radius}, top{0, half(height), 0};
        for (const Point& side : {x, z, -x, -z}) line(frame * (side + top), frame * (side - top));
        for (const Float end : {-1, 1}) {
            arc(frame, top * end, x, z, 2);
            if (!capped) continue;
            for (const Point& side : {x, z}) arc(frame, top * end, side, y * end, 1);
        }
    }

    void arc(const Frame& frame, const Point& center, const Point& u, const Point& v, int halfTurns) {
        constexpr int perHalfTurn = 12;
        const auto at = [&](int i) {
            return frame * (center + u * cos(pi<Float> * i / perHalfTurn) + v * sin(pi<Float> * i / perHalfTurn));
        };
        for (int i = 0; i < halfTurns * perHalfTurn; ++i) line(at(i), at(i + 1));
    }

    void grid(const Frame& frame) {
        constexpr int reach = 10;
        for (int i = -reach; i <= reach; ++i) {
            line(frame * Point{i, 0, -reach}, frame * Point{i, 0, reach});
            line(frame * Point{-reach, 0, i}, frame * Point{reach, 0, i});
        }
    }

    const DebugOptions& options_;
    const std::function<void(const DebugLine&)>& draw_;
    DebugLine line_;
};

template <Number R>
DebugKind kindOf(const World<R>& world, BodyId body) {
    if (!world.isEnabled(body)) return DebugKind::Disabled;
    if (world.motion(body) == Motion::Static) return DebugKind::Static;
    if (world.motion(body) == Motion::Kinematic) return DebugKind::Kinematic;
    return world.isAsleep(body) ? DebugKind::Sleeping : DebugKind::Dynamic;
}

template <Number R>
void drawBodies(const World<R>& world, const DebugOptions& options, Pen& pen) {
    std::vector<ColliderState<R>> colliders;
    for (const BodyId body : world.bodies()) {
        const DebugKind kind = kindOf(world, body);
        const bool enabled = kind != DebugKind::Disabled;
        world.colliderStates(body, colliders);
        for (const ColliderState<R>& collider : colliders) {
            pen.use(collider.trigger && enabled ? DebugKind::Trigger : kind, body);
            if (options.wireframes) pen.shape(collider.shape, toFloat(collider.pose));
            if (!options.bounds || !enabled || std::holds_alternative<Plane>(collider.shape)) continue;
            pen.use(DebugKind::Bounds, body);
            pen.box({toFloat(half(collider.lower + collider.upper))}, toFloat(half(collider.upper - collider.lower)));
        }
        pen.use(DebugKind::CenterOfMass, body);
        if (options.centersOfMass && world.motion(body) == Motion::Dynamic)
            pen.axes({toFloat(world.centerOfMass(body)), toFloat(world.rotation(body))});
    }
}

template <Number R>
void drawContacts(const World<R>& world, Pen& pen) {
    std::vector<ContactPoint<R>> points;
    world.contactPoints(points);
    for (const ContactPoint<R>& each : points) {
        pen.use(DebugKind::Contact, each.a.body);
        if (!each.asleep) pen.ray(toFloat(each.point), -toFloat(each.normal));
    }
}

template <Number R>
void drawJoints(const World<R>& world, Pen& pen) {
    const auto poseOf = [&](BodyId body) {
        return body ? toFloat(Transform<R>{world.position(body), world.rotation(body)}) : Frame{};
    };
    for (const JointId id : world.joints()) {
        const JointState<R> joint = world.jointState(id);
        const Frame own = poseOf(joint.body) * toFloat(joint.frames.onBody),
                    other = poseOf(joint.connectedBody) * toFloat(joint.frames.onConnected);
        pen.use(joint.broken ? DebugKind::BrokenJoint : DebugKind::Joint, joint.body);
        if (joint.body) pen.line(poseOf(joint.body).position, own.position);
        if (joint.connectedBody) pen.line(poseOf(joint.connectedBody).position, other.position);
        if (!joint.broken) pen.line(own.position, other.position);
        pen.axes(own);
    }
    for (const SpringId id : world.springs()) {
        const SpringDef<R> spring = world.springDefinition(id);
        pen.use(DebugKind::Joint, spring.body);
        pen.line(poseOf(spring.body) * toFloat(spring.anchor),
                 poseOf(spring.connectedBody) * toFloat(spring.connectedAnchor));
    }
}

/// Each wheel's rim with a spoke, and its suspension.
template <Number R>
void drawWheels(const World<R>& world, Pen& pen) {
    constexpr int sides = 16;
    for (const VehicleId id : world.vehicles()) {
        const VehicleDef<R> def = world.vehicleDefinition(id);
        const VehicleState<R> state = world.vehicleState(id);
        const Transform<R> chassis{world.position(def.body), world.rotation(def.body)};
        pen.use(DebugKind::Joint, def.body);
        for (std::size_t i = 0; i < def.wheels.size(); ++i) {
            const Transform<R>& pose = state.wheels[i].pose;
            const auto rim = [&](int corner) {
                const R angle = 2 * pi<R> * corner / sides;
                return toFloat(pose * (Vec3<R>{cos(angle), sin(angle), 0} * def.wheels[i].radius));
            };
            for (int corner = 0; corner < sides; ++corner) pen.line(rim(corner), rim(corner + 1));
            pen.line(toFloat(pose.position), rim(0));
            pen.line(toFloat(pose.position), toFloat(chassis * def.wheels[i].position));
        }
    }
}

template <Number R>
void drawSoftBodies(const World<R>& world, Pen& pen) {
    std::vector<Vec3<R>> positions;
    for (const SoftId soft : world.softBodies()) {
        const SoftState<R> state = world.softState(soft);
        pen.use(std::array{DebugKind::Rope, DebugKind::Cloth, DebugKind::Liquid}[static_cast<std::size_t>(state.kind)]);
        world.softPositions(soft, positions);
        for (const SoftLink& link : world.softLinks(soft))
            pen.line(toFloat(positions[link[0]]), toFloat(positions[link[1]]));
        if (state.kind != SoftKind::Liquid) continue;
        const Point up{0, state.radius.toDouble(), 0};
        for (const Vec3<R>& position : positions) pen.line(toFloat(position) - up, toFloat(position) + up);
    }
}

}  // namespace

template <Number R>
void drawDebug(const World<R>& world, const DebugOptions& options, const std::function<void(const DebugLine&)>& draw) {
    Pen pen(options, draw);
    drawBodies(world, options, pen);
    if (options.joints) drawJoints(world, pen), drawWheels(world, pen);
    if (options.contacts) drawContacts(world, pen);
    if (!options.wireframes) return;
    drawSoftBodies(world, pen);
    pen.use(DebugKind::Zone);
    for (const ZoneId id : world.zones()) {
        const ZoneDef<R> zone = world.zoneDefinition(id);
        pen.shape(zone.shape, {toFloat(zone.position), toFloat(zone.rotation)});
    }
}

template void drawDebug(const World<Fixed>&, const DebugOptions&, const std::function<void(const DebugLine&)>&);
template void drawDebug(const World<Float>&, const DebugOptions&, const std::function<void(const DebugLine&)>&);

}  // namespace samestep
