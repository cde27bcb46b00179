# What the modules share and users do not see.
samestep_module(support
    SOURCES assert.cpp checks.cpp hash.cpp
    USES math)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT SAMESTEP_QUICK)
    target_sources(samestep_support PRIVATE hash_avx2.cpp)
    set_source_files_properties(hash_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2 SKIP_UNITY_BUILD_INCLUSION ON)
    target_compile_definitions(samestep_support PRIVATE SAMESTEP_AVX2_HASH)
endif()
