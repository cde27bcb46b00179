#include "viewer/src/mark_log.hpp"

#include "scene/src/event_names.hpp"
#include "support/to_float.hpp"

#include <samestep/describe.hpp>

#include <limits>

namespace samestep::viewer {
namespace {

/// A mark is six 32-bit integers and four doubles.
constexpr std::size_t markBytes = 56, mostLaneBytes = 6'000'000;

}  // namespace

template <Number R>
void MarkLog<R>::beginTick(Tick tick, bool wanted) {
    tick_ = tick;
    for (LaneState& lane : lanes_) {
        lane.open = wanted || lane.bytes < mostLaneBytes;
        lane.leftOut.set(tick, !lane.open);
    }
    for (const Target& target : std::exchange(targets_, {}))
        marks_[target.mark].a = things_.find(target.name, target.isBody);
    earlierCommands_ = std::exchange(commands_, {});
}

template <Number R>
void MarkLog<R>::add(Lane lane, const std::string& text, int a, int b, const std::optional<Blow>& blow) {
    if (!isOpen(lane)) return;
    const std::size_t textBytes = texts_.bytes();
    marks_.push_back({tick_, tick_, lane, texts_.numberOf(text), a, b, blow});
    lanes_[static_cast<std::size_t>(lane)].bytes += markBytes + texts_.bytes() - textBytes;
}

template <Number R>
void MarkLog<R>::addEvents() {
    using enum EventType;
    for (const Event<R>& event : world_.events()) {
        if (event.type == ContactStay) continue;
        std::string text(scene::nameOf(event.type));
        if (event.type == Message) text += " \"" + event.text + "\" to \"" + event.target + '"';
        std::optional<Blow> blow;
        if (event.type == ContactEnter || event.type == Damage || event.type == Break)
            blow = Blow{toFloat(event.point), event.impulse.toDouble()};
        const int joint = event.type == JointBreak ? things_.joints.numberOf(event.joint) : -1;
        const int a = things_.numberOf(event.a.body), b = things_.numberOf(event.b.body);
        add(event.type == ContactEnter || event.type == ContactExit ? Lane::Contact : Lane::Event, text,
            joint >= 0 ? joint : a, joint >= 0 ? a : b, blow);
    }
}

template <Number R>
void MarkLog<R>::addChange(const ReplayEntry& change, const ShapeLibrary& shapes) {
    if (!isOpen(Lane::Command)) return;
    if (change.kind != ReplayEntry::Kind::Command) return add(Lane::Command, "a new state", -1, -1);
    if (const auto same = earlierCommands_.find(change.data); same != earlierCommands_.end()) {
        marks_[same->second].lastTick = tick_;
        commands_.insert(earlierCommands_.extract(same));
        return;
    }
    const CommandDescription words = describeCommand(world_, change.data, &shapes);
    std::string text = words.name;
    for (const std::string* part : {&words.target, &words.values}) text += part->empty() ? "" : ' ' + *part;
    if (!words.capability.empty()) text += ", by " + words.capability;
    commands_.emplace(change.data, marks_.size());
    if (!words.body && !words.target.empty()) targets_.push_back({marks_.size(), words.target, words.targetIsBody});
    add(Lane::Command, text, things_.numberOf(words.body), -1);
}

template <Number R>
void MarkLog<R>::addInputs(std::span<const Input> inputs) {
    if (!isOpen(Lane::Input)) return;
    const std::vector<BodyId> steered = playerBodies(world_);
    inputs_.resize(std::max({inputs_.size(), inputs.size(), steered.size()}));
    for (std::size_t player = 0; player < inputs_.size(); ++player) {
        const std::pair now(
            player < inputs.size() ? inputs[player] : Input{},
            player < steered.size() && world_.contains(steered[player]) ? things_.numberOf(steered[player]) : -1);
        if (std::exchange(inputs_[player], now) == now) continue;
        std::string digits;
        for (const std::uint8_t byte : now.first) digits += scene::hex(byte).substr(14);
        add(Lane::Input, digits, now.second, static_cast<int>(player));
    }
}

template <Number R>
void MarkLog<R>::write(JsonWriter& json, BinaryStore& store) {
    constexpr double nothing = std::numeric_limits<double>::quiet_NaN();
    for (const Target& target : targets_) marks_[target.mark].a = things_.find(target.name, target.isBody);
    Bytes data;
    for (const Mark& mark : marks_) {
        for (const int each :
             {mark.tick, mark.lastTick, static_cast<int>(mark.lane), static_cast<int>(mark.text), mark.a, mark.b})
            ByteWriter(data).integer(each);
        for (int axis = 0; axis < 3; ++axis) writeDouble(data, mark.blow ? mark.blow->point[axis].toDouble() : nothing);
        writeDouble(data, mark.blow ? mark.blow->impulse : nothing);
    }
    store.add(json.key("marks"), data);
    texts_.write(json.key("markTexts"));
    json.key("marksLeftOut").beginList();
    for (const LaneState& lane : lanes_) lane.leftOut.write(json);
    json.endList();
}

template class MarkLog<Fixed>;
template class MarkLog<Float>;

}  // namespace samestep::viewer
