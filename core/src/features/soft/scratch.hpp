#pragma once

#include "solver/src/soft/fabric.hpp"
#include "solver/src/soft/liquid.hpp"

namespace samestep::core {

template <Number R>
struct SoftScratch {
    solver::ParticleSet<R> particleSet;
    solver::Fabric<R> fabric;
    solver::Liquid<R> liquid;
    std::vector<solver::Particle<R>> particles;
    std::vector<solver::Attachment<R>> attachments;
    /// The slots of the obstacles, and the colliders near some particles.
    std::vector<std::uint32_t> bodies, colliders;
};

}  // namespace samestep::core
