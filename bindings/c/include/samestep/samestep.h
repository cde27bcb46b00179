/** @file
 * The common part of the C interface. <samestep/full.h> has the rest. See docs/bindings.md.
 *
 * A function that can fail returns a status, and has then changed nothing; `ss_last_error` says why. Numbers are
 * doubles on both number paths: a fixed-point value of a state converts to one and back without loss. Text is UTF-8.
 * No struct here will change its layout. */
#ifndef SAMESTEP_H
#define SAMESTEP_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SAMESTEP_BUILDING_C)
#define SS_API __declspec(dllexport)
#elif defined(__GNUC__) && defined(SAMESTEP_BUILDING_C)
#define SS_API __attribute__((visibility("default"), used))
#else
#define SS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** `SS_OK`, or the kind of failure. */
typedef int32_t SsStatus;
/** The values of `SsStatus`. */
enum {
    /** The call worked. */
    SS_OK,
    /** A value is out of range, or a pointer is null. */
    SS_INVALID_ARGUMENT,
    /** What the handle named is gone, or never existed. */
    SS_STALE_HANDLE,
    /** There is no room for more. */
    SS_CAPACITY_EXCEEDED,
    /** The call is not allowed now. */
    SS_WRONG_MOMENT,
    /** Stored bytes are damaged. */
    SS_BAD_DATA,
    /** Stored bytes come from another version or number path. */
    SS_INCOMPATIBLE,
    /** A file or a socket has failed. */
    SS_IO,
    /** Memory has run out. */
    SS_OUT_OF_MEMORY,
    /** Any other failure, such as a callback that threw. */
    SS_INTERNAL
};
/** The number paths. */
enum {
    /** Q32.32 fixed point. */
    SS_FIXED,
    /** Strict IEEE doubles. */
    SS_FLOAT
};
/** What moves a body. */
enum {
    /** Forces and contacts. */
    SS_DYNAMIC,
    /** The velocity that it is given. */
    SS_KINEMATIC,
    /** Nothing. */
    SS_STATIC
};

/** The message of this thread's last failure. It lasts until the next. */
SS_API const char* ss_last_error(void);
/** Equal versions give equal hashes. */
SS_API uint32_t ss_simulation_version(void);

/** A simulation on either number path. */
typedef struct SsWorld SsWorld;
/** A body's handle, which is equal on all peers. Zero is none. */
typedef uint64_t SsBody;
/** A joint's handle. Zero is none. */
typedef uint64_t SsJoint;

/** A point or a vector. */
typedef struct SsVec3 {
    /** Its components. */
    double x, y, z;
} SsVec3;
/** A rotation. All zeros stand for no turn. */
typedef struct SsQuat {
    /** Its components; `w` is the scalar part. */
    double x, y, z, w;
} SsQuat;
/** Bytes that the library returns are the world's, and last until its next call that returns bytes. */
typedef struct SsBytes {
    /** The first byte. */
    const uint8_t* data;
    /** How many there are. */
    size_t size;
} SsBytes;

/* Worlds */

/** Makes an empty world. `math` is `SS_FIXED` or `SS_FLOAT`, and `tick_rate` is in ticks a second. */
SS_API SsStatus ss_world_create(int32_t math, int32_t tick_rate, SsWorld** world);
/** From the bytes of a scene, `.glb` or self-contained `.gltf`. Each step then applies the scene's commands first. A
 * negative `math` takes the scene's. */
SS_API SsStatus ss_world_from_scene(const uint8_t* data, size_t size, int32_t math, SsWorld** world);
/** Frees a world. It refuses while a match uses it. */
SS_API SsStatus ss_world_destroy(SsWorld* world);
/** Steps on 1 to 256 threads, the caller's included. It changes no result. */
SS_API SsStatus ss_world_set_threads(SsWorld* world, uint32_t threads);
/** Sets gravity, in m/s². */
SS_API SsStatus ss_world_set_gravity(SsWorld* world, const SsVec3* gravity);
/** Any command of the scene format, as JSON. Its tick is ignored. */
SS_API SsStatus ss_world_command(SsWorld* world, const char* json);
/** Adds a scene to the running world. The command `unloadLevel` takes it away. */
SS_API SsStatus ss_world_load_level(SsWorld* world, const char* name, const uint8_t* data, size_t size);
/** Advances one tick. `inputs` has one for each player. */
SS_API SsStatus ss_world_step(SsWorld* world, const SsBytes* inputs, size_t count);
/** Gives the present tick. */
SS_API SsStatus ss_world_tick(const SsWorld* world, int32_t* tick);
/** Gives the ticks in a second. */
SS_API SsStatus ss_world_tick_rate(const SsWorld* world, int32_t* tick_rate);
/** Gives a hash of all that can affect a later tick. */
SS_API SsStatus ss_world_hash(const SsWorld* world, uint64_t* hash);
/** Lists the bodies. This and the other lists fill what fits, and set `count` to how many there are in all. */
SS_API SsStatus ss_world_bodies(const SsWorld* world, SsBody* bodies, size_t capacity, size_t* count);

