#include "scene/src/gltf/meshopt.hpp"

#include "scene/src/gltf/asset.hpp"

#include <meshoptimizer.h>

namespace samestep::scene {
namespace {

enum class MeshoptMode : std::uint8_t { Attributes, Triangles, Indices };

/// The library reads and writes words in the machine's byte order, and glTF's are little-endian.
void storeWords(const std::vector<std::uint32_t>& words, std::size_t wordBytes, std::string& bytes) {
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = static_cast<char>(words[i / wordBytes] >> 8 * (i % wordBytes));
}

void undoExponentialFilter(std::string& bytes) {
    std::vector<std::uint32_t> words(bytes.size() / 4);
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = littleEndian(bytes, 4 * i, 4);
    meshopt_decodeFilterExp(words.data(), words.size(), 4);
    storeWords(words, 4, bytes);
}

}  // namespace

Value meshoptOf(Value owner) {
    const Value newer = owner.member("extensions").member("KHR_meshopt_compression");
    return newer ? newer : owner.member("extensions").member("EXT_meshopt_compression");
}

std::string decodeMeshopt(Value compression, std::string_view encoded, std::uint32_t length) {
    using enum MeshoptMode;
    static constexpr auto modes = std::to_array<Choice<MeshoptMode>>(
        {{"ATTRIBUTES", Attributes}, {"TRIANGLES", Triangles}, {"INDICES", Indices}});
    // No stream packs tighter, so a short one cannot claim much memory.
    constexpr std::uint32_t tightestRatio = 4096;
    const MeshoptMode mode = required(compression, "mode").oneOf(modes);
    const auto count = required(compression, "count").as<std::uint32_t>();
    const auto stride = required(compression, "byteStride").as<std::uint32_t>();
    const auto filter = memberOr<std::string>(compression, "filter", "NONE");

    // The library asserts these.
    if (mode == Attributes ? stride == 0 || stride > 256 || stride % 4 != 0 : stride != 2 && stride != 4)
        compression.member("byteStride")
            .fail(mode == Attributes ? "must be a multiple of 4, up to 256" : "must be 2 or 4");
    if (mode == Triangles && count % 3 != 0) compression.member("count").fail("must be a multiple of 3");
    if (std::uint64_t{count} * stride != length)
        compression.fail(R"("count" times "byteStride" must be the view's "byteLength")");
    if (filter != "NONE" && (filter != "EXPONENTIAL" || mode != Attributes))
        compression.member("filter").fail(R"(must be "NONE" for indices, and "NONE" or "EXPONENTIAL" for positions)");
    if (length / tightestRatio > encoded.size()) compression.fail("the compressed data is truncated");

    const auto* data = reinterpret_cast<const unsigned char*>(encoded.data());
    std::string bytes(length, '\0');
    std::vector<std::uint32_t> indices(mode == Attributes ? 0 : count);
    const int status =
        mode == Attributes  ? meshopt_decodeVertexBuffer(bytes.data(), count, stride, data, encoded.size())
        : mode == Triangles ? meshopt_decodeIndexBuffer(indices.data(), count, 4, data, encoded.size())
                            : meshopt_decodeIndexSequence(indices.data(), count, 4, data, encoded.size());
    // The first byte of a stream of attributes is 0xa0 plus the codec's version.
    if (status == -1 && mode == Attributes && encoded.starts_with('\xa1')) {
        compression.fail(
            "it is in version 1 of the vertex codec, which takes meshoptimizer 0.23 or later; build samestep with "
            "that, or export with EXT_meshopt_compression or with a fallback");
    }
    if (status != 0) compression.fail("the compressed data is damaged");
    if (mode != Attributes) storeWords(indices, stride, bytes);
    if (filter == "EXPONENTIAL") undoExponentialFilter(bytes);
    return bytes;
}

}  // namespace samestep::scene
