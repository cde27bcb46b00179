include(libraries.cmake)

samestep_module(scene
    SOURCES
        src/bodies.cpp
        src/body_names.cpp
        src/capabilities.cpp
        src/commands.cpp
        src/document.cpp
        src/dry_run.cpp
        src/gltf/accessors.cpp
        src/gltf/asset.cpp
        src/gltf/convert.cpp
        src/gltf/extensions.cpp
        src/gltf/geometry.cpp
        src/gltf/joint_axes.cpp
        src/gltf/meshes.cpp
        src/gltf/meshopt.cpp
        src/gltf/motion.cpp
        src/gltf/physics.cpp
        src/gltf/uri.cpp
        src/graph/binding.cpp
        src/graph/hierarchy.cpp
        src/graph/solid.cpp
        src/joints.cpp
        src/json_writer.cpp
        src/layers.cpp
        src/level.cpp
        src/materials.cpp
        src/mismatch.cpp
        src/queries.cpp
        src/scene.cpp
        src/script_hash.cpp
        src/shapes.cpp
        src/soft_bodies.cpp
        src/spelling.cpp
        src/text.cpp
        src/top_level.cpp
        src/value.cpp
        src/vehicles.cpp
    USES core
    LIBRARIES $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:samestep_rapidjson>
        $<BUILD_INTERFACE:samestep_boost_base64> samestep_meshoptimizer)

# These run once for each entry of a script, and at full optimisation they take longer to compile than the solver.
set_source_files_properties(src/capabilities.cpp src/commands.cpp src/dry_run.cpp src/graph/binding.cpp
    src/mismatch.cpp src/soft_bodies.cpp
    PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<BOOL:${MSVC}>>:-O1;-fno-inline>")
