#include "core/src/world/settings.hpp"

#include "core/src/bodies/checks.hpp"
#include "core/src/bodies/colliders.hpp"

#include "core/src/bodies/lifetime.hpp"
#include "core/src/bodies/pair_rules.hpp"

namespace samestep::core {

namespace {

void checkLayers(const Layers& layers) {
    const std::size_t count = layers.names.size();
    if (count > limits::layers)
        refuse("layers", "there are " + std::to_string(count) + ", but a world has " + std::to_string(limits::layers) +
                             " layers at most");
    for (std::size_t i = 0; i < count; ++i) {
        checkName(indexed("layers", i), layers.names[i]);
        if (std::count(layers.names.begin(), layers.names.end(), layers.names[i]) > 1)
            refuse(indexed("layers", i), "'" + layers.names[i] + "' is listed twice");
    }
    if (layers.matrix.empty()) return;
    const std::string wanted = "must have " + std::to_string(count) + " entries, one for each layer";
    if (layers.matrix.size() != count) refuse("matrix", wanted);
    for (std::size_t i = 0; i < count; ++i) {
        if (layers.matrix[i].size() != count) refuse(indexed("matrix", i), wanted);
        for (std::size_t j = 0; j < i; ++j) {
            if (layers.matrix[i][j] == layers.matrix[j][i]) continue;
            refuse(indexed(indexed("matrix", i), j), "the matrix must be symmetric, but '" + layers.names[i] +
                                                         "' and '" + layers.names[j] + "' disagree");
        }
    }
}

}  // namespace

template <Number R>
void SettingCommands<R>::setGravity(Simulation<R>& sim, const Vec3<R>& gravity) {
    checkComponents("gravity", gravity, limits::gravity, " m/s²");
    if (gravity == sim.state.globals().gravity) return;
    sim.state.writeGlobals().gravity = gravity;
    wakeAll(sim);
}

template <Number R>
void SettingCommands<R>::setTickRate(Simulation<R>& sim, std::int32_t tickRate) {
    checkTickRate(tickRate);
    State<R>& state = sim.state;
    if (tickRate == state.globals().tickRate) return;
    // The stored impulses stand for forces. Left as they are, they would throw a stack up at a faster rate.
    const R ratio = min(R(state.globals().tickRate) / tickRate, 1);
    const auto shorten = [&](auto& words) {
        for (Word<R>& word : words) word = toWord(fromWord(word, 24) * ratio, 24);
    };
    for (std::uint32_t slot = 0; slot < sim.impulses.size(); ++slot) {
        solver::Impulses<R>& impulses = sim.impulses.write(slot);
        shorten(impulses.normal);
        shorten(impulses.friction);
        shorten(impulses.angular);
    }
    state.writeGlobals().tickRate = tickRate;
}

template <Number R>
void SettingCommands<R>::setLayers(Simulation<R>& sim, const Layers& layers) {
    checkLayers(layers);
    State<R>& state = sim.state;
    while (state.layers.size() > 0) state.texts.remove(state.layers.pop().name);
    for (std::size_t i = 0; i < layers.names.size(); ++i) {
        LayerRecord layer{state.texts.add(layers.names[i])};
        for (std::size_t j = 0; j < layers.matrix.size(); ++j)
            layer.meets ^= layers.matrix[i][j] ? 0 : std::uint32_t{1} << j;
        state.layers.push(layer);
    }
    for (std::uint32_t slot = 0; slot < sim.pairs.size(); ++slot) {
        const PairRecord pair = sim.pairs[slot];
        if (pair.a != none && !filtersAgree(state, state.colliders[pair.a], state.colliders[pair.b]))
            endPair(sim, slot);
    }
    for (const ColliderRecord<R>& collider : state.colliders.all()) {
        if (collider.trigger != 0 && state.bodies[collider.body].status == BodyStatus::Alive)
            sim.reviewEventsOf(collider.body);
    }
    wakeAll(sim);
}

template <Number R>
void SettingCommands<R>::setMaterialPair(Simulation<R>& sim, const MaterialPair<R>& pair) {
    if (pair.first.empty() || pair.second.empty())
        refuse(pair.first.empty() ? "first" : "second", "must name a material");
    checkName("first", pair.first);
    checkName("second", pair.second);
    validate(Material<R>{"", pair.friction.value_or(0), pair.staticFriction, pair.restitution.value_or(0),
                         pair.rollingResistance.value_or(0)});
    const std::uint64_t a = materialKeyOf(pair.first), b = materialKeyOf(pair.second);
    const MaterialRule<R> rule{std::min(a, b),
                               std::max(a, b),
                               pair.friction.value_or(-1),
                               pair.staticFriction.value_or(-1),
                               pair.restitution.value_or(-1),
                               pair.rollingResistance.value_or(-1)};
    State<R>& state = sim.state;
    Table<MaterialRule<R>>& rules = state.materialRules;
    const std::uint32_t place = placeOfRule(state, rule.firstKey, rule.secondKey);
    if (place == rules.size() || rules[place].firstKey != rule.firstKey || rules[place].secondKey != rule.secondKey) {
        rules.push({});
        for (std::uint32_t i = rules.size() - 1; i > place; --i) rules.write(i) = rules[i - 1];
    }
    rules.write(place) = rule;
    for (std::uint32_t slot = 0; slot < sim.pairs.size(); ++slot) {
        if (sim.pairs[slot].a == none) continue;
        const ColliderRecord<R>& first = state.colliders[sim.pairs[slot].a];
        const std::uint64_t otherKey = state.colliders[sim.pairs[slot].b].materialKey;
        if (std::min(first.materialKey, otherKey) != rule.firstKey ||
            std::max(first.materialKey, otherKey) != rule.secondKey)
            continue;
        sim.contacts.write(slot).allowance = -1;
        wakeBody(sim, first.body);
    }
}

template <Number R>
std::uint32_t SettingCommands<R>::addPlayer(Simulation<R>& sim, const PlayerDef<R>& player) {
    checkBody(sim.state, player.body);
    checkRange("force", player.force, 0, limits::force, " N");
    checkRange("speed", player.speed, 0, limits::speed, " m/s");
    checkRange("jumpSpeed", player.jumpSpeed, 0, limits::speed, " m/s");
    const std::uint32_t seat = sim.state.players.size();
    if (seat == limits::players)
        throw Error(ErrorCode::CapacityExceeded, "a world has " + std::to_string(limits::players) + " players at most");
    sim.state.players.push({player.body.index, player.body.generation, player.force, player.speed, player.jumpSpeed});
    return seat;
}

template struct SettingCommands<Fixed>;
template struct SettingCommands<Float>;

}  // namespace samestep::core
