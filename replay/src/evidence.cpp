#include <samestep/replay.hpp>

#include "replay/src/writer.hpp"

namespace samestep {

template <Number R>
void writeEvidence(const Replay& replay, const Mismatch& mismatch, World<R>& world, const ByteSink& sink) {
    using replay::Kind;
    if (mismatch.inGameState)
        throw Error(ErrorCode::InvalidArgument, "mismatch", "is in the game's state; migrateReplay records that anew");
    replay::Writer writer(sink, replay.info());
    writer.writeShapes(replay.shapes());

    // Up to the mismatch, this machine computed what the replay has.
    ReplayReader reader(replay);
    const auto isWrong = [&](const ReplayEntry& entry) {
        return entry.kind != Kind::Command && entry.tick == mismatch.tick && entry.hash == mismatch.recorded;
    };
    const ReplayEntry* entry = reader.next();
    const bool catchUp = world.hash() != mismatch.simulated;
    for (; entry != nullptr && entry->tick <= mismatch.tick; entry = reader.next()) {
        if (catchUp && entry->tick == mismatch.tick) {
            if (entry->kind == Kind::Command) world.applyEncoded(entry->data, &replay.shapes());
            if (entry->kind == Kind::Replacement) world.importState(entry->data, &replay.shapes());
        }
        if (isWrong(*entry)) break;
        writer.write(*entry);
    }
    if (entry == nullptr || !isWrong(*entry))
        throw Error(ErrorCode::InvalidArgument, "mismatch", "is not one of this replay");
    if (world.hash() != mismatch.simulated)
        throw Error(ErrorCode::InvalidArgument, "world", "is not in the state of the mismatch");

    ReplayEntry last = *entry;
    last.hash = mismatch.simulated;
    if (last.kind == Kind::Step) {
        writer.write(last);
        last = {.kind = Kind::Keyframe, .tick = last.tick, .hash = last.hash, .gameHash = last.gameHash};
    }
    ShapeLibrary shapes = replay.shapes();
    last.data = world.exportState(&shapes);
    writer.writeShapes(shapes);
    writer.write(last);
    writer.finish();
}

template void writeEvidence(const Replay&, const Mismatch&, World<Fixed>&, const ByteSink&);
template void writeEvidence(const Replay&, const Mismatch&, World<Float>&, const ByteSink&);

}  // namespace samestep
