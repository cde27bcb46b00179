#include "solver/src/dynamics/group.hpp"

#include "solver/src/dynamics/inertia.hpp"

namespace samestep::solver {
namespace {

template <Number R>
SAMESTEP_INLINE Vec3<R> gainOf(const ActiveBody<R>& body, const Tuning<R>& tuning) {
    Vec3<R> acceleration = tuning.settings.gravity * body.dynamics->gravityFactor;
    if (body.load == nullptr) return acceleration * tuning.subStep;
    acceleration += body.load->acceleration;
    return limited(acceleration * tuning.subStep, tuning.settings.speedLimit);
}

template <Number R>
Vec3<R> spinGainOf(const Load<R>& load, const Tuning<R>& tuning) {
    return limited(load.angularAcceleration * tuning.subStep, timesPowerOfTwo(tuning.settings.spinLimit, -1));
}

template <Number R>
SAMESTEP_INLINE Word<R> keepOf(R damping, const Tuning<R>& tuning) {
    return toWord(damping == 0 ? 1 : 1 / (1 + damping * tuning.subStep), 30);
}

}  // namespace

template <Number R>
int dropFor(const ActiveBody<R>& body, const Tuning<R>& tuning) {
    if constexpr (std::same_as<R, Float>) return 0;
    const R speed =
        maxComponent(abs(body.kinetics->velocity)) + timesPowerOfTwo(maxComponent(abs(gainOf(body, tuning))), 2);
    R spin = maxComponent(abs(body.kinetics->angularVelocity));
    if (body.load != nullptr) spin += maxComponent(abs(spinGainOf(*body.load, tuning))) * subSteps;
    return dropFor(max(speed, timesPowerOfTwo(spin, body.dynamics->radiusExponent)));
}

template <Number R>
int dropFor(const Drive<R>& drive, const Dynamics<R>& dynamics) {
    return dropFor(max(maxComponent(abs(drive.velocity)),
                       timesPowerOfTwo(maxComponent(abs(drive.angularVelocity)), dynamics.radiusExponent)));
}

template <Number R>
void loadBody(const ActiveBody<R>& body, int drop, const Tuning<R>& tuning, BodyWords<R>& words) {
    const Kinetics<R>& kinetics = *body.kinetics;
    const Dynamics<R>& dynamics = *body.dynamics;
    const int bits = 24 - drop, exponent = dynamics.lengthExponent;
    words.velocity = toWords(kinetics.velocity, bits);
    words.linearKeep = keepOf(dynamics.linearDamping, tuning);
    words.spin = toWords(timesPowerOfTwo(kinetics.angularVelocity, exponent), bits);
    words.angularKeep = keepOf(dynamics.angularDamping, tuning);
    words.rotation = toWords(kinetics.rotation);
    words.gain = toWords(withoutLockedTranslation(dynamics, gainOf(body, tuning)), bits);
    words.drop = drop;
    words.spinGain =
        body.load != nullptr ? toWords(timesPowerOfTwo(spinGainOf(*body.load, tuning), exponent), bits) : Triple<R>{};
    words.spinLimit = toWord(timesPowerOfTwo(tuning.settings.spinLimit, exponent), bits);
}

template <Number R>
void storeBody(const BodyWords<R>& words, const Tuning<R>& tuning, const ActiveBody<R>& body) {
    Kinetics<R>& kinetics = *body.kinetics;
    const Settings<R>& settings = tuning.settings;
    const int bits = 24 - words.drop;
    kinetics.velocity = limited(fromWords(words.velocity, bits), settings.speedLimit);
    kinetics.angularVelocity =
        limited(timesPowerOfTwo(fromWords(words.spin, bits), -body.dynamics->lengthExponent), settings.spinLimit);
    kinetics.rotation = fromWords(words.rotation);
    kinetics.position += limited(fromWords(words.gain, bits), settings.speedLimit * subSteps) * tuning.subStep;
}

template <Number R>
DriveWords<R> loadDrive(const Drive<R>& drive, const ActiveBody<R>& body, int drop) {
    const auto toQuad = [drop](const Vec3<R>& v) {
        const Triple<R> words = toWords(limited(v, 1 << (maxDrop + 1)), 24 - drop);
        return Quad<R>{words[0], words[1], words[2], 0};
    };
    if (drive.angularVelocity == Vec3<R>{}) return {toQuad(drive.velocity), {}};
    return {toQuad(drive.velocity),
            toQuad(rimVelocity(*body.dynamics, body.kinetics->rotation, drive.angularVelocity))};
}

#define SAMESTEP_INSTANTIATE(R)                                                           \
    template int dropFor(const ActiveBody<R>&, const Tuning<R>&);                         \
    template int dropFor(const Drive<R>&, const Dynamics<R>&);                            \
    template void loadBody(const ActiveBody<R>&, int, const Tuning<R>&, BodyWords<R>&);   \
    template void storeBody(const BodyWords<R>&, const Tuning<R>&, const ActiveBody<R>&); \
    template DriveWords<R> loadDrive(const Drive<R>&, const ActiveBody<R>&, int);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
