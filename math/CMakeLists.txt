samestep_module(math SOURCES src/fixed.cpp src/hash.cpp src/vector.cpp LIBRARIES samestep_xxhash)
