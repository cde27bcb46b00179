#pragma once

#include <samestep/body.hpp>
#include <samestep/capability.hpp>
#include <samestep/character.hpp>
#include <samestep/error.hpp>
#include <samestep/events.hpp>
#include <samestep/history.hpp>
#include <samestep/input.hpp>
#include <samestep/inspect.hpp>
#include <samestep/jobs.hpp>
#include <samestep/joint.hpp>
#include <samestep/profiler.hpp>
#include <samestep/queries.hpp>
#include <samestep/soft.hpp>
#include <samestep/tick.hpp>
#include <samestep/vehicle.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace samestep {

namespace core {
template <Number R>
struct Host;
struct Inside;
}  // namespace core

class GameState;

/// What a world starts with.
template <Number R>
struct WorldDef {
    /// Ticks in a second.
    int tickRate = 60;
    /// In m/s².
    Vec3<R> gravity{0, R(-9.81), 0};
    /// Whether bodies at rest fall asleep by themselves.
    bool sleep = true;
    /// The most bodies at one time. Memory is taken only as they are added.
    std::uint32_t capacity = limits::bodies;
    /// Makes it a 2D world: every body and character moves in X and Y alone, and turns about Z alone.
    bool planar = false;
};

/// Whether the solver uses the best instruction set that the machine has, or plain C++.
enum class Simd : std::uint8_t {
    /// The fastest.
    Auto,
    /// The reference.
    Scalar,
};

/// How the ticks after a `restore` are played. The results are the same, bit for bit.
enum class Resimulation : std::uint8_t {
    /// What is just as it was in an earlier play of the tick takes its earlier result.
    Reuse,
    /// Everything is computed again, as a test of determinism needs.
    Full,
};

/// How a world runs on this machine. None of it is state, and none of it changes a result.
struct RunOptions {
    /// Both choices give the same bits.
    Simd simd = Simd::Auto;
    /// Null runs on the calling thread alone.
    JobSystem* jobs = nullptr;
    /// The most threads of `jobs` to use at once; zero for all.
    std::uint32_t maxThreads = 0;
    /// Is told of each phase of a step. May be null.
    Profiler* profiler = nullptr;
    /// Is told of what was accepted but changed, such as a dynamic mesh that became a hull.
    std::function<void(const std::string&)> warn;
};

/// A simulation on one number path, `Fixed` or `Float`.
///
/// A call that is refused throws `Error` and leaves the world as it was. Vectors are along the world's axes unless
/// they say otherwise. Between steps, the const members but `hash` and `exportState` are safe from many
/// threads.
template <Number R>
class World {
public:
    /// An empty world at tick 0.
    explicit World(const WorldDef<R>& def = {});
    /// Snapshots, observers and listeners go along. `other` may then only be assigned to or destroyed.
    World(World&& other) noexcept;
    /// The same, ending this world first.
    World& operator=(World&& other) noexcept;
    /// Waits for a step that is still running.
    ~World();

    // Stepping

    /// Advances one tick. `inputs[i]` is player i's; missing ones are empty.
    void step(std::span<const Input> inputs = {});
    /// Starts a step on another thread. Until `wait`, which also calls the listeners, any other call is an error.
    void stepAsync(std::span<const Input> inputs = {});
    /// Ends the step that `stepAsync` began, if there is one.
    void wait();
    /// How many steps have been made.
    Tick tick() const;
    /// Covers all that can affect a later tick.
    Hash hash() const;

    /// Replaces all the options.
    void setRunOptions(RunOptions options);
    /// Passes a warning to `RunOptions::warn`, if that is set. It is for code that drives the world, such as a scene.
    void warn(const std::string& warning) const;
    /// The instruction set in use, such as "AVX2".
    const char* simdTarget() const;

    // The game's logic

