samestep_test(joints SOURCES joint_test.cpp joint_sameness_test.cpp LIBRARIES core_test_support hwy::hwy)
