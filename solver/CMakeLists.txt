samestep_module(solver
    SOURCES
        src/broad_phase/tree.cpp
        src/collision/box_pair.cpp
        src/collision/cast.cpp
        src/collision/collide.cpp
        src/collision/convex.cpp
        src/collision/convex_pairs.cpp
        src/collision/manifold.cpp
        src/collision/overlap.cpp
        src/collision/proximity.cpp
        src/collision/ray.cpp
        src/collision/round_pairs.cpp
        src/collision/surface_pair.cpp
        src/dynamics/energy_guard.cpp
        src/dynamics/group.cpp
        src/dynamics/inertia.cpp
        src/dynamics/islands.cpp
        src/dynamics/joint_words.cpp
        src/dynamics/manifold.cpp
        src/dynamics/solver.cpp
        src/dynamics/sub_steps.cpp
        src/dynamics/tension.cpp
        src/dynamics/wheels.cpp
        src/kernels/plain.cpp
        src/kernels/simd_fixed.cpp
        src/kernels/simd_float.cpp
        src/shapes/arithmetic.cpp src/shapes/bends.cpp
        src/shapes/cooked_shape.cpp
        src/shapes/fit.cpp
        src/shapes/fracture.cpp
        src/shapes/geometry.cpp
        src/shapes/hull.cpp
        src/shapes/immersion.cpp
        src/shapes/mesh.cpp
        src/shapes/public_shape.cpp
        src/shapes/quickhull.cpp
        src/shapes/stretch.cpp
        src/shapes/triangle_tree.cpp
        src/soft/fabric.cpp
        src/soft/faces.cpp
        src/soft/liquid.cpp
        src/soft/particle_set.cpp
    USES support
    LIBRARIES hwy::hwy)

# The kernels' loops over points and rows are short, and GCC needs leave to unroll such long bodies.
set_source_files_properties(src/kernels/simd_fixed.cpp src/kernels/simd_float.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CXX_COMPILER_ID:GNU>:-fpeel-loops;--param=max-completely-peel-times=4;--param=max-completely-peeled-insns=2000>")