    /// Runs one tick of `logic`, or just steps if that is empty. If the logic throws, or does not step exactly once,
    /// the tick is undone before the exception goes on. That takes a `save`, unless `before` is a snapshot of the
    /// present. Returns the seats of which `isPredicted` has said yes: play the tick again once they are known.
    SeatMask play(const TickFunction<R>& logic, const TickInput& input, const Snapshot& before = {});
    /// In the tick that is being played. Outside `play`, all are.
    SeatMask takenSeats() const;
    /// The same for one seat.
    bool isSeatTaken(std::uint32_t player) const;
    /// Whether the seat's input is a guess. The logic may act on a yes, since a match then plays the tick again.
    bool isPredicted(std::uint32_t player);
    /// Those of the tick that is being played, in the same order on all peers.
    std::span<const TickOrder> orders() const;
    /// Reports an event of the game's own. Its bodies may have been removed, as long as `name` works for them.
    void raise(RaisedEvent event);
    /// Hands over what was raised. Call it after each tick: the next one, or a restore, drops what is left.
    std::vector<RaisedEvent> takeRaisedEvents();

    // The world's settings

    /// As they are now.
    WorldDef<R> settings() const;
    /// Wakes every body, except before the first step.
    void setGravity(const Vec3<R>& gravity);
    /// Holds from the next step.
    void setTickRate(int ticksPerSecond);
    /// Their names and their matrix.
    Layers layers() const;
    /// Replaces the names and the matrix. Contacts that it forbids end.
    void setLayers(const Layers& layers);
    /// Replaces any earlier rule for the same two names.
    void setMaterialPair(const MaterialPair<R>& pair);
    /// Returns the player's number.
    std::uint32_t addPlayer(const PlayerDef<R>& player);
    /// How many have been added.
    std::uint32_t playerCount() const;

    // The set of bodies

    /// Adds one body.
    BodyId add(const BodyDef<R>& def);
    /// Adds all or none. An error's place starts with the definition's index, as in "[3].mass".
    std::vector<BodyId> addAll(std::span<const BodyDef<R>> defs);
    /// Adds one body for each instance. If `def` has a name, they are called "name[0]", "name[1]" and so on.
    std::vector<BodyId> addInstances(const BodyDef<R>& def, std::span<const Instance<R>> instances);
    /// Its joints, springs and ties go with it, and what rested on it wakes.
    void remove(BodyId body);
    /// Takes the memory for this many more bodies of one collider in one go, which wastes less. It changes no state.
    void reserve(std::uint32_t bodies);

    /// False once it has been removed.
    bool contains(BodyId body) const;
    /// Characters included.
    std::uint32_t bodyCount() const;
    /// In order of creation.
    std::vector<BodyId> bodies() const;
    /// The bodies that remain of the `addInstances` call that made `body`, in order.
    std::vector<BodyId> instancesOf(BodyId body) const;
    /// An empty handle if no body has that name.
    BodyId find(std::string_view name) const;

    // Reading a body

    /// This and `tag` also work for a removed body, for as long as events can name it.
    std::string name(BodyId body) const;
    /// As it was given.
    std::string tag(BodyId body) const;
    /// Unlike the handle, which a rollback can give to another body, it holds: it is a hash of the tick in which the
    /// body was added and of what was added. It is equal on all peers, and works for a removed body as `name` does.
    Hash identity(BodyId body) const;
    /// The body as it is now, with its scale worked into the colliders.
    BodyDef<R> definition(BodyId body) const;
    /// Whether it is dynamic, kinematic or static.
    Motion motion(BodyId body) const;
    /// Of the body's origin.
    Vec3<R> position(BodyId body) const;
    /// From the body's axes to the world's.
    Quat<R> rotation(BodyId body) const;
    /// In the world.
    Vec3<R> centerOfMass(BodyId body) const;
    /// Of the centre of mass, in m/s.
    Vec3<R> velocity(BodyId body) const;
    /// In rad/s.
    Vec3<R> angularVelocity(BodyId body) const;
    /// Of the part of the body that is at `point` in the world.
    Vec3<R> velocityAt(BodyId body, const Vec3<R>& point) const;
    /// In kg. Zero for a static body.
    R mass(BodyId body) const;
    /// About the body's own axes; saturates.
    Vec3<R> inertia(BodyId body) const;
    /// Never true of a static body.
    bool isAsleep(BodyId body) const;
    /// Whether it takes part in the simulation.
    bool isEnabled(BodyId body) const;
    /// As it was given or last set.
    std::uint64_t userValue(BodyId body) const;

