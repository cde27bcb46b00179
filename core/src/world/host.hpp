// What a `World` keeps around its simulation: who may call now, who is watching, and where in history it stands.
#pragma once

#include <samestep/game_state.hpp>
#include <samestep/world.hpp>

#include "core/src/codec/encoded.hpp"
#include "core/src/world/engine.hpp"
#include "core/src/world/event_outbox.hpp"
#include "core/src/world/listeners.hpp"

#include <boost/container/flat_map.hpp>

#include <mutex>

namespace samestep::core {

template <Number R>
struct Host final : BodyHooks<R> {
    enum class Activity : std::uint8_t { Idle, Stepping, Observing, Listening };

    Host(World<R>& owner, const solver::Kernels<R>& kernels) : world(&owner), engine(kernels) {
        sim.hooks.push_back(this);
        engine.template get<Capabilities<R>>().runGameCapability = [this](const std::string& name) {
            runCapability(name);
        };
        engine.template get<ContactRules<R>>().consult = [this] { runContactRule(); };
    }
    ~Host() {
        if (asyncJobs != nullptr) asyncJobs->join();
    }

    // Each of these throws `WrongMoment` if the call has to wait.

    const Simulation<R>& reading() const {
        if (activity == Activity::Stepping) checkHooked();
        return sim;
    }
    /// For what not even a capability may do inside a step.
    void betweenSteps() const;
    /// Whether this thread is in one of its capabilities.
    bool isHooked() const;
    Simulation<R>& writing() {
        reading();
        if (activity == Activity::Observing)
            throw Error(ErrorCode::WrongMoment, "an observer may read the world but not change it");
        if (inContactRule_) throw Error(ErrorCode::WrongMoment, "a contact rule may read the world but not change it");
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
    /// After a command. Returns whether to add its arguments to `encoded` and call `endLog`.
    bool beginLog(std::string_view command);
    void endLog();
    /// On the caller's thread: tells the observers of a step, and before that of the commands given in it.
    void publishStep(std::span<const Input> inputs);
    /// Waits for a step that is still running, and forgets what a step has yet to tell.
    void abandonStep();

    /// The tick that `World::play` is in.
    struct Playing {
        const TickInput* input = nullptr;
        std::uint32_t steps = 0;
        SeatMask guessesSeen = 0;
    };

    /// A recorded command that waits for its capability's place in the next step.
    struct Deferred {
        std::string capability;
        Bytes bytes;
        const ShapeLibrary* shapes;
    };

    World<R>* world;
    Engine<R> engine;
    Simulation<R>& sim = engine.sim;
    GameState game;
    std::atomic<Activity> activity{Activity::Idle};
    std::mutex placing;

    std::vector<Observer*> observers;
    std::uint64_t revision = 0, lastRevision = 0;
    Encoded<R> encoded;
    Snapshot start;
    std::vector<BodyId> appeared, vanished;
    std::optional<Tick> desyncTick;

    Playing playing;
    Snapshot undo;
    EventOutbox raised;

    Listeners<R> listeners;
    boost::container::flat_map<std::string, std::shared_ptr<Capability<R>>> capabilities;
    std::vector<Deferred> deferred;
    std::function<void(PendingContact<R>&)> contactRule;

    /// The system that a step was launched on, until it is joined.
    JobSystem* asyncJobs = nullptr;
    std::unique_ptr<JobSystem> ownJobs;
    std::vector<Input> asyncInputs;
    /// Of a step or of a capability in it.
    std::exception_ptr failure;

private:
    void bodyTeleported(std::uint32_t body) override { teleported_ = sim.state.idOf(body); }
    void checkHooked() const;
    void publish(const Encoded<R>& command);
    void runCapability(const std::string& name);
    void runContactRule();

    std::string hookName_;
    bool inContactRule_ = false;
    /// By the command that is being applied.
    BodyId teleported_;
    std::vector<Encoded<R>> loggedInStep_;
};

/// Throws `WrongMoment` if the world cannot be read now.
template <class F, Number R>
const F& readFeature(Host<R>& host) {
    host.reading();
    return host.engine.template get<F>();
}

/// How the rest of this module, and its tests, get at a world's insides.
struct Inside {
    template <Number R>
    static Engine<R>& of(const World<R>& world) {
        return world.host_->engine;
    }
};

}  // namespace samestep::core
