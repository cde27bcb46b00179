#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/bodies/walk.hpp"
#include "core/src/features/characters/characters.hpp"
#include "core/src/features/characters/ground.hpp"

#include <samestep/game_math.hpp>
#include <samestep/random.hpp>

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
    Surroundings<R> around(sim, character, characters.scratch);
    Walker<R> walker(around, character);
    const Vec3<R> from = walker.feet;
    const Vec3<R> travel =
        around.unlocked(around.frame().pointToOwn(state.transformOf(character.ground) * character.anchor) - from);
    walker.slide(limited(travel, R(limits::speed) / state.globals().tickRate), [&](std::uint32_t collider) {
        return around.bodyOf(collider) != character.ground && !isCharacter(state, around.bodyOf(collider));
    });
    putAt(sim, character.body, around.frame().pointToWorld(walker.feet));
    return around.frame().toWorld(walker.feet - from);
}

/// One character's own move in one step.
template <Number R>
class Move {
public:
    Move(Characters<R>& characters, CharacterRecord<R>& character)
        : characters_(characters),
          sim_(characters.sim),
          state_(sim_.state),
          scratch_(characters.scratch),
          character_(character),
          tickRate_(state_.globals().tickRate),
          frame_(character.frame, state_.transformOf(character.body).position),
          gravity_(frame_.toOwn(gravityOn(sim_, character.body))) {}

