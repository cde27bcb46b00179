samestep_module(core
    SOURCES
        src/caches/broad_phase.cpp
        src/caches/caches.cpp
        src/caches/links.cpp
        src/capabilities/breakage.cpp
        src/capabilities/damage.cpp
        src/capabilities/explosions.cpp
        src/capabilities/fields.cpp
        src/capabilities/governor.cpp
        src/capabilities/index.cpp
        src/capabilities/phases.cpp
        src/capabilities/scopes.cpp
        src/capabilities/springs.cpp
        src/capabilities/stock.cpp
        src/capabilities/switches.cpp
        src/capabilities/values.cpp
        src/character/brace_characters.cpp
        src/character/commands.cpp
        src/character/move_characters.cpp
        src/character/recover.cpp
        src/character/surroundings.cpp
        src/character/walker.cpp
        src/character/world_members.cpp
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
        src/host.cpp
        src/input.cpp
        src/joints/joint_commands.cpp
        src/joints/joint_state.cpp
        src/joints/joint_step.cpp
        src/joints/rows.cpp
        src/material.cpp
        src/query/queries.cpp
        src/ragdoll/generate.cpp
        src/ragdoll/model.cpp
        src/ragdoll/pose.cpp
        src/ragdoll/skeleton.cpp
        src/soft/add_soft.cpp
        src/soft/edit_soft.cpp
        src/soft/obstacles.cpp
        src/soft/step_soft.cpp
        src/state/differ.cpp
        src/state/layout.cpp
        src/state/page_store.cpp
        src/state/portable.cpp
        src/state/state.cpp
        src/state/table.cpp
        src/state/text.cpp
        src/state/validate.cpp
        src/state/validate_capabilities.cpp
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
        src/world/capabilities.cpp
        src/world/changing.cpp
        src/world/history.cpp
        src/world/queries.cpp
        src/world/joints.cpp
        src/world/reading.cpp
        src/world/replaying.cpp
        src/world/soft_bodies.cpp
        src/world/stepping.cpp
    USES solver
    LIBRARIES Threads::Threads)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^riscv" AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # There GCC 12 calls a library for atomics of less than four bytes.
    target_link_libraries(samestep_core PRIVATE atomic)
endif()

# These only copy and convert, and at full optimisation they take as long to compile as the solver.
set_source_files_properties(src/world/changing.cpp src/world/joints.cpp src/world/replaying.cpp src/state/validate.cpp
    src/world/capabilities.cpp src/world/soft_bodies.cpp src/state/validate_capabilities.cpp src/capabilities/stock.cpp
    PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<BOOL:${MSVC}>>:-O1;-fno-inline>")
