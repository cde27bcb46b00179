// What is derived from the state to make a step quick. Dropping it all and deriving it again changes no result.
#pragma once

#include "core/src/bodies/births.hpp"
#include "core/src/bodies/broad_phase.hpp"
#include "core/src/bodies/connections.hpp"
#include "core/src/bodies/state.hpp"
#include "core/src/store/name_index.hpp"
#include "core/src/store/shape_registry.hpp"

#include <atomic>
#include <unordered_map>

namespace samestep::core {

/// A body, as the loop over all pairs needs it: one cache line.
template <Number R>
struct alignas(64) BodyCache {
    /// The centre of mass and the rotation when the body was last placed.
    Vec3<R> position;
    Quad<R> rotation{};
    R turnReach;
    /// Its place in `Caches::awake`, or `none`.
    std::uint32_t awakeIndex = none;
    Motion motion = Motion::Static;
    /// Whether it is alive and enabled.
    bool present = false;
    bool hasSurfaceVelocity = false;
    /// Whether any of its colliders has restitution.
    bool bounces = false;
    /// Whether it is so fast that its proxies hold its whole path in the coming tick.
    bool swept = false;
    std::uint32_t firstCollider = none;

    /// Whether predictions follow its turning. For a body that merely tumbles they would cost more than they give.
    bool strikesByTurning() const { return turnReach != 0 && (bounces || motion == Motion::Kinematic); }
};

template <Number R>
struct ColliderCache {
    solver::Geometry<R> geometry;
    /// In the world.
    solver::Pose<R> pose;
    std::uint32_t next = none;
    /// Whether its frame is that of the body's centre of mass, as is usual.
    bool centered = false;
    bool oneWay = false, bounces = false;
};

template <Number R>
struct ZoneCache {
    solver::Geometry<R> geometry;
    solver::Pose<R> pose;
    std::uint64_t shapeKey = 0;
};

template <Number R>
class Caches {
public:
    Caches(const State<R>& state, const solver::TreeKernels& kernels);

    /// To be called after anything but its `BodyState` has changed of a body or of its colliders.
    void bodyChanged(std::uint32_t body);
    /// To be called after its `BodyState` has changed.
    void bodyMoved(std::uint32_t body);
    /// The same when a collider has moved within its body, and nothing else has changed.
    void colliderMoved(std::uint32_t collider);
    /// These do for one collider what `bodyChanged` does for all, if the body's mass properties have not changed.
    void colliderChanged(std::uint32_t collider);
    void colliderAppended(std::uint32_t collider);
    void colliderRemoved(std::uint32_t body, std::uint32_t ordinal);
    /// `bodyMoved` for all of `awake`, but it does not notice those that have fallen asleep.
    void awakeBodiesMoved();
    void zonesChanged();
    /// Quicker, where rows have only been added at the end.
    void zonesAdded();
    /// To be called after a restore or an import. Lists the bodies that this has added and taken away.
    void stateReplaced(std::vector<BodyId>& appeared, std::vector<BodyId>& vanished);
    /// Forgets everything and derives it again.
    void rebuild();

    /// Brings poses and bounds up to date with the bodies that have moved. Only the first of several calls writes.
    void placeBodies(const solver::Workers& workers = {});
    bool needsPlacing() const { return needsPlacing_.load(std::memory_order_acquire); }
    /// Puts `awake` in the order of the slots, in which memory is quickest to walk.
    void sortAwake();

    std::uint32_t findBody(std::string_view name) const;
    /// The slots of a body's colliders, by ordinal. It is valid until they or the body change.
    std::span<const std::uint32_t> slotsOf(std::uint32_t body) { return compoundOf(body).slots; }

    std::vector<BodyCache<R>> bodies;
    std::vector<ColliderCache<R>> colliders;
    /// The dynamic bodies that are not asleep and the kinematic ones that move. No result may depend on their order.
    std::vector<std::uint32_t> awake;
    std::uint32_t awakeKinematics = 0;
    /// By slot: a body's place in this tick's `solver::Problem` if it is dynamic and awake, and `none` if not dynamic.
    std::vector<std::uint32_t> solverIndices;
    BroadPhase broadPhase;
    Connections connections;
    BirthIndex births;
    ShapeRegistry<R> shapes;
    /// By row.
    std::vector<ZoneCache<R>> zones;
    /// Its items are rows.
    solver::Tree zoneTree;

private:
    struct Identity {
        /// Zero if no body is alive in the slot.
        std::uint32_t generation = 0, serial = 0;
        Hash origin = 0;

        friend bool operator==(const Identity&, const Identity&) = default;
    };
    struct Change {
        std::uint32_t serial;
        BodyId id;
    };
    /// What lets one of a body's many colliders be edited without a walk through the others.
    struct Compound {
        std::vector<std::uint32_t> slots;
        /// How many of them have restitution.
        int bouncing = 0;
    };

    Identity identityOf(std::uint32_t body) const;
    Compound& compoundOf(std::uint32_t body);
    void countBouncing(std::uint32_t body, int change);
    void unbindCollider(std::uint32_t collider);
    void unbind(std::uint32_t body);
    bool isCentered(const ColliderRecord<R>& collider) const;
    void bindShape(std::uint32_t collider);
    void bindCollider(std::uint32_t collider);
    void bind(std::uint32_t body);
    void setAwake(std::uint32_t body, bool isAwake);
    void markStale(std::uint32_t body);
    void updatePose(std::uint32_t collider, std::uint32_t body, const Mat3<R>& axes);
    void updatePose(std::uint32_t body);
    void place(std::uint32_t body, std::uint32_t worker);
    /// Where a body is heading in the coming tick. Both are zero unless it is swept.
    struct Path {
        Vec3<R> shift;
        R sway;
    };
    Path updatePath(std::uint32_t body);
    IntBox tightBox(std::uint32_t collider, const Path& path) const;
    void addProxy(std::uint32_t collider, const Path& path);

    const State<R>& state_;
    std::vector<Identity> identities_;
    /// By collider, as far as any has had a cooked shape: the one that it holds in `shapes`, or zero.
    std::vector<std::uint64_t> shapeKeys_;
    /// By slot, for the bodies whose colliders have been edited. One with no slots has yet to be filled.
    std::unordered_map<std::uint32_t, Compound> compounds_;
    NameIndex names_;
    /// The bodies that have moved since they were last placed, and by slot whether each is listed.
    std::vector<std::uint32_t> stale_;
    std::vector<std::uint8_t> isStale_;
    std::vector<std::uint32_t> rebound_;
    std::vector<Change> appeared_, vanished_;
    std::atomic<bool> needsPlacing_{false};
    bool awakeSorted_ = true;
    /// For which the paths of the awake bodies were made.
    int tickRate_ = 0;
};

}  // namespace samestep::core
