#pragma once

#include <samestep/types.hpp>
#include <samestep/vector.hpp>

namespace samestep::core {

/// Metres. It has to be well above the gap that a character keeps from everything.
inline constexpr double leastCharacterRadius = 0.01;

/// What a character has beyond its body, which holds its place, mass, capsule and velocity.
/// The table is in order of creation. Directions and velocities are along its own axes, of which Y is up.
template <Number R>
struct CharacterRecord {
    enum Flag : std::uint32_t {
        Grounded = 1,
        WantsToCrouch = 2,
        Crouching = 4,
        FollowsGravity = 8,
        PushesCharacters = 16
    };

    std::uint32_t body = 0, flags = 0;
    R height, crouchHeight, stepHeight, maxPushForce;
    /// The cosine of the steepest slope that it can stand on.
    R leastNormalY = 1;

    /// What it has been asked to do: from now on, and in the next step alone.
    Vec3<R> walk, displacement;
    /// The velocity that it has from falling, jumping and being shoved. On the ground it is relative to the ground.
    Vec3<R> coasting;

    /// While `Grounded`. The body may have gone since, so it is a handle, and the collider is a place in its list.
    std::uint32_t ground = 0, groundGeneration = 0, groundCollider = 0;
    /// While it rests: a checksum of the colliders around it.
    std::uint32_t neighbours = 0;
    Vec3<R> groundPoint, groundNormal, groundVelocity;
    /// Where the feet were in the ground's frame when the step began.
    Vec3<R> anchor;
    /// The force with which it presses on a dynamic ground, divided by its own mass.
    R load;
    /// From its own axes to the world's. The body may be turned about Y from there.
    Quat<R> frame;
    /// m/s². They are negative if it takes up `walk` at once, and otherwise `pace` is how much it has so far.
    R acceleration = -1, braking = -1, airAcceleration = -1;
    Vec3<R> pace;

    constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
    constexpr void set(Flag flag, bool on) { flags = on ? flags | flag : flags & ~std::uint32_t{flag}; }
    constexpr BodyId groundId() const { return {ground, groundGeneration}; }

    constexpr void describe(auto& field) const {
        field("body", body)("flags", flags)("height", height)("crouchHeight", crouchHeight)("stepHeight", stepHeight);
        field("maxPushForce", maxPushForce)("leastNormalY", leastNormalY)("walk", walk)("displacement", displacement);
        field("coasting", coasting)("ground", ground)("groundGeneration", groundGeneration);
        field("groundCollider", groundCollider)("neighbours", neighbours)("groundPoint", groundPoint);
        field("groundNormal", groundNormal)("groundVelocity", groundVelocity)("anchor", anchor)("load", load);
        field("frame", frame)("acceleration", acceleration)("braking", braking)("airAcceleration", airAcceleration);
        field("pace", pace);
    }
};

/// Between the world and a character's own axes. Most characters are upright, and for them the two are the same.
template <Number R>
class CharacterFrame {
public:
    /// A tilted frame has its origin at `feet`, so that precision does not depend on where in the world that is.
    explicit CharacterFrame(const Quat<R>& rotation, const Vec3<R>& feet = {})
        : isUpright_(rotation == Quat<R>{}), origin_(feet) {
        if (!isUpright_) axes_ = toMatrix(rotation);
    }

    bool isUpright() const { return isUpright_; }
    const Mat3<R>& axes() const { return axes_; }
    Vec3<R> toWorld(const Vec3<R>& v) const { return isUpright_ ? v : axes_ * v; }
    Vec3<R> toOwn(const Vec3<R>& v) const { return isUpright_ ? v : transposeTimes(axes_, v); }
    Vec3<R> pointToWorld(const Vec3<R>& point) const { return isUpright_ ? point : origin_ + axes_ * point; }
    Vec3<R> pointToOwn(const Vec3<R>& point) const { return isUpright_ ? point : toOwn(point - origin_); }

private:
    bool isUpright_;
    Mat3<R> axes_;
    Vec3<R> origin_;
};

/// SI units.
namespace characterLimits {
inline constexpr int height = 100, mass = 100'000, load = 1'000, acceleration = 10'000;
/// Nothing steeper is ground, whatever `maxSlope` says: keeping its pace there would fling a character upward.
inline constexpr double leastNormalY = 0.05;
}  // namespace characterLimits

}  // namespace samestep::core
