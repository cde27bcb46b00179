#include "viewer/src/recorded_frames.hpp"

#include "scene/src/event_names.hpp"
#include "support/bytes.hpp"
#include "support/to_float.hpp"
#include "viewer/src/drawn_objects.hpp"

#include <cmath>
#include <cstring>

namespace samestep::viewer {
namespace {

/// Spreads a number of items evenly over the ticks. A tick's items are skipped if they exceed what has accrued.
class Budget {
public:
    Budget(double items, Tick ticks) : perTick_(items / (ticks + 1.0)), credit_(items / 20) {}

    bool affords(std::size_t items, bool regardless) {
        credit_ += perTick_;
        if (regardless) return true;
        const bool fits = credit_ >= static_cast<double>(items);
        if (fits) credit_ -= static_cast<double>(items);
        return fits;
    }

private:
    double perTick_, credit_;
};

/// The bodies that have moved since they were last kept.
class MovedBodies {
public:
    void add(BodyId body, std::size_t number) {
        listed_.resize(std::max(listed_.size(), number + 1));
        if (!listed_[number]) bodies_.push_back({body, number});
        listed_[number] = true;
    }
    std::size_t size() const { return bodies_.size(); }
    std::vector<std::pair<BodyId, std::size_t>> take() {
        for (const auto& body : bodies_) listed_[body.second] = false;
        return std::exchange(bodies_, {});
    }

private:
    std::vector<std::pair<BodyId, std::size_t>> bodies_;
    std::vector<bool> listed_;
};

/// One body's poses. A sample starts with twice the ticks since the last one, plus 1 if asleep. Then come position and
/// rotation, as residuals from a linear extrapolation of the last two samples. Most residuals fit one byte.
class PoseTrack {
public:
    using Numbers = std::array<std::int64_t, 7>;

    /// `lastKept` is the last tick at which it would have been kept, had it moved.
    void add(Tick tick, Tick lastKept, const Numbers& numbers, bool asleep) {
        if (samples > 0 && tick_ < lastKept) append(lastKept, last_, asleep_);
        append(tick, numbers, asleep);
    }

    Bytes bytes;
    std::uint32_t samples = 0;

private:
    void append(Tick tick, Numbers numbers, bool asleep) {
        ByteWriter out(bytes);
        out.varint(2 * static_cast<std::uint64_t>(tick - std::exchange(tick_, tick)) + ((asleep_ = asleep) ? 1 : 0));
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const std::int64_t step = numbers[i] - last_[i], residual = step - step_[i];
            out.varint(static_cast<std::uint64_t>(residual < 0 ? -2 * residual - 1 : 2 * residual));
            step_[i] = samples == 0 ? 0 : step;
        }
        last_ = numbers;
        ++samples;
    }

    Numbers last_{}, step_{};
    Tick tick_ = 0;
    bool asleep_ = false;
};

void writeSingles(Bytes& out, const Vec3<Float>& v) {
    for (int axis = 0; axis < 3; ++axis)
        ByteWriter(out).integer(std::bit_cast<std::uint32_t>(static_cast<float>(v[axis].toDouble())));
}

}  // namespace

template <Number R>
class FrameRecorder<R>::Impl final : public Observer {
public:
    // These keep a page under about 80 MB, which a browser opens in a few seconds.
    Impl(World<R>& world, Tick ticks)
        : world_(world),

