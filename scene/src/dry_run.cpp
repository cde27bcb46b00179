// A step changes three things that decide whether a command is accepted:
//   - where bodies are, and so whether a joint or a tie can reach them;
//   - which bodies exist, if they can break, and so which names and how much room are free;
//   - how many particles a capped liquid has.
// A refusal that depends on one of these is left for the command's tick to decide.
#include "scene/src/dry_run.hpp"

#include <algorithm>

namespace samestep::scene {
namespace {

/// The last key of an error's place, such as "anchor".
std::string_view keyAtFault(const Error& error) {
    return std::string_view(error.place()).substr(error.place().rfind('.') + 1);
}

/// Calls `visit` for each text at or below `value`.
template <class Visit>
void forEachText(Value value, const Visit& visit) {
    if (value.kind() == Kind::Text) visit(value);
    if (value.kind() < Kind::List) return;
    for (const Value child : Children(value)) forEachText(child, visit);
}

template <Number R>
class DryRun {
public:
    DryRun(World<R>& world, const BodyNames& bodies, LevelId level) : world_(world), bodies_(bodies), level_(level) {
        noteBreakage();
    }

    void run(const Command<R>& command) {
        std::optional<Error> refusal = attempt(command);
        if (refusal && command.tick > 0 && makeRoom(command, *refusal)) refusal = attempt(command);
        if (refusal) {
            if (command.tick == 0 || !dependsOnSteps(command, *refusal)) throw Error(*refusal);
            markUncertain(command);
        }
        if (command.hasType("setCapability") || command.hasType("loadLevel")) noteBreakage();
        anchoredLate_ = anchoredLate_ || (command.tick > 0 && anchorsToBodies(command));
    }

private:
    std::optional<Error> attempt(const Command<R>& command) {
        try {
            command.source.blame([&] { (command.dryRun ? command.dryRun : command.apply)(world_, level_); });
            return {};
        } catch (const Error& error) {
            return error;
        }
    }

    void noteBreakage() {
        for (const CapabilityState<R>& capability : world_.capabilities())
            mayBreak_ = mayBreak_ || (capability.enabled && capability.definition.name == "breakage");
    }

    /// Frees what the steps could have freed, so that the rest of the command is checked too. Returns whether it did.
    bool makeRoom(const Command<R>& command, const Error& refusal) {
        if (refusal.code() == ErrorCode::CapacityExceeded) return addsParticles(command) && drainLiquids();
        const Value entry = command.source.member(command.hasType("spawn") ? "body" : "character");
        if (!mayBreak_ || keyAtFault(refusal) != "name" || !entry.member("name")) return false;
        const std::vector<BodyId> holders = bodies_.target(entry.member("name")).in(world_);
        for (const BodyId body : holders) world_.remove(body);
        markUncertain(command);
        return !holders.empty();
    }

    bool drainLiquids() {
        constexpr R everywhere = 4 * limits::position;
        bool drained = false;
        for (const SoftId soft : world_.softBodies()) {
            if (world_.softState(soft).kind != SoftKind::Liquid) continue;
            world_.drain(soft, {}, {everywhere, everywhere, everywhere});
            drained = true;
        }
        return drained;
    }

    bool dependsOnSteps(const Command<R>& command, const Error& refusal) const {
        const std::string_view key = keyAtFault(refusal);
        const bool isFull = refusal.code() == ErrorCode::CapacityExceeded;
        // A joint, spring or tie goes with a body that breaks. One that could not reach its body was never added.
        if (isFull && (mayBreak_ || anchoredLate_) && (!addsParticles(command) || command.hasType("loadLevel")))
            return true;
        if (command.hasType("spawn") || command.hasType("spawnCharacter"))
            return key == "name" && anchoredLate_ && mayBeInALevel(command);
        if (key == "name" && (mayBreak_ || anchoredLate_)) return true;
        return isOutOfReach(command, key) || mentionsUncertainName(command);
    }

    /// Whether the name that a spawn wants is held by a level's body. The level may have been refused at its tick.
    bool mayBeInALevel(const Command<R>& command) const {
        const Value name = command.source.member(command.hasType("spawn") ? "body" : "character").member("name");
        const std::vector<BodyId> holders = bodies_.target(name).in(world_);
        return !holders.empty() && world_.definition(holders.front()).level != level_;
    }

    static bool isOutOfReach(const Command<R>& command, std::string_view key) {
        if (!anchorsToBodies(command)) return false;
        // A spring's anchors are in its bodies' frames. Those of the others are measured from where the bodies are.
        if (key == "anchor" || key == "connectedAnchor" || key == "body") return !command.hasType("addSpring");
        // A length that is left out is the distance between the bodies.
        const Value entry = command.source.member(command.hasType("addSpring")     ? "spring"
                                                  : command.hasType("changeJoint") ? "settings"
                                                                                   : "joint");
        return (key == "restLength" || key == "limits") && entry && !entry.member(key);
    }

    static bool hasAnyType(const Command<R>& command, std::initializer_list<std::string_view> types) {
        return std::any_of(types.begin(), types.end(), [&](std::string_view type) { return command.hasType(type); });
    }
    static bool anchorsToBodies(const Command<R>& command) {
        return hasAnyType(command, {"addJoint", "changeJoint", "addSpring", "addRope", "addCloth", "tie", "loadLevel"});
    }
    static bool addsParticles(const Command<R>& command) {
        return hasAnyType(command, {"pour", "addLiquid", "addRope", "addCloth", "loadLevel"});
    }

    /// After this command, its names may stand for the things that it adds or for earlier ones.
    void markUncertain(const Command<R>& command) {
        if (command.hasType("changeJoint")) uncertain_.insert(command.source.member("joint").text());
        forEachText(command.source, [&](Value text) {
            if (text.key() == "name") uncertain_.insert(text.text());
        });
    }

    bool mentionsUncertainName(const Command<R>& command) const {
        bool found = false;
        forEachText(command.source, [&](Value value) {
            const std::string_view text = value.text();
            if (value.key() == "type" || value.key() == "name") return;
            found = found || uncertain_.contains(text) || uncertain_.contains(text.substr(0, text.rfind('[')));
        });
        return found;
    }

    World<R>& world_;
    const BodyNames& bodies_;
    LevelId level_;
    bool mayBreak_ = false;
    /// Whether a command so far may be refused at its tick because of where a body is by then.
    bool anchoredLate_ = false;
    std::set<std::string_view> uncertain_;
};

}  // namespace

template <Number R>
void dryRun(World<R>& world, const Script<R>& script, const BodyNames& bodies, LevelId level) {
    if (script.empty()) return;
    const Snapshot start = world.save();
    DryRun<R> trial(world, bodies, level);
    for (const auto& entry : script) trial.run(entry.second);
    world.restore(start);
}

template void dryRun(World<Fixed>&, const Script<Fixed>&, const BodyNames&, LevelId);
template void dryRun(World<Float>&, const Script<Float>&, const BodyNames&, LevelId);

}  // namespace samestep::scene
