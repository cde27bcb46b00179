#include "bindings/c/src/engine.hpp"

using namespace samestep;
using namespace samestep::c;

namespace {

struct OwnedFilter : QueryFilter {
    explicit OwnedFilter(const SsFilter* given) {
        if (given == nullptr) return;
        for (const SsBody body : listAt(given->ignore, given->ignore_count)) bodies.push_back(idOf(body));
        static_cast<QueryFilter&>(*this) = {bodies, given->mask, given->triggers != 0};
    }

    std::vector<BodyId> bodies;
};

template <Number R>
SsHit hitOf(const Hit<R>& hit) {
    return {out(hit.body), hit.collider, hit.instance, hit.distance.toDouble(), out(hit.point), out(hit.normal)};
}

template <Number R>
PlacedShape<R> placedShapeOf(const Engine<R>& e, const SsCollider& collider) {
    return {e.in(collider.shape), e.in(collider.position), e.in(collider.rotation)};
}

SsBody bodyOfParty(const Party& party) { return out(party.body); }

}  // namespace

SsStatus ss_cast_ray(const SsWorld* world, const SsVec3* origin, const SsVec3* direction, double max_distance,
                     const SsFilter* filter, SsHit* hits, size_t capacity, size_t* count) {
    return onPath(world, [&]<Number R>(const Engine<R>& e) {
        const Ray<R> ray{e.in(at(origin)), e.in(at(direction)), e.in(max_distance)};
        if (capacity == 1) {
            const std::optional<Hit<R>> hit = e.world.castRay(ray, OwnedFilter(filter));
            return fill(hits, capacity, count, hit ? std::span(&*hit, 1) : std::span<const Hit<R>>(), hitOf<R>);
        }
        std::vector<Hit<R>> found(std::min<std::size_t>(capacity, e.world.bodyCount()));
        fill(hits, capacity, count, e.world.castRayAll(ray, found, OwnedFilter(filter)), hitOf<R>);
    });
}

SsStatus ss_cast_shape(const SsWorld* world, const SsCollider* shape, const SsVec3* direction, double max_distance,
                       const SsFilter* filter, SsHit* hit) {
    return onPath(world, [&](auto& e) {
        const auto found = e.world.castShape(placedShapeOf(e, at(shape)), e.in(at(direction)), e.in(max_distance),
                                             OwnedFilter(filter));
        at(hit) = found ? hitOf(*found) : SsHit{};
    });
}

SsStatus ss_overlap_shape(const SsWorld* world, const SsCollider* shape, const SsFilter* filter, SsBody* bodies,
                          size_t capacity, size_t* count) {
    return onPath(world, [&](auto& e) {
        std::vector<Party> found(std::min<std::size_t>(capacity, e.world.bodyCount()));
        fill(bodies, capacity, count, e.world.overlapShape(placedShapeOf(e, at(shape)), found, OwnedFilter(filter)),
             bodyOfParty);
    });
}

SsStatus ss_overlap_point(const SsWorld* world, const SsVec3* point, const SsFilter* filter, SsBody* bodies,
                          size_t capacity, size_t* count) {
    return onPath(world, [&](auto& e) {
        std::vector<Party> found(std::min<std::size_t>(capacity, e.world.bodyCount()));
        fill(bodies, capacity, count, e.world.overlapPoint(e.in(at(point)), found, OwnedFilter(filter)), bodyOfParty);
    });
}
