// To the solver a kinematic body is a wall that nothing stops. So a character shows it only the velocity that a body of
// its own mass would be left with: it gives way as far as momentum demands, and never advances on what resists.
// Its push and its weight reach other bodies as plain forces.
#include "core/src/bodies/forces.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/features/characters/characters.hpp"
#include "core/src/features/characters/ground.hpp"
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
BodyContact<R> contactOf(const Characters<R>& characters, std::uint32_t index) {
    const Simulation<R>& sim = characters.sim;
    const State<R>& state = sim.state;
    const ActiveManifold<R>& active = sim.activeManifolds[index];
    const solver::Manifold<R>& manifold = sim.manifolds[active.manifold];
    const solver::MassProperties<R>& massProperties = state.massProperties[active.bodyA];
    // A blow is spent in one sub-step. A steady force is in the last and in the mean alike.
    const solver::Impulses<R>& all = sim.impulses[active.manifold];
    solver::Impulses<R> last = all;
    last.mean = 0;
    for (const Word<R> word : last.normal) last.mean += word / 4;
    const R impulse = min(min(normalImpulse(manifold, last, massProperties.mass), limits::force / 4) * 4,
                          normalImpulse(manifold, all, massProperties.mass));
    const std::uint32_t character = characterOf(characters, active.bodyB);
    return {character,
            index,
            active.bodyA,
            CharacterFrame<R>(characters.records[character].frame).toOwn(fromWords(manifold.normal, 30)),
            timesPowerOfTwo(fromWords(manifold.centerA, 24), massProperties.lengthExponent),
            max(fromWord(manifold.deepest, 24) + fromWord(active.separationChange, 24), 0),
            wideProduct(impulse, R(state.globals().tickRate)) / R(1)};
}

/// Lists them by character. What is underfoot is taken from the solver: it carries the character and feels its weight.
template <Number R>
void findBodyContacts(Characters<R>& characters) {
    Simulation<R>& sim = characters.sim;
    std::vector<BodyContact<R>>& contacts = characters.scratch.contacts;
    contacts.clear();
    bool anyUnderfoot = false;
    for (std::uint32_t i = 0; i < sim.activeManifolds.size(); ++i) {
        ActiveManifold<R>& active = sim.activeManifolds[i];
        if (sim.caches.bodies[active.bodyB].motion != Motion::Kinematic || !isCharacter(sim.state, active.bodyB))
            continue;
        const BodyContact<R> contact = contactOf(characters, i);
        if (contact.normal.y < characters.records[contact.character].leastNormalY) {
            contacts.push_back(contact);
            continue;
        }
        sim.impulses.write(active.manifold) = {};
        active.manifold = none;
        anyUnderfoot = true;
    }
    if (anyUnderfoot)
        std::erase_if(sim.activeManifolds, [](const ActiveManifold<R>& active) { return active.manifold == none; });
    std::sort(contacts.begin(), contacts.end(), [](const BodyContact<R>& a, const BodyContact<R>& b) {
        return std::pair(a.character, a.active) < std::pair(b.character, b.active);
    });
}

template <Number R>
class Brace {
public:
    Brace(Characters<R>& characters, CharacterRecord<R>& character, std::span<const BodyContact<R>> contacts)
        : sim_(characters.sim),
          state_(sim_.state),
          scratch_(characters.scratch),
          character_(character),
          contacts_(contacts),
          tickRate_(state_.globals().tickRate),
          mass_(min(state_.massProperties[character.body].mass, characterLimits::mass)),
          grounded_(standsOnBody(state_, character)),
          frame_(character.frame, state_.transformOf(character.body).position) {
        const R weight = abs(frame_.toOwn(gravityOn(sim_, character.body)).y);
        if (grounded_) grip_ = max(weight * R(soleFriction), character.maxPushForce / mass_);
    }

    void run() {
        const Vec3<R> feet = state_.transformOf(character_.body).position;
        if (grounded_) character_.anchor = inverse(state_.transformOf(character_.ground)) * feet;
        if (grounded_ && state_.bodies[character_.ground].motion == Motion::Dynamic) weighOnGround();

        Vec3<R> own =
            frame_.toOwn(state_.bodyStates[character_.body].velocity) - character_.groundVelocity - character_.coasting;
        const Vec3<R> braking = limited(level(character_.coasting), grip_ / tickRate_);
        character_.coasting -= braking;
        spareGrip_ = max(grip_ / tickRate_ - length(braking), 0);
        if (contacts_.empty()) return;
        for (const BodyContact<R>& contact : contacts_) {
            if (dot(own, contact.normal) < 0) own = {};
        }
        for (const BodyContact<R>& contact : contacts_) giveWay(contact, character_.groundVelocity + own);
        if (character_.coasting != Vec3<R>{}) stopAtWhatResists(frame_.pointToOwn(feet));
        push();

        solver::BodyState<R>& now = state_.bodyStates.write(character_.body);
        now.velocity = limited(frame_.toWorld(character_.groundVelocity + character_.coasting + own), limits::speed);
        if (now.velocity == Vec3<R>{}) return;
        now.flags |= Awake;
        sim_.caches.bodyMoved(character_.body);
    }

private:
    Vec3<R> velocityOf(const BodyContact<R>& contact) const {
        return frame_.toOwn(
            pointVelocity(state_, contact.body, state_.bodyStates[contact.body].position + contact.arm));
    }

