samestep_module(math SOURCES src/exp.cpp src/fixed.cpp src/float.cpp src/text.cpp src/trigonometry.cpp src/vector.cpp)
