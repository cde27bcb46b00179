# Other targets build the probe without the tests, so this folder is added whenever the program is.
add_executable(platform_probe probe.cpp)
samestep_configure(platform_probe)
target_include_directories(platform_probe PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(platform_probe PRIVATE samestep::scene)
set_target_properties(platform_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(EMSCRIPTEN)
    # The programs are CommonJS. Without this, Node.js would go by the checkout's package.json and load them as modules.
    file(WRITE ${PROJECT_BINARY_DIR}/package.json "{\"type\": \"commonjs\"}\n")
endif()

if(NOT SAMESTEP_TESTS OR SAMESTEP_ONLY_TESTS)
    set_target_properties(platform_probe PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
endif()

find_package(Python3 3.9 REQUIRED)
add_test(NAME platforms.ComparisonFailsOnWrongShortEmptyOrMissingOutput
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/compare_test.py)
# `./dev platforms --update` writes them.
add_test(NAME platforms.ThisBuildGivesTheGoldenHashes
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compare.py $<TARGET_FILE_DIR:samestep>)
if(SAMESTEP_UDP)
    add_test(NAME platforms.PathsAreUtf8AndSocketErrorsHaveACause
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/system_test.py $<TARGET_FILE_DIR:samestep>)
endif()

if(SAMESTEP_C)
    file(GLOB includes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*/include/samestep/*.hpp)
    list(TRANSFORM includes REPLACE ".*/(.*)" "#include <samestep/\\1>\n")
    string(JOIN "" includes ${includes} "#include <samestep/samestep.h>\n")
    file(CONFIGURE OUTPUT all_public_headers.hpp CONTENT "${includes}")
    include(GoogleTest)
    samestep_test(headers SOURCES engine_macros_test.cpp
        LIBRARIES samestep::frames samestep::scene samestep::netsync)
    target_include_directories(headers_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/bindings/c/include)
endif()
