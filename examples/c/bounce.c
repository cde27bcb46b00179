/* The C interface: drops a ball, looks for it with a ray, rolls back, and verifies a recording of it all. */
#include <samestep/samestep.h>

#include <stdio.h>
#include <stdlib.h>

static void check(SsStatus status) {
    if (status == SS_OK) return;
    fprintf(stderr, "%s\n", ss_last_error());
    exit(1);
}

static uint64_t play(SsWorld* world, int ticks) {
    uint64_t hash = 0;
    for (; ticks > 0; --ticks) check(ss_world_step(world, NULL, 0));
    check(ss_world_hash(world, &hash));
    return hash;
}

int main(void) {
    SsWorld *world = NULL, *playback = NULL;
    SsBody floor = 0, ball = 0;
    check(ss_world_create(SS_FIXED, 60, &world));
    check(ss_body_add_json(world, "{\"motion\": \"static\", \"colliders\": [{\"shape\": {\"type\": \"plane\"}}]}",
                           &floor));

    SsCollider sphere;
    ss_collider_init(&sphere);
    sphere.restitution = 0.5;
    SsBodyDef def;
    ss_body_def_init(&def);
    def.position.y = 3;
    def.colliders = &sphere;
    def.collider_count = 1;
    check(ss_body_add(world, &def, &ball));

    SsSnapshot* start = NULL;
    check(ss_world_start_recording(world, NULL));
    check(ss_world_save(world, &start));
    const uint64_t first = play(world, 180);
    check(ss_world_restore(world, start));
    const uint64_t second = play(world, 180);

    SsHit hit;
    size_t count = 0;
    check(ss_cast_ray(world, &(SsVec3){0, 5, 0}, &(SsVec3){0, -1, 0}, 10, NULL, &hit, 1, &count));

    SsBytes replay;
    SsReplayInfo info;
    check(ss_world_finish_recording(world, &replay));
    check(ss_replay_open(replay.data, replay.size, &playback));
    check(ss_replay_verify(playback));
    check(ss_replay_info(playback, &info));

    const int fine =
        first == second && count == 1 && hit.body == ball && info.first_bad_tick < 0 && info.last_hash == first;
    if (fine) printf("The top of the ball is at %.2f m, and its replay verifies\n", hit.point.y);
    ss_snapshot_destroy(start);
    ss_world_destroy(playback);
    ss_world_destroy(world);
    return fine ? 0 : 1;
}
