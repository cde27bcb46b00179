#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/bodies/walk.hpp"
#include "core/src/features/characters/characters.hpp"
#include "core/src/features/characters/ground.hpp"

namespace samestep::core {
namespace {

using solver::limited;

/// A checksum of the colliders around a body, or nothing if one of them is moving.
template <Number R>
std::optional<std::uint32_t> stillNeighbours(const Simulation<R>& sim, std::uint32_t body) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    std::uint32_t sum = 0;
    bool still = true;
    forEachColliderIn(proxies, proxies[sim.caches.bodies[body].firstCollider].tight, [&](std::uint32_t collider) {
        if (proxies[collider].isTrigger) return;
        sum += proxies[collider].serial + 1;
        still &= !proxies[collider].awake;
    });
    return still ? std::optional(sum) : std::nullopt;
}

template <Number R>
void putAt(Simulation<R>& sim, std::uint32_t body, const Vec3<R>& feet) {
    constexpr R edge = limits::position;
    const Vec3<R> shift =
        min(max(feet, {-edge, -edge, -edge}), {edge, edge, edge}) - sim.state.transformOf(body).position;
    if (shift == Vec3<R>{}) return;
    // What has fallen asleep on it would be left hanging.
    if ((sim.state.bodyStates[body].flags & Awake) == 0) wakeNeighbours(sim, body);
    solver::BodyState<R>& now = sim.state.bodyStates.write(body);
    now.position += shift;
    now.flags |= Awake;
    sim.caches.bodyMoved(body);
    sim.caches.placeBodies();
}

/// Takes a character along with its ground, and returns how far. Other characters are no obstacle: they may be about
/// to be carried too.
template <Number R>
Vec3<R> carry(Characters<R>& characters, const CharacterRecord<R>& character) {
    Simulation<R>& sim = characters.sim;
    const State<R>& state = sim.state;
    if (!standsOnBody(state, character) || (state.bodyStates[character.ground].flags & Awake) == 0) return {};
    Surroundings<R> around(sim, character.body, characters.scratch);
    Walker<R> walker(around, character);
    const Vec3<R> from = walker.feet;
    const Vec3<R> travel = state.transformOf(character.ground) * character.anchor - from;
    walker.slide(limited(travel, R(limits::speed) / state.globals().tickRate), [&](std::uint32_t collider) {
        return around.bodyOf(collider) != character.ground && !isCharacter(state, around.bodyOf(collider));
    });
    putAt(sim, character.body, walker.feet);
    return walker.feet - from;
}

/// One character's own move in one step.
template <Number R>
class Move {
public:
    Move(Characters<R>& characters, CharacterRecord<R>& character)
        : sim_(characters.sim),
          state_(sim_.state),
          scratch_(characters.scratch),
          character_(character),
          tickRate_(state_.globals().tickRate),
          gravity_(gravityOn(sim_, character.body)) {}

    void run(const Vec3<R>& carried) {
        changeStance();
        Surroundings<R> around(sim_, character_.body, scratch_);
        Walker<R> walker(around, character_);
        Vec3<R> start = walker.feet - carried;
        if (standsOnBody(state_, character_)) walker.footing = footingOf(carried);
        const Vec3<R> before = walker.feet;
        if (walker.recover()) {
            start = walker.feet;
            if (walker.footing) walker.footing->point = walker.feet;
        }

        const bool wasGrounded = character_.has(CharacterRecord<R>::Grounded);
        const R riseBefore = character_.groundVelocity.y + character_.coasting.y;
        const bool stillMoving = travel(walker, walker.feet - before);
        if (walker.footing) {
            if (!wasGrounded) character_.coasting = {};
            character_.coasting.y = 0;
        } else if (wasGrounded) {
            character_.coasting = limited(character_.coasting + takeOffVelocity(walker.feet), limits::speed);
        }
        setGround(state_, character_, walker);
        updateLoad(riseBefore);
        character_.displacement = {};

        Vec3<R> velocity = (walker.feet - start) * tickRate_;
        if (!walker.footing && gravity_ != Vec3<R>{}) velocity.y = character_.coasting.y;
        if (walker.footing && !wasGrounded) velocity.y = character_.groundVelocity.y;
        reportContacts(around, walker.feet);
        putAt(sim_, character_.body, walker.feet);
        finish(limited(velocity, limits::speed), stillMoving || walker.feet != start);
    }

private:
    void changeStance() {
        const bool crouches = character_.has(CharacterRecord<R>::WantsToCrouch);
        if (crouches == character_.has(CharacterRecord<R>::Crouching)) return;
        const std::uint32_t body = character_.body;
        Surroundings<R> around(sim_, body, scratch_);
        const R growth = character_.height - character_.crouchHeight;
        if (!crouches && around.cast(state_.transformOf(body).position, {0, 1, 0}, growth)) return;
        wakeNeighbours(sim_, body);
        character_.set(CharacterRecord<R>::Crouching, crouches);
        sizeCapsule(state_.colliders.write(state_.bodies[body].firstCollider),
                    crouches ? character_.crouchHeight : character_.height);
        sim_.refreshPairsOf(body);
        sim_.caches.bodyChanged(body);
        sim_.caches.placeBodies();
    }

