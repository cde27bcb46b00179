samestep_test(replay
    SOURCES diff_test.cpp fixtures_test.cpp format_test.cpp game_state_test.cpp inputs_only_test.cpp
        patch_test.cpp playback_test.cpp recorder_test.cpp sync_test_test.cpp
    LIBRARIES samestep::replay)
target_compile_definitions(replay_test PRIVATE SAMESTEP_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")

# It reads the heap's size from glibc, which a sanitizer's allocator does not tell.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
    add_executable(soak soak.cpp)
    samestep_configure(soak)
    target_link_libraries(soak PRIVATE samestep::replay)
    add_test(NAME replay.AShortSoakStaysFlatAndVerifies COMMAND soak 20000)
endif()

if(NOT MSVC AND NOT SAMESTEP_ONLY_TESTS AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
    add_executable(no_exceptions no_exceptions.cpp)
    samestep_configure(no_exceptions)
    target_compile_options(no_exceptions PRIVATE -fno-exceptions -O0)
    target_link_libraries(no_exceptions PRIVATE samestep::replay samestep::scene)
    add_test(NAME replay.AGameWithoutExceptionsHandlesRefusals COMMAND no_exceptions)
endif()
