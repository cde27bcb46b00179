samestep_test(capabilities SOURCES forces_test.cpp host_test.cpp soft_test.cpp LIBRARIES core_test_support samestep::replay)
