// A group of islands as the kernels see it. Its bodies are numbered from zero and all its data stays in the cache.
//
// Lanes hold a body's angular velocity w as its rim velocity u = K w, where K² is the inertia divided by the mass.
// Its energy is then m (v² + u²) / 2, and a row uses one vector both to read u and to change it.
#pragma once

#include "solver/src/dynamics/problem.hpp"
#include "solver/src/dynamics/softness.hpp"

#include <atomic>

namespace samestep::solver {

/// What constraints read and change.
template <Number R>
struct alignas(64) Velocities {
    Quad<R> linear{}, rim{};
    /// Those with which the last sub-step moved the body.
    Quad<R> movedLinear{}, movedRim{};
};

/// What constraints make their rows from.
template <Number R>
struct Frame {
    Quad<R> rotation{};
    /// The symmetric matrix L K⁻¹, along the world's axes: xx, yy, zz, and then yz, zx, xy. 30 bits.
    Triple<R> diagonal{};
    std::uint32_t flags = 0;
    Triple<R> offDiagonal{};
    std::int32_t blockExponent = 0;
};

/// A body on its way into lanes and out of them. Speeds have 24 - `blockExponent` bits.
template <Number R>
struct BodyWords {
    Triple<R> velocity{};
    /// What one sub-step leaves of a speed. 30 bits.
    Word<R> linearDampingFactor = 0;
    /// The angular velocity times L.
    Triple<R> spin{};
    Word<R> angularDampingFactor = 0;
    Quad<R> rotation = toWords(Quat<R>{});
    /// In: the velocity gained in each sub-step. Out: the sum of the sub-steps' velocities.
    Triple<R> velocityChange{};
    std::int32_t blockExponent = 0;
    Triple<R> spinChange{};
    Word<R> spinLimit = 0;
};

/// A `Drive` in lanes' terms.
template <Number R>
struct DriveWords {
    Quad<R> linear{}, rim{};
};

/// What follows from the settings.
template <Number R>
struct StepContext {
    Settings<R> settings;
    int subStepRate;
    R subStep;
    /// Half of that, with 36 bits.
    Word<R> halfStep;
    Softness<R> contact, staticContact, joint;
};

struct JointPattern;

template <Number R>
struct Group {
    const Problem<R>* problem;
    const StepContext<R>* context;

    /// The group's bodies as places in the problem, and the other way round.
    std::span<const std::uint32_t> bodies;
    const std::uint32_t* placeOfBody;
    /// By place in the group.
    const std::uint8_t* blockExponents;
    Velocities<R>* velocities;
    Frame<R>* frames;
    /// The place of a body at rest, for lanes that have no constraint.
    std::uint32_t spareBody;

    /// Lane by lane, by colour. Null fills up each colour's last batch.
    const ActiveContact<R>* const* contacts;
    /// By batch, and one more: where its rows are among `contactPoints`.
    const std::uint32_t* firstPoints;
    /// Like `contacts`, and by pattern within a colour.
    const ActiveJoint<R>* const* joints;
    /// By batch. Null if the group has no joints.
    const JointPattern* const* jointPatterns;
    std::uint32_t contactBatchCount, jointBatchCount, rowsPerJointBatch;

    void* bodyBatches;
    void* contactBatches;
    void* contactPoints;
    void* jointBatches;
    void* jointRows;
    /// Whether the batches are too many to stay in the cache from one stage to the next.
    bool outgrowsCache;
    /// Set by the first batch that is prepared with any restitution.
    std::atomic<bool>* anyBounce;
};

/// The block exponent that a body needs for its own motion.
template <Number R>
int blockExponentFor(const ActiveBody<R>& body, const StepContext<R>& context);
template <Number R>
int blockExponentFor(const Drive<R>& drive, const MassProperties<R>& massProperties);

template <Number R>
void loadBody(const ActiveBody<R>& body, int blockExponent, const StepContext<R>& context, BodyWords<R>& words);
template <Number R>
void storeBody(const BodyWords<R>& words, const StepContext<R>& context, const ActiveBody<R>& body);
template <Number R>
DriveWords<R> loadDrive(const Drive<R>& drive, const ActiveBody<R>& body, int blockExponent);

}  // namespace samestep::solver
