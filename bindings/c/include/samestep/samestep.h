/* The C interface. See docs/bindings.md.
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

typedef int32_t SsStatus;
enum {
    SS_OK,
    SS_INVALID_ARGUMENT,
    SS_STALE_HANDLE,
    SS_CAPACITY_EXCEEDED,
    SS_WRONG_MOMENT,
    SS_BAD_DATA,
    SS_INCOMPATIBLE,
    SS_IO,
    SS_OUT_OF_MEMORY,
    SS_INTERNAL
};
enum { SS_FIXED, SS_FLOAT };
enum { SS_DYNAMIC, SS_KINEMATIC, SS_STATIC };

/* Of this thread's last failure. It lasts until the next. */
SS_API const char* ss_last_error(void);
SS_API uint32_t ss_simulation_version(void);

typedef struct SsWorld SsWorld;
/* Equal on all peers. Zero is none. */
typedef uint64_t SsBody;
typedef uint64_t SsJoint;

typedef struct SsVec3 {
    double x, y, z;
} SsVec3;
/* All zeros stand for no turn. */
typedef struct SsQuat {
    double x, y, z, w;
} SsQuat;
/* Bytes that the library returns are the world's, and last until its next call that returns bytes. */
typedef struct SsBytes {
    const uint8_t* data;
    size_t size;
} SsBytes;

/* Worlds */

SS_API SsStatus ss_world_create(int32_t math, int32_t tick_rate, SsWorld** world);
/* From the bytes of a scene, `.glb` or self-contained `.gltf`. Each step then applies the scene's commands first. A
 * negative `math` takes the scene's. */
SS_API SsStatus ss_world_from_scene(const uint8_t* data, size_t size, int32_t math, SsWorld** world);
/* Destroy its matches first. */
SS_API void ss_world_destroy(SsWorld* world);
SS_API SsStatus ss_world_set_threads(SsWorld* world, uint32_t threads);
SS_API SsStatus ss_world_set_gravity(SsWorld* world, const SsVec3* gravity);
/* Any command of the scene format, as JSON. Its tick is ignored. */
SS_API SsStatus ss_world_command(SsWorld* world, const char* json);
/* Adds a scene to the running world. The command `unloadLevel` takes it away. */
SS_API SsStatus ss_world_load_level(SsWorld* world, const char* name, const uint8_t* data, size_t size);
/* `inputs` has one for each player. */
SS_API SsStatus ss_world_step(SsWorld* world, const SsBytes* inputs, size_t count);
SS_API SsStatus ss_world_tick(const SsWorld* world, int32_t* tick);
SS_API SsStatus ss_world_tick_rate(const SsWorld* world, int32_t* tick_rate);
SS_API SsStatus ss_world_hash(const SsWorld* world, uint64_t* hash);
/* This and the other lists fill what fits, and set `count` to how many there are in all. */
SS_API SsStatus ss_world_bodies(const SsWorld* world, SsBody* bodies, size_t capacity, size_t* count);

/* Bodies */

enum { SS_SPHERE, SS_BOX, SS_CAPSULE, SS_CYLINDER, SS_PLANE, SS_HULL, SS_MESH };
typedef struct SsShape {
    int32_t type;
    uint32_t vertex_count, triangle_count;
    double radius, height;
    SsVec3 size;
    const SsVec3* vertices;
    /* Three indices each. */
    const uint32_t* triangles;
} SsShape;

typedef struct SsCollider {
    SsShape shape;
    SsVec3 position;
    SsQuat rotation;
    double friction, restitution, density;
    uint32_t layers, mask, group;
    int32_t trigger;
} SsCollider;

typedef struct SsBodyDef {
    /* May be null. */
    const char* name;
    const SsCollider* colliders;
    uint32_t collider_count;
    int32_t motion;
    SsVec3 position;
    SsQuat rotation;
    SsVec3 velocity, angular_velocity;
    /* A mass of zero comes from the densities. */
    double mass, gravity_factor, linear_damping, angular_damping;
    int32_t ccd, contact_events;
    uint64_t user_value;
} SsBodyDef;