    // What the collision routines see. These replace the content of their lists.

    /// The centre of mass in the body's own frame.
    Vec3<R> localCenterOfMass(BodyId body) const;
    /// In the order of the body's list.
    void colliderStates(BodyId body, std::vector<ColliderState<R>>& colliders) const;
    /// Those of all bodies, whether they ask for contact events or not.
    void contactPoints(std::vector<ContactPoint<R>>& points) const;

    // Moving a body. These wake it. Forces and impulses do nothing to a body that is not dynamic.

    /// Acts during the next step, at `point` or else at the centre of mass.
    void applyForce(BodyId body, const Vec3<R>& force, const std::optional<Vec3<R>>& point = {});
    /// In N·m, during the next step.
    void applyTorque(BodyId body, const Vec3<R>& torque);
    /// In N·s, at once, at `point` or else at the centre of mass.
    void applyImpulse(BodyId body, const Vec3<R>& impulse, const std::optional<Vec3<R>>& point = {});
    /// In N·m·s, at once.
    void applyAngularImpulse(BodyId body, const Vec3<R>& impulse);
    /// Does nothing to a static body.
    void setVelocity(BodyId body, const Vec3<R>& velocity);
    /// In rad/s. Does nothing to a static body.
    void setAngularVelocity(BodyId body, const Vec3<R>& angularVelocity);
    /// Also stops the body.
    void teleport(BodyId body, const Vec3<R>& position, const Quat<R>& rotation);
    /// A kinematic body arrives with the next step, at the velocity that this takes, and then stops.
    void moveTo(BodyId body, const Vec3<R>& position, const Quat<R>& rotation);
    /// What it touches follows in the next step.
    void wake(BodyId body);
    /// Stops the body and puts it to sleep. An awake body that touches it wakes it again.
    void sleep(BodyId body);

    // Changing a body

    /// It keeps its pose, and as much of its velocity as the new kind allows.
    void setMotion(BodyId body, Motion motion);
    /// A disabled body keeps its state but takes no part.
    void setEnabled(BodyId body, bool enabled);
    /// Replaces all that was given before. What `mass` leaves out comes from the colliders.
    void setMass(BodyId body, const MassDef<R>& mass);
    /// Rotation is locked about the body's own axes, and translation along the world's.
    void setLocks(BodyId body, Axes rotation, Axes translation = {});
    /// Multiplies gravity for this body.
    void setGravityFactor(BodyId body, R factor);
    /// Each per second.
    void setDamping(BodyId body, R linear, R angular);
    /// Makes the body a conveyor or a turntable.
    void setSurfaceVelocity(BodyId body, const Vec3<R>& linear, const Vec3<R>& angular = {});
    /// See `BodyDef::ccd`.
    void setCcd(BodyId body, bool ccd);
    /// Whether its contacts are reported as events.
    void setContactEvents(BodyId body, bool report);
    /// As `BodyDef::decidesContacts`.
    void setDecidesContacts(BodyId body, bool decides);
    /// A number of the game's own, which events and hits carry.
    void setUserValue(BodyId body, std::uint64_t value);
    /// `collider` is a place in the body's list.
    void setShape(BodyId body, std::uint32_t collider, const Shape<R>& shape);
    /// A new density changes the mass, unless that was given.
    void setMaterial(BodyId body, std::uint32_t collider, const Material<R>& material);
    /// Decides which other colliders this one meets.
    void setFilter(BodyId body, std::uint32_t collider, const Filter& filter);
    /// Returns its place in the body's list, which is the last. A character takes only triggers and `queryOnly` ones.
    std::uint32_t addCollider(BodyId body, const Collider<R>& collider);
    /// The later ones move up a place. The next step reports the end of what only this collider touched.
    void removeCollider(BodyId body, std::uint32_t collider);
    /// In the body's frame. For a trigger or a `queryOnly` collider it is cheap, and wakes nothing.
    void setColliderPose(BodyId body, std::uint32_t collider, const Vec3<R>& position, const Quat<R>& rotation = {});
    /// Gives the collider `CookedShape::edited`. A replay keeps only the edit.
    void editHeightfield(BodyId body, std::uint32_t collider, const HeightfieldEdit<R>& edit);