    std::optional<Footing<R>> footingOf(const Vec3<R>& carried) const {
        std::optional<Footing<R>> footing;
        state_.forEachCollider(character_.ground, [&](std::uint32_t collider) {
            if (state_.colliders[collider].ordinal == character_.groundCollider)
                footing = {collider, character_.groundPoint + carried, character_.groundNormal};
        });
        return footing;
    }

    /// How far the ground drags it as a conveyor. A turntable takes it round an arc, or it would spiral outward.
    Vec3<R> conveyed(const Vec3<R>& feet) const {
        const Conveyor<R> ground = state_.conveyorOf(character_.ground);
        Vec3<R> drag = ground.velocity / tickRate_;
        if (ground.angularVelocity != Vec3<R>{}) {
            const Vec3<R> arm = feet - state_.bodyStates[character_.ground].position;
            drag += rotate(Quat<R>::fromRotationVector(ground.angularVelocity / tickRate_), arm) - arm;
        }
        return level(drag - character_.groundNormal * dot(drag, character_.groundNormal));
    }

    Vec3<R> takeOffVelocity(const Vec3<R>& feet) const {
        if (!standsOnBody(state_, character_)) return character_.groundVelocity;
        return surfaceVelocity(state_, character_.ground, feet, character_.groundNormal);
    }

    /// In the tick in which it leaves its ground it still moves relative to that, so a jump is the same in a lift.
    /// Returns whether it was trying to go anywhere.
    bool travel(Walker<R>& walker, const Vec3<R>& shoved) {
        Vec3<R>& coasting = character_.coasting;
        const bool onGround = walker.footing.has_value();
        Vec3<R> wish = character_.displacement + (character_.walk + coasting) / tickRate_;
        // What it was giving way to has moved first, and has shoved it part of that way already.
        const Vec3<R> away = solver::unit(level(coasting));
        wish -= away * clamp(dot(shoved, away), 0, dot(coasting, away) / tickRate_);
        if (onGround) wish += conveyed(walker.feet);
        const Vec3<R> gain = gravity_ / tickRate_, drop = half(gain) / tickRate_;
        if (character_.displacement.y > 0 || wish.y + drop.y > 0) walker.footing.reset();
        const bool flies = !walker.footing;
        if (flies) {
            wish += drop;
            coasting += gain;
        }
        wish = limited(wish, limits::speed / tickRate_);

        walker.walk(level(wish));
        coasting = limited(walker.walls.allowed(level(coasting)) + Vec3<R>{0, coasting.y, 0}, limits::speed);
        if (!flies) return wish != Vec3<R>{};
        if (wish.y <= 0)
            walker.fall(-wish.y);
        else if (!walker.rise(wish.y))
            coasting.y = min(coasting.y, 0);
        if (!walker.footing && !onGround && character_.displacement.y <= 0) catchUp(walker);
        return true;
    }

