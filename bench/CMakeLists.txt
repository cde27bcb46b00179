add_custom_target(benchmarks)
file(GENERATE OUTPUT programs.txt CONTENT "$<JOIN:$<GENEX_EVAL:$<TARGET_PROPERTY:benchmarks,PROGRAMS>>,\n>\n"
    CONDITION $<CONFIG:Release>)

samestep_benchmark(arithmetic SOURCES arithmetic_bench.cpp LIBRARIES samestep::math samestep_fixmath)
samestep_benchmark(narrow_phase SOURCES narrow_phase_bench.cpp LIBRARIES samestep::solver)

find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND)
    set(scenes ${CMAKE_CURRENT_BINARY_DIR}/scenes)
    add_custom_command(OUTPUT ${scenes}/arena.json DEPENDS scenes.py COMMENT "Writing the benchmark scenes"
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/scenes.py ${scenes})
    add_custom_target(bench_scenes DEPENDS ${scenes}/arena.json)
    add_dependencies(benchmarks bench_scenes)
    foreach(name IN ITEMS step rollback capabilities)
        samestep_benchmark(${name} SOURCES ${name}_bench.cpp LIBRARIES samestep::scene)
        target_compile_definitions(${name}_bench PRIVATE SAMESTEP_BENCH_SCENES="${scenes}")
    endforeach()
endif()

if(SAMESTEP_NETSYNC)
    samestep_benchmark(netsync SOURCES netsync_bench.cpp large_match_bench.cpp LIBRARIES samestep::netsync)
endif()
samestep_benchmark(query SOURCES query_bench.cpp LIBRARIES samestep::core)
