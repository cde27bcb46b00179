# SAMESTEP_QUICK: takes out what costs compile time and changes no result. It is meant for -O0 with SAMESTEP_UNITY.
get_directory_property(folders SUBDIRECTORIES)
foreach(folder IN LISTS folders)
    # Highway then compiles kernels for the baseline instruction set alone.
    set_property(DIRECTORY ${folder} APPEND PROPERTY COMPILE_DEFINITIONS SAMESTEP_QUICK HWY_COMPILE_ONLY_STATIC=)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        # A file with options of its own would be optimised, and left out of its module's unit.
        get_property(sources TARGET ${target} PROPERTY SOURCES)
        list(TRANSFORM sources PREPEND ${folder}/)
        set_property(SOURCE ${sources} DIRECTORY ${folder} PROPERTY COMPILE_OPTIONS)
    endforeach()
endforeach()

if(TARGET samestep_tools)
    target_precompile_headers(samestep_tools PRIVATE <samestep/replay.hpp> <samestep/scene.hpp> <algorithm> <chrono>
        <filesystem>)
endif()
