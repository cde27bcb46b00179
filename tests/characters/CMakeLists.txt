samestep_test(characters
    SOURCES bodies_test.cpp gameplay_test.cpp ragdoll_test.cpp random_walk_test.cpp walking_test.cpp
    LIBRARIES core_test_support)
