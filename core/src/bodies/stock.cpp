#include "core/src/bodies/stock.hpp"

namespace samestep::core {
namespace {

template <Number R>
std::vector<ValueDef<R>> definitionsOf(std::initializer_list<StockValue> values) {
    std::vector<ValueDef<R>> defs;
    for (const StockValue& value : values) {
        const std::string name(value.name.substr(value.name.find('.') + 1));
        defs.push_back({name, R(value.initial), R(value.lower), R(value.upper)});
        if (value.isVector) defs.back().vector.emplace();
    }
    return defs;
}

}  // namespace

// The costs are those of bench/capabilities_bench.cpp on the fixed path, rounded.
template <Number R>
const std::vector<CapabilityDef<R>>& stockCapabilities() {
    using namespace stock;
    constexpr auto field = CapabilityPhase::Field, strength = CapabilityPhase::Strength,
                   stretch = CapabilityPhase::Stretch;
    constexpr auto values = definitionsOf<R>;
    static const std::vector<CapabilityDef<R>> all{
        {"gravity",
         field,
         0,
         values({gravityScale, gravityAcceleration, gravityCenter, gravityPull, gravityRadius}),
         {},
         50},
        {"friction", field, 0, values({frictionScale}), {}, 90},
        {"drag", field, 0, values({airDensity, dragCoefficient, wind}), {}, 90},
        {"buoyancy",
         field,
         0,
         values({waterDensity, surface, surfaceNormal, waterDrag, waterAngularDrag, current}),
         {},
         1600},
        {"explosions", field, 0, {}, {}, 0},
        {"springs", field, 0, {}, {}, 600},
        {"damage", strength, 0, {}, {}, 60},
        {"breakage", strength, 10, values({breakThreshold, shards, fractureSeed, maxPieces}), {"damage"}, 0},
        {"ropes", stretch, 0, values({ropeSubSteps}), {}, 1600},
        {"cloth", stretch, 0, values({clothSubSteps}), {}, 2000},
        {"liquids", stretch, 0, values({liquidSubSteps, maxParticles}), {}, 2100},
        {"subSteps", field, 0, values({leastSubSteps, mostSubSteps}), {}, 0},
    };
    return all;
}

template const std::vector<CapabilityDef<Fixed>>& stockCapabilities();
template const std::vector<CapabilityDef<Float>>& stockCapabilities();

}  // namespace samestep::core
