# The flags that every target of the project is compiled with. None of them reaches a consumer.
function(samestep_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    # Header-only and in no public header, so an installed copy does not depend on them.
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:samestep_boost_container>
        $<BUILD_INTERFACE:samestep_xxhash>)
    if(SAMESTEP_ASSERTS)
        target_compile_definitions(${target} PRIVATE SAMESTEP_ASSERTS=1)
    endif()
    if(WIN32)
        # Or else <windows.h>, which Asio includes, defines min and max as macros.
        target_compile_definitions(${target} PRIVATE NOMINMAX=1)
    endif()
    if(MSVC)
        target_compile_options(${target} PRIVATE /W3 /fp:precise /bigobj /utf-8 $<$<BOOL:${SAMESTEP_WERROR}>:/WX>)
    else()
        # GCC 12's vectoriser fuses multiply-adds in spite of -ffp-contract=off.
        target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-tree-vectorize -fno-math-errno
            -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${SAMESTEP_WERROR}>:-Werror>)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        # GCC would copy and clear a record of some hundred bytes by string instructions, which are slow to start.
        target_compile_options(${target} PRIVATE -mstringop-strategy=libcall)
    endif()
    if(EMSCRIPTEN)
        # With -msimd128, Clang 14 miscompiles the scalar code that it packs into vectors, and Float's results change.
        target_compile_options(${target} PRIVATE -fno-slp-vectorize)
        if(EMSCRIPTEN_VERSION VERSION_GREATER_EQUAL 3.1.27)
            # That version cut the default from 5 MB to 64 KB, and an overflow silently corrupts memory.
            target_link_options(${target} PRIVATE -sSTACK_SIZE=5MB)
        endif()
    endif()
endfunction()

# On Windows this makes a program's arguments, environment and narrow paths UTF-8, as they are elsewhere.
function(samestep_use_utf8 program)
    if(MINGW)
        target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/utf8.rc)
    elseif(WIN32)
        target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/utf8.manifest)
    endif()
endfunction()

# samestep_module(NAME SOURCES ... [USES modules...] [LIBRARIES third-party...]) makes samestep::NAME.
# Its public headers are in include/samestep; later modules may include its src/ too.
function(samestep_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LIBRARIES")
    add_library(samestep_${name} STATIC ${arg_SOURCES})
    add_library(samestep::${name} ALIAS samestep_${name})
    samestep_configure(samestep_${name})
    set_target_properties(samestep_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden)
    target_include_directories(samestep_${name}
        PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
        PRIVATE ${PROJECT_SOURCE_DIR})
    if(SAMESTEP_UNITY)
        set_target_properties(samestep_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
            UNITY_BUILD_CODE_AFTER_INCLUDE "#undef SAMESTEP_INSTANTIATE")
        target_compile_options(samestep_${name} PRIVATE
            $<$<NOT:$<BOOL:${MSVC}>>:-Wno-shadow> $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
        # Highway's macros differ from one kernel file to the next.
        list(FILTER arg_SOURCES INCLUDE REGEX "/kernels/")
        set_source_files_properties(${arg_SOURCES} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
    list(TRANSFORM arg_USES PREPEND samestep::)
    target_link_libraries(samestep_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
endfunction()

# samestep_test(NAME SOURCES ... LIBRARIES ...) makes a GoogleTest program whose cases ctest lists one by one.
function(samestep_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    set(sources "")
    foreach(source IN LISTS arg_SOURCES)
        if(SAMESTEP_ONLY_TESTS AND source MATCHES "_test\\.cpp$")
            file(STRINGS ${source} wanted REGEX "TEST[A-Z_]*\\(.*${SAMESTEP_ONLY_TESTS}")
            if(NOT wanted)
                continue()
            endif()
        endif()
        list(APPEND sources ${source})
    endforeach()
    if(SAMESTEP_ONLY_TESTS AND NOT sources MATCHES "_test\\.cpp")
        add_executable(${name}_test EXCLUDE_FROM_ALL ${arg_SOURCES})
        return()
    endif()

    add_executable(${name}_test ${sources})
    samestep_configure(${name}_test)
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
    # Tests are long to compile and short to run, but for those that do their own arithmetic.
    if(name MATCHES "^(math|solver)" AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize" AND NOT MSVC)
        target_compile_options(${name}_test PRIVATE -O1)
    elseif(NOT MSVC)
        target_compile_options(${name}_test PRIVATE -O0)
    endif()
    gtest_discover_tests(${name}_test TEST_PREFIX ${name}. NO_PRETTY_TYPES NO_PRETTY_VALUES
        DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# samestep_benchmark(NAME SOURCES ... LIBRARIES ...) makes a Google Benchmark program that `./dev microbench` runs.
function(samestep_benchmark name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name}_bench ${arg_SOURCES})
    samestep_configure(${name}_bench)
    target_include_directories(${name}_bench PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name}_bench PRIVATE ${arg_LIBRARIES} benchmark::benchmark_main)
    add_dependencies(benchmarks ${name}_bench)
    set_property(TARGET benchmarks APPEND PROPERTY PROGRAMS $<TARGET_FILE:${name}_bench>)
endfunction()
