#include "viewer/src/particle_log.hpp"

#include "support/to_float.hpp"

namespace samestep::viewer {

template <Number R>
std::vector<int> ParticleLog<R>::living() const {
    std::vector<int> numbers;
    for (const auto& entry : things_.softBodies.living()) numbers.push_back(entry.number);
    return numbers;
}

template <Number R>
bool ParticleLog<R>::isOutdated() const {
    return living() != kept_;
}

template <Number R>
void ParticleLog<R>::keep(Tick tick, BinaryStore& store) {
    if (std::exchange(kept_, living()).empty() && kept_.empty()) return;
    frames_.beginObject().field("tick", tick).key("bodies").beginList();
    std::vector<Vec3<R>> positions;
    for (const auto& [soft, thing] : things_.softBodies.living()) {
        const SoftState<R> state = world_.softState(soft);
        world_.softPositions(soft, positions);
        if (positions.empty()) continue;
        Bytes data;
        for (const Vec3<R>& position : positions) writeSingles(data, toFloat(position - positions[0]));
        frames_.beginObject().field("thing", thing).field("radius", state.radius);
        store.add(frames_.field("origin", positions[0]).key("data"), data);
        frames_.key("indices").literal(indicesOf(soft, thing, state, store)).endObject();
    }
    frames_.endList().endObject();
}

// A rope's links or a cloth's triangles, which are stored again only after a tear.
template <Number R>
const std::string& ParticleLog<R>::indicesOf(SoftId soft, int thing, const SoftState<R>& state, BinaryStore& store) {
    std::string& place = indices_[{thing, state.tears}];
    if (!place.empty()) return place;
    Bytes data;
    const auto write = [&](const auto& lists) {
        for (const auto& list : lists)
            for (const std::uint32_t index : list) ByteWriter(data).integer(static_cast<std::uint16_t>(index));
    };
    state.kind == SoftKind::Cloth ? write(world_.softTriangles(soft)) : write(world_.softLinks(soft));
    JsonWriter json;
    store.add(json, data);
    return place = json.text();
}

template class ParticleLog<Fixed>;
template class ParticleLog<Float>;

}  // namespace samestep::viewer
