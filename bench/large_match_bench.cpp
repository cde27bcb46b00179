// What a large game costs a match: the size of its replay, and the host's frames while a spectator joins.
#include <samestep/match.hpp>

#include <benchmark/benchmark.h>

namespace samestep {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using R = Fixed;

/// Each unit is steered toward its goal by a command at every tick. An order sends 200 of them somewhere else.
struct Army {
    static constexpr std::uint32_t size = 2000, squad = 200;
    World<R> world;
    std::vector<BodyId> units;
    std::vector<Vec3<R>> goals;

    Army() {
        world.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
        for (std::uint32_t i = 0; i < size; ++i) {
            goals.push_back({i % 50 * 6, R(0.5), i / 50 * 6});
            units.push_back(world.add(
                {.position = goals.back(), .colliders = {{.shape = Sphere<R>{}}}, .lockRotation = {true, true, true}}));
        }
        world.gameState().add("goals", goals);
    }

    static Bytes order(Random& random) {
        Bytes bytes{static_cast<std::uint8_t>(random.next()), static_cast<std::uint8_t>(random.next())};
        for (std::uint32_t i = 0; i < 2 * squad; ++i) bytes.push_back(static_cast<std::uint8_t>(random.next()));
        return bytes;
    }

    void tick(std::span<const Input> inputs) {
        for (const TickOrder& order : world.orders()) {
            const Bytes& bytes = order.data;
            for (std::uint32_t i = 0; i < squad; ++i)
                goals[(bytes[2 + 2 * i] * 256U + bytes[3 + 2 * i]) % size] = {bytes[0] + i % 14 * 3, R(0.5),
                                                                              bytes[1] + i / 14 * 3};
        }
        for (std::uint32_t i = 0; i < size; ++i) {
            const Vec3<R> way = goals[i] - world.position(units[i]);
            world.setVelocity(units[i], way * (3 / max(length(way), R(3))));
        }
        world.step(inputs);
    }
};

void replayOfHalfAnHour(benchmark::State& state) {
    for ([[maybe_unused]] const auto run : state) {
        Army army;
        Random random{1};
        std::size_t bytes = 0;
        Recorder recorder(army.world, [&](ByteSpan more) { bytes += more.size(); }, {.inputsOnly = true});
        const TickFunction<R> logic = [&](World<R>& /*world*/, std::span<const Input> inputs) { army.tick(inputs); };
        for (Tick tick = 0; tick < 30 * 60 * 60; ++tick) {
            TickInput input{.inputs = {{}, {}}};
            if (tick % 60 == 0) input.orders.push_back({0, Army::order(random)});
            army.world.play(logic, input);
        }
        recorder.finish();
        state.counters["MB"] = static_cast<double>(bytes) / 1e6;
    }
}
BENCHMARK(replayOfHalfAnHour)->Iterations(1)->Unit(benchmark::kSecond);

/// Static boxes, with a thousand balls bouncing among them.
World<R> city(int bodies) {
    World<R> world;
    Random random{1};
    for (int i = 0; i < bodies; ++i) {
        const bool isBall = i < 1000;
        const int place = isBall ? i + 1000 : i;
        const Shape<R> shape = isBall ? Shape<R>(Sphere<R>{}) : Box<R>{{3, random.uniform(R(1), R(4)), 3}};
        world.add({.motion = isBall ? Motion::Dynamic : Motion::Static,
                   .position = {place % 600 * 4, isBall ? 5 : 0, place / 600 * 4},
                   .colliders = {{.shape = shape, .material = {.restitution = 1}}}});
    }
    return world;
}

/// A peer, with the longest that one of its updates has taken beyond the ticks in it.
struct TimedPeer {
    World<R> world;
    Clock::duration inTicks{}, worst{};

    TickFunction<R> logic() {
        return [this](World<R>& own, std::span<const Input> inputs) {
            const auto start = Clock::now();
            own.step(inputs);
            inTicks += Clock::now() - start;
        };
    }
    Clock::duration update(Match<R>& match, Transport& transport, Time now) {
        const auto start = Clock::now();
        inTicks = {};
        match.update(transport, now);
        return Clock::now() - start - inTicks;
    }
};

void spectatorJoins(benchmark::State& state) {
    const auto milliseconds = [](Clock::duration time) {
        return std::chrono::duration<double, std::milli>(time).count();
    };
    const auto idle = [](std::uint32_t /*player*/, Tick /*tick*/) { return Input{}; };
    const auto bodies = static_cast<int>(state.range(0));
    for ([[maybe_unused]] const auto run : state) {
        TimedPeer host{city(bodies)}, player{city(bodies)}, spectator{city(bodies)};
        SimulatedNetwork network(1, {.delay = 30ms, .loss = 0.02});
        Match<R> hosting = Match<R>::host(host.world, host.logic(), {.seats = {0}, .input = idle});
        Match<R> playing = Match<R>::join(player.world, player.logic(), {.seats = {1}, .input = idle}, 0);
        Match<R> watching = Match<R>::join(spectator.world, spectator.logic(), {}, 0);
        constexpr Time joinsAt = 2s;
        for (; network.now() < joinsAt || spectator.world.tick() + 20 < host.world.tick(); network.advance(16667us)) {
            if (watching.isOver() || playing.isOver()) return state.SkipWithError("a peer was dropped");
            const auto ofHost = host.update(hosting, network.endpoint(0), network.now());
            const auto ofPlayer = player.update(playing, network.endpoint(1), network.now());
            if (network.now() < joinsAt - 20ms) continue;
            host.worst = std::max(host.worst, ofHost);
            player.worst = std::max(player.worst, ofPlayer);
            const bool wasConnecting = watching.status() == MatchStatus::Connecting;
            const auto ofSpectator = spectator.update(watching, network.endpoint(2), network.now());
            if (wasConnecting && watching.status() != MatchStatus::Connecting)
                state.counters["loading_ms"] = milliseconds(ofSpectator);
            else
                spectator.worst = std::max(spectator.worst, ofSpectator);
        }
        state.counters["host_ms"] = milliseconds(host.worst);
        state.counters["player_ms"] = milliseconds(player.worst);
        state.counters["spectator_ms"] = milliseconds(spectator.worst);
        state.counters["joined_s"] = std::chrono::duration<double>(network.now() - joinsAt).count();
    }
}
BENCHMARK(spectatorJoins)->Arg(300'000)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace samestep
