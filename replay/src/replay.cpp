#include <samestep/replay.hpp>

#include "replay/src/chunk.hpp"
#include "replay/src/compression.hpp"
#include "replay/src/entry.hpp"

#include <algorithm>

namespace samestep {
namespace replay {

struct Index {
    std::unique_ptr<Source> source;
    ReplayInfo info;
    ShapeLibrary shapes;
    std::vector<std::uint64_t> keyframeOffsets, earlierStateOffsets;
    /// Where the last sound chunk ends.
    std::uint64_t end = preambleSize;
};

namespace {

/// Checks a file from end to end, and notes what it holds.
class Scan {
public:
    explicit Scan(Index& index) : index_(index), info_(index.info) {}

    void run() {
        info_.formatVersion = checkPreamble(*index_.source);
        info_.bytes = index_.source->size();
        info_.truncated = true;
        try {
            readChunks();
        } catch (const Error& error) {
            if (error.code() != ErrorCode::BadData) throw;
            const std::string after = started() ? ", after tick " + std::to_string(info_.lastTick) : "";
            throw Error(ErrorCode::BadData,
                        "is damaged at byte " + std::to_string(index_.end) + after + ": " + error.cause());
        }
        if (!started()) throw Error(ErrorCode::BadData, "ends before its first state");
    }

    bool started() const { return !info_.keyframes.empty(); }

private:
    static void require(bool condition, const char* cause) {
        if (!condition) throw Error(ErrorCode::BadData, cause);
    }

    void readChunks() {
        Bytes content;
        for (std::uint64_t next = index_.end; info_.truncated; index_.end = next) {
            const auto kind = readChunk(*index_.source, next, content);
            if (!kind) return;
            require((kind == ChunkKind::Header) == (index_.end == preambleSize), "the header is out of place");
            note(*kind, content);
        }
        require(index_.end == info_.bytes, "something follows the end mark");
    }

    void note(ChunkKind kind, Bytes& content) {
        switch (kind) {
            case ChunkKind::Header: return decodeHeader(ByteReader(content), info_);
            case ChunkKind::Shapes: return noteShapes(ByteReader(content));
            case ChunkKind::State: return noteState(content);
            case ChunkKind::EarlierState: return noteEarlierState(content);
            case ChunkKind::Ticks: return noteTicks(ByteReader(content));
            case ChunkKind::Part: break;  // `readChunk` has joined them.
            case ChunkKind::End: info_.truncated = false; return;
        }
        if (const auto letter = static_cast<char>(kind); letter < 'a' || letter > 'z')
            throw Error(ErrorCode::Incompatible, "needs a newer build: it has a kind of chunk that this one lacks");
    }

    void noteShapes(ByteReader content) {
        while (content.remaining() > 0) {
            const auto key = content.integer<std::uint64_t>();
            const ByteSpan encoding = content.block();
            constexpr std::size_t overhead = 96;  // of a node in the map
            if (index_.shapes.try_emplace(key, encoding.begin(), encoding.end()).second)
                shapeBytes_ += encoding.size() + overhead;
            // Real shapes are larger than the overhead, so only a flood of empty ones passes this bound.
            require(shapeBytes_ <= largestUnpacked + 2 * tightestPacking * info_.bytes,
                    "the shapes take too much memory for the size of the file");
        }
    }

    void noteState(Bytes& content) {
        decodeState(content, entry_);
        entry_.data = Bytes();
        require(!started() || entry_.tick == info_.lastTick, "a state is out of place");
        if (!started()) info_.firstTick = info_.lastTick = entry_.tick;
        if (started() && entry_.kind == Kind::Replacement) changed_ = true;
        info_.keyframes.push_back({entry_.tick, !changed_, entry_.betweenTicks});
        index_.keyframeOffsets.push_back(index_.end);
        info_.hasGameState |= !entry_.gameState.empty();
        info_.lastHash = entry_.hash;
    }

    void noteEarlierState(Bytes& content) {
        ReplayEntry state;
        decodeState(content, state);
        info_.earlierStates.push_back(state.tick);
        index_.earlierStateOffsets.push_back(index_.end);
    }

