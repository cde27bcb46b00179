#include "core/src/world/import_state.hpp"
#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/mass.hpp"
#include "core/src/codec/codec.hpp"
#include "core/src/world/engine.hpp"
#include "core/src/world/migrations.hpp"

#include <boost/container/flat_map.hpp>

namespace samestep::core {

namespace {

/// Puts the shapes that `state` uses into `registry`, and sees that each collider has one that it can collide with.
template <Number R>
void requireShapes(const State<R>& state, const PortableState& portable, const ShapeLibrary* library,
                   ShapeRegistry<R>& registry) {
    const boost::container::flat_map<std::uint64_t, ByteSpan> included(portable.shapes.begin(), portable.shapes.end());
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
            requireFor(collider, body.motion == Motion::Dynamic && collider.isSolid());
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

template <Number R>
void importInto(Simulation<R>& sim, ByteSpan bytes, const ShapeLibrary* shapes) {
    PortableState portable(bytes);
    if (portable.info.path != pathOf<R>) {
        throw Error(ErrorCode::Incompatible, std::same_as<R, Fixed>
                                                 ? "the state is in float, and this world in fixed point"
                                                 : "the state is in fixed point, and this world in float");
    }
    migrate(portable, migrations(), simulationVersion);
    const auto incoming = std::make_unique<Engine<R>>(*sim.kernels);
    portable.copyTo(incoming->sim.store);
    incoming->validate();
    try {
        requireShapes(incoming->sim.state, portable, shapes, sim.caches.shapes);
        requireSoundMasses(incoming->sim.state, sim.caches.shapes);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::InvalidArgument) throw;
        throw Error(ErrorCode::BadData, std::string("the state is damaged: ") + error.what());
    }

    sim.store.copyFrom(incoming->sim.store);
}

template void importInto(Simulation<Fixed>&, ByteSpan, const ShapeLibrary*);
template void importInto(Simulation<Float>&, ByteSpan, const ShapeLibrary*);

}  // namespace samestep::core
