#include "solver/src/soft/liquid.hpp"

namespace samestep::solver {
namespace {

/// Wendland's kernel (1 - q)⁴ (1 + 4 q), which does not let particles pair up. It reaches over two spacings, or four
/// radii. It is tabled by q², so that a pair needs no root.
template <Number R>
struct Wendland {
    static constexpr int sizeBits = 8, size = 1 << sizeBits;
    struct Entry {
        /// As a share of the density of a cubic lattice, and how much more that is at the next entry.
        R weight, rise;
        /// Of the weight with distance, over that distance, both in spacings.
        R slope;
    };

    Wendland() {
        constexpr R lattice = R(2.4745);
        const auto weightAt = [&](int i) {
            const R q = sqrt(timesPowerOfTwo(R(i), -sizeBits)), rest = 1 - q;
            return rest * rest * rest * rest * (1 + q * 4) / lattice;
        };
        for (int i = 0; i < size; ++i) {
            const R rest = 1 - sqrt(timesPowerOfTwo(R(2 * i + 1), -sizeBits - 1));
            entries[i] = {weightAt(i), weightAt(i + 1) - weightAt(i), rest * rest * rest * 5 / lattice};
        }
    }

    std::array<Entry, size> entries;
};

template <Number R>
const Wendland<R>& wendland() {
    static const Wendland<R> kernel;
    return kernel;
}

/// Turns a squared distance into a place in the kernel's table.
template <Number R>
struct KernelScale {
    explicit KernelScale(R radius)
        : reach(squared(radius * R(3.99))), toPlace((1 / radius) * (1 / radius) * (Wendland<R>::size / 16)) {}

    Wide<R> reach;
    R toPlace;
};

/// For a place that is not negative.
SAMESTEP_INLINE int wholePart(Fixed place) { return static_cast<int>(floorToInt(place)); }
SAMESTEP_INLINE int wholePart(Float place) { return static_cast<int>(place.toDouble()); }

/// 1 at a wall, and 0 where it is out of reach. Half its cube is the wall's share of a particle's density.
template <Number R>
R nearness(R gap, R perReach) {
    return clamp(1 - gap * perReach, 0, 1);
}

}  // namespace

template <Number R>
std::span<const std::uint32_t> Liquid<R>::arrange(std::span<const Particle<R>> particles, R radius, int tickRate) {
    // The kernel's last twentieth weighs nothing. Positions are those of half-way through the tick.
    const R perCell = 1 / (radius * R(3.8)), halfTick = R(1) / (2 * tickRate);
    spots_.resize(particles.size());
    for (std::uint32_t i = 0; i < particles.size(); ++i) {
        const Vec3<R> cells = (particles[i].position + particles[i].velocity * halfTick) * perCell;
        spots_[i].particle = i;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t cell = floorToInt(cells[axis]);
            spots_[i].cell[2 - axis] = static_cast<std::int32_t>(cell);
            spots_[i].fine[axis] =
                static_cast<std::uint32_t>(cell * 256 + floorToInt(timesPowerOfTwo(cells[axis] - R(cell), 8)));
        }
    }
    std::sort(spots_.begin(), spots_.end(), [](const Spot& a, const Spot& b) {
        for (int i = 0; i < 3; ++i)
            if (a.cell[i] != b.cell[i]) return a.cell[i] < b.cell[i];
        return a.particle < b.particle;
    });
    order_.clear();
    for (const Spot& spot : spots_) order_.push_back(spot.particle);
    findNeighbours();
    return order_;
}

// The later neighbours of a cell lie in five runs of the sorted list, each three cells long, which only move forward.
template <Number R>
void Liquid<R>::findNeighbours() {
    // A cell at rest holds seven. The bound keeps the work linear when many are poured on one spot.
    constexpr std::uint32_t longestRun = 64;
    constexpr std::array<std::array<int, 2>, 5> rows{{{0, 0}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}};
    const auto count = static_cast<std::uint32_t>(spots_.size());
    std::array<std::uint32_t, rows.size()> begins{}, ends{};
    starts_.assign(1, 0);
    std::uint32_t found = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        const Spot own = spots_[i];
        for (std::size_t row = 0; row < rows.size() && (i == 0 || own.cell != spots_[i - 1].cell); ++row) {
            const std::array first{own.cell[0] + rows[row][0], own.cell[1] + rows[row][1], own.cell[2] - 1};
            const std::array last{first[0], first[1], first[2] + 2};
            while (begins[row] < count && spots_[begins[row]].cell < first) ++begins[row];
            while (ends[row] < count && spots_[ends[row]].cell <= last) ++ends[row];
        }
        if (neighbours_.size() < found + rows.size() * longestRun)
            neighbours_.resize(2 * (found + rows.size() * longestRun));
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::uint32_t begin = row == 0 ? i + 1 : begins[row], end = std::min(ends[row], begin + longestRun);
            for (std::uint32_t j = begin; j < end; ++j) {
                const std::uint32_t x = spots_[j].fine[0] - own.fine[0], y = spots_[j].fine[1] - own.fine[1],
                                    z = spots_[j].fine[2] - own.fine[2];
                neighbours_[found] = j;
                found += x * x + y * y + z * z < 256 * 256 ? 1 : 0;
            }
        }
        starts_.push_back(found);
    }
    slopes_.resize(neighbours_.size());
}

