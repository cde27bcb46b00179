samestep_module(math
    SOURCES src/exp.cpp src/fixed.cpp src/float.cpp src/game_math.cpp src/power.cpp src/text.cpp src/trigonometry.cpp
        src/result.cpp src/vector.cpp)