    // Joints. Changing one wakes its bodies, and so does adding one after the first step. It goes with either body.

    /// Joins two bodies, or a body and the world.
    JointId addJoint(const JointDef<R>& def);
    /// Gives it the settings of `def` and mends it. It keeps its name and bodies, and its frames unless `def` has
    /// frames or an anchor.
    void changeJoint(JointId joint, const JointDef<R>& def);
    /// Its bodies may collide again.
    void removeJoint(JointId joint);
    /// For a hinge, slider or distance joint.
    void setMotor(JointId joint, const Motor<R>& motor);
    /// For one axis of a six-degree joint.
    void setAxisMotor(JointId joint, const AxisMotor<R>& motor);
    /// For a point, cone or six-degree joint. Nothing takes the motor away.
    void setPoseMotor(JointId joint, const std::optional<PoseMotor<R>>& motor);

    /// True of a broken joint too.
    bool containsJoint(JointId joint) const;
    /// In order of creation.
    std::vector<JointId> joints() const;
    /// An empty handle if no joint has that name.
    JointId findJoint(std::string_view name) const;
    /// Empty if it has none.
    std::string jointName(JointId joint) const;
    /// Its frames, its value, and the force that it bore in its last step.
    JointState<R> jointState(JointId joint) const;

    // Characters. Each is a body too: remove, teleport, push and find it as one.

    /// An upright capsule that walks, climbs steps and pushes bodies.
    BodyId addCharacter(const CharacterDef<R>& def);
    /// Relative to its ground; `y` is ignored. It holds until the next call.
    void walk(BodyId character, const Vec3<R>& velocity);
    /// Adds to its move in the next step alone.
    void displace(BodyId character, const Vec3<R>& displacement);
    /// Relative to its ground. Without one it does nothing, and returns false.
    bool jump(BodyId character, R speed);
    /// It crouches in the next step, and stands up as soon as there is room.
    void crouch(BodyId character, bool crouching = true);
    /// Turns it about its feet, the shortest way. The velocity of `walk` turns along.
    void setUp(BodyId character, const Vec3<R>& up);

    /// Whether `addCharacter` made the body.
    bool isCharacter(BodyId body) const;
    /// In order of creation.
    std::vector<BodyId> characters() const;
    /// Its feet, velocity, ground and stance.
    CharacterState<R> characterState(BodyId character) const;
    /// What it touches now, its ground included, in order of creation.
    std::vector<Hit<R>> characterContacts(BodyId character) const;

    // Capabilities

    /// Declares a game's own, which starts off. Add it before the first save or step.
    void addCapability(std::shared_ptr<Capability<R>> capability);
    /// Turns a stock capability, or a game's own, on or off.
    void setCapability(std::string_view name, bool enabled = true);
    /// In the order in which they run.
    std::vector<CapabilityState<R>> capabilities() const;

    /// `name` is such as "drag.density". A change wakes the bodies that it may concern.
    void setValue(std::string_view name, R value, const Scope& scope = {});
    /// As `setValue`, for a value that is a vector.
    void setVector(std::string_view name, const Vec3<R>& value, const Scope& scope = {});
    /// The next wider scope then counts again.
    void clearValue(std::string_view name, const Scope& scope = {});
    /// As it holds for `body`, or else for what is in no zone and no level.
    R value(std::string_view name, BodyId body = {}) const;
    /// As `value`, for one that is a vector.
    Vec3<R> vector(std::string_view name, BodyId body = {}) const;
    /// Replaces them all.
    void setCeilings(std::span<const Ceiling> ceilings);
    /// Throws what `setCeilings` would, and changes nothing.
    void checkCeilings(std::span<const Ceiling> ceilings) const;
    /// Those that are in force.
    std::vector<Ceiling> ceilings() const;

    /// `name` is unique among levels, or empty. `Scene::loadInto` fills one from a file.
    LevelId addLevel(std::string_view name = {});
    /// Takes away its bodies with their joints and springs, and its soft bodies, zones and values.
    void removeLevel(LevelId level);
    /// An empty handle if no level has that name.
    LevelId findLevel(std::string_view name) const;
    /// The ticks since it was added.
    Tick levelAge(LevelId level) const;

