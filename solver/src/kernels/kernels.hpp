// The routines that exist once for each instruction set. A world picks one table and keeps it.
#pragma once

#include "solver/src/dynamics/group.hpp"

namespace samestep::solver {

template <Number R>
struct Kernels {
    /// Works on the batches from `begin` to `end`.
    using Stage = void (*)(const Group<R>& group, std::uint32_t begin, std::uint32_t end);

    const char* name;
    /// Lanes in a batch.
    std::uint32_t width;
    TreeKernels tree;

    struct {
        std::size_t batchBytes;
        Stage load, accelerate, move, beginImpacts, endImpacts, store;
    } bodies;
    struct {
        std::size_t batchBytes, pointBytes;
        Stage prepare, warmStart, solve, relax, beginImpacts, impact, store;
    } contacts;
    struct {
        std::size_t batchBytes, rowBytes;
        Stage prepare, warmStart, solve, relax, store;
    } joints;
};

/// The reference, in plain C++.
template <Number R>
const Kernels<R>& plainKernels();

/// All that this machine can run, the fastest first. It may be none.
template <Number R>
std::vector<const Kernels<R>*> simdKernels();

}  // namespace samestep::solver
