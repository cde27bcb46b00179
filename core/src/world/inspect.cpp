#include <samestep/inspect.hpp>

#include "core/src/codec/codec.hpp"
#include "core/src/store/page_watch.hpp"
#include "core/src/world/host.hpp"
#include "support/hash.hpp"

namespace samestep {
namespace {

template <Number R, class Def>
Hash hashOfEncoding(const Def& def) {
    core::Encoded<R> encoded;
    core::Encoder<R>(encoded).write(def);
    return hashBytes(encoded.bytes.data(), encoded.bytes.size());
}

}  // namespace

template <Number R>
struct ChangeTracker<R>::Watches {
    core::PageWatch bodyStates, bodies, colliders, joints, zones, springs;
    WorldChanges changes;
    /// By slot: the generation and the identity of the body that was last seen there.
    std::vector<std::pair<std::uint32_t, Hash>> seen;

    void compare(BodyId body, Hash identity) {
        if (body.index >= seen.size()) seen.resize(body.index + 1);
        const auto before = std::exchange(seen[body.index], {body.generation, identity});
        if (before == seen[body.index]) return;
        if (before.first != 0) changes.vanished.push_back({body.index, before.first});
        if (body) changes.appeared.push_back(body);
    }
};

template <Number R>
ChangeTracker<R>::ChangeTracker() : watches_(std::make_unique<Watches>()) {}
template <Number R>
ChangeTracker<R>::ChangeTracker(ChangeTracker&&) noexcept = default;
template <Number R>
ChangeTracker<R>& ChangeTracker<R>::operator=(ChangeTracker&&) noexcept = default;
template <Number R>
ChangeTracker<R>::~ChangeTracker() = default;

template <Number R>
const WorldChanges& ChangeTracker<R>::update(const World<R>& world) {
    world.hash();
    core::Engine<R>& engine = core::Inside::of(world);
    const core::State<R>& state = engine.sim.state;
    const auto idOf = [&](std::uint32_t slot) {
        return slot < state.bodies.size() && state.isAlive(state.idOf(slot)) ? state.idOf(slot) : BodyId{slot, 0};
    };
    Watches& watch = *watches_;
    WorldChanges& changes = watch.changes;
    std::vector<BodyId>& edited = changes.edited;
    changes.moved.clear();
    changes.joints.clear();
    edited.clear();

    watch.bodyStates.forEachChange(state.bodyStates, [&](std::uint32_t slot) { changes.moved.push_back(idOf(slot)); });
    watch.bodies.forEachChange(state.bodies, [&](std::uint32_t slot) { edited.push_back(idOf(slot)); });
    watch.colliders.forEachChange(state.colliders, [&](std::uint32_t slot) {
        if (slot < state.colliders.size() && state.colliders[slot].body != core::none)
            edited.push_back(idOf(state.colliders[slot].body));
    });
    std::sort(edited.begin(), edited.end());
    edited.erase(std::unique(edited.begin(), edited.end()), edited.end());
    changes.appeared.clear();
    changes.vanished.clear();
    for (const BodyId body : edited) watch.compare(body, body ? state.bodies[body.index].identity() : 0);

    const auto& records = engine.template get<core::Joints<R>>().records;
    watch.joints.forEachChange(records, [&](std::uint32_t slot) {
        changes.joints.push_back(
            {slot, slot < records.size() && records[slot].alive != 0 ? records[slot].generation : 0});
    });
    changes.zones = watch.zones.anyChange(state.zones);
    changes.springs = watch.springs.anyChange(engine.template get<core::Springs<R>>().records);
    return changes;
}

template <Number R>
Hash hashOf(const BodyDef<R>& def) {
    return hashOfEncoding<R>(def);
}

template <Number R>
Hash hashOf(const JointDef<R>& def) {
    return hashOfEncoding<R>(def);
}

template <Number R>
Hash identityOf(const Event<R>& event) {
    core::OriginHasher hasher(0);
    hasher(event.type, event.a.identity, event.b.identity, event.target, event.text, event.joint.index,
           event.joint.generation);
    return hasher.hash();
}

#define SAMESTEP_INSTANTIATE(R)                \
    template Hash identityOf(const Event<R>&); \
    template class ChangeTracker<R>;           \
    template Hash hashOf(const BodyDef<R>&);   \
    template Hash hashOf(const JointDef<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
