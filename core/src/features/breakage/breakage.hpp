// The `damage` and `breakage` capabilities. The first tells the second through `Damage` events.
#pragma once

#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"

namespace samestep::core {

/// What one body's contacts with another did to the colliders that have a strength.
template <Number R>
struct Blow {
    /// Of the struck body and of the other.
    std::uint64_t serials;
    /// Slots, of the part of the blow that was hardest.
    std::uint32_t collider, otherCollider;
    R impulse, strength;
    Vec3<R> point, normal;
    /// Keeps the order of the contacts through sorting.
    std::uint32_t place;
};

template <Number R>
struct Breakage;

template <Number R>
void dealDamage(Breakage<R>& breakage);
template <Number R>
void breakBodies(Simulation<R>& sim);

template <Number R>
struct Breakage final : Feature<R> {
    explicit Breakage(Simulation<R>& owner) : Feature<R>(owner) {}

    static constexpr auto commands() { return listOf(); }

    void bodyRemoved(std::uint32_t body) override {
        State<R>& state = this->sim.state;
        if (state.bodies[body].has(BodyRecord<R>::Piece)) --state.writeGlobals().pieceCount;
    }
    void runCapability(Stock capability, const FieldBatch& /*batch*/) override {
        if (capability == Stock::Damage) dealDamage(*this);
        if (capability == Stock::Breakage) breakBodies(this->sim);
    }
    std::uint32_t itemsOf(Stock capability) const override {
        if (capability == Stock::Damage) return this->sim.manifolds.size() - this->sim.manifolds.free.size();
        return capability == Stock::Breakage ? this->sim.state.globals().pieceCount : 0;
    }
    void validate(Validation<R>& validation) const override {
        const State<R>& state = validation.state;
        std::uint32_t pieces = 0;
        for (const BodyRecord<R>& body : state.bodies.all())
            pieces += body.status == BodyStatus::Alive && body.has(BodyRecord<R>::Piece) ? 1 : 0;
        require(pieces == state.globals().pieceCount, state.world, 0, "pieceCount");
    }

    std::vector<Blow<R>> blows;
};

}  // namespace samestep::core