/* Bodies */

/** The types of shape. */
enum {
    /** Has a `radius`. */
    SS_SPHERE,
    /** Has a `size`. */
    SS_BOX,
    /** Has a `radius` and a `height`, along Y. */
    SS_CAPSULE,
    /** Has a `radius` and a `height`, along Y. */
    SS_CYLINDER,
    /** The solid half-space below y = 0. */
    SS_PLANE,
    /** The convex hull of `vertices`. */
    SS_HULL,
    /** Has `vertices` and `triangles`. */
    SS_MESH
};
/** A collider's shape. Members that its type has no use for are ignored. */
typedef struct SsShape {
    /** `SS_SPHERE` or another of that list. */
    int32_t type;
    /** The lengths of `vertices` and `triangles`. */
    uint32_t vertex_count, triangle_count;
    /** Of a sphere, capsule or cylinder. A capsule's height is between the centres of its caps. */
    double radius, height;
    /** A box's full extents. */
    SsVec3 size;
    /** Of a hull or a mesh. */
    const SsVec3* vertices;
    /** Three indices each. */
    const uint32_t* triangles;
} SsShape;

/** A shape on a body. Start from `ss_collider_init`. */
typedef struct SsCollider {
    /** What it looks like to the simulation. */
    SsShape shape;
    /** In the body's frame. */
    SsVec3 position;
    /** In the body's frame. */
    SsQuat rotation;
    /** Its material. The density is in kg/m³. */
    double friction, restitution, density;
    /** Two colliders meet if each one's mask has a layer of the other, unless they share a group other than zero. */
    uint32_t layers, mask, group;
    /** If not zero, it reports what overlaps it and pushes nothing. */
    int32_t trigger;
} SsCollider;

/** What `ss_body_add` takes. Start from `ss_body_def_init`. */
typedef struct SsBodyDef {
    /** May be null. */
    const char* name;
    /** Its shapes, which are copied. */
    const SsCollider* colliders;
    /** The length of `colliders`. */
    uint32_t collider_count;
    /** `SS_DYNAMIC`, `SS_KINEMATIC` or `SS_STATIC`. */
    int32_t motion;
    /** Of its origin, in the world. */
    SsVec3 position;
    /** From its own frame to the world's. */
    SsQuat rotation;
    /** Of its centre of mass in m/s, and about it in rad/s. */
    SsVec3 velocity, angular_velocity;
    /** A mass of zero comes from the densities. */
    double mass, gravity_factor, linear_damping, angular_damping;
    /** If not zero: it does not tunnel through dynamic bodies, and its contacts give events. */
    int32_t ccd, contact_events;
    /** Any number of the game's own. */
    uint64_t user_value;
} SsBodyDef;

/** A body as it is now. */
typedef struct SsBodyState {
    /** Of its origin, in the world. */
    SsVec3 position;
    /** From its own frame to the world's. */
    SsQuat rotation;
    /** Of its centre of mass in m/s, and about it in rad/s. */
    SsVec3 velocity, angular_velocity;
    /** kg. */
    double mass;
    /** As it was defined. */
    uint64_t user_value;
    /** `SS_DYNAMIC` or another of that list, and whether it sleeps. */
    int32_t motion, asleep;
} SsBodyState;

/** Fills in the defaults: a sphere of radius 0.5 that meets everything. */
SS_API void ss_collider_init(SsCollider* collider);
/** Fills in the defaults: a dynamic body at the origin, without colliders. */
SS_API void ss_body_def_init(SsBodyDef* def);

