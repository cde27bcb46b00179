// Several machines that play a tiny game over a simulated network.
#pragma once

#include "tests/replay/yard.hpp"

#include <samestep/match.hpp>

#include <list>
#include <set>

namespace samestep::test {

using namespace std::chrono_literals;

/// Every player pushes one of two balls, and every byte of input reaches the game's state.
template <Number R>
struct Pit {
    World<R> world;
    std::array<BodyId, 2> balls;
    std::uint64_t tally = 0;
    /// What each tick was last played with.
    std::map<Tick, std::vector<Input>> played;
    /// Runs after the step.
    std::function<void(Pit&)> extra;
    /// The kinds of the events that each tick has last raised.
    std::map<Tick, std::vector<std::uint32_t>> raised;
    /// It throws once in each of these ticks, when it has done half of its work.
    std::set<Tick> throwsAt;
    std::uint32_t orders = 0;

    Pit() {
        world.add({.name = "floor", .motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
        for (const int i : {0, 1}) {
            balls[i] = world.add({.name = "ball" + std::to_string(i),
                                  .position = {i, 1 + i, 0},
                                  .colliders = {{.shape = Sphere<R>{}}},
                                  .mass = R(5),
                                  .contactEvents = true});
        }
        world.gameState().add("tally", tally);
        world.gameState().add("orders", orders);
    }

    void tick(std::span<const Input> inputs) {
        played[world.tick()] = {inputs.begin(), inputs.end()};
        std::array<Vec3<R>, 2> forces{};
        for (std::size_t player = 0; player < inputs.size(); ++player) {
            const Gamepad pad = Gamepad::decode(inputs[player]);
            forces[player % 2] += Vec3<R>{pad.axes[0] % 70000 / 2048, pad.buttons % 2 * 60, pad.axes[1] % 70000 / 2048};
            for (const std::uint8_t byte : inputs[player]) tally = tally * 31 + byte + player;
        }
        for (const int i : {0, 1}) world.applyForce(balls[i], forces[i] - world.position(balls[i]) * R(10));
        takeOrdersAndRaise(inputs);
        if (throwsAt.erase(world.tick()) > 0) throw std::runtime_error("the game has a bug");
        world.step(inputs);
        if (extra) extra(*this);
    }

    void takeOrdersAndRaise(std::span<const Input> inputs) {
        std::vector<std::uint32_t>& kinds = raised[world.tick() + 1] = {};
        for (const TickOrder& order : world.orders()) {
            kinds.push_back(1000 + ++orders);
            for (const std::uint8_t byte : order.data) tally = tally * 31 + byte + order.player;
        }
        for (std::uint32_t player = 0; player < inputs.size() && world.tick() % 3 == 0; ++player)
            if (Gamepad::decode(inputs[player]).buttons % 2 != 0) kinds.push_back(player);
        for (const std::uint32_t kind : kinds) world.raise({.kind = kind});
    }

    TickFunction<R> logic() {
        return [this](World<R>& /*world*/, std::span<const Input> inputs) { tick(inputs); };
    }
    std::pair<Hash, std::uint64_t> outcome() const { return {world.hash(), tally}; }
};

inline Input botInput(std::uint32_t player, Tick tick) { return Gamepad::bot(3, player, tick).encode(); }

template <Number R>
struct Seat : Pit<R> {
    Address address = 0;
    Bytes replay;
    std::optional<Match<R>> match;
    bool crashed = false;
    /// How fast its clock runs.
    double clockRate = 1;

    std::vector<MatchEvent<R>> events;
    std::vector<SeatChange> seatChanges;
    std::vector<Desync> desyncs;
    std::vector<GameEvent> gameEvents;
    std::vector<MatchMessage> messages;
    int exceptions = 0;
    /// What it has sent, if it is tapped.
    std::optional<std::vector<Packet>> tap;

    MatchStatus status() const { return match->status(); }
};

template <Number R = Fixed>
class Table {
public:
    static constexpr Address hostAddress = 1;

    explicit Table(const Conditions& conditions = {.delay = 30ms}, std::uint64_t seed = 1)
        : network(seed, conditions) {}

    /// These fill in bots for input, and a recording. `prepare` may change the game before the match is made.
    Seat<R>& host(PeerOptions peer, HostOptions options, const std::function<void(Seat<R>&)>& prepare = {});
    Seat<R>& join(PeerOptions peer, const std::function<void(Seat<R>&)>& prepare = {});

    void advance();
    void runFor(Time duration);
    /// False if that takes more than two simulated minutes.
    bool runUntil(const std::function<bool()>& done);
    bool runToEnd();

    /// What playing the bots' input alone gives.
    static std::pair<Hash, std::uint64_t> offline(std::uint32_t players, Tick ticks);
    /// Whether its replay verifies with the game's logic, and ends where it does.
    static bool replayHolds(const Seat<R>& seat);

    /// Whether it has confirmed just the events that its ticks raised in the end, each once and after predicting it.
    static testing::AssertionResult eventsHold(const Seat<R>& seat);

    SimulatedNetwork network;
    std::list<Seat<R>> seats;
    Time frame = 4ms;

private:
    Seat<R>& add(PeerOptions& peer, const std::function<void(Seat<R>&)>& prepare);
};

}  // namespace samestep::test
