#include <samestep/float.hpp>

#if defined(__SSE2_MATH__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define SAMESTEP_MXCSR
#include <xmmintrin.h>
#elif defined(__i386__) || defined(_M_IX86)
#error "x87 arithmetic rounds twice. Compile with -msse2 -mfpmath=sse or /arch:SSE2."
#elif defined(_M_ARM64)
#include <intrin.h>
#else
#include <cfenv>
#endif

namespace samestep {
namespace {

// Each platform names its control register, the bits of it that change results or trap, and their strict setting.
#if defined(SAMESTEP_MXCSR) && defined(__i386__)

// 64-bit integers still become doubles in the x87 unit, so its control word is kept in the upper half.
constexpr std::uint64_t modeBits = 0x0c3f'0000'ffc0, strictMode = 0x003f'0000'1f80;
std::uint64_t readMode() {
    std::uint16_t x87 = 0;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    return std::uint64_t{x87} << 32 | _mm_getcsr();
}
void writeMode(std::uint64_t mode) {
    const auto x87 = static_cast<std::uint16_t>(mode >> 32);
    __asm__ volatile("fnclex; fldcw %0" : : "m"(x87));
    _mm_setcsr(static_cast<unsigned>(mode));
}

#elif defined(SAMESTEP_MXCSR)

constexpr std::uint64_t modeBits = 0xffc0, strictMode = 0x1f80;
std::uint64_t readMode() { return _mm_getcsr(); }
void writeMode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }

#elif defined(_M_ARM64) || defined(__aarch64__)

constexpr std::uint64_t modeBits = 0x3c09f03, strictMode = 0;
#if defined(_M_ARM64)
std::uint64_t readMode() { return static_cast<std::uint64_t>(_ReadStatusReg(ARM64_FPCR)); }
void writeMode(std::uint64_t mode) { _WriteStatusReg(ARM64_FPCR, static_cast<__int64>(mode)); }
#else
std::uint64_t readMode() {
    std::uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
void writeMode(std::uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif

#elif defined(__arm__) && defined(__ARM_FP)

constexpr std::uint64_t modeBits = 0x3c09f00, strictMode = 0;
std::uint64_t readMode() {
    std::uint32_t mode = 0;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(mode));
    return mode;
}
void writeMode(std::uint64_t mode) {
    __asm__ volatile("vmsr fpscr, %0" : : "r"(static_cast<std::uint32_t>(mode)) : "memory");
}

#elif defined(__wasm__)

// WebAssembly has one mode only.
constexpr std::uint64_t modeBits = 0, strictMode = 0;
std::uint64_t readMode() { return strictMode; }
void writeMode(std::uint64_t /*mode*/) {}

#else

constexpr std::uint64_t modeBits = ~std::uint64_t{0}, strictMode = FE_TONEAREST;
std::uint64_t readMode() { return static_cast<std::uint64_t>(std::fegetround()); }
void writeMode(std::uint64_t mode) { std::fesetround(static_cast<int>(mode)); }

#endif

bool isStrict(std::uint64_t mode) { return (mode & modeBits) == strictMode; }

}  // namespace

// Writing the register stalls the processor, so it is left alone when it is already right.
StrictFloatScope::StrictFloatScope() : hostMode_(readMode()) {
    if (!isStrict(hostMode_)) writeMode((hostMode_ & ~modeBits) | strictMode);
}

StrictFloatScope::~StrictFloatScope() {
    if (!isStrict(hostMode_)) writeMode(hostMode_);
}

}  // namespace samestep
