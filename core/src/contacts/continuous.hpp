// Continuous collision, for what prediction.hpp could not foresee. A body that has gone too far into something is put
// back to where it first met it and slides on from there, with its velocity. The next tick's contact takes the blow.
#pragma once

#include "core/src/contacts/impact.hpp"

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
    struct FastBody {
        std::uint32_t body;
        BodySweep<R> sweep;
        /// `HeadOn` for a body that is too slow to tunnel, but could ride up a low step.
        ImpactFilter filter = ImpactFilter::All;
        bool fast = false;
        /// With something static.
        std::optional<TimeOfImpact<R>> impact;
        /// A moving body that it has hit, and that carries it for the rest of the tick. A place in `fastBodies_`.
        std::uint32_t carrier = none;
        /// The first impact, if `sweep` has been bent to slide on past it.
        std::optional<TimeOfImpact<R>> passed;
    };
    /// Of two colliders on moving bodies. The first is on the one that gives way.
    struct MovingImpact {
        R time;
        std::uint64_t serials;
        std::uint32_t rider, other;
    };

    std::uint32_t fastBodyOf(const Simulation<R>& sim, std::uint32_t body);
    /// Leaves their sweeps to the caller.
    void listFastBodies(const Simulation<R>& sim);
    static void sweepAgainstStatics(const Simulation<R>& sim, FastBody& fastBody);
    static void slideOn(const Simulation<R>& sim, FastBody& fastBody);
    void holdBackJoined(const Simulation<R>& sim);
    void findMovingImpacts(const Simulation<R>& sim);
    void findKinematicImpacts(const Simulation<R>& sim);
    void considerPair(const Simulation<R>& sim, std::uint32_t a, std::uint32_t b);
    std::optional<TimeOfImpact<R>> impactOf(const Simulation<R>& sim, const MovingImpact& moving) const;
    void resolveMovingImpacts(const Simulation<R>& sim);
    FastBody carried(const Simulation<R>& sim, const FastBody& fastBody) const;
    static void moveBack(Simulation<R>& sim, const FastBody& fastBody);

    std::vector<FastBody> fastBodies_;
    /// By a body's slot, or `none`.
    std::vector<std::uint32_t> places_;
    /// By a body's place in the solver's problem.
    std::vector<Pace> paces_;
    /// By the same: a forest of the bodies that are joined, and for each root when its bodies stop.
    std::vector<std::uint32_t> assemblies_;
    std::vector<R> stops_;
    /// The paths of the awake colliders that have `ccd`.
    solver::Tree paths_;
    std::vector<std::uint32_t> pathColliders_;
    std::vector<MovingImpact> movingImpacts_;
};

}  // namespace samestep::core
