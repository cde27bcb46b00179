cmake_minimum_required(VERSION 3.25)
project(samestep VERSION 0.1.0 DESCRIPTION "Deterministic 3D physics" LANGUAGES C CXX)

option(SAMESTEP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SAMESTEP_WERROR "Treat warnings as errors" OFF)

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(math)
add_subdirectory(solver)

if(SAMESTEP_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