    /// A region in which values can differ.
    ZoneId addZone(const ZoneDef<R>& def);
    /// Its values go with it.
    void removeZone(ZoneId zone);
    /// An empty handle if no zone has that name.
    ZoneId findZone(std::string_view name) const;
    /// In order of creation.
    std::vector<ZoneId> zones() const;
    /// As it was added.
    ZoneDef<R> zoneDefinition(ZoneId zone) const;

    /// Pushes bodies away from a point. It needs the capability "explosions".
    void explode(const Explosion<R>& explosion);
    /// The sum of the impulses by which blows have passed the body's strength.
    R damage(BodyId body) const;

    /// It goes with either body.
    SpringId addSpring(const SpringDef<R>& def);
    /// Wakes its bodies.
    void removeSpring(SpringId spring);
    /// An empty handle if no spring has that name.
    SpringId findSpring(std::string_view name) const;
    /// In order of creation.
    std::vector<SpringId> springs() const;
    /// With its rest length filled in.
    SpringDef<R> springDefinition(SpringId spring) const;

    // Vehicles

    /// A body can be the chassis of one. The vehicle goes with it, and is idle while it is not dynamic.
    VehicleId addVehicle(const VehicleDef<R>& def);
    /// Leaves the body.
    void removeVehicle(VehicleId vehicle);
    /// Holds until the next call, and wakes the body.
    void drive(VehicleId vehicle, const DriveInput<R>& input);
    /// An empty handle if no vehicle has that name.
    VehicleId findVehicle(std::string_view name) const;
    /// In order of creation.
    std::vector<VehicleId> vehicles() const;
    /// As it was added, with its axles in the order of their left wheels.
    VehicleDef<R> vehicleDefinition(VehicleId vehicle) const;
    /// Its wheels, input and engine.
    VehicleState<R> vehicleState(VehicleId vehicle) const;

    // Ropes, cloth and liquids. Each kind needs its capability, and stands still while that is off.

    /// A row of particles.
    SoftId addRope(const RopeDef<R>& def);
    /// A grid of particles.
    SoftId addCloth(const ClothDef<R>& def);
    /// Fills the definition's blocks with particles.
    SoftId addLiquid(const LiquidDef<R>& def);
    /// Its ties go with it.
    void removeSoft(SoftId soft);
    /// Replaces them all, and wakes it.
    void setSoftSettings(SoftId soft, const SoftSettings<R>& settings);
    /// Replaces any tie of the same particle. It goes with its body.
    void tie(SoftId soft, const Tie& def);
    /// Does nothing if the particle has no tie.
    void untie(SoftId soft, std::uint32_t particle);
    /// Tears one link of a rope or a cloth.
    void cut(SoftId soft, const SoftLink& link);
    /// Adds a block of particles.
    void pour(SoftId liquid, const LiquidBlock<R>& block);
    /// Removes the particles in a box along the world's axes. The later ones move up in number.
    void drain(SoftId liquid, const Vec3<R>& position, const Vec3<R>& size);

    /// In order of creation.
    std::vector<SoftId> softBodies() const;
    /// Of all soft bodies together.
    std::uint32_t particleCount() const;
    /// An empty handle if no soft body has that name.
    SoftId findSoft(std::string_view name) const;
    /// Its kind, size, settings and ties.
    SoftState<R> softState(SoftId soft) const;
    /// These replace the content of the list, by particle.
    void softPositions(SoftId soft, std::vector<Vec3<R>>& positions) const;
    /// In m/s.
    void softVelocities(SoftId soft, std::vector<Vec3<R>>& velocities) const;
    /// Those that are whole.
    std::vector<SoftLink> softLinks(SoftId soft) const;
    /// Those of a cloth that are whole.
    std::vector<SoftTriangle> softTriangles(SoftId soft) const;

    // Events

    /// Those of the last step, in a fixed order. A restore clears them.
    std::span<const Event<R>> events() const;
    /// Is called after each step for the events in which `body` is either party, and may add or remove bodies.
    /// Listeners are not state: one stays with the body's `identity` through a rollback. An empty function takes it
    /// away.
    void setListener(BodyId body, std::function<void(const Event<R>&)> listener);

