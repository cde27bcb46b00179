#include "core/src/bodies/pair_rules.hpp"

namespace samestep::core {
namespace {

template <Number R>
R combine(Combine rule, R a, R b) {
    switch (rule) {
        case Combine::Mean: return half(a + b);
        case Combine::Min: return min(a, b);
        case Combine::Max: return max(a, b);
        case Combine::Multiply: return min(a * b, 100);
        default: return a == b ? a : sqrt(wideProduct(a, b));
    }
}

}  // namespace

template <Number R>
bool filtersAgree(const State<R>& state, const ColliderRecord<R>& a, const ColliderRecord<R>& b) {
    if (!mayMeet(a.filter(), b.filter())) return false;
    if (a.layers == 0 || b.layers == 0) return true;
    for (std::uint32_t rest = a.layers; rest != 0; rest &= rest - 1) {
        const auto layer = static_cast<std::uint32_t>(std::countr_zero(rest));
        if (layer >= state.layers.size() || (state.layers[layer].meets & b.layers) != 0) return true;
    }
    return false;
}

template <Number R>
std::uint32_t placeOfRule(const State<R>& state, std::uint64_t lowerKey, std::uint64_t higherKey) {
    const auto rules = state.materialRules.all();
    const auto place = std::partition_point(rules.begin(), rules.end(), [&](const MaterialRule<R>& rule) {
        return std::pair(rule.firstKey, rule.secondKey) < std::pair(lowerKey, higherKey);
    });
    return static_cast<std::uint32_t>(place - rules.begin());
}

template <Number R>
solver::Surface<R> surfaceBetween(const State<R>& state, const ColliderRecord<R>& a, const ColliderRecord<R>& b) {
    const Combine frictionRule = std::min(a.frictionCombine, b.frictionCombine),
                  bounceRule = std::min(a.restitutionCombine, b.restitutionCombine);
    solver::Surface<R> surface{
        combine(frictionRule, a.friction, b.friction), combine(frictionRule, a.staticFriction, b.staticFriction),
        combine(bounceRule == Combine::Default ? Combine::Max : bounceRule, a.restitution, b.restitution),
        max(a.rollingResistance, b.rollingResistance)};
    if (a.materialKey == 0 || b.materialKey == 0) return surface;
    const std::uint64_t lower = std::min(a.materialKey, b.materialKey), higher = std::max(a.materialKey, b.materialKey);
    const std::uint32_t place = placeOfRule(state, lower, higher);
    if (place == state.materialRules.size()) return surface;
    const MaterialRule<R>& rule = state.materialRules[place];
    if (rule.firstKey != lower || rule.secondKey != higher) return surface;
    if (rule.friction >= 0) surface.friction = surface.staticFriction = rule.friction;
    if (rule.staticFriction >= 0) surface.staticFriction = rule.staticFriction;
    if (rule.restitution >= 0) surface.restitution = rule.restitution;
    if (rule.rollingResistance >= 0) surface.rollingResistance = rule.rollingResistance;
    return surface;
}

#define SAMESTEP_INSTANTIATE(R)                                                                      \
    template bool filtersAgree(const State<R>&, const ColliderRecord<R>&, const ColliderRecord<R>&); \
    template std::uint32_t placeOfRule(const State<R>&, std::uint64_t, std::uint64_t);               \
    template solver::Surface<R> surfaceBetween(const State<R>&, const ColliderRecord<R>&, const ColliderRecord<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
