samestep_test(level
    SOURCES colliders_test.cpp events_test.cpp fast_bodies_test.cpp queries_test.cpp seams_test.cpp stage.cpp
    LIBRARIES samestep::core Threads::Threads)
