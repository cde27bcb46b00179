#include "replay/src/compression.hpp"

#include "support/bytes.hpp"

#include <zstd.h>

#include <memory>
#include <new>

namespace samestep::replay {
namespace {

/// Fast enough to pack a keyframe within a frame.
constexpr int level = 3;

// A context costs more to set up than a chunk of ticks does to pack, so each thread keeps one.
template <auto create, auto destroy>
auto* threadContext() {
    thread_local const std::unique_ptr<std::remove_pointer_t<decltype(create())>, decltype(destroy)> context(create(),
                                                                                                             destroy);
    if (!context) throw std::bad_alloc();
    return context.get();
}

}  // namespace

void pack(ByteSpan plain, Bytes& out) {
    if (plain.size() > largestUnpacked)
        throw Error(ErrorCode::CapacityExceeded, "a state, shape or command takes more than 512 MB");
    ByteWriter(out).integer(static_cast<std::uint32_t>(plain.size()));
    const std::size_t start = out.size();
    out.resize(start + ZSTD_compressBound(plain.size()));
    const std::size_t size = ZSTD_compressCCtx(threadContext<ZSTD_createCCtx, ZSTD_freeCCtx>(), out.data() + start,
                                               out.size() - start, plain.data(), plain.size(), level);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    out.resize(start + size);

    if (const std::size_t least = plain.size() / tightestPacking; size < least) {
        ByteWriter(out).integer<std::uint32_t>(ZSTD_MAGIC_SKIPPABLE_START);
        ByteWriter(out).integer(static_cast<std::uint32_t>(least - size));
        out.resize(out.size() + least - size);
    }
}

void unpack(ByteSpan packed, Bytes& out, std::size_t mostBytes) {
    ByteReader in(packed);
    const std::size_t size = in.integer<std::uint32_t>();
    const ByteSpan frames = in.raw(in.remaining());
    if (size > mostBytes || size / tightestPacking > frames.size())
        throw Error(ErrorCode::BadData, "compressed data claims too large a size");
    out.resize(size);
    if (ZSTD_decompressDCtx(threadContext<ZSTD_createDCtx, ZSTD_freeDCtx>(), out.data(), size, frames.data(),
                            frames.size()) != size)
        throw Error(ErrorCode::BadData, "compressed data does not unpack");
}

}  // namespace samestep::replay
