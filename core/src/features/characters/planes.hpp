#pragma once

#include "solver/src/shapes/arithmetic.hpp"

#include <array>
#include <span>

namespace samestep::core {

template <Number R>
constexpr Vec3<R> level(const Vec3<R>& v) {
    return {v.x, 0, v.z};
}

/// The surfaces that something is up against, by their unit normals.
template <Number R>
class Planes {
public:
    static constexpr std::size_t capacity = 8;

    /// Does nothing when full.
    void add(const Vec3<R>& normal) {
        if (count_ < capacity) normals_[count_++] = normal;
    }
    void clear() { count_ = 0; }
    std::span<const Vec3<R>> normals() const { return std::span(normals_).first(count_); }

    /// The nearest vector to `wish` that goes into none of them. Always starting from the wish, and not from what the
    /// last surface left of it, is what keeps a character from bouncing about in a corner.
    Vec3<R> allowed(const Vec3<R>& wish) const {
        if (permits(wish)) return wish;
        for (const Vec3<R>& normal : normals()) {
            const R into = dot(wish, normal);
            if (into < 0 && permits(wish - normal * into)) return wish - normal * into;
        }
        Vec3<R> best;
        for (std::size_t i = 0; i < count_; ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const Vec3<R> crease = solver::unit(solver::crossDirection(normals_[i], normals_[j]));
                const Vec3<R> along = crease * dot(wish, crease);
                if (solver::squared(along) > solver::squared(best) && permits(along)) best = along;
            }
        }
        return best;
    }

private:
    bool permits(const Vec3<R>& motion) const {
        const R rounding = R(0x1p-28) + timesPowerOfTwo(maxComponent(abs(motion)), -16);
        return std::all_of(normals().begin(), normals().end(),
                           [&](const Vec3<R>& normal) { return dot(motion, normal) >= -rounding; });
    }

    std::array<Vec3<R>, capacity> normals_;
    std::size_t count_ = 0;
};

}  // namespace samestep::core