    void noteTicks(ByteReader content) {
        require(started(), "ticks come before the first state");
        Hash lastHash = info_.lastHash;
        for (TickCoder coder; content.remaining() > 0;) {
            coder.decode(content, entry_);
            changed_ = entry_.kind == Kind::Command;
            info_.commands += changed_ ? 1 : 0;
            if (changed_) continue;
            info_.players = std::max(info_.players, static_cast<std::uint32_t>(entry_.inputs.size()));
            lastHash = entry_.hash;
        }
        // Set after the whole chunk is read, so that a salvaged replay does not count the ticks of a damaged one.
        info_.lastTick = entry_.tick;
        info_.lastHash = lastHash;
    }

    Index& index_;
    ReplayInfo& info_;
    ReplayEntry entry_;
    std::uint64_t shapeBytes_ = 0;
    bool changed_ = false;
};

std::shared_ptr<const Index> makeIndex(std::unique_ptr<Source> source, const std::string& name, Replay::Damage damage) {
    auto index = std::make_shared<Index>();
    index->source = std::move(source);
    Scan scan(*index);
    try {
        scan.run();
    } catch (const Error& error) {
        const bool salvaged = damage == Replay::Damage::Salvage && error.code() == ErrorCode::BadData && scan.started();
        if (!salvaged) throw Error(error.code(), name, error.cause());
    }
    return index;
}

}  // namespace

class EntryStream {
public:
    explicit EntryStream(std::uint64_t offset) : offset_(offset) {}

    const ReplayEntry* next(const Index& index) {
        while (ticks_.remaining() == 0) {
            const auto kind = offset_ < index.end ? readChunk(*index.source, offset_, content_) : std::nullopt;
            if (!kind) return nullptr;
            if (kind == ChunkKind::State) {
                decodeState(content_, entry_);
                return &entry_;
            }
            if (kind == ChunkKind::Ticks) ticks_ = ByteReader(content_);
            coder_ = {};
        }
        coder_.decode(ticks_, entry_);
        return &entry_;
    }

private:
    std::uint64_t offset_;
    Bytes content_;
    ByteReader ticks_{ByteSpan{}};
    TickCoder coder_;
    ReplayEntry entry_;
};

}  // namespace replay

Replay Replay::open(const std::string& path, Damage damage) {
    return Replay(replay::makeIndex(replay::fileSource(path), path, damage));
}

Replay Replay::fromBytes(Bytes bytes, Damage damage) {
    return Replay(replay::makeIndex(replay::memorySource(std::move(bytes)), "replay", damage));
}

const ReplayInfo& Replay::info() const { return index_->info; }
const ShapeLibrary& Replay::shapes() const { return index_->shapes; }

std::optional<ReplayEntry> Replay::earlierState(Tick tick) const {
    const std::vector<Tick>& ticks = info().earlierStates;
    const auto found = std::find(ticks.begin(), ticks.end(), tick);
    if (found == ticks.end()) return std::nullopt;
    std::uint64_t offset = index_->earlierStateOffsets[static_cast<std::size_t>(found - ticks.begin())];
    Bytes content;
    replay::readChunk(*index_->source, offset, content);
    ReplayEntry state;
    replay::decodeState(content, state);
    return state;
}

ReplayReader::ReplayReader(const Replay& replay, std::size_t keyframe) : index_(replay.index_) {
    if (keyframe >= index_->keyframeOffsets.size())
        throw Error(ErrorCode::InvalidArgument, "keyframe", "is past the last");
    stream_ = std::make_unique<replay::EntryStream>(index_->keyframeOffsets[keyframe]);
}

ReplayReader::~ReplayReader() = default;
ReplayReader::ReplayReader(ReplayReader&&) noexcept = default;
ReplayReader& ReplayReader::operator=(ReplayReader&&) noexcept = default;

const ReplayEntry* ReplayReader::next() { return stream_->next(*index_); }

}  // namespace samestep
