#include "core/src/capabilities/index.hpp"
#include "core/src/soft/soft.hpp"
#include "core/src/state/validation.hpp"
#include "math/src/hash.hpp"

namespace samestep::core {
namespace {

template <Number R>
class CapabilityValidator {
public:
    CapabilityValidator(const State<R>& state, Ownership& texts)
        : state_(state), texts_(texts), values_(state.values) {}

    void run() {
        checkDeclarations();
        checkOrdered(state_.levels, limits::levels, [&](const LevelRecord& level) {
            claimValues(level.firstValue);
            return between(level.addedAt, 0, state_.globals().tick);
        });
        checkOrdered(state_.zones, limits::zones, [&](const ZoneRecord<R>& zone) {
            claimValues(zone.firstValue);
            return isLevel(zone.level) && zone.kind <= solver::ShapeKind::Mesh &&
                   solver::isCooked(zone.kind) == (zone.shapeKey != 0) && isWithin(zone.extent, limits::staticSize) &&
                   isWithin(zone.position, limits::position) && isUnit(zone.rotation);
        });
        checkOrdered(state_.springs, limits::springs, [&](const SpringRecord<R>& spring) {
            return isBody(spring.body) && (spring.connectedBody == none || isBody(spring.connectedBody)) &&
                   isWithin(spring.anchor, limits::jointArm) &&
                   isWithin(spring.connectedAnchor,
                            spring.connectedBody == none ? limits::position : limits::jointArm) &&
                   between(spring.restLength, 0, limits::position) && between(spring.stiffness, 0, limits::force) &&
                   between(spring.damping, 0, limits::force);
        });
        checkBodies();
        checkSoftBodies();
        claimValues(state_.globals().firstValue);
        claimValues(state_.globals().firstCeiling);
        values_.finish();
    }

private:
    bool isLevel(std::uint32_t level) const { return level == none || rowOf(state_.levels, level) != none; }
    bool isBody(std::uint32_t body) const {
        return body < state_.bodies.size() && state_.bodies[body].status == BodyStatus::Alive;
    }
    void claimValues(std::uint32_t first) { values_.claimChain(state_.values, first); }

    template <class Record, class IsSound>
    void checkOrdered(const Table<Record>& table, std::uint32_t most, const IsSound& isSound) {
        require(table.size() <= most, table, 0, "count");
        for (std::uint32_t row = 0; row < table.size(); ++row) {
            require(table[row].serial < state_.globals().nextSerial &&
                        (row == 0 || table[row - 1].serial < table[row].serial),
                    table, row, "serial");
            texts_.claimChain(state_.texts, table[row].name);
            require(isSound(table[row]), table, row, "value");
        }
    }

    /// Whether a check that is meant for a caller's values passes.
    template <class Check>
    static bool passes(const Check& check) {
        try {
            check();
            return true;
        } catch (const Error&) {
            return false;
        }
    }

    void checkDeclarations() {
        const auto& table = state_.capabilities;
        require(state_.globals().capabilities >> stockCapabilities<R>().size() == 0, state_.world, 0, "capabilities");
        require(table.size() <= limits::capabilities, table, 0, "count");
        for (std::uint32_t row = 0; row < table.size(); ++row) {
            texts_.claimChain(state_.texts, table[row].definition);
            const std::string text = state_.texts.read(table[row].definition);
            require(table[row].key == hashBytes(text.data(), text.size()) &&
                        passes([&] { checkCapability(decodeCapability<R>(text)); }),
                    table, row, "definition");
        }
    }

    void checkBodies() {
        std::uint32_t pieces = 0;
        for (std::uint32_t slot = 0; slot < state_.bodies.size(); ++slot) {
            const BodyRecord<R>& body = state_.bodies[slot];
            if (!isBody(slot)) continue;
            claimValues(body.firstValue);
            require(isLevel(body.level) && between(body.damage, 0, limits::force), state_.bodies, slot,
                    "level or damage");
            pieces += body.has(BodyRecord<R>::Piece) ? 1 : 0;
        }
        require(pieces == state_.globals().pieceCount, state_.world, 0, "pieceCount");
    }

    bool hasSoundParticles(const SoftRecord<R>& soft) const {
        for (std::uint32_t i = 0; i < soft.count; ++i) {
            const solver::Particle<R>& particle = state_.particles[soft.first + i];
            const bool isLinked = soft.kind != SoftKind::Liquid;
            if (!isWithin(particle.position, limits::position) || !isWithin(particle.velocity, limits::speed + 1) ||
                particle.across > (isLinked && (i + 1) % soft.columns != 0 ? 1U : 0U) ||
                particle.down > (isLinked && i + soft.columns < soft.count ? 1U : 0U))
                return false;
        }
        return true;
    }

    static bool hasSoundGrid(const SoftRecord<R>& soft) {
        if (soft.kind == SoftKind::Liquid) return soft.columns == 0 && soft.rows == 0 && soft.radius >= R(0.005);
        const auto isLink = [](R length) { return between(length, R(0.0019), 101); };
        return soft.columns > 1 && std::uint64_t{soft.columns} * soft.rows == soft.count && isLink(soft.across) &&
               (soft.kind == SoftKind::Rope ? soft.rows == 1 && soft.down == 0
                                            : soft.kind == SoftKind::Cloth && soft.rows > 1 && isLink(soft.down));
    }

    void checkSoftBodies() {
        std::uint32_t particles = 0;
        checkOrdered(state_.softBodies, limits::softBodies, [&](SoftRecord<R> soft) {
            if (soft.first != particles || soft.count > limits::softParticles) return false;
            particles += soft.count;
            return particles <= state_.particles.size() && isLevel(soft.level) && between(soft.radius, R(0.001), 10) &&
                   between(soft.particleMass, R(0.0000009), 1'000'000) && isWithin(soft.lower, limits::position) &&
                   isWithin(soft.upper, limits::position) && hasSoundGrid(soft) && hasSoundParticles(soft) &&
                   passes([&] { putSettings(soft, settingsOf(soft)); });
        });
        require(particles == state_.particles.size(), state_.particles, 0, "count");
        const auto& ties = state_.ties;
        for (std::uint32_t row = 0; row < ties.size(); ++row) {
            const TieRecord<R>& each = ties[row];
            const std::uint32_t soft = rowOf(state_.softBodies, each.serial);
            require(soft != none && state_.softBodies[soft].kind != SoftKind::Liquid &&
                        each.particle < state_.softBodies[soft].count &&
                        (row == 0 || std::pair(ties[row - 1].serial, ties[row - 1].particle) <
                                         std::pair(each.serial, each.particle)) &&
                        (row < limits::ties || ties[row - limits::ties].serial != each.serial),
                    ties, row, "particle");
            require((each.body == none || isBody(each.body)) && isWithin(each.anchor, limits::position), ties, row,
                    "body");
        }
    }

    const State<R>& state_;
    Ownership& texts_;
    Ownership values_;
};

}  // namespace

template <Number R>
void validateCapabilities(const State<R>& state, Ownership& texts) {
    CapabilityValidator<R>(state, texts).run();
}

template void validateCapabilities(const State<Fixed>&, Ownership&);
template void validateCapabilities(const State<Float>&, Ownership&);

}  // namespace samestep::core
