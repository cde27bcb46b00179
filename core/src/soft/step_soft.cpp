#include "core/src/capabilities/values.hpp"
#include "core/src/soft/soft.hpp"
#include "solver/src/dynamics/inertia.hpp"

#include <samestep/random.hpp>

namespace samestep::core {
namespace {

/// The oldest go first, from the oldest liquid.
template <Number R>
void capParticles(Simulation<R>& sim) {
    State<R>& state = sim.state;
    std::uint32_t total = 0;
    for (const SoftRecord<R>& soft : state.softBodies.all()) total += soft.kind == SoftKind::Liquid ? soft.count : 0;
    const std::uint32_t most = countAt(sim, stock::maxParticles);
    for (std::uint32_t row = 0; total > most; ++row) {
        if (state.softBodies[row].kind != SoftKind::Liquid) continue;
        const std::uint32_t count = std::min(total - most, state.softBodies[row].count);
        spliceParticles(state, row, 0, count);
        total -= count;
    }
}

/// One tick of one soft body.
template <Number R>
class SoftStep {
public:
    SoftStep(Simulation<R>& sim, std::uint32_t row)
        : sim_(sim),
          state_(sim.state),
          row_(row),
          soft_(state_.softBodies[row]),
          swarm_(sim.softScratch.swarm),
          where_{none, soft_.level, state_.particles[soft_.first].position},
          gravity_(state_.globals().gravity * clamp(soft_.gravityFactor * gravityScaleAt(sim, where_), -100, 100)),
          tickRate_(state_.globals().tickRate) {}

    void run() {
        sim_.caches.placeBodies();
        if (soft_.asleep != 0 && checksum() == soft_.surroundings) return;
        SoftScratch<R>& scratch = sim_.softScratch;
        const auto stored = state_.particles.all().subspan(soft_.first, soft_.count);
        scratch.particles.assign(stored.begin(), stored.end());
        if (soft_.kind == SoftKind::Liquid) order_ = scratch.liquid.arrange(stored, soft_.radius, tickRate_);
        load();
        findObstacles(sim_, soft_);
        if (soft_.kind == SoftKind::Liquid)
            scratch.liquid.solve(swarm_, soft_.radius, soft_.viscosity);
        else
            soft_.tears += scratch.fabric.solve(swarm_, weave(), scratch.particles, scratch.hitches);
        const R speed = store();
        pushObstacles(sim_, soft_);
        rest(speed);
        state_.softBodies.write(row_) = soft_;
    }

private:
    std::uint32_t particleAt(std::uint32_t place) const { return order_.empty() ? place : order_[place]; }

    solver::Weave<R> weave() const {
        solver::Weave<R> weave{soft_.columns,      soft_.rows,      soft_.across,         soft_.down,
                               soft_.particleMass, soft_.stiffness, soft_.shearStiffness, soft_.bendStiffness,
                               soft_.tearForce,    soft_.tears > 0};
        // Springs in a row.
        if (soft_.kind == SoftKind::Rope && soft_.stiffness > 0)
            weave.stiffness = wideProduct(soft_.stiffness, R(soft_.count - 1)) / R(1);
        return weave;
    }

    void load() {
        constexpr std::array subSteps{stock::ropeSubSteps, stock::clothSubSteps, stock::liquidSubSteps};
        const auto perSecond =
            static_cast<int>(60 * countAt(sim_, subSteps[static_cast<std::size_t>(soft_.kind)], where_));
        swarm_.steps = swarm_.stepsLeft = (perSecond + tickRate_ - 1) / tickRate_;
        swarm_.rate = swarm_.steps * tickRate_;
        const R subStep = 1 / swarm_.rate;
        swarm_.keep = 1 / (1 + soft_.damping * subStep);
        swarm_.gain = (gravity_ * subStep + soft_.wind * (1 - swarm_.keep)) * subStep;
        swarm_.positions.resize(soft_.count);
        swarm_.previous.resize(soft_.count);
        for (std::uint32_t i = 0; i < soft_.count; ++i) {
            const solver::Particle<R>& particle = sim_.softScratch.particles[particleAt(i)];
            swarm_.positions[i] = particle.position;
            swarm_.previous[i] = particle.position - particle.velocity * subStep;
        }
    }

    /// Returns the greatest speed, as seen over the whole tick.
    R store() {
        constexpr Vec3<R> edge{limits::position, limits::position, limits::position};
        const R longestPace = limits::speed / swarm_.rate;
        R travel = 0;
        soft_.lower = edge;
        soft_.upper = -edge;
        for (std::uint32_t i = 0; i < soft_.count; ++i) {
            solver::Particle<R> particle = sim_.softScratch.particles[particleAt(i)];
            const Vec3<R> position = min(max(swarm_.positions[i], -edge), edge);
            travel = max(travel, maxComponent(abs(position - particle.position)));
            particle.velocity = solver::limited(position - swarm_.previous[i], longestPace) * swarm_.rate;
            particle.position = position;
            state_.particles.write(soft_.first + particleAt(i)) = particle;
            soft_.lower = min(soft_.lower, position);
            soft_.upper = max(soft_.upper, position);
        }
        return min(travel, 1) * tickRate_;
    }

    std::optional<std::uint64_t> checksum() const {
        std::optional<std::uint64_t> sum = stillSurroundings(sim_, soft_);
        for (int axis = 0; axis < 3 && sum; ++axis)
            sum = Random{*sum + static_cast<std::uint64_t>(gravity_[axis].raw())}.next();
        return sum;
    }

    /// It sleeps after a second below 5 mm/s.
    void rest(R speed) {
        const bool slow = speed < R(0.005) && state_.globals().sleep != 0;
        soft_.restTicks = slow && soft_.asleep == 0 ? soft_.restTicks + 1 : 0;
        soft_.asleep = 0;
        if (soft_.restTicks < static_cast<std::uint32_t>(tickRate_)) return;
        sim_.caches.placeBodies();
        const std::optional<std::uint64_t> sum = checksum();
        soft_.asleep = sum ? 1 : 0;
        soft_.surroundings = sum.value_or(0);
        for (std::uint32_t i = 0; i < soft_.count && sum; ++i) state_.particles.write(soft_.first + i).velocity = {};
    }

    Simulation<R>& sim_;
    State<R>& state_;
    std::uint32_t row_;
    SoftRecord<R> soft_;
    solver::Swarm<R>& swarm_;
    Whereabouts<R> where_;
    Vec3<R> gravity_;
    int tickRate_;
    /// Of the swarm's particles among the soft body's, if that is not their own.
    std::span<const std::uint32_t> order_;
};

}  // namespace

template <Number R>
void stepSoftBodies(Simulation<R>& sim, SoftKind kind) {
    if (kind == SoftKind::Liquid) capParticles(sim);
    for (std::uint32_t row = 0; row < sim.state.softBodies.size(); ++row)
        if (sim.state.softBodies[row].kind == kind && sim.state.softBodies[row].count > 0) SoftStep<R>(sim, row).run();
}

template void stepSoftBodies(Simulation<Fixed>&, SoftKind);
template void stepSoftBodies(Simulation<Float>&, SoftKind);

}  // namespace samestep::core
