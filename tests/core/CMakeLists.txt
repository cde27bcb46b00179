add_library(core_test_support STATIC EXCLUDE_FROM_ALL random_game.cpp support.cpp)
samestep_configure(core_test_support)
target_include_directories(core_test_support PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(core_test_support PUBLIC samestep::core GTest::gtest)
target_compile_options(core_test_support PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

samestep_test(core
    SOURCES colliders_test.cpp contact_rule_test.cpp contact_test.cpp
        flight_test.cpp history_test.cpp identity_test.cpp inspect_test.cpp lanes_test.cpp migration_test.cpp
        passive_test.cpp portable_test.cpp reuse_test.cpp rigidity_test.cpp sameness_test.cpp sleep_test.cpp
        thread_pool_test.cpp threads_test.cpp tick_test.cpp tree_test.cpp world_test.cpp
    LIBRARIES core_test_support hwy::hwy)
samestep_test(allocation SOURCES allocation_test.cpp LIBRARIES core_test_support)

find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME core.Layers.IncludesOnlyPointDownward
        COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py ${PROJECT_SOURCE_DIR})
endif()

if(NOT SAMESTEP_ONLY_TESTS)
    foreach(program IN ITEMS careful_host reckless_host)
        add_executable(${program} host_flags.cpp)
        target_link_libraries(${program} PRIVATE samestep::core)
    endforeach()
    samestep_configure(careful_host)
    get_directory_property(reckless DIRECTORY ../math DEFINITION reckless)
    target_compile_options(reckless_host PRIVATE ${reckless})
    # This makes the program flush denormals from its start.
    target_link_options(reckless_host PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-ffast-math>)

    add_test(NAME core.HostFlags.ACarefulGameWritesItsHashes COMMAND careful_host write host_flags.txt)
    add_test(NAME core.HostFlags.AGameBuiltWithFastMathGetsTheSame COMMAND reckless_host check host_flags.txt)
    set_tests_properties(core.HostFlags.ACarefulGameWritesItsHashes PROPERTIES FIXTURES_SETUP host_flags)
    set_tests_properties(core.HostFlags.AGameBuiltWithFastMathGetsTheSame PROPERTIES FIXTURES_REQUIRED host_flags)
endif()
