add_custom_target(benchmarks)
file(GENERATE OUTPUT programs.txt CONTENT "$<JOIN:$<GENEX_EVAL:$<TARGET_PROPERTY:benchmarks,PROGRAMS>>,\n>\n"
    CONDITION $<CONFIG:Release>)

samestep_benchmark(arithmetic SOURCES arithmetic_bench.cpp LIBRARIES samestep::math samestep_fixmath)
samestep_benchmark(narrow_phase SOURCES narrow_phase_bench.cpp LIBRARIES samestep::solver)