    /// Weight is no reason for the ground to stay awake.
    void weighOnGround() {
        const solver::BodyState<R> before = state_.bodyStates[character_.ground];
        if ((before.flags & Awake) == 0) return;
        const R share = shareOfGround(state_, character_);
        const R load = character_.load + max(character_.coasting.y, 0) * tickRate_ * share;
        const R bearable = heaviestLoad * min(share / (1 - share), R(characterLimits::load) / heaviestLoad);
        addForce(sim_, character_.ground, frame_.toWorld({0, -mass_ * min(load, bearable), 0}),
                 character_.groundPoint - before.position);
        solver::BodyState<R>& now = state_.bodyStates.write(character_.ground);
        now.restTicks = before.restTicks;
        now.flags = before.flags | Loaded;
    }

    void giveWay(const BodyContact<R>& contact, const Vec3<R>& otherVelocity) {
        const R mass = effectiveMass(state_, contact.body, contact.arm, frame_.toWorld(contact.normal));
        // If they meet in this tick at all, the solver ends it with both at the character's velocity.
        R closing = dot(velocityOf(contact) - otherVelocity - character_.coasting, contact.normal);
        if (closing < contact.gap * tickRate_) closing = 0;
        const Vec3<R> direction = grounded_ ? level(contact.normal) : contact.normal;
        const R excess = max(contact.force * length(direction) - grip_ * mass_, 0);
        const R share = mass / (mass + mass_);
        const R change = max(closing * share - spareGrip_ * (1 - share), 0) +
                         min(excess / (mass + mass_), quickestYield) / tickRate_;
        character_.coasting = limited(character_.coasting + direction * change, limits::speed);
    }

    /// With its back to a wall it cannot give way, and stops whatever comes.
    void stopAtWhatResists(const Vec3<R>& feet) {
        Planes<R> planes;
        const auto add = [&](const Vec3<R>& normal) { planes.add(grounded_ ? unit(level(normal)) : normal); };
        Surroundings<R> around(sim_, character_, scratch_);
        for (const Nearby<R>& other : around.touching(feet)) {
            if (around.motionOf(other.collider) != Motion::Dynamic && other.normal.y < character_.leastNormalY)
                add(other.normal);
        }
        for (const BodyContact<R>& contact : contacts_) {
            if (state_.massProperties[contact.body].mass >= mass_ || contact.force > mass_ * quickestYield)
                add(contact.normal);
        }
        character_.coasting = planes.allowed(character_.coasting);
    }

    /// Brings what is in its way up to its own pace, as far as its strength goes. It pushes at the height of the centre
    /// of mass, so that a crate slides and does not tip.
    void push() {
        const Vec3<R> wish = level(character_.walk + character_.displacement * tickRate_);
        R strength = character_.maxPushForce;
        for (const BodyContact<R>& contact : contacts_) {
            const Vec3<R> direction = -unit(level(contact.normal)),
                          arm = frame_.toWorld(level(frame_.toOwn(contact.arm)));
            const bool standsOnIt = grounded_ && contact.body == character_.ground;
            if (standsOnIt || dot(wish, direction) <= 0 || contact.normal.y < R(-0.9)) continue;
            const Vec3<R> velocity =
                pointVelocity(state_, contact.body, state_.bodyStates[contact.body].position + arm);
            const R lag = dot(wish + character_.groundVelocity - frame_.toOwn(velocity), direction);
            const R needed =
                wideProduct(effectiveMass(state_, contact.body, arm, frame_.toWorld(direction)), lag * tickRate_) /
                R(1);
            const auto shares = std::count_if(contacts_.begin(), contacts_.end(),
                                              [&](const BodyContact<R>& other) { return other.body == contact.body; });
            const R force = min(needed / R(shares), strength);
            if (force <= 0) continue;
            addForce(sim_, contact.body, frame_.toWorld(direction * force), arm);
            strength -= force;
        }
    }

    Simulation<R>& sim_;
    State<R>& state_;
    CharacterScratch<R>& scratch_;
    CharacterRecord<R>& character_;
    std::span<const BodyContact<R>> contacts_;
    R tickRate_, mass_;
    /// m/s²: how hard its feet hold it.
    R grip_;
    /// m/s: how much more they could have slowed it in this tick.
    R spareGrip_;
    bool grounded_;
    CharacterFrame<R> frame_;
};

}  // namespace

template <Number R>
void braceCharacters(Characters<R>& characters) {
    Simulation<R>& sim = characters.sim;
    State<R>& state = sim.state;
    if (characters.records.size() == 0) return;
    const PhaseScope phase(sim.profiler, Phase::Characters);
    findBodyContacts(characters);
    std::span<const BodyContact<R>> rest = characters.scratch.contacts;
    for (std::uint32_t i = 0; i < characters.records.size(); ++i) {
        std::size_t count = 0;
        while (count < rest.size() && rest[count].character == i) ++count;
        const CharacterRecord<R>& character = characters.records[i];
        const bool undisturbed = state.bodyStates[character.body].restTicks != 0 && count == 0 &&
                                 standsOnBody(state, character) &&
                                 (state.bodyStates[character.ground].flags & Awake) == 0;
        if (sim.caches.bodies[character.body].present && !undisturbed) {
            state.bodyStates.write(character.body).restTicks = 0;
            Brace<R>(characters, characters.records.write(i), rest.first(count)).run();
        }
        rest = rest.subspan(count);
    }
}

template void braceCharacters(Characters<Fixed>&);
template void braceCharacters(Characters<Float>&);

}  // namespace samestep::core
