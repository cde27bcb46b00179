#include "core/src/contacts/encounters.hpp"

#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/queries.hpp"
#include "core/src/contacts/stages.hpp"

namespace samestep::core {
namespace {

/// How many leading entries of `Meeting::order` are equal for one pair of bodies, and for one pair of colliders.
constexpr std::ptrdiff_t sameBodies = 3, sameColliders = 5;

template <Number R, class Visit>
void forEachRun(std::span<const Meeting<R>> meetings, std::ptrdiff_t entries, const Visit& visit) {
    while (!meetings.empty()) {
        const auto& order = meetings[0].order;
        std::size_t size = 1;
        while (size < meetings.size() &&
               std::equal(order.begin(), order.begin() + entries, meetings[size].order.begin()))
            ++size;
        visit(meetings.first(size));
        meetings = meetings.subspan(size);
    }
}

/// What some meetings of one pair of bodies come to.
template <Number R>
struct Summary {
    using Kind = typename Meeting<R>::Kind;

    const Meeting<R>* earlier = nullptr;
    const Meeting<R>* passing = nullptr;
    /// Of those that hold now, the one that pushed hardest, or else the deepest.
    const Meeting<R>* chief = nullptr;
    bool firm = false;
    R impulse, distance = R::max();

    void add(const Meeting<R>& meeting) {
        if (meeting.kind == Kind::Earlier || meeting.kind == Kind::Passing) {
            const Meeting<R>*& first = meeting.kind == Kind::Earlier ? earlier : passing;
            if (first == nullptr) first = &meeting;
            return;
        }
        firm |= meeting.kind == Kind::Present;
        impulse = min(impulse, R::max() - meeting.impulse) + meeting.impulse;
        distance = min(distance, meeting.distance);
        if (chief == nullptr || meeting.impulse > chief->impulse ||
            (meeting.impulse == chief->impulse && meeting.distance < chief->distance))
            chief = &meeting;
    }
    bool holds() const { return firm || (chief != nullptr && earlier != nullptr); }

