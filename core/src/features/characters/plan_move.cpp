// One character's own move in one step. It reads the world, and changes only its plan.
#include "core/src/bodies/values.hpp"
#include "core/src/features/characters/characters.hpp"
#include "core/src/features/characters/ground.hpp"

#include <samestep/game_math.hpp>
#include <samestep/random.hpp>

namespace samestep::core {
namespace {

using solver::limited;

template <Number R>
class Move {
public:
    Move(const Characters<R>& characters, PlannedMove<R>& plan, CharacterScratch<R>& scratch)
        : characters_(characters),
          state_(characters.sim.state),
          scratch_(scratch),
          plan_(plan),
          character_(plan.character),
          tickRate_(state_.globals().tickRate),
          frame_(character_.frame, state_.transformOf(character_.body).position),
          gravity_(frame_.toOwn(gravityOn(characters.sim, character_.body))) {}

    void run() {
        const Vec3<R>& carried = plan_.carried;
        Surroundings<R> around(characters_.sim, character_, scratch_);
        around.follow(characters_.moves, plan_.group);
        Walker<R> walker(around, character_);
        const auto isSoft = [&](std::uint32_t collider) { return pushesOthers(characters_, around.bodyOf(collider)); };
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
        plan_.shift = frame_.toWorld(walker.feet - before);
        plan_.velocity = limited(frame_.toWorld(velocity), limits::speed);
        plan_.isBlocked = !walker.walls.normals().empty();
        plan_.isActive = stillMoving || walker.feet != start;
    }

private:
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

        walker.walk(plan_.wish = level(wish));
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

    const Characters<R>& characters_;
    const State<R>& state_;
    CharacterScratch<R>& scratch_;
    PlannedMove<R>& plan_;
    CharacterRecord<R>& character_;
    R tickRate_;
    CharacterFrame<R> frame_;
    Vec3<R> gravity_;
};

}  // namespace

template <Number R>
void planMove(const Characters<R>& characters, PlannedMove<R>& plan, CharacterScratch<R>& scratch) {
    Move<R>(characters, plan, scratch).run();
}

template void planMove(const Characters<Fixed>&, PlannedMove<Fixed>&, CharacterScratch<Fixed>&);
template void planMove(const Characters<Float>&, PlannedMove<Float>&, CharacterScratch<Float>&);

}  // namespace samestep::core
