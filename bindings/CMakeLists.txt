find_package(Python3 3.10 REQUIRED)
set(made ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB described CONFIGURE_DEPENDS generator/*.py c/src/adapters/*.hpp ${PROJECT_SOURCE_DIR}/*/include/samestep/*.hpp)
add_custom_command(OUTPUT ${made}/full.cpp ${made}/include/samestep/full.h DEPENDS ${described}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py c ${made}
    COMMENT "Generating the C interface")
add_custom_target(c_header DEPENDS ${made}/include/samestep/full.h)
set_source_files_properties(${made}/full.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(sources c/src/adapters/history.cpp c/src/adapters/network.cpp c/src/adapters/values.cpp c/src/adapters/world.cpp
    c/src/bodies.cpp c/src/boundary.cpp c/src/convert.cpp c/src/entries.cpp c/src/matches.cpp c/src/queries.cpp
    c/src/worlds.cpp ${made}/full.cpp)

if(EMSCRIPTEN)
    # The same interface as one ES module, which bindings/js wraps.
    add_executable(samestep_c EXCLUDE_FROM_ALL ${sources})
    set_target_properties(samestep_c PROPERTIES OUTPUT_NAME engine SUFFIX .mjs)
    set(runtime addFunction)
    if(EMSCRIPTEN_VERSION VERSION_GREATER_EQUAL 4)
        # Earlier versions export it unasked.
        string(APPEND runtime ,HEAPU8)
    endif()
    target_link_options(samestep_c PRIVATE --no-entry -O2 -sNODERAWFS=0 -sEXIT_RUNTIME=0 -sENVIRONMENT=web -sMODULARIZE=1
        -sEXPORT_ES6=1  -sWASM_BIGINT=1 -sALLOW_MEMORY_GROWTH=1 -sALLOW_TABLE_GROWTH=1
        -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=${runtime})
else()
    add_library(samestep_c SHARED ${sources})
    add_library(samestep::c ALIAS samestep_c)
    set_target_properties(samestep_c PROPERTIES EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 1
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(SAMESTEP_STANDALONE AND WIN32)
        set_target_properties(samestep_c PROPERTIES PREFIX "")
        target_link_options(samestep_c PRIVATE -static -s)
    elseif(SAMESTEP_STANDALONE)
        # Hidden, so that its copy of the C++ library meets no other in the game's process.
        target_link_options(samestep_c PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL -s)
    endif()
endif()
samestep_configure(samestep_c)
# Its users need no C++.
set_target_properties(samestep_c PROPERTIES INTERFACE_COMPILE_FEATURES "" UNITY_BUILD ON)
target_compile_definitions(samestep_c PRIVATE SAMESTEP_BUILDING_C)
target_include_directories(samestep_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/c/include>
    $<BUILD_INTERFACE:${made}/include> PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(samestep_c c_header)
target_link_libraries(samestep_c PRIVATE samestep::frames samestep::scene samestep::netsync)
if(EMSCRIPTEN)
    # A page has to download and compile all of it, and these are in no step.
    foreach(module IN ITEMS scene replay netsync)
        target_compile_options(samestep_${module} PRIVATE -Os)
    endforeach()
endif()
# It only converts and forwards.
target_compile_options(samestep_c PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:$<IF:$<BOOL:${EMSCRIPTEN}>,-Os,-O1>>)
