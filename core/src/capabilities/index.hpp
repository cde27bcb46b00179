// The caches of capabilities: all their definitions in running order, and the zones' geometry.
#pragma once

#include "core/src/caches/shape_registry.hpp"
#include "core/src/capabilities/stock.hpp"
#include "core/src/state/state.hpp"

namespace samestep::core {

template <Number R>
struct CapabilityEntry {
    CapabilityDef<R> def;
    /// In `State::capabilities`, or `none` for a stock one.
    std::uint32_t row = none;
    Stock stock = Stock::Gravity;

    bool isOn(const State<R>& state) const {
        return row != none ? state.capabilities[row].enabled != 0 : (state.globals().capabilities & bitOf(stock)) != 0;
    }
};

template <Number R>
struct ZoneCache {
    solver::Geometry<R> geometry;
    solver::Pose<R> pose;
    solver::Bounds<R> bounds;
    std::uint64_t shapeKey = 0;
};

template <Number R>
struct CapabilityIndex {
    void declarationsChanged(const State<R>& state);
    void zonesChanged(const State<R>& state, ShapeRegistry<R>& shapes);
    /// Null if there is none.
    const CapabilityEntry<R>* find(std::string_view name) const;

    std::vector<CapabilityEntry<R>> entries;
    /// By row.
    std::vector<ZoneCache<R>> zones;

private:
    /// As they were encoded, by row.
    std::vector<std::string> declarations_;
};

/// Throws `Error` for what is wrong with the definition by itself.
template <Number R>
void checkCapability(const CapabilityDef<R>& def);
template <Number R>
std::string encodeCapability(const CapabilityDef<R>& def);
template <Number R>
CapabilityDef<R> decodeCapability(const std::string& text);

}  // namespace samestep::core
