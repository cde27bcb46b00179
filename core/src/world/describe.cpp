#include <samestep/describe.hpp>

#include "core/src/codec/codec.hpp"
#include "core/src/world/host.hpp"

#include <tuple>

namespace samestep {
namespace {

template <class T>
concept IntegerOrEnum = std::integral<T> || std::is_enum_v<T>;

/// Writes the arguments of commands as text.
template <Number R>
class ArgumentWriter {
public:
    explicit ArgumentWriter(const World<R>& world) : world_(world) {}

    template <class Tag>
    std::string label(Handle<Tag> handle) const {
        try {
            if (std::string name = nameOf(handle); !name.empty()) return name;
        } catch (const Error&) {
            // The world does not have it.
        }
        return '#' + std::to_string(handle.index);
    }

    std::string text(const std::string& value) const { return '"' + value + '"'; }
    std::string text(bool value) const { return value ? "true" : "false"; }
    std::string text(R value) const { return toString(value); }
    std::string text(const Vec3<R>& v) const { return '(' + joined({text(v.x), text(v.y), text(v.z)}) + ')'; }
    std::string text(const Quat<R>& q) const {
        return '(' + joined({text(q.x), text(q.y), text(q.z), text(q.w)}) + ')';
    }
    std::string text(Motion motion) const { return oneOf(motion, {"dynamic", "kinematic", "static"}); }
    std::string text(MotorMode mode) const { return oneOf(mode, {"off", "velocity", "position"}); }
    std::string text(JointType type) const {
        return oneOf(type, {"fixed", "point", "distance", "hinge", "slider", "cone", "spring", "sixDof"});
    }
    template <IntegerOrEnum T>
    std::string text(T value) const {
        return std::to_string(static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(value));
    }
    template <class Tag>
    std::string text(const Handle<Tag>& handle) const {
        return handle ? label(handle) : "none";
    }
    std::string text(const Scope& scope) const {
        switch (scope.kind) {
            case Scope::Kind::Body: return "for " + label(BodyId{scope.index, scope.generation});
            case Scope::Kind::Zone: return "in zone " + label(ZoneId{scope.index, scope.generation});
            case Scope::Kind::Level: return "in level " + label(LevelId{scope.index, scope.generation});
            default: return "";
        }
    }
    template <class T>
    std::string text(const std::optional<T>& value) const {
        return value ? text(*value) : "";
    }
    template <class T>
    std::string text(const std::vector<T>& items) const {
        return listText(items);
    }
    template <class T, std::size_t Size>
    std::string text(const std::array<T, Size>& items) const {
        return listText(items);
    }
    std::string text(const CookedShape<R>& shape) const {
        return "{vertices: " + text(shape.vertices().size()) + ", key: " + text(shape.key()) + '}';
    }
    std::string text(const Shape<R>& shape) const {
        return oneOf(shape.index(), {"sphere", "box", "capsule", "cylinder", "plane", "cooked"}) + ' ' +
               std::visit([this](const auto& kind) { return this->text(kind); }, shape);
    }
    template <core::Listed T>
    std::string text(const T& value) const {
        std::vector<std::string> given = memberTexts(value);
        const std::vector<std::string> defaults = memberTexts(T{});
        for (std::size_t i = 0; i < given.size(); ++i)
            if (given[i] == defaults[i]) given[i].clear();
        return '{' + joined(given) + '}';
    }

    /// Passes over the empty ones.
    static std::string joined(const std::vector<std::string>& parts) {
        std::string all;
        for (const std::string& part : parts) all += (all.empty() || part.empty() ? "" : ", ") + part;
        return all;
    }

private:
    /// A visitor for `members`, which makes "mass: 5" of each.
    struct MemberWriter {
        const ArgumentWriter& writer;
        std::vector<std::string>& texts;

        void operator()(const auto&... each) const { (texts.push_back(writer.text(each)), ...); }

        /// `names` is such as "b.name, b.mass".
        auto named(std::string_view names) const {
            return [this, names](const auto&... each) mutable {
                [[maybe_unused]] const auto takeName = [&names] {
                    names.remove_prefix(names.find('.') + 1);
                    return std::string(names.substr(0, names.find(',')));
                };
                (texts.push_back(takeName() + ": " + writer.text(each)), ...);
            };
        }
    };

    template <class T>
    std::vector<std::string> memberTexts(T value) const {
        std::vector<std::string> texts;
        core::members(value, MemberWriter{*this, texts});
        return texts;
    }

    template <class List>
    std::string listText(const List& items) const {
        constexpr std::size_t mostItems = 8;
        std::vector<std::string> parts;
        for (std::size_t i = 0; i < std::min(items.size(), mostItems); ++i)
            parts.push_back(text(static_cast<const typename List::value_type&>(items[i])));
        if (items.size() > mostItems) parts.push_back("and " + text(items.size() - mostItems) + " more");
        return '[' + joined(parts) + ']';
    }