          objects_(world),
          poseBudget_(3'000'000, ticks),
          exactBudget_(120'000, ticks),
          contactBudget_(200'000, ticks),
          particleBudget_(1'000'000, ticks) {
        for (JsonWriter* list : {&marks_, &contacts_, &soft_, &exactTicks_}) list->beginList();
        world_.attach(*this);
    }
    ~Impl() override { world_.detach(*this); }

    void capture(Tick tick, bool whole) {
        if (hashes_.empty()) firstTick_ = tick;
        ByteWriter(hashes_).integer(world_.hash());
        const WorldChanges& changes = changes_.update(world_);
        objects_.update(tick_ = tick, changes);
        for (const BodyId body : changes.moved)
            if (body) noteIfMoved(body);
        world_.contactPoints(contactPoints_);
        std::erase_if(contactPoints_, [](const ContactPoint<R>& point) { return point.asleep; });
        if (poseBudget_.affords(posesDue_.size(), whole)) keepPoses();
        if (exactBudget_.affords(exactDue_.size(), whole)) keepExactStates();
        if (contactBudget_.affords(contactPoints_.size(), whole)) keepContacts();
        if (particleBudget_.affords(world_.particleCount(), whole)) keepSoftBodies();
        for (const Event<R>& event : world_.events()) {
            if (event.type == EventType::ContactStay) continue;
            mark("event", std::string(scene::nameOf(event.type)) + (event.text.empty() ? "" : ' ' + event.text),
                 objects_.numberOf(event.a.body), objects_.numberOf(event.b.body));
        }
    }

    RecordedFrames finish(const std::string& title) {
        JsonWriter json;
        json.beginObject().field("title", title).field("math", std::same_as<R, Fixed> ? "fixed" : "float");
        json.field("tickRate", world_.settings().tickRate).field("firstTick", firstTick_).field("lastTick", tick_);
        objects_.write(json);
        store(json.key("hashes"), hashes_);
        tracks_.resize(objects_.size());
        json.key("tracks").beginList();
        for (const Track& track : tracks_) {
            store(json.beginObject().field("samples", track.poses.samples).key("poses"), track.poses.bytes);
            store(json.key("exact"), track.exact);
            json.endObject();
        }
        json.endList()
            .key("exactTicks")
            .literal(exactTicks_.endList().text())
            .key("marks")
            .literal(marks_.endList().text());
        json.key("contacts").literal(contacts_.endList().text()).key("soft").literal(soft_.endList().text());
        return {json.field("marksLeftOut", marksLeftOut_).endObject().text(), std::move(bytes_)};
    }

private:
    struct BodyMotion {
        Vec3<R> center;
        Quat<R> rotation;
        Vec3<R> velocity, angularVelocity;
        bool asleep;

        bool operator==(const BodyMotion&) const = default;
    };
    struct Track {
        PoseTrack poses;
        Bytes exact;
        std::optional<BodyMotion> last;
    };

    ShapeLibrary& shapes() override { return shapes_; }
    void commandApplied(ByteSpan command) override {
        std::string name = nameOfCommand(command);
        // A force that a game applies in every tick would bury the other marks.
        const auto [last, isNew] = lastCommands_.try_emplace(name, tick_);
        if (isNew || std::exchange(last->second, tick_) < tick_ - 1) mark("command", name);
    }
    void stepped(std::span<const Input> inputs) override {
        inputs_.resize(std::max(inputs_.size(), inputs.size()));
        for (std::size_t player = 0; player < inputs.size(); ++player) {
            if (std::exchange(inputs_[player], inputs[player]) == inputs[player]) continue;
            std::string digits;
            for (const std::uint8_t byte : inputs[player]) digits += scene::hex(byte).substr(14);
            mark("input", digits, static_cast<int>(player));
        }
    }
    void restored() override {}
    void replaced() override {}
    void confirmed(Tick /*tick*/) override {}

    void mark(const char* lane, const std::string& text, int a = -1, int b = -1) {
        constexpr std::size_t mostBytes = 6'000'000;
        if (hashes_.empty()) return;
        if (marks_.text().size() > mostBytes) return static_cast<void>(++marksLeftOut_);
        marks_.beginList().value(tick_).value(lane).value(text).value(a).value(b).endList();
    }

    void store(JsonWriter& json, ByteSpan data) {
        json.beginList().value(bytes_.size()).value(data.size()).endList();
        ByteWriter(bytes_).raw(data);
    }

    void noteIfMoved(BodyId body) {
        const auto number = static_cast<std::size_t>(objects_.numberOf(body));
        tracks_.resize(objects_.size());
        const BodyMotion now{world_.centerOfMass(body), world_.rotation(body), world_.velocity(body),
                             world_.angularVelocity(body), world_.isAsleep(body)};
        const auto last = std::exchange(tracks_[number].last, now);
        if (last == now) return;
        // However short its life, a body has a pose.
        last ? posesDue_.add(body, number) : keepPose(body, number);
        exactDue_.add(body, number);
    }

    void keepPose(BodyId body, std::size_t number) {
        const auto steps = [](Float value, double perUnit) {
            return static_cast<std::int64_t>(std::floor(value.toDouble() * perUnit + 0.5));
        };
        const auto [p, q] = toFloat(Transform<R>{world_.position(body), world_.rotation(body)});
        constexpr double perMetre = 2048, perOne = 4096;
        tracks_[number].poses.add(tick_, posesKept_,
                                  {steps(p.x, perMetre), steps(p.y, perMetre), steps(p.z, perMetre), steps(q.x, perOne),
                                   steps(q.y, perOne), steps(q.z, perOne), steps(q.w, perOne)},
                                  world_.isAsleep(body));
    }
    void keepPoses() {
        for (const auto& [body, number] : posesDue_.take())
            if (world_.contains(body)) keepPose(body, number);
        posesKept_ = tick_;
    }

    /// The tick, and the bits of the thirteen numbers of a trace.
    void keepExactStates() {
        exactTicks_.value(tick_);
        for (const auto& [body, number] : exactDue_.take()) {
            if (!world_.contains(body)) continue;
            ByteWriter out(tracks_[number].exact);
            out.integer(tick_);
            const auto write = [&](const Vec3<R>& v) {
                out.integer(v.x.raw()), out.integer(v.y.raw()), out.integer(v.z.raw());
            };
            write(world_.position(body));
            write(world_.rotation(body).vector());
            out.integer(world_.rotation(body).w.raw());
            write(world_.velocity(body));
            write(world_.angularVelocity(body));
        }
    }

    /// Each point is stored as a body, the offset from that body's origin, and the normal.
    void keepContacts() {
        Bytes points;
        for (const ContactPoint<R>& each : contactPoints_) {
            ByteWriter(points).integer(objects_.numberOf(each.a.body));
            writeSingles(points, toFloat(each.point) - toFloat(world_.position(each.a.body)));
            writeSingles(points, -toFloat(each.normal));
        }
        if (std::exchange(hadContacts_, !points.empty()) || hadContacts_) {
            store(contacts_.beginObject().field("tick", tick_).key("data"), points);
            contacts_.endObject();
        }
    }

    void keepSoftBodies() {
        const std::vector<SoftId> all = world_.softBodies();
        if (!std::exchange(hadSoft_, !all.empty()) && all.empty()) return;
        soft_.beginObject().field("tick", tick_).key("bodies").beginList();
        std::vector<Vec3<R>> positions;
        for (const SoftId soft : all) {
            const SoftState<R> state = world_.softState(soft);
            world_.softPositions(soft, positions);
            if (positions.empty()) continue;
            Bytes data;
            for (const Vec3<R>& position : positions) writeSingles(data, toFloat(position - positions[0]));
            soft_.beginObject()
                .field("id", soft.index)
                .field("kind", static_cast<int>(state.kind))
                .field("radius", state.radius);
            store(soft_.field("origin", positions[0]).key("data"), data);
            soft_.key("indices").literal(indicesOf(soft, state)).endObject();
        }
        soft_.endList().endObject();
    }

    /// A rope's links or a cloth's triangles, which are stored again only after a tear.
    const std::string& indicesOf(SoftId soft, const SoftState<R>& state) {
        std::string& place = indices_[{soft.index, state.tears}];
        if (!place.empty()) return place;
        Bytes data;
        const auto write = [&](const auto& lists) {
            for (const auto& list : lists)
                for (const std::uint32_t index : list) ByteWriter(data).integer(static_cast<std::uint16_t>(index));
        };
        state.kind == SoftKind::Cloth ? write(world_.softTriangles(soft)) : write(world_.softLinks(soft));
        JsonWriter json;
        store(json, data);
        return place = json.text();
    }

    World<R>& world_;

    DrawnObjects<R> objects_;
    Budget poseBudget_, exactBudget_, contactBudget_, particleBudget_;
    ChangeTracker<R> changes_;
    std::vector<ContactPoint<R>> contactPoints_;
    std::vector<Track> tracks_;
    MovedBodies posesDue_, exactDue_;
    Tick firstTick_ = 0, tick_ = 0, posesKept_ = 0;
    JsonWriter marks_, contacts_, soft_, exactTicks_;
    std::size_t marksLeftOut_ = 0;
    bool hadContacts_ = false, hadSoft_ = false;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::string> indices_;
    std::map<std::string, Tick> lastCommands_;
    std::vector<Input> inputs_;
    Bytes hashes_, bytes_;
    ShapeLibrary shapes_;
};

template <Number R>
FrameRecorder<R>::FrameRecorder(World<R>& world, Tick ticks) : impl_(std::make_unique<Impl>(world, ticks)) {}
template <Number R>
FrameRecorder<R>::~FrameRecorder() = default;

template <Number R>
void FrameRecorder<R>::capture(Tick tick, bool whole) {
    impl_->capture(tick, whole);
}
template <Number R>
RecordedFrames FrameRecorder<R>::finish(const std::string& title) {
    return impl_->finish(title);
}

template class FrameRecorder<Fixed>;
template class FrameRecorder<Float>;

}  // namespace samestep::viewer
