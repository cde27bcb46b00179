// From a glTF file's buffers, through its buffer views, to the numbers of an accessor.
#include "scene/src/gltf/asset.hpp"
#include "scene/src/gltf/meshopt.hpp"
#include "scene/src/gltf/uri.hpp"

#include <bit>

namespace samestep::scene {
namespace {

struct ComponentType {
    explicit ComponentType(Value code) : code_(code.as<std::uint32_t>()) {
        if (code_ < 5120 || code_ > 5126 || code_ == 5124) code.fail("is not a component type");
    }
    std::size_t size() const { return code_ < 5122 ? 1 : code_ < 5124 ? 2 : 4; }
    double read(std::string_view bytes, std::size_t at, bool normalized) const {
        const std::uint32_t bits = littleEndian(bytes, at, size());
        if (code_ == 5126) return std::bit_cast<float>(bits);
        const bool isSigned = code_ == 5120 || code_ == 5122;
        const std::int64_t range = std::int64_t{1} << 8 * size();
        const Float value = isSigned && bits >= range / 2 ? bits - range : bits;
        return (normalized ? max(value / Float((isSigned ? range / 2 : range) - 1), -1) : value).toDouble();
    }

private:
    std::uint32_t code_;
};

}  // namespace

std::string_view Asset::buffer(Value index) {
    const Value source = item(root().member("buffers"), index, "buffer"), uri = source.member("uri");
    const auto place = index.as<std::uint32_t>();
    if (uri && buffers_.count(place) == 0) {
        buffers_[place] = uri.blame([&] { return readUri(uri.text(), onDisk_ ? &name_ : nullptr); });
        charge(buffers_[place].size() / 16, uri);
    }
    if (!uri && place != 0) source.fail(R"(it has no "uri", and only buffer 0 can be a .glb's binary chunk)");
    if (!uri && !binary_) source.fail(R"(it has no "uri", and the file has no binary chunk)");
    const std::string_view bytes = uri ? buffers_[place] : *binary_;
    const auto length = required(source, "byteLength").as<std::uint32_t>();
    if (length > bytes.size())
        source.fail("the buffer is truncated: it has " + std::to_string(bytes.size()) + " of its " +
                    std::to_string(length) + " bytes");
    return bytes.substr(0, length);
}

std::string_view Asset::bytesOf(Value range) {
    const std::string_view bytes = buffer(required(range, "buffer"));
    const std::uint64_t start = memberOr(range, "byteOffset", 0U),
                        length = required(range, "byteLength").as<std::uint32_t>();
    if (start + length > bytes.size())
        range.fail("it is out of range: it ends at byte " + std::to_string(start + length) + " of a buffer of " +
                   std::to_string(bytes.size()));
    return bytes.substr(static_cast<std::size_t>(start), static_cast<std::size_t>(length));
}

// A compressed view also names an uncompressed buffer. That is often a placeholder, or a file that was not shipped.
bool Asset::hasFallback(Value view) {
    const Value index = required(view, "buffer"), source = item(root().member("buffers"), index, "buffer");
    if (!source.member("uri"))
        return index.as<std::uint32_t>() == 0 && binary_ && !memberOr(meshoptOf(source), "fallback", false);
    try {
        buffer(index);
        return true;
    } catch (const Error& error) {
        if (error.code() != ErrorCode::Io) throw;
        return false;
    }
}

std::string_view Asset::bufferView(Value view, std::uint32_t index) {
    if (const auto known = decompressedViews_.find(index); known != decompressedViews_.end()) return known->second;
    const Value compression = meshoptOf(view);
    if (!compression || hasFallback(view)) return bytesOf(view);
    const auto length = required(view, "byteLength").as<std::uint32_t>();
    charge(length / 16, view);
    return decompressedViews_[index] = decodeMeshopt(compression, bytesOf(compression), length);
}

std::string_view Asset::itemsOf(Value user, std::uint64_t count, std::uint64_t size, std::uint64_t& stride) {
    const Value index = required(user, "bufferView"), view = item(root().member("bufferViews"), index, "buffer view");
    const std::string_view bytes = bufferView(view, index.as<std::uint32_t>());
    stride = std::max<std::uint64_t>(memberOr<std::uint8_t>(view, "byteStride", 0), size);
    const std::uint64_t offset = memberOr(user, "byteOffset", 0U),
                        end = offset + (count == 0 ? 0 : (count - 1) * stride + size);
    if (end > bytes.size())
        user.fail("the accessor is out of range: it ends at byte " + std::to_string(end) + " of a view of " +
                  std::to_string(bytes.size()));
    return bytes.substr(static_cast<std::size_t>(offset), static_cast<std::size_t>(end - offset));
}

std::vector<double> Asset::readAccessor(Value index, std::size_t width) {
    const Value accessor = item(root().member("accessors"), index, "accessor");
    const std::string expected = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
    if (required(accessor, "type").text() != expected) accessor.fail("must be a " + expected);
    const ComponentType type(required(accessor, "componentType"));
    const auto count = required(accessor, "count").as<std::uint32_t>();
    const bool normalized = memberOr(accessor, "normalized", false);
    std::uint64_t stride = 0;
    std::vector<double> values;
    const auto copy = [&](std::string_view bytes, std::size_t from, std::size_t to) {
        for (std::size_t i = 0; i < width; ++i) {
            const double value =
                type.read(bytes, static_cast<std::size_t>(from * stride) + i * type.size(), normalized);
            if (!isFinite(Float(value))) accessor.fail("it holds a number that is not finite");
            values[to * width + i] = value;
        }
    };
    // Without a view it is all zeros. No data bounds its count then, so a limit does.
    const std::string_view bytes =
        accessor.member("bufferView") ? itemsOf(accessor, count, width * type.size(), stride) : "";
    if (bytes.empty() && count > 1 << 20) accessor.fail("it has " + std::to_string(count) + " items but no data");
    charge(count * width, accessor);
    values.resize(count * width);
    for (std::size_t i = 0; i < count && !bytes.empty(); ++i) copy(bytes, i, i);

    const Value sparse = accessor.member("sparse");
    if (!sparse) return values;
    const auto changes = required(sparse, "count").as<std::uint32_t>();
    const ComponentType placeType(required(required(sparse, "indices"), "componentType"));
    std::uint64_t placeStride = 0;
    const std::string_view places = itemsOf(sparse.member("indices"), changes, placeType.size(), placeStride);
    const std::string_view changed = itemsOf(required(sparse, "values"), changes, width * type.size(), stride);
    charge(changes, sparse);
    for (std::size_t i = 0; i < changes; ++i) {
        const double place = placeType.read(places, static_cast<std::size_t>(i * placeStride), false);
        if (!(place >= 0 && place < count)) sparse.fail("an index is out of range");
        copy(changed, i, static_cast<std::size_t>(place));
    }
    return values;
}

}  // namespace samestep::scene
