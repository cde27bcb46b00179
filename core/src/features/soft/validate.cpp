#include "core/src/contacts/constraints.hpp"
#include "core/src/features/soft/soft.hpp"

namespace samestep::core {

namespace {

template <Number R>
bool hasSoundParticles(const SoftBodies<R>& softBodies, const SoftRecord<R>& soft) {
    for (std::uint32_t i = 0; i < soft.count; ++i) {
        const solver::Particle<R>& particle = softBodies.particles[soft.first + i];
        const bool isLinked = soft.kind != SoftKind::Liquid;
        if (!isWithin(particle.position, limits::position) || !isWithin(particle.velocity, limits::speed + 1) ||
            particle.across > (isLinked && (i + 1) % soft.columns != 0 ? 1U : 0U) ||
            particle.down > (isLinked && i + soft.columns < soft.count ? 1U : 0U))
            return false;
    }
    return true;
}

template <Number R>
bool hasSoundGrid(const SoftRecord<R>& soft) {
    if (soft.kind == SoftKind::Liquid) return soft.columns == 0 && soft.rows == 0 && soft.radius >= R(0.005);
    const auto isLink = [](R length) { return between(length, R(0.0019), 101); };
    return soft.columns > 1 && std::uint64_t{soft.columns} * soft.rows == soft.count && isLink(soft.across) &&
           (soft.kind == SoftKind::Rope ? soft.rows == 1 && soft.down == 0
                                        : soft.kind == SoftKind::Cloth && soft.rows > 1 && isLink(soft.down));
}

}  // namespace

template <Number R>
void validateSoftBodies(const SoftBodies<R>& softBodies, Validation<R>& validation) {
    std::uint32_t particles = 0;
    validation.checkOrdered(softBodies.records, limits::softBodies, [&](SoftRecord<R> soft) {
        if (soft.first != particles || soft.count > limits::softParticles) return false;
        particles += soft.count;
        return particles <= softBodies.particles.size() && validation.isLevel(soft.level) &&
               between(soft.radius, R(0.001), 10) && between(soft.particleMass, R(0.0000009), 1'000'000) &&
               isWithin(soft.lower, limits::position) && isWithin(soft.upper, limits::position) && hasSoundGrid(soft) &&
               hasSoundParticles(softBodies, soft) && passes([&] { putSettings(soft, settingsOf(soft)); });
    });
    require(particles == softBodies.particles.size(), softBodies.particles, 0, "count");
    const auto& ties = softBodies.ties;
    for (std::uint32_t row = 0; row < ties.size(); ++row) {
        const TieRecord<R>& each = ties[row];
        const std::uint32_t soft = rowOf(softBodies.records, each.serial);
        require(soft != none && softBodies.records[soft].kind != SoftKind::Liquid &&
                    each.particle < softBodies.records[soft].count &&
                    (row == 0 ||
                     std::pair(ties[row - 1].serial, ties[row - 1].particle) < std::pair(each.serial, each.particle)) &&
                    (row < limits::ties || ties[row - limits::ties].serial != each.serial),
                ties, row, "particle");
        require((each.body == none || validation.isAlive(each.body)) && isWithin(each.anchor, limits::position) &&
                    isSound(each.span),
                ties, row, "body");
    }
}

template void validateSoftBodies(const SoftBodies<Fixed>&, Validation<Fixed>&);
template void validateSoftBodies(const SoftBodies<Float>&, Validation<Float>&);

}  // namespace samestep::core