/** Adds a body and gives its handle. */
SS_API SsStatus ss_body_add(SsWorld* world, const SsBodyDef* def, SsBody* body);
/** The `_json` functions take an entry of a scene, with all of its keys. With instances, `body` is the first. */
SS_API SsStatus ss_body_add_json(SsWorld* world, const char* json, SsBody* body);
/** Removes a body. Its handle is then stale. */
SS_API SsStatus ss_body_remove(SsWorld* world, SsBody body);
/** Gives zero if no body has the name. */
SS_API SsStatus ss_body_find(const SsWorld* world, const char* name, SsBody* body);
/** Gives its name, without a zero at the end. */
SS_API SsStatus ss_body_name(SsWorld* world, SsBody body, SsBytes* name);
/** Gives its pose, velocities and mass. */
SS_API SsStatus ss_body_state(const SsWorld* world, SsBody body, SsBodyState* state);
/** Applies a force in N during the next step. A null `point` is the centre of mass. */
SS_API SsStatus ss_body_apply_force(SsWorld* world, SsBody body, const SsVec3* force, const SsVec3* point);
/** Applies an impulse in N·s. A null `point` is the centre of mass. */
SS_API SsStatus ss_body_apply_impulse(SsWorld* world, SsBody body, const SsVec3* impulse, const SsVec3* point);
/** Applies a torque in N·m during the next step. */
SS_API SsStatus ss_body_apply_torque(SsWorld* world, SsBody body, const SsVec3* torque);
/** Sets the velocity of its centre of mass. */
SS_API SsStatus ss_body_set_velocity(SsWorld* world, SsBody body, const SsVec3* velocity);
/** Sets its angular velocity, in rad/s. */
SS_API SsStatus ss_body_set_angular_velocity(SsWorld* world, SsBody body, const SsVec3* velocity);
/** Puts it in a new pose at once. */
SS_API SsStatus ss_body_teleport(SsWorld* world, SsBody body, const SsVec3* position, const SsQuat* rotation);
/** Sends a kinematic body to a pose during the next step. */
SS_API SsStatus ss_body_move_to(SsWorld* world, SsBody body, const SsVec3* position, const SsQuat* rotation);
/** Makes it `SS_DYNAMIC`, `SS_KINEMATIC` or `SS_STATIC`. */
SS_API SsStatus ss_body_set_motion(SsWorld* world, SsBody body, int32_t motion);
/** A disabled body keeps its state but takes no part. */
SS_API SsStatus ss_body_set_enabled(SsWorld* world, SsBody body, int32_t enabled);

/* Joints */

/** The types of joint. */
enum {
    /** A weld. */
    SS_JOINT_FIXED,
    /** A ball and socket. */
    SS_JOINT_POINT,
    /** A rod, or with limits a rope. */
    SS_JOINT_DISTANCE,
    /** Turns about its axis. */
    SS_JOINT_HINGE,
    /** Moves along its axis. */
    SS_JOINT_SLIDER,
    /** A ball and socket whose swing is bounded. */
    SS_JOINT_CONE,
    /** Pulls toward its length as placed. */
    SS_JOINT_SPRING
};
/** What a motor aims at. */
enum {
    /** Nothing. */
    SS_MOTOR_OFF,
    /** A speed. */
    SS_MOTOR_VELOCITY,
    /** A place or an angle. */
    SS_MOTOR_POSITION
};

/** What `ss_joint_add` takes. All zeros are a good start. */
typedef struct SsJointDef {
    /** A `connected_body` of zero is the world. */
    SsBody body, connected_body;
    /** `SS_JOINT_FIXED` or another of that list, and whether `lower` and `upper` count. */
    int32_t type, limited;
    /** In the world. Only a distance joint and a spring have a `connected_anchor`. */
    SsVec3 anchor, connected_anchor, axis;
    /** If `limited`. For a cone, `upper` is its half angle. */
    double lower, upper;
    /** A `break_force` of zero is unbreakable. */
    double friction, break_force;
    /** If not zero, the two bodies still collide. */
    int32_t collide_connected;
} SsJointDef;

/** A joint as it is now. */
typedef struct SsJointState {
    /** A hinge's angle, a slider's travel, a cone's swing, a point or fixed joint's angle, or else its length. */
    double value;
    /** What it did to its body in the last step, along the world's axes. */
    SsVec3 force, torque;
    /** If not zero, it has broken and does nothing. */
    int32_t broken;
} SsJointState;

