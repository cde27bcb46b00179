// The lowest layer of a simulation: bodies and colliders, without their contacts.
#pragma once

#include <samestep/events.hpp>

#include "core/src/bodies/caches.hpp"
#include "core/src/bodies/hooks.hpp"
#include "core/src/bodies/phase_scope.hpp"
#include "solver/src/kernels/kernels.hpp"

#include <functional>

namespace samestep::core {

/// A quick test of fewer bodies than this is not worth handing to another thread.
inline constexpr std::uint32_t bodyChecksPerPiece = 512;

template <Number R>
struct BodySimulation {
    BodySimulation(const BodySimulation&) = delete;
    BodySimulation& operator=(const BodySimulation&) = delete;

    // What a change to a body means for its contacts. The layer above implements these.

    /// Ends all its pairs, or those with `other`. The next step makes again those that should exist.
    virtual void endPairsOf(std::uint32_t body, std::uint32_t other = none) = 0;
    /// Has its pairs collided again in the next step. They keep their impulses.
    virtual void refreshPairsOf(std::uint32_t body) = 0;
    /// The same two for one collider.
    virtual void endPairsOfCollider(std::uint32_t collider) = 0;
    virtual void refreshPairsOfCollider(std::uint32_t collider) = 0;
    /// Before a collider goes from a body that stays: ends its pairs and what has been reported of it.
    virtual void forgetCollider(std::uint32_t collider) = 0;
    /// Has the next step look at its triggers and contact events, even if it is static or asleep.
    virtual void reviewEventsOf(std::uint32_t body) = 0;

    const solver::Kernels<R>* kernels;
    solver::Workers workers;
    Profiler* profiler = nullptr;
    std::function<void(const std::string&)> warn;
    std::vector<BodyHooks<R>*> hooks;

    Store store;
    State<R> state{store};
    Caches<R> caches;

    /// Of the last step.
    std::vector<Event<R>> events;
    /// For any function's own short use.
    std::vector<std::uint32_t> scratch;

protected:
    explicit BodySimulation(const solver::Kernels<R>& chosen) : kernels(&chosen), caches(state, chosen.tree) {}
    ~BodySimulation() = default;
};

}  // namespace samestep::core
