// What a `World` keeps around its simulation: who may call now, who is watching, and where in history it stands.
#pragma once

#include <samestep/game_state.hpp>
#include <samestep/world.hpp>

#include "core/src/simulation.hpp"

#include <map>
#include <mutex>

namespace samestep::core {

template <Number R>
struct Host {
    enum class Activity : std::uint8_t { Idle, Stepping, Observing, Listening };

    explicit Host(const solver::Kernels<R>& kernels) : sim(kernels) {}
    ~Host() {
        if (asyncJobs != nullptr) asyncJobs->join();
    }
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;

    // Each of these throws `WrongMoment` if the call has to wait.

    const Simulation<R>& reading() const {
        if (activity == Activity::Stepping)
            throw Error(ErrorCode::WrongMoment, "the world is in a step; after stepAsync, call wait first");
        return sim;
    }
    Simulation<R>& writing() {
        reading();
        if (activity == Activity::Observing)
            throw Error(ErrorCode::WrongMoment, "an observer may read the world but not change it");
        return sim;
    }
    /// For queries, from any thread: with the caches' poses and trees up to date.
    const Simulation<R>& placed() {
        if (reading().caches.needsPlacing()) {
            const std::lock_guard lock(placing);
            sim.caches.placeBodies();
        }
        return sim;
    }

    /// Sets the activity for as long as it lives.
    class Scope {
    public:
        Scope(Host& host, Activity now) : host_(host), before_(host.activity.exchange(now)) {}
        ~Scope() { host_.activity = before_; }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        Host& host_;
        Activity before_;
    };

    template <class Tell>
    void tellObservers(const Tell& tell) {
        if (observers.empty()) return;
        const Scope scope(*this, Activity::Observing);
        for (Observer* observer : observers) tell(*observer);
    }
    void newRevision() { revision = ++lastRevision; }

    Simulation<R> sim;
    GameState game;
    std::atomic<Activity> activity{Activity::Idle};
    std::mutex placing;

    std::vector<Observer*> observers;
    std::uint64_t revision = 0, lastRevision = 0;
    Bytes encoded;
    Snapshot start;
    std::vector<BodyId> appeared, vanished;
    std::optional<Tick> desyncTick;

    std::map<BodyId, std::function<void(const Event<R>&)>> listeners;

    /// The system that a step was launched on, until it is joined.
    JobSystem* asyncJobs = nullptr;
    std::unique_ptr<JobSystem> ownJobs;
    std::vector<Input> asyncInputs;
    std::exception_ptr asyncFailure;
};

/// How the project's own tests and benchmarks get at a world's insides.
struct Inside {
    template <Number R>
    static Simulation<R>& of(World<R>& world) {
        return world.host_->sim;
    }
};

}  // namespace samestep::core
