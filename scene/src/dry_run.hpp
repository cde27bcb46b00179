// The check of a scene's commands before the first step.
#pragma once

#include "scene/src/commands.hpp"

namespace samestep::scene {

/// Applies the whole script without stepping, so that the world's own checks find its mistakes, and then restores the
/// world. It throws only for a command that no course of the simulation could make right.
template <Number R>
void dryRun(World<R>& world, const Script<R>& script, const BodyNames& bodies, LevelId level);

}  // namespace samestep::scene