template <Number R>
void Liquid<R>::measure(ParticleSet<R>& particleSet, R radius) {
    const auto& kernel = wendland<R>().entries;
    const KernelScale<R> scale(radius);
    const Vec3<R>* const positions = particleSet.positions.data();
    pressures_.assign(particleSet.positions.size(), kernel[0].weight);
    for (std::size_t i = 0; i < pressures_.size(); ++i) {
        const Vec3<R> own = positions[i];
        R density = pressures_[i];
        for (std::uint32_t pair = starts_[i]; pair < starts_[i + 1]; ++pair) {
            const std::uint32_t j = neighbours_[pair];
            const R place = narrow(std::min(squared(positions[j] - own), scale.reach)) * scale.toPlace;
            const int whole = wholePart(place);
            const R weight = kernel[whole].weight + kernel[whole].rise * (place - R(whole));
            density += weight;
            pressures_[j] += weight;
            slopes_[pair] = kernel[whole].slope;
        }
        pressures_[i] = density;
    }
    const R perReach = 1 / (radius * wallReach);
    for (ParticleContact<R>& contact : particleSet.contacts) {
        contact.standoff = dot(positions[contact.particle] - particleSet.at(contact.anchor), contact.normal);
        const R near = nearness(contact.standoff, perReach);
        pressures_[contact.particle] += half(near * near * near);
    }
    // The lattice's squared gradients add up to 0.446. Neighbours all push at once, so more than 0.6 of the exact
    // correction would ring. The cap makes a crowd spread out rather than burst.
    for (R& pressure : pressures_) pressure = clamp(pressure - 1, 0, R(0.15)) * R(0.55 / 0.446);
}

template <Number R>
void Liquid<R>::press(ParticleSet<R>& particleSet, R radius) {
    Vec3<R>* const positions = particleSet.positions.data();
    moves_.assign(particleSet.positions.size(), {});
    for (std::size_t i = 0; i < moves_.size(); ++i) {
        const Vec3<R> own = positions[i];
        const R pressure = pressures_[i];
        Vec3<R> move = moves_[i];
        for (std::uint32_t pair = starts_[i]; pair < starts_[i + 1]; ++pair) {
            const std::uint32_t j = neighbours_[pair];
            const Vec3<R> apart = (positions[j] - own) * ((pressure + pressures_[j]) * slopes_[pair]);
            moves_[j] += apart;
            move -= apart;
        }
        moves_[i] = move;
        positions[i] += move;
    }
    // A wall presses back as the particle's mirror image would. Going through the contact, that also moves a body.
    const R perReach = 1 / (radius * wallReach), strength = radius * (12 / wallReach);
    for (ParticleContact<R>& contact : particleSet.contacts) {
        const R near = nearness(contact.standoff, perReach),
                push = pressures_[contact.particle] * near * near * strength;
        const R wanted = contact.standoff + dot(moves_[contact.particle], contact.normal) + push;
        contact.standoff = push > 0 ? max(wanted, radius) : radius;
    }
}

// Schechter and Bridson's XSPH: each particle takes on some of its neighbours' velocity.
template <Number R>
void Liquid<R>::blend(ParticleSet<R>& particleSet, R viscosity) {
    if (viscosity == 0) return;
    for (std::size_t i = 0; i < moves_.size(); ++i) moves_[i] = particleSet.positions[i] - particleSet.previous[i];
    for (std::size_t i = 0; i < moves_.size(); ++i) {
        Vec3<R> own = moves_[i];
        for (std::uint32_t pair = starts_[i]; pair < starts_[i + 1]; ++pair) {
            Vec3<R>& other = moves_[neighbours_[pair]];
            const Vec3<R> change = (other - own) * min(slopes_[pair] * viscosity, R(0.5));
            own += change;
            other -= change;
        }
        particleSet.previous[i] = particleSet.positions[i] - own;
    }
}

template <Number R>
void Liquid<R>::solve(ParticleSet<R>& particleSet, R radius, R viscosity) {
    while (particleSet.stepsLeft > 0) {
        particleSet.predict();
        measure(particleSet, radius);
        press(particleSet, radius);
        particleSet.collide();
    }
    blend(particleSet, viscosity * (60 * particleSet.steps) / particleSet.rate);
}

template class Liquid<Fixed>;
template class Liquid<Float>;

}  // namespace samestep::solver
