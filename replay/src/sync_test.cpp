#include <samestep/sync_test.hpp>

#include "replay/src/step_probe.hpp"

#include <algorithm>

namespace samestep {
namespace {

constexpr std::size_t maxDifferences = 8;

/// A state as it was first reached, and the inputs that were played in it.
struct Frame {
    Snapshot snapshot;
    Hash hash = 0, gameHash = 0;
    /// Kept apart from the snapshot, whose loading may be what is wrong.
    Bytes gameState;
    TickInput inputs;

    template <Number R>
    void take(World<R>& world) {
        world.save(snapshot);
        hash = world.hash();
        gameHash = world.gameState().hash();
        gameState = world.gameState().exportState();
    }

    template <Number R>
    bool matches(const World<R>& world) const {
        return world.hash() == hash && world.gameState().hash() == gameHash;
    }

    /// The game's state comes first, since it drives the physics more often than it follows them within one tick.
    template <Number R>
    std::vector<Difference> diffAndRestore(World<R>& world) const {
        std::vector<Difference> found = diffGameStates(gameState, world.gameState().exportState(), maxDifferences);
        ShapeLibrary shapes;
        const Bytes repeated = world.exportState(&shapes);
        world.restore(snapshot, Resimulation::Full);
        for (Difference& difference : diffStates(world.exportState(&shapes), repeated, maxDifferences))
            found.push_back(std::move(difference));
        return found;
    }
};

}  // namespace

template <Number R>
SyncTestResult syncTest(World<R>& world, const Same<TickFunction<R>>& logic, const SyncTestOptions& options) {
    if (!logic) throw Error(ErrorCode::InvalidArgument, "logic", "is empty");
    if (options.ticks < 0) throw Error(ErrorCode::InvalidArgument, "ticks", "is negative");
    if (options.rollback < 0) throw Error(ErrorCode::InvalidArgument, "rollback", "is negative");

    replay::StepProbe<R> probe(world);
    std::vector<Frame> ring(static_cast<std::size_t>(std::min(options.rollback, options.ticks)) + 1);
    const auto frame = [&](Tick played) -> Frame& { return ring[static_cast<std::size_t>(played) % ring.size()]; };
    frame(0).take(world);

    SyncTestResult result;
    while (result.ticks < options.ticks && result.ok()) {
        Frame& current = frame(result.ticks);
        if (options.inputs) current.inputs.inputs = options.inputs(world.tick());
        probe.run(logic, current.inputs);
        frame(++result.ticks).take(world);

        Tick played = std::max(0, result.ticks - options.rollback);
        world.restore(frame(played).snapshot, Resimulation::Full);
        for (; frame(played).matches(world) && played < result.ticks; ++played) probe.run(logic, frame(played).inputs);
        if (!frame(played).matches(world)) {
            result.firstBadTick = frame(played).snapshot.tick();
            result.differences = frame(played).diffAndRestore(world);
        }
    }
    result.hash = frame(result.ticks).hash;
    return result;
}

template SyncTestResult syncTest(World<Fixed>&, const TickFunction<Fixed>&, const SyncTestOptions&);
template SyncTestResult syncTest(World<Float>&, const TickFunction<Float>&, const SyncTestOptions&);

}  // namespace samestep
