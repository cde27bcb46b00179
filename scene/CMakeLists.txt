samestep_module(scene
    SOURCES
        src/bodies.cpp
        src/commands.cpp
        src/document.cpp
        src/joints.cpp
        src/layers.cpp
        src/materials.cpp
        src/outline.cpp
        src/queries.cpp
        src/roster.cpp
        src/scene.cpp
        src/script_hash.cpp
        src/shapes.cpp
        src/spelling.cpp
        src/text.cpp
        src/value.cpp
    USES core
    LIBRARIES $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
