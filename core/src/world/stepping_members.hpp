// Making a `World` and running it.
#pragma once

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/commands.hpp"
#include "core/src/world/members.hpp"
#include "core/src/world/step.hpp"

#include <utility>

namespace samestep::core {

template <Number R>
const solver::Kernels<R>& chooseKernels(Simd simd) {
    static const std::vector<const solver::Kernels<R>*> available = solver::simdKernels<R>();
    return simd == Simd::Auto && !available.empty() ? *available.front() : solver::plainKernels<R>();
}

template <Number R>
void flipOneBit(Simulation<R>& sim) {
    const auto& bodies = sim.state.bodies;
    std::uint32_t first = none;
    for (std::uint32_t slot = 0; slot < bodies.size(); ++slot) {
        if (bodies[slot].status != BodyStatus::Alive || bodies[slot].motion != Motion::Dynamic) continue;
        if (first == none || bodies[slot].serial < bodies[first].serial) first = slot;
    }
    if (first == none) return;
    R& x = sim.state.bodyStates.write(first).position.x;
    x = R::fromRaw(x.raw() ^ 1);
    sim.caches.bodyMoved(first);
}

template <Number R>
void checkStep(Host<R>& host, std::span<const Input> inputs) {
    host.betweenSteps();
    if (host.writing().state.globals().tick == INT32_MAX)
        throw Error(ErrorCode::CapacityExceeded, "the world has reached its last tick, 2,147,483,647");
    if (host.activity == Host<R>::Activity::Listening)
        throw Error(ErrorCode::WrongMoment, "a listener cannot step the world");
    if (inputs.size() > limits::players)
        refuse("inputs", "there are " + std::to_string(inputs.size()) + ", but " + std::to_string(limits::players) +
                             " players at most");
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i].size() > limits::inputBytes)
            refuse(indexed("inputs", i), "must be at most " + std::to_string(limits::inputBytes) + " bytes long");
    }
}

/// The part of a step that may run on another thread.
template <Number R>
void advance(Host<R>& host, std::span<const Input> inputs) {
    const StrictFloatScope strict;
    Simulation<R>& sim = host.sim;
    step(host.engine, inputs);
    if (host.desyncTick == sim.state.globals().tick) flipOneBit(sim);
    const PhaseScope phase(sim.profiler, Phase::Hashing);
    sim.store.hash(sim.workers);
}

template <Number R>
void announce(Host<R>& host, std::span<const Input> inputs) {
    host.publishStep(inputs);
    if (host.failure) std::rethrow_exception(std::exchange(host.failure, nullptr));
    if (host.listeners.empty()) return;
    const typename Host<R>::Scope scope(host, Host<R>::Activity::Listening);
    // Copies, since a listener may take itself away or restore the world.
    for (std::size_t i = 0; i < host.sim.events.size(); ++i) {
        const Event<R> event = host.sim.events[i];
        for (const Hash party : {event.a.identity, event.b.identity})
            if (const auto* listener = host.listeners.find(party)) std::function{*listener}(event);
    }
}

}  // namespace samestep::core

