samestep_module(core
    SOURCES
        src/bodies/add_bodies.cpp
        src/bodies/broad_phase.cpp
        src/bodies/caches.cpp
        src/bodies/checks.cpp
        src/bodies/colliders.cpp
        src/bodies/confine_bodies.cpp
        src/bodies/crowds.cpp
        src/bodies/edit_body.cpp
        src/bodies/edit_colliders.cpp
        src/bodies/kinematics.cpp
        src/bodies/lifetime.cpp
        src/bodies/mass.cpp
        src/bodies/material.cpp
        src/bodies/move_body.cpp
        src/bodies/pair_rules.cpp
        src/bodies/queries.cpp
        src/bodies/stock.cpp
        src/bodies/validation.cpp
        src/bodies/values.cpp
        src/contacts/continuous.cpp
        src/contacts/encounters.cpp
        src/contacts/filter_patches.cpp
        src/contacts/find_contacts.cpp
        src/contacts/impact.cpp
        src/contacts/memo.cpp
        src/contacts/narrow_phase.cpp
        src/contacts/planar.cpp
        src/contacts/prediction.cpp
        src/contacts/reuse.cpp
        src/contacts/seams.cpp
        src/contacts/simulation.cpp
        src/contacts/solve_islands.cpp
        src/contacts/touching.cpp
        src/contacts/triggers.cpp
        src/contacts/update_sleep.cpp
        src/contacts/validate_contacts.cpp
        src/features/breakage/breakage.cpp
        src/features/breakage/damage.cpp
        src/features/capabilities/declarations.cpp
        src/features/capabilities/governor.cpp
        src/features/capabilities/phases.cpp
        src/features/capabilities/scopes.cpp
        src/features/capabilities/switches.cpp
        src/features/capabilities/validate.cpp
        src/features/capabilities/values.cpp
        src/features/characters/brace_characters.cpp
        src/features/characters/commands.cpp
        src/features/characters/move_characters.cpp src/features/characters/plan_move.cpp
        src/features/characters/recover.cpp
        src/features/characters/surroundings.cpp
        src/features/characters/validate.cpp
        src/features/characters/walker.cpp
        src/features/fields/explosions.cpp
        src/features/fields/fields.cpp
        src/features/joints/commands.cpp
        src/features/joints/rows.cpp
        src/features/joints/state.cpp
        src/features/joints/step.cpp
        src/features/joints/validate.cpp
        src/features/soft/add_soft.cpp
        src/features/soft/edit_soft.cpp
        src/features/soft/loads.cpp
        src/features/rules/contact_rules.cpp
        src/features/soft/obstacles.cpp
        src/features/soft/step_soft.cpp
        src/features/soft/validate.cpp
        src/features/springs/springs.cpp
        src/features/vehicles/commands.cpp
        src/features/vehicles/definition.cpp
        src/features/vehicles/drivetrain.cpp
        src/features/vehicles/step_vehicles.cpp
        src/features/vehicles/validate.cpp
        src/ragdoll/generate.cpp
        src/ragdoll/model.cpp
        src/ragdoll/pose.cpp
        src/ragdoll/skeleton.cpp
        src/store/differ.cpp
        src/store/layout.cpp
        src/store/links.cpp
        src/store/page_store.cpp
        src/store/portable.cpp
        src/store/store.cpp
        src/store/table.cpp
        src/store/text.cpp
        src/store/validation.cpp
        src/world/describe.cpp
        src/world/diff_states.cpp
        src/world/engine.cpp
        src/world/game/field_differ.cpp
        src/world/game/field_layout.cpp
        src/world/game/field_patch.cpp
        src/world/game/fields.cpp
        src/world/game/game_state.cpp
        src/world/host.cpp
        src/world/import_state.cpp
        src/world/input.cpp
        src/world/inspect.cpp
        src/world/migrations.cpp
        src/world/settings.cpp
        src/world/step.cpp
        src/world/thread_pool.cpp
        src/world/world_common.cpp
        src/world/world_fixed.cpp
        src/world/world_float.cpp
    USES solver
    LIBRARIES Threads::Threads)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^riscv" AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # There GCC 12 calls a library for atomics of less than four bytes.
    target_link_libraries(samestep_core PRIVATE atomic)
endif()

# These only check, copy and convert, and at full optimisation they take as long to compile as the solver.
set_source_files_properties(src/world/describe.cpp src/world/world_fixed.cpp src/world/world_float.cpp
    PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<BOOL:${MSVC}>>:-O1>")
