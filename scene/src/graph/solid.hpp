// A collider's geometry before it is cooked for a number path.
#pragma once

#include "scene/src/graph/hierarchy.hpp"

namespace samestep::scene {

struct Solid {
    enum class Form : std::uint8_t { Primitive, Hull, Triangles };

    Form form = Form::Primitive;
    Shape<Float> primitive;
    /// A hull has only the vertices.
    NodeMesh mesh;
    Transform<Float> pose;
};

/// Adds `mesh`, transformed by `affine`, to `sum`.
void append(NodeMesh& sum, const NodeMesh& mesh, const Affine& affine);
/// Transforms it by `affine`. No size comes out under a millimetre, and a flat hull becomes a box.
Solid placed(Solid solid, const Affine& affine);
Solid inferSolid(const NodeMesh& mesh, Fit fit, bool isStatic);

template <Number R>
Vec3<R> toPath(const Vec3<Float>& v) {
    return {R(v.x.toDouble()), R(v.y.toDouble()), R(v.z.toDouble())};
}
template <Number R>
Transform<R> toPath(const Transform<Float>& pose) {
    const Vec3<R> v = toPath<R>(pose.rotation.vector());
    return {toPath<R>(pose.position), {v.x, v.y, v.z, R(pose.rotation.w.toDouble())}};
}
template <Number R>
Shape<R> cook(const Solid& solid);

}  // namespace samestep::scene
