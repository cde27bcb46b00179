#include "solver/src/soft/fabric.hpp"

#include <tuple>
#include <utility>

namespace samestep::solver {
namespace {

/// Each end's share of a link's error: 1 / (2 + m / (k h²)).
template <Number R>
R shareOfError(R stiffness, R mass, R rate) {
    if (stiffness < 0) return R(0.5);
    return stiffness == 0 ? 0 : 1 / (2 + min(wideProduct(mass, rate * rate) / stiffness, 1'000'000'000));
}

template <Number R>
void holdAttachment(ParticleSet<R>& particleSet, const Attachment<R>& attachment) {
    Vec3<R>& position = particleSet.positions[attachment.particle];
    Vec3<R> move = particleSet.at(attachment.anchor) - position;
    if (particleSet.yields(attachment.anchor))
        move = move * (1 / (1 + particleSet.inverseMassAt(attachment.anchor, unit(move))));
    position += move;
    particleSet.push(attachment.anchor, -move);
}

/// Moves a stretch of rope along with its ends, and leaves its velocities as they are.
template <Number R>
void shiftRope(ParticleSet<R>& particleSet, std::uint32_t first, const Vec3<R>& byFirst, std::uint32_t last,
               const Vec3<R>& byLast) {
    const Vec3<R> change = (byLast - byFirst) / R(last - first);
    Vec3<R> by = byFirst;
    for (std::uint32_t i = first; i <= last; ++i, by += change) {
        particleSet.positions[i] += by;
        particleSet.previous[i] += by;
    }
}

}  // namespace

template <Number R>
void Fabric<R>::listLinks(const ParticleSet<R>& particleSet, const FabricSpec<R>& spec,
                          std::span<const Particle<R>> particles) {
    const std::uint32_t columns = spec.columns;
    // Links that share no particle come one after another, so that the processor overlaps them.
    const auto list = [&](Family& family, std::uint32_t stride, R rest, R stiffness, int columnBit, int rowBit,
                          auto isWhole) {
        family.stride = stride;
        family.rest = rest;
        family.share = shareOfError(stiffness, spec.particleMass, particleSet.rate);
        family.firsts.clear();
        for (const bool odd : {false, true}) {
            for (std::uint32_t row = 0, i = 0; row < spec.rows && family.share > 0; ++row) {
                for (std::uint32_t column = 0; column < columns; ++column, ++i) {
                    if (((column & columnBit) != 0 || (row & rowBit) != 0) == odd && isWhole(i))
                        family.firsts.push_back(i);
                }
            }
        }
        family.strains.assign(spec.tearForce >= 0 && &family < &families_[2] ? family.firsts.size() : 0, R{});
    };
    const auto across = [&](std::uint32_t i) { return particles[i].across != 0; };
    const auto down = [&](std::uint32_t i) { return particles[i].down != 0; };
    const auto isCell = [&](std::uint32_t i) { return across(i) && down(i) && down(i + 1) && across(i + columns); };
    const R diagonal = length(Vec3<R>{spec.across, spec.down, 0});
    list(families_[0], 1, spec.across, spec.stiffness, 1, 0, across);
    list(families_[1], columns, spec.down, spec.stiffness, 0, 1, down);
    list(families_[2], columns + 1, diagonal, spec.shearStiffness, 0, 1, isCell);
    list(families_[3], columns - 1, diagonal, spec.shearStiffness, 0, 1,
         [&](std::uint32_t i) { return i > 0 && isCell(i - 1); });
    list(families_[4], 2, spec.across * 2, spec.bendStiffness, 2, 0,
         [&](std::uint32_t i) { return across(i) && across(i + 1); });
    list(families_[5], 2 * columns, spec.down * 2, spec.bendStiffness, 0, 2,
         [&](std::uint32_t i) { return down(i) && down(i + columns); });
}

template <Number R>
void Fabric<R>::listTethers(const ParticleSet<R>& particleSet, const FabricSpec<R>& spec,
                            std::span<const Particle<R>> particles, std::span<const Attachment<R>> attachments) {
    tethers_.clear();
    spans_.clear();
    const bool isRope = spec.rows == 1, canTear = spec.tearForce >= 0;
    if (spec.stiffness >= 0 || attachments.empty() || (!isRope && (spec.isTorn || canTear))) return;
    const auto apart = [&](std::uint32_t a, std::uint32_t b) {
        const auto columns = static_cast<int>(spec.columns), i = static_cast<int>(a), j = static_cast<int>(b);
        return Vec3<R>{spec.across * (i % columns - j % columns), spec.down * (i / columns - j / columns), 0};
    };
    // The particles from `first` to `last` hang together.
    const auto tetherPiece = [&](std::uint32_t first, std::uint32_t last) {
        const auto isBefore = [](const Attachment<R>& attachment, std::uint32_t particle) {
            return attachment.particle < particle;
        };
        const auto placeOf = [&](std::uint32_t particle) {
            return static_cast<std::uint32_t>(
                std::lower_bound(attachments.begin(), attachments.end(), particle, isBefore) - attachments.begin());
        };
        const std::uint32_t begin = placeOf(first), end = placeOf(last + 1);
        const auto toFixedAttachment = [&](std::uint32_t from, std::uint32_t particle, std::vector<Tether>& list) {
            std::uint32_t nearest = none;
            Wide<R> least{};
            for (std::uint32_t i = begin; i < end; ++i) {
                if (particleSet.yields(attachments[i].anchor)) continue;
                const Wide<R> square = squared(apart(particle, attachments[i].particle));
                if (nearest == none || square < least) std::tie(nearest, least) = std::pair(i, square);
            }
            if (nearest != none) list.push_back({from, nearest, sqrt(least)});
        };
        for (std::uint32_t particle = first; particle <= last && !canTear; ++particle)
            toFixedAttachment(particle, particle, tethers_);
        for (std::uint32_t i = begin; i < end; ++i) {
            if (isRope && i > begin)
                spans_.push_back({i - 1, i, spec.across * (attachments[i].particle - attachments[i - 1].particle)});
            if (!isRope && particleSet.yields(attachments[i].anchor))
                toFixedAttachment(i, attachments[i].particle, spans_);
        }
    };
    for (std::uint32_t first = 0, last = 0; last < particles.size(); ++last) {
        if (isRope ? particles[last].across == 0 : last + 1 == particles.size())
            tetherPiece(std::exchange(first, last + 1), last);
    }
}

// Contacts or a teleport may have left a tied body out of reach. Corrected within one sub-step, that error would become
// a huge velocity. So the fabric is let out to reach the body, and then hauls it in without leaving it any speed. A
// body that something else holds cannot be hauled, so the fabric shortens slowly and pulls it.
template <Number R>
void Fabric<R>::letOut(ParticleSet<R>& particleSet, const FabricSpec<R>& spec,
                       std::span<const Attachment<R>> attachments) {
    for (Tether& span : spans_) {
        const Attachment<R>& a = attachments[span.from];
        const Attachment<R>& b = attachments[span.attachment];
        if (!particleSet.yields(a.anchor) && !particleSet.yields(b.anchor)) continue;
        span.slack = max(length(particleSet.at(b.anchor) - particleSet.at(a.anchor)) - span.length, 0);
        span.hauls = !particleSet.isConstrained(a.anchor) && !particleSet.isConstrained(b.anchor);
        const int metresPerSecond = span.hauls ? 10 : 4;
        span.reeling = min(span.slack / (3 * particleSet.steps), metresPerSecond / particleSet.rate);
        if (spec.rows > 1) continue;

        // A rope goes along with an end that has jumped.
        const Vec3<R> jumpA = particleSet.at(a.anchor) - particleSet.positions[a.particle],
                      jumpB = particleSet.at(b.anchor) - particleSet.positions[b.particle];
        if (std::max(squared(jumpA), squared(jumpB)) < squared(half(spec.across))) continue;
        shiftRope(particleSet, a.particle, jumpA, b.particle, jumpB);
    }
}

template <Number R>
R Fabric<R>::reelIn(ParticleSet<R>& particleSet, std::span<const Attachment<R>> attachments) {
    R scale = 1;
    for (Tether& span : spans_) {
        if (span.slack == 0) continue;
        const R taken = min(span.slack, span.reeling);
        span.slack -= taken;
        scale = max(scale, 1 + min(span.slack / span.length, 16));
        if (!span.hauls) continue;
        const Anchor<R>& a = attachments[span.from].anchor;
        const Anchor<R>& b = attachments[span.attachment].anchor;
        const Vec3<R> direction = unit(particleSet.at(b) - particleSet.at(a));
        const R yieldA = particleSet.inverseMassAt(a, direction), yieldB = particleSet.inverseMassAt(b, direction);
        const Vec3<R> haulA = yieldA > 0 ? direction * (taken * (yieldA / (yieldA + yieldB))) : Vec3<R>{};
        const Vec3<R> haulB = yieldB > 0 ? haulA - direction * taken : Vec3<R>{};
        particleSet.haul(a, haulA);
        particleSet.haul(b, haulB);
        if (isRope_)
            shiftRope(particleSet, attachments[span.from].particle, haulA, attachments[span.attachment].particle,
                      haulB);
    }
    return scale;
}

template <Number R>
void Fabric<R>::pullLinks(ParticleSet<R>& particleSet, Family& family, R scale) {
    if (family.firsts.empty()) return;
    // Near its length a link's relative error is 1 - 1 / sqrt(1 + e) = e / 2 - 3 e² / 8, with no root or division.
    const R rest = family.rest * scale, share = family.share, perSquare = (1 / rest) * (1 / rest);
    const R linear = half(share), quadratic = share * R(0.375);
    const Wide<R> shortest = squared(rest * R(0.85)), longest = squared(rest * R(1.15));
    Vec3<R>* const positions = particleSet.positions.data();
    R* strain = family.strains.empty() ? nullptr : family.strains.data();
    for (const std::uint32_t first : family.firsts) {
        Vec3<R>& a = positions[first];
        Vec3<R>& b = positions[first + family.stride];
        const Vec3<R> link = b - a;
        const Wide<R> square = squared(link);
        R error;
        if (square > shortest && square < longest) [[likely]] {
            const R excess = narrow(square) * perSquare - 1;
            error = excess * (linear - excess * quadratic);
        } else {
            error = (1 - rest / max(sqrt(square), timesPowerOfTwo(rest, -4))) * share;
        }
        const Vec3<R> move = link * error;
        a += move;
        b -= move;
        if (strain != nullptr) *strain++ += error;
    }
}

template <Number R>
void Fabric<R>::pullTethers(ParticleSet<R>& particleSet, std::span<const Attachment<R>> attachments, R scale) {
    for (Tether& span : spans_) {
        const Anchor<R>& a = attachments[span.from].anchor;
        const Anchor<R>& b = attachments[span.attachment].anchor;
        const Vec3<R> between = particleSet.at(b) - particleSet.at(a);
        const R reach = span.length + span.slack;
        if (squared(between) <= squared(reach)) continue;
        const Vec3<R> direction = unit(between);
        const R inverseMass = particleSet.inverseMassAt(a, direction) + particleSet.inverseMassAt(b, direction);
        if (inverseMass <= 0) continue;
        const R pull = min((dot(between, direction) - reach) / inverseMass, 1'000'000);
        particleSet.push(a, direction * pull);
        particleSet.push(b, direction * -pull);
        span.pull += pull;
    }
    anchors_.clear();
    for (const Attachment<R>& attachment : attachments) anchors_.push_back(particleSet.at(attachment.anchor));
    for (const Tether& tether : tethers_) {
        Vec3<R>& position = particleSet.positions[tether.from];
        const Vec3<R> out = position - anchors_[tether.attachment];
        const R reach = tether.length * scale;
        if (squared(out) <= squared(reach)) continue;
        const Vec3<R> excess = out - unit(out) * reach;
        position -= excess;
        particleSet.push(attachments[tether.attachment].anchor, excess);
    }
}

template <Number R>
std::uint32_t Fabric<R>::tear(const ParticleSet<R>& particleSet, const FabricSpec<R>& spec,
                              std::span<Particle<R>> particles, std::span<const Attachment<R>> attachments) const {
    if (spec.tearForce < 0) return 0;
    // A force F moves a particle by F h² / m in each sub-step.
    const R limit = spec.tearForce / spec.particleMass / particleSet.rate / (particleSet.rate / particleSet.steps);
    std::uint32_t tears = 0;
    for (const Tether& span : spans_) {
        const std::uint32_t middle = (attachments[span.from].particle + attachments[span.attachment].particle) / 2;
        if (span.pull > limit) tears += std::exchange(particles[middle].across, 0);
    }
    for (const auto link : {&Particle<R>::across, &Particle<R>::down}) {
        const Family& family = families_[link == &Particle<R>::across ? 0 : 1];
        // A link that goes takes the load off those in line with it, so in a tick only the worst go.
        R worst = 0;
        for (const R strain : family.strains) worst = max(worst, strain);
        if (worst * family.rest <= limit) continue;
        for (std::size_t i = 0; i < family.strains.size() && (spec.rows > 1 || tears == 0); ++i) {
            if (family.strains[i] * family.rest > limit && family.strains[i] >= worst * R(spec.rows > 1 ? 0.9 : 1))
                tears += std::exchange(particles[family.firsts[i]].*link, 0);
        }
    }
    return tears;
}

template <Number R>
std::uint32_t Fabric<R>::solve(ParticleSet<R>& particleSet, const FabricSpec<R>& spec, std::span<Particle<R>> particles,
                               std::span<const Attachment<R>> attachments) {
    isRope_ = spec.rows == 1;
    listLinks(particleSet, spec, particles);
    listTethers(particleSet, spec, particles, attachments);
    letOut(particleSet, spec, attachments);
    while (particleSet.stepsLeft > 0) {
        particleSet.predict();
        const R scale = reelIn(particleSet, attachments);
        for (auto family = families_.rbegin(); family != families_.rend(); ++family)
            pullLinks(particleSet, *family, scale);
        pullTethers(particleSet, attachments, scale);
        particleSet.collide();
        for (const Attachment<R>& attachment : attachments) holdAttachment(particleSet, attachment);
    }
    return tear(particleSet, spec, particles, attachments);
}

template class Fabric<Fixed>;
template class Fabric<Float>;

}  // namespace samestep::solver
