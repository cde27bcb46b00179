samestep_module(solver
    SOURCES
        src/collision/box_pair.cpp
        src/collision/collide.cpp
        src/collision/convex.cpp
        src/collision/convex_pairs.cpp
        src/collision/manifold.cpp
        src/collision/proximity.cpp
        src/collision/round_pairs.cpp
        src/collision/surface_pair.cpp
        src/shapes/geometry.cpp
    USES math)