/** Adds a joint and gives its handle. */
SS_API SsStatus ss_joint_add(SsWorld* world, const SsJointDef* def, SsJoint* joint);
/** Adds a joint from an entry of a scene. `json` has no "body" or "connectedBody". */
SS_API SsStatus ss_joint_add_json(SsWorld* world, SsBody body, SsBody connected_body, const char* json, SsJoint* joint);
/** Removes a joint. Its handle is then stale. */
SS_API SsStatus ss_joint_remove(SsWorld* world, SsJoint joint);
/** Gives zero if no joint has the name. */
SS_API SsStatus ss_joint_find(const SsWorld* world, const char* name, SsJoint* joint);
/** Sets the motor of a hinge, slider or distance joint. A negative `max_force` is no limit. */
SS_API SsStatus ss_joint_set_motor(SsWorld* world, SsJoint joint, int32_t mode, double target, double max_force);
/** Gives its angle or travel, and its load. */
SS_API SsStatus ss_joint_state(const SsWorld* world, SsJoint joint, SsJointState* state);

/* Characters. Each is a body too. */

/** A character as it is now. */
typedef struct SsCharacterState {
    /** Of its feet, and of what it stands on. The ground's are zero in the air. */
    SsVec3 position, velocity, ground_normal, ground_velocity;
    /** Zero in the air. */
    SsBody ground;
    /** Not zero until there is room to stand. */
    int32_t crouching;
} SsCharacterState;

/** Adds an upright capsule whose overall height is `height`. */
SS_API SsStatus ss_character_add(SsWorld* world, const SsVec3* feet, double radius, double height, SsBody* character);
/** Adds a character from an entry of a scene. */
SS_API SsStatus ss_character_add_json(SsWorld* world, const char* json, SsBody* character);
/** Sets its walking velocity, relative to its ground. `y` is ignored. */
SS_API SsStatus ss_character_walk(SsWorld* world, SsBody character, const SsVec3* velocity);
/** Asks it to move by `displacement` in the next step, sliding along what is in the way. */
SS_API SsStatus ss_character_displace(SsWorld* world, SsBody character, const SsVec3* displacement);
/** Jumps at `speed`, in m/s. It does nothing in the air. */
SS_API SsStatus ss_character_jump(SsWorld* world, SsBody character, double speed);
/** Crouches, or stands up as soon as there is room. */
SS_API SsStatus ss_character_crouch(SsWorld* world, SsBody character, int32_t crouching);
/** Gives its position, velocity and ground. */
SS_API SsStatus ss_character_state(const SsWorld* world, SsBody character, SsCharacterState* state);

/* Queries. A null filter sees everything but triggers. They give at most `capacity` hits, and `count` is of those. */

/** What a query looks at. */
typedef struct SsFilter {
    /** The layers to look at. A collider on no layer is always seen. */
    uint32_t mask;
    /** If not zero, triggers are seen too. */
    int32_t triggers;
    /** Bodies to pass over. */
    const SsBody* ignore;
    /** The length of `ignore`. */
    size_t ignore_count;
} SsFilter;

/** Where a ray or a cast shape meets a body. */
typedef struct SsHit {
    /** The body that was hit. */
    SsBody body;
    /** The collider's place in the body's list, and the body's among its instances, or 0xffffffff. */
    uint32_t collider, instance;
    /** Along the direction, in metres. */
    double distance;
    /** On the body's surface, with the normal pointing out of it. */
    SsVec3 point, normal;
} SsHit;

/** Casts a ray. The hits go from near to far, one for each body. */
SS_API SsStatus ss_cast_ray(const SsWorld* world, const SsVec3* origin, const SsVec3* direction, double max_distance,
                            const SsFilter* filter, SsHit* hits, size_t capacity, size_t* count);
/** Sweeps a collider's shape from its pose. The hit's body is zero if there is none. */
SS_API SsStatus ss_cast_shape(const SsWorld* world, const SsCollider* shape, const SsVec3* direction,
                              double max_distance, const SsFilter* filter, SsHit* hit);
/** Lists the bodies that overlap a shape. Of the collider, only the shape and the pose count. */
SS_API SsStatus ss_overlap_shape(const SsWorld* world, const SsCollider* shape, const SsFilter* filter, SsBody* bodies,
                                 size_t capacity, size_t* count);
/** Lists the bodies that contain a point. */
SS_API SsStatus ss_overlap_point(const SsWorld* world, const SsVec3* point, const SsFilter* filter, SsBody* bodies,
                                 size_t capacity, size_t* count);

/* Events */

