// To the solver a kinematic body is a wall that nothing stops. So a character shows it only the velocity that a body of
// its own mass would be left with: it gives way as far as momentum demands, and never advances on what resists.
// Its push and its weight reach other bodies as plain forces.
#include "core/src/capabilities/values.hpp"
#include "core/src/character/characters.hpp"
#include "core/src/character/ground.hpp"
#include "core/src/commands/commands.hpp"
#include "core/src/step/step.hpp"
#include "solver/src/dynamics/manifold.hpp"

namespace samestep::core {
namespace {

using solver::limited;
using solver::unit;

/// The coefficient of friction of its feet, when it is shoved.
constexpr double soleFriction = 0.8;
/// m/s². A force says little of how fast its source wants to go, so the character picks up speed no faster than this.
constexpr int quickestYield = 30;
/// m/s². The solver's contacts are as stiff as their bodies are heavy: more load would sink a pebble in the floor.
constexpr int heaviestLoad = 300;

template <Number R>
Leaner<R> leanerOf(const Simulation<R>& sim, std::uint32_t index) {
    const State<R>& state = sim.state;
    const Touch<R>& touch = sim.touches[index];
    const solver::Manifold<R>& manifold = state.manifolds[touch.manifold];
    const solver::Dynamics<R>& dynamics = state.dynamics[touch.bodyA];
    // A blow is spent in one sub-step. A steady force is in the last and in the mean alike.
    const solver::Impulses<R>& all = state.impulses[touch.manifold];
    solver::Impulses<R> last = all;
    last.mean = 0;
    for (const Word<R> word : last.normal) last.mean += word / 4;
    const R impulse = min(min(normalImpulse(manifold, last, dynamics.mass), limits::force / 4) * 4,
                          normalImpulse(manifold, all, dynamics.mass));
    return {characterOf(state, touch.bodyB),
            index,
            touch.bodyA,
            fromWords(manifold.normal, 30),
            timesPowerOfTwo(fromWords(manifold.centerA, 24), dynamics.lengthExponent),
            max(fromWord(manifold.deepest, 24) + fromWord(touch.parting, 24), 0),
            wideProduct(impulse, R(state.globals().tickRate)) / R(1)};
}

/// Lists them by character. What is underfoot is taken from the solver: it carries the character and feels its weight.
template <Number R>
void findLeaners(Simulation<R>& sim) {
    std::vector<Leaner<R>>& leaners = sim.characterScratch.leaners;
    leaners.clear();
    bool anyUnderfoot = false;
    for (std::uint32_t i = 0; i < sim.touches.size(); ++i) {
        Touch<R>& touch = sim.touches[i];
        if (sim.caches.bodies[touch.bodyB].motion != Motion::Kinematic || !isCharacter(sim.state, touch.bodyB))
            continue;
        const Leaner<R> leaner = leanerOf(sim, i);
        if (leaner.normal.y < sim.state.characters[leaner.character].leastNormalY) {
            leaners.push_back(leaner);
            continue;
        }
        sim.state.impulses.write(touch.manifold) = {};
        touch.manifold = none;
        anyUnderfoot = true;
    }
    if (anyUnderfoot) std::erase_if(sim.touches, [](const Touch<R>& touch) { return touch.manifold == none; });
    std::sort(leaners.begin(), leaners.end(), [](const Leaner<R>& a, const Leaner<R>& b) {
        return std::pair(a.character, a.touch) < std::pair(b.character, b.touch);
    });
}

template <Number R>
class Brace {
public:
    Brace(Simulation<R>& sim, CharacterRecord<R>& character, std::span<const Leaner<R>> leaners)
        : sim_(sim),
          state_(sim.state),
          character_(character),
          leaners_(leaners),
          tickRate_(state_.globals().tickRate),
          mass_(min(state_.dynamics[character.body].mass, characterLimits::mass)),
          grounded_(standsOnBody(state_, character)) {
        const R weight = abs(gravityOn(sim, character.body).y);
        if (grounded_) grip_ = max(weight * R(soleFriction), character.maxPushForce / mass_);
    }

    void run() {
        const Vec3<R> feet = state_.transformOf(character_.body).position;
        if (grounded_) character_.anchor = inverse(state_.transformOf(character_.ground)) * feet;
        if (grounded_ && state_.bodies[character_.ground].motion == Motion::Dynamic) weighOnGround();

        Vec3<R> own = state_.kinetics[character_.body].velocity - character_.groundVelocity - character_.coasting;
        const Vec3<R> braking = limited(level(character_.coasting), grip_ / tickRate_);
        character_.coasting -= braking;
        spareGrip_ = max(grip_ / tickRate_ - length(braking), 0);
        if (leaners_.empty()) return;
        for (const Leaner<R>& leaner : leaners_) {
            if (dot(own, leaner.normal) < 0) own = {};
        }
        for (const Leaner<R>& leaner : leaners_) giveWay(leaner, character_.groundVelocity + own);
        if (character_.coasting != Vec3<R>{}) stopAtWhatResists(feet);
        push();

        solver::Kinetics<R>& now = state_.kinetics.write(character_.body);
        now.velocity = limited(character_.groundVelocity + character_.coasting + own, limits::speed);
        if (now.velocity == Vec3<R>{}) return;
        now.flags |= Awake;
        sim_.caches.bodyMoved(character_.body);
    }

private:
    Vec3<R> velocityOf(const Leaner<R>& leaner) const {
        return pointVelocity(state_, leaner.body, state_.kinetics[leaner.body].position + leaner.arm);
    }

