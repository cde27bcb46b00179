// The scales of gravity and friction, air drag, buoyancy and explosions. Only the last wake anything.
#pragma once

#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"

namespace samestep::core {

template <Number R>
struct ExplosionCommands {
    static void explode(Simulation<R>& sim, const Explosion<R>& explosion);

    static constexpr auto all = listOf(Command<&explode>{"explode"});
};

template <Number R>
struct ForceFields final : Feature<R> {
    explicit ForceFields(Simulation<R>& owner) : Feature<R>(owner) {}

    static constexpr auto commands() { return ExplosionCommands<R>::all; }

    void runCapability(Stock capability, const FieldBatch& batch) override;
    std::uint32_t itemsOf(Stock capability) const override;
};

}  // namespace samestep::core
