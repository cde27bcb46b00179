samestep_test(frames SOURCES frames_test.cpp LIBRARIES core_test_support samestep::frames)
