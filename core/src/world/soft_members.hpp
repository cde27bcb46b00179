// The members of `World` for ropes, cloth and liquids.
#pragma once

#include "core/src/bodies/checks.hpp"
#include "core/src/world/members.hpp"

namespace samestep::core {

template <Number R>
const SoftRecord<R>& softRecordOf(Host<R>& host, SoftId soft) {
    const auto& records = readFeature<SoftBodies<R>>(host).records;
    return records[checkRow(records, soft, "soft body")];
}

template <Number R>
std::span<const solver::Particle<R>> particlesOf(Host<R>& host, SoftId soft) {
    const SoftRecord<R>& record = softRecordOf(host, soft);
    return readFeature<SoftBodies<R>>(host).particles.all().subspan(record.first, record.count);
}

}  // namespace samestep::core

namespace samestep {

template <Number R>
SoftId World<R>::addRope(const RopeDef<R>& def) {
    return run<&AddSoftCommands<R>::addRope>(*host_, def);
}
template <Number R>
SoftId World<R>::addCloth(const ClothDef<R>& def) {
    return run<&AddSoftCommands<R>::addCloth>(*host_, def);
}
template <Number R>
SoftId World<R>::addLiquid(const LiquidDef<R>& def) {
    return run<&AddSoftCommands<R>::addLiquid>(*host_, def);
}
template <Number R>
void World<R>::removeSoft(SoftId soft) {
    run<&EditSoftCommands<R>::removeSoft>(*host_, soft);
}
template <Number R>
void World<R>::setSoftSettings(SoftId soft, const SoftSettings<R>& settings) {
    run<&EditSoftCommands<R>::setSoftSettings>(*host_, soft, settings);
}
template <Number R>
void World<R>::tie(SoftId soft, const Tie& def) {
    run<&EditSoftCommands<R>::tie>(*host_, soft, def);
}
template <Number R>
void World<R>::untie(SoftId soft, std::uint32_t particle) {
    run<&EditSoftCommands<R>::untie>(*host_, soft, particle);
}
template <Number R>
void World<R>::cut(SoftId soft, const SoftLink& link) {
    run<&EditSoftCommands<R>::cut>(*host_, soft, link);
}
template <Number R>
void World<R>::pour(SoftId liquid, const LiquidBlock<R>& block) {
    run<&AddSoftCommands<R>::pour>(*host_, liquid, block);
}
template <Number R>
void World<R>::drain(SoftId liquid, const Vec3<R>& position, const Vec3<R>& size) {
    run<&EditSoftCommands<R>::drain>(*host_, liquid, position, size);
}

template <Number R>
std::vector<SoftId> World<R>::softBodies() const {
    return handlesOf<SoftId>(readFeature<SoftBodies<R>>(*host_).records);
}
template <Number R>
std::uint32_t World<R>::particleCount() const {
    return readFeature<SoftBodies<R>>(*host_).particles.size();
}

template <Number R>
SoftId World<R>::findSoft(std::string_view name) const {
    return findByName<SoftId>(readFeature<SoftBodies<R>>(*host_).records, host_->sim.state.texts, name);
}

template <Number R>
SoftState<R> World<R>::softState(SoftId soft) const {
    const SoftRecord<R>& record = softRecordOf(*host_, soft);
    const State<R>& state = host_->sim.state;
    SoftState<R> result{record.kind,       state.texts.read(record.name),
                        record.radius,     record.count,
                        record.columns,    record.rows,
                        record.tears,      record.asleep != 0,
                        settingsOf(record)};
    for (const TieRecord<R>& each : tiesOf(readFeature<SoftBodies<R>>(*host_), record.serial))
        result.ties.push_back({each.particle, state.partyOfBody(each.body).body, each.collide != 0});
    return result;
}

template <Number R>
void World<R>::softPositions(SoftId soft, std::vector<Vec3<R>>& positions) const {
    const auto particles = particlesOf(*host_, soft);
    positions.clear();
    for (const solver::Particle<R>& particle : particles) positions.push_back(particle.position);
}

template <Number R>
void World<R>::softVelocities(SoftId soft, std::vector<Vec3<R>>& velocities) const {
    const auto particles = particlesOf(*host_, soft);
    velocities.clear();
    for (const solver::Particle<R>& particle : particles) velocities.push_back(particle.velocity);
}

template <Number R>
std::vector<SoftLink> World<R>::softLinks(SoftId soft) const {
    const auto particles = particlesOf(*host_, soft);
    const std::uint32_t columns = softRecordOf(*host_, soft).columns;
    std::vector<SoftLink> links;
    for (std::uint32_t i = 0; i < particles.size(); ++i) {
        if (particles[i].across != 0) links.push_back({i, i + 1});
        if (particles[i].down != 0) links.push_back({i, i + columns});
    }
    return links;
}

template <Number R>
std::vector<SoftTriangle> World<R>::softTriangles(SoftId soft) const {
    const auto particles = particlesOf(*host_, soft);
    const std::uint32_t columns = softRecordOf(*host_, soft).columns;
    std::vector<SoftTriangle> triangles;
    for (std::uint32_t i = 0; columns > 0 && i + columns + 1 < particles.size(); ++i) {
        const std::uint32_t below = i + columns;
        if (particles[i].across != 0 && particles[i].down != 0) triangles.push_back({i, below, i + 1});
        if (particles[below].across != 0 && particles[i + 1].down != 0) triangles.push_back({i + 1, below, below + 1});
    }
    return triangles;
}

}  // namespace samestep
