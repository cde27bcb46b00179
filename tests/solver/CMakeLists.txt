samestep_test(geometry
    SOURCES collide_test.cpp reference.cpp shape_queries_test.cpp shapes_test.cpp
    LIBRARIES samestep::solver)
