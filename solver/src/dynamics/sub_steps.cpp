// Constraints are springs whose frequency follows the sub-step rate, so each level leaves a quarter of the give.
#include "solver/src/dynamics/sub_steps.hpp"

#include "solver/src/dynamics/inertia.hpp"

namespace samestep::solver {
namespace {

/// Sub-steps in a second that every island gets, so that a slow tick rate costs no stiffness.
constexpr int leastRate = 200;
/// An island's weight times two to the power of its level stays within this, unless the game sets a floor.
constexpr std::uint32_t workBudget = 1 << 14;
/// m/s, as a mean. A faster island is not about to sleep, so for its contacts it gets this many levels less of that.
constexpr double calmSpeed = 0.3;
constexpr int unrestLevels = 4;
/// A heavier island takes blows as it takes loads.
constexpr std::uint32_t absorbingWeight = 512;

/// Of the thickness of the thinner body.
constexpr double contactGive = 0.02;
/// A stack of n bodies buckles unless each gives by less than about this much of its thickness, over n².
constexpr double bucklingGive = 0.6;
/// Of the reach of the smaller body, and in radians.
constexpr double jointGive = 0.005, jointBend = 0.015;
/// A joint's give shows as sag if its island hangs from something. If not, more goes unseen, and far more between
/// bodies of like mass that are being flung about.
constexpr int looseJoints = 2, flailingJoints = 32;
/// Seconds. A contact may give by as much more as its surfaces move past each other in this time.
constexpr double unseenTime = 0.05;
/// A lever makes a joint give more than its load alone would say, by up to about this factor.
constexpr int longestLeverage = 32;
/// Tolerances loosen with the number of bodies past this: nobody sees one contact in a heap.
constexpr std::uint32_t fewBodies = 64;

/// Ratios of masses: from the first a blow rebounds, and from the second a load is more than the solver finds in time.
constexpr int reboundRatio = 3, crushingRatio = 16;
/// m/s.
constexpr double blowApproach = 0.5;

/// Where `BodyState::flags` has the last level, and for how many more ticks it is kept.
constexpr int levelShift = 16, holdShift = 24;
constexpr std::uint32_t callersFlags = 0xffff;

/// The least level at which `value` is within `limit`, if each level divides it by two to the power of `order`.
template <Number R>
int levelFor(R value, Same<R> limit, int order) {
    int level = 0;
    while (level < maxLevel && timesPowerOfTwo(value, -order * level) > limit) ++level;
    return level;
}

/// The same for give, but `lastLevel` is left only with room to spare. Going to and fro would rock the bodies.
template <Number R>
int settledLevel(R give, Same<R> limit, int lastLevel) {
    return std::max(levelFor(give, limit, 2), std::min(levelFor(give, half(limit), 2), lastLevel));
}

/// How many times as much a heap of this many bodies may give.
template <Number R>
R loosenessOf(std::uint32_t bodies, std::uint32_t most = 8) {
    return bodies <= fewBodies ? 1 : R(std::min(bodies, most * fewBodies)) * R(1.0 / fewBodies);
}

/// A joint that became stiffer while it was stretched would let fly like a catapult. So what a rise in level adds to
/// its pull is excused as slack, and that is taken in slowly.
template <Number R>
void updateSlack(JointImpulses<R>& impulses, int level, int lastLevel, int tickRate) {
    constexpr int takenPerSecond = 3;
    const auto update = [&](Word<R>& slack, Word<R> error) {
        const R given = clamp(fromWord(error, 24), 0, 16), kept = clamp(fromWord(slack, 24), 0, 16);
        const R excused = given - timesPowerOfTwo(given, 2 * std::min(lastLevel - level, 0));
        const R left = kept + excused - kept * takenPerSecond / tickRate;
        slack = toWord(level > 0 && left > R(0.00001) ? left : 0, 24);
    };
    update(impulses.linearSlack, impulses.linearError);
    update(impulses.angularSlack, impulses.angularError);
}

/// Roughly how fast the two surfaces move past each other.
template <Number R>
R speedAt(const Problem<R>& problem, const ActiveContact<R>& contact) {
    const auto velocityOf = [&](std::uint32_t body, const Triple<R>& arm) {
        const ActiveBody<R>& active = problem.bodies[body];
        return active.bodyState->velocity +
               cross(active.bodyState->angularVelocity,
                     timesPowerOfTwo(fromWords(arm, 24), active.massProperties->lengthExponent));
    };
    const Vec3<R> other = contact.b != none       ? velocityOf(contact.b, contact.manifold->centerB)
                          : contact.drive != none ? problem.drives[contact.drive].velocity
                                                  : Vec3<R>{};
    return maxComponent(abs(velocityOf(contact.a, contact.manifold->centerA) - other));
}

/// (2 pi / 8)² and (2 pi / 5)²: the squares of the angular frequencies, in units of the sub-step rate.
constexpr double contactStiffness = 0.617, jointStiffness = 1.579;

}  // namespace

template <Number R>
void SubStepChooser<R>::surveyBodies(const Problem<R>& problem, const Islands& islands) {
    surveys_.assign(islands.count(), {});

    extents_.resize(problem.bodies.size());
    for (std::uint32_t body = 0; body < problem.bodies.size(); ++body) {
        const BodyState<R>& now = *problem.bodies[body].bodyState;
        const MassProperties<R>& massProperties = *problem.bodies[body].massProperties;
        extents_[body] = {massProperties.mass, massProperties.innerRadius + massProperties.innerRadius};
        Survey& survey = surveys_[islands.islandOf(body)];
        ++survey.bodies;
        survey.speeds += maxComponent(abs(now.velocity));
        if (now.flags > callersFlags) {
            survey.lastLevel = std::max(survey.lastLevel, static_cast<int>(now.flags >> levelShift & maxLevel));
            survey.hold = std::max(survey.hold, static_cast<int>(now.flags >> holdShift));
        }
        // A sub-step should turn a body by no more than a radian.
        const R spin = maxComponent(abs(now.angularVelocity));
        if (spin > baseRate_) survey.floor = std::max(survey.floor, levelFor(spin, baseRate_, 1));
    }
    for (const LevelFloor& floor : problem.floors) {
        Survey& survey = surveys_[islands.islandOf(floor.body)];
        survey.floor = std::max(survey.floor, floor.level);
    }
    for (const ActiveJoint<R>& joint : problem.joints) {
        if (joint.a == none || joint.b == none) surveys_[islands.islandOf(std::min(joint.a, joint.b))].anchored = true;
    }
    for (std::uint32_t island = 0; island < islands.count(); ++island) {
        const std::uint32_t weight = islands.weightOfIsland(island);
        surveys_[island].calm = surveys_[island].speeds < R(calmSpeed) * surveys_[island].bodies;
        if (islands.efforts[island].isKnown) continue;
        surveys_[island].affordable = std::max(static_cast<int>(std::bit_width(workBudget / weight)) - 1, 0);
    }
}

template <Number R>
void SubStepChooser<R>::weighLoad(const Problem<R>& problem, const ActiveContact<R>& contact, Survey& survey) const {
    const R thickness =
        min(extents_[contact.a].thickness, extents_[contact.b != none ? contact.b : contact.a].thickness);
    const R overlap = -fromWord(contact.separation, 24);
    // A blow has large impulses too. Only a load presses bodies into each other, so overlap has to confirm a rise.
    if (survey.lastLevel <= survey.wanted && overlap <= timesPowerOfTwo(thickness, -11)) return;
    const Impulses<R>& impulses = *contact.impulses;
    // A load is in the mean and in the last sub-step alike.
    R last = 0;
    for (const Word<R> word : impulses.normal) last += fromWord(word, 24);
    const R load = timesPowerOfTwo(min(last, fromWord(impulses.mean, 24)), impulses.blockExponent);
    // Against what cannot yield a contact is four times as stiff.
    const R give = timesPowerOfTwo(load, contact.b == none ? -2 : 0) / (R(contactStiffness) * baseRate_);
    // It shows less on what is round or moving.
    R tolerance =
        R(contactGive) * loosenessOf<R>(survey.bodies) * ((contact.count > 2 ? 1 : 2) * (survey.calm ? 1 : 2));
    if (contact.b != none && contact.count > 2 && survey.bodies > 2) {
        // Each body borne adds its weight to both sides of the contact.
        const R weight = max(maxComponent(abs(problem.settings.gravity)), 1) * 2 / baseRate_;
        const R crowd = R(std::clamp(survey.bodies, fewBodies, 64 * fewBodies)) * R(1.0 / fewBodies);
        const R height = min(load / weight, std::min(survey.bodies, 64 * fewBodies)) / crowd;
        if (height > 1) tolerance = min(tolerance, R(bucklingGive) / (height * height));
    }
    if (settledLevel(give, tolerance * thickness, survey.lastLevel) <= survey.wanted) return;
    // Between bodies that tumble past each other, give neither shows nor lasts.
    const R limit = tolerance * thickness + speedAt(problem, contact) * R(unseenTime);
    const int level = std::min(settledLevel(give, limit, survey.lastLevel),
                               survey.calm ? maxLevel : std::max(survey.affordable - unrestLevels, 0));
    survey.wanted = std::max(survey.wanted, std::min(level, survey.lastLevel + (overlap > half(limit) ? 1 : 0)));
}

template <Number R>
bool SubStepChooser<R>::weighBlow(const Problem<R>& problem, const ActiveContact<R>& contact, Survey& survey) const {
    const Extent &a = extents_[contact.a], &b = extents_[contact.b];
    const R light = min(a.mass, b.mass), heavy = max(a.mass, b.mass);
    if (heavy < min(light, 500'000'000) * reboundRatio) return false;
    const Vec3<R> normal = fromWords(contact.manifold->normal, 30);
    const R approach =
        dot(problem.bodies[contact.a].bodyState->velocity - problem.bodies[contact.b].bodyState->velocity, normal);
    const R thickness = min(a.thickness, b.thickness), ratio = min(heavy / light, 1'000'000);
    const R reach = max(approach, 0) / problem.settings.tickRate + R(0.002);
    if (fromWord(contact.separation, 24) > reach) return false;
    if (ratio >= crushingRatio) {
        const R downward = dot(problem.settings.gravity, a.mass > b.mass ? normal : -normal);
        const R give = ratio * downward / (R(contactStiffness) * baseRate_ * baseRate_);
        const R limit = R(contactGive) * loosenessOf<R>(survey.bodies) * thickness;
        // The light body passes on its share of the blow in each sub-step, while the heavy one sinks in.
        const R depth = approach * sqrt(ratio) / baseRate_;
        // What lies under the light body gives too.
        survey.wanted = std::max({survey.wanted, levelFor(give, half(limit), 2), levelFor(depth, limit * 4, 1)});
    }
    return approach > R(blowApproach);
}

template <Number R>
void SubStepChooser<R>::weighJoint(const Problem<R>& problem, const ActiveJoint<R>& joint, Survey& survey) const {
    const std::uint32_t first = std::min(joint.a, joint.b), last = std::max(joint.a, joint.b);
    const MassProperties<R>& a = *problem.bodies[first].massProperties;
    const MassProperties<R>& b = last != none ? *problem.bodies[last].massProperties : a;
    const int spread = std::abs(floorLog2(a.mass) - floorLog2(b.mass));
    const R looseness = loosenessOf<R>(survey.bodies, 16) * (survey.anchored             ? 1
                                                             : spread > 2 || survey.calm ? looseJoints
                                                                                         : flailingJoints);
    const JointImpulses<R>& impulses = *joint.impulses;
    const auto spanOf = [&](std::uint32_t body, const Vec3<R>& anchor) {
        if (body == none) return R::max();
        const MassProperties<R>& own = *problem.bodies[body].massProperties;
        return max(own.reach, maxComponent(abs(anchor - own.center)));
    };
    const R reach = min(spanOf(joint.a, joint.spec->anchorA), spanOf(joint.b, joint.spec->anchorB));
    // Both as a share of what is tolerated.
    const R error = max(clamp(fromWord(impulses.linearError, 24), 0, 16) / (reach * R(jointGive)),
                        clamp(fromWord(impulses.angularError, 24), 0, 16) * R(1 / jointBend));
    int level = settledLevel(error, timesPowerOfTwo(looseness, -2 * survey.lastLevel), survey.lastLevel);
    if (level > survey.lastLevel) {
        // An error that no load explains, as after a teleport, closes just as fast without more sub-steps.
        const R largest = maxComponent(max(abs(fromWords(impulses.linear, 24)), abs(fromWords(impulses.angular, 24))));
        const R give = timesPowerOfTwo(largest, impulses.blockExponent) / (R(jointStiffness) * baseRate_);
        level =
            std::clamp(levelFor(give, reach * R(jointGive / longestLeverage) * looseness, 2), survey.lastLevel, level);
    }
    survey.wanted = std::max(survey.wanted, level);
    // Errors tell of a jerk only when it is over, so very unlike bodies get a start.
    survey.wanted = std::max(survey.wanted, std::min((spread - 4) / 2, 2));
}

template <Number R>
void SubStepChooser<R>::choose(const Problem<R>& problem, Islands& islands) {
    const int tickRate = problem.settings.tickRate;
    baseRate_ = tickRate * fewestSubSteps;
    surveyBodies(problem, islands);
    for (const ActiveContact<R>& contact : problem.contacts) {
        const std::uint32_t island = islands.islandOf(contact.a);
        Survey& survey = surveys_[island];
        if (survey.affordable == 0) continue;
        if (survey.calm || survey.affordable > unrestLevels) weighLoad(problem, contact, survey);
        if (contact.b != none && weighBlow(problem, contact, survey))
            islands.efforts[island].absorbsBlows = islands.weightOfIsland(island) <= absorbingWeight;
    }
    for (const ActiveJoint<R>& joint : problem.joints) {
        Survey& survey = surveys_[islands.islandOf(std::min(joint.a, joint.b))];
        if (survey.affordable > 0) weighJoint(problem, joint, survey);
    }

    const int lowest = levelFor(R(leastRate), baseRate_, 1);
    int highest = problem.settings.highestLevel;
    while (baseRate_ << highest > maxSubStepRate) --highest;
    for (std::uint32_t island = 0; island < islands.count(); ++island) {
        Survey& survey = surveys_[island];
        // A level rises at once. It falls by one in each eighth of a second or, for what hangs and may swing, each
        // second.
        const int kept = std::min(survey.hold > 0 ? survey.lastLevel : survey.lastLevel - 1,
                                  survey.calm || survey.anchored ? maxLevel : survey.affordable - unrestLevels);
        const int level = std::max({std::min(std::max(survey.wanted, kept), survey.affordable), survey.floor, lowest});
        const bool renewed = survey.wanted >= survey.lastLevel || survey.hold == 0;
        survey.hold = level == lowest ? 0
                      : renewed       ? (survey.anchored ? std::min(tickRate, 255) : tickRate / 8)
                                      : survey.hold - 1;
        islands.efforts[island].level = static_cast<std::uint8_t>(std::min(level, highest));
    }
    for (const ActiveJoint<R>& joint : problem.joints) {
        const std::uint32_t island = islands.islandOf(std::min(joint.a, joint.b));
        const int level = islands.efforts[island].level, lastLevel = surveys_[island].lastLevel;
        if (level > 0 || lastLevel > 0) updateSlack(*joint.impulses, level, lastLevel, tickRate);
    }
    for (std::uint32_t body = 0; body < problem.bodies.size(); ++body) {
        const std::uint32_t island = islands.islandOf(body);
        std::uint32_t& flags = problem.bodies[body].bodyState->flags;
        flags = (flags & callersFlags) | std::uint32_t{islands.efforts[island].level} << levelShift |
                static_cast<std::uint32_t>(surveys_[island].hold) << holdShift;
    }
}

template class SubStepChooser<Fixed>;
template class SubStepChooser<Float>;

}  // namespace samestep::solver
