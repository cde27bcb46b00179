#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/values.hpp"
#include "core/src/features/soft/soft.hpp"

#include <samestep/random.hpp>

namespace samestep::core {
namespace {

template <Number R>
using Particles = std::vector<solver::Particle<R>>;

template <Number R>
void checkParticleRoom(const SoftBodies<R>& softBodies, std::uint64_t present, std::uint64_t more) {
    if (present + more <= limits::softParticles && softBodies.particles.size() + more <= limits::particles) return;
    throw Error(ErrorCode::CapacityExceeded, "there can be " + std::to_string(limits::softParticles) +
                                                 " particles in a soft body and " + std::to_string(limits::particles) +
                                                 " in a world, and this would add " + std::to_string(more));
}

template <Number R, class Def>
SoftRecord<R> draftSoft(const SoftBodies<R>& softBodies, const Def& def, SoftKind kind, Stock capability) {
    const State<R>& state = softBodies.sim.state;
    checkOn(state, capability);
    checkNewRow(state, softBodies.records, def.name, limits::softBodies, "soft bodies");
    checkRange("radius", def.radius, R(kind == SoftKind::Liquid ? 0.005 : 0.001), 10, " m");
    SoftRecord<R> soft{.level = checkLevel(state, def.level), .kind = kind, .radius = def.radius};
    within([] { return "settings"; }, [&] { putSettings(soft, def.settings); });
    return soft;
}

template <Number R>
R checkLink(std::string_view place, R length, std::uint32_t links) {
    checkRange(place, length, R(0.002) * links, min(R(100) * links, limits::staticSize),
               " m, for links of 2 mm to 100 m");
    return length / R(links);
}

template <Number R>
R checkParticleMass(R mass, std::size_t count) {
    checkRange("mass", mass, R(0.000001) * count, 1'000'000, " kg");
    return mass / R(count);
}

template <Number R>
SoftId insertSoft(SoftBodies<R>& softBodies, SoftRecord<R> soft, const std::string& name, const Particles<R>& particles,
                  std::span<const Tie> ties) {
    State<R>& state = softBodies.sim.state;
    for (const solver::Particle<R>& particle : particles) checkPosition("position", particle.position);
    if (ties.size() > limits::ties) refuse("ties", "there can be " + std::to_string(limits::ties) + " at most");
    for (std::size_t i = 0; i < ties.size(); ++i) {
        within([&] { return indexed("ties", i); },
               [&] {
                   checkRange<R>("particle", std::min(ties[i].particle, limits::particles), 0, particles.size() - 1);
                   makeTie(state, ties[i], particles[ties[i].particle].position);
               });
    }
    soft.serial = state.writeGlobals().nextSerial++;
    soft.name = state.texts.add(name);
    soft.first = softBodies.particles.size();
    softBodies.records.push(soft);
    spliceParticles<R>(softBodies, softBodies.records.size() - 1, 0, 0, particles);
    for (const Tie& each : ties) EditSoftCommands<R>::tie(softBodies, SoftId{soft.serial, 1}, each);
    return {soft.serial, 1};
}

/// A perfect lattice would stand in columns, so each particle is a little off.
template <Number R>
void fill(const SoftBodies<R>& softBodies, const LiquidBlock<R>& block, R radius, std::uint32_t present,
          Particles<R>& particles) {
    checkPosition("position", block.position);
    checkVelocity("velocity", block.velocity);
    std::array<std::int64_t, 3> counts{};
    for (int axis = 0; axis < 3; ++axis) {
        checkRange("size", block.size[axis], 0, limits::staticSize, " m");
        counts[axis] = std::max<std::int64_t>(floorToInt(block.size[axis] / (radius * 2) + R(0.01)), 1);
    }
    checkParticleRoom(softBodies, present,
                      particles.size() + static_cast<std::uint64_t>(counts[0] * counts[1] * counts[2]));
    Random random{present + particles.size()};
    const auto place = [&](int axis, std::int64_t i) {
        return radius * (R(2 * i + 1 - counts[axis]) + random.uniform<R>(R(-0.02), R(0.02)));
    };
    for (std::int64_t y = 0; y < counts[1]; ++y) {
        for (std::int64_t z = 0; z < counts[2]; ++z) {
            for (std::int64_t x = 0; x < counts[0]; ++x) {
                particles.push_back({block.position + Vec3<R>{place(0, x), place(1, y), place(2, z)}, block.velocity});
                checkPosition("position", particles.back().position);
            }
        }
    }
}

}  // namespace

template <Number R>
SoftId AddSoftCommands<R>::addRope(SoftBodies<R>& softBodies, const RopeDef<R>& def) {
    SoftRecord<R> soft = draftSoft(softBodies, def, SoftKind::Rope, Stock::Ropes);
    if (def.points.size() < 2) refuse("points", "a rope needs two or more");
    if (def.segments == 0) refuse("segments", "must be at least 1");
    checkParticleRoom(softBodies, 0, std::uint64_t{def.segments} + 1);
    std::vector<R> along{0};
    for (std::size_t i = 0; i < def.points.size(); ++i) {
        checkPosition(indexed("points", i), def.points[i]);
        if (i > 0) along.push_back(along.back() + length(def.points[i] - def.points[i - 1]));
        checkRange("points", along.back(), 0, limits::staticSize, " m long");
    }
    soft.columns = def.segments + 1;
    soft.rows = 1;
    soft.across = checkLink(def.length ? "length" : "points", def.length.value_or(along.back()), def.segments);
    soft.particleMass = checkParticleMass(def.mass, soft.columns);

    // Slack in a dead straight line would buckle at random, so it starts as a sag of about the right length.
    const R slack = max(soft.across * def.segments - along.back(), 0);
    const R sag = slack < R(0.0001) ? 0 : sqrt(wideProduct(slack, along.back() * R(0.375) + slack * R(0.25)));
    const Vec3<R> down = normalized(softBodies.sim.state.globals().gravity);
    Particles<R> particles;
    for (std::size_t i = 0, leg = 1; i <= def.segments; ++i) {
        const R part = R(i) / R(def.segments), distance = along.back() * part;
        while (leg + 1 < along.size() && along[leg] < distance) ++leg;
        const R legLength = along[leg] - along[leg - 1],
                onLeg = legLength > 0 ? (distance - along[leg - 1]) / legLength : 0;
        const Vec3<R> point = def.points[leg - 1] + (def.points[leg] - def.points[leg - 1]) * onLeg;
        particles.push_back({point + down * (sag * 4 * part * (1 - part)), {}, i < def.segments ? 1U : 0U});
    }
    return insertSoft<R>(softBodies, soft, def.name, particles, def.ties);
}

template <Number R>
SoftId AddSoftCommands<R>::addCloth(SoftBodies<R>& softBodies, const ClothDef<R>& def) {
    SoftRecord<R> soft = draftSoft(softBodies, def, SoftKind::Cloth, Stock::Cloth);
    if (def.columns < 2 || def.rows < 2) refuse(def.columns < 2 ? "columns" : "rows", "must be at least 2");
    checkParticleRoom(softBodies, 0, std::uint64_t{def.columns} * def.rows);
    checkPosition("position", def.position);
    const Transform<R> pose{def.position, checkRotation("rotation", def.rotation)};
    soft.columns = def.columns;
    soft.rows = def.rows;
    soft.across = checkLink("width", def.width, def.columns - 1);
    soft.down = checkLink("depth", def.depth, def.rows - 1);
    soft.particleMass = checkParticleMass(def.mass, std::size_t{def.columns} * def.rows);
    Particles<R> particles;
    for (std::uint32_t row = 0; row < def.rows; ++row) {
        for (std::uint32_t column = 0; column < def.columns; ++column) {
            const Vec3<R> flat{soft.across * column - half(def.width), 0, soft.down * row - half(def.depth)};
            particles.push_back({pose * flat, {}, column + 1 < def.columns ? 1U : 0U, row + 1 < def.rows ? 1U : 0U});
        }
    }
    return insertSoft<R>(softBodies, soft, def.name, particles, def.ties);
}

template <Number R>
SoftId AddSoftCommands<R>::addLiquid(SoftBodies<R>& softBodies, const LiquidDef<R>& def) {
    SoftRecord<R> soft = draftSoft(softBodies, def, SoftKind::Liquid, Stock::Liquids);
    checkRange("density", def.density, 1, 100'000, " kg/m³");
    soft.particleMass = clamp(def.density * def.radius * def.radius * def.radius * 8, R(0.000001), 1'000'000);
    Particles<R> particles;
    for (std::size_t i = 0; i < def.blocks.size(); ++i)
        within([&] { return indexed("blocks", i); },
               [&] { fill(softBodies, def.blocks[i], def.radius, 0, particles); });
    return insertSoft<R>(softBodies, soft, def.name, particles, {});
}

template <Number R>
void AddSoftCommands<R>::pour(SoftBodies<R>& softBodies, SoftId id, const LiquidBlock<R>& block) {
    const std::uint32_t row = checkRow(softBodies.records, id, "soft body");
    const SoftRecord<R>& soft = softBodies.records[row];
    if (soft.kind != SoftKind::Liquid) refuse("soft", "only a liquid can be poured");
    Particles<R> particles;
    fill(softBodies, block, soft.radius, soft.count, particles);
    spliceParticles<R>(softBodies, row, soft.count, 0, particles);
}

template struct AddSoftCommands<Fixed>;
template struct AddSoftCommands<Float>;

}  // namespace samestep::core
