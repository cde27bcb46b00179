// Ropes, cloth and liquids: their commands and their part of a step.
#pragma once

#include "core/src/bodies/values.hpp"
#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"
#include "core/src/features/soft/records.hpp"
#include "core/src/features/soft/scratch.hpp"

namespace samestep::core {

template <Number R>
struct SoftBodies;

// add_soft.cpp
template <Number R>
struct AddSoftCommands {
    static SoftId addRope(SoftBodies<R>& softBodies, const RopeDef<R>& def);
    static SoftId addCloth(SoftBodies<R>& softBodies, const ClothDef<R>& def);
    static SoftId addLiquid(SoftBodies<R>& softBodies, const LiquidDef<R>& def);
    static void pour(SoftBodies<R>& softBodies, SoftId id, const LiquidBlock<R>& block);

    static constexpr auto all = listOf(Command<&addRope>{"addRope"}, Command<&addCloth>{"addCloth"},
                                       Command<&addLiquid>{"addLiquid"}, Command<&pour>{"pour"});
};

// edit_soft.cpp
template <Number R>
struct EditSoftCommands {
    static void removeSoft(SoftBodies<R>& softBodies, SoftId id);
    static void setSoftSettings(SoftBodies<R>& softBodies, SoftId id, const SoftSettings<R>& settings);
    static void tie(SoftBodies<R>& softBodies, SoftId id, const Tie& def);
    static void untie(SoftBodies<R>& softBodies, SoftId id, std::uint32_t particle);
    static void cut(SoftBodies<R>& softBodies, SoftId id, const SoftLink& link);
    static void drain(SoftBodies<R>& softBodies, SoftId id, const Vec3<R>& position, const Vec3<R>& size);

    static constexpr auto all =
        listOf(Command<&removeSoft>{"removeSoft"}, Command<&setSoftSettings>{"setSoftSettings"}, Command<&tie>{"tie"},
               Command<&untie>{"untie"}, Command<&cut>{"cut"}, Command<&drain>{"drain"});
};

/// Checks them, and puts them into the record.
template <Number R>
void putSettings(SoftRecord<R>& soft, const SoftSettings<R>& settings);
template <Number R>
SoftSettings<R> settingsOf(const SoftRecord<R>& soft);
/// Checks a tie to a particle that is at `position`.
template <Number R>
TieRecord<R> makeTie(const State<R>& state, const Tie& def, const Vec3<R>& position);
/// Puts `added` in the place of `count` of a soft body's particles, from its particle `at`, and wakes it.
template <Number R>
void spliceParticles(SoftBodies<R>& softBodies, std::uint32_t row, std::uint32_t at, std::uint32_t count,
                     std::span<const solver::Particle<R>> added = {});
template <Number R>
void removeTiesOf(SoftBodies<R>& softBodies, std::uint32_t body);

/// Wakes the soft bodies that are tied to `body`, and what they hold.
template <Number R>
void wakeTied(SoftBodies<R>& softBodies, std::uint32_t body);
/// Takes them along, at no speed, with a body that has jumped.
template <Number R>
void moveTied(SoftBodies<R>& softBodies, std::uint32_t body);

template <Number R>
std::span<const TieRecord<R>> tiesOf(const SoftBodies<R>& softBodies, std::uint32_t serial) {
    const auto ties = softBodies.ties.all();
    const auto from = [&](std::uint32_t least) {
        return std::partition_point(ties.begin(), ties.end(),
                                    [&](const TieRecord<R>& each) { return each.serial < least; });
    };
    return ties.subspan(static_cast<std::size_t>(from(serial) - ties.begin()),
                        static_cast<std::size_t>(from(serial + 1) - from(serial)));
}

// step_soft.cpp
template <Number R>
void stepSoftBodies(SoftBodies<R>& softBodies, SoftKind kind);

// obstacles.cpp. These work on `SoftBodies::scratch`.

/// Lists the attachments and contacts of the particle set, which must be loaded, and the bodies that those are on.
template <Number R>
void findObstacles(SoftBodies<R>& softBodies, const SoftRecord<R>& soft);
/// Puts back a particle that was pushed past where its contacts were looked for, and through something static.
template <Number R>
void keepOutOfStatics(const SoftBodies<R>& softBodies, const SoftRecord<R>& soft, const Vec3<R>& start,
                      Vec3<R>& position, Vec3<R>& previous);

// loads.cpp

/// For a fabric that does not stretch, before its results are stored: takes back as much of what it has done to the
/// velocities as would have added energy. `fall` is what gravity adds to a particle's velocity in the tick.
template <Number R>
void forbidGain(SoftBodies<R>& softBodies, const SoftRecord<R>& soft, const Vec3<R>& fall);
/// Gives the rigid solver the ropes that hold a body which leans on others, so that it finds the load of them all.
template <Number R>
void listTautRopes(SoftBodies<R>& softBodies);
/// Hands the particles' pushes on to the obstacles. `isSlow` tells whether the soft body is nearly at rest.
template <Number R>
void pushObstacles(SoftBodies<R>& softBodies, const SoftRecord<R>& soft, bool isSlow);
/// The mass of the heaviest body that may be lying on it, or zero.
template <Number R>
R heaviestLoadOf(const SoftBodies<R>& softBodies, const SoftRecord<R>& soft);
/// Wakes the bodies that have fallen asleep on it or hanging from it.
template <Number R>
void wakeCradled(SoftBodies<R>& softBodies, const SoftRecord<R>& soft);
/// Changes when anything near the soft body, or tied to it, does. Nothing if one of those is awake.
template <Number R>
std::optional<std::uint64_t> stillSurroundings(const SoftBodies<R>& softBodies, const SoftRecord<R>& soft);

// validate.cpp
template <Number R>
void validateSoftBodies(const SoftBodies<R>& softBodies, Validation<R>& validation);

constexpr Stock capabilityFor(SoftKind kind) {
    return kind == SoftKind::Rope ? Stock::Ropes : kind == SoftKind::Cloth ? Stock::Cloth : Stock::Liquids;
}

/// The kind that a capability steps, if any.
constexpr std::optional<SoftKind> kindFor(Stock capability) {
    switch (capability) {
        case Stock::Ropes: return SoftKind::Rope;
        case Stock::Cloth: return SoftKind::Cloth;
        case Stock::Liquids: return SoftKind::Liquid;
        default: return std::nullopt;
    }
}

template <Number R>
struct SoftBodies final : Feature<R> {
    explicit SoftBodies(Simulation<R>& owner) : Feature<R>(owner) {}

