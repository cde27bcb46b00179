// Each type of command is a function that reads its keys and returns what to do when its tick comes.
#include "scene/src/commands.hpp"

#include "scene/src/bodies.hpp"
#include "scene/src/characters.hpp"
#include "scene/src/joints.hpp"
#include "scene/src/level.hpp"
#include "scene/src/soft_bodies.hpp"
#include "scene/src/text.hpp"
#include "scene/src/vehicles.hpp"

namespace samestep::scene {
namespace {

template <Number R>
class CommandReader {
public:
    CommandReader(Value value, const Names<R>& names, std::vector<std::string>& warnings)
        : keys_(value), names_(names), warnings_(warnings) {}

    Command<R> read() {
        static constexpr auto types = std::to_array<Choice<Action (CommandReader::*)()>>({
            {"impulse", &CommandReader::impulse},
            {"angularImpulse", &CommandReader::angularImpulse},
            {"force", &CommandReader::force},
            {"torque", &CommandReader::torque},
            {"setVelocity", &CommandReader::setVelocity},
            {"teleport", &CommandReader::teleport},
            {"moveTo", &CommandReader::moveTo},
            {"wake", &CommandReader::wake},
            {"sleep", &CommandReader::sleep},
            {"spawn", &CommandReader::spawn},
            {"remove", &CommandReader::remove},
            {"setMotion", &CommandReader::setMotion},
            {"setEnabled", &CommandReader::setEnabled},
            {"setMass", &CommandReader::setMass},
            {"setLocks", &CommandReader::setLocks},
            {"setGravityFactor", &CommandReader::setGravityFactor},
            {"setDamping", &CommandReader::setDamping},
            {"setSurfaceVelocity", &CommandReader::setSurfaceVelocity},
            {"setCcd", &CommandReader::setCcd},
            {"setContactEvents", &CommandReader::setContactEvents},
            {"setUserValue", &CommandReader::setUserValue},
            {"setShape", &CommandReader::setShape},
            {"setMaterial", &CommandReader::setMaterial},
            {"setFilter", &CommandReader::setFilter},
            {"addCollider", &CommandReader::addCollider},
            {"removeCollider", &CommandReader::removeCollider},
            {"setColliderPose", &CommandReader::setColliderPose},
            {"editHeightfield", &CommandReader::editHeightfield},
            {"setDecidesContacts", &CommandReader::setDecidesContacts},
            {"addJoint", &CommandReader::addJoint},
            {"changeJoint", &CommandReader::changeJoint},
            {"removeJoint", &CommandReader::removeJoint},
            {"setMotor", &CommandReader::setMotor},
            {"setAxisMotor", &CommandReader::setAxisMotor},
            {"setPoseMotor", &CommandReader::setPoseMotor},
            {"setGravity", &CommandReader::setGravity},
            {"setTickRate", &CommandReader::setTickRate},
            {"setLayerMatrix", &CommandReader::setLayerMatrix},
            {"setMaterialPair", &CommandReader::setMaterialPair},
            {"spawnCharacter", &CommandReader::spawnCharacter},
            {"walk", &CommandReader::walk},
            {"displace", &CommandReader::displace},
            {"jump", &CommandReader::jump},
            {"crouch", &CommandReader::crouch},
            {"setUp", &CommandReader::setUp},
            {"addVehicle", &CommandReader::readBy<&VehicleCommands<R>::addVehicle>},
            {"removeVehicle", &CommandReader::readBy<&VehicleCommands<R>::removeVehicle>},
            {"drive", &CommandReader::readBy<&VehicleCommands<R>::drive>},
            {"setCapability", &CommandReader::readBy<&CapabilityCommands<R>::setCapability>},
            {"setValues", &CommandReader::readBy<&CapabilityCommands<R>::setValues>},
            {"clearValue", &CommandReader::readBy<&CapabilityCommands<R>::clearValue>},
            {"setCeilings", &CommandReader::readBy<&CapabilityCommands<R>::setCeilings>},
            {"loadLevel", &CommandReader::loadLevel},
            {"unloadLevel", &CommandReader::readBy<&CapabilityCommands<R>::unloadLevel>},
            {"addZone", &CommandReader::readBy<&CapabilityCommands<R>::addZone>},
            {"removeZone", &CommandReader::readBy<&CapabilityCommands<R>::removeZone>},
            {"explode", &CommandReader::readBy<&CapabilityCommands<R>::explode>},
            {"addSpring", &CommandReader::readBy<&CapabilityCommands<R>::addSpring>},
            {"removeSpring", &CommandReader::readBy<&CapabilityCommands<R>::removeSpring>},
            {"addRope", &CommandReader::readBy<&SoftCommands<R>::addRope>},
            {"addCloth", &CommandReader::readBy<&SoftCommands<R>::addCloth>},
            {"addLiquid", &CommandReader::readBy<&SoftCommands<R>::addLiquid>},
            {"removeSoft", &CommandReader::readBy<&SoftCommands<R>::removeSoft>},
            {"setSoftSettings", &CommandReader::readBy<&SoftCommands<R>::setSoftSettings>},
            {"tie", &CommandReader::readBy<&SoftCommands<R>::tie>},
            {"untie", &CommandReader::readBy<&SoftCommands<R>::untie>},
            {"cut", &CommandReader::readBy<&SoftCommands<R>::cut>},
            {"pour", &CommandReader::readBy<&SoftCommands<R>::pour>},
            {"drain", &CommandReader::readBy<&SoftCommands<R>::drain>},
        });
        keys_.read("tick", tick_);
        Action action = (this->*keys_.require("type").oneOf(types))();
        keys_.finish();
        return {tick_, keys_.value(), std::move(action), std::move(dryRun_)};
    }

private:
    using Action = scene::Action<R>;
    using BodyAction = std::function<void(World<R>&, BodyId)>;
    using Vector = Vec3<R>;

