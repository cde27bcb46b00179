#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/commands.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/mass.hpp"

#include <set>

namespace samestep::core {

namespace {

constexpr int largestScale = 1'000'000;

template <Number R>
Mat3<R> checkScale(const Vec3<R>& scale) {
    checkComponents("scale", scale, largestScale, "");
    if (minComponent(abs(scale)) < R(1e-6)) refuse("scale", "must not be zero along any axis");
    return {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
}

/// `stretch` as seen from a frame that is turned by `rotation`.
template <Number R>
Mat3<R> seenFrom(const Quat<R>& rotation, const Mat3<R>& stretch) {
    const R first = stretch.x.x;
    if (rotation == Quat<R>{} || stretch == Mat3<R>{{first, 0, 0}, {0, first, 0}, {0, 0, first}}) return stretch;
    const Mat3<R> axes = toMatrix(rotation);
    return transposeTimes(axes, stretch * axes);
}

/// `stretch * v`, unless that would pass `limit`, and with it perhaps the range of Fixed.
template <Number R>
Vec3<R> checkedStretch(std::string_view place, const Mat3<R>& stretch, const Vec3<R>& v, int limit) {
    checkComponents(place, v, limit, " m");
    const Mat3<R> rows = transposed(stretch);
    const Vec3<R> result{wideDot(rows.x, v) / R(1), wideDot(rows.y, v) / R(1), wideDot(rows.z, v) / R(1)};
    checkComponents(place, result, limit, " m once scaled");
    return result;
}

/// Checks a batch of bodies and works out their records. Only then does it add them.
template <Number R>
class Batch {
public:
    Batch(BodySimulation<R>& sim, std::size_t count, std::uint64_t colliders) : sim_(sim) {
        const Globals<R>& globals = sim.state.globals();
        if (count > globals.capacity - globals.bodyCount) {
            throw Error(ErrorCode::CapacityExceeded, "the world has room for " + std::to_string(globals.capacity) +
                                                         " bodies, and this would make " +
                                                         std::to_string(globals.bodyCount + std::uint64_t{count}));
        }
        const std::uint64_t total = colliders + sim.state.colliders.size() - sim.state.colliders.free.size();
        if (total > limits::colliders) {
            throw Error(ErrorCode::CapacityExceeded, "a world can have " + std::to_string(limits::colliders) +
                                                         " colliders at most, and this would make " +
                                                         std::to_string(total));
        }
        bodies_.reserve(count);
    }

    void plan(const BodyDef<R>& def) { plan(def, poseOf(def), checkScale(def.scale), noInstance); }

    void planInstances(const BodyDef<R>& def, std::span<const Instance<R>> instances) {
        const Transform<R> carrier = poseOf(def);
        const Mat3<R> stretch = checkScale(def.scale);
        for (std::uint32_t i = 0; i < instances.size(); ++i) {
            Transform<R> pose;
            Mat3<R> own;
            within([&] { return indexed("instances", i); },
                   [&] {
                       const Transform<R> local{
                           checkedStretch("position", stretch, instances[i].position, limits::position),
                           checkRotation("rotation", instances[i].rotation)};
                       pose = carrier * local;
                       checkPosition("position", pose.position);
                       const Mat3<R> scale = checkScale(instances[i].scale), turned = seenFrom(local.rotation, stretch);
                       for (int axis = 0; axis < 3; ++axis)
                           own[axis] = checkedStretch("scale", turned, scale[axis], largestScale);
                   });
            plan(def, pose, own, i);
        }
    }

    std::vector<BodyId> add() {
        State<R>& state = sim_.state;
        if (bodies_.size() + colliders_.size() >= none - state.globals().nextSerial) {
            throw Error(ErrorCode::CapacityExceeded,
                        "a world can make 4,294,967,294 bodies and colliders in its life, and no more");
        }
        std::vector<BodyId> ids;
        const std::uint32_t batch = state.globals().nextSerial;
        std::size_t firstCollider = 0;
        Hash origin = 0;
        for (Planned& planned : bodies_) {
            const std::uint32_t slot = state.bodies.allocate();
            BodyRecord<R>& record = planned.record;
            record.generation = std::max(state.bodies[slot].generation + 1, std::uint32_t{1});
            const bool sharesOrigin = record.instance != noInstance && record.instance != 0;
            if (!sharesOrigin) origin = sim_.caches.births.claim(state, slot, originOf(planned, firstCollider));
            record.origin = origin;
            record.serial = state.writeGlobals().nextSerial++;
            record.batch = record.instance == noInstance ? record.serial : batch;
            record.name = state.texts.add(planned.name);
            record.tag = state.texts.add(planned.def->tag);
            record.firstCollider = addColliders(*planned.def, slot, firstCollider);
            firstCollider += planned.def->colliders.size();
            state.bodies.write(slot) = record;
            state.bodyStates.writeOrGrow(slot) = planned.bodyState;
            state.massProperties.writeOrGrow(slot) = planned.massProperties;
            state.setConveyor(slot, {planned.def->surfaceVelocity, planned.def->surfaceAngularVelocity});
            ++state.writeGlobals().bodyCount;
            sim_.caches.bodyChanged(slot);
            sim_.reviewEventsOf(slot);
            ids.push_back(state.idOf(slot));
        }
        for (const BodyId id : ids) {
            const std::uint32_t instance = state.bodies[id.index].instance;
            if (instance == noInstance || instance == 0) warnOfHulls(sim_, id.index);
        }
        return ids;
    }

private:
    struct Planned {
        const BodyDef<R>* def;
        std::string name;
        BodyRecord<R> record;
        solver::BodyState<R> bodyState;
        solver::MassProperties<R> massProperties;
    };
    struct Stretched {
        const solver::Cooked<R>* source;
        Mat3<R> stretch;
        Shape<R> shape;
    };

    static Transform<R> poseOf(const BodyDef<R>& def) {
        checkPosition("position", def.position);
        return {def.position, checkRotation("rotation", def.rotation)};
    }

    /// Cooking is slow, and instances tend to have few different scales.
    Shape<R> stretchedShape(const Shape<R>& shape, const Mat3<R>& stretch) {
        const solver::Cooked<R>* source = solver::toGeometry(shape).cooked;
        if (source == nullptr) return solver::stretched(shape, stretch);
        constexpr std::size_t remembered = 64;
        for (const Stretched& known : stretched_) {
            if (known.source == source && known.stretch == stretch) return known.shape;
        }
        if (stretched_.size() == remembered) stretched_.erase(stretched_.begin());
        return stretched_.emplace_back(Stretched{source, stretch, solver::stretched(shape, stretch)}).shape;
    }

    ColliderRecord<R> planStretched(const Collider<R>& collider, const Mat3<R>& stretch) {
        ColliderRecord<R> record = planCollider(collider);
        record.position = checkedStretch("position", stretch, collider.position, limits::staticSize);
        within([] { return "shape"; },
               [&] {
                   if (stretch == Mat3<R>{}) return putShape(record, collider.shape, sim_.caches.shapes);
                   const Mat3<R> local = seenFrom(record.rotation, stretch);
                   record.oneWay = normalized(local * record.oneWay);
                   putShape(record, stretchedShape(collider.shape, local), sim_.caches.shapes);
               });
        return record;
    }

    std::string planName(const BodyDef<R>& def, std::uint32_t instance) {
        checkName("name", def.name);
        checkName("tag", def.tag);
        if (def.name.empty()) return {};
        std::string name = instance == noInstance ? def.name : indexed(def.name, instance);
        if (sim_.caches.findBody(name) != none || !names_.insert(name).second)
            refuse("name", "there is already a body called '" + name + "'");
        return name;
    }

    static BodyRecord<R> planRecord(const BodyDef<R>& def, const Mat3<R>& stretch) {
        if (def.motion > Motion::Static) refuse("motion", "is not a kind of motion");
        checkVelocity("surfaceVelocity", def.surfaceVelocity);
        checkSpin("surfaceAngularVelocity", def.surfaceAngularVelocity);
        BodyRecord<R> record{.status = BodyStatus::Alive,
                             .motion = def.motion,
                             .lockRotation = toBits(def.lockRotation),
                             .lockTranslation = toBits(def.lockTranslation),
                             .userValue = def.userValue};
        record.set(BodyRecord<R>::Enabled, def.enabled);
        record.set(BodyRecord<R>::Ccd, def.ccd);
        record.set(BodyRecord<R>::ContactEvents, def.contactEvents);
        record.set(BodyRecord<R>::DecidesContacts, def.decidesContacts);
        MassDef<R> mass{def.mass, {}, def.inertia};
        if (def.centerOfMass)
            mass.centerOfMass = checkedStretch("centerOfMass", stretch, *def.centerOfMass, limits::staticSize);
        setGivenMass(record, mass);
        return record;
    }

    void plan(const BodyDef<R>& def, const Transform<R>& pose, const Mat3<R>& stretch, std::uint32_t instance) {
        Planned planned{&def, planName(def, instance), planRecord(def, stretch)};
        planned.record.instance = instance;
        if (sim_.state.globals().planar != 0) lockToPlane(planned.record, pose.rotation);
        planned.record.level = checkLevel(sim_.state, def.level);
        checkVelocity("velocity", def.velocity);
        checkSpin("angularVelocity", def.angularVelocity);
        checkGravityFactor(def.gravityFactor);
        checkDamping(def.linearDamping, def.angularDamping);

        const std::size_t first = colliders_.size();
        for (std::uint32_t i = 0; i < def.colliders.size(); ++i) {
            colliders_.push_back(within([&] { return indexed("colliders", i); },
                                        [&] { return planStretched(def.colliders[i], stretch); }));
            colliders_.back().ordinal = i;
        }
        solver::MassProperties<R>& massProperties = planned.massProperties =
            computeMass<R>(planned.record, std::span(colliders_).subspan(first), sim_.caches.shapes).massProperties;
        massProperties.gravityFactor = def.gravityFactor;
        massProperties.linearDamping = def.linearDamping;
        massProperties.angularDamping = def.angularDamping;

        solver::BodyState<R>& bodyState =
            planned.bodyState = {pose * massProperties.center, pose.rotation, def.velocity, def.angularVelocity};
        constrainVelocity(planned.record, bodyState);
        if (def.motion != Motion::Static && !def.startAsleep) bodyState.flags = Awake | Deliberate;
        bodies_.push_back(std::move(planned));
    }

    /// That of an instance covers all the instances.
    Hash originOf(const Planned& first, std::size_t firstCollider) const {
        OriginHasher hasher(sim_.state.globals().tick);
        hasher(first.name, first.def->tag, first.record.userValue, first.record.flags, first.record.motion);
        const std::size_t count = first.record.instance == noInstance ? 1 : bodies_.size();
        for (const Planned& each : std::span(&first, count)) {
            const solver::BodyState<R>& now = each.bodyState;
            hasher(now.position, now.rotation, now.velocity, now.angularVelocity, each.massProperties.mass);
        }
        for (const ColliderRecord<R>& each : std::span(colliders_).subspan(firstCollider, first.def->colliders.size()))
            hasher(each.kind, each.extent, each.shapeKey, each.trigger, each.layers, each.mask, each.group,
                   each.materialKey);
        return hasher.hash();
    }

    /// Returns the slot of the first.
    std::uint32_t addColliders(const BodyDef<R>& def, std::uint32_t body, std::size_t firstPlanned) {
        State<R>& state = sim_.state;
        std::uint32_t first = none, last = none;
        for (std::size_t i = 0; i < def.colliders.size(); ++i) {
            ColliderRecord<R>& record = colliders_[firstPlanned + i];
            record.body = body;
            const std::uint32_t slot = storeCollider(state, record, def.colliders[i]);
            (last == none ? first : state.colliders.write(last).next) = slot;
            last = slot;
        }
        return first;
    }

    BodySimulation<R>& sim_;
    std::vector<Planned> bodies_;
    std::vector<ColliderRecord<R>> colliders_;
    std::set<std::string> names_;
    std::vector<Stretched> stretched_;
};

}  // namespace

template <Number R>
BodyId SpawnCommands<R>::addBody(BodySimulation<R>& sim, const BodyDef<R>& def) {
    Batch<R> batch(sim, 1, def.colliders.size());
    batch.plan(def);
    return batch.add()[0];
}

template <Number R>
std::vector<BodyId> SpawnCommands<R>::addBodies(BodySimulation<R>& sim, std::span<const BodyDef<R>> defs) {
    std::uint64_t colliders = 0;
    for (const BodyDef<R>& def : defs) colliders += def.colliders.size();
    Batch<R> batch(sim, defs.size(), colliders);
    for (std::size_t i = 0; i < defs.size(); ++i) within([&] { return indexed("", i); }, [&] { batch.plan(defs[i]); });
    return batch.add();
}

template <Number R>
std::vector<BodyId> SpawnCommands<R>::addInstances(BodySimulation<R>& sim, const BodyDef<R>& def,
                                                   std::span<const Instance<R>> instances) {
    Batch<R> batch(sim, instances.size(), std::uint64_t{instances.size()} * def.colliders.size());
    batch.planInstances(def, instances);
    return batch.add();
}

template struct SpawnCommands<Fixed>;
template struct SpawnCommands<Float>;

}  // namespace samestep::core
