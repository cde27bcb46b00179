// The characters' part of a step: all moves are planned, on threads, and then carried out.
#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/bodies/walk.hpp"
#include "core/src/features/characters/characters.hpp"
#include "core/src/features/characters/ground.hpp"

#include <numeric>

namespace samestep::core {
namespace {

using solver::limited;

constexpr std::uint32_t plansPerPiece = 32;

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
    sim.caches.placeBodies();
    return around.frame().toWorld(walker.feet - from);
}

template <Number R>
void changeStance(Characters<R>& characters, std::uint32_t index) {
    Simulation<R>& sim = characters.sim;
    const CharacterRecord<R> character = characters.records[index];
    const bool crouches = character.has(CharacterRecord<R>::WantsToCrouch);
    if (crouches == character.has(CharacterRecord<R>::Crouching)) return;
    const std::uint32_t body = character.body;
    sim.caches.placeBodies();
    Surroundings<R> around(sim, character, characters.scratch);
    const Vec3<R> feet = around.frame().pointToOwn(sim.state.transformOf(body).position);
    if (!crouches && around.cast(feet, {0, 1, 0}, character.height - character.crouchHeight)) return;
    wakeNeighbours(sim, body);
    characters.records.write(index).set(CharacterRecord<R>::Crouching, crouches);
    sizeCapsule(sim.state.colliders.write(sim.state.bodies[body].firstCollider),
                crouches ? character.crouchHeight : character.height);
    sim.refreshPairsOf(body);
    sim.caches.bodyChanged(body);
    sim.caches.placeBodies();
}

/// Lists those that do not rest, once they are carried, upright and in their stance.
template <Number R>
void listMoves(Characters<R>& characters) {
    Simulation<R>& sim = characters.sim;
    std::vector<PlannedMove<R>>& plans = characters.moves.plans;
    plans.clear();
    for (std::uint32_t i = 0; i < characters.records.size(); ++i) {
        const CharacterRecord<R>& character = characters.records[i];
        if (!sim.caches.bodies[character.body].present) continue;
        const bool rests = sim.state.bodyStates[character.body].restTicks != 0;
        if (rests && stillNeighbours(sim, character.body) == character.neighbours) continue;
        plans.emplace_back().index = i;
        if (!rests) plans.back().carried = carry(characters, character);
    }
    for (PlannedMove<R>& plan : plans) {
        const std::uint32_t body = characters.records[plan.index].body;
        if (characters.records[plan.index].has(CharacterRecord<R>::FollowsGravity)) {
            if (const Vec3<R> up = -normalized(gravityOn(sim, body)); up != Vec3<R>{})
                tiltCharacter(characters, body, up);
        }
        changeStance(characters, plan.index);
        plan.character = characters.records[plan.index];
    }
    sim.caches.placeBodies(sim.workers);
}

/// In steps of the grid. One that goes farther, as out of a wall, meets those of other groups where they started.
template <Number R>
std::int32_t expectedTravel(const CharacterRecord<R>& character, int tickRate) {
    const Vec3<R> speeds = max(abs(character.walk), abs(character.pace)) + abs(character.coasting);
    const Vec3<R> way = abs(character.displacement) + speeds * (1 / R(tickRate));
    return solver::toGrid(min(way.x + way.y + way.z + R(0.02), 50));
}

/// Puts those that may meet into one group. The groups follow from the state, so the threads change nothing.
template <Number R>
void groupMoves(Characters<R>& characters) {
    const Simulation<R>& sim = characters.sim;
    const BroadPhase& proxies = sim.caches.broadPhase;
    Moves<R>& moves = characters.moves;
    const auto count = static_cast<std::uint32_t>(moves.plans.size());
    const int tickRate = sim.state.globals().tickRate;
    moves.planOfBody.resize(sim.state.bodies.size(), none);
    moves.farthest = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        moves.planOfBody[moves.plans[i].character.body] = moves.plans[i].group = i;
        moves.farthest = std::max(moves.farthest, expectedTravel(moves.plans[i].character, tickRate));
    }
    // Of two that can meet, the faster finds the other within twice its own travel.
    sim.workers.split(count, plansPerPiece, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t worker) {
        for (std::uint32_t i = begin; i < end; ++i) {
            const CharacterRecord<R>& character = moves.plans[i].character;
            const IntBox box = grown(proxies[sim.caches.bodies[character.body].firstCollider].tight,
                                     2 * expectedTravel(character, tickRate));
            forEachColliderIn(proxies, proxies.movableTree(), box, [&](std::uint32_t collider) {
                const std::uint32_t other = moves.planOfBody[proxies[collider].body];
                if (other != none && other != i) moves.scratches[worker].neighbours.push_back({i, other});
            });
        }
    });
    const auto rootOf = [&](std::uint32_t i) {
        while (moves.plans[i].group != i) i = moves.plans[i].group = moves.plans[moves.plans[i].group].group;
        return i;
    };
    for (CharacterScratch<R>& scratch : moves.scratches) {
        for (const auto& [first, second] : scratch.neighbours) {
            const std::uint32_t a = rootOf(first), b = rootOf(second);
            moves.plans[std::max(a, b)].group = std::min(a, b);
        }
        scratch.neighbours.clear();
    }

    moves.starts.assign(count + 2, 0);
    for (std::uint32_t i = 0; i < count; ++i) ++moves.starts[(moves.plans[i].group = rootOf(i)) + 2];
    std::partial_sum(moves.starts.begin(), moves.starts.end(), moves.starts.begin());
    moves.order.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) moves.order[moves.starts[moves.plans[i].group + 1]++] = i;
}