    template <auto Read>
    Action readBy() {
        return Read(keys_, names_);
    }

    /// For each body that `key` names and that exists at the time. A body that refuses does not stop the others.
    Action onEach(BodyAction action, const char* key = "body", BodyAction dryRun = {}) {
        const Value name = keys_.require(key);
        BodySelector target = names_.bodies.target(name, key);
        if (tick_ < target.since) {
            warnings_.push_back(name.place() + ": the command does nothing, because " + inQuotes(target.name) +
                                " is not spawned until tick " + std::to_string(target.since));
        }
        if (dryRun) dryRun_ = forEach(target, std::move(dryRun));
        return forEach(std::move(target), std::move(action));
    }

    static Action forEach(BodySelector target, BodyAction action) {
        return [target = std::move(target), action = std::move(action)](World<R>& world, LevelId) {
            std::optional<Error> refusal;
            for (const BodyId body : target.in(world)) {
                try {
                    action(world, body);
                } catch (const Error& error) {
                    if (!refusal) refusal = error;
                }
            }
            if (refusal) throw Error(*refusal);
        };
    }

    /// Calls a member of the world on each body, with arguments that are read now.
    template <class... Parameters>
    Action call(void (World<R>::*member)(BodyId, Parameters...), const std::decay_t<Parameters>&... arguments) {
        return onEach([=](World<R>& world, BodyId body) { (world.*member)(body, arguments...); });
    }

    template <class T>
    std::optional<T> maybe(std::string_view key) {
        return keys_.get<std::optional<T>>(key, std::nullopt);
    }

    // Where a command has several keys they are read in turn, because the order of a call's arguments is not fixed.

    Action push(void (World<R>::*member)(BodyId, const Vector&, const std::optional<Vector>&), std::string_view key) {
        const auto amount = keys_.get<Vector>(key);
        return call(member, amount, maybe<Vector>("point"));
    }
    Action impulse() { return push(&World<R>::applyImpulse, "impulse"); }
    Action force() { return push(&World<R>::applyForce, "force"); }
    Action angularImpulse() { return call(&World<R>::applyAngularImpulse, keys_.get<Vector>("impulse")); }
    Action torque() { return call(&World<R>::applyTorque, keys_.get<Vector>("torque")); }

    Action setVelocity() {
        const auto linear = maybe<Vector>("velocity");
        const auto angular = maybe<Vector>("angularVelocity");
        return onEach([=](World<R>& world, BodyId body) {
            if (linear) world.setVelocity(body, *linear);
            if (angular) world.setAngularVelocity(body, *angular);
        });
    }

    /// What is left out of the pose stays as it is.
    BodyAction place(void (World<R>::*member)(BodyId, const Vector&, const Quat<R>&)) {
        const auto position = maybe<Vector>("position");
        const auto rotation = maybe<Quat<R>>("rotation");
        return [=](World<R>& world, BodyId body) {
            (world.*member)(body, position.value_or(world.position(body)), rotation.value_or(world.rotation(body)));
        };
    }
    Action teleport() {
        const BodyAction move = place(&World<R>::teleport);
        return onEach(move, "body", [move](World<R>& world, BodyId body) {
            world.setEnabled(body, false);
            move(world, body);
        });
    }
    Action moveTo() { return onEach(place(&World<R>::moveTo)); }
    Action wake() { return call(&World<R>::wake); }
    Action sleep() { return call(&World<R>::sleep); }

