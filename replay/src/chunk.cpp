#include "replay/src/chunk.hpp"

#include "replay/src/compression.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"

#include <samestep/replay.hpp>

#include <algorithm>
#include <array>

namespace samestep::replay {
namespace {

/// As in PNG, these bytes show if a transfer has changed the file's line ends or stripped the eighth bit.
constexpr std::array<std::uint8_t, 8> signature{0x89, 'S', 'S', 'R', '\r', '\n', 0x1a, '\n'};

constexpr std::size_t labelSize = 5, headSize = labelSize + 4;
/// More than `pack` makes of the largest content.
constexpr std::size_t largestPacked = largestUnpacked + largestUnpacked / 64;

/// The offset is the seed, so a chunk that has moved fails too.
Hash checksum(ByteSpan bytes, std::uint64_t offset) { return hashBytes(bytes.data(), bytes.size(), offset); }

void appendOneChunk(Bytes& out, std::uint64_t offset, ChunkKind kind, ByteSpan content) {
    Bytes packed;
    pack(content, packed);
    ByteWriter writer(out);
    writer.integer(static_cast<std::uint8_t>(kind));
    writer.integer(static_cast<std::uint32_t>(packed.size()));
    // The size has its own checksum. Without one, a damaged size would look like a file that was cut short.
    writer.integer(static_cast<std::uint32_t>(checksum(ByteSpan(out).last(labelSize), offset)));
    writer.raw(packed);
    writer.integer(checksum(packed, offset));
}

std::optional<ChunkKind> readOneChunk(Source& source, std::uint64_t& offset, Bytes& content) {
    const std::uint64_t left = source.size() - offset;
    if (left < headSize) return std::nullopt;
    const ByteSpan head = source.read(offset, headSize);
    ByteReader fields(head);
    const auto kind = static_cast<ChunkKind>(fields.integer<std::uint8_t>());
    const std::size_t size = fields.integer<std::uint32_t>();
    if (fields.integer<std::uint32_t>() != static_cast<std::uint32_t>(checksum(head.first(labelSize), offset)) ||
        size > largestPacked)
        throw Error(ErrorCode::BadData, "a chunk's head fails its check");
    if (left < headSize + size + sizeof(Hash)) return std::nullopt;

    ByteReader body(source.read(offset + headSize, size + sizeof(Hash)));
    const ByteSpan packed = body.raw(size);
    if (body.integer<Hash>() != checksum(packed, offset)) throw Error(ErrorCode::BadData, "a chunk fails its checksum");
    unpack(packed, content);
    offset += headSize + size + sizeof(Hash);
    return kind;
}

}  // namespace

void appendPreamble(Bytes& out) {
    ByteWriter(out).raw(signature);
    ByteWriter(out).integer(replayFormatVersion);
}

void appendChunk(Bytes& out, std::uint64_t offset, ChunkKind kind, ByteSpan content) {
    const std::uint64_t offsetOfOut = offset - out.size();
    for (; content.size() > partBytes; content = content.subspan(partBytes))
        appendOneChunk(out, offsetOfOut + out.size(), ChunkKind::Part, content.first(partBytes));
    appendOneChunk(out, offsetOfOut + out.size(), kind, content);
}

std::uint32_t checkPreamble(Source& source) {
    if (source.size() == 0) throw Error(ErrorCode::BadData, "is empty, not a replay");
    const ByteSpan start =
        source.read(0, static_cast<std::size_t>(std::min<std::uint64_t>(source.size(), preambleSize)));
    if (start.size() < preambleSize || !std::equal(signature.begin(), signature.end(), start.begin())) {
        const std::string text(start.begin(), start.end());
        if (text.find("SSR") > 5) throw Error(ErrorCode::BadData, "is not a replay");
        throw Error(ErrorCode::BadData, "has a damaged start, as if it was cut short or copied as text");
    }
    const auto version = ByteReader(start.subspan(signature.size())).integer<std::uint32_t>();
    if (version == 0 || version > replayFormatVersion) {
        throw Error(ErrorCode::Incompatible, "is in replay format " + std::to_string(version) +
                                                 ", and this build reads up to format " +
                                                 std::to_string(replayFormatVersion));
    }
    return version;
}

std::optional<ChunkKind> readChunk(Source& source, std::uint64_t& offset, Bytes& content) {
    std::uint64_t end = offset;
    std::optional<ChunkKind> kind = readOneChunk(source, end, content);
    for (Bytes part; kind == ChunkKind::Part;) {
        kind = readOneChunk(source, end, part);
        content.insert(content.end(), part.begin(), part.end());
    }
    if (kind) offset = end;
    return kind;
}

}  // namespace samestep::replay