    /// Weight is no reason for the ground to stay awake.
    void weighOnGround() {
        const solver::Kinetics<R> before = state_.kinetics[character_.ground];
        if ((before.flags & Awake) == 0) return;
        const R share = shareOfGround(state_, character_);
        const R load = character_.load + max(character_.coasting.y, 0) * tickRate_ * share;
        const R bearable = heaviestLoad * min(share / (1 - share), R(characterLimits::load) / heaviestLoad);
        addForce(sim_, character_.ground, {0, -mass_ * min(load, bearable), 0},
                 character_.groundPoint - before.position);
        solver::Kinetics<R>& now = state_.kinetics.write(character_.ground);
        now.restTicks = before.restTicks;
        now.flags = before.flags | Loaded;
    }

    void giveWay(const Leaner<R>& leaner, const Vec3<R>& otherVelocity) {
        const R mass = effectiveMass(state_, leaner.body, leaner.arm, leaner.normal);
        // If they meet in this tick at all, the solver ends it with both at the character's velocity.
        R closing = dot(velocityOf(leaner) - otherVelocity - character_.coasting, leaner.normal);
        if (closing < leaner.gap * tickRate_) closing = 0;
        const Vec3<R> direction = grounded_ ? level(leaner.normal) : leaner.normal;
        const R excess = max(leaner.force * length(direction) - grip_ * mass_, 0);
        const R share = mass / (mass + mass_);
        const R change = max(closing * share - spareGrip_ * (1 - share), 0) +
                         min(excess / (mass + mass_), quickestYield) / tickRate_;
        character_.coasting = limited(character_.coasting + direction * change, limits::speed);
    }

    /// With its back to a wall it cannot give way, and stops whatever comes.
    void stopAtWhatResists(const Vec3<R>& feet) {
        Planes<R> planes;
        const auto add = [&](const Vec3<R>& normal) { planes.add(grounded_ ? unit(level(normal)) : normal); };
        Surroundings<R> around(sim_, character_.body, sim_.characterScratch);
        for (const Nearby<R>& other : around.touching(feet)) {
            if (around.motionOf(other.collider) != Motion::Dynamic && other.normal.y < character_.leastNormalY)
                add(other.normal);
        }
        for (const Leaner<R>& leaner : leaners_) {
            if (state_.dynamics[leaner.body].mass >= mass_ || leaner.force > mass_ * quickestYield) add(leaner.normal);
        }
        character_.coasting = planes.allowed(character_.coasting);
    }

    /// Brings what is in its way up to its own pace, as far as its strength goes. It pushes at the height of the centre
    /// of mass, as one does who wants a crate to slide and not to tip.
    void push() {
        const Vec3<R> wish = level(character_.walk + character_.displacement * tickRate_);
        R strength = character_.maxPushForce;
        for (const Leaner<R>& leaner : leaners_) {
            const Vec3<R> direction = -unit(level(leaner.normal)), arm = level(leaner.arm);
            const bool standsOnIt = grounded_ && leaner.body == character_.ground;
            if (standsOnIt || dot(wish, direction) <= 0 || leaner.normal.y < R(-0.9)) continue;
            const Vec3<R> velocity = pointVelocity(state_, leaner.body, state_.kinetics[leaner.body].position + arm);
            const R lag = dot(wish + character_.groundVelocity - velocity, direction);
            const R needed = wideProduct(effectiveMass(state_, leaner.body, arm, direction), lag * tickRate_) / R(1);
            const auto shares = std::count_if(leaners_.begin(), leaners_.end(),
                                              [&](const Leaner<R>& other) { return other.body == leaner.body; });
            const R force = min(needed / R(shares), strength);
            if (force <= 0) continue;
            addForce(sim_, leaner.body, direction * force, arm);
            strength -= force;
        }
    }

    Simulation<R>& sim_;
    State<R>& state_;
    CharacterRecord<R>& character_;
    std::span<const Leaner<R>> leaners_;
    R tickRate_, mass_;
    /// m/s²: how hard its feet hold it.
    R grip_;
    /// m/s: how much more they could have slowed it in this tick.
    R spareGrip_;
    bool grounded_;
};

}  // namespace

template <Number R>
void braceCharacters(Simulation<R>& sim) {
    State<R>& state = sim.state;
    if (state.characters.size() == 0) return;
    const PhaseScope phase(sim.profiler, Phase::Characters);
    findLeaners(sim);
    std::span<const Leaner<R>> rest = sim.characterScratch.leaners;
    for (std::uint32_t i = 0; i < state.characters.size(); ++i) {
        std::size_t count = 0;
        while (count < rest.size() && rest[count].character == i) ++count;
        const CharacterRecord<R>& character = state.characters[i];
        const bool undisturbed = state.kinetics[character.body].restTicks != 0 && count == 0 &&
                                 standsOnBody(state, character) &&
                                 (state.kinetics[character.ground].flags & Awake) == 0;
        if (sim.caches.bodies[character.body].present && !undisturbed) {
            state.kinetics.write(character.body).restTicks = 0;
            Brace<R>(sim, state.characters.write(i), rest.first(count)).run();
        }
        rest = rest.subspan(count);
    }
}

template void braceCharacters(Simulation<Fixed>&);
template void braceCharacters(Simulation<Float>&);

}  // namespace samestep::core
