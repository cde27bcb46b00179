// The tables of the world's settings, its bodies and their scopes.
#pragma once

#include <samestep/events.hpp>

#include "core/src/bodies/records.hpp"
#include "core/src/bodies/scope_records.hpp"
#include "core/src/store/ordered.hpp"
#include "core/src/store/store.hpp"

namespace samestep::core {

template <Number R>
struct State {
    explicit State(Store& owner) : store(owner) { world.push({}); }

    const Globals<R>& globals() const { return world[0]; }
    Globals<R>& writeGlobals() { return world.write(0); }
    BodyId idOf(std::uint32_t body) const { return {body, bodies[body].generation}; }
    bool isAlive(BodyId id) const {
        return id.index < bodies.size() && bodies[id.index].generation == id.generation &&
               bodies[id.index].status == BodyStatus::Alive;
    }
    /// A body as a whole, or nobody for `none`.
    Party partyOfBody(std::uint32_t body) const {
        if (body == none) return {};
        return {idOf(body), 0, bodies[body].instance, bodies[body].userValue, bodies[body].identity()};
    }
    /// Where the body's own frame is.
    Transform<R> transformOf(std::uint32_t body) const {
        const solver::BodyState<R>& now = bodyStates[body];
        return {now.position - rotate(now.rotation, massProperties[body].center), now.rotation};
    }
    Conveyor<R> conveyorOf(std::uint32_t body) const {
        return body < conveyors.size() ? conveyors[body] : Conveyor<R>{};
    }
    void setConveyor(std::uint32_t body, const Conveyor<R>& conveyor) {
        if (conveyor != conveyorOf(body)) conveyors.writeOrGrow(body) = conveyor;
    }
    template <class Visit>
    void forEachCollider(std::uint32_t body, const Visit& visit) const {
        for (std::uint32_t collider = bodies[body].firstCollider; collider != none; collider = colliders[collider].next)
            visit(collider);
    }

    Store& store;

    Pool<BodyRecord<R>> bodies{"bodies", "freeBodies", store};
    /// By a body's slot. The last three reach only as far as they have been needed.
    Table<solver::BodyState<R>> bodyStates{"kinetics", store, Rank::Motion};
    Table<solver::MassProperties<R>> massProperties{"dynamics", store};
    Table<solver::Load<R>> loads{"loads", store};
    Table<Target<R>> targets{"targets", store};
    Table<Conveyor<R>> conveyors{"conveyors", store};
    /// The bodies whose status is `Removed`.
    Table<Slot> removed{"removedBodies", store, Rank::Bookkeeping};
    /// The bodies that were added in this tick. Of the instances of one call it has the first.
    Table<Slot> newborn{"newbornBodies", store, Rank::Bookkeeping};
    Pool<ColliderRecord<R>> colliders{"colliders", "freeColliders", store};
    Pool<PaletteEntry<R>> palettes{"palettes", "freePalettes", store};

    Table<Globals<R>> world{"world", store};
    Table<LayerRecord> layers{"layers", store};
    Table<MaterialRule<R>> materialRules{"materialRules", store};
    Table<PlayerRecord<R>> players{"players", store};
    TextPool texts{"texts", "freeTexts", store, Rank::Bookkeeping};

    Pool<ValueRecord<R>> values{"values", "freeValues", store};
    Table<LevelRecord> levels{"levels", store};
    Table<ZoneRecord<R>> zones{"zones", store};
};

template <class Record>
LevelId levelOf(const Record& record) {
    return record.level == none ? LevelId{} : LevelId{record.level, 1};
}

/// Its feature moves it, and the solver takes it for a kinematic body.
template <Number R>
bool isCharacter(const State<R>& state, std::uint32_t body) {
    return state.bodies[body].has(BodyRecord<R>::Character);
}

}  // namespace samestep::core
