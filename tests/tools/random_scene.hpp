// Seeded scenes that mix all the features of the format.
#pragma once

#include <samestep/random.hpp>

#include <string>
#include <vector>

namespace samestep::tools {

class RandomScene {
public:
    static constexpr int ticks = 90;

    explicit RandomScene(std::uint64_t seed) : random_{seed} {
        std::string bodies =
            fill(R"({"name": "ground", "motion": "static", "colliders": [{"shape": @}]})", {pick(grounds)});
        for (int i = 0; i < bodyCount; ++i) bodies += ',' + body("b" + std::to_string(i));
        std::string commands;
        for (int i = 0; i < 25; ++i) commands += command("n" + std::to_string(i)) + ',';
        text = fill(R"({"capabilities": {"damage": true, "breakage": {"shards": @, "maxPieces": @}, "explosions": true,
                        "springs": true, "drag": {"wind": [1, 0, 0]}, "ropes": true, "cloth": true, "liquids": {"maxParticles": 60}},
            "bodies": [@], "joints": [@], "characters": [{"name": "hero", "position": [5, 1, 0]}],
            "players": [{"character": "hero"}], "liquids": [{"name": "water"}], "commands": [@]})",
                    {number(2, 6), number(4, 40), bodies, joint("first"), commands});
    }

    std::string text;

private:
    static constexpr int bodyCount = 5;
    inline static const std::vector<std::string> grounds{
        R"({"type": "plane"})",
        R"({"type": "heightfield", "spacing": 9, "heights": [[0, 0, 0], [0, 0.2, 0], [0, 0, 0]]})",
        R"({"type": "mesh", "vertices": [[-20, 0, -9], [0, 0, 20], [20, 0, -9]], "triangles": [[0, 1, 2]]})"};

    /// Puts the parts in the places of the "@"s. The items of a braced list are evaluated in order, so draws are too.
    static std::string fill(std::string pattern, std::initializer_list<std::string> parts) {
        for (const std::string& part : parts) pattern.replace(pattern.find('@'), 1, part);
        return pattern;
    }
    std::string number(int least, int most) { return std::to_string(random_.between(least, most)); }
    std::string pick(const std::vector<std::string>& choices) {
        return choices[random_.between<std::uint32_t>(0, static_cast<std::uint32_t>(choices.size()) - 1)];
    }
    std::string position() { return fill("[@.5, @.5, @.5]", {number(-2, 2), number(0, 2), number(-2, 2)}); }
    std::string someBody() { return 'b' + number(0, bodyCount - 1); }

    std::string shape() {
        return fill(pick({R"({"type": "box", "size": [0.@, 0.5, 0.6]})", R"({"type": "sphere", "radius": 0.@})",
                          R"({"type": "capsule", "radius": 0.2, "height": 0.@})",
                          R"({"type": "cylinder", "radius": 0.3, "height": 0.@})",
                          R"({"type": "hull", "points": [[0, 0, 0], [0.@, 0, 0], [0, 0.7, 0], [0, 0, 0.7]]})"}),
                    {number(3, 9)});
    }
    std::string body(const std::string& name) {
        return fill(R"({"name": "@", "position": @, "velocity": [0, -@, 0], "scale": [1, 1.@, 1], "contactEvents": true,
                        "colliders": [{"shape": @, "material": {"strength": @}}@]})",
                    {name, position(), number(0, 9), pick({"0", "0", "5"}), shape(), pick({"5", "200", "1e9"}),
                     pick({"", "", R"(, {"shape": {"type": "sphere", "radius": 1}, "trigger": true})"})});
    }
    std::string joint(const std::string& name) {
        return fill(
            R"({"name": "@", "type": "@", "body": "@", "breakForce": @})",
            {name, pick({"point", "hinge", "slider", "cone", "distance", "sixDof"}), someBody(), number(100, 9000)});
    }

    /// What it adds is called `name`, and may be removed by a second command a little later.
    std::string command(const std::string& name) {
        const int tick = random_.between(0, ticks - 1);
        const auto at = [](int when, const std::string& keys) {
            return fill(R"({"tick": @, "type": @})", {std::to_string(when), keys});
        };
        const auto briefly = [&](const std::string& add, const std::string& remove) {
            return at(tick, add) + ',' + at(tick + random_.between(0, 40), fill(remove, {name}));
        };
        switch (random_.between(0, 13)) {
            case 0: return briefly(fill(R"("spawn", "body": @)", {body(name)}), R"("remove", "body": "@")");
            case 1: return briefly(fill(R"("addJoint", "joint": @)", {joint(name)}), R"("removeJoint", "joint": "@")");
            case 2:
                return briefly(
                    fill(R"("addZone", "zone": {"name": "@", "shape": @, "values": {"drag": {"density": 9}}})",
                         {name, shape()}),
                    R"("removeZone", "zone": "@")");
            case 3:
                return briefly(fill(R"("addSpring", "spring": {"name": "@", "body": "@"})", {name, someBody()}),
                               R"("removeSpring", "spring": "@")");
            case 4:
                return briefly(fill(R"("loadLevel", "name": "@", "level": {"bodies": [@]})", {name, body(name)}),
                               R"("unloadLevel", "level": "@")");
            case 5:
                return briefly(
                    fill(
                        R"("addRope", "rope": {"name": "@", "points": [@, [9, 3, 0]], "segments": 4, "ties": [{"particle": 0, "body": "@"}]})",
                        {name, position(), someBody()}),
                    R"("removeSoft", "soft": "@")");
            case 6:
                return briefly(fill(R"("addCloth", "cloth": {"name": "@", "position": @, "columns": 3, "rows": 3})",
                                    {name, position()}),
                               R"("removeSoft", "soft": "@")");
            case 7:
                return at(tick,
                          fill(R"("pour", "soft": "water", "size": [0.3, 0.3, 0.3], "position": @)", {position()}));
            case 8: return at(tick, fill(R"("explode", "position": @, "radius": 3, "impulse": 900)", {position()}));
            case 9: return at(tick, fill(R"("setShape", "body": "@", "shape": @)", {someBody(), shape()}));
            case 10:
                return at(tick, fill(R"("setMotion", "body": "@", "motion": "@")",
                                     {someBody(), pick({"static", "kinematic", "dynamic"})}));
            case 11: return at(tick, fill(R"("teleport", "body": "@", "position": @)", {someBody(), position()}));
            default: return at(tick, fill(R"("remove", "body": "@/@")", {someBody(), number(0, 1)}));
        }
    }

    Random random_;
};

}  // namespace samestep::tools
