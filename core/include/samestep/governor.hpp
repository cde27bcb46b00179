// Keeping a step within its share of a frame. See docs/capabilities.md.
#pragma once

#include <samestep/capability.hpp>

#include <optional>
#include <span>
#include <string_view>

namespace samestep {

/// What a class of machine can afford.
struct Tier {
    /// Such as "desktop".
    std::string name;
    /// Of a tick's length, from 0 to 1.
    double frameShare = 0.25;
    /// The ceilings on broken pieces and on particles of liquid.
    std::uint32_t maxPieces = 0, maxParticles = 0;

    /// Those two, as `World::setCeilings` takes them.
    std::vector<Ceiling> ceilings() const;
};

/// "desktop", "console", "mobile" and "low".
std::span<const Tier> stockTiers();

/// Detail to give up, in order: sub-steps, and then the tier's pieces and particles by halves.
std::vector<Ceiling> stockRules(const Tier& tier);

/// Turns measured times into ceilings. Times differ between machines, so it never touches a world: give its decisions
/// to `World::setCeilings`, or in a match to the host's `Match::setCeilings`.
class Governor {
public:
    /// With the tier's `stockRules`.
    explicit Governor(const Tier& tier) : Governor(tier, stockRules(tier)) {}
    /// `rules` are put in force in order while steps are too slow, and lifted in reverse when there is room again.
    Governor(Tier tier, std::vector<Ceiling> rules);

    /// Takes the time of one step. Returns whether `ceilings` has changed.
    bool observe(double stepSeconds, int tickRate);
    /// The tier's, and those of the rules in force.
    std::vector<Ceiling> ceilings() const;
    /// How many of the rules apply now.
    std::size_t rulesInForce() const { return inForce_; }

private:
    Tier tier_;
    std::vector<Ceiling> rules_;
    std::size_t inForce_ = 0;
    /// Of the present half second: its steps, and how many were over the budget or well within it.
    int steps_ = 0, slow_ = 0, quick_ = 0;
    /// In half seconds: for how long there has been room, and for how long there has to be.
    int calm_ = 0, patience_ = 4;
    bool justRelaxed_ = false;
};

}  // namespace samestep
