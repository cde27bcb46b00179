#include "core/src/bodies/values.hpp"
#include "core/src/features/soft/soft.hpp"
#include "solver/src/dynamics/inertia.hpp"

#include <samestep/random.hpp>

namespace samestep::core {
namespace {

/// m/s.
constexpr double restingSpeed = 0.005;
/// A link is about as stiff as a spring of m / h², with m a particle's mass. At a sub-step rate whose square is this
/// many times the ratio of a load's mass to m, the load would stretch one link by 1.6 mm.
constexpr int squaredRatePerLoad = 6000;
/// A load raises the sub-steps in a sixtieth of a second to no more than this, and those times the particles likewise.
constexpr std::uint32_t mostLoadedSubSteps = 128, mostLoadedWork = 1 << 18;

/// The oldest go first, from the oldest liquid.
template <Number R>
void capParticles(SoftBodies<R>& softBodies) {
    std::uint32_t total = 0;
    for (const SoftRecord<R>& soft : softBodies.records.all()) total += soft.kind == SoftKind::Liquid ? soft.count : 0;
    const std::uint32_t most = countAt(softBodies.sim, stock::maxParticles);
    for (std::uint32_t row = 0; total > most; ++row) {
        if (softBodies.records[row].kind != SoftKind::Liquid) continue;
        const std::uint32_t count = std::min(total - most, softBodies.records[row].count);
        spliceParticles(softBodies, row, 0, count);
        total -= count;
    }
}

/// One tick of one soft body.
template <Number R>
class SoftStep {
public:
    SoftStep(SoftBodies<R>& softBodies, std::uint32_t row)
        : softBodies_(softBodies),
          sim_(softBodies.sim),
          state_(sim_.state),
          row_(row),
          soft_(softBodies_.records[row]),
          particleSet_(softBodies.scratch.particleSet),
          where_{none, soft_.level, softBodies_.particles[soft_.first].position},
          gravity_(gravityAt(sim_, where_) * clamp(soft_.gravityFactor * gravityScaleAt(sim_, where_), -100, 100)),
          tickRate_(state_.globals().tickRate) {}

    void run() {
        sim_.caches.placeBodies();
        if (soft_.asleep != 0 && checksum() == soft_.surroundings) return;
        SoftScratch<R>& scratch = softBodies_.scratch;
        const auto stored = softBodies_.particles.all().subspan(soft_.first, soft_.count);
        scratch.particles.assign(stored.begin(), stored.end());
        if (soft_.kind == SoftKind::Liquid) order_ = scratch.liquid.arrange(stored, soft_.radius, tickRate_);
        load();
        findObstacles(softBodies_, soft_);
        const std::uint32_t tearsBefore = soft_.tears;
        if (soft_.kind == SoftKind::Liquid)
            scratch.liquid.solve(particleSet_, soft_.radius, soft_.viscosity);
        else
            soft_.tears += scratch.fabric.solve(particleSet_, spec(), scratch.particles, scratch.attachments);
        if (soft_.kind != SoftKind::Liquid && soft_.stiffness < 0)
            forbidGain(softBodies_, soft_, gravity_ / R(tickRate_));
        const bool isSlow = store() < R(restingSpeed) && soft_.tears == tearsBefore;
        pushObstacles(softBodies_, soft_, isSlow);
        rest(isSlow);
        softBodies_.records.write(row_) = soft_;
    }

private:
    std::uint32_t particleAt(std::uint32_t place) const { return order_.empty() ? place : order_[place]; }

    solver::FabricSpec<R> spec() const {
        solver::FabricSpec<R> spec{soft_.columns,      soft_.rows,      soft_.across,         soft_.down,
                                   soft_.particleMass, soft_.stiffness, soft_.shearStiffness, soft_.bendStiffness,
                                   soft_.tearForce,    soft_.tears > 0};
        // Springs in a row.
        if (soft_.kind == SoftKind::Rope && soft_.stiffness > 0)
            spec.stiffness = wideProduct(soft_.stiffness, R(soft_.count - 1)) / R(1);
        return spec;
    }

