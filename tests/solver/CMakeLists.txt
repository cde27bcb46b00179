samestep_test(geometry
    SOURCES collide_test.cpp reference.cpp shape_queries_test.cpp shapes_test.cpp
    LIBRARIES samestep::solver)

# The reference is slow by design, and these tests spend most of their time in it.
set_source_files_properties(reference.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O2>)
