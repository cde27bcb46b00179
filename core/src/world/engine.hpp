// A simulation with all its features.
#pragma once

#include "core/src/bodies/commands.hpp"
#include "core/src/features/breakage/breakage.hpp"
#include "core/src/features/capabilities/capabilities.hpp"
#include "core/src/features/characters/characters.hpp"
#include "core/src/features/fields/fields.hpp"
#include "core/src/features/joints/joints.hpp"
#include "core/src/features/rules/contact_rules.hpp"
#include "core/src/features/soft/soft.hpp"
#include "core/src/features/springs/springs.hpp"
#include "core/src/features/vehicles/vehicles.hpp"
#include "core/src/world/settings.hpp"

namespace samestep::core {

template <class F>
struct FeatureSlot {
    F feature;
};

template <class F>
struct CommandsOf : decltype(F::commands()) {};

/// Not a tuple: the order of construction is that in which features take their turns, so it has to be defined.
template <class... Each>
struct FeatureSet : FeatureSlot<Each>... {
    explicit FeatureSet(auto& sim) : FeatureSlot<Each>{Each(sim)}... {}

    static constexpr auto commands() { return listOf(CommandsOf<Each>{Each::commands()}...); }
};

/// The order decides results, so a new feature goes before `Capabilities`, which runs the others' capabilities last.
template <Number R>
using Features = FeatureSet<Joints<R>, Springs<R>, Vehicles<R>, SoftBodies<R>, ContactRules<R>, Characters<R>,
                            ForceFields<R>, Breakage<R>, Capabilities<R>>;

template <Number R>
inline constexpr auto allCommands = listOf(SettingCommands<R>::all, SpawnCommands<R>::all, LifetimeCommands<R>::all,
                                           MotionCommands<R>::all, EditCommands<R>::all, ColliderCommands<R>::all,
                                           Features<R>::commands());

template <Number R>
class Engine {
public:
    explicit Engine(const solver::Kernels<R>& kernels) : sim(kernels), features_(sim) {}

    /// A feature, or a layer of the simulation.
    template <class Part>
    Part& get() {
        if constexpr (std::is_base_of_v<Part, Simulation<R>>)
            return sim;
        else
            return static_cast<FeatureSlot<Part>&>(features_).feature;
    }

    /// To be called after a restore or an import. Lists the bodies that this has added and taken away.
    void stateReplaced(std::vector<BodyId>& appeared, std::vector<BodyId>& vanished);
    /// Forgets all caches and derives them again, which must change no result.
    void rebuildCaches();
    /// Throws `BadData` unless the state is safe to step.
    void validate() const;

    Simulation<R> sim;

private:
    Features<R> features_;
};

}  // namespace samestep::core
