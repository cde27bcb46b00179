// What the layers above hear of bodies. Each call goes to all that are registered, in a fixed order.
#pragma once

#include <samestep/vector.hpp>

#include <cstdint>
#include <vector>

namespace samestep::core {

/// Bodies are given by slot.
template <Number R>
class BodyHooks {
public:
    BodyHooks(const BodyHooks&) = delete;
    BodyHooks& operator=(const BodyHooks&) = delete;

    /// Comes while the body is still alive. Whatever refers to it has to let go.
    virtual void bodyRemoved(std::uint32_t /*body*/) {}
    /// The body is about to jump, change or go, or just has. Whatever it holds has to wake.
    virtual void bodyDisturbed(std::uint32_t /*body*/) {}
    virtual void bodyTeleported(std::uint32_t /*body*/) {}
    /// Adds the points, in its frame, at which constraints hold the body.
    virtual void collectAnchors(std::uint32_t /*body*/, std::vector<Vec3<R>>& /*anchors*/) const {}

    /// These take the place of the usual effect for a character, which is moved by its feature.
    virtual void characterPushed(std::uint32_t /*body*/, const Vec3<R>& /*velocityChange*/) {}
    virtual void characterLaunched(std::uint32_t /*body*/, const Vec3<R>& /*velocity*/) {}

protected:
    BodyHooks() = default;
    ~BodyHooks() = default;
};

}  // namespace samestep::core
