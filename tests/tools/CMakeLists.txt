samestep_test(tools
    SOURCES evidence_test.cpp files_test.cpp fixtures_test.cpp output_test.cpp replay_commands_test.cpp
        round_trip_test.cpp run_test.cpp
    LIBRARIES samestep_tools)
target_compile_definitions(tools_test PRIVATE SAMESTEP_PROGRAM="$<TARGET_FILE:samestep>"
    SAMESTEP_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
add_dependencies(tools_test samestep)

if(TARGET samestep_viewer)
    target_compile_definitions(tools_test PRIVATE SAMESTEP_VIEWER)
    add_executable(record_game record_game.cpp)
    samestep_configure(record_game)
    target_link_libraries(record_game PRIVATE samestep::replay)
endif()
