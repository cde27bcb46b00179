#include "core/src/state/state.hpp"

namespace samestep::core {

Hash StateBase::hash(const solver::Workers& workers) {
    constexpr std::uint32_t pagesPerPiece = 128;
    unhashed_.clear();
    for (TableBase* table : tables_) {
        for (const std::uint32_t page : table->beginHash()) unhashed_.push_back({table, page});
    }
    workers.split(static_cast<std::uint32_t>(unhashed_.size()), pagesPerPiece,
                  [this](std::uint32_t begin, std::uint32_t end, std::uint32_t /*worker*/) {
                      for (std::uint32_t i = begin; i < end; ++i) unhashed_[i].table->hashPage(unhashed_[i].index);
                  });
    Hash sum = 0;
    for (TableBase* table : tables_) sum += table->endHash();
    return sum;
}

template <Number R>
State<R>::State() {
    tables_ = {&kinetics,      &bodies,      &dynamics,       &loads,      &targets,        &conveyors,
               &characters,    &particles,   &softBodies,     &ties,       &capabilities,   &values,
               &levels,        &zones,       &springs,        &colliders,  &world,          &layers,
               &materialRules, &players,     &joints,         &jointRows,  &jointImpulses,  &pairs,
               &contacts,      &manifolds,   &impulses,       &encounters, &disturbed,      &texts,
               &removed,       &bodies.free, &colliders.free, &pairs.free, &manifolds.free, &encounters.free,
               &texts.free,    &joints.free, &jointRows.free, &values.free};
    world.push({});
}

template struct State<Fixed>;
template struct State<Float>;

}  // namespace samestep::core
