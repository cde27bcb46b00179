set(sources c/src/bodies.cpp c/src/boundary.cpp c/src/entries.cpp c/src/matches.cpp c/src/queries.cpp c/src/worlds.cpp)

if(EMSCRIPTEN)
    # The same interface as one ES module, which bindings/js wraps.
    add_executable(samestep_c EXCLUDE_FROM_ALL ${sources})
    set_target_properties(samestep_c PROPERTIES OUTPUT_NAME engine SUFFIX .mjs)
    set(runtime addFunction,removeFunction)
    if(EMSCRIPTEN_VERSION VERSION_GREATER_EQUAL 4)
        # Earlier versions export it unasked.
        string(APPEND runtime ,HEAPU8)
    endif()
    target_link_options(samestep_c PRIVATE --no-entry -O2 -sNODERAWFS=0 -sEXIT_RUNTIME=0 -sENVIRONMENT=web -sMODULARIZE=1
        -sEXPORT_ES6=1 -sSINGLE_FILE=1 -sWASM_BIGINT=1 -sALLOW_MEMORY_GROWTH=1 -sALLOW_TABLE_GROWTH=1
        -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=${runtime})
else()
    add_library(samestep_c SHARED ${sources})
    add_library(samestep::c ALIAS samestep_c)
    set_target_properties(samestep_c PROPERTIES EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 1
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endif()
samestep_configure(samestep_c)
# Its users need no C++.
set_target_properties(samestep_c PROPERTIES INTERFACE_COMPILE_FEATURES "" UNITY_BUILD ON)
target_compile_definitions(samestep_c PRIVATE SAMESTEP_BUILDING_C)
target_include_directories(samestep_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/c/include> PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(samestep_c PRIVATE samestep::frames samestep::scene samestep::netsync)
# It only converts and forwards.
target_compile_options(samestep_c PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O1>)
