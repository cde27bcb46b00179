// Continuous collision. A body that has gone too far into something is put back to where it first met it, with its
// velocity, and the next tick's contact takes the blow.
#pragma once

#include "core/src/step/impact.hpp"

namespace samestep::core {

template <Number R>
struct Simulation;

template <Number R>
class Continuous {
public:
    /// Runs while the state has the poses from after the solver, and the caches those from before.
    void stopFastBodies(Simulation<R>& sim);

private:
    /// Only what touches something that is not dynamic can be `Sliding`.
    enum Pace : std::uint8_t { Slow, Sliding, Fast };
    struct Trip {
        std::uint32_t body;
        Flight<R> flight;
        /// `HeadOn` for a body that is too slow to tunnel, but could ride up a low step.
        Blows blows = Blows::All;
        bool fast = false;
        /// With something static.
        std::optional<Impact<R>> impact;
        /// The trip of a moving body that it has hit, and keeps its place on for the rest of the tick.
        std::uint32_t carrier = none;
    };
    /// Of two colliders on moving bodies. The first is on the one that gives way.
    struct Crash {
        R time;
        std::uint64_t serials;
        std::uint32_t rider, other;
    };

    std::uint32_t tripOf(const Simulation<R>& sim, std::uint32_t body);
    /// Leaves their flights to the caller.
    void listTrips(const Simulation<R>& sim);
    static void meetStatics(const Simulation<R>& sim, Trip& trip);
    void holdBackJoined(const Simulation<R>& sim);
    void findCrashes(const Simulation<R>& sim);
    void considerCrash(const Simulation<R>& sim, std::uint32_t a, std::uint32_t b);
    std::optional<Impact<R>> impactOf(const Simulation<R>& sim, const Crash& crash) const;
    void settleCrashes(const Simulation<R>& sim);
    Trip carried(const Simulation<R>& sim, const Trip& trip) const;
    static void land(Simulation<R>& sim, const Trip& trip);

    std::vector<Trip> trips_;
    /// By a body's slot, or `none`.
    std::vector<std::uint32_t> places_;
    /// By a body's place in the solver's problem.
    std::vector<Pace> paces_;
    /// The paths of the awake colliders that have `ccd`.
    solver::Tree paths_;
    std::vector<std::uint32_t> pathColliders_;
    std::vector<Crash> crashes_;
};

}  // namespace samestep::core