typedef struct SsBodyState {
    SsVec3 position;
    SsQuat rotation;
    SsVec3 velocity, angular_velocity;
    double mass;
    uint64_t user_value;
    int32_t motion, asleep;
} SsBodyState;

/* These fill in the defaults. */
SS_API void ss_collider_init(SsCollider* collider);
SS_API void ss_body_def_init(SsBodyDef* def);

SS_API SsStatus ss_body_add(SsWorld* world, const SsBodyDef* def, SsBody* body);
/* The `_json` functions take an entry of a scene, with all of its keys. With instances, `body` is the first. */
SS_API SsStatus ss_body_add_json(SsWorld* world, const char* json, SsBody* body);
SS_API SsStatus ss_body_remove(SsWorld* world, SsBody body);
/* Gives zero if no body has the name. */
SS_API SsStatus ss_body_find(const SsWorld* world, const char* name, SsBody* body);
SS_API SsStatus ss_body_name(SsWorld* world, SsBody body, SsBytes* name);
SS_API SsStatus ss_body_state(const SsWorld* world, SsBody body, SsBodyState* state);
/* A null `point` is the centre of mass. */
SS_API SsStatus ss_body_apply_force(SsWorld* world, SsBody body, const SsVec3* force, const SsVec3* point);
SS_API SsStatus ss_body_apply_impulse(SsWorld* world, SsBody body, const SsVec3* impulse, const SsVec3* point);
SS_API SsStatus ss_body_apply_torque(SsWorld* world, SsBody body, const SsVec3* torque);
SS_API SsStatus ss_body_set_velocity(SsWorld* world, SsBody body, const SsVec3* velocity);
SS_API SsStatus ss_body_set_angular_velocity(SsWorld* world, SsBody body, const SsVec3* velocity);
SS_API SsStatus ss_body_teleport(SsWorld* world, SsBody body, const SsVec3* position, const SsQuat* rotation);
SS_API SsStatus ss_body_move_to(SsWorld* world, SsBody body, const SsVec3* position, const SsQuat* rotation);
SS_API SsStatus ss_body_set_motion(SsWorld* world, SsBody body, int32_t motion);
SS_API SsStatus ss_body_set_enabled(SsWorld* world, SsBody body, int32_t enabled);

/* Joints */

enum {
    SS_JOINT_FIXED,
    SS_JOINT_POINT,
    SS_JOINT_DISTANCE,
    SS_JOINT_HINGE,
    SS_JOINT_SLIDER,
    SS_JOINT_CONE,
    SS_JOINT_SPRING
};
enum { SS_MOTOR_OFF, SS_MOTOR_VELOCITY, SS_MOTOR_POSITION };

/* All zeros are a good start. */
typedef struct SsJointDef {
    /* A `connected_body` of zero is the world. */
    SsBody body, connected_body;
    int32_t type, limited;
    /* In the world. Only a distance joint and a spring have a `connected_anchor`. */
    SsVec3 anchor, connected_anchor, axis;
    /* If `limited`. For a cone, `upper` is its half angle. */
    double lower, upper;
    /* A `break_force` of zero is unbreakable. */
    double friction, break_force;
    int32_t collide_connected;
} SsJointDef;

typedef struct SsJointState {
    double value;
    SsVec3 force, torque;
    int32_t broken;
} SsJointState;

SS_API SsStatus ss_joint_add(SsWorld* world, const SsJointDef* def, SsJoint* joint);
/* `json` has no "body" or "connectedBody". */
SS_API SsStatus ss_joint_add_json(SsWorld* world, SsBody body, SsBody connected_body, const char* json, SsJoint* joint);
SS_API SsStatus ss_joint_remove(SsWorld* world, SsJoint joint);
SS_API SsStatus ss_joint_find(const SsWorld* world, const char* name, SsJoint* joint);
/* A negative `max_force` is no limit. */
SS_API SsStatus ss_joint_set_motor(SsWorld* world, SsJoint joint, int32_t mode, double target, double max_force);
SS_API SsStatus ss_joint_state(const SsWorld* world, SsJoint joint, SsJointState* state);

/* Characters. Each is a body too. */

typedef struct SsCharacterState {
    SsVec3 position, velocity, ground_normal, ground_velocity;
    /* Zero in the air. */
    SsBody ground;
    int32_t crouching;
} SsCharacterState;

