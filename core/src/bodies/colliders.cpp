#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/checks.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"

#include <utility>

namespace samestep::core {
namespace {

/// `Record` is a collider or an entry of its palette.
template <Number R, class Record>
void writeMaterial(Record& record, const Material<R>& material) {
    validate(material);
    record.friction = material.friction;
    record.staticFriction = material.staticFriction.value_or(material.friction);
    record.restitution = material.restitution;
    record.rollingResistance = material.rollingResistance;
    record.density = material.density;
    record.strength = material.strength.value_or(-1);
    record.frictionCombine = material.frictionCombine;
    record.restitutionCombine = material.restitutionCombine;
    record.materialKey = materialKeyOf(material.name);
}

template <Number R, class Record>
Material<R> readMaterial(const TextPool& texts, const Record& record) {
    Material<R> material{texts.read(record.materialName),
                         record.friction,
                         {},
                         record.restitution,
                         record.rollingResistance,
                         record.density,
                         record.frictionCombine,
                         record.restitutionCombine};
    if (record.staticFriction != record.friction) material.staticFriction = record.staticFriction;
    if (record.strength >= 0) material.strength = record.strength;
    return material;
}

}  // namespace

template <Number R>
void putShape(ColliderRecord<R>& record, const Shape<R>& shape, ShapeRegistry<R>& shapes) {
    const solver::Geometry<R> geometry = solver::toGeometry(shape);
    record.kind = geometry.kind;
    record.extent = isCooked(geometry.kind) ? Vec3<R>{} : geometry.extent;
    record.shapeKey = isCooked(geometry.kind) ? shapes.add(std::get<CookedShape<R>>(shape)) : 0;
}

std::uint64_t materialKeyOf(std::string_view name) {
    return name.empty() ? 0 : hashBytes(name.data(), name.size()) | 1;
}

template <Number R>
void putMaterial(ColliderRecord<R>& record, const Material<R>& material) {
    writeMaterial(record, material);
}

template <Number R>
ColliderRecord<R> planCollider(const Collider<R>& collider) {
    if (collider.trigger && collider.queryOnly) refuse("queryOnly", "a trigger cannot be for queries only");
    ColliderRecord<R> record{.trigger = collider.trigger ? std::uint8_t{1} : std::uint8_t{0},
                             .flags = collider.queryOnly ? std::uint32_t{ColliderRecord<R>::QueryOnly} : 0};
    record.setFilter(collider.filter);
    record.rotation = checkRotation("rotation", collider.rotation);
    checkComponents("oneWay", collider.oneWay, 1000, "");
    record.oneWay = normalized(collider.oneWay);
    within([] { return "material"; }, [&] { putMaterial(record, collider.material); });
    if (collider.materials.size() > hole) refuse("materials", "there can be 255 at most");
    for (std::size_t i = 0; i < collider.materials.size(); ++i)
        within([&] { return indexed("materials", i); }, [&] { validate(collider.materials[i]); });
    encodeMessages(collider.messages);
    return record;
}

template <Number R>
std::uint32_t storeCollider(State<R>& state, ColliderRecord<R> record, const Collider<R>& collider) {
    record.serial = state.writeGlobals().nextSerial++;
    record.materialName = state.texts.add(collider.material.name);
    record.messages = state.texts.add(encodeMessages(collider.messages));
    for (auto material = collider.materials.rbegin(); material != collider.materials.rend(); ++material) {
        PaletteEntry<R> entry{record.firstMaterial, state.texts.add(material->name)};
        writeMaterial(entry, *material);
        record.firstMaterial = state.palettes.allocate();
        state.palettes.write(record.firstMaterial) = entry;
    }
    const std::uint32_t slot = state.colliders.allocate();
    state.colliders.write(slot) = record;
    return slot;
}

template <Number R>
void releaseCollider(State<R>& state, std::uint32_t slot) {
    const ColliderRecord<R> collider = state.colliders[slot];
    state.texts.remove(collider.materialName);
    state.texts.remove(collider.messages);
    for (std::uint32_t at = collider.firstMaterial; at != none;) {
        state.texts.remove(state.palettes[at].materialName);
        state.palettes.release(std::exchange(at, state.palettes[at].next));
    }
    state.colliders.release(slot);
}

std::string encodeMessages(std::span<const Message> messages) {
    Bytes bytes;
    ByteWriter writer(bytes);
    for (std::size_t i = 0; i < messages.size(); ++i) {
        const Message& message = messages[i];
        within([&] { return indexed("messages", i); },
               [&] {
                   if (message.when > EventType::TriggerExit) refuse("when", "must be a contact or a trigger event");
                   checkName("target", message.target);
                   checkName("text", message.text);
                   checkName("onlyTag", message.onlyTag);
               });
        writer.integer(static_cast<std::uint8_t>(message.when));
        for (const std::string* text : {&message.target, &message.text, &message.onlyTag}) writer.text(*text);
    }
    return {bytes.begin(), bytes.end()};
}

std::vector<Message> decodeMessages(const std::string& text) {
    std::vector<Message> messages;
    ByteReader reader({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    while (reader.remaining() > 0)
        messages.push_back(
            {static_cast<EventType>(reader.integer<std::uint8_t>()), reader.text(), reader.text(), reader.text()});
    return messages;
}

template <Number R>
Collider<R> readCollider(const BodySimulation<R>& sim, std::uint32_t slot) {
    const ColliderRecord<R>& record = sim.state.colliders[slot];
    const TextPool& texts = sim.state.texts;
    std::vector<Material<R>> palette;
    for (std::uint32_t at = record.firstMaterial; at != none; at = sim.state.palettes[at].next)
        palette.push_back(readMaterial<R>(texts, sim.state.palettes[at]));
    const Shape<R> shape = record.shapeKey != 0 ? *sim.caches.shapes.find(record.shapeKey)
                                                : solver::toShape<R>({record.kind, record.extent});
    return {shape,
            record.position,
            record.rotation,
            readMaterial<R>(texts, record),
            {record.layers, record.mask, record.group, (record.flags & ColliderRecord<R>::MeetsNothing) == 0},
            record.trigger != 0,
            record.oneWay,
            decodeMessages(texts.read(record.messages)),
            (record.flags & ColliderRecord<R>::QueryOnly) != 0,
            std::move(palette)};
}

template <Number R>
void warnOfHulls(const BodySimulation<R>& sim, std::uint32_t body) {
    if (!sim.warn) return;
    sim.state.forEachCollider(body, [&](std::uint32_t slot) {
        if (sim.caches.colliders[slot].geometry.kind == sim.state.colliders[slot].kind) return;
        const std::string name = sim.state.texts.read(sim.state.bodies[body].name);
        sim.warn((name.empty() ? "a body" : "body '" + name + "'") +
                 " is dynamic, so its triangles collide as their convex hull");
    });
}

#define SAMESTEP_INSTANTIATE(R)                                                             \
    template void putShape(ColliderRecord<R>&, const Shape<R>&, ShapeRegistry<R>&);         \
    template void putMaterial(ColliderRecord<R>&, const Material<R>&);                      \
    template ColliderRecord<R> planCollider(const Collider<R>&);                            \
    template std::uint32_t storeCollider(State<R>&, ColliderRecord<R>, const Collider<R>&); \
    template void releaseCollider(State<R>&, std::uint32_t);                                \
    template Collider<R> readCollider(const BodySimulation<R>&, std::uint32_t);             \
    template void warnOfHulls(const BodySimulation<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
