#include <samestep/governor.hpp>

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/stock.hpp"

#include <utility>

namespace samestep {

std::vector<Ceiling> Tier::ceilings() const {
    return {{std::string(core::stock::maxPieces.name), maxPieces},
            {std::string(core::stock::maxParticles.name), maxParticles}};
}

// docs/capabilities.md derives these from the benchmark.
std::span<const Tier> stockTiers() {
    static const std::array<Tier, 4> tiers{
        {{"desktop", 0.4, 768, 1536}, {"console", 0.3, 384, 768}, {"mobile", 0.25, 160, 320}, {"low", 0.2, 64, 128}}};
    return tiers;
}

std::vector<Ceiling> stockRules(const Tier& tier) {
    using namespace core::stock;
    const auto rule = [](const core::StockValue& value, std::uint32_t most) {
        return Ceiling{std::string(value.name), most};
    };
    return {rule(clothSubSteps, 4),
            rule(ropeSubSteps, 8),
            rule(liquidSubSteps, 3),
            rule(maxPieces, tier.maxPieces / 2),
            rule(maxParticles, tier.maxParticles / 2),
            rule(maxPieces, tier.maxPieces / 8),
            rule(maxParticles, tier.maxParticles / 8)};
}

Governor::Governor(Tier tier, std::vector<Ceiling> rules) : tier_(std::move(tier)), rules_(std::move(rules)) {
    core::checkRange<Float>("frameShare", tier_.frameShare, 0.001, 1);
}

// Steps are counted rather than averaged, so that one hitch decides nothing.
bool Governor::observe(double stepSeconds, int tickRate) {
    constexpr int mostPatience = 120;
    core::checkRange<Float>("stepSeconds", stepSeconds, 0, limits::force);
    core::checkTickRate(tickRate);
    const double budget = tier_.frameShare / tickRate;
    slow_ += stepSeconds > budget ? 1 : 0;
    quick_ += stepSeconds < budget / 2 ? 1 : 0;
    if (++steps_ < tickRate / 2) return false;

    const bool over = 2 * slow_ > steps_, room = 10 * quick_ >= 9 * steps_;
    steps_ = slow_ = quick_ = 0;
    calm_ = room ? calm_ + 1 : 0;
    // Detail that had to go again at once stays away for longer.
    if (std::exchange(justRelaxed_, false) && over) patience_ = std::min(2 * patience_, mostPatience);
    if (over && inForce_ < rules_.size()) {
        ++inForce_;
        return true;
    }
    if (calm_ < patience_ || inForce_ == 0) return false;
    --inForce_;
    calm_ = 0;
    justRelaxed_ = true;
    return true;
}

std::vector<Ceiling> Governor::ceilings() const {
    std::vector<Ceiling> all = tier_.ceilings();
    for (const Ceiling& rule : std::span(rules_).first(inForce_)) {
        const auto same =
            std::find_if(all.begin(), all.end(), [&](const Ceiling& other) { return other.value == rule.value; });
        if (same == all.end())
            all.push_back(rule);
        else
            same->upper = std::min(same->upper, rule.upper);
    }
    return all;
}

}  // namespace samestep