    template <class T>
    static std::string oneOf(T choice, std::initializer_list<const char*> names) {
        const auto index = static_cast<std::size_t>(choice);
        return index < names.size() ? names.begin()[index] : std::to_string(index);
    }

    std::string nameOf(BodyId body) const { return world_.name(body); }
    std::string nameOf(JointId joint) const { return world_.jointName(joint); }
    std::string nameOf(SoftId soft) const { return world_.softState(soft).name; }
    std::string nameOf(SpringId spring) const { return world_.springDefinition(spring).name; }
    std::string nameOf(ZoneId zone) const { return world_.zoneDefinition(zone).name; }
    std::string nameOf(VehicleId vehicle) const { return world_.vehicleDefinition(vehicle).name; }
    std::string nameOf(auto /*other*/) const { return {}; }

    const World<R>& world_;
};

/// The first argument is the target if it is a handle, and names the target if it is a definition.
template <Number R, class First, class... Rest>
void describeArguments(const World<R>& world, CommandDescription& out, const First& first, const Rest&... rest) {
    using Writer = ArgumentWriter<R>;
    const Writer writer(world);
    out.targetIsBody =
        std::same_as<First, BodyId> || std::same_as<First, BodyDef<R>> || std::same_as<First, CharacterDef<R>>;
    if constexpr (std::same_as<First, BodyId>) out.body = world.contains(first) ? first : BodyId{};
    if constexpr (requires { first.name; }) out.target = first.name;
    if constexpr (requires { writer.label(first); }) {
        out.target = writer.label(first);
        out.values = Writer::joined({writer.text(rest)...});
    } else {
        out.values = Writer::joined({writer.text(first), writer.text(rest)...});
    }
}

template <Number R, class Result, class Part, class... Parameters>
void decodeAndDescribe(const World<R>& world, core::Decoder<R>& decoder, CommandDescription& out,
                       Result (* /*signature*/)(Part&, Parameters...)) {
    std::tuple<typename core::Held<std::remove_cvref_t<Parameters>>::Type...> held{};
    std::apply(
        [&](auto&... arguments) {
            decoder.readAll(arguments...);
            if constexpr (sizeof...(arguments) > 0) describeArguments(world, out, arguments...);
        },
        held);
}

template <Number R>
AxisLimit<R> axisLimitOf(const solver::JointRow<R>& row) {
    using enum solver::Measure;
    const bool along = row.measure == Travel || row.measure == Twist;
    const bool across = row.measure == Radius || row.measure == Swing;
    const auto has = [&](int axis) { return along ? axis == row.axis : !across || axis != row.axis; };
    return {isAngular(row.measure), {has(0), has(1), has(2)}, {along ? row.lower : max(row.lower, 0), row.upper}, {}};
}

}  // namespace

template <Number R>
CommandDescription describeCommand(const World<R>& world, ByteSpan command, const ShapeLibrary* shapes) {
    const StrictFloatScope strict;
    CommandDescription description;
    try {
        ByteReader reader(command);
        description.name = reader.text();
        if (description.name == core::duringCommand) {
            description.capability = reader.text();
            description.name = reader.text();
        }
        core::ShapeRegistry<R> registry;
        core::Decoder<R> decoder(reader, registry, shapes);
        core::allCommands<R>.any([&]<auto Function>(const core::Command<Function>& entry) {
            if (entry.name == description.name) decodeAndDescribe(world, decoder, description, decltype(Function){});
            return entry.name == description.name;
        });
    } catch (const Error&) {
        // It is damaged, or of a later version.
    }
    return description;
}

template <Number R>
std::vector<AxisLimit<R>> limitsOf(const World<R>& world, JointId joint) {
    using enum solver::Behaviour;
    const StrictFloatScope strict;
    world.containsJoint(joint);  // Throws during a step.
    const auto& joints = core::Inside::of(world).template get<core::Joints<R>>();
    std::vector<AxisLimit<R>> found;
    for (std::uint32_t at = joints.records[checkJoint(joints, joint)].spec.firstRow; at != core::none;) {
        const solver::JointRow<R>& row = joints.rows[at];
        if (row.behaviour == Limit || row.behaviour == SoftLimit || row.behaviour == Lock)
            found.push_back(axisLimitOf(row));
        at = row.next;
    }
    return found;
}

template <Number R>
std::vector<BodyId> playerBodies(const World<R>& world) {
    std::vector<BodyId> bodies(world.playerCount());
    const auto& players = core::Inside::of(world).sim.state.players;
    for (std::uint32_t seat = 0; seat < bodies.size(); ++seat)
        bodies[seat] = {players[seat].body, players[seat].generation};
    return bodies;
}

#define SAMESTEP_INSTANTIATE(R)                                                                  \
    template CommandDescription describeCommand(const World<R>&, ByteSpan, const ShapeLibrary*); \
    template std::vector<AxisLimit<R>> limitsOf(const World<R>&, JointId);                       \
    template std::vector<BodyId> playerBodies(const World<R>&);
SAMESTEP_INSTANTIATE(Fixed)
SAMESTEP_INSTANTIATE(Float)

}  // namespace samestep
