// All that can affect a later tick. Whatever is not here is a cache, and may be dropped at any time.
#pragma once

#include <samestep/events.hpp>

#include "core/src/capabilities/records.hpp"
#include "core/src/character/record.hpp"
#include "core/src/joints/record.hpp"
#include "core/src/soft/records.hpp"
#include "core/src/state/ordered.hpp"
#include "core/src/state/records.hpp"
#include "solver/src/workers.hpp"

#include <memory>

namespace samestep::core {

/// What does not depend on the number path.
class StateBase {
public:
    /// In the order in which a differ should look at them.
    std::span<TableBase* const> tables() const { return tables_; }
    const std::shared_ptr<PageStore>& store() const { return store_; }

    /// The sum of its pages' hashes, each seeded with its table and place.
    Hash hash(const solver::Workers& workers = {});

protected:
    std::shared_ptr<PageStore> store_ = std::make_shared<PageStore>();
    std::vector<TableBase*> tables_;

private:
    struct Page {
        TableBase* table;
        std::uint32_t index;
    };
    std::vector<Page> unhashed_;
};

template <Number R>
struct State : StateBase {
    State();

    const Globals<R>& globals() const { return world[0]; }
    Globals<R>& writeGlobals() { return world.write(0); }
    BodyId idOf(std::uint32_t body) const { return {body, bodies[body].generation}; }
    bool isAlive(BodyId id) const {
        return id.index < bodies.size() && bodies[id.index].generation == id.generation &&
               bodies[id.index].status == BodyStatus::Alive;
    }
    bool isAlive(JointId id) const {
        return id.index < joints.size() && joints[id.index].generation == id.generation && joints[id.index].alive != 0;
    }
    /// A body as a whole, or nobody for `none`.
    Party partyOfBody(std::uint32_t body) const {
        return body == none ? Party{} : Party{idOf(body), 0, bodies[body].instance, bodies[body].userValue};
    }
    /// Where the body's own frame is.
    Transform<R> transformOf(std::uint32_t body) const {
        const solver::Kinetics<R>& now = kinetics[body];
        return {now.position - rotate(now.rotation, dynamics[body].center), now.rotation};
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

    Table<Globals<R>> world{"world", *store_};
    Table<LayerRecord> layers{"layers", *store_};
    Table<MaterialRule<R>> materialRules{"materialRules", *store_};
    Table<PlayerRecord<R>> players{"players", *store_};
    TextPool texts{"texts", "freeTexts", *store_};

    Pool<BodyRecord<R>> bodies{"bodies", "freeBodies", *store_};
    /// By a body's slot. The last three reach only as far as they have been needed.
    Table<solver::Kinetics<R>> kinetics{"kinetics", *store_};
    Table<solver::Dynamics<R>> dynamics{"dynamics", *store_};
    Table<solver::Load<R>> loads{"loads", *store_};
    Table<Target<R>> targets{"targets", *store_};
    Table<Conveyor<R>> conveyors{"conveyors", *store_};
    /// The bodies whose status is `Removed`.
    Table<Slot> removed{"removedBodies", *store_};
    Pool<ColliderRecord<R>> colliders{"colliders", "freeColliders", *store_};
    Table<CharacterRecord<R>> characters{"characters", *store_};

    Pool<PairRecord> pairs{"pairs", "freePairs", *store_};
    /// By a pair's slot.
    Table<ContactRecord<R>> contacts{"contacts", *store_};
    Pool<solver::Manifold<R>> manifolds{"manifolds", "freeManifolds", *store_};
    /// By a manifold's slot.
    Table<solver::Impulses<R>> impulses{"impulses", *store_};

    Pool<JointRecord<R>> joints{"joints", "freeJoints", *store_};
    /// By a joint's slot.
    Table<solver::JointImpulses<R>> jointImpulses{"jointImpulses", *store_};
    Pool<solver::JointRow<R>> jointRows{"jointRows", "freeJointRows", *store_};

    Pool<Encounter> encounters{"encounters", "freeEncounters", *store_};
    /// The bodies whose encounters a command may have changed since the last step. One may be listed more than once.
    Table<Slot> disturbed{"disturbedBodies", *store_};

    Table<CapabilityRecord> capabilities{"capabilities", *store_};
    Pool<ValueRecord<R>> values{"values", "freeValues", *store_};
    Table<LevelRecord> levels{"levels", *store_};
    Table<ZoneRecord<R>> zones{"zones", *store_};
    Table<SpringRecord<R>> springs{"springs", *store_};

    Table<SoftRecord<R>> softBodies{"softBodies", *store_};
    Table<solver::Particle<R>> particles{"particles", *store_};
    Table<TieRecord<R>> ties{"ties", *store_};
};

template <class Record>
LevelId levelOf(const Record& record) {
    return record.level == none ? LevelId{} : LevelId{record.level, 1};
}

}  // namespace samestep::core