    void run(const Vec3<R>& carried) {
        changeStance();
        Surroundings<R> around(sim_, character_, scratch_);
        Walker<R> walker(around, character_);
        const auto isSoft = [&](std::uint32_t collider) { return pushesToo(around.bodyOf(collider)); };
        scratch_.crowd.clear();
        if (character_.has(CharacterRecord<R>::PushesCharacters)) around.setSoft(isSoft, walker.feet);
        Vec3<R> start = walker.feet - frame_.toOwn(carried);
        if (standsOnBody(state_, character_)) walker.footing = footingOf(carried);
        const Vec3<R> before = walker.feet;
        if (walker.recover()) {
            start = walker.feet;
            if (walker.footing) walker.footing->point = walker.feet;
        }

        const bool wasGrounded = character_.has(CharacterRecord<R>::Grounded);
        const R riseBefore = character_.groundVelocity.y + character_.coasting.y;
        const bool stillMoving = travel(walker, around, walker.feet - before);
        walker.feet += around.unlocked(walker.feet - before) - (walker.feet - before);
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
        around.clearSoft();
        reportContacts(around, walker.feet);
        if (character_.has(CharacterRecord<R>::PushesCharacters)) pushCharacters(around, walker);

        putAt(sim_, character_.body, frame_.pointToWorld(walker.feet));
        finish(limited(frame_.toWorld(velocity), limits::speed), stillMoving || walker.feet != start);
    }

private:
    void changeStance() {
        const bool crouches = character_.has(CharacterRecord<R>::WantsToCrouch);
        if (crouches == character_.has(CharacterRecord<R>::Crouching)) return;
        const std::uint32_t body = character_.body;
        Surroundings<R> around(sim_, character_, scratch_);
        const R growth = character_.height - character_.crouchHeight;
        if (!crouches && around.cast(frame_.pointToOwn(state_.transformOf(body).position), {0, 1, 0}, growth)) return;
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
                footing = {collider, frame_.pointToOwn(character_.groundPoint + carried), character_.groundNormal};
        });
        return footing;
    }

    /// How far the ground drags it as a conveyor. A turntable takes it round an arc, or it would spiral outward.
    Vec3<R> conveyed(const Vec3<R>& feet) const {
        const Conveyor<R> ground = state_.conveyorOf(character_.ground);
        Vec3<R> drag = ground.velocity / tickRate_;
        if (ground.angularVelocity != Vec3<R>{}) {
            const Vec3<R> arm = frame_.pointToWorld(feet) - state_.bodyStates[character_.ground].position;
            drag += rotate(Quat<R>::fromRotationVector(ground.angularVelocity / tickRate_), arm) - arm;
        }
        drag = frame_.toOwn(drag);
        return level(drag - character_.groundNormal * dot(drag, character_.groundNormal));
    }

    Vec3<R> takeOffVelocity(const Vec3<R>& feet) const {
        if (!standsOnBody(state_, character_)) return character_.groundVelocity;
        return frame_.toOwn(surfaceVelocity(state_, character_.ground, frame_.pointToWorld(feet),
                                            frame_.toWorld(character_.groundNormal)));
    }

    /// How much of `walk` it has taken up by this tick.
    Vec3<R> nextPace(bool onGround) const {
        const bool slows = dot(character_.walk - character_.pace, character_.pace) < 0;
        const R rate = !onGround ? character_.airAcceleration : slows ? character_.braking : character_.acceleration;
        return rate < 0 ? character_.walk : moveToward(character_.pace, character_.walk, rate / tickRate_);
    }

    /// Of two that push against each other, the one with the lower turn gives way. Turns change every quarter of a
    /// second, which breaks up the arches that would block a gate.
    std::uint64_t turnOf(std::uint32_t body) const {
        const auto round = static_cast<std::uint64_t>(state_.globals().tick) * 4 / state_.globals().tickRate;
        return Random{round << 32 | state_.bodies[body].serial}.next();
    }

    bool pushesToo(std::uint32_t body) const {
        return isCharacter(state_, body) &&
               characters_.records[characterOf(characters_, body)].has(CharacterRecord<R>::PushesCharacters);
    }

    /// Those that both push are soft to each other, since a crowd of hard capsules jams. The deeper one is in another,
    /// the less it walks on into that one, and the harder it is pressed back.
    Vec3<R> jostled(Vec3<R> wish) const {
        const R mass = state_.massProperties[character_.body].mass, stiffness = min(20 / tickRate_, 1);
        Vec3<R> pressure;
        for (const Nearby<R>& other : scratch_.crowd) {
            const std::uint32_t body = state_.colliders[other.collider].body;
            const bool wins = turnOf(character_.body) > turnOf(body);
            const Vec3<R> away = solver::unit(level(other.normal), {wins ? 1 : -1, 0, 0});
            const R depth = max(-other.separation, 0), radius = state_.colliders[other.collider].extent.x;
            const R share = 1 - mass / (mass + state_.massProperties[body].mass);
            wish -= away * (min(dot(wish, away), 0) * min(depth / (radius * (wins ? R(0.6) : R(0.1))), 1));
            pressure += away * (depth * stiffness * share * (wins ? R(0.5) : R(1.5)));
        }
        return wish + pressure;
    }

    /// Each that stands in its way is displaced by a share of what it could not walk, and may shove others in turn.
    void pushCharacters(Surroundings<R>& around, const Walker<R>& walker) {
        if (walker.walls.normals().empty()) return;

        const R mass = state_.massProperties[character_.body].mass;
        for (const Nearby<R>& other : around.touching(walker.feet)) {
            const std::uint32_t body = around.bodyOf(other.collider);
            const Vec3<R> direction = -solver::unit(level(other.normal));
            if (!isCharacter(state_, body) || pushesToo(body) || dot(wish_, direction) <= 0) continue;
            const R share = mass / (mass + state_.massProperties[body].mass);
            CharacterRecord<R>& pushed = characters_.records.write(characterOf(characters_, body));
            const Vec3<R> away = level(CharacterFrame<R>(pushed.frame).toOwn(frame_.toWorld(direction)));
            const Vec3<R> shove = away * min(dot(wish_, direction) * share, around.radius());
            pushed.displacement = limited(pushed.displacement + shove, limits::speed / limits::slowestTickRate);
            wakeBody(sim_, body);
        }
    }

    /// In the tick in which it leaves its ground it still moves relative to that, so a jump is the same in a lift.
    /// Returns whether it was trying to go anywhere.
    bool travel(Walker<R>& walker, const Surroundings<R>& around, const Vec3<R>& shoved) {
        Vec3<R>& coasting = character_.coasting;
        const bool onGround = walker.footing.has_value();
        character_.pace = nextPace(onGround);
        Vec3<R> wish = jostled(character_.displacement + (character_.pace + coasting) / tickRate_);
        // What it was giving way to has moved first, and has shoved it part of that way already.
        const Vec3<R> away = solver::unit(level(coasting));
        wish -= away * clamp(dot(shoved, away), 0, dot(coasting, away) / tickRate_);
        if (onGround) wish += conveyed(walker.feet);
        const Vec3<R> gain = gravity_ / tickRate_, drop = half(gain) / tickRate_;
        const bool keepsHeight = around.unlocked({0, 1, 0}).y < R(0.001);
        if (keepsHeight || character_.displacement.y > 0 || wish.y + drop.y > 0) walker.footing.reset();
        const bool flies = !walker.footing;
        if (flies) {
            wish += drop;
            coasting += gain;
        }
        wish = limited(around.unlocked(wish), limits::speed / tickRate_);
        coasting = around.unlocked(coasting);

        walker.walk(wish_ = level(wish));
        if (character_.acceleration >= 0 && !character_.has(CharacterRecord<R>::PushesCharacters))
            character_.pace = walker.walls.allowed(character_.pace);
        coasting = limited(walker.walls.allowed(level(coasting)) + Vec3<R>{0, coasting.y, 0}, limits::speed);
        if (!flies) return wish != Vec3<R>{} || character_.walk != Vec3<R>{};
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
        const Vec3<R> velocity = frame_.toOwn(
            pointVelocity(state_, state_.colliders[ground->collider].body, frame_.pointToWorld(walker.feet)));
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
            const bool ownFirst = state_.bodies[character_.body].serial < state_.bodies[proxy.body].serial;
            sim_.meetings.push_back({.encounter = ownFirst
                                                      ? Encounter{character_.body, own, proxy.body, other.collider}
                                                      : Encounter{proxy.body, other.collider, character_.body, own},
                                     .point = frame_.pointToWorld(other.point),
                                     .normal = frame_.toWorld(ownFirst ? -other.normal : other.normal),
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

    Characters<R>& characters_;
    Simulation<R>& sim_;
    State<R>& state_;
    CharacterScratch<R>& scratch_;
    CharacterRecord<R>& character_;
    R tickRate_;
    CharacterFrame<R> frame_;
    /// `wish_` is how far it has tried to walk.
    Vec3<R> gravity_, wish_;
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
        if (characters.records[i].has(CharacterRecord<R>::FollowsGravity)) {
            if (const Vec3<R> up = -normalized(gravityOn(sim, body)); up != Vec3<R>{})
                tiltCharacter(characters, body, up);
            sim.caches.placeBodies();
        }
        Move<R>(characters, characters.records.write(i)).run(carried[i]);
    }
}

template void moveCharacters(Characters<Fixed>&);
template void moveCharacters(Characters<Float>&);

}  // namespace samestep::core
