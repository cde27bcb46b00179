// The commands that change the world's settings.
#pragma once

#include <samestep/input.hpp>

#include "core/src/codec/command.hpp"
#include "core/src/contacts/simulation.hpp"

namespace samestep::core {

template <Number R>
struct SettingCommands {
    static void setGravity(Simulation<R>& sim, const Vec3<R>& gravity);
    static void setTickRate(Simulation<R>& sim, std::int32_t tickRate);
    static void setLayers(Simulation<R>& sim, const Layers& layers);
    static void setMaterialPair(Simulation<R>& sim, const MaterialPair<R>& pair);
    static std::uint32_t addPlayer(Simulation<R>& sim, const PlayerDef<R>& player);

    static constexpr auto all = listOf(Command<&setGravity>{"setGravity"}, Command<&setTickRate>{"setTickRate"},
                                       Command<&setLayers>{"setLayers"}, Command<&setMaterialPair>{"setMaterialPair"},
                                       Command<&addPlayer>{"addPlayer"});
};

}  // namespace samestep::core
