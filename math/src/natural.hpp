#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace samestep {

/// A whole number of up to 4,096 bits, which is enough to convert any double to or from 800 decimal digits.
class Natural {
public:
    /// The integer part of a result, and whether the result is exactly that.
    struct Floor {
        std::uint64_t value;
        bool exact;
    };

    explicit Natural(std::uint64_t value) {
        for (; value != 0; value >>= 32) limbs_[size_++] = static_cast<std::uint32_t>(value);
    }

    void multiplyAdd(std::uint32_t factor, std::uint32_t addend = 0) {
        std::uint64_t carry = addend;
        for (std::size_t i = 0; i < size_; ++i, carry >>= 32) {
            carry += std::uint64_t{limbs_[i]} * factor;
            limbs_[i] = static_cast<std::uint32_t>(carry);
        }
        if (carry != 0) limbs_.at(size_++) = static_cast<std::uint32_t>(carry);
    }

    /// Multiplies by 2^twos times 10^tens. The result has to be below 2^64.
    Floor scale(int twos, int tens) {
        twos += tens;
        multiplyByPower(5, tens, fivesPerLimb);
        multiplyByPower(2, twos, twosPerLimb);
        const bool fivesDivide = divideByPower(5, -tens, fivesPerLimb);
        const bool twosDivide = divideByPower(2, -twos, twosPerLimb);
        return {std::uint64_t{limbs_[1]} << 32 | limbs_[0], fivesDivide && twosDivide};
    }

    int bitWidth() const { return size_ == 0 ? 0 : static_cast<int>(32 * size_) - std::countl_zero(limbs_[size_ - 1]); }

private:
    static constexpr int fivesPerLimb = 13, twosPerLimb = 31;

    static std::uint32_t power(std::uint32_t base, int exponent) {
        std::uint32_t result = 1;
        for (; exponent != 0; exponent /= 2, base *= base) result *= exponent % 2 == 0 ? 1 : base;
        return result;
    }

    void multiplyByPower(std::uint32_t base, int exponent, int perLimb) {
        for (; exponent > 0; exponent -= perLimb) multiplyAdd(power(base, std::min(exponent, perLimb)));
    }

    /// Returns whether the remainder is zero.
    bool divideByPower(std::uint32_t base, int exponent, int perLimb) {
        bool exact = true;
        for (; exponent > 0; exponent -= perLimb) {
            const std::uint32_t divisor = power(base, std::min(exponent, perLimb));
            std::uint64_t remainder = 0;
            for (std::size_t i = size_; i-- > 0;) {
                remainder = remainder << 32 | limbs_[i];
                limbs_[i] = static_cast<std::uint32_t>(remainder / divisor);
                remainder %= divisor;
            }
            if (size_ > 0 && limbs_[size_ - 1] == 0) --size_;
            exact = exact && remainder == 0;
        }
        return exact;
    }

    std::array<std::uint32_t, 128> limbs_{};
    std::size_t size_ = 0;
};

}  // namespace samestep