SS_API SsStatus ss_character_add(SsWorld* world, const SsVec3* feet, double radius, double height, SsBody* character);
SS_API SsStatus ss_character_add_json(SsWorld* world, const char* json, SsBody* character);
SS_API SsStatus ss_character_walk(SsWorld* world, SsBody character, const SsVec3* velocity);
SS_API SsStatus ss_character_displace(SsWorld* world, SsBody character, const SsVec3* displacement);
/* It does nothing in the air. */
SS_API SsStatus ss_character_jump(SsWorld* world, SsBody character, double speed);
SS_API SsStatus ss_character_crouch(SsWorld* world, SsBody character, int32_t crouching);
SS_API SsStatus ss_character_state(const SsWorld* world, SsBody character, SsCharacterState* state);

/* Queries. A null filter sees everything but triggers. They give at most `capacity` hits, and `count` is of those. */

typedef struct SsFilter {
    uint32_t mask;
    int32_t triggers;
    const SsBody* ignore;
    size_t ignore_count;
} SsFilter;

typedef struct SsHit {
    SsBody body;
    uint32_t collider, instance;
    double distance;
    SsVec3 point, normal;
} SsHit;

/* From near to far, one for each body. */
SS_API SsStatus ss_cast_ray(const SsWorld* world, const SsVec3* origin, const SsVec3* direction, double max_distance,
                            const SsFilter* filter, SsHit* hits, size_t capacity, size_t* count);
/* Of the collider, only the shape and the pose count. The hit's body is zero if there is none. */
SS_API SsStatus ss_cast_shape(const SsWorld* world, const SsCollider* shape, const SsVec3* direction,
                              double max_distance, const SsFilter* filter, SsHit* hit);
SS_API SsStatus ss_overlap_shape(const SsWorld* world, const SsCollider* shape, const SsFilter* filter, SsBody* bodies,
                                 size_t capacity, size_t* count);
SS_API SsStatus ss_overlap_point(const SsWorld* world, const SsVec3* point, const SsFilter* filter, SsBody* bodies,
                                 size_t capacity, size_t* count);

/* Events */

enum {
    SS_CONTACT_ENTER,
    SS_CONTACT_STAY,
    SS_CONTACT_EXIT,
    SS_TRIGGER_ENTER,
    SS_TRIGGER_EXIT,
    SS_MESSAGE,
    SS_LEFT_WORLD,
    SS_JOINT_BREAK,
    SS_DAMAGE,
    SS_BREAK
};
enum { SS_PREDICTED, SS_CONFIRMED, SS_CANCELLED };

typedef struct SsEvent {
    int32_t type;
    /* These two and `id` are for the events of a match. */
    int32_t certainty;
    uint64_t id;
    SsBody a, b;
    SsJoint joint;
    uint32_t collider_a, collider_b;
    SsVec3 point, normal;
    double impulse, distance;
    /* Of a message. They last until the next step. */
    const char *target, *text;
} SsEvent;

/* Those of the last step. */
SS_API SsStatus ss_world_events(const SsWorld* world, SsEvent* events, size_t capacity, size_t* count);

/* Drawing */

/* Call it once a frame. `alpha` runs from 0, the tick before last, to 1; a negative one is worked out from `seconds`.
 */
SS_API SsStatus ss_world_advance_poses(SsWorld* world, double seconds, double alpha);
/* 16 floats for each body, column by column. `scales` has three for each; it and `origin` may be null. */
SS_API SsStatus ss_world_write_matrices(SsWorld* world, const SsBody* bodies, const float* scales, size_t count,
                                        const SsVec3* origin, float* matrices);

/* History */

typedef struct SsSnapshot SsSnapshot;

/* The game's own bytes, which are then saved, restored, hashed and recorded too. They must stay where they are. */
SS_API SsStatus ss_world_register_state(SsWorld* world, const char* name, void* data, size_t size);
/* Saves into `*snapshot`, or makes one if that is null. */
SS_API SsStatus ss_world_save(SsWorld* world, SsSnapshot** snapshot);
SS_API SsStatus ss_world_restore(SsWorld* world, const SsSnapshot* snapshot);
SS_API void ss_snapshot_destroy(SsSnapshot* snapshot);
SS_API SsStatus ss_world_export(SsWorld* world, SsBytes* state);
SS_API SsStatus ss_world_import(SsWorld* world, const uint8_t* data, size_t size);

