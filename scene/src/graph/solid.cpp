#include "scene/src/graph/solid.hpp"

#include <samestep/shape.hpp>

#include <samestep/fit.hpp>

namespace samestep::scene {
namespace {

using Form = Solid::Form;

template <class Primitive>
Solid solidOf(const Fitted<Float, Primitive>& fitted) {
    return {Form::Primitive, fitted.shape, {}, {fitted.position, fitted.rotation}};
}

/// Negative if its triangles face inward, as a room's do, and short of the whole if it has holes.
Float enclosedVolume(const NodeMesh& mesh, const Vec3<Float>& center) {
    Float sum = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const auto corner = [&](std::size_t i) { return mesh.vertices[triangle[i]] - center; };
        sum += dot(corner(0), cross(corner(1), corner(2)));
    }
    return sum / 6;
}

std::optional<Solid> matchingPrimitive(const NodeMesh& mesh) {
    Vec3<Float> lower = mesh.vertices[0], upper = lower;
    for (const Vec3<Float>& vertex : mesh.vertices) {
        lower = min(lower, vertex);
        upper = max(upper, vertex);
    }
    const Vec3<Float> center = half(lower + upper);
    const Float volume = enclosedVolume(mesh, center);
    const auto fills = [&](const Vec3<Float>& size) {
        return volume > 0 && abs(volume / (size.x * size.y * size.z) - 1) < 0.001;
    };
    if (fills(upper - lower)) return Solid{Form::Primitive, Box<Float>{upper - lower}, {}, {center}};
    if (mesh.triangles.size() == 12 && maxComponent(max(abs(lower), abs(upper))) <= limits::staticSize) {
        if (const auto turned = fitBox<Float>(mesh.vertices); fills(turned.shape.size)) return solidOf(turned);
    }
    Float nearest = Float::max(), farthest = 0;
    for (const Vec3<Float>& vertex : mesh.vertices) {
        nearest = min(nearest, length(vertex - center));
        farthest = max(farthest, length(vertex - center));
    }
    // A polyhedron's corners can lie on a sphere too, so it also has to fill most of the sphere's volume.
    if (nearest > farthest * 0.98 && volume > 0.85 * 4.18879 * farthest * farthest * farthest)
        return Solid{Form::Primitive, Sphere<Float>{farthest}, {}, {center}};
    return {};
}

/// The sizes are scaled here, since a shape within the limits may have been modelled outside them.
Shape<Float> stretchedPrimitive(const Shape<Float>& shape, const Mat3<Float>& stretch) {
    constexpr Float least = limits::smallestSize;
    const Vec3<Float> scale{length(stretch.x), length(stretch.y), length(stretch.z)};
    Vec3<Float> used{scale.x, scale.x, scale.x};
    Shape<Float> sized = shape;
    if (auto* box = std::get_if<Box<Float>>(&sized))
        box->size = max(scaled(box->size, used = scale), {least, least, least});
    if (auto* sphere = std::get_if<Sphere<Float>>(&sized)) sphere->radius = max(sphere->radius * scale.x, half(least));
    if (auto* capsule = std::get_if<Capsule<Float>>(&sized))
        *capsule = {max(capsule->radius * scale.x, half(least)), capsule->height * scale.x};
    if (auto* cylinder = std::get_if<Cylinder<Float>>(&sized))
        *cylinder = {max(cylinder->radius * scale.x, half(least)), max(cylinder->height * (used.y = scale.y), least)};
    const Mat3<Float> rest{stretch.x / used.x, stretch.y / used.y, stretch.z / used.z};
    return rest == Mat3<Float>{} ? sized : deformed(sized, rest);
}

}  // namespace

void append(NodeMesh& sum, const NodeMesh& mesh, const Affine& affine) {
    const auto first = static_cast<std::uint32_t>(sum.vertices.size());
    const bool mirrors = determinant(affine.linear) < 0;
    for (const Vec3<Float>& vertex : mesh.vertices) sum.vertices.push_back(affine.position + affine.linear * vertex);
    for (const Triangle& triangle : mesh.triangles)
        sum.triangles.push_back(
            {first + triangle[0], first + triangle[mirrors ? 2 : 1], first + triangle[mirrors ? 1 : 2]});
}

Solid placed(Solid solid, const Affine& affine) {
    const Split parts = split(affine * affineOf(solid.pose));
    Solid result{solid.form, {}, {}, parts.pose};
    if (solid.form == Form::Primitive) {
        const Mat3<Float>& m = parts.stretch;
        // Every primitive but the plane is symmetric, so the signs of the scale do not matter.
        const bool keepsSigns = parts.isSheared || std::holds_alternative<Plane>(solid.primitive);
        result.primitive =
            stretchedPrimitive(solid.primitive, keepsSigns ? m : Mat3<Float>{abs(m.x), abs(m.y), abs(m.z)});
        const auto* hull = std::get_if<CookedShape<Float>>(&result.primitive);
        if (hull == nullptr) return result;
        result.form = Form::Hull;
        result.mesh.vertices.assign(hull->vertices().begin(), hull->vertices().end());
        return result;
    }
    append(result.mesh, solid.mesh, {parts.stretch});
    if (solid.form == Form::Triangles) return result;
    try {
        const auto hull = CookedShape<Float>::hull(result.mesh.vertices);
        result.mesh = {{hull.vertices().begin(), hull.vertices().end()}};
    } catch (const Error&) {
        result = solidOf(fitBox<Float>(result.mesh.vertices));
        result.pose = parts.pose * result.pose;
    }
    return result;
}

Solid inferSolid(const NodeMesh& mesh, Fit fit, bool isStatic) {
    if (mesh.vertices.empty()) throw Error(ErrorCode::InvalidArgument, "its mesh has no vertices");
    for (const Triangle& triangle : mesh.triangles) {
        if (std::max({triangle[0], triangle[1], triangle[2]}) >= mesh.vertices.size())
            throw Error(ErrorCode::InvalidArgument, "a triangle of its mesh has an index out of range");
    }
    switch (fit) {
        case Fit::Box: return solidOf(fitBox<Float>(mesh.vertices));
        case Fit::Sphere: return solidOf(fitSphere<Float>(mesh.vertices));
        case Fit::Capsule: return solidOf(fitCapsule<Float>(mesh.vertices));
        case Fit::Cylinder: return solidOf(fitCylinder<Float>(mesh.vertices));
        case Fit::Hull: return {Form::Hull, {}, mesh};
        case Fit::Triangles: return {Form::Triangles, {}, mesh};
        case Fit::Auto: break;
    }
    if (std::optional<Solid> primitive = matchingPrimitive(mesh)) return *std::move(primitive);
    return {isStatic && !mesh.triangles.empty() ? Form::Triangles : Form::Hull, {}, mesh};
}

template <Number R>
Shape<R> cook(const Solid& solid) {
    if (solid.form == Form::Primitive) return convertPrimitive<R>(solid.primitive);
    std::vector<Vec3<R>> vertices;
    for (const Vec3<Float>& vertex : solid.mesh.vertices) vertices.push_back(toPath<R>(vertex));
    return solid.form == Form::Hull ? CookedShape<R>::hull(vertices)
                                    : CookedShape<R>::mesh(vertices, solid.mesh.triangles);
}

template Shape<Fixed> cook(const Solid&);
template Shape<Float> cook(const Solid&);

}  // namespace samestep::scene
