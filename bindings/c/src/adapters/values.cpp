#include "bindings/c/src/adapters/values.hpp"

#include <samestep/fit.hpp>

namespace samestep::c {

template <Number R>
ShapeData<R> toProxy(const Shape<R>& shape) {
    if (const auto* sphere = std::get_if<Sphere<R>>(&shape)) return {ShapeType::Sphere, sphere->radius};
    if (const auto* box = std::get_if<Box<R>>(&shape)) return {.type = ShapeType::Box, .size = box->size};
    if (const auto* capsule = std::get_if<Capsule<R>>(&shape))
        return {ShapeType::Capsule, capsule->radius, capsule->height};
    if (const auto* cylinder = std::get_if<Cylinder<R>>(&shape))
        return {ShapeType::Cylinder, cylinder->radius, cylinder->height};
    const auto* cooked = std::get_if<CookedShape<R>>(&shape);
    if (cooked == nullptr) return {ShapeType::Plane};
    const bool isHull = cooked->kind() == CookedKind::Hull;
    ShapeData<R> data{isHull ? ShapeType::Hull : ShapeType::Mesh};
    (isHull ? data.points : data.vertices).assign(cooked->vertices().begin(), cooked->vertices().end());
    data.triangles.assign(cooked->triangles().begin(), cooked->triangles().end());
    data.materials.assign(cooked->triangleMaterials().begin(), cooked->triangleMaterials().end());
    return data;
}

template <Number R>
Shape<R> fromProxy(const ShapeData<R>& data) {
    switch (data.type) {
        case ShapeType::Sphere: return Sphere<R>{data.radius};
        case ShapeType::Box: return Box<R>{data.size};
        case ShapeType::Capsule: return Capsule<R>{data.radius, data.height};
        case ShapeType::Cylinder: return Cylinder<R>{data.radius, data.height};
        case ShapeType::Plane: return Plane{};
        case ShapeType::Hull: return CookedShape<R>::hull(data.points);
        case ShapeType::Mesh: return CookedShape<R>::mesh(data.vertices, data.triangles, data.materials);
        case ShapeType::Cooked: break;
    }
    if (data.cooked == nullptr) throw Error(ErrorCode::InvalidArgument, "shape.cooked", "is missing");
    return *data.cooked;
}

ScopeData toProxy(const Scope& scope) {
    switch (scope.kind) {
        case Scope::Kind::Level: return {.level = {scope.index, scope.generation}};
        case Scope::Kind::Zone: return {.zone = {scope.index, scope.generation}};
        case Scope::Kind::Body: return {.body = {scope.index, scope.generation}};
        default: return {};
    }
}

Scope fromProxy(const ScopeData& data) {
    return data.body ? Scope(data.body) : data.zone ? Scope(data.zone) : data.level ? Scope(data.level) : Scope();
}

Failure toProxy(const Error& error) { return {error.code(), error.what()}; }

template <Number R>
PlacedShape<R> fit(Primitive type, std::span<const Vec3<R>> points) {
    const auto placed = [](const auto& fitted) {
        return PlacedShape<R>{fitted.shape, fitted.position, fitted.rotation};
    };
    switch (type) {
        case Primitive::Box: return placed(fitBox(points));
        case Primitive::Sphere: return placed(fitSphere(points));
        case Primitive::Capsule: return placed(fitCapsule(points));
        default: return placed(fitCylinder(points));
    }
}

#define SAMESTEP_INSTANTIATE(R)                       \
    template ShapeData<R> toProxy(const Shape<R>&);   \
    template Shape<R> fromProxy(const ShapeData<R>&); \
    template PlacedShape<R> fit(Primitive, std::span<const Vec3<R>>);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)
#undef SAMESTEP_INSTANTIATE

}  // namespace samestep::c
