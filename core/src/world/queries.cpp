#include "core/src/host.hpp"
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace samestep {
template <Number R>
std::optional<Hit<R>> World<R>::castRay(const Ray<R>& a, const QueryFilter& f) const {
    throw Error(ErrorCode::Incompatible, "queries are not built yet");
}
template <Number R>
std::span<Hit<R>> World<R>::castRayAll(const Ray<R>& a, std::span<Hit<R>> b, const QueryFilter& f) const {
    throw Error(ErrorCode::Incompatible, "queries are not built yet");
}
template <Number R>
std::optional<Hit<R>> World<R>::castShape(const PlacedShape<R>& a, const Vec3<R>& b, R c, const QueryFilter& f) const {
    throw Error(ErrorCode::Incompatible, "queries are not built yet");
}
template <Number R>
std::span<Party> World<R>::overlapShape(const PlacedShape<R>& a, std::span<Party> b, const QueryFilter& f) const {
    throw Error(ErrorCode::Incompatible, "queries are not built yet");
}
template <Number R>
std::span<Party> World<R>::overlapPoint(const Vec3<R>& a, std::span<Party> b, const QueryFilter& f) const {
    throw Error(ErrorCode::Incompatible, "queries are not built yet");
}
template <Number R>
std::span<Hit<R>> World<R>::closestPoints(const PlacedShape<R>& a, R c, std::span<Hit<R>> b,
                                          const QueryFilter& f) const {
    throw Error(ErrorCode::Incompatible, "queries are not built yet");
}

#define SAMESTEP_INSTANTIATE(R)                                                                                      \
    template std::optional<Hit<R>> World<R>::castRay(const Ray<R>&, const QueryFilter&) const;                       \
    template std::span<Hit<R>> World<R>::castRayAll(const Ray<R>&, std::span<Hit<R>>, const QueryFilter&) const;     \
    template std::optional<Hit<R>> World<R>::castShape(const PlacedShape<R>&, const Vec3<R>&, R, const QueryFilter&) \
        const;                                                                                                       \
    template std::span<Party> World<R>::overlapShape(const PlacedShape<R>&, std::span<Party>, const QueryFilter&)    \
        const;                                                                                                       \
    template std::span<Party> World<R>::overlapPoint(const Vec3<R>&, std::span<Party>, const QueryFilter&) const;    \
    template std::span<Hit<R>> World<R>::closestPoints(const PlacedShape<R>&, R, std::span<Hit<R>>,                  \
                                                       const QueryFilter&) const;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
