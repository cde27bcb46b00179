// Snapshots, portable states and observers.
#pragma once

#include "core/src/store/portable.hpp"
#include "core/src/world/import_state.hpp"
#include "core/src/world/members.hpp"
#include "core/src/world/snapshot.hpp"

namespace samestep::core {

template <Number R>
BodyChanges stateReplaced(Host<R>& host) {
    host.engine.stateReplaced(host.appeared, host.vanished);
    host.deferred.clear();
    // A tick function that starts a level anew keeps the events that it has raised.
    if (host.playing.input == nullptr) host.raised.clear();
    return {host.appeared, host.vanished};
}

template <Number R>
BodyChanges goBackTo(Host<R>& host, const SnapshotData& saved) {
    const StrictFloatScope strict;
    host.betweenSteps();
    Simulation<R>& sim = host.writing();
    if (!host.game.empty()) host.game.load(saved.game);
    for (std::size_t i = 0; i < saved.tables.size(); ++i) sim.store.tables()[i]->restore(saved.tables[i]);
    return stateReplaced(host);
}

}  // namespace samestep::core

namespace samestep {

template <Number R>
Snapshot World<R>::save() {
    Snapshot snapshot;
    save(snapshot);
    return snapshot;
}

template <Number R>
void World<R>::save(Snapshot& snapshot) {
    host_->betweenSteps();
    Simulation<R>& sim = host_->sim;
    if (snapshot.data_.use_count() != 1 || snapshot.data_->store != sim.store.pages())
        snapshot.data_ = std::make_shared<SnapshotData>(sim.store.pages());
    SnapshotData& saved = *snapshot.data_;
    host_->game.save(saved.game);
    saved.clear();
    for (TableBase* table : sim.store.tables()) saved.tables.push_back(table->save());
    saved.shapes = sim.caches.shapes.pin();
    saved.tick = sim.state.globals().tick;
    saved.revision = host_->revision;
}

template <Number R>
BodyChanges World<R>::restore(const Snapshot& snapshot, Resimulation resimulation) {
    if (!snapshot) refuse("snapshot", "nothing has been saved into it");
    if (snapshot.data_->store != host_->sim.store.pages())
        refuse("snapshot", "it is another world's; use exportState and importState");
    const Tick ticksBack = tick() - snapshot.data_->tick;
    const BodyChanges changes = goBackTo(*host_, *snapshot.data_);
    resimulation == Resimulation::Reuse ? host_->sim.reuse.rolledBack(ticksBack) : host_->sim.reuse.forget();
    host_->revision = snapshot.data_->revision;
    host_->tellObservers([](Observer& observer) { observer.restored(); });
    return changes;
}

template <Number R>
void World<R>::markStart() {
    if (!host_->start) save(host_->start);
}

template <Number R>
BodyChanges World<R>::reset() {
    host_->writing();
    if (!host_->start) return {};
    const BodyChanges changes = goBackTo(*host_, *host_->start.data_);
    host_->sim.reuse.forget();
    host_->newRevision();
    host_->tellObservers([](Observer& observer) { observer.replaced(); });
    return changes;
}

template <Number R>
void World<R>::confirm(Tick tick) {
    host_->betweenSteps();
    host_->writing();
    host_->tellObservers([tick](Observer& observer) { observer.confirmed(tick); });
}

template <Number R>
Bytes World<R>::exportState(ShapeLibrary* apart) const {
    const StateInfo info{.simulationVersion = simulationVersion, .path = pathOf<R>, .tick = tick(), .hash = hash()};
    ShapeLibrary included;
    ShapeLibrary& library = apart != nullptr ? *apart : included;
    const auto include = [&](std::uint64_t key) {
        if (key != 0 && !library.contains(key))
            library.emplace(key, solver::encode(*host_->sim.caches.shapes.find(key)->data()));
    };
    for (const ColliderRecord<R>& collider : host_->sim.state.colliders.all()) include(collider.shapeKey);
    for (const ZoneRecord<R>& zone : host_->sim.state.zones.all()) include(zone.shapeKey);
    return encodeState(host_->sim.store, info, included);
}

template <Number R>
StateWriter World<R>::exportInParts(const Snapshot& snapshot, const ShapeLibrary* known) const {
    if (!snapshot || snapshot.data_->store != host_->sim.store.pages()) refuse("snapshot", "is not one of this world");
    const StateInfo info{.simulationVersion = simulationVersion, .path = pathOf<R>, .tick = snapshot.tick()};
    const auto encoder = std::make_shared<StateEncoder>(host_->sim.store, info, snapshot.data_->tables);
    return [host = host_.get(), saved = snapshot.data_, encoder, known](Bytes& out) {
        host->betweenSteps();
        if (encoder->writeNext(out)) return true;
        ShapeLibrary shapes;
        for (const std::uint64_t key : *saved->shapes)
            if (known == nullptr || !known->contains(key))
                shapes.emplace(key, solver::encode(*host->sim.caches.shapes.find(key)->data()));
        encoder->finish(shapes, out);
        return false;
    };
}

template <Number R>
Bytes World<R>::exportGameState(const Snapshot& snapshot) {
    if (!snapshot || snapshot.data_->store != host_->sim.store.pages()) refuse("snapshot", "is not one of this world");
    Bytes present;
    host_->game.save(present);
    host_->game.load(snapshot.data_->game);
    Bytes state = host_->game.exportState();
    host_->game.load(present);
    return state;
}

template <Number R>
void World<R>::importState(ByteSpan state, const ShapeLibrary* shapes) {
    const StrictFloatScope strict;
    host_->betweenSteps();
    const auto listeners = host_->listeners.attachments(host_->sim.state);
    importInto(host_->writing(), state, shapes);
    stateReplaced(*host_);
    host_->listeners.reattach(host_->sim, listeners);
    host_->sim.reuse.forget();
    host_->newRevision();
    save(host_->start);
    host_->tellObservers([](Observer& observer) { observer.replaced(); });
}

template <Number R>
void World<R>::attach(Observer& observer) {
    host_->betweenSteps();
    host_->writing();
    std::erase(host_->observers, &observer);
    host_->observers.push_back(&observer);
}

template <Number R>
void World<R>::detach(Observer& observer) {
    if (host_->activity == Host<R>::Activity::Observing) host_->writing();
    std::erase(host_->observers, &observer);
}

template <Number R>
std::uint64_t World<R>::revision() const {
    host_->reading();
    return host_->revision;
}

template <Number R>
GameState& World<R>::gameState() {
    return host_->game;
}
template <Number R>
const GameState& World<R>::gameState() const {
    return host_->game;
}

}  // namespace samestep
