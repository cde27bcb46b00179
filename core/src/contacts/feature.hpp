// What a feature implements to take part in a simulation. See docs/extending.md.
#pragma once

#include "core/src/bodies/validation.hpp"
#include "core/src/contacts/simulation.hpp"

namespace samestep::core {

/// The awake dynamic bodies that the `Field` capabilities act on now.
struct FieldBatch {
    enum Stage : std::uint8_t { Waiting, InBatch, Done };

    bool contains(std::uint32_t body) const { return body != none && stages[body] == InBatch; }

    /// In no particular order.
    std::vector<std::uint32_t> bodies;
    /// By slot.
    std::vector<Stage> stages;
    /// Whether the narrow phase woke these bodies. It is over by then, so no other body may be woken.
    bool late = false;
};

/// A feature owns its tables, caches and scratch memory, and knows of no other feature.
template <Number R>
class Feature : public BodyHooks<R> {
public:
    // The stages of a step, in order.

    virtual void beginStep() {}
    /// Before each round of finding contacts: wakes whatever is joined to an awake body.
    virtual void wakeConnected() {}
    virtual void afterContacts() {}
    /// Adds to `sim.problem`, which has its bodies and contacts.
    virtual void addConstraints() {}
    virtual void afterSolver() {}
    /// The bodies have their final poses, and events are yet to be reported.
    virtual void afterMoving() {}
    virtual void endStep() {}

    /// Is offered each stock capability that is on, at its place in the step.
    virtual void runCapability(Stock /*capability*/, const FieldBatch& /*batch*/) {}
    /// How many items it has to work on for that capability.
    virtual std::uint32_t itemsOf(Stock /*capability*/) const { return 0; }
    /// Comes after the level's bodies have gone.
    virtual void levelRemoved(std::uint32_t /*serial*/) {}

    /// After a restore or an import: updates its caches for the records that were replaced.
    virtual void stateReplaced() {}
    virtual void rebuildCaches() {}
    /// Throws `BadData` unless its tables, as imported, are safe to step.
    virtual void validate(Validation<R>& /*validation*/) const {}

    Simulation<R>& sim;

protected:
    explicit Feature(Simulation<R>& owner) : sim(owner) {
        sim.hooks.push_back(this);
        sim.features.push_back(this);
    }
    ~Feature() = default;
};

}  // namespace samestep::core
