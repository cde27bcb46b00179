#include "core/src/bodies/colliders.hpp"
#include "core/src/bodies/checks.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"

namespace samestep::core {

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
    const Shape<R> shape = record.shapeKey != 0 ? *sim.caches.shapes.find(record.shapeKey)
                                                : solver::toShape<R>({record.kind, record.extent});
    return {shape,
            record.position,
            record.rotation,
            std::move(material),
            {record.layers, record.mask, record.group},
            record.trigger != 0,
            record.oneWay,
            decodeMessages(texts.read(record.messages))};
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

#define SAMESTEP_INSTANTIATE(R)                                                     \
    template void putShape(ColliderRecord<R>&, const Shape<R>&, ShapeRegistry<R>&); \
    template void putMaterial(ColliderRecord<R>&, const Material<R>&);              \
    template Collider<R> readCollider(const BodySimulation<R>&, std::uint32_t);     \
    template void warnOfHulls(const BodySimulation<R>&, std::uint32_t);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep::core
