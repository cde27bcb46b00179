#include "solver/src/dynamics/group.hpp"

#include "solver/src/dynamics/inertia.hpp"

namespace samestep::solver {
namespace {

template <Number R>
SAMESTEP_INLINE Vec3<R> velocityChangeOf(const ActiveBody<R>& body, const StepContext<R>& context) {
    Vec3<R> acceleration = context.settings.gravity * body.massProperties->gravityFactor;
    if (body.load == nullptr) return acceleration * context.subStep;
    acceleration += body.load->acceleration;
    return limited(acceleration * context.subStep, context.settings.speedLimit);
}

template <Number R>
Vec3<R> spinChangeOf(const Load<R>& load, const StepContext<R>& context) {
    return limited(load.angularAcceleration * context.subStep, timesPowerOfTwo(context.settings.spinLimit, -1));
}

template <Number R>
SAMESTEP_INLINE Word<R> dampingFactorOf(R damping, const StepContext<R>& context) {
    return toWord(damping == 0 ? 1 : 1 / (1 + damping * context.subStep), 30);
}

}  // namespace

template <Number R>
int blockExponentFor(const ActiveBody<R>& body, const StepContext<R>& context) {
    if constexpr (std::same_as<R, Float>) return 0;
    const R speed = maxComponent(abs(body.bodyState->velocity)) +
                    timesPowerOfTwo(maxComponent(abs(velocityChangeOf(body, context))), 2);
    R spin = maxComponent(abs(body.bodyState->angularVelocity));
    if (body.load != nullptr) spin += maxComponent(abs(spinChangeOf(*body.load, context))) * subSteps;
    return blockExponentFor(max(speed, timesPowerOfTwo(spin, body.massProperties->radiusExponent)));
}

template <Number R>
int blockExponentFor(const Drive<R>& drive, const MassProperties<R>& massProperties) {
    return blockExponentFor(
        max(maxComponent(abs(drive.velocity)),
            timesPowerOfTwo(maxComponent(abs(drive.angularVelocity)), massProperties.radiusExponent)));
}

template <Number R>
void loadBody(const ActiveBody<R>& body, int blockExponent, const StepContext<R>& context, BodyWords<R>& words) {
    const BodyState<R>& bodyState = *body.bodyState;
    const MassProperties<R>& massProperties = *body.massProperties;
    const int bits = 24 - blockExponent, exponent = massProperties.lengthExponent;
    words.velocity = toWords(bodyState.velocity, bits);
    words.linearDampingFactor = dampingFactorOf(massProperties.linearDamping, context);
    words.spin = toWords(timesPowerOfTwo(bodyState.angularVelocity, exponent), bits);
    words.angularDampingFactor = dampingFactorOf(massProperties.angularDamping, context);
    words.rotation = toWords(bodyState.rotation);
    words.velocityChange = toWords(withoutLockedTranslation(massProperties, velocityChangeOf(body, context)), bits);
    words.blockExponent = blockExponent;
    words.spinChange = body.load != nullptr
                           ? toWords(timesPowerOfTwo(spinChangeOf(*body.load, context), exponent), bits)
                           : Triple<R>{};
    words.spinLimit = toWord(timesPowerOfTwo(context.settings.spinLimit, exponent), bits);
}

template <Number R>
void storeBody(const BodyWords<R>& words, const StepContext<R>& context, const ActiveBody<R>& body) {
    BodyState<R>& bodyState = *body.bodyState;
    const Settings<R>& settings = context.settings;
    const int bits = 24 - words.blockExponent;
    bodyState.velocity = limited(fromWords(words.velocity, bits), settings.speedLimit);
    bodyState.angularVelocity =
        limited(timesPowerOfTwo(fromWords(words.spin, bits), -body.massProperties->lengthExponent), settings.spinLimit);
    bodyState.rotation = fromWords(words.rotation);
    bodyState.position +=
        limited(fromWords(words.velocityChange, bits), settings.speedLimit * subSteps) * context.subStep;
}

template <Number R>
DriveWords<R> loadDrive(const Drive<R>& drive, const ActiveBody<R>& body, int blockExponent) {
    const auto toQuad = [blockExponent](const Vec3<R>& v) {
        const Triple<R> words = toWords(limited(v, 1 << (maxBlockExponent + 1)), 24 - blockExponent);
        return Quad<R>{words[0], words[1], words[2], 0};
    };
    if (drive.angularVelocity == Vec3<R>{}) return {toQuad(drive.velocity), {}};
    return {toQuad(drive.velocity),
            toQuad(rimVelocity(*body.massProperties, body.bodyState->rotation, drive.angularVelocity))};
}

#define SAMESTEP_INSTANTIATE(R)                                                                \
    template int blockExponentFor(const ActiveBody<R>&, const StepContext<R>&);                \
    template int blockExponentFor(const Drive<R>&, const MassProperties<R>&);                  \
    template void loadBody(const ActiveBody<R>&, int, const StepContext<R>&, BodyWords<R>&);   \
    template void storeBody(const BodyWords<R>&, const StepContext<R>&, const ActiveBody<R>&); \
    template DriveWords<R> loadDrive(const Drive<R>&, const ActiveBody<R>&, int);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::solver