    static constexpr auto commands() { return listOf(AddSoftCommands<R>::all, EditSoftCommands<R>::all); }

    void bodyRemoved(std::uint32_t body) override { removeTiesOf(*this, body); }
    void bodyDisturbed(std::uint32_t body) override { wakeTied(*this, body); }
    void bodyTeleported(std::uint32_t body) override { moveTied(*this, body); }
    void beginStep() override {
        for (const SoftRecord<R>& soft : records.all())
            if (!isOn(this->sim.state, capabilityFor(soft.kind))) wakeCradled(*this, soft);
    }
    void addConstraints() override { listTautRopes(*this); }
    void levelRemoved(std::uint32_t serial) override {
        for (std::uint32_t row = records.size(); row-- > 0;)
            if (records[row].level == serial) EditSoftCommands<R>::removeSoft(*this, {records[row].serial, 1});
    }
    void runCapability(Stock capability, const FieldBatch& /*batch*/) override {
        if (const std::optional<SoftKind> kind = kindFor(capability)) stepSoftBodies(*this, *kind);
    }
    std::uint32_t itemsOf(Stock capability) const override {
        std::uint32_t count = 0;
        for (const SoftRecord<R>& soft : records.all())
            count += soft.kind == kindFor(capability) && soft.asleep == 0 ? soft.count : 0;
        return count;
    }
    void validate(Validation<R>& validation) const override { validateSoftBodies(*this, validation); }

    Table<SoftRecord<R>> records{"softBodies", this->sim.store};
    Table<solver::Particle<R>> particles{"particles", this->sim.store, Rank::Motion};
    Table<TieRecord<R>> ties{"ties", this->sim.store};
    SoftScratch<R> scratch;
    /// Made anew in each step: how the rigid solver sees the spans of ropes.
    std::vector<std::pair<solver::JointSpec<R>, solver::JointRow<R>>> spans;
};

}  // namespace samestep::core