    Action spawn() {
        const auto entry = std::make_shared<const BodyEntry<R>>(keys_.require("body"), names_);
        dryRun_ = [entry](World<R>& world, LevelId level) {
            BodyEntry<R> disabled = *entry;
            disabled.def.enabled = false;
            disabled.addTo(world, level);
        };
        return [entry](World<R>& world, LevelId level) { entry->addTo(world, level); };
    }
    Action remove() { return call(&World<R>::remove); }

    Action setMotion() { return call(&World<R>::setMotion, keys_.get<Motion>("motion")); }
    Action setEnabled() {
        dryRun_ = [](World<R>&, LevelId) {};
        return call(&World<R>::setEnabled, keys_.get<bool>("enabled"));
    }
    Action setGravityFactor() { return call(&World<R>::setGravityFactor, keys_.get<R>("gravityFactor")); }
    Action setCcd() { return call(&World<R>::setCcd, keys_.get<bool>("ccd")); }
    Action setContactEvents() { return call(&World<R>::setContactEvents, keys_.get<bool>("contactEvents")); }
    Action setUserValue() { return call(&World<R>::setUserValue, keys_.get<std::uint64_t>("userValue")); }
    Action setMass() {
        return call(&World<R>::setMass, {maybe<R>("mass"), maybe<Vector>("centerOfMass"), maybe<Vector>("inertia")});
    }

    /// For a member that sets two values at once. One that is left out goes back to its default.
    template <class Parameter>
    Action setBoth(void (World<R>::*member)(BodyId, Parameter, Parameter), std::string_view firstKey,
                   std::string_view secondKey) {
        using T = std::decay_t<Parameter>;
        const T first = keys_.get(firstKey, T{});
        return call(member, first, keys_.get(secondKey, T{}));
    }
    Action setLocks() { return setBoth(&World<R>::setLocks, "lockRotation", "lockTranslation"); }
    Action setDamping() { return setBoth(&World<R>::setDamping, "linearDamping", "angularDamping"); }
    Action setSurfaceVelocity() {
        return setBoth(&World<R>::setSurfaceVelocity, "surfaceVelocity", "surfaceAngularVelocity");
    }

    template <class T>
    Action setOnCollider(void (World<R>::*member)(BodyId, std::uint32_t, const T&), const T& part) {
        return call(member, keys_.get<std::uint32_t>("collider", 0), part);
    }
    Action setShape() { return setOnCollider(&World<R>::setShape, names_.shapes.read(keys_.require("shape"))); }
    Action setMaterial() {
        return setOnCollider(&World<R>::setMaterial, names_.materials.read(keys_.require("material")));
    }
    Action setFilter() { return setOnCollider(&World<R>::setFilter, readFilter(keys_, names_.layers)); }
    Action addCollider() {
        return onEach([collider = readCollider(keys_.require("collider"), names_, {})](World<R>& world, BodyId body) {
            world.addCollider(body, collider);
        });
    }
    Action removeCollider() { return call(&World<R>::removeCollider, keys_.get<std::uint32_t>("collider")); }
    Action setColliderPose() {
        const auto collider = keys_.get<std::uint32_t>("collider", 0);
        const Vector position = keys_.get("position", Vector{});
        return call(&World<R>::setColliderPose, collider, position, keys_.get("rotation", Quat<R>{}));
    }
    Action editHeightfield() {
        const auto collider = keys_.get<std::uint32_t>("collider", 0);
        return onEach([=, edits = readHeightfieldEdits<R>(keys_)](World<R>& world, BodyId body) {
            for (const HeightfieldEdit<R>& edit : edits) world.editHeightfield(body, collider, edit);
        });
    }
    Action setDecidesContacts() { return call(&World<R>::setDecidesContacts, keys_.get<bool>("decidesContacts")); }

