#include "viewer/src/recorded_frames.hpp"

#include "replay/src/lenient_playback.hpp"
#include "viewer/src/contact_log.hpp"
#include "viewer/src/drawn_objects.hpp"
#include "viewer/src/fact_log.hpp"
#include "viewer/src/particle_log.hpp"
#include "viewer/src/pose_log.hpp"

namespace samestep::viewer {
namespace {

// These keep a page of one run under about 80 MB, which a browser opens in a few seconds.
constexpr double mostPoses = 2'500'000, mostFacts = 100'000, mostContacts = 200'000, mostParticles = 1'000'000,
                 mostGameFields = 400'000;
/// A second run must be able to keep the ticks that the first did, even if more happens in it.
constexpr double partnerAllowance = 2;
/// The ticks on either side of a focus for which all values, and all marks, are kept.
constexpr Tick detailReach = 2, markReach = 60;

template <Number R>
class FrameRecorder {
public:
    FrameRecorder(const Replay& replay, World<R>& world, const FrameOptions& options)
        : replay_(replay), options_(options), world_(world), playback_(replay, world, options.ticks.first) {}

    RecordedFrames run() {
        for (;;) {
            capture();
            if (options_.progress) options_.progress(playback_.tick());
            const Tick tick = playback_.tick();
            playback_.applyChanges([&](const ReplayEntry& change) { marks_.addChange(change, replay_.shapes()); });
            keepGameState();
            if (tick == options_.ticks.last || !playback_.step()) return finish();
            marks_.addInputs(playback_.inputs());
        }
    }

private:
    struct BodyMotion {
        Vec3<R> center;
        Quat<R> rotation;
        Vec3<R> velocity, angularVelocity;
        bool asleep;

        bool operator==(const BodyMotion&) const = default;
    };

    bool isNearFocus(Tick reach) const {
        return std::ranges::any_of(options_.focus,
                                   [&](Tick focus) { return std::abs(focus - playback_.tick()) <= reach; });
    }

    void capture() {
        const Tick tick = playback_.tick();
        ByteWriter(hashes_).integer(playback_.hash());
        if (replay_.info().hasGameState) ByteWriter(gameHashes_).integer(playback_.gameHash());
        unknown_.set(tick, !playback_.isExact());
        if (!playback_.isExact() && !result_.firstUnknown) result_.firstUnknown = tick;

        const WorldChanges& changes = changes_.update(world_);
        things_.update(tick, changes);
        objects_.update(tick, changes);
        contacts_.update(changes);
        noteChanges(changes);
        keepMarks();
        keepDetails();
        wasExact_ = playback_.isExact();
    }

    void noteChanges(const WorldChanges& changes) {
        motions_.resize(things_.size());
        const auto noteIfMoved = [&](BodyId body) {
            const BodyMotion now{world_.centerOfMass(body), world_.rotation(body), world_.velocity(body),
                                 world_.angularVelocity(body), world_.isAsleep(body)};
            if (std::exchange(motions_[static_cast<std::size_t>(things_.numberOf(body))], now) == now) return;
            poses_.noteMoved(body, playback_.tick());
            facts_.noteChanged(body);
        };
        for (const BodyId body : changes.moved)
            if (body) noteIfMoved(body);
        for (const BodyId body : changes.edited)
            if (body) noteIfMoved(body), facts_.noteChanged(body);
        // Damage moves nothing. Only its event tells of it, and a stored state has no events.
        for (const Event<R>& event : world_.events())
            if (event.type == EventType::Damage) facts_.noteChanged(event.a.body);
        if (playback_.isExact() && !playback_.wasReproduced())
            for (const auto& entry : things_.bodies.living()) facts_.noteChanged(entry.id);
    }

    void keepMarks() {
        const Tick tick = playback_.tick();
        marks_.beginTick(tick, isNearFocus(markReach));
        const bool reproduced = playback_.wasReproduced();
        eventsUnknown_.set(tick, !reproduced && tick > replay_.info().firstTick);
        if (reproduced) marks_.addEvents();
        // To see a contact begin takes the tick before it.
        const bool follows = playback_.isExact() && (marks_.isOpen(Lane::Contact) || isNearFocus(markReach + 1));
        if (follows) contacts_.followPairs(reproduced && followed_ ? &marks_ : nullptr);
        followed_ = follows;
    }

