samestep_test(tools SOURCES files_test.cpp output_test.cpp replay_commands_test.cpp round_trip_test.cpp run_test.cpp
    LIBRARIES samestep_tools)
target_compile_definitions(tools_test PRIVATE SAMESTEP_PROGRAM="$<TARGET_FILE:samestep>")
add_dependencies(tools_test samestep)
