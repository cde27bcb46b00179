// What colliders are made of.
#pragma once

#include <samestep/number.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace samestep {

/// How two materials' values become one. Where their rules differ, the earlier in this list wins.
enum class Combine : std::uint8_t {
    /// Half their sum.
    Mean,
    /// The smaller.
    Min,
    /// The larger.
    Max,
    /// Their product.
    Multiply,
    /// The square root of their product.
    Geometric,
    /// Geometric for friction, max for restitution.
    Default,
};

/// What a collider is made of.
template <Number R>
struct Material {
    /// What a `MaterialPair` knows it by; may be empty.
    std::string name;
    /// While sliding, 0 to 100.
    R friction = R(0.5);
    /// While at rest, 0 to 100; `friction` if not given.
    std::optional<R> staticFriction;
    /// 0 to 1.
    R restitution = 0;
    /// The torque against rolling, as a share of load times radius, 0 to 1. The larger of a pair counts.
    R rollingResistance = 0;
    /// kg/m³, above 0 and at most 1,000,000.
    R density = 1000;
    /// How its friction is combined with another material's.
    Combine frictionCombine = Combine::Default;
    /// How its restitution is combined with another material's.
    Combine restitutionCombine = Combine::Default;
    /// For the capability "damage": the contact impulse, in N·s in one tick, that it takes unharmed. Any, if not given.
    std::optional<R> strength;
};

/// Values for where two named materials meet. What is not given is combined as usual.
template <Number R>
struct MaterialPair {
    /// The materials' names, in either order.
    std::string first, second;
    /// As in `Material`.
    std::optional<R> friction, staticFriction, restitution, rollingResistance;
};

/// Throws `Error` for a value out of range.
template <Number R>
void validate(const Material<R>& material);

/// Typical values for "concrete", "glass", "ice", "plastic", "rubber", "steel", "stone" and "wood".
template <Number R>
std::optional<Material<R>> stockMaterial(std::string_view name);

}  // namespace samestep
