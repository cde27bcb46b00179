samestep_test(scene
    SOURCES document_test.cpp gltf_exports_test.cpp gltf_test.cpp graph_test.cpp mistakes_test.cpp scene_test.cpp
        schema_limits_test.cpp schema_test.cpp script_test.cpp text_test.cpp
    LIBRARIES core_test_support samestep::scene nlohmann_json::nlohmann_json samestep_meshoptimizer)
target_compile_definitions(scene_test PRIVATE SAMESTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME scene.TheFirstReleasesSceneRuns COMMAND samestep run ${PROJECT_SOURCE_DIR}/tests/fixtures/0.1/scene.json)
