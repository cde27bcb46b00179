#include "scene/src/soft_bodies.hpp"

namespace samestep::scene {
namespace {

template <Number R>
SoftSettings<R> readSoftSettings(Value value, const Names<R>& names) {
    SoftSettings<R> settings;
    if (!value) return settings;
    Object keys(value);
    keys.read("friction", settings.friction);
    keys.read("damping", settings.damping);
    keys.read("wind", settings.wind);
    keys.read("gravityFactor", settings.gravityFactor);
    settings.filter = readFilter(keys, names.layers);
    keys.read("stiffness", settings.stiffness);
    keys.read("shearStiffness", settings.shearStiffness);
    keys.read("bendStiffness", settings.bendStiffness);
    keys.read("tearForce", settings.tearForce);
    keys.read("viscosity", settings.viscosity);
    keys.finish();
    return settings;
}

struct NamedTie {
    NamedTie(Object& keys, const BodyNames& bodyNames) : tie{keys.get<std::uint32_t>("particle")} {
        if (const Value name = keys.find("body")) body = bodyNames.one(name).name;
        keys.read("collide", tie.collide);
    }

    /// Nothing if its body is not there.
    template <Number R>
    std::optional<Tie> in(const World<R>& world) const {
        if (body.empty()) return tie;
        const BodyId found = world.find(body);
        return found ? std::optional(Tie{tie.particle, found, tie.collide}) : std::nullopt;
    }

    Tie tie;
    std::string body;
};

template <Number R>
LiquidBlock<R> readBlock(Object& keys) {
    return {keys.get<Vec3<R>>("position", {}), keys.get<Vec3<R>>("size"), keys.get<Vec3<R>>("velocity", {})};
}

/// Reads what a rope and a cloth have in common.
template <Number R, class Def>
Action<R> readRopeOrCloth(Object& keys, const Names<R>& names, Def def, SoftId (World<R>::*add)(const Def&)) {
    keys.read("name", def.name);
    keys.read("radius", def.radius);
    keys.read("mass", def.mass);
    def.settings = readSoftSettings(keys.find("settings"), names);
    std::vector<NamedTie> ties;
    for (const Value value : keys.find("ties").list()) {
        Object tie(value);
        ties.emplace_back(tie, names.bodies);
        tie.finish();
    }
    keys.finish();
    return [=, source = keys.value()](World<R>& world, LevelId level) {
        Def own = inLevel(def, level);
        for (const NamedTie& each : ties)
            if (const std::optional<Tie> tie = each.in(world)) own.ties.push_back(*tie);
        source.blame([&] { (world.*add)(own); });
    };
}

template <Number R>
Action<R> onSoft(Object& keys, const Names<R>& names,
                 std::type_identity_t<std::function<void(World<R>&, SoftId)>> act) {
    return [act = std::move(act), name = names.other(keys.require("soft"))](World<R>& world, LevelId) {
        if (const SoftId soft = world.findSoft(name)) act(world, soft);
    };
}

}  // namespace

template <Number R>
Action<R> readRope(Value value, const Names<R>& names) {
    Object keys(value);
    RopeDef<R> def{.points = keys.get<std::vector<Vec3<R>>>("points")};
    keys.read("length", def.length);
    keys.read("segments", def.segments);
    return readRopeOrCloth(keys, names, std::move(def), &World<R>::addRope);
}

template <Number R>
Action<R> readCloth(Value value, const Names<R>& names) {
    Object keys(value);
    ClothDef<R> def;
    keys.read("position", def.position);
    keys.read("rotation", def.rotation);
    keys.read("width", def.width);
    keys.read("depth", def.depth);
    keys.read("columns", def.columns);
    keys.read("rows", def.rows);
    return readRopeOrCloth(keys, names, std::move(def), &World<R>::addCloth);
}

template <Number R>
Action<R> readLiquid(Value value, const Names<R>& names) {
    Object keys(value);
    LiquidDef<R> def;
    keys.read("name", def.name);
    keys.read("radius", def.radius);
    keys.read("density", def.density);
    def.settings = readSoftSettings(keys.find("settings"), names);
    for (const Value entry : keys.find("blocks").list()) {
        Object block(entry);
        def.blocks.push_back(readBlock<R>(block));
        block.finish();
    }
    keys.finish();
    return [=](World<R>& world, LevelId level) { value.blame([&] { world.addLiquid(inLevel(def, level)); }); };
}

template <Number R>
Action<R> SoftCommands<R>::removeSoft(Object& keys, const Names<R>& names) {
    return onSoft(keys, names, &World<R>::removeSoft);
}

template <Number R>
Action<R> SoftCommands<R>::setSoftSettings(Object& keys, const Names<R>& names) {
    const SoftSettings<R> settings = readSoftSettings(keys.require("settings"), names);
    return onSoft(keys, names, [=](World<R>& world, SoftId soft) { world.setSoftSettings(soft, settings); });
}

template <Number R>
Action<R> SoftCommands<R>::tie(Object& keys, const Names<R>& names) {
    const NamedTie named(keys, names.bodies);
    return onSoft(keys, names, [=](World<R>& world, SoftId soft) {
        if (const std::optional<Tie> found = named.in(world)) world.tie(soft, *found);
    });
}

template <Number R>
Action<R> SoftCommands<R>::untie(Object& keys, const Names<R>& names) {
    const auto particle = keys.get<std::uint32_t>("particle");
    return onSoft(keys, names, [=](World<R>& world, SoftId soft) { world.untie(soft, particle); });
}

template <Number R>
Action<R> SoftCommands<R>::cut(Object& keys, const Names<R>& names) {
    SoftLink link;
    std::size_t end = 0;
    for (const Value particle : keys.require("link").tuple(2, "two particles")) convert(particle, link[end++]);
    return onSoft(keys, names, [=](World<R>& world, SoftId soft) { world.cut(soft, link); });
}

template <Number R>
Action<R> SoftCommands<R>::pour(Object& keys, const Names<R>& names) {
    const LiquidBlock<R> block = readBlock<R>(keys);
    return onSoft(keys, names, [=](World<R>& world, SoftId soft) { world.pour(soft, block); });
}

template <Number R>
Action<R> SoftCommands<R>::drain(Object& keys, const Names<R>& names) {
    const auto position = keys.get<Vec3<R>>("position", {}), size = keys.get<Vec3<R>>("size");
    return onSoft(keys, names, [=](World<R>& world, SoftId soft) { world.drain(soft, position, size); });
}

#define SAMESTEP_INSTANTIATE(R)                            \
    template Action<R> readRope(Value, const Names<R>&);   \
    template Action<R> readCloth(Value, const Names<R>&);  \
    template Action<R> readLiquid(Value, const Names<R>&); \
    template struct SoftCommands<R>;
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::scene
