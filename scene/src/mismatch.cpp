#include "scene/src/mismatch.hpp"

#include <algorithm>

namespace samestep::scene {
namespace {

template <Number R>
class MismatchSearch {
public:
    MismatchSearch(const World<R>& start, const World<R>& loaded, const Script<R>& script, const BodyNames& names)
        : start_(start), loaded_(loaded), names_(names) {
        for (auto at = script.begin(); at != script.end() && at->first < loaded.tick(); ++at) {
            const Value source = at->second.source;
            const std::string type = lowerCase(source.member("type").text());
            types_.insert(type);
            const Value body = source.member("body");
            const bool edits =
                type == "remove" || type == "teleport" || (type.starts_with("set") && type != "setvelocity");
            if (edits && body) edited_.insert(body.text());
        }
        for (const CapabilityState<R>& capability : start.capabilities())
            mayBreak_ = mayBreak_ || (capability.enabled && capability.definition.name == "breakage");
        mayBreak_ = mayBreak_ || used({"setcapability", "loadlevel"});
    }

    std::optional<std::string> run() {
        if (loaded_.playerCount() != start_.playerCount()) return "it has another number of players";
        if (!used({"setgravity"}) && loaded_.settings().gravity != start_.settings().gravity)
            return "its gravity differs";
        if (!used({"settickrate"}) && loaded_.settings().tickRate != start_.settings().tickRate)
            return "its tick rate differs";
        for (const BodyId body : start_.bodies())
            if (auto found = compareBody(body)) return found;
        const bool mayAdd = mayBreak_ || used({"spawn", "spawncharacter"});
        for (const BodyId body : loaded_.bodies()) {
            if (start_.contains(body)) continue;
            const std::string name = loaded_.name(body);
            if (!mayAdd || (!name.empty() && !mayBeNamed(name))) return "the scene lacks its " + label(loaded_, body);
        }
        return compareTheRest();
    }

private:
    bool used(std::initializer_list<const char*> types) const {
        return std::any_of(types.begin(), types.end(), [&](const char* type) { return types_.contains(type); });
    }

    /// An instance has its definition's name and "[3]", and a shard its body's name and "/3".
    bool mayBeNamed(std::string_view name) const {
        while (!names_.contains(name)) {
            const std::size_t suffix = name.find_last_of("[/");
            if (suffix == std::string_view::npos) return false;
            name = name.substr(0, suffix);
        }
        return true;
    }

    static std::string label(const World<R>& world, BodyId body) {
        const std::string name = world.name(body);
        return "body " + (name.empty() ? "#" + std::to_string(body.index) : inQuotes(name));
    }

    std::optional<std::string> compareBody(BodyId body) {
        const std::string name = start_.name(body);
        const bool isEdited = edited_.contains(name) || edited_.contains(name.substr(0, name.rfind('[')));
        if (!loaded_.contains(body)) {
            if (isEdited || mayBreak_ || used({"unloadlevel"})) return {};
            return "it lacks the scene's " + label(start_, body);
        }
        if (loaded_.name(body) != name)
            return "it has " + label(loaded_, body) + " in place of the scene's " + label(start_, body);
        if (isEdited || isSameBody(body)) return {};
        return "its " + label(start_, body) + " differs from the scene's";
    }

    bool isSameBody(BodyId body) {
        if (start_.isCharacter(body) || loaded_.isCharacter(body))
            return start_.isCharacter(body) == loaded_.isCharacter(body);
        const BodyDef<R> a = start_.definition(body), b = loaded_.definition(body);
        const bool hasStayed = a.motion == Motion::Static || loaded_.tick() == 0;
        if (hasStayed && (a.position != b.position || a.rotation != b.rotation)) return false;
        const auto isSameCollider = [&](const Collider<R>& x, const Collider<R>& y) {
            return x.position == y.position && x.rotation == y.rotation && x.filter == y.filter &&
                   x.trigger == y.trigger && x.material.friction == y.material.friction &&
                   x.material.restitution == y.material.restitution && x.material.density == y.material.density &&
                   isSameShape(x.shape, y.shape);
        };
        return a.motion == b.motion && a.tag == b.tag && a.mass == b.mass && a.gravityFactor == b.gravityFactor &&
               std::equal(a.colliders.begin(), a.colliders.end(), b.colliders.begin(), b.colliders.end(),
                          isSameCollider);
    }

    static Vec3<R> sizesOf(const Shape<R>& shape) {
        if (const auto* sphere = std::get_if<Sphere<R>>(&shape)) return {sphere->radius, 0, 0};
        if (const auto* box = std::get_if<Box<R>>(&shape)) return box->size;
        if (const auto* capsule = std::get_if<Capsule<R>>(&shape)) return {capsule->radius, capsule->height, 0};
        if (const auto* cylinder = std::get_if<Cylinder<R>>(&shape)) return {cylinder->radius, cylinder->height, 0};
        return {};
    }

    bool isSameShape(const Shape<R>& a, const Shape<R>& b) {
        if (a.index() != b.index()) return false;
        if (!std::holds_alternative<CookedShape<R>>(a)) return sizesOf(a) == sizesOf(b);
        const auto x = std::get<CookedShape<R>>(a).vertices(), y = std::get<CookedShape<R>>(b).vertices();
        // Many bodies may share a large mesh, so each pair is compared once.
        return !compared_.emplace(x.data(), y.data()).second || std::equal(x.begin(), x.end(), y.begin(), y.end());
    }

    std::optional<std::string> compareTheRest() const {
        if (used({"loadlevel", "unloadlevel"})) return {};
        // Joints and springs go with their bodies.
        const bool bodiesStay = !mayBreak_ && !used({"remove"});
        if (bodiesStay && !used({"addjoint", "removejoint"}) && loaded_.joints() != start_.joints())
            return "its joints differ";
        if (bodiesStay && !used({"addspring", "removespring"}) && loaded_.springs() != start_.springs())
            return "its springs differ";
        if (!used({"addzone", "removezone"}) && loaded_.zones() != start_.zones()) return "its zones differ";
        if (!used({"addrope", "addcloth", "addliquid", "removesoft"}) && loaded_.softBodies() != start_.softBodies())
            return "its soft bodies differ";
        return {};
    }

    const World<R>&start_, &loaded_;
    const BodyNames& names_;
    /// Of the commands before the state's tick: their types in lower case, and the bodies that they edit or remove.
    std::set<std::string> types_;
    std::set<std::string_view> edited_;
    bool mayBreak_ = false;
    std::set<std::pair<const void*, const void*>> compared_;
};

}  // namespace

template <Number R>
std::optional<std::string> findMismatch(const World<R>& start, const World<R>& loaded, const Script<R>& script,
                                        const BodyNames& bodies) {
    return MismatchSearch<R>(start, loaded, script, bodies).run();
}

template std::optional<std::string> findMismatch(const World<Fixed>&, const World<Fixed>&, const Script<Fixed>&,
                                                 const BodyNames&);
template std::optional<std::string> findMismatch(const World<Float>&, const World<Float>&, const Script<Float>&,
                                                 const BodyNames&);

}  // namespace samestep::scene
