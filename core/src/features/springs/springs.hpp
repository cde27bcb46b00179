// The `springs` capability. The solver takes each spring as a joint with one row.
#pragma once

#include "core/src/codec/command.hpp"
#include "core/src/contacts/feature.hpp"

namespace samestep::core {

template <Number R>
struct SpringRecord {
    std::uint32_t serial = 0, name = none;
    /// Slots. The second may be `none`, and the first is so in a free record.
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

/// Returns the spring's slot.
template <Number R>
std::uint32_t checkSpring(const Springs<R>& springs, SpringId id);
template <Number R>
void removeSpringsOf(Springs<R>& springs, std::uint32_t body);
/// Wakes whatever is sprung to `body`.
template <Number R>
void wakeSprung(Springs<R>& springs, std::uint32_t body);
/// Wakes all that is sprung to what is awake, and adds to `Springs::active`.
template <Number R>
void findActiveSprings(Springs<R>& springs);
template <Number R>
void listSprings(Springs<R>& springs);
template <Number R>
void validateSprings(const Springs<R>& springs, Validation<R>& validation);

template <Number R>
struct Springs final : Feature<R> {
    explicit Springs(Simulation<R>& owner) : Feature<R>(owner) {}
    static constexpr auto commands() { return SpringCommands<R>::all; }

    void bodyRemoved(std::uint32_t body) override { removeSpringsOf(*this, body); }
    void bodyDisturbed(std::uint32_t body) override { wakeSprung(*this, body); }
    void collectAnchors(std::uint32_t body, std::vector<Vec3<R>>& anchors) const override {
        links.forEach(body, [&](std::uint32_t slot) {
            anchors.push_back(records[slot].body == body ? records[slot].anchor : records[slot].connectedAnchor);
        });
    }

    bool holds(std::uint32_t body) const override { return links.any(body); }
    void wakeConnected() override { findActiveSprings(*this); }
    void addConstraints() override {
        listSprings(*this);
        active.clear();
        bodiesSearched = 0;
    }
    std::uint32_t itemsOf(Stock capability) const override { return capability == Stock::Springs ? count() : 0; }
    void validate(Validation<R>& validation) const override { validateSprings(*this, validation); }
    void stateReplaced() override {
        records.forEachReplaced([this](std::uint32_t slot) { reindex(slot); });
    }
    void rebuildCaches() override {
        links = {};
        names = serials = {};
        for (std::uint32_t slot = 0; slot < records.size(); ++slot) reindex(slot);
    }

    /// To be called after a spring's record has changed. The slot may be past the end of the table.
    void reindex(std::uint32_t slot) {
        const SpringRecord<R> record = slot < records.size() ? records[slot] : SpringRecord<R>{};
        links.set(slot, {record.body, record.connectedBody});
        serials.set(slot, record.body != none ? std::optional(record.serial) : std::nullopt);
        names.set(slot,
                  record.name != none ? std::optional(this->sim.state.texts.bucketKey(record.name)) : std::nullopt);
    }
    std::uint32_t count() const { return records.size() - records.free.size(); }
    /// Returns its slot, or `none`.
    std::uint32_t find(std::string_view name) const {
        return names.find(TextPool::bucketKey(name),
                          [&](std::uint32_t slot) { return this->sim.state.texts.equals(records[slot].name, name); });
    }

    /// A handle has a spring's serial, not its slot.
    Pool<SpringRecord<R>> records{"springs", "freeSprings", this->sim.store};
    /// By a spring's slot, as far as any has been solved.
    Table<solver::JointImpulses<R>> impulses{"springImpulses", this->sim.store, Rank::Solver};

    /// Caches: from bodies, names and serials to springs.
    Links links;
    NameIndex names, serials;

    /// Made anew in each step: the springs that hold an awake body, and how the solver sees them.
    std::vector<std::uint32_t> active;
    std::vector<std::pair<solver::JointSpec<R>, solver::JointRow<R>>> joints;
    /// How many of the awake bodies `active` has been searched for.
    std::size_t bodiesSearched = 0;
};

}  // namespace samestep::core
