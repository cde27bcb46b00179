#pragma once

#include "tests/core/support.hpp"

namespace samestep::test {

inline constexpr double degree = quarterTurn / 90;

/// A world with one character to watch.
template <Number R>
struct Stage : Lab<R> {
    using Lab<R>::Lab;

    BodyId block(V size, V position) { return this->addAs(Motion::Static, this->box(size, position)); }
    BodyId turnedBlock(V size, V position, V axis, double angle) {
        BodyDef<R> def = this->box(size, position);
        def.rotation = this->turn(axis, angle);
        return this->addAs(Motion::Static, def);
    }
    /// Its top passes through `through` and rises toward +X.
    BodyId ramp(double angle, V through = {}) {
        return turnedBlock({60, 2, 20}, through + V{std::sin(angle), -std::cos(angle), 0}, {0, 0, 1}, angle);
    }
    /// Its top is at y = 0.
    BodyId platform(V velocity, V spin = {}) {
        BodyDef<R> def = this->box({8, 0.2, 8}, {0, -0.1, 0});
        def.velocity = velocity;
        def.angularVelocity = spin;
        return this->addAs(Motion::Kinematic, def);
    }
    BodyId crate(V size, V position, double mass, V velocity = {}, double friction = 0.5) {
        BodyDef<R> def = this->box(size, position);
        def.mass = R(mass);
        def.velocity = velocity;
        def.colliders[0].material.friction = R(friction);
        return this->add(def);
    }

    BodyId enter(V position = {}, CharacterDef<R> def = {}) {
        def.position = position;
        return hero = this->addCharacter(def);
    }
    V feet() const { return this->at(hero); }
    bool grounded() const { return this->characterState(hero).ground.has_value(); }

    struct Trip {
        int ticksInTheAir = 0;
        double highest = -1e9, longestMove = 0;
    };
    Trip go(V velocity, int ticks) {
        this->walk(hero, velocity);
        Trip trip;
        for (int tick = 0; tick < ticks; ++tick) {
            const V before = feet();
            this->step();
            trip.ticksInTheAir += grounded() ? 0 : 1;
            trip.highest = std::max(trip.highest, feet().y);
            trip.longestMove = std::max(trip.longestMove, (feet() - before).length());
        }
        return trip;
    }

    BodyId hero;
};

/// A mesh that extrudes an outline in X and Y from z = -4 to 4. Going along it, the open side is on the left.
template <Number R>
BodyDef<R> extruded(const std::vector<V>& outline) {
    std::vector<Vec3<R>> vertices;
    std::vector<Triangle> triangles;
    for (const V& corner : outline) {
        const auto at = static_cast<std::uint32_t>(vertices.size());
        vertices.insert(vertices.end(), {corner - V{0, 0, 4}, corner + V{0, 0, 4}});
        if (at > 0) triangles.insert(triangles.end(), {{at - 2, at - 1, at + 1}, {at - 2, at + 1, at}});
    }
    return {.motion = Motion::Static, .colliders = {{.shape = CookedShape<R>::mesh(vertices, triangles)}}};
}

/// The outline of `count` stairs that start at x = 1, with a floor before and a landing after them.
inline std::vector<V> stairs(int count, double rise, double tread) {
    std::vector<V> outline{{-6, 0, 0}};
    for (int i = 0; i < count; ++i)
        outline.insert(outline.end(), {{1 + i * tread, i * rise, 0}, {1 + i * tread, (i + 1) * rise, 0}});
    outline.emplace_back(count * tread + 20, count * rise, 0);
    return outline;
}

}  // namespace samestep::test