    void keepDetails() {
        const Tick tick = playback_.tick();
        for (Budget* budget : {&poseBudget_, &factBudget_, &contactBudget_, &particleBudget_, &gameBudget_})
            budget->accrue();
        const bool exact = playback_.isExact();
        const bool wanted = tick == options_.ticks.first || tick == options_.ticks.last || isNearFocus(detailReach) ||
                            (exact && !wasExact_);
        const bool partnerLacksIt = options_.partner != nullptr && options_.partner->thinnedOut.contains(tick);

        const bool keepsFacts = exact && (wanted || (!partnerLacksIt && factBudget_.covers(facts_.cost())));
        if (keepsFacts) factBudget_.spend(facts_.keep(tick));
        withFacts_.set(tick, keepsFacts);
        result_.thinnedOut.set(tick, exact && !keepsFacts);

        // What another version's solver stored may not mean the same to this one.
        const bool keepsContacts = keepsFacts && replay_.info().simulationVersion == simulationVersion &&
                                   (wanted || contactBudget_.covers(contacts_.cost()));
        if (keepsContacts) contactBudget_.spend(contacts_.keep(tick, store_));
        withContacts_.set(tick, keepsContacts);

        if (wanted || keepsFacts || poseBudget_.covers(poses_.cost())) {
            poseBudget_.spend(poses_.cost());
            poses_.keep(tick);
        }
        if (wanted || particles_.isOutdated() || particleBudget_.covers(world_.particleCount())) {
            particleBudget_.spend(world_.particleCount());
            particles_.keep(tick, store_);
        }
    }

    void keepGameState() {
        const Tick tick = playback_.tick();
        if (playback_.gameState().empty()) return;
        if (!gameBudget_.covers(gameFields_) && !isNearFocus(0) && tick != options_.ticks.last) return;
        gameFields_ = facts_.keepGameState(options_.ticks.first, tick, playback_.gameState());
        gameBudget_.spend(gameFields_);
    }

    RecordedFrames finish() {
        const ReplayInfo& info = replay_.info();
        JsonWriter json;
        json.beginObject().field("title", options_.title).field("math", std::same_as<R, Fixed> ? "fixed" : "float");
        json.field("tickRate", info.tickRate)
            .field("firstTick", options_.ticks.first)
            .field("lastTick", playback_.tick());
        store_.add(json.key("hashes"), hashes_);
        store_.add(json.key("gameHashes"), gameHashes_);
        unknown_.write(json.key("unknown"));
        eventsUnknown_.write(json.key("eventsUnknown"));
        withFacts_.write(json.key("withFacts"));
        withContacts_.write(json.key("withContacts"));
        things_.write(json);
        objects_.write(json);
        poses_.write(json, store_);
        facts_.write(json, store_);
        marks_.write(json, store_);
        contacts_.write(json);
        particles_.write(json);
        result_.json = json.endObject().text();
        result_.bytes = std::move(store_.bytes);
        return std::move(result_);
    }

    Budget budgetOf(double items) const { return {items, options_.ticks.last - options_.ticks.first}; }

    const Replay& replay_;
    const FrameOptions& options_;
    World<R>& world_;
    replay::LenientPlayback<R> playback_;
    ChangeTracker<R> changes_;

    Things<R> things_{world_};
    DrawnObjects<R> objects_{world_, things_};
    PoseLog<R> poses_{world_, things_};
    FactLog<R> facts_{world_, things_};
    MarkLog<R> marks_{world_, things_};
    ContactLog<R> contacts_{world_, things_};
    ParticleLog<R> particles_{world_, things_};

    Budget poseBudget_ = budgetOf(mostPoses), contactBudget_ = budgetOf(mostContacts);
    Budget factBudget_ = budgetOf(options_.partner != nullptr ? partnerAllowance * mostFacts : mostFacts);
    Budget particleBudget_ = budgetOf(mostParticles), gameBudget_ = budgetOf(mostGameFields);

    /// By thing.
    std::vector<std::optional<BodyMotion>> motions_;
    bool wasExact_ = false, followed_ = false;
    std::size_t gameFields_ = 0;
    TickSet unknown_, eventsUnknown_, withFacts_, withContacts_;
    Bytes hashes_, gameHashes_;
    BinaryStore store_;
    RecordedFrames result_;
};

}  // namespace

RecordedFrames recordFrames(const Replay& replay, const FrameOptions& options) {
    return replay::onPath(replay.info().path, [&]<Number R>(R) {
        World<R> world;
        world.setRunOptions(options.runOptions);
        return FrameRecorder<R>(replay, world, options).run();
    });
}

}  // namespace samestep::viewer
