// The capabilities that come with the library, and their values. They are no part of the state, so a later version
// can add to them without changing a hash.
#pragma once

#include <samestep/capability.hpp>
#include <samestep/soft.hpp>

#include <string_view>

namespace samestep::core {

/// Each is a bit of `Globals::capabilities`, so new ones go at the end.
enum class Stock : std::uint8_t {
    Gravity,
    Friction,
    Drag,
    Buoyancy,
    Explosions,
    Springs,
    Damage,
    Breakage,
    Ropes,
    Cloth,
    Liquids,
    SubSteps,
};

constexpr std::uint32_t bitOf(Stock capability) { return std::uint32_t{1} << static_cast<int>(capability); }
inline constexpr std::uint32_t onByDefault = bitOf(Stock::Gravity) | bitOf(Stock::Friction) | bitOf(Stock::SubSteps);

/// In the order of `Stock`.
template <Number R>
const std::vector<CapabilityDef<R>>& stockCapabilities();

/// FNV-1a of a name such as "drag.wind".
constexpr std::uint64_t keyOfValue(std::string_view name) {
    std::uint64_t key = 0xcbf29ce484222325;
    for (const char c : name) key = (key ^ static_cast<std::uint8_t>(c)) * 0x100000001b3;
    return key;
}

struct StockValue {
    std::string_view name;
    double initial, lower, upper;
    /// A vector starts as zero.
    bool isVector = false;
    std::uint64_t key = keyOfValue(name);
};

namespace stock {

inline constexpr StockValue gravityScale{"gravity.scale", 1, -100, 100};
inline constexpr StockValue gravityAcceleration{"gravity.acceleration", 0, -limits::gravity, limits::gravity, true};
inline constexpr StockValue gravityCenter{"gravity.center", 0, -limits::position, limits::position, true};
inline constexpr StockValue gravityPull{"gravity.pull", 0, -limits::gravity, limits::gravity};
inline constexpr StockValue gravityRadius{"gravity.radius", 0, 0, limits::position};
inline constexpr StockValue frictionScale{"friction.scale", 1, 0, 100};

inline constexpr StockValue airDensity{"drag.density", 1.2, 0, 20'000};
inline constexpr StockValue dragCoefficient{"drag.coefficient", 0.47, 0, 10};
inline constexpr StockValue wind{"drag.wind", 0, -limits::speed, limits::speed, true};

inline constexpr StockValue waterDensity{"buoyancy.density", 1000, 0, 1'000'000};
inline constexpr StockValue surface{"buoyancy.surface", 0, -limits::position, limits::position};
inline constexpr StockValue surfaceNormal{"buoyancy.normal", 0, -1000, 1000, true};
inline constexpr StockValue waterDrag{"buoyancy.drag", 1, 0, 10'000};
inline constexpr StockValue waterAngularDrag{"buoyancy.angularDrag", 1, 0, 10'000};
inline constexpr StockValue current{"buoyancy.current", 0, -limits::speed, limits::speed, true};

inline constexpr StockValue breakThreshold{"breakage.threshold", 0, 0, limits::force};
inline constexpr StockValue shards{"breakage.shards", 8, 0, 64};
inline constexpr StockValue fractureSeed{"breakage.seed", 0, 0, limits::force};
inline constexpr StockValue maxPieces{"breakage.maxPieces", 1024, 0, limits::bodies};

/// Of rigid bodies, in a tick.
inline constexpr StockValue leastSubSteps{"subSteps.min", 4, 4, 512};
inline constexpr StockValue mostSubSteps{"subSteps.max", 512, 4, 512};
/// In a sixtieth of a second.
inline constexpr StockValue ropeSubSteps{"ropes.subSteps", 16, 1, 64};
inline constexpr StockValue clothSubSteps{"cloth.subSteps", 8, 1, 64};
inline constexpr StockValue liquidSubSteps{"liquids.subSteps", 4, 1, 64};
inline constexpr StockValue maxParticles{"liquids.maxParticles", limits::particles, 0, limits::particles};

}  // namespace stock
}  // namespace samestep::core