    /// In a sixtieth of a second. What is tied up takes more while a heavy body lies on it.
    std::uint32_t chooseSubSteps() const {
        constexpr std::array values{stock::ropeSubSteps, stock::clothSubSteps, stock::liquidSubSteps};
        const StockValue& value = values[static_cast<std::size_t>(soft_.kind)];
        const std::uint32_t given = countAt(sim_, value, where_);
        if (tiesOf(softBodies_, soft_.serial).empty()) return given;
        const R ratio = min(heaviestLoadOf(softBodies_, soft_) / soft_.particleMass, 100'000);
        R wanted = sqrt(ratio * squaredRatePerLoad) / 60;
        if (const Vec3<R>* ceiling = findInChain(state_, state_.globals().firstCeiling, value.key))
            wanted = clamp(ceiling->x, 0, wanted);
        return std::max(given, std::min({static_cast<std::uint32_t>(floorToInt(wanted)), mostLoadedSubSteps,
                                         mostLoadedWork / soft_.count}));
    }

    void load() {
        const auto perSecond = static_cast<int>(60 * chooseSubSteps());
        particleSet_.steps = particleSet_.stepsLeft = (perSecond + tickRate_ - 1) / tickRate_;
        particleSet_.rate = particleSet_.steps * tickRate_;
        const R subStep = 1 / particleSet_.rate;
        particleSet_.dampingFactor = 1 / (1 + soft_.damping * subStep);
        particleSet_.displacementChange =
            (gravity_ * subStep + soft_.wind * (1 - particleSet_.dampingFactor)) * subStep;
        particleSet_.positions.resize(soft_.count);
        particleSet_.previous.resize(soft_.count);
        for (std::uint32_t i = 0; i < soft_.count; ++i) {
            const solver::Particle<R>& particle = softBodies_.scratch.particles[particleAt(i)];
            particleSet_.positions[i] = particle.position;
            particleSet_.previous[i] = particle.position - particle.velocity * subStep;
        }
    }

    /// Returns the greatest speed, as seen over the whole tick.
    R store() {
        constexpr Vec3<R> edge{limits::position, limits::position, limits::position};
        const R longestDisplacement = limits::speed / particleSet_.rate;
        R travel = 0;
        soft_.lower = edge;
        soft_.upper = -edge;
        for (std::uint32_t i = 0; i < soft_.count; ++i) {
            solver::Particle<R> particle = softBodies_.scratch.particles[particleAt(i)];
            if (solver::squared(particleSet_.positions[i] - particle.position) >
                solver::squared(softBodies_.scratch.reaches[i] - soft_.radius))
                keepOutOfStatics(softBodies_, soft_, particle.position, particleSet_.positions[i],
                                 particleSet_.previous[i]);
            const Vec3<R> position = min(max(particleSet_.positions[i], -edge), edge);
            travel = max(travel, maxComponent(abs(position - particle.position)));
            particle.velocity =
                solver::limited(position - particleSet_.previous[i], longestDisplacement) * particleSet_.rate;
            particle.position = position;
            softBodies_.particles.write(soft_.first + particleAt(i)) = particle;
            soft_.lower = min(soft_.lower, position);
            soft_.upper = max(soft_.upper, position);
        }
        return min(travel, 1) * tickRate_;
    }

    std::optional<std::uint64_t> checksum() const {
        std::optional<std::uint64_t> sum = stillSurroundings(softBodies_, soft_);
        for (int axis = 0; axis < 3 && sum; ++axis)
            sum = Random{*sum + static_cast<std::uint64_t>(gravity_[axis].raw())}.next();
        return sum;
    }

    /// It sleeps after a second of being slow.
    void rest(bool isSlow) {
        const bool slow = isSlow && state_.globals().sleep != 0;
        soft_.restTicks = slow && soft_.asleep == 0 ? soft_.restTicks + 1 : 0;
        soft_.asleep = 0;
        if (soft_.restTicks < static_cast<std::uint32_t>(tickRate_)) return;
        sim_.caches.placeBodies();
        const std::optional<std::uint64_t> sum = checksum();
        soft_.asleep = sum ? 1 : 0;
        soft_.surroundings = sum.value_or(0);
        for (std::uint32_t i = 0; i < soft_.count && sum; ++i)
            softBodies_.particles.write(soft_.first + i).velocity = {};
    }

    SoftBodies<R>& softBodies_;
    Simulation<R>& sim_;
    State<R>& state_;
    std::uint32_t row_;
    SoftRecord<R> soft_;
    solver::ParticleSet<R>& particleSet_;
    ValueContext<R> where_;
    Vec3<R> gravity_;
    int tickRate_;
    /// The order in which the solver takes the particles, or empty if it is the stored one.
    std::span<const std::uint32_t> order_;
};

}  // namespace

template <Number R>
void stepSoftBodies(SoftBodies<R>& softBodies, SoftKind kind) {
    if (kind == SoftKind::Liquid) capParticles(softBodies);
    for (std::uint32_t row = 0; row < softBodies.records.size(); ++row)
        if (softBodies.records[row].kind == kind && softBodies.records[row].count > 0)
            SoftStep<R>(softBodies, row).run();
}

template void stepSoftBodies(SoftBodies<Fixed>&, SoftKind);
template void stepSoftBodies(SoftBodies<Float>&, SoftKind);

}  // namespace samestep::core
