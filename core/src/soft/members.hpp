// The members of the public structs of soft bodies, in their stored order. New ones go at the end.
#pragma once

#include <samestep/soft.hpp>

#include <tuple>

namespace samestep::core {

inline auto members(Tie& t) { return std::tie(t.particle, t.body, t.collide); }
template <Number R>
auto members(SoftSettings<R>& s) {
    return std::tie(s.friction, s.damping, s.wind, s.gravityFactor, s.filter, s.stiffness, s.shearStiffness,
                    s.bendStiffness, s.tearForce, s.viscosity);
}
template <Number R>
auto members(RopeDef<R>& r) {
    return std::tie(r.name, r.points, r.length, r.segments, r.radius, r.mass, r.ties, r.settings);
}
template <Number R>
auto members(ClothDef<R>& c) {
    return std::tie(c.name, c.position, c.rotation, c.width, c.depth, c.columns, c.rows, c.radius, c.mass, c.ties,
                    c.settings);
}
template <Number R>
auto members(LiquidBlock<R>& b) {
    return std::tie(b.position, b.size, b.velocity);
}
template <Number R>
auto members(LiquidDef<R>& l) {
    return std::tie(l.name, l.blocks, l.radius, l.density, l.settings);
}

}  // namespace samestep::core
