#include "replay/src/compression.hpp"
#include "tests/replay/yard.hpp"

namespace samestep::test {
namespace {

using replay::ChunkKind;

struct Chunk {
    ChunkKind kind;
    Bytes content;
};

std::vector<Chunk> chunksOf(const Bytes& bytes) {
    std::vector<Chunk> chunks;
    const auto source = replay::memorySource(bytes);
    Bytes content;
    for (std::uint64_t at = replay::preambleSize; const auto kind = replay::readChunk(*source, at, content);)
        chunks.push_back({*kind, content});
    return chunks;
}

Bytes fileOf(const std::vector<Chunk>& chunks) {
    Bytes bytes;
    replay::appendPreamble(bytes);
    for (const Chunk& chunk : chunks) replay::appendChunk(bytes, bytes.size(), chunk.kind, chunk.content);
    return bytes;
}

TEST(Format, EveryDamagedByteIsRefused) {
    const Bytes sound = record<Fixed>({.ticks = 10});
    for (std::size_t at = 0; at < sound.size(); ++at) {
        Bytes damaged = sound;
        damaged[at] ^= static_cast<std::uint8_t>(1 << at % 8);
        ASSERT_THROW(Replay::fromBytes(damaged), Error) << at;
    }
    Bytes longer = sound;
    longer.push_back(0);
    EXPECT_THROW(Replay::fromBytes(longer), Error);
}

TEST(Format, AFileCutAnywhereAfterItsFirstStateVerifiesAsFarAsItGoes) {
    const Bytes whole = record<Fixed>({.ticks = 45});
    Tick reached = -1;
    for (std::size_t size = 0; size < whole.size(); size += 7) {
        try {
            const Replay replay = Replay::fromBytes({whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size)});
            EXPECT_TRUE(replay.info().truncated);
            ASSERT_GE(replay.info().lastTick, reached);
            EXPECT_TRUE(replay.info().lastTick == reached || physicsVerify<Fixed>(replay));
            reached = replay.info().lastTick;
        } catch (const Error& error) {
            ASSERT_EQ(reached, -1) << error.what();
        }
    }
    EXPECT_EQ(reached, 45);
}

TEST(Format, WhatComesBeforeDamageCanBeSalvaged) {
    Bytes bytes = record<Fixed>();
    bytes[bytes.size() * 2 / 3] ^= 1;
    const Replay replay = Replay::fromBytes(bytes, Replay::Damage::Salvage);
    EXPECT_TRUE(replay.info().truncated);
    EXPECT_GE(replay.info().lastTick, 40);
    EXPECT_TRUE(gameVerifies<Fixed>(replay));
}

TEST(Format, AnUnknownChunkIsSkippedOnlyIfItsKindIsLowerCase) {
    std::vector<Chunk> chunks = chunksOf(record<Fixed>());
    chunks.insert(chunks.begin() + 4, {ChunkKind{'x'}, {1, 2, 3}});
    EXPECT_TRUE(physicsVerify<Fixed>(Replay::fromBytes(fileOf(chunks))));
    chunks[4].kind = ChunkKind{'X'};
    EXPECT_EQ(errorOf([&] { Replay::fromBytes(fileOf(chunks)); }).code(), ErrorCode::Incompatible);
}

TEST(Format, NonsenseBehindGoodChecksumsIsRefusedOrPlayed) {
    const std::vector<Chunk> sound = chunksOf(record<Fixed>({.ticks = 25}));
    Random random{1};
    int refused = 0;
    for (int attempt = 0; attempt < 400; ++attempt) {
        std::vector<Chunk> chunks = sound;
        Bytes& content = chunks[random.between<std::size_t>(0, chunks.size() - 2)].content;
        content[random.between<std::size_t>(0, content.size() - 1)] = static_cast<std::uint8_t>(random.next());
        try {
            physicsVerify<Fixed>(Replay::fromBytes(fileOf(chunks)));
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 100);
}

TEST(Format, LongContentIsSplitIntoPartsAndJoinedAgain) {
    Bytes content(replay::partBytes + 1000, 7);
    content.front() = 1;
    content.back() = 2;
    const Bytes file = fileOf({{ChunkKind::State, content}, {ChunkKind::End, {}}});
    EXPECT_EQ(file[replay::preambleSize], 'P');
    const std::vector<Chunk> chunks = chunksOf(file);
    ASSERT_EQ(chunks.size(), 2U);
    EXPECT_EQ(chunks[0].kind, ChunkKind::State);
    EXPECT_TRUE(chunks[0].content == content);
    // Without its last part, none of it counts.
    EXPECT_TRUE(chunksOf({file.begin(), file.end() - 40}).empty());
}

TEST(Compression, ABombIsRefusedButHonestZerosRoundTrip) {
    const Bytes zeros(4 << 20);
    Bytes packed, unpacked;
    replay::pack(zeros, packed);
    replay::unpack(packed, unpacked);
    EXPECT_EQ(unpacked, zeros);

    Bytes untouched;
    EXPECT_THROW(replay::unpack(packed, untouched, zeros.size() - 1), Error);
    packed.resize(1000);
    EXPECT_THROW(replay::unpack(packed, untouched), Error);
    EXPECT_EQ(untouched.capacity(), 0U);
}

}  // namespace
}  // namespace samestep::test