/* Replays */

typedef struct SsReplayInfo {
    uint64_t last_hash;
    int32_t math, first_tick, last_tick, truncated;
    /* -1 if every tick so far has given its recorded hash. */
    int32_t first_bad_tick;
} SsReplayInfo;

/* To a file, or to memory if `path` is null. */
SS_API SsStatus ss_world_start_recording(SsWorld* world, const char* path);
/* `replay` gets the bytes of one in memory, and may be null. */
SS_API SsStatus ss_world_finish_recording(SsWorld* world, SsBytes* replay);
/* Makes a world that plays a replay: move it with `ss_replay_seek`. */
SS_API SsStatus ss_replay_open(const uint8_t* data, size_t size, SsWorld** world);
SS_API SsStatus ss_replay_seek(SsWorld* world, int32_t tick);
/* Simulates the rest, up to the first tick that differs. */
SS_API SsStatus ss_replay_verify(SsWorld* world);
SS_API SsStatus ss_replay_info(const SsWorld* world, SsReplayInfo* info);

/* Matches */

typedef struct SsMatch SsMatch;
enum {
    SS_MATCH_CONNECTING,
    SS_MATCH_WAITING,
    SS_MATCH_PLAYING,
    SS_MATCH_PAUSED,
    SS_MATCH_FINISHED,
    SS_MATCH_LEFT,
    SS_MATCH_REFUSED,
    SS_MATCH_DROPPED,
    SS_MATCH_HOST_LOST,
    SS_MATCH_DESYNCED
};

typedef struct SsMatchDef {
    void* user;
    /* Writes a local player's input, of 512 bytes at most, and returns its size. */
    size_t (*input)(void* user, uint32_t player, int32_t tick, uint8_t* buffer);
    /* One tick of the game, which calls `ss_world_step` once with these inputs. Null only steps. */
    void (*tick)(void* user, SsWorld* world, const SsBytes* inputs, size_t count);
    /* The game's own transport. Null is UDP. */
    void (*send)(void* user, uint64_t address, const uint8_t* data, size_t size);
    /* These may be null. `record` is a replay's path. */
    const char *build_id, *secret, *record;
    /* For UDP: a guest's "HOST:PORT", or the address that a host listens on, which is loopback if null. */
    const char* udp_address;
    /* For a guest with its own transport. */
    uint64_t host_address;
    /* A bit for each seat at this machine. */
    uint32_t seats;
    int32_t is_host, udp_port;
    /* The host's rules. A `last_tick` of zero is no end. */
    int32_t players, lockstep, input_delay, last_tick;
    /* A bit for each seat that the start does not wait for. */
    uint32_t open_seats;
} SsMatchDef;

typedef struct SsMatchState {
    int32_t status, confirmed_tick, udp_port;
    /* -1 if there was none. */
    int32_t desync_tick;
    uint64_t rollbacks;
    /* The slowest link's. */
    double ping_seconds;
    /* Why it is over, and the body and field of a desync. They last until the next update. */
    const char *reason, *desync_body, *desync_field;
} SsMatchState;

SS_API SsStatus ss_match_create(SsWorld* world, const SsMatchDef* def, SsMatch** match);
SS_API void ss_match_destroy(SsMatch* match);
/* For the game's own transport. Times are the seconds of any clock that never goes back. */
SS_API SsStatus ss_match_receive(SsMatch* match, uint64_t address, const uint8_t* data, size_t size, double now);
/* Call it at least once a frame. */
SS_API SsStatus ss_match_update(SsMatch* match, double now);
SS_API SsStatus ss_match_set_paused(SsMatch* match, int32_t paused);
SS_API SsStatus ss_match_leave(SsMatch* match);
SS_API SsStatus ss_match_state(const SsMatch* match, SsMatchState* state);
/* Those of the last update. */
SS_API SsStatus ss_match_events(const SsMatch* match, SsEvent* events, size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

#endif