namespace samestep {

template <Number R>
World<R>::World(const WorldDef<R>& def) {
    const StrictFloatScope strict;
    checkTickRate(def.tickRate);
    if (def.capacity > limits::bodies)
        refuse("capacity", "must be at most " + std::to_string(limits::bodies) + " bodies");
    host_ = std::make_unique<Host<R>>(*this, chooseKernels<R>(Simd::Auto));
    host_->sim.state.writeGlobals() = {.tickRate = def.tickRate,
                                       .sleep = def.sleep ? 1U : 0U,
                                       .capacity = def.capacity,
                                       .planar = def.planar ? 1U : 0U};
    SettingCommands<R>::setGravity(host_->sim, def.gravity);
}

template <Number R>
World<R>::World(World&& other) noexcept {
    *this = std::move(other);
}
template <Number R>
World<R>& World<R>::operator=(World&& other) noexcept {
    host_ = std::move(other.host_);
    if (host_ != nullptr) host_->world = this;
    return *this;
}
template <Number R>
World<R>::~World() = default;

template <Number R>
void World<R>::step(std::span<const Input> inputs) {
    checkStep(*host_, inputs);
    if (!host_->start) save(host_->start);
    {
        const typename Host<R>::Scope scope(*host_, Host<R>::Activity::Stepping);
        advance(*host_, inputs);
    }
    announce(*host_, inputs);
}

template <Number R>
void World<R>::stepAsync(std::span<const Input> inputs) {
    Host<R>& host = *host_;
    checkStep(host, inputs);
    if (!host.start) save(host.start);
    if (host.sim.workers.jobs == nullptr && host.ownJobs == nullptr) host.ownJobs = makeThreadPool(1);
    host.asyncInputs.assign(inputs.begin(), inputs.end());
    host.asyncJobs = host.sim.workers.jobs != nullptr ? host.sim.workers.jobs : host.ownJobs.get();
    host.activity = Host<R>::Activity::Stepping;
    const auto work = [](void* context, std::uint32_t /*part*/) {
        auto& own = *static_cast<Host<R>*>(context);
        try {
            advance<R>(own, own.asyncInputs);
        } catch (...) {
            own.failure = std::current_exception();
        }
    };
    host.asyncJobs->launch({work, &host});
}

template <Number R>
void World<R>::wait() {
    Host<R>& host = *host_;
    if (host.isHooked()) host.betweenSteps();
    if (host.asyncJobs == nullptr) return;
    std::exchange(host.asyncJobs, nullptr)->join();
    host.activity = Host<R>::Activity::Idle;

    announce<R>(host, host.asyncInputs);
}

template <Number R>
Hash World<R>::hash() const {
    host_->reading();
    return host_->sim.store.hash();
}

template <Number R>
void World<R>::setRunOptions(RunOptions options) {
    host_->betweenSteps();
    Simulation<R>& sim = host_->writing();
    sim.kernels = &chooseKernels<R>(options.simd);
    sim.caches.broadPhase.kernels = &sim.kernels->tree;
    const std::uint32_t threads = options.jobs != nullptr ? std::max(options.jobs->concurrency(), std::uint32_t{1}) : 1;
    sim.workers = {options.jobs, options.maxThreads == 0 ? threads : std::min(threads, options.maxThreads)};
    sim.profiler = options.profiler;
    host_->game.warn_ = sim.warn = std::move(options.warn);
}

template <Number R>
void World<R>::warn(const std::string& warning) const {
    if (const auto& receiver = host_->reading().warn) receiver(warning);
}

template <Number R>
void World<R>::reserve(std::uint32_t bodies) {
    host_->betweenSteps();
    Simulation<R>& sim = host_->writing();
    const std::uint32_t more = std::min(bodies, sim.state.globals().capacity);
    const std::uint32_t all = sim.state.bodies.size() + more, colliders = sim.state.colliders.size() + more;
    sim.state.bodies.expect(all);
    sim.state.bodyStates.expect(all);
    sim.state.massProperties.expect(all);
    sim.state.colliders.expect(colliders);
    sim.caches.bodies.reserve(all);
    sim.caches.colliders.reserve(colliders);
    sim.caches.broadPhase.reserve(colliders);
}

template <Number R>
const char* World<R>::simdTarget() const {
    return host_->reading().kernels->name;
}

template <Number R>
void World<R>::setListener(BodyId body, std::function<void(const Event<R>&)> listener) {
    const Simulation<R>& sim = host_->writing();
    if (listener)
        host_->listeners.set(sim.state, checkBody(sim.state, body), std::move(listener));
    else
        host_->listeners.remove(sim.state, body);
}

template <Number R>
void World<R>::setContactRule(std::function<void(PendingContact<R>&)> rule) {
    host_->betweenSteps();
    host_->contactRule = std::move(rule);
}

template <Number R>
void World<R>::injectDesync(Tick tick) {
    Simulation<R>& sim = host_->writing();
    host_->desyncTick = tick;
    if (tick == sim.state.globals().tick) flipOneBit(sim);
}

}  // namespace samestep
