#include "core/src/world/host.hpp"

#include "core/src/world/run_command.hpp"

#include "support/bytes.hpp"

#include <utility>

namespace samestep::core {
namespace {

/// The host whose capability this thread is running, if any.
thread_local const void* hookedHost = nullptr;

}  // namespace

template <Number R>
bool Host<R>::isHooked() const {
    return hookedHost == this;
}

template <Number R>
void Host<R>::checkHooked() const {
    if (!isHooked()) throw Error(ErrorCode::WrongMoment, "the world is in a step; after stepAsync, call wait first");
}

template <Number R>
void Host<R>::betweenSteps() const {
    reading();
    if (activity == Activity::Stepping)
        throw Error(ErrorCode::WrongMoment, "a capability cannot do this inside a step");
}

template <Number R>
bool Host<R>::beginLog(std::string_view command) {
    sim.caches.shapes.prune();
    newRevision();
    encoded.teleported = std::exchange(teleported_, {});
    if (observers.empty()) return false;
    encoded.bytes.clear();
    encoded.shapes.clear();
    ByteWriter writer(encoded.bytes);
    if (activity == Activity::Stepping) {
        writer.text(duringCommand);
        writer.text(hookName_);
    }
    writer.text(command);
    return true;
}

template <Number R>
void Host<R>::endLog() {
    if (activity == Activity::Stepping) return loggedInStep_.push_back(encoded);
    publish(encoded);
    encoded.shapes.clear();
}

template <Number R>
void Host<R>::publish(const Encoded<R>& command) {
    tellObservers([&](Observer& observer) {
        for (const CookedShape<R>& shape : command.shapes) {
            const std::uint64_t key = solver::keyOf(*shape.data());
            if (!observer.shapes().contains(key)) observer.shapes().emplace(key, solver::encode(*shape.data()));
        }
        observer.commandApplied(command.bytes);
        if (command.teleported) observer.teleported(command.teleported);
    });
}

template <Number R>
void Host<R>::publishStep(std::span<const Input> inputs) {
    deferred.clear();
    newRevision();
    ++playing.steps;
    if (playing.input == nullptr) raised.stepped();
    for (const Encoded<R>& command : loggedInStep_) publish(command);
    loggedInStep_.clear();
    tellObservers([&](Observer& observer) { observer.stepped(inputs); });
}

template <Number R>
void Host<R>::abandonStep() {
    if (asyncJobs != nullptr) {
        std::exchange(asyncJobs, nullptr)->join();
        activity = Activity::Idle;
    }
    failure = nullptr;
    loggedInStep_.clear();
}

// A step cannot stop half-way, so what a hook throws waits for its end.
template <Number R>
void Host<R>::runCapability(const std::string& name) {
    const void* const outer = std::exchange(hookedHost, this);
    hookName_ = name;
    bool replayed = false;
    for (const Deferred& command : deferred) {
        if (command.capability != name) continue;
        replayed = true;
        try {
            world->applyEncoded(command.bytes, command.shapes);
        } catch (const Error&) {
            // The world has gone its own way, or the command is damaged. Either shows in the hash.
        }
    }
    try {
        if (const auto code = capabilities.find(name); code != capabilities.end() && !replayed)
            code->second->step(*world);
    } catch (...) {
        if (!failure) failure = std::current_exception();
    }
    hookedHost = outer;
}

// Its decisions are logged as those of a capability with no name, which no real one can be.
template <Number R>
void Host<R>::runContactRule() {
    const auto isDecision = [](const Deferred& command) { return command.capability.empty(); };
    const auto recorded = std::find_if(deferred.begin(), deferred.end(), isDecision);
    if (!contactRule && recorded == deferred.end()) return;
    ContactRules<R>& rules = engine.template get<ContactRules<R>>();
    rules.listContacts();
    const void* const outer = std::exchange(hookedHost, this);
    hookName_.clear();
    try {
        if (recorded == deferred.end()) {
            inContactRule_ = true;
            const std::span<const ContactDecision<R>> decisions = rules.ask(contactRule);
            inContactRule_ = false;
            if (!decisions.empty()) run<&RuleCommands<R>::decideContacts>(*this, std::span(decisions));
        } else if (ByteReader(recorded->bytes).text() == RuleCommands<R>::name) {
            world->applyEncoded(recorded->bytes, recorded->shapes);
        }
    } catch (...) {
        // A recorded decision that is refused shows in the hash.
        if (!failure && recorded == deferred.end()) failure = std::current_exception();
    }
    inContactRule_ = false;
    hookedHost = outer;
}

template struct Host<Fixed>;
template struct Host<Float>;

}  // namespace samestep::core
