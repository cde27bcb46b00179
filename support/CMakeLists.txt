# What the modules share and users do not see.
samestep_module(support
    SOURCES assert.cpp checks.cpp hash.cpp
    USES math
    LIBRARIES $<BUILD_INTERFACE:samestep_xxhash>)
