#include "scene/src/bodies.hpp"

#include "scene/src/capabilities.hpp"
#include "scene/src/event_names.hpp"
#include "scene/src/text.hpp"

namespace samestep::scene {

void convert(Value value, Motion& target) {
    static constexpr auto motions = std::to_array<Choice<Motion>>(
        {{"dynamic", Motion::Dynamic}, {"kinematic", Motion::Kinematic}, {"static", Motion::Static}});
    target = value.oneOf(motions);
}

void convert(Value value, Axes& target) {
    static constexpr auto axes =
        std::to_array<Choice<bool Axes::*>>({{"x", &Axes::x}, {"y", &Axes::y}, {"z", &Axes::z}});
    for (const Value axis : value.list()) target.*axis.oneOf(axes) = true;
}

namespace {

constexpr Choice<EventType> choice(EventType type) { return {nameOf(type), type}; }

Message readMessage(Value value) {
    static constexpr std::array occasions{choice(EventType::ContactEnter), choice(EventType::ContactStay),
                                          choice(EventType::ContactExit), choice(EventType::TriggerEnter),
                                          choice(EventType::TriggerExit)};
    Object keys(value);
    Message message;
    if (const Value when = keys.find("when")) message.when = when.oneOf(occasions);
    keys.read("target", message.target);
    message.text = keys.get<std::string>("text");
    keys.read("onlyTag", message.onlyTag);
    keys.finish();
    return message;
}

/// The keys that a body and an instance have in common.
template <class Placed>
void readPlacement(Object& keys, Placed& placed) {
    keys.read("position", placed.position);
    keys.read("rotation", placed.rotation);
    keys.read("scale", placed.scale);
}

template <Number R>
std::vector<Instance<R>> readInstances(Value list) {
    if (list.list().size() > limits::bodies)
        list.fail("a world holds at most " + std::to_string(limits::bodies) + " bodies");
    std::vector<Instance<R>> instances;
    instances.reserve(list.list().size());
    for (const Value value : list.list()) {
        Object keys(value);
        readPlacement(keys, instances.emplace_back());
        keys.finish();
    }
    return instances;
}

template <Number R>
BodyDef<R> readDefinition(Object& keys, const Names<R>& names) {
    BodyDef<R> def;
    keys.read("name", def.name);
    keys.read("motion", def.motion);
    readPlacement(keys, def);
    const Value colliders = keys.find("colliders");
    const Filter filter = readFilter(keys, names.layers);
    for (const Value collider : colliders.list()) def.colliders.push_back(readCollider(collider, names, filter));
    keys.read("tag", def.tag);
    keys.read("velocity", def.velocity);
    keys.read("angularVelocity", def.angularVelocity);
    keys.read("mass", def.mass);
    keys.read("centerOfMass", def.centerOfMass);
    keys.read("inertia", def.inertia);
    keys.read("gravityFactor", def.gravityFactor);
    keys.read("linearDamping", def.linearDamping);
    keys.read("angularDamping", def.angularDamping);
    keys.read("lockRotation", def.lockRotation);
    keys.read("lockTranslation", def.lockTranslation);
    keys.read("surfaceVelocity", def.surfaceVelocity);
    keys.read("surfaceAngularVelocity", def.surfaceAngularVelocity);
    keys.read("startAsleep", def.startAsleep);
    keys.read("enabled", def.enabled);
    keys.read("ccd", def.ccd);
    keys.read("contactEvents", def.contactEvents);
    keys.read("userValue", def.userValue);
    keys.read("decidesContacts", def.decidesContacts);
    return def;
}

/// Definitions that wait to be added together.
template <Number R>
class Batch {
public:
    explicit Batch(World<R>& world) : world_(world) {}

    void add(BodyEntry<R> entry) {
        constexpr std::size_t mostWaiting = 1024;
        defs_.push_back(std::move(entry.def));
        sources_.push_back(entry.source);
        if (defs_.size() == mostWaiting) flush();
    }

    void flush() {
        try {
            if (!defs_.empty()) world_.addAll(defs_);
        } catch (const Error&) {
            // Nothing was added. Add them one at a time, to find the entry that the error belongs to.
            for (std::size_t i = 0; i < defs_.size(); ++i) sources_[i].blame([&] { world_.add(defs_[i]); });
        }
        defs_.clear();
        sources_.clear();
    }

private:
    World<R>& world_;
    std::vector<BodyDef<R>> defs_;
    std::vector<Value> sources_;
};

}  // namespace

template <Number R>
Collider<R> readCollider(Value value, const Names<R>& names, const Filter& bodyFilter) {
    Object keys(value);
    Collider<R> collider{.shape = names.shapes.read(keys.require("shape"))};
    keys.read("position", collider.position);
    keys.read("rotation", collider.rotation);
    if (const Value material = keys.find("material")) collider.material = names.materials.read(material);
    collider.filter = readFilter(keys, names.layers, bodyFilter);
    keys.read("trigger", collider.trigger);
    keys.read("queryOnly", collider.queryOnly);
    for (const Value material : keys.find("materials").list())
        collider.materials.push_back(names.materials.read(material));
    keys.read("oneWay", collider.oneWay);
    for (const Value message : keys.find("messages").list()) collider.messages.push_back(readMessage(message));
    keys.finish();
    return collider;
}

template <Number R>
BodyEntry<R>::BodyEntry(Value value, const Names<R>& names) : source(value) {
    Object keys(value);
    def = readDefinition(keys, names);
    if (const Value list = keys.find("instances")) instances = readInstances<R>(list);
    values = keys.find("values");
    keys.finish();
    group = names.bodies.group(def.name);
}

template <Number R>
BodyId BodyEntry<R>::addTo(World<R>& world, LevelId level) const {
    // Commands use "crate" for all its instances, so it must be unique too. The world checks only "crate[0]".
    if (group && !group->in(world).empty())
        source.member("name").fail("another body is already called " + inQuotes(def.name));
    const BodyDef<R> own = inLevel(def, level);
    const auto add = [&] { return instances ? world.addInstances(own, *instances) : std::vector{world.add(own)}; };
    const std::vector<BodyId> added = source.blame(add);
    for (const BodyId body : added) setValues(world, values, body);
    return added.empty() ? BodyId{} : added[0];
}

template <Number R>
void addBodies(World<R>& world, Value list, const Names<R>& names, LevelId level) {
    // Only an empty world needs the reserve. The spare quarter costs no real memory until it is used.
    if (world.bodyCount() == 0) world.reserve(list.list().size() + list.list().size() / 4);
    Batch<R> batch(world);
    for (const Value value : list.list()) {
        BodyEntry<R> entry(value, names);
        if (entry.instances || entry.group || entry.values) {
            batch.flush();
            entry.addTo(world, level);
        } else {
            entry.def.level = level;
            batch.add(std::move(entry));
        }
    }
    batch.flush();
}

template Collider<Fixed> readCollider(Value, const Names<Fixed>&, const Filter&);
template Collider<Float> readCollider(Value, const Names<Float>&, const Filter&);
template struct BodyEntry<Fixed>;
template struct BodyEntry<Float>;
template void addBodies(World<Fixed>&, Value, const Names<Fixed>&, LevelId);
template void addBodies(World<Float>&, Value, const Names<Float>&, LevelId);

}  // namespace samestep::scene
