samestep_module(core
    SOURCES
        src/caches/broad_phase.cpp
        src/caches/caches.cpp
        src/caches/links.cpp
        src/commands/add_bodies.cpp
        src/commands/checks.cpp
        src/commands/colliders.cpp
        src/commands/edit_body.cpp
        src/commands/lifetime.cpp
        src/commands/mass.cpp
        src/commands/move_body.cpp
        src/commands/settings.cpp
        src/events/contacts.cpp
        src/events/encounters.cpp
        src/events/triggers.cpp
        src/game_state.cpp
        src/input.cpp
        src/joints/joint_commands.cpp
        src/joints/joint_state.cpp
        src/joints/joint_step.cpp
        src/joints/rows.cpp
        src/material.cpp
        src/query/queries.cpp
        src/state/differ.cpp
        src/state/layout.cpp
        src/state/page_store.cpp
        src/state/portable.cpp
        src/state/state.cpp
        src/state/table.cpp
        src/state/text.cpp
        src/state/validate.cpp
        src/step/apply_inputs.cpp
        src/step/confine_bodies.cpp
        src/step/continuous.cpp
        src/step/find_contacts.cpp
        src/step/impact.cpp
        src/step/kinematics.cpp
        src/step/narrow_phase.cpp
        src/step/pair_rules.cpp
        src/step/seams.cpp
        src/step/sift_patches.cpp
        src/step/solve_islands.cpp
        src/step/step.cpp
        src/step/update_sleep.cpp
        src/thread_pool.cpp
        src/world/changing.cpp
        src/world/history.cpp
        src/world/queries.cpp
        src/world/joints.cpp
        src/world/reading.cpp
        src/world/replaying.cpp
        src/world/stepping.cpp
    USES solver
    LIBRARIES Threads::Threads)

# These only copy and convert, and at full optimisation they take as long to compile as the solver.
set_source_files_properties(src/world/changing.cpp src/world/joints.cpp src/world/replaying.cpp src/state/validate.cpp
    PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<BOOL:${MSVC}>>:-O1;-fno-inline>")
