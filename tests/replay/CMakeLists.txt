samestep_test(replay
    SOURCES diff_test.cpp fixtures_test.cpp format_test.cpp game_state_test.cpp playback_test.cpp recorder_test.cpp
        sync_test_test.cpp
    LIBRARIES samestep::replay)
target_compile_definitions(replay_test PRIVATE SAMESTEP_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")

# It reads the heap's size from glibc, which a sanitizer's allocator does not tell.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
    add_executable(soak soak.cpp)
    samestep_configure(soak)
    target_link_libraries(soak PRIVATE samestep::replay)
    add_test(NAME replay.AShortSoakStaysFlatAndVerifies COMMAND soak 20000)
endif()
