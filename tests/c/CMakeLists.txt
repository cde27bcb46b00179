samestep_test(c SOURCES interface_test.cpp LIBRARIES samestep::c)
