// Each type of query is a function that reads its keys and returns how to search when its tick comes.
#include "scene/src/queries.hpp"

namespace samestep::scene {
namespace {

template <Number R>
using Search = std::function<QueryAnswer<R>(const World<R>&, const QueryFilter&)>;

template <Number R>
QueryAnswer<R> nearest(const std::optional<Hit<R>>& hit) {
    return {.hits = hit ? std::vector{*hit} : std::vector<Hit<R>>{}};
}

/// Asks with ever larger buffers until one is not filled.
template <Number R, class Found, class Fill>
QueryAnswer<R> all(const Fill& fill) {
    std::vector<Found> found(32);
    std::size_t count = 0;
    while ((count = fill(found).size()) == found.size()) found.resize(8 * count);
    QueryAnswer<R> answer{.measured = std::same_as<Found, Hit<R>>};
    for (std::size_t i = 0; i < count; ++i) answer.hits.push_back(Hit<R>{found[i]});
    return answer;
}

template <Number R>
PlacedShape<R> readPlacedShape(Object& keys, const Names<R>& names) {
    return {names.shapes.read(keys.require("shape")), keys.get("position", Vec3<R>{}), keys.get("rotation", Quat<R>{})};
}

template <Number R>
R readMaxDistance(Object& keys) {
    return keys.get("maxDistance", Ray<R>{}.maxDistance);
}

template <Number R>
Search<R> readRay(Object& keys, const Names<R>& /*names*/) {
    const Ray<R> ray{keys.get<Vec3<R>>("origin"), keys.get<Vec3<R>>("direction"), readMaxDistance<R>(keys)};
    const bool everyBody = keys.get("all", false);
    return [=](const World<R>& world, const QueryFilter& filter) {
        if (!everyBody) return nearest(world.castRay(ray, filter));
        return all<R, Hit<R>>([&](std::span<Hit<R>> hits) { return world.castRayAll(ray, hits, filter); });
    };
}

template <Number R>
Search<R> readShapeCast(Object& keys, const Names<R>& names) {
    const PlacedShape<R> shape = readPlacedShape(keys, names);
    const auto direction = keys.get<Vec3<R>>("direction");
    const R maxDistance = readMaxDistance<R>(keys);
    return [=](const World<R>& world, const QueryFilter& filter) {
        return nearest(world.castShape(shape, direction, maxDistance, filter));
    };
}

template <Number R>
Search<R> readOverlap(Object& keys, const Names<R>& names) {
    return [shape = readPlacedShape(keys, names)](const World<R>& world, const QueryFilter& filter) {
        return all<R, Party>([&](std::span<Party> found) { return world.overlapShape(shape, found, filter); });
    };
}

template <Number R>
Search<R> readPoint(Object& keys, const Names<R>& /*names*/) {
    return [point = keys.get<Vec3<R>>("position")](const World<R>& world, const QueryFilter& filter) {
        return all<R, Party>([&](std::span<Party> found) { return world.overlapPoint(point, found, filter); });
    };
}

template <Number R>
Search<R> readClosestPoints(Object& keys, const Names<R>& names) {
    const PlacedShape<R> shape = readPlacedShape(keys, names);
    const R maxDistance = readMaxDistance<R>(keys);
    return [=](const World<R>& world, const QueryFilter& filter) {
        return all<R, Hit<R>>(
            [&](std::span<Hit<R>> hits) { return world.closestPoints(shape, maxDistance, hits, filter); });
    };
}

}  // namespace

template <Number R>
Query<R> readQuery(Value value, const Names<R>& names) {
    static constexpr auto types = std::to_array<Choice<Search<R> (*)(Object&, const Names<R>&)>>({
        {"ray", readRay<R>},
        {"shapeCast", readShapeCast<R>},
        {"overlap", readOverlap<R>},
        {"point", readPoint<R>},
        {"closestPoints", readClosestPoints<R>},
    });
    Object keys(value);
    Query<R> query{keys.get<Tick>("tick", 0), value, keys.get<std::string>("name")};
    const Search<R> search = keys.require("type").oneOf(types)(keys, names);
    std::vector<BodySelector> ignored;
    for (const Value name : keys.find("ignore").list()) ignored.push_back(names.bodies.target(name));
    QueryFilter filter{.triggers = keys.get("triggers", false)};
    if (const Value mask = keys.find("mask")) filter.mask = readLayerSet(mask, names.layers);
    keys.finish();

    query.ask = [=, name = query.name](const World<R>& world) {
        std::vector<BodyId> bodies;
        for (const BodySelector& target : ignored)
            for (const BodyId body : target.in(world)) bodies.push_back(body);
        QueryAnswer<R> answer = search(world, {bodies, filter.mask, filter.triggers});
        answer.name = name;
        return answer;
    };
    return query;
}

template Query<Fixed> readQuery(Value, const Names<Fixed>&);
template Query<Float> readQuery(Value, const Names<Float>&);

}  // namespace samestep::scene
