// For debuggers: what a recorded command says, and what a world was told that it does not otherwise give back.
#pragma once

#include <samestep/world.hpp>

namespace samestep {

/// A command in words.
struct CommandDescription {
    /// Such as "impulse".
    std::string name;
    /// The game's capability that gave it inside a step, or empty.
    std::string capability;
    /// The name of what it acts on or makes, "#" and its slot if that has none, or empty.
    std::string target;
    /// Whether the target is a body.
    bool targetIsBody = false;
    /// The target, if it is a body that exists already.
    BodyId body;
    /// Its other arguments, exactly, such as "(100, 0, 0)". Members that have their defaults are left out, and a long
    /// list is cut short.
    std::string values;
};

/// `command` and `shapes` are what `World::applyEncoded` takes. `world` gives the names, so call this before applying
/// the command. Of one that cannot be decoded, only the name is given.
template <Number R>
CommandDescription describeCommand(const World<R>& world, ByteSpan command, const ShapeLibrary* shapes = nullptr);

/// The bounds that a joint of any type was given, in the terms of a six-axis joint, without their springs. What its
/// type locks is not listed.
template <Number R>
std::vector<AxisLimit<R>> limitsOf(const World<R>& world, JointId joint);

/// The body that each player's gamepad moves. It may have been removed since.
template <Number R>
std::vector<BodyId> playerBodies(const World<R>& world);

}  // namespace samestep
