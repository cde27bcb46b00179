#pragma once

#include <samestep/joint.hpp>

#include "core/src/store/text.hpp"
#include "solver/src/dynamics/joint_records.hpp"

namespace samestep::core {

/// What only commands, and breaking, change of a joint.
template <Number R>
struct JointRecord {
    std::uint32_t generation = 0, serial = 0, name = none;
    /// Bodies' slots, or `none` for the world. A is the connected body.
    std::uint32_t a = none, b = none;
    std::uint8_t alive = 0, broken = 0, collideConnected = 0;
    JointType type = JointType::Point;
    /// Negative if it cannot break.
    R breakForce = -1, breakTorque = -1;
    solver::JointSpec<R> spec;

    constexpr void describe(auto& field) const {
        field("generation", generation)("serial", serial)("name", name)("connectedBody", a)("body", b)("alive", alive)(
            "broken", broken);
        field("collideConnected", collideConnected)("type", type)("breakForce", breakForce)("breakTorque", breakTorque)(
            "spec", spec);
    }
};

}  // namespace samestep::core