    /// Ground that rises faster than the character does has come to meet it.
    void catchUp(Walker<R>& walker) const {
        const auto ground = walker.groundWithin(skin<R>);
        if (!ground) return;
        const Vec3<R> velocity = pointVelocity(state_, state_.colliders[ground->collider].body, walker.feet);
        if (character_.coasting.y <= velocity.y) walker.footing = ground;
    }

    /// Corrects the load by what would have kept the character and its ground together in this step. On a ground that
    /// holds firm it tends to the weight; on one that falls, to nothing.
    void updateLoad(R riseBefore) {
        R& load = character_.load;
        if (!standsOnBody(state_, character_) || state_.bodies[character_.ground].motion != Motion::Dynamic) {
            load = 0;
            return;
        }
        const R lacking = (character_.groundVelocity.y - riseBefore) * tickRate_ - gravity_.y - load;
        load = clamp(load + lacking * shareOfGround(state_, character_), 0, characterLimits::load);
    }

    /// The solver knows nothing of most of a character's contacts, so their events start here.
    void reportContacts(Surroundings<R>& around, const Vec3<R>& feet) {
        const BroadPhase& proxies = sim_.caches.broadPhase;
        sim_.movers.push_back(character_.body);
        if (proxies.counts().watched == 0) return;
        const std::uint32_t own = state_.bodies[character_.body].firstCollider;
        for (const Nearby<R>& other : around.touching(feet)) {
            const Proxy& proxy = proxies[other.collider];
            if (!proxy.watched && !proxies[own].watched) continue;
            const bool ownFirst = proxies[own].serial < proxy.serial;
            sim_.meetings.push_back({.encounter = ownFirst
                                                      ? Encounter{character_.body, own, proxy.body, other.collider}
                                                      : Encounter{proxy.body, other.collider, character_.body, own},
                                     .point = other.point,
                                     .normal = ownFirst ? -other.normal : other.normal,
                                     .distance = other.separation - skin<R>});
        }
    }

    /// One that stands still among still things rests: it is skipped until something wakes it or comes near.
    void finish(const Vec3<R>& velocity, bool active) {
        solver::BodyState<R>& now = state_.bodyStates.write(character_.body);
        now.velocity = velocity;
        now.flags = (now.flags & AtEdge) | (active ? std::uint32_t{Awake} : 0);
        sim_.caches.bodyMoved(character_.body);
        const bool cramped =
            character_.has(CharacterRecord<R>::Crouching) && !character_.has(CharacterRecord<R>::WantsToCrouch);
        const auto neighbours = active || cramped ? std::nullopt : stillNeighbours(sim_, character_.body);
        now.restTicks = neighbours ? 1 : 0;
        character_.neighbours = neighbours.value_or(0);
    }

    Simulation<R>& sim_;
    State<R>& state_;
    CharacterScratch<R>& scratch_;
    CharacterRecord<R>& character_;
    R tickRate_;
    Vec3<R> gravity_;
};

}  // namespace

template <Number R>
void moveCharacters(Characters<R>& characters) {
    Simulation<R>& sim = characters.sim;
    State<R>& state = sim.state;
    if (characters.records.size() == 0) return;
    const PhaseScope phase(sim.profiler, Phase::Characters);
    sim.caches.placeBodies(sim.workers);
    std::vector<Vec3<R>>& carried = characters.scratch.carried;
    carried.clear();
    for (const CharacterRecord<R>& character : characters.records.all()) {
        const bool braced =
            sim.caches.bodies[character.body].present && state.bodyStates[character.body].restTicks == 0;
        carried.push_back(braced ? carry(characters, character) : Vec3<R>{});
    }
    for (std::uint32_t i = 0; i < characters.records.size(); ++i) {
        const std::uint32_t body = characters.records[i].body;
        if (!sim.caches.bodies[body].present) continue;
        if (state.bodyStates[body].restTicks != 0 && stillNeighbours(sim, body) == characters.records[i].neighbours)
            continue;
        Move<R>(characters, characters.records.write(i)).run(carried[i]);
    }
}

template void moveCharacters(Characters<Fixed>&);
template void moveCharacters(Characters<Float>&);

}  // namespace samestep::core