    /// Is called in each step, before the solver, for each contact of a body with `decidesContacts`. The calls come on
    /// the stepping thread, in a fixed order. It may read the world and the game's state, but change neither. Its
    /// decisions are recorded, so a replay needs none of its code.
    void setContactRule(std::function<void(PendingContact<R>& contact)> rule);

    // Queries. Those that take a buffer fill it with the first hits, one for each body, and return that part of it.

    /// The nearest hit.
    std::optional<Hit<R>> castRay(const Ray<R>& ray, const QueryFilter& filter = {}) const;
    /// From near to far.
    std::span<Hit<R>> castRayAll(const Ray<R>& ray, std::span<Hit<R>> hits, const QueryFilter& filter = {}) const;
    /// Where a convex shape that moves along `direction` first hits something.
    std::optional<Hit<R>> castShape(const PlacedShape<R>& shape, const Vec3<R>& direction, R maxDistance,
                                    const QueryFilter& filter = {}) const;
    /// In order of creation.
    std::span<Party> overlapShape(const PlacedShape<R>& shape, std::span<Party> found,
                                  const QueryFilter& filter = {}) const;
    /// What contains the point, in order of creation.
    std::span<Party> overlapPoint(const Vec3<R>& point, std::span<Party> found, const QueryFilter& filter = {}) const;
    /// Each body's closest point to `shape`, from near to far.
    std::span<Hit<R>> closestPoints(const PlacedShape<R>& shape, R maxDistance, std::span<Hit<R>> hits,
                                    const QueryFilter& filter = {}) const;

    // History

    /// What the game registers here is saved and restored along with the physics. See <samestep/game_state.hpp>.
    GameState& gameState();
    /// The same, for reading.
    const GameState& gameState() const;

    /// Costs what has changed since the last save or restore.
    Snapshot save();
    /// The same, reusing the memory of `snapshot`: a ring of these allocates nothing once it is warm.
    void save(Snapshot& snapshot);
    /// Goes back, or forward, to one of this world's snapshots.
    BodyChanges restore(const Snapshot& snapshot, Resimulation resimulation = Resimulation::Reuse);
    /// Goes back to the authored start: the state just before the first step, or as last imported.
    BodyChanges reset();
    /// Makes the present state the one that `reset` goes back to, unless a step, an import or an earlier call has set
    /// it. Call it before applying the first tick's commands, if they will be applied again after a reset.
    void markStart();
    /// Promises the observers that the world will not be restored to before `tick`.
    void confirm(Tick tick);

    /// The state as bytes that any machine can import. Cooked shapes are included, or else added to `apart`.
    Bytes exportState(ShapeLibrary* apart = nullptr) const;
    /// Exports a snapshot a little at a time, while the world plays on. Cooked shapes are included unless `known` has
    /// them. Call the result between steps, and only while the world and `known` live.
    StateWriter exportInParts(const Snapshot& snapshot, const ShapeLibrary* known = nullptr) const;
    /// What `GameState::exportState` would have given when the snapshot was saved.
    Bytes exportGameState(const Snapshot& snapshot);
    /// Replaces the whole state. `shapes` is needed for those that were kept apart and that this world lacks.
    void importState(ByteSpan state, const ShapeLibrary* shapes = nullptr);

    /// The observer must be detached before it dies.
    void attach(Observer& observer);
    /// Does nothing if it is not attached.
    void detach(Observer& observer);
    /// Names this point in the world's history: each change makes a new one, and `restore` brings back an old one.
    std::uint64_t revision() const;
    /// Applies a command that an observer was given. One that a capability gave waits for its place in the next step,
    /// and `shapes` has to live until then.
    void applyEncoded(ByteSpan command, const ShapeLibrary* shapes = nullptr);

    /// For testing how a game handles a desync: flips the lowest bit of the first dynamic body's x in state `tick`,
    /// whenever that is reached, or at once if it is the current one. Observers are not told.
    void injectDesync(Tick tick);

private:
    friend struct core::Inside;
    std::unique_ptr<core::Host<R>> host_;
};

}  // namespace samestep
