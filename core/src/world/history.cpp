// Snapshots, portable states and observers.
#include "core/src/commands/checks.hpp"
#include "core/src/commands/codec.hpp"
#include "core/src/commands/colliders.hpp"
#include "core/src/commands/mass.hpp"
#include "core/src/host.hpp"
#include "core/src/state/portable.hpp"
#include "core/src/state/validate.hpp"

namespace samestep {
namespace core {

struct SnapshotData {
    explicit SnapshotData(std::shared_ptr<PageStore> owner) : store(std::move(owner)) {}
    ~SnapshotData() { clear(); }
    SnapshotData(const SnapshotData&) = delete;
    SnapshotData& operator=(const SnapshotData&) = delete;

    void clear() {
        for (const TableBase::Version& version : tables) store->release(version.root);
        tables.clear();
    }

    std::shared_ptr<PageStore> store;
    std::vector<TableBase::Version> tables;
    /// From `ShapeRegistry::pin`.
    std::shared_ptr<const void> shapes;
    Bytes game;
    Tick tick = 0;
    std::uint64_t revision = 0;
};

}  // namespace core

namespace {

using namespace core;

template <Number R>
BodyChanges stateReplaced(Host<R>& host) {
    host.sim.caches.stateReplaced(host.appeared, host.vanished);
    host.sim.events.clear();
    host.deferred.clear();
    return {host.appeared, host.vanished};
}

template <Number R>
BodyChanges goBackTo(Host<R>& host, const SnapshotData& saved) {
    const StrictFloatScope strict;
    host.betweenSteps();
    Simulation<R>& sim = host.writing();
    if (!host.game.empty()) host.game.load(saved.game);
    for (std::size_t i = 0; i < saved.tables.size(); ++i) sim.state.tables()[i]->restore(saved.tables[i]);
    return stateReplaced(host);
}

/// Puts the shapes that `state` uses into `registry`, and sees that each collider has one that it can collide with.
template <Number R>
void requireShapes(const State<R>& state, const PortableState& portable, const ShapeLibrary* library,
                   ShapeRegistry<R>& registry) {
    const std::map<std::uint64_t, ByteSpan> included(portable.shapes.begin(), portable.shapes.end());
    const auto requireFor = [&](const auto& record, bool dynamic) {
        const std::uint64_t key = record.shapeKey;
        if (key == 0) return static_cast<void>(solver::toGeometry(solver::toShape<R>({record.kind, record.extent})));
        requireShape(key, registry, included.contains(key) ? included.at(key) : findShape(library, key));
        if (registry.geometry(key, false).kind != record.kind)
            throw Error(ErrorCode::BadData, "the state is damaged: a collider or zone is not of its shape's kind");
        registry.geometry(key, dynamic);
    };
    for (const ColliderRecord<R>& collider : state.colliders.all()) {
        if (collider.body == none) continue;
        decodeMessages(state.texts.read(collider.messages));
        const BodyRecord<R>& body = state.bodies[collider.body];
        if (body.status == BodyStatus::Alive)
            requireFor(collider, body.motion == Motion::Dynamic && collider.trigger == 0);
    }
    for (const ZoneRecord<R>& zone : state.zones.all()) requireFor(zone, false);
}

/// Puts each body through the checks that adding it would, so that whatever works out its mass again can.
template <Number R>
void requireSoundMasses(const State<R>& state, ShapeRegistry<R>& registry) {
    for (std::uint32_t slot = 0; slot < state.bodies.size(); ++slot) {
        BodyRecord<R> body = state.bodies[slot];
        if (body.status != BodyStatus::Alive) continue;
        within([&] { return indexed("bodies", slot); },
               [&] {
                   setGivenMass(body, givenMassOf(body));
                   if (body.motion != Motion::Static) computeMass<R>(body, collidersOf(state, slot), registry);
               });
    }
}

}  // namespace

Tick Snapshot::tick() const {
    if (data_ == nullptr) refuse("snapshot", "nothing has been saved into it");
    return data_->tick;
}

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
    if (snapshot.data_.use_count() != 1 || snapshot.data_->store != sim.state.store())
        snapshot.data_ = std::make_shared<SnapshotData>(sim.state.store());
    SnapshotData& saved = *snapshot.data_;
    host_->game.save(saved.game);
    saved.clear();
    for (TableBase* table : sim.state.tables()) saved.tables.push_back(table->save());
    saved.shapes = sim.caches.shapes.pin();
    saved.tick = sim.state.globals().tick;
    saved.revision = host_->revision;
}

template <Number R>
BodyChanges World<R>::restore(const Snapshot& snapshot) {
    if (!snapshot) refuse("snapshot", "nothing has been saved into it");
    if (snapshot.data_->store != host_->sim.state.store())
        refuse("snapshot", "it is another world's; use exportState and importState");
    const BodyChanges changes = goBackTo(*host_, *snapshot.data_);
    host_->revision = snapshot.data_->revision;
    host_->tellObservers([](Observer& observer) { observer.restored(); });
    return changes;
}

template <Number R>
BodyChanges World<R>::reset() {
    host_->writing();
    if (!host_->start) return {};
    const BodyChanges changes = goBackTo(*host_, *host_->start.data_);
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
    return encodeState(host_->sim.state, info, included);
}

template <Number R>
void World<R>::importState(ByteSpan state, const ShapeLibrary* shapes) {
    const StrictFloatScope strict;
    host_->betweenSteps();
    Simulation<R>& sim = host_->writing();
    const PortableState portable(state);
    if (portable.info.path != pathOf<R>) {
        throw Error(ErrorCode::Incompatible, std::same_as<R, Fixed>
                                                 ? "the state is in float, and this world in fixed point"
                                                 : "the state is in fixed point, and this world in float");
    }
    const State<R> incoming;
    portable.copyTo(incoming);
    validateState(incoming);
    try {
        requireShapes(incoming, portable, shapes, sim.caches.shapes);
        requireSoundMasses(incoming, sim.caches.shapes);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::InvalidArgument) throw;
        throw Error(ErrorCode::BadData, std::string("the state is damaged: ") + error.what());
    }

    for (std::size_t i = 0; i < incoming.tables().size(); ++i) {
        const TableBase& from = *incoming.tables()[i];
        std::copy_n(from.record(0), from.size() * from.layout().recordSize,
                    sim.state.tables()[i]->overwrite(from.size()));
    }
    stateReplaced(*host_);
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

#define SAMESTEP_INSTANTIATE(R)                                         \
    template Snapshot World<R>::save();                                 \
    template void World<R>::save(Snapshot&);                            \
    template BodyChanges World<R>::restore(const Snapshot&);            \
    template BodyChanges World<R>::reset();                             \
    template void World<R>::confirm(Tick);                              \
    template Bytes World<R>::exportState(ShapeLibrary*) const;          \
    template void World<R>::importState(ByteSpan, const ShapeLibrary*); \
    template void World<R>::attach(Observer&);                          \
    template void World<R>::detach(Observer&);                          \
    template std::uint64_t World<R>::revision() const;                  \
    template GameState& World<R>::gameState();                          \
    template const GameState& World<R>::gameState() const;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
