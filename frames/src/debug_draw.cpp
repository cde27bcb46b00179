#include <samestep/debug_draw.hpp>

#include "frames/src/inspect.hpp"
#include "solver/src/shapes/cooked.hpp"

namespace samestep {
namespace {

using frames::toFloat;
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
    void shape(const solver::Geometry<R>& geometry, const Frame& frame) {
        const Point extent = toFloat(geometry.extent), x{extent.x, 0, 0}, y{0, extent.x, 0}, z{0, 0, extent.x};
        switch (geometry.kind) {
            case solver::ShapeKind::Box: return box(frame, extent);
            case solver::ShapeKind::Plane: return grid(frame);
            case solver::ShapeKind::Sphere:
                for (const auto& [u, v] : {std::pair(x, y), std::pair(y, z), std::pair(z, x)}) arc(frame, {}, u, v, 2);
                return;
            case solver::ShapeKind::Capsule:
            case solver::ShapeKind::Cylinder:
                for (const Point& side : {x, z, -x, -z})
                    line(frame * (side + Point{0, extent.y, 0}), frame * (side - Point{0, extent.y, 0}));
                for (const Float end : {-1, 1}) {
                    arc(frame, {0, extent.y * end, 0}, x, z, 2);
                    if (geometry.kind == solver::ShapeKind::Cylinder) continue;
                    for (const Point& side : {x, z}) arc(frame, {0, extent.y * end, 0}, side, y * end, 1);
                }
                return;
            default: break;
        }
        const solver::Cooked<R>& cooked = *geometry.cooked;
        for (const Triangle& triangle : cooked.triangles) {
            for (std::size_t i = 0; i < 3; ++i) {
                // On a closed surface each edge comes twice.
                const std::uint32_t from = triangle[i], to = triangle[(i + 1) % 3];
                if (from < to || (cooked.kind != solver::ShapeKind::Hull && !cooked.closed))
                    line(frame * toFloat(cooked.vertices[from]), frame * toFloat(cooked.vertices[to]));
            }
        }
    }

private:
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
void drawBody(const core::Simulation<R>& sim, std::uint32_t body, const DebugOptions& options, Pen& pen) {
    const core::State<R>& state = sim.state;
    const core::BodyCache<R>& cache = sim.caches.bodies[body];
    const DebugKind kind = !cache.present                      ? DebugKind::Disabled
                           : cache.motion == Motion::Static    ? DebugKind::Static
                           : cache.motion == Motion::Kinematic ? DebugKind::Kinematic
                           : cache.awakeIndex == core::none    ? DebugKind::Sleeping
                                                               : DebugKind::Dynamic;
    state.forEachCollider(body, [&](std::uint32_t slot) {
        const core::ColliderRecord<R>& record = state.colliders[slot];
        const core::ColliderCache<R>& collider = sim.caches.colliders[slot];
        pen.use(record.trigger != 0 && cache.present ? DebugKind::Trigger : kind, state.idOf(body));
        if (options.wireframes)
            pen.shape(collider.geometry,
                      toFloat(state.transformOf(body) * Transform<R>{record.position, record.rotation}));
        if (!options.bounds || !cache.present || record.kind == solver::ShapeKind::Plane) return;
        const solver::Bounds<R> bounds = boundsOf(collider.geometry, collider.pose);
        pen.use(DebugKind::Bounds, state.idOf(body));
        pen.box({toFloat(half(bounds.lower + bounds.upper))}, toFloat(half(bounds.upper - bounds.lower)));
    });
    pen.use(DebugKind::CenterOfMass, state.idOf(body));
    if (options.centersOfMass && cache.motion == Motion::Dynamic)
        pen.axes({toFloat(state.kinetics[body].position), toFloat(state.kinetics[body].rotation)});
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
    const core::Simulation<R>& sim = core::Inside::placed(world);
    Pen pen(options, draw);
    for (const BodyId body : world.bodies()) drawBody(sim, body.index, options, pen);
    if (options.joints) drawJoints(world, pen);
    if (options.contacts) {
        frames::forEachContactPoint(sim, [&](std::uint32_t body, const Point& point, const Point& normal) {
            pen.use(DebugKind::Contact, sim.state.idOf(body));
            pen.ray(point, normal);
        });
    }
    if (!options.wireframes) return;
    drawSoftBodies(world, pen);
    pen.use(DebugKind::Zone);
    for (std::uint32_t row = 0; row < sim.state.zones.size(); ++row)
        pen.shape(sim.caches.capabilities.zones[row].geometry,
                  {toFloat(sim.state.zones[row].position), toFloat(sim.state.zones[row].rotation)});
}

template void drawDebug(const World<Fixed>&, const DebugOptions&, const std::function<void(const DebugLine&)>&);
template void drawDebug(const World<Float>&, const DebugOptions&, const std::function<void(const DebugLine&)>&);

}  // namespace samestep
