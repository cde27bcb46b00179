samestep_test(math
    SOURCES elementary_test.cpp fast_math_unit.cpp fixed_test.cpp float_test.cpp game_math_test.cpp random_test.cpp
        text_test.cpp vector_test.cpp
    LIBRARIES samestep::math samestep_fixmath)

# What a game might compile its own code with.
if(MSVC)
    set(reckless /fp:fast)
else()
    set(reckless -O3 -ffast-math -ffp-contract=fast -ftree-vectorize)
    if(NOT CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        list(APPEND reckless -march=native)
    endif()
endif()
set_source_files_properties(fast_math_unit.cpp PROPERTIES COMPILE_OPTIONS "${reckless}")

# Fixed again, as compilers without a 128-bit integer build it.
set(library ${PROJECT_SOURCE_DIR}/math/src)
samestep_test(math_portable
    SOURCES elementary_test.cpp fixed_test.cpp ${library}/exp.cpp ${library}/fixed.cpp ${library}/text.cpp
        ${library}/power.cpp ${library}/trigonometry.cpp
    LIBRARIES samestep_fixmath)
target_include_directories(math_portable_test PRIVATE ${PROJECT_SOURCE_DIR}/math/include)
target_compile_definitions(math_portable_test PRIVATE SAMESTEP_PORTABLE_INT128)
