#include "core/src/contacts/reuse.hpp"

#include "core/src/contacts/simulation.hpp"

#include <utility>

namespace samestep::core {
namespace {

/// Ticks. Going back farther is a rewind, which is seldom repeated.
constexpr Tick deepestRollback = 32;
/// Ticks. A world that has not gone back for so long stops keeping results.
constexpr int patience = 600;
/// A tick that is played many times gathers results of mispredictions. It starts afresh at this many times its needs.
constexpr std::size_t mostSurplus = 3;

/// Brings the table's page hashes up to date.
std::uint64_t hashOf(TableBase& table) {
    for (const std::uint32_t page : table.beginHash()) table.hashPage(page);
    return table.endHash();
}

/// Stands for a record that seldom changes, at no cost. A change to one of its few neighbours only costs a miss.
std::uint64_t pageHashOf(const TableBase& table, std::uint32_t index) {
    return table.pageHashes()[index >> std::countr_zero(table.recordsPerPage())];
}

/// Stands for a body without its colliders.
template <Number R>
Fingerprint fingerprintOf(const Simulation<R>& sim, std::uint32_t body) {
    Fingerprint print;
    print.addRecord(sim.state.bodyStates[body]);
    print.add(pageHashOf(sim.state.bodies, body));
    print.add(pageHashOf(sim.state.massProperties, body));
    print.add(sim.caches.bodies[body].bounces);
    return print;
}

template <Number R>
std::uint64_t wholeStampOf(const Simulation<R>& sim, std::uint32_t body) {
    Fingerprint print = fingerprintOf(sim, body);
    for (std::uint32_t at = sim.caches.bodies[body].firstCollider; at != none; at = sim.caches.colliders[at].next)
        print.add(pageHashOf(sim.state.colliders, at));
    return print.value();
}

/// Leaves out `next`: slots differ from one play of a tick to another.
template <Number R>
void addManifold(Fingerprint& print, const solver::Manifold<R>& manifold, const solver::Impulses<R>& impulses) {
    print.addBytes<offsetof(solver::Manifold<R>, next)>(&manifold);
    for (int i = 0; i < manifold.count; ++i) print.addRecord(manifold.points[i]);
    print.addRecord(impulses);
}

/// Calls `visit(body, record)` for each record that the solver writes, with a body of its island.
template <Number R, class Visit>
void forEachResult(const solver::Problem<R>& problem, const Visit& visit) {
    for (std::uint32_t body = 0; body < problem.bodies.size(); ++body) visit(body, *problem.bodies[body].bodyState);
    for (const solver::ActiveContact<R>& contact : problem.contacts) visit(contact.a, *contact.impulses);
    for (const solver::ActiveJoint<R>& joint : problem.joints) visit(std::min(joint.a, joint.b), *joint.impulses);
    for (const solver::ActiveVehicle& vehicle : problem.vehicles)
        for (std::uint32_t i = 0; i < vehicle.wheelCount; ++i)
            visit(vehicle.body, *problem.wheelMotions[vehicle.firstWheel + i]);
}

}  // namespace

template <Number R>
void Reuse<R>::rolledBack(Tick ticks) {
    if (ticks <= 0 || ticks > deepestRollback) return;
    ring_.resize(std::max(ring_.size(), static_cast<std::size_t>(ticks)));
    ticksSinceRollback_ = 0;
}

template <Number R>
void Reuse<R>::forget() {
    for (TickResults& results : ring_) results.tick = -1;
    ticksSinceRollback_ = patience;
}

template <Number R>
void Reuse<R>::beginTick(Simulation<R>& sim) {
    counts = {};
    now_ = nullptr;
    if (ring_.empty() || ticksSinceRollback_ == patience) return;
    ++ticksSinceRollback_;

    State<R>& state = sim.state;
    const Globals<R>& globals = state.globals();
    now_ = &ring_[static_cast<std::size_t>(globals.tick) % ring_.size()];
    const bool again = std::exchange(now_->tick, globals.tick) == globals.tick;
    const auto open = [again](Memo& memo, std::size_t needed) {
        again&& memo.count() <= mostSurplus* needed ? memo.index() : memo.clear();
    };
    open(now_->pairs, now_->counts.pairs);
    open(now_->islands, now_->counts.islands);

    Fingerprint rules;
    Globals<R> settings = globals;
    settings.bodyCount = settings.nextSerial = settings.pieceCount = 0;
    rules.addRecord(settings);
    for (TableBase* table : std::initializer_list<TableBase*>{&state.layers, &state.materialRules, &state.values,
                                                              &state.levels, &state.zones, &state.palettes})
        rules.add(hashOf(*table));
    rules_ = rules.value();
    hashOf(state.bodies);
    hashOf(state.massProperties);
    hashOf(state.colliders);
    stamps_.clear();
}

// While contacts are found, bodies only join the end of the list.
template <Number R>
void Reuse<R>::noteAwakeBodies(const Simulation<R>& sim) {
    const std::vector<std::uint32_t>& awake = sim.caches.awake;
    while (stamps_.size() < awake.size()) stamps_.push_back(wholeStampOf(sim, awake[stamps_.size()]));
}

// The seams of a dynamic body are with its other colliders. Those of any other are found as scenery.
template <Number R>
std::uint64_t Reuse<R>::stampOf(const Simulation<R>& sim, std::uint32_t collider) const {
    const std::uint32_t body = sim.caches.broadPhase[collider].body;
    const BodyCache<R>& cache = sim.caches.bodies[body];
    if (cache.awakeIndex != none) return stamps_[cache.awakeIndex];
    if (cache.motion == Motion::Dynamic) return wholeStampOf(sim, body);
    Fingerprint print = fingerprintOf(sim, body);
    print.add(pageHashOf(sim.state.colliders, collider));
    return print.value();
}

template <Number R>
std::uint64_t Reuse<R>::keyOf(const Simulation<R>& sim, const PairRecord& pair, std::uint32_t slot) const {
    Fingerprint print;
    print.add(rules_);
    print.add(std::uint64_t{pair.a} << 32 | pair.b);
    print.add(stampOf(sim, pair.a));
    print.add(stampOf(sim, pair.b));
    if (slot == none) return print.value();
    print.add(sim.contacts[slot].hint);
    for (std::uint32_t at = sim.contacts[slot].firstManifold; at != none; at = sim.manifolds[at].next)
        addManifold(print, sim.manifolds[at], sim.impulses[at]);
    return print.value();
}

template <Number R>
std::uint64_t Reuse<R>::sceneryOf(const Simulation<R>& sim, const PairRecord& pair, ScenerySearch& scenery) const {
    const BroadPhase& proxies = sim.caches.broadPhase;
    const IntBox box = scenery.searched;
    if (box == IntBox{}) return 0;
    std::uint64_t sum = 0;
    scenery.forEachIn(proxies, box, [&](std::uint32_t other) {
        if (other == pair.b) return;
        Fingerprint print;
        print.add(stampOf(sim, other));
        print.add(other);
        print.add(sim.caches.connections.keepApart(proxies[pair.a].body, proxies[other].body));
        sum += print.value();
    });
    return sum;
}

template <Number R>
void Reuse<R>::fingerprintIslands(const Simulation<R>& sim) {
    const solver::Problem<R>& problem = sim.problem;
    // These stop compiling when the solver gains an input, which then has to join the fingerprint.
    [[maybe_unused]] const auto& [settings, bodies, contacts, drives, joints, fixedEnds, vehicles, wheels, wheelMotions,
                                  floors, stiffened, pulls] = problem;
    [[maybe_unused]] const auto& [tickRate, gravity, constantSpeedLimit, constantSpinLimit, highestLevel] = settings;
    const auto inputsOf = [&](std::uint32_t body) -> Fingerprint& {
        return islands_[sim.islands.islandOf(body)].inputs;
    };
    const auto endsOf = [&](const auto& constraint) {
        const auto rankOf = [&](std::uint32_t body) { return body != none ? ranks_[body] : none; };
        return std::uint64_t{rankOf(constraint.a)} << 32 | rankOf(constraint.b);
    };

    Island blank;
    blank.inputs.addRecord(gravity);
    blank.inputs.addRecord(std::array{tickRate, highestLevel});
    islands_.assign(sim.islands.count(), blank);

    ranks_.resize(problem.bodies.size());
    for (std::uint32_t i = 0; i < problem.bodies.size(); ++i) {
        const solver::ActiveBody<R>& body = problem.bodies[i];
        Island& island = islands_[sim.islands.islandOf(i)];
        ranks_[i] = island.bodies++;
        island.resultSize += sizeof *body.bodyState;
        island.inputs.addRecord(*body.bodyState);
        island.inputs.addRecord(*body.massProperties);
        if (body.load != nullptr) island.inputs.addRecord(*body.load);
    }
    for (const solver::LevelFloor& floor : problem.floors) inputsOf(floor.body).add(floor.level);
    for (const solver::ActiveContact<R>& contact : problem.contacts) {
        Island& island = islands_[sim.islands.islandOf(contact.a)];
        island.resultSize += sizeof *contact.impulses;
        island.inputs.add(endsOf(contact));
        island.inputs.addRecord(std::array{contact.separationChange, contact.separation});
        addManifold(island.inputs, *contact.manifold, *contact.impulses);
        island.inputs.addRecord(*contact.rotations);
        if (contact.drive != none) island.inputs.addRecord(problem.drives[contact.drive]);
    }
    for (const solver::ActiveJoint<R>& joint : problem.joints) {
        Island& island = islands_[sim.islands.islandOf(std::min(joint.a, joint.b))];
        island.resultSize += sizeof *joint.impulses;
        island.inputs.add(endsOf(joint));
        island.inputs.addRecord(*joint.spec);
        island.inputs.addRecord(*joint.impulses);
        for (std::uint32_t at = joint.spec->firstRow; at != none; at = joint.rows[at].next)
            island.inputs.addRecord(joint.rows[at]);
        if (joint.a == none || joint.b == none) island.inputs.addRecord(problem.fixedEnds[joint.fixedEnd]);
    }
    for (const solver::ActiveVehicle& vehicle : problem.vehicles) {
        Island& island = islands_[sim.islands.islandOf(vehicle.body)];
        island.inputs.add(std::uint64_t{ranks_[vehicle.body]} << 32 | vehicle.wheelCount);
        for (std::uint32_t at = vehicle.firstWheel; at < vehicle.firstWheel + vehicle.wheelCount; ++at) {
            solver::ActiveWheel<R> wheel = problem.wheels[at];
            if (wheel.ground != none) wheel.ground = ranks_[wheel.ground];
            island.resultSize += sizeof *problem.wheelMotions[at];
            island.inputs.addRecord(wheel);
            island.inputs.addRecord(*problem.wheelMotions[at]);
        }
    }
}

template <Number R>
void Reuse<R>::findIslands(Simulation<R>& sim) {
    fingerprintIslands(sim);
    counts.islands = sim.islands.count();
    std::size_t freshSize = 0;
    for (std::uint32_t i = 0; i < counts.islands; ++i) {
        const bool known = now_->islands.find(islands_[i].inputs.value()).at != nullptr;
        sim.islands.efforts[i].isKnown = known;
        known ? ++counts.reusedIslands : freshSize += islands_[i].resultSize;
    }
    now_->islands.expect(freshSize);
}

template <Number R>
void Reuse<R>::exchangeIslands(Simulation<R>& sim) {
    for (Island& island : islands_) {
        island.known = now_->islands.find(island.inputs.value());
        if (island.known.at == nullptr) island.fresh = now_->islands.add(island.inputs.value(), island.resultSize);
    }
    forEachResult(sim.problem, [&](std::uint32_t body, auto& record) {
        Island& island = islands_[sim.islands.islandOf(body)];
        island.known.at != nullptr ? island.known(record) : island.fresh(record);
    });
    now_->counts = counts;
}

template class Reuse<Fixed>;
template class Reuse<Float>;

}  // namespace samestep::core
