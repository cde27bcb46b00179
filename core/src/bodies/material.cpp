#include <samestep/material.hpp>

#include "core/src/bodies/checks.hpp"

namespace samestep {

template <Number R>
void validate(const Material<R>& material) {
    using namespace core;
    checkName("name", material.name);
    checkRange("friction", material.friction, 0, 100);
    checkRange("staticFriction", material.staticFriction.value_or(0), 0, 100);
    checkRange("restitution", material.restitution, 0, 1);
    checkRange("rollingResistance", material.rollingResistance, 0, 1);
    checkRange("density", material.density, R(0.000001), 1'000'000, " kg/m³");
    checkRange("strength", material.strength.value_or(0), 0, limits::force, " N·s");
    if (material.frictionCombine > Combine::Default) refuse("frictionCombine", "is not a rule");
    if (material.restitutionCombine > Combine::Default) refuse("restitutionCombine", "is not a rule");
}

template <Number R>
std::optional<Material<R>> stockMaterial(std::string_view name) {
    struct Stock {
        std::string_view name;
        double friction, staticFriction, restitution, density;
    };
    static constexpr Stock stock[] = {
        {"concrete", 0.7, 0.8, 0.1, 2400}, {"glass", 0.4, 0.6, 0.3, 2500},  {"ice", 0.03, 0.1, 0.1, 917},
        {"plastic", 0.3, 0.4, 0.4, 1100},  {"rubber", 0.9, 1.1, 0.8, 1150}, {"steel", 0.45, 0.6, 0.3, 7850},
        {"stone", 0.6, 0.7, 0.1, 2700},    {"wood", 0.4, 0.5, 0.2, 600},
    };
    for (const Stock& entry : stock) {
        if (entry.name == name)
            return Material<R>{std::string(name), R(entry.friction), R(entry.staticFriction), R(entry.restitution), 0,
                               R(entry.density)};
    }
    return {};
}

template void validate(const Material<Fixed>&);
template void validate(const Material<Float>&);
template std::optional<Material<Fixed>> stockMaterial(std::string_view);
template std::optional<Material<Float>> stockMaterial(std::string_view);

}  // namespace samestep