    /// Calls `emit(type, meeting)` for each event that follows.
    template <class Emit>
    void tell(bool isTrigger, const Emit& emit) const {
        const EventType enter = isTrigger ? EventType::TriggerEnter : EventType::ContactEnter;
        const EventType exit = isTrigger ? EventType::TriggerExit : EventType::ContactExit;
        if (holds()) {
            if (earlier == nullptr || !isTrigger) emit(earlier == nullptr ? enter : EventType::ContactStay, *chief);
        } else if (earlier != nullptr) {
            emit(exit, *earlier);
        } else if (passing != nullptr) {
            emit(enter, *passing);
            emit(exit, *passing);
        }
    }
};

template <Number R>
Summary<R> summaryOf(std::span<const Meeting<R>> meetings) {
    Summary<R> summary;
    for (const Meeting<R>& meeting : meetings) summary.add(meeting);
    return summary;
}

template <Number R>
bool isOfTrigger(const State<R>& state, const Encounter& encounter) {
    return state.colliders[encounter.collider].trigger != 0;
}

/// A collider's messages follow its own meetings with the other body, whatever the rest of its body is doing.
template <Number R>
void sendMessages(Simulation<R>& sim, std::span<const Meeting<R>> meetings, std::uint32_t Encounter::*sender,
                  std::uint32_t Encounter::*receiver) {
    const State<R>& state = sim.state;
    for (auto first = meetings.begin(); first != meetings.end(); ++first) {
        const std::uint32_t collider = first->encounter.*sender, text = state.colliders[collider].messages;
        const auto isOwn = [&](const Meeting<R>& meeting) { return meeting.encounter.*sender == collider; };
        if (text == none || std::any_of(meetings.begin(), first, isOwn)) continue;
        Summary<R> summary;
        for (const Meeting<R>& meeting : meetings) {
            if (isOwn(meeting)) summary.add(meeting);
        }
        summary.tell(isOfTrigger(state, first->encounter), [&](EventType type, const Meeting<R>& meeting) {
            const Party other = partyOf(state, meeting.encounter.*receiver);
            for (Message& message : decodeMessages(state.texts.read(text))) {
                if (message.when != type) continue;
                if (!message.onlyTag.empty() &&
                    !state.texts.equals(state.bodies[other.body.index].tag, message.onlyTag))
                    continue;
                sim.events.push_back({.type = EventType::Message,
                                      .a = partyOf(state, collider),
                                      .b = other,
                                      .target = std::move(message.target),
                                      .text = std::move(message.text)});
            }
        });
    }
}

template <Number R>
void report(Simulation<R>& sim, std::span<const Meeting<R>> meetings) {
    const State<R>& state = sim.state;
    const Encounter& any = meetings[0].encounter;
    const bool isTrigger = isOfTrigger(state, any);
    if (isTrigger || state.bodies[any.body].has(BodyRecord<R>::ContactEvents) ||
        state.bodies[any.otherBody].has(BodyRecord<R>::ContactEvents)) {
        const Summary<R> summary = summaryOf(meetings);
        summary.tell(isTrigger, [&](EventType type, const Meeting<R>& meeting) {
            const auto party = [&](std::uint32_t collider) {
                const bool hasPoint = !isTrigger && meeting.kind != Meeting<R>::Kind::Earlier;
                return hasPoint ? partyAt(sim, collider, meeting.point, meeting.distance) : partyOf(state, collider);
            };
            sim.events.push_back({type, party(meeting.encounter.collider), party(meeting.encounter.otherCollider),
                                  meeting.point, meeting.normal});
            if (&meeting != summary.chief) return;
            sim.events.back().impulse = summary.impulse;
            sim.events.back().distance = summary.distance;
        });
    }
    sendMessages(sim, meetings, &Encounter::collider, &Encounter::otherCollider);
    sendMessages(sim, meetings, &Encounter::otherCollider, &Encounter::collider);
}

/// Brings the state up to date with the meetings of one pair of bodies.
template <Number R>
void remember(Simulation<R>& sim, std::span<const Meeting<R>> meetings) {
    const bool bodiesMeet = summaryOf(meetings).holds();
    forEachRun(meetings, sameColliders, [&](std::span<const Meeting<R>> own) {
        const Summary<R> summary = summaryOf(own);
        const bool holds = bodiesMeet && summary.chief != nullptr;
        if (holds && summary.earlier == nullptr) {
            const std::uint32_t slot = sim.encounters.allocate();
            const Encounter& encounter = sim.encounters.write(slot) = own[0].encounter;
            sim.encounterLinks.set(slot, {encounter.body, encounter.otherBody});
        } else if (!holds && summary.earlier != nullptr) {
            sim.encounters.release(summary.earlier->slot);
            sim.encounterLinks.set(summary.earlier->slot, Links::unlinked);
        }
    });
}

template <Number R>
bool havePair(const Simulation<R>& sim, const Encounter& encounter) {
    const bool firstIsDynamic = sim.state.bodies[encounter.body].motion == Motion::Dynamic;
    const Links::Ends ends = firstIsDynamic ? Links::Ends{encounter.collider, encounter.otherCollider}
                                            : Links::Ends{encounter.otherCollider, encounter.collider};
    bool found = false;
    sim.pairLinks.forEach(ends[0], [&](std::uint32_t pair) { found |= sim.pairLinks.endsOf(pair) == ends; });
    return found;
}

/// Lists the body's encounters as earlier meetings, and looks for its present ones with triggers.
template <Number R>
void review(Simulation<R>& sim, std::uint32_t body, bool moved) {
    sim.encounterLinks.forEach(body, [&](std::uint32_t slot) {
        const Encounter& encounter = sim.encounters[slot];
        // A contact that slept through the step still holds, unless a command has ended its pair.
        if (moved || isOfTrigger(sim.state, encounter) || !havePair(sim, encounter))
            sim.meetings.push_back({encounter, Meeting<R>::Kind::Earlier, slot});
    });
    if (sim.caches.broadPhase.counts().triggers > 0) findOverlapping(sim, body);
}

template <Number R>
void reportPartings(Simulation<R>& sim) {
    const State<R>& state = sim.state;
    for (const Parting& parting : sim.partings.all()) {
        if (parting.ofTrigger == 0 && !state.bodies[parting.body].has(BodyRecord<R>::ContactEvents) &&
            !state.bodies[parting.otherBody].has(BodyRecord<R>::ContactEvents))
            continue;
        Event<R> event{parting.ofTrigger != 0 ? EventType::TriggerExit : EventType::ContactExit,
                       state.partyOfBody(parting.body), state.partyOfBody(parting.otherBody)};
        event.a.collider = parting.collider;
        event.b.collider = parting.otherCollider;
        sim.events.push_back(std::move(event));
    }
    while (sim.partings.size() > 0) sim.partings.pop();
}

template <Number R>
void sortMeetings(const State<R>& state, std::vector<Meeting<R>>& meetings) {
    // Only contacts differ within a pair of colliders, and those are found in a fixed order.
    std::uint32_t finding = 0;
    for (Meeting<R>& meeting : meetings) {
        const Encounter& own = meeting.encounter;
        meeting.order = {isOfTrigger(state, own) ? 1U : 0U,         state.bodies[own.body].serial,
                         state.bodies[own.otherBody].serial,        state.colliders[own.collider].serial,
                         state.colliders[own.otherCollider].serial, finding++};
    }
    std::sort(meetings.begin(), meetings.end(),
              [](const Meeting<R>& a, const Meeting<R>& b) { return a.order < b.order; });
}

}  // namespace

template <Number R>
void reportEncounters(Simulation<R>& sim) {
    const PhaseScope phase(sim.profiler, Phase::Events);
    State<R>& state = sim.state;
    const ProxyCounts& counts = sim.caches.broadPhase.counts();
    reportPartings(sim);
    if (counts.watched > 0) findTouching(sim);
    // A contact's triangle is looked up in the poses at the end of the step, whatever queries came before.
    if (counts.triggers > 0 || !sim.meetings.empty()) sim.caches.placeBodies(sim.workers);
    if (counts.triggers > 0 || !sim.encounters.isEmpty()) {
        for (const std::uint32_t body : sim.movers) review(sim, body, true);
    }
    while (sim.disturbed.size() > 0) review(sim, sim.disturbed.pop().index, false);

    sortMeetings(state, sim.meetings);
    forEachRun<R>(sim.meetings, sameBodies, [&](std::span<const Meeting<R>> meetings) {
        report(sim, meetings);
        remember(sim, meetings);
    });
    sim.meetings.clear();
}

template void reportEncounters(Simulation<Fixed>&);
template void reportEncounters(Simulation<Float>&);

}  // namespace samestep::core