/** The types of event. */
enum {
    /** Two bodies have begun to touch. */
    SS_CONTACT_ENTER,
    /** They still touch. */
    SS_CONTACT_STAY,
    /** They no longer touch. */
    SS_CONTACT_EXIT,
    /** `b` has come into the trigger `a`. */
    SS_TRIGGER_ENTER,
    /** `b` has left it. */
    SS_TRIGGER_EXIT,
    /** A collider's message is due. */
    SS_MESSAGE,
    /** A body has stopped at the edge of the world. */
    SS_LEFT_WORLD,
    /** A joint has broken. */
    SS_JOINT_BREAK,
    /** `a` has taken more than its strength from `b`. */
    SS_DAMAGE,
    /** `a` has been replaced by its pieces. */
    SS_BREAK
};
/** How sure an event of a match is. */
enum {
    /** A rollback may still undo it. */
    SS_PREDICTED,
    /** It is final. */
    SS_CONFIRMED,
    /** A rollback has undone it. */
    SS_CANCELLED
};

/** Something that happened in a step. See docs/events.md. */
typedef struct SsEvent {
    /** `SS_CONTACT_ENTER` or another of that list. */
    int32_t type;
    /** `SS_PREDICTED` or another of that list. Outside a match it is `SS_CONFIRMED`. */
    int32_t certainty;
    /** In a match, it is the same when the event is predicted and when it is confirmed or cancelled. */
    uint64_t id;
    /** The earlier body of a contact, the trigger or the sender, and then the other body. */
    SsBody a, b;
    /** The one that broke. */
    SsJoint joint;
    /** Their places in the lists of `a` and `b`. */
    uint32_t collider_a, collider_b;
    /** Of a contact. The normal points from `a` to `b`. */
    SsVec3 point, normal;
    /** Of a contact: N·s over the whole tick, and metres, which are negative in overlap. */
    double impulse, distance;
    /** Of a message. They last until the next step. */
    const char *target, *text;
} SsEvent;

/** Lists the events of the last step. */
SS_API SsStatus ss_world_events(const SsWorld* world, SsEvent* events, size_t capacity, size_t* count);

/* Drawing */

/** Call it once a frame. `alpha` runs from 0, the tick before last, to 1; a negative one is worked out from `seconds`.
 */
SS_API SsStatus ss_world_advance_poses(SsWorld* world, double seconds, double alpha);
/** 16 floats for each body, column by column. `scales` has three for each; it and `origin` may be null. */
SS_API SsStatus ss_world_write_matrices(SsWorld* world, const SsBody* bodies, const float* scales, size_t count,
                                        const SsVec3* origin, float* matrices);

/* History */

/** A world's state in memory, for that world alone. */
typedef struct SsSnapshot SsSnapshot;

/** The game's own bytes, which are then saved, restored, hashed and recorded too. They must stay where they are. */
SS_API SsStatus ss_world_register_state(SsWorld* world, const char* name, void* data, size_t size);
/** Saves into `*snapshot`, or makes one if that is null. */
SS_API SsStatus ss_world_save(SsWorld* world, SsSnapshot** snapshot);
/** Goes back, or forward, to a snapshot. */
SS_API SsStatus ss_world_restore(SsWorld* world, const SsSnapshot* snapshot);
/** Frees a snapshot. Null is ignored. */
SS_API void ss_snapshot_destroy(SsSnapshot* snapshot);
/** Gives the state, with the game's, as bytes that any machine can import. */
SS_API SsStatus ss_world_export(SsWorld* world, SsBytes* state);
/** Replaces the state with what `ss_world_export` gave. */
SS_API SsStatus ss_world_import(SsWorld* world, const uint8_t* data, size_t size);

/* Replays */

/** What a replay holds, and how its playback has gone. */
typedef struct SsReplayInfo {
    /** Of its last tick. */
    uint64_t last_hash;
    /** Its number path, its range of ticks, and whether the file was cut short. */
    int32_t math, first_tick, last_tick, truncated;
    /** -1 if every tick so far has given its recorded hash. */
    int32_t first_bad_tick;
} SsReplayInfo;

/** Records to a file, or to memory if `path` is null. */
SS_API SsStatus ss_world_start_recording(SsWorld* world, const char* path);
/** Ends the recording. `replay` gets the bytes of one in memory, and may be null. */
SS_API SsStatus ss_world_finish_recording(SsWorld* world, SsBytes* replay);
/** Makes a world that plays a replay: move it with `ss_replay_seek`. */
SS_API SsStatus ss_replay_open(const uint8_t* data, size_t size, SsWorld** world);
/** Goes to the nearest tick that the replay has. */
SS_API SsStatus ss_replay_seek(SsWorld* world, int32_t tick);
/** Simulates the rest, up to the first tick that differs. */
SS_API SsStatus ss_replay_verify(SsWorld* world);
/** Describes the replay that a world was opened from. */
SS_API SsStatus ss_replay_info(const SsWorld* world, SsReplayInfo* info);