    /// Calls a member of the world on the joint that `joint` names, if it exists at the time.
    template <class... Parameters>
    Action onJoint(void (World<R>::*member)(JointId, Parameters...), const std::decay_t<Parameters>&... arguments) {
        const Value name = keys_.require("joint");
        if (!names_.bodies.isOpen && !names_.joints.contains(name.text()))
            name.fail(unknownWord("joint", name.text(), std::vector(names_.joints.begin(), names_.joints.end())));
        return [=, text = std::string(name.text())](World<R>& world, LevelId) {
            if (const JointId joint = world.findJoint(text)) (world.*member)(joint, arguments...);
        };
    }
    Action addJoint() {
        return [entry = JointEntry<R>(keys_.require("joint"), names_.bodies)](World<R>& world, LevelId) {
            entry.addTo(world, false);
        };
    }
    Action changeJoint() {
        Object settings(keys_.require("settings"));
        const JointDef<R> def = readJointSettings<R>(settings);
        settings.finish();
        return onJoint(&World<R>::changeJoint, def);
    }
    Action removeJoint() { return onJoint(&World<R>::removeJoint); }
    Action setMotor() { return onJoint(&World<R>::setMotor, readMotor<R>(keys_.require("motor"))); }
    Action setAxisMotor() { return onJoint(&World<R>::setAxisMotor, readAxisMotor<R>(keys_)); }
    Action setPoseMotor() { return onJoint(&World<R>::setPoseMotor, readPoseMotor<R>(keys_.find("poseMotor"))); }

    Action setGravity() {
        return [gravity = keys_.get<Vector>("gravity")](World<R>& world, LevelId) { world.setGravity(gravity); };
    }
    Action setTickRate() {
        return [rate = keys_.get<int>("tickRate")](World<R>& world, LevelId) { world.setTickRate(rate); };
    }
    Action setLayerMatrix() {
        Layers layers{names_.layers.names, keys_.get<decltype(Layers::matrix)>("matrix")};
        return [layers = std::move(layers)](World<R>& world, LevelId) { world.setLayers(layers); };
    }
    Action setMaterialPair() {
        return [pair = names_.materials.readPair(keys_)](World<R>& world, LevelId) { world.setMaterialPair(pair); };
    }

    /// A level is many additions, so one that is refused has to take back those before it.
    Action loadLevel() {
        dryRun_ = CapabilityCommands<R>::loadLevel(keys_, names_);
        return [load = dryRun_](World<R>& world, LevelId level) {
            const Snapshot before = world.save();
            try {
                load(world, level);
            } catch (const Error&) {
                world.restore(before);
                throw;
            }
        };
    }

    Action spawnCharacter() {
        const Value character = keys_.require("character");
        Action add = readCharacter(character, names_);
        dryRun_ = [add, name = character.member("name")](World<R>& world, LevelId level) {
            add(world, level);
            if (const BodyId body = name ? world.find(name.text()) : BodyId{}) world.setEnabled(body, false);
        };
        return add;
    }
    template <class Member, class T>
    Action onCharacter(Member member, const T& argument) {
        return onEach([=](World<R>& world, BodyId body) { (world.*member)(body, argument); }, "character");
    }
    Action walk() { return onCharacter(&World<R>::walk, keys_.get<Vector>("velocity")); }
    Action displace() { return onCharacter(&World<R>::displace, keys_.get<Vector>("displacement")); }
    Action jump() { return onCharacter(&World<R>::jump, keys_.get<R>("speed")); }
    Action crouch() { return onCharacter(&World<R>::crouch, keys_.get("crouching", true)); }
    Action setUp() { return onCharacter(&World<R>::setUp, keys_.get<Vector>("up")); }

    Object keys_;
    const Names<R>& names_;
    std::vector<std::string>& warnings_;
    Tick tick_ = 0;
    Action dryRun_;
};

}  // namespace

void declareCommandNames(Value list, BodyNames& bodyNames, std::set<std::string_view>& joints,
                         std::set<std::string_view>& others) {
    for (const Value command : list.list()) {
        Object keys(command);
        const std::string_view type = keys.require("type").text();
        if (equalIgnoringCase(type, "spawn")) bodyNames.add(keys.require("body"), keys.get<Tick>("tick", 0));
        if (equalIgnoringCase(type, "spawnCharacter"))
            bodyNames.add(keys.require("character"), keys.get<Tick>("tick", 0));
        if (equalIgnoringCase(type, "loadLevel")) {
            Object level(keys.require("level"));
            declareNames(LevelParts(level), keys.get<Tick>("tick", 0), bodyNames, joints, others);
            declareName(command, others);
        }
        declareName(command.member("joint"), joints);
        for (const char* key : {"zone", "spring", "rope", "cloth", "liquid", "vehicle"})
            declareName(command.member(key), others);
    }
}

template <Number R>
Command<R> readCommand(Value value, const Names<R>& names, std::vector<std::string>& warnings) {
    return CommandReader<R>(value, names, warnings).read();
}

template Command<Fixed> readCommand(Value, const Names<Fixed>&, std::vector<std::string>&);
template Command<Float> readCommand(Value, const Names<Float>&, std::vector<std::string>&);

}  // namespace samestep::scene
