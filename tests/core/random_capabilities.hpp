// The random game's commands for capabilities and soft bodies.
#pragma once

#include "tests/core/dice.hpp"

namespace samestep::test {

template <Number R>
class CapabilityDice {
public:
    CapabilityDice(World<R>& world, Dice<R>& dice) : world_(world), dice_(dice) {}

    void turnSomeOn() {
        for (const char* name : {"explosions", "springs", "damage", "breakage", "ropes", "cloth", "liquids"})
            world_.setCapability(name);
        for (const char* name : {"drag", "buoyancy"}) world_.setCapability(name, dice_.oneIn(2));
        world_.setValue("breakage.shards", 3);
    }

    void command() {
        switch (dice_.below(16)) {
            case 0: return world_.setCapability(anyOf(world_.capabilities()).definition.name, !dice_.oneIn(3));
            case 1:
            case 2:
            case 3: return changeValue();
            case 4:
                return world_.setCeilings(std::vector<Ceiling>{{"breakage.maxPieces", dice_.below(8)},
                                                               {"liquids.maxParticles", dice_.below(40)}});
            case 5:
                return level() && dice_.oneIn(2) ? world_.removeLevel(level())
                                                 : static_cast<void>(world_.addLevel("level"));
            case 6:
                if (!world_.zones().empty() && dice_.oneIn(2)) return world_.removeZone(anyOf(world_.zones()));
                return static_cast<void>(
                    world_.addZone({dice_.name(), dice_.shape(), dice_.place(), dice_.rotation(), level()}));
            case 7:
                return world_.explode(
                    {dice_.place(), dice_.size() * 4, dice_.upTo(800, limits::force), dice_.oneIn(2)});
            case 8: return changeSprings();
            case 9:
            case 10: return addSoft();
            default: return world_.softBodies().empty() ? addSoft() : changeSoft(anyOf(world_.softBodies()));
        }
    }

private:
    template <class T>
    T anyOf(const std::vector<T>& items) {
        return items[dice_.below(items.size())];
    }
    LevelId level() { return world_.findLevel("level"); }
    BodyId body() { return anyOf(world_.bodies()); }

    void changeValue() {
        const std::vector<CapabilityState<R>> all = world_.capabilities();
        // The first by name, buoyancy, has most of the values and of the vectors.
        const CapabilityDef<R> def = (dice_.oneIn(3) ? all[0] : anyOf(all)).definition;
        if (def.values.empty()) return;
        const ValueDef<R> value = anyOf(def.values);
        const std::string name = def.name + '.' + value.name;
        const std::vector<ZoneId> zones = world_.zones();
        const Scope scope =
            anyOf<Scope>({Scope{}, body(), level() ? level() : Scope{}, zones.empty() ? Scope{} : anyOf(zones)});
        if (dice_.oneIn(4)) return world_.clearValue(name, scope);
        setValue(value, name, scope);
        // By chance alone, a value that is set would hardly ever be cleared.
        if (dice_.oneIn(6)) world_.clearValue(name, scope);
    }

    void setValue(const ValueDef<R>& value, const std::string& name, const Scope& scope) {
        if (value.vector) return world_.setVector(name, dice_.vector(3, value.upper), scope);
        world_.setValue(name,
                        value.lower < 0 || value.lower >= 1
                            ? dice_.upTo(3, min(value.upper, 8))
                            : dice_.upTo(min(value.initial * 2, value.upper), value.upper),
                        scope);
    }

    void changeSprings() {
        if (!world_.springs().empty() && dice_.oneIn(2)) return world_.removeSpring(anyOf(world_.springs()));
        SpringDef<R> def{dice_.name(), body(), dice_.oneIn(3) ? BodyId{} : body(), dice_.vector(1, limits::jointArm)};
        def.connectedAnchor = def.connectedBody ? dice_.vector(1, limits::jointArm) : dice_.place();
        def.stiffness = dice_.upTo(5000, limits::force);
        def.damping = dice_.upTo(100, limits::force);
        world_.addSpring(def);
    }

    SoftSettings<R> settings() {
        SoftSettings<R> own{dice_.upTo(1, 100), dice_.upTo(2, 10'000), dice_.velocity(), dice_.upTo(2, 100),
                            dice_.filter()};
        if (dice_.oneIn(3)) own.stiffness = dice_.upTo(1000, limits::force);
        if (dice_.oneIn(3)) own.tearForce = dice_.upTo(50, limits::force);
        own.viscosity = dice_.between(0, 1);
        return own;
    }
    Tie tie() { return {dice_.below(6), dice_.oneIn(2) ? BodyId{} : body(), dice_.oneIn(2)}; }
    LiquidBlock<R> block(R radius) { return {dice_.place(), {radius * 6, radius * 4, radius * 4}, dice_.velocity()}; }

    void addSoft() {
        const R radius = clamp(dice_.size() / 8, R(0.005), 10);
        const std::uint32_t kind = dice_.below(3);
        if (kind == 0) {
            world_.addRope({dice_.name(),
                            {dice_.place(), dice_.place()},
                            {},
                            6,
                            radius,
                            dice_.upTo(5, 1'000'000),
                            {tie(), tie()},
                            settings(),
                            level()});
        } else if (kind == 1) {
            world_.addCloth({dice_.name(),
                             dice_.place(),
                             dice_.rotation(),
                             dice_.size(),
                             dice_.size(),
                             3,
                             4,
                             radius,
                             dice_.upTo(5, 1'000'000),
                             {tie()},
                             settings(),
                             level()});
        } else {
            world_.addLiquid(
                {dice_.name(), {block(radius)}, radius, 1 + dice_.upTo(1000, 99'999), settings(), level()});
        }
    }

    void changeSoft(SoftId soft) {
        const SoftState<R> state = world_.softState(soft);
        if (dice_.oneIn(5)) return world_.removeSoft(soft);
        if (dice_.oneIn(5)) return world_.setSoftSettings(soft, settings());
        if (state.kind == SoftKind::Liquid) {
            const Vec3<R> place = dice_.place();
            return dice_.oneIn(2) ? world_.pour(soft, block(state.radius))
                                  : world_.drain(soft, place, Vec3<R>{3, 3, 3} * dice_.unit());
        }
        const std::uint32_t particle = dice_.below(5);
        dice_.oneIn(3)   ? world_.tie(soft, tie())
        : dice_.oneIn(2) ? world_.untie(soft, particle)
                         : world_.cut(soft, {particle, particle + 1});
    }

    World<R>& world_;
    Dice<R>& dice_;
};

}  // namespace samestep::test