/* Matches */

/** One machine's part in a match. See docs/matches.md. */
typedef struct SsMatch SsMatch;
/** How far a peer is. From `SS_MATCH_FINISHED` on, its match is over. */
enum {
    /** It waits for the host's answer or state. */
    SS_MATCH_CONNECTING,
    /** It waits for the other players. */
    SS_MATCH_WAITING,
    /** Ticks are being played. */
    SS_MATCH_PLAYING,
    /** The host has paused it. */
    SS_MATCH_PAUSED,
    /** The last tick is played. */
    SS_MATCH_FINISHED,
    /** This guest has left. */
    SS_MATCH_LEFT,
    /** The host did not let it in. */
    SS_MATCH_REFUSED,
    /** The host has given up on it. */
    SS_MATCH_DROPPED,
    /** The host has left or gone silent. */
    SS_MATCH_HOST_LOST,
    /** The states differ. */
    SS_MATCH_DESYNCED
};

/** What `ss_match_create` takes. */
typedef struct SsMatchDef {
    /** Is passed to each callback. */
    void* user;
    /** Writes a local player's input, of 512 bytes at most, and returns its size. */
    size_t (*input)(void* user, uint32_t player, int32_t tick, uint8_t* buffer);
    /** One tick of the game, which calls `ss_world_step` once with these inputs. Null only steps. */
    void (*tick)(void* user, SsWorld* world, const SsBytes* inputs, size_t count);
    /** The game's own transport. Null is UDP. */
    void (*send)(void* user, uint64_t address, const uint8_t* data, size_t size);
    /** These may be null. `record` is a replay's path. */
    const char *build_id, *secret, *record;
    /** For UDP: a guest's "HOST:PORT", or the address that a host listens on, which is loopback if null. */
    const char* udp_address;
    /** For a guest with its own transport. */
    uint64_t host_address;
    /** A bit for each seat at this machine. */
    uint32_t seats;
    /** Whether this peer hosts, and the port that it listens on. Port zero takes any that is free. */
    int32_t is_host, udp_port;
    /** The host's rules. A `last_tick` of zero is no end. */
    int32_t players, lockstep, input_delay, last_tick;
    /** A bit for each seat that the start does not wait for. */
    uint32_t open_seats;
} SsMatchDef;

/** A match as it is now. */
typedef struct SsMatchState {
    /** `SS_MATCH_CONNECTING` or another of that list, the tick that no rollback goes before, and the local port. */
    int32_t status, confirmed_tick, udp_port;
    /** -1 if there was none. */
    int32_t desync_tick;
    /** How many there have been. */
    uint64_t rollbacks;
    /** The slowest link's. */
    double ping_seconds;
    /** Why it is over, and the body and field of a desync. They last until the next update. */
    const char *reason, *desync_body, *desync_field;
} SsMatchState;

/** Hosts or joins a match. From then on only its `tick` may change the world. */
SS_API SsStatus ss_match_create(SsWorld* world, const SsMatchDef* def, SsMatch** match);
/** Frees a match without telling the other peers. Null is ignored. */
SS_API SsStatus ss_match_destroy(SsMatch* match);
/** For the game's own transport. Times are the seconds of any clock that never goes back. */
SS_API SsStatus ss_match_receive(SsMatch* match, uint64_t address, const uint8_t* data, size_t size, double now);
/** Receives, plays the ticks that are due and sends. Call it at least once a frame. */
SS_API SsStatus ss_match_update(SsMatch* match, double now);
/** For the host. All stop at a tick shortly ahead. */
SS_API SsStatus ss_match_set_paused(SsMatch* match, int32_t paused);
/** A guest gives up its seats, and the host ends the match for all. Go on updating until it is over. */
SS_API SsStatus ss_match_leave(SsMatch* match);
/** Gives its status and figures. */
SS_API SsStatus ss_match_state(const SsMatch* match, SsMatchState* state);
/** Lists the events of the last update. */
SS_API SsStatus ss_match_events(const SsMatch* match, SsEvent* events, size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

#endif
