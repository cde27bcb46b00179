#include "replay/src/writer.hpp"

#include <algorithm>

namespace samestep::replay {
namespace {

/// A chunk is closed once it holds this many bytes, which bounds the memory of writer and reader.
constexpr std::size_t fullChunk = 1 << 20;

}  // namespace

Writer::Writer(ByteSink sink, const ReplayInfo& header) : sink_(std::move(sink)) {
    if (!sink_) throw Error(ErrorCode::InvalidArgument, "sink", "is empty");
    appendPreamble(unsent_);
    Bytes content;
    encodeHeader(ByteWriter(content), header);
    writeChunk(ChunkKind::Header, content);
}

void Writer::writeShapes(const ShapeLibrary& shapes) {
    std::vector<std::uint64_t> keys;
    Bytes content;
    for (const auto& [key, encoding] : shapes) {
        keys.push_back(key);
        if (std::binary_search(shapeKeys_.begin(), shapeKeys_.end(), key)) continue;
        ByteWriter(content).integer(key);
        ByteWriter(content).block(encoding);
        if (content.size() < fullChunk) continue;
        writeChunk(ChunkKind::Shapes, content);
        content.clear();
    }
    if (!content.empty()) writeChunk(ChunkKind::Shapes, content);
    shapeKeys_ = std::move(keys);
}

void Writer::write(const ReplayEntry& entry) {
    if (isState(entry)) {
        closeTicks();
        Bytes content;
        encodeState(ByteWriter(content), entry);
        writeChunk(ChunkKind::State, content);
    } else {
        coder_.encode(ByteWriter(ticks_), entry);
    }
    if (ticks_.size() + unsent_.size() >= fullChunk) flush();
}

void Writer::writeEarlierState(const ReplayEntry& state) {
    Bytes content;
    encodeState(ByteWriter(content), state);
    writeChunk(ChunkKind::EarlierState, content);
}

void Writer::flush() {
    closeTicks();
    if (unsent_.empty()) return;
    sink_(unsent_);
    sent_ += unsent_.size();
    unsent_.clear();
}

void Writer::finish() {
    closeTicks();
    writeChunk(ChunkKind::End, {});
    flush();
}

void Writer::writeChunk(ChunkKind kind, ByteSpan content) {
    appendChunk(unsent_, sent_ + unsent_.size(), kind, content);
}

void Writer::closeTicks() {
    if (ticks_.empty()) return;
    writeChunk(ChunkKind::Ticks, ticks_);
    ticks_.clear();
    coder_ = {};
}

}  // namespace samestep::replay
