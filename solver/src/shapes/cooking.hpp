// The steps that the factories of CookedShape share with the decoder. Each checks its input, and sets all but the key.
#pragma once

#include "solver/src/shapes/cooked.hpp"

namespace samestep::solver {

/// The corners of a cloud's hull.
template <Number R>
HullGrid findCorners(std::span<const Vec3<R>> points);
template <Number R>
Cooked<R> cookHull(HullGrid grid);
template <Number R>
Cooked<R> cookMesh(std::span<const Vec3<R>> vertices, std::span<const Triangle> triangles,
                   std::span<const std::uint8_t> materials);
template <Number R>
Cooked<R> cookHeightfield(std::span<const R> heights, std::uint32_t columns, R spacing,
                          std::span<const std::uint8_t> materials);

/// Of at least one point.
template <Number R>
Bounds<R> boundsOfPoints(std::span<const Vec3<R>> points) {
    Bounds<R> bounds{points[0], points[0]};
    for (const Vec3<R>& point : points) bounds = {min(bounds.lower, point), max(bounds.upper, point)};
    return bounds;
}

/// Removes the vertices that no triangle uses, keeping the order of the rest.
template <class Vertex>
void dropUnused(std::vector<Vertex>& vertices, std::vector<Triangle>& triangles) {
    std::vector<std::uint32_t> places(vertices.size());
    for (const Triangle& triangle : triangles) {
        for (const std::uint32_t corner : triangle) places[corner] = 1;
    }
    std::uint32_t kept = 0;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        if (places[i] == 0) continue;
        vertices[kept] = vertices[i];
        places[i] = kept++;
    }
    vertices.resize(kept);
    vertices.shrink_to_fit();
    for (Triangle& triangle : triangles) {
        for (std::uint32_t& corner : triangle) corner = places[corner];
    }
}

template <class T>
void sortWithoutRepeats(std::vector<T>& items) {
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// Fills in `bends`, from the triangles and their normals.
template <Number R>
void findBends(Cooked<R>& surface);

}  // namespace samestep::solver