/// Each that stands in its way is displaced by a share of what it could not walk, and may shove others in turn.
template <Number R>
void pushCharacters(Characters<R>& characters, const PlannedMove<R>& plan, const Surroundings<R>& around,
                    std::span<const Nearby<R>> touching) {
    const State<R>& state = characters.sim.state;
    const R mass = state.massProperties[plan.character.body].mass;
    for (const Nearby<R>& other : touching) {
        const std::uint32_t body = around.bodyOf(other.collider);
        const Vec3<R> direction = -solver::unit(level(other.normal));
        if (!isCharacter(state, body) || pushesOthers(characters, body) || dot(plan.wish, direction) <= 0) continue;
        const R share = mass / (mass + state.massProperties[body].mass);
        const Vec3<R> shove =
            around.frame().toWorld(direction * min(dot(plan.wish, direction) * share, around.radius()));
        CharacterRecord<R>& pushed = characters.records.write(characterOf(characters, body));
        pushed.displacement = limited(pushed.displacement + level(CharacterFrame<R>(pushed.frame).toOwn(shove)),
                                      limits::speed / limits::slowestTickRate);
        wakeBody(characters.sim, body);
    }
}

/// The solver knows nothing of most of a character's contacts, so their events start here.
template <Number R>
void reportContacts(Simulation<R>& sim, std::uint32_t body, const CharacterFrame<R>& frame,
                    std::span<const Nearby<R>> touching) {
    const BroadPhase& proxies = sim.caches.broadPhase;
    const std::uint32_t own = sim.state.bodies[body].firstCollider;
    for (const Nearby<R>& other : touching) {
        const Proxy& proxy = proxies[other.collider];
        if (!proxy.watched && !proxies[own].watched) continue;
        const bool ownFirst = sim.state.bodies[body].serial < sim.state.bodies[proxy.body].serial;
        sim.meetings.push_back({.encounter = ownFirst ? Encounter{body, own, proxy.body, other.collider}
                                                      : Encounter{proxy.body, other.collider, body, own},
                                .point = frame.pointToWorld(other.point),
                                .normal = frame.toWorld(ownFirst ? -other.normal : other.normal),
                                .distance = other.separation - skin<R>});
    }
}

template <Number R>
void carryOut(Characters<R>& characters, const PlannedMove<R>& plan) {
    Simulation<R>& sim = characters.sim;
    const std::uint32_t body = plan.character.body;
    characters.moves.planOfBody[body] = none;
    characters.records.write(plan.index) = plan.character;
    putAt(sim, body, sim.state.transformOf(body).position + plan.shift);
    solver::BodyState<R>& now = sim.state.bodyStates.write(body);
    now.velocity = plan.velocity;
    now.flags = (now.flags & AtEdge) | (plan.isActive ? std::uint32_t{Awake} : 0);
    sim.caches.bodyMoved(body);
    sim.movers.push_back(body);
}

/// Once all have moved. One that stands still among still things rests, until something wakes it or comes near.
template <Number R>
void settle(Characters<R>& characters, const PlannedMove<R>& plan) {
    Simulation<R>& sim = characters.sim;
    const CharacterRecord<R>& character = plan.character;
    const bool pushes = plan.isBlocked && character.has(CharacterRecord<R>::PushesCharacters);
    if (pushes || sim.caches.broadPhase.counts().watched > 0) {
        Surroundings<R> around(sim, character, characters.scratch);
        const auto touching =
            around.touching(around.frame().pointToOwn(sim.state.transformOf(character.body).position));
        reportContacts(sim, character.body, around.frame(), touching);
        if (pushes) pushCharacters(characters, plan, around, touching);
    }
    const bool cramped =
        character.has(CharacterRecord<R>::Crouching) && !character.has(CharacterRecord<R>::WantsToCrouch);
    const auto neighbours = plan.isActive || cramped ? std::nullopt : stillNeighbours(sim, character.body);
    sim.state.bodyStates.write(character.body).restTicks = neighbours ? 1 : 0;
    characters.records.write(plan.index).neighbours = neighbours.value_or(0);
}

}  // namespace

template <Number R>
void moveCharacters(Characters<R>& characters) {
    Simulation<R>& sim = characters.sim;
    Moves<R>& moves = characters.moves;
    if (characters.records.size() == 0) return;
    const PhaseScope phase(sim.profiler, Phase::Characters);
    sim.caches.placeBodies(sim.workers);
    moves.scratches.resize(sim.workers.count);
    listMoves(characters);
    groupMoves(characters);
    const auto count = static_cast<std::uint32_t>(moves.plans.size());
    sim.workers.split(count, plansPerPiece, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t worker) {
        for (std::uint32_t place = moves.starts[begin]; place < moves.starts[end]; ++place)
            planMove(characters, moves.plans[moves.order[place]], moves.scratches[worker]);
    });
    for (const PlannedMove<R>& plan : moves.plans) carryOut(characters, plan);
    sim.caches.placeBodies(sim.workers);
    for (const PlannedMove<R>& plan : moves.plans) settle(characters, plan);
}

template void moveCharacters(Characters<Fixed>&);
template void moveCharacters(Characters<Float>&);

}  // namespace samestep::core
