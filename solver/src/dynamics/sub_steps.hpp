// Chooses how much work each island gets, from that island's state alone. docs/solver.md derives the rules.
#pragma once

#include "solver/src/dynamics/islands.hpp"

namespace samestep::solver {

/// Holds nothing between ticks but memory.
template <Number R>
class SubStepChooser {
public:
    /// Fills in `islands.efforts`, and notes in the bodies' states what the next tick has to know of them.
    void choose(const Problem<R>& problem, Islands& islands);

private:
    struct Survey {
        std::uint32_t bodies = 0;
        /// Of its last tick, and how many more ticks that is kept for.
        int lastLevel = 0, hold = 0;
        /// What its constraints ask for and can afford, and what it gets at any price.
        int wanted = 0, affordable = 0, floor = 0;
        /// Whether a joint fixes it to something that is not dynamic.
        bool anchored = false;
        /// The sum of its bodies' speeds, and whether that is little.
        R speeds;
        bool calm = false;
    };
    /// What the rules read of a body, packed so that the loop over contacts stays in the cache.
    struct Extent {
        R mass, thickness;
    };

    void surveyBodies(const Problem<R>& problem, const Islands& islands);
    void weighLoad(const Problem<R>& problem, const ActiveContact<R>& contact, Survey& survey) const;
    /// Returns whether a heavy body strikes a light one there in this tick.
    bool weighBlow(const Problem<R>& problem, const ActiveContact<R>& contact, Survey& survey) const;
    void weighJoint(const Problem<R>& problem, const ActiveJoint<R>& joint, Survey& survey) const;

    std::vector<Survey> surveys_;
    std::vector<Extent> extents_;
    /// Quarter ticks in a second.
    int baseRate_ = 0;
};

}  // namespace samestep::solver
