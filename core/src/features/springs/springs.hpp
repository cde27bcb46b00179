// The `springs` capability.
#pragma once

#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"

namespace samestep::core {

template <Number R>
struct SpringRecord {
    std::uint32_t serial = 0, name = none;
    /// Slots. The second may be `none`.
    std::uint32_t body = none, connectedBody = none;
    Vec3<R> anchor, connectedAnchor;
    R restLength, stiffness, damping;

    constexpr void describe(auto& field) const {
        field("serial", serial)("name", name)("body", body)("connectedBody", connectedBody)("anchor", anchor);
        field("connectedAnchor", connectedAnchor)("restLength", restLength)("stiffness", stiffness)("damping", damping);
    }
};

template <Number R>
struct Springs;

template <Number R>
struct SpringCommands {
    static SpringId addSpring(Springs<R>& springs, const SpringDef<R>& def);
    static void removeSpring(Springs<R>& springs, SpringId id);

    static constexpr auto all = listOf(Command<&addSpring>{"addSpring"}, Command<&removeSpring>{"removeSpring"});
};

template <Number R>
void removeSpringsOf(Springs<R>& springs, std::uint32_t body);
template <Number R>
void applySprings(Springs<R>& springs, const FieldBatch& batch);
template <Number R>
void validateSprings(const Springs<R>& springs, Validation<R>& validation);

template <Number R>
struct Springs final : Feature<R> {
    explicit Springs(Simulation<R>& owner) : Feature<R>(owner) {}

    static constexpr auto commands() { return SpringCommands<R>::all; }

    void bodyRemoved(std::uint32_t body) override { removeSpringsOf(*this, body); }
    void runCapability(Stock capability, const FieldBatch& batch) override {
        if (capability == Stock::Springs) applySprings(*this, batch);
    }
    std::uint32_t itemsOf(Stock capability) const override { return capability == Stock::Springs ? records.size() : 0; }
    void validate(Validation<R>& validation) const override { validateSprings(*this, validation); }

    /// In order of creation.
    Table<SpringRecord<R>> records{"springs", this->sim.store};
};

}  // namespace samestep::core
