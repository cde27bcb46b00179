#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/lifetime.hpp"
#include "core/src/features/soft/soft.hpp"

namespace samestep::core {
namespace {

template <Number R>
SoftRecord<R>& wakeSoft(SoftBodies<R>& softBodies, std::uint32_t row) {
    wakeCradled(softBodies, softBodies.records[row]);
    SoftRecord<R>& soft = softBodies.records.write(row);
    soft.asleep = 0;
    soft.restTicks = 0;
    return soft;
}

/// Returns the soft body's row.
template <Number R>
std::uint32_t checkParticle(const SoftBodies<R>& softBodies, SoftId id, std::uint32_t particle) {
    const std::uint32_t row = checkRow(softBodies.records, id, "soft body");
    if (softBodies.records[row].kind == SoftKind::Liquid) refuse("soft", "a liquid cannot be tied or cut");
    checkRange<R>("particle", std::min(particle, limits::particles), 0, softBodies.records[row].count - 1);
    return row;
}

/// Where that tie is or would go.
template <Number R>
std::uint32_t rowOfTie(const SoftBodies<R>& softBodies, std::uint32_t serial, std::uint32_t particle) {
    const auto ties = softBodies.ties.all();
    const auto isBefore = [&](const TieRecord<R>& each) {
        return std::pair(each.serial, each.particle) < std::pair(serial, particle);
    };
    return static_cast<std::uint32_t>(std::partition_point(ties.begin(), ties.end(), isBefore) - ties.begin());
}

template <Number R>
void eraseTie(SoftBodies<R>& softBodies, std::uint32_t row) {
    const TieRecord<R> record = softBodies.ties[row];
    wakeSoft(softBodies, rowOf(softBodies.records, record.serial));
    if (record.body != none) wakeBody(softBodies.sim, record.body);
    eraseRows(softBodies.ties, row);
}

/// For a rope, the first and the last particle of the piece that has `particle`. Cloth counts as one piece.
template <Number R>
std::pair<std::uint32_t, std::uint32_t> pieceOf(const SoftBodies<R>& softBodies, const SoftRecord<R>& soft,
                                                std::uint32_t particle) {
    if (soft.kind != SoftKind::Rope) return {0, soft.count - 1};
    std::uint32_t first = particle, last = particle;
    while (first > 0 && softBodies.particles[soft.first + first - 1].across != 0) --first;
    while (softBodies.particles[soft.first + last].across != 0) ++last;
    return {first, last};
}

/// Each particle follows the ties of its piece in inverse proportion to its distance from them. So a piece jumps as a
/// whole once all the bodies that hold it have.
template <Number R>
void moveWithTies(SoftBodies<R>& softBodies, SoftRecord<R>& soft, std::uint32_t body) {
    constexpr Vec3<R> edge{limits::position, limits::position, limits::position};
    const auto ties = tiesOf(softBodies, soft.serial);
    const Transform<R> transform = softBodies.sim.state.transformOf(body);
    std::vector<Vec3<R>> jumps;
    for (const TieRecord<R>& each : ties)
        jumps.push_back(each.body == body
                            ? transform * each.anchor - softBodies.particles[soft.first + each.particle].position
                            : Vec3<R>{});
    const auto linksBetween = [&](std::int64_t a, std::int64_t b) {
        return std::abs(a % soft.columns - b % soft.columns) + std::abs(a / soft.columns - b / soft.columns);
    };
    soft.lower = edge;
    soft.upper = -edge;
    auto piece = pieceOf(softBodies, soft, 0);
    for (std::uint32_t i = 0; i < soft.count; ++i) {
        if (i > piece.second) piece = pieceOf(softBodies, soft, i);
        Vec3<R> jump;
        R total = 0;
        for (std::size_t tie = 0; tie < ties.size(); ++tie) {
            if (ties[tie].particle < piece.first || ties[tie].particle > piece.second) continue;
            const std::int64_t links = linksBetween(i, ties[tie].particle);
            if (links == 0) {
                jump = jumps[tie];
                break;
            }
            const R weight = 1024 / R(links);
            total += weight;
            jump += (jumps[tie] - jump) * (weight / total);
        }
        Vec3<R>& position = softBodies.particles.write(soft.first + i).position;
        position = min(max(position + jump, -edge), edge);
        soft.lower = min(soft.lower, position);
        soft.upper = max(soft.upper, position);
    }
}

}  // namespace

template <Number R>
void putSettings(SoftRecord<R>& soft, const SoftSettings<R>& settings) {
    const auto checked = [](std::string_view place, const std::optional<R>& value, Same<R> most,
                            const char* unit = "") {
        if (value) checkRange(place, *value, 0, most, unit);
        return value.value_or(-1);
    };
    soft.friction = checked("friction", settings.friction.value_or(R(soft.kind == SoftKind::Liquid ? 0.01 : 0.5)), 100);
    soft.damping = checked("damping", settings.damping, 10'000, " per second");
    soft.stiffness = checked("stiffness", settings.stiffness, limits::force, " N/m");
    soft.shearStiffness = checked("shearStiffness", settings.shearStiffness, limits::force, " N/m");
    soft.bendStiffness = checked("bendStiffness", settings.bendStiffness, limits::force, " N/m");
    soft.tearForce = checked("tearForce", settings.tearForce, limits::force, " N");
    soft.viscosity = checked("viscosity", settings.viscosity, 1);
    checkGravityFactor(soft.gravityFactor = settings.gravityFactor);
    checkVelocity("wind", soft.wind = settings.wind);
    soft.layers = settings.filter.layers;
    soft.mask = settings.filter.mask;
    soft.group = settings.filter.group;
    soft.meetsNothing = settings.filter.collides ? 0 : 1;
}

template <Number R>
SoftSettings<R> settingsOf(const SoftRecord<R>& soft) {
    const auto given = [](R value) { return value < 0 ? std::nullopt : std::optional(value); };
    return {soft.friction,
            soft.damping,
            soft.wind,
            soft.gravityFactor,
            {soft.layers, soft.mask, soft.group, soft.meetsNothing == 0},
            given(soft.stiffness),
            soft.shearStiffness,
            soft.bendStiffness,
            given(soft.tearForce),
            soft.viscosity};
}

template <Number R>
TieRecord<R> makeTie(const State<R>& state, const Tie& def, const Vec3<R>& position) {
    TieRecord<R> record{.particle = def.particle, .collide = def.collide ? 1U : 0U, .anchor = position};
    if (!def.body) return record;
    record.body = checkBody(state, def.body);
    record.anchor = inverse(state.transformOf(record.body)) * position;
    const bool isStatic = state.bodies[record.body].motion == Motion::Static;
    checkComponents("body", record.anchor, isStatic ? limits::position : limits::jointArm, " m from the particle");
    return record;
}

template <Number R>
void spliceParticles(SoftBodies<R>& softBodies, std::uint32_t row, std::uint32_t at, std::uint32_t count,
                     std::span<const solver::Particle<R>> added) {
    SoftRecord<R>& soft = wakeSoft(softBodies, row);
    eraseRows(softBodies.particles, soft.first + at, count);
    insertRows(softBodies.particles, soft.first + at, added);
    const std::uint32_t change = static_cast<std::uint32_t>(added.size()) - count;
    soft.count += change;
    while (++row < softBodies.records.size()) softBodies.records.write(row).first += change;
}

template <Number R>
void EditSoftCommands<R>::removeSoft(SoftBodies<R>& softBodies, SoftId id) {
    State<R>& state = softBodies.sim.state;
    const std::uint32_t row = checkRow(softBodies.records, id, "soft body");
    while (!tiesOf(softBodies, id.index).empty()) eraseTie(softBodies, rowOfTie(softBodies, id.index, 0));
    spliceParticles(softBodies, row, 0, softBodies.records[row].count);
    state.texts.remove(softBodies.records[row].name);
    eraseRows(softBodies.records, row);
}

template <Number R>
void EditSoftCommands<R>::setSoftSettings(SoftBodies<R>& softBodies, SoftId id, const SoftSettings<R>& settings) {
    const std::uint32_t row = checkRow(softBodies.records, id, "soft body");
    SoftRecord<R> soft = softBodies.records[row];
    putSettings(soft, settings);
    softBodies.records.write(row) = soft;
    wakeSoft(softBodies, row);
}

template <Number R>
void EditSoftCommands<R>::tie(SoftBodies<R>& softBodies, SoftId id, const Tie& def) {
    State<R>& state = softBodies.sim.state;
    const std::uint32_t row = checkParticle(softBodies, id, def.particle);
    TieRecord<R> record =
        makeTie(state, def, softBodies.particles[softBodies.records[row].first + def.particle].position);
    record.serial = id.index;
    const std::uint32_t at = rowOfTie(softBodies, id.index, def.particle);
    if (at != rowOfTie(softBodies, id.index, def.particle + 1))
        eraseTie(softBodies, at);
    else
        checkRoom(state, static_cast<std::uint32_t>(tiesOf(softBodies, id.index).size()), limits::ties,
                  "ties on a soft body");
    insertRows<TieRecord<R>>(softBodies.ties, at, {&record, 1});
    wakeSoft(softBodies, row);
}

template <Number R>
void EditSoftCommands<R>::untie(SoftBodies<R>& softBodies, SoftId id, std::uint32_t particle) {
    checkParticle(softBodies, id, particle);
    const std::uint32_t at = rowOfTie(softBodies, id.index, particle);
    if (at != rowOfTie(softBodies, id.index, particle + 1)) eraseTie(softBodies, at);
}

template <Number R>
void removeTiesOf(SoftBodies<R>& softBodies, std::uint32_t body) {
    for (std::uint32_t row = softBodies.ties.size(); row-- > 0;)
        if (softBodies.ties[row].body == body) eraseTie(softBodies, row);
}

template <Number R>
void wakeTied(SoftBodies<R>& softBodies, std::uint32_t body) {
    std::uint32_t last = none;
    for (const TieRecord<R>& each : softBodies.ties.all()) {
        if (each.body == body && std::exchange(last, each.serial) != each.serial)
            wakeSoft(softBodies, rowOf(softBodies.records, each.serial));
    }
}

template <Number R>
void moveTied(SoftBodies<R>& softBodies, std::uint32_t body) {
    for (std::uint32_t row = 0; row < softBodies.records.size(); ++row) {
        const auto ties = tiesOf(softBodies, softBodies.records[row].serial);
        if (std::any_of(ties.begin(), ties.end(), [&](const TieRecord<R>& tie) { return tie.body == body; }))
            moveWithTies(softBodies, softBodies.records.write(row), body);
    }
}

template <Number R>
void EditSoftCommands<R>::cut(SoftBodies<R>& softBodies, SoftId id, const SoftLink& link) {
    const std::uint32_t first = std::min(link[0], link[1]), second = std::max(link[0], link[1]);
    const std::uint32_t row = checkParticle(softBodies, id, second), columns = softBodies.records[row].columns;
    const bool across = second == first + 1 && second % columns != 0;
    if (!across && second != first + columns) refuse("link", "must be two particles that are next to each other");
    SoftRecord<R>& soft = wakeSoft(softBodies, row);
    solver::Particle<R>& particle = softBodies.particles.write(soft.first + first);
    soft.tears += std::exchange(across ? particle.across : particle.down, 0);
}

template <Number R>
void EditSoftCommands<R>::drain(SoftBodies<R>& softBodies, SoftId id, const Vec3<R>& position, const Vec3<R>& size) {
    const std::uint32_t row = checkRow(softBodies.records, id, "soft body");
    const SoftRecord<R>& soft = softBodies.records[row];
    if (soft.kind != SoftKind::Liquid) refuse("soft", "only a liquid can be drained");
    checkPosition("position", position);
    for (int axis = 0; axis < 3; ++axis) checkRange("size", size[axis], 0, 4 * limits::position, " m");
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < soft.count; ++i) {
        const solver::Particle<R> particle = softBodies.particles[soft.first + i];
        if (maxComponent(abs(particle.position - position) - half(size)) <= 0) continue;
        if (kept++ != i) softBodies.particles.write(soft.first + kept - 1) = particle;
    }
    if (kept < soft.count) spliceParticles(softBodies, row, kept, soft.count - kept);
}

template struct EditSoftCommands<Fixed>;
template struct EditSoftCommands<Float>;

#define SAMESTEP_INSTANTIATE(R)                                                                \
    template void putSettings(SoftRecord<R>&, const SoftSettings<R>&);                         \
    template SoftSettings<R> settingsOf(const SoftRecord<R>&);                                 \
    template TieRecord<R> makeTie(const State<R>&, const Tie&, const Vec3<R>&);                \
    template void spliceParticles(SoftBodies<R>&, std::uint32_t, std::uint32_t, std::uint32_t, \
                                  std::span<const solver::Particle<R>>);                       \
    template void wakeTied(SoftBodies<R>&, std::uint32_t);                                     \
    template void moveTied(SoftBodies<R>&, std::uint32_t);                                     \
    template void removeTiesOf(SoftBodies<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
