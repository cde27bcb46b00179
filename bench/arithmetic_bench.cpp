// Each operation on Fixed, on Float, on libfixmath's Q16.16, and on a plain double with the system's libm.
#include <benchmark/benchmark.h>
#include <libfixmath/fix16.h>
#include <samestep/math.hpp>

#include <array>
#include <cmath>
#include <vector>

namespace samestep {
namespace {

/// More than libfixmath's caches of results hold.
constexpr std::size_t operandCount = 1 << 14;

template <class T>
T convert(Fixed value) {
    if constexpr (std::same_as<T, fix16_t>) {
        return toFix16(value);
    } else {
        return T(value.toDouble());
    }
}

/// Times `operation` on independent pairs of operands in [0.01, 1].
template <class T, class Operation>
void add(const std::string& name, Operation operation) {
    benchmark::RegisterBenchmark(name.c_str(), [operation](benchmark::State& state) {
        Random random;
        std::vector<std::array<T, 2>> operands(operandCount);
        for (auto& pair : operands)
            for (T& operand : pair) operand = convert<T>(random.uniform(Fixed(0.01), 1));
        while (state.KeepRunningBatch(operandCount))
            for (const auto& [a, b] : operands) benchmark::DoNotOptimize(operation(a, b));
    });
}

template <class Operation>
void addBothPaths(const std::string& name, Operation operation) {
    add<Fixed>(name + "/Fixed", operation);
    add<Float>(name + "/Float", operation);
}

template <class Operation, class Baseline>
void compare(const std::string& name, Operation operation, Baseline libfixmath) {
    addBothPaths(name, operation);
    add<double>(name + "/double", operation);
    add<fix16_t>(name + "/libfixmath", libfixmath);
}

bool addAll() {
    using std::acos, std::atan2, std::exp, std::sin, std::sqrt;
    compare(
        "multiply", [](auto a, auto b) { return a * b; }, fix16_mul);
    compare(
        "divide", [](auto a, auto b) { return a / b; }, fix16_div);
    compare(
        "atan2", [](auto a, auto b) { return atan2(a, b); }, fix16_atan2);
    compare(
        "sqrt", [](auto a, auto) { return sqrt(a); }, [](auto a, auto) { return fix16_sqrt(a); });
    compare(
        "sin", [](auto a, auto) { return sin(a * 6); }, [](auto a, auto) { return fix16_sin(a * 6); });
    compare(
        "acos", [](auto a, auto) { return acos(a); }, [](auto a, auto) { return fix16_acos(a); });
    compare(
        "exp", [](auto a, auto) { return exp(a); }, [](auto a, auto) { return fix16_exp(a); });
    addBothPaths("normalized", []<class R>(R a, R b) { return normalized(Vec3<R>{a, b, a - b}); });
    addBothPaths("toString", [](auto a, auto) { return toString(a); });
    addBothPaths("parseNumber", []<class R>(R, R) { return parseNumber<R>("-12.345678"); });
    return true;
}

[[maybe_unused]] const bool added = addAll();

}  // namespace
}  // namespace samestep
