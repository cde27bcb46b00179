// What a match sends, at 60 ticks a second over the simulated network. The time is that of all its machines together.
#include <samestep/match.hpp>

#include <benchmark/benchmark.h>

#include <list>

namespace samestep {
namespace {

using namespace std::chrono_literals;

/// A stick that never rests: both of its 8-bit axes change at every tick.
Input restlessStick(std::uint32_t player, Tick tick) {
    Random random{std::uint64_t{player} << 32 | static_cast<std::uint32_t>(tick)};
    return {0, static_cast<std::uint8_t>(random.next()), static_cast<std::uint8_t>(random.next())};
}

Input heldGamepad(std::uint32_t player, Tick tick) { return Gamepad::bot(1, player, tick).encode(); }

void payload(benchmark::State& state, Input (*input)(std::uint32_t, Tick)) {
    const auto players = static_cast<std::uint32_t>(state.range(0));
    const Time oneWay = std::chrono::milliseconds(state.range(1)) / 2;
    const auto logic = [](World<Fixed>& world, std::span<const Input> inputs) { world.step(inputs); };
    constexpr Time warmUp = 3s, measured = 20s;
    for ([[maybe_unused]] const auto run : state) {
        SimulatedNetwork network(1, {.delay = oneWay, .jitter = oneWay / 10, .loss = 0.05});
        std::list<World<Fixed>> worlds(players);
        std::vector<Match<Fixed>> matches;
        for (World<Fixed>& world : worlds) {
            PeerOptions peer{.seats = {static_cast<std::uint32_t>(matches.size())}, .input = input};
#ifdef SAMESTEP_UDP
            peer.secret = "a tag is 12 bytes longer than a checksum";
#endif
            matches.push_back(matches.empty() ? Match<Fixed>::host(world, logic, peer, {.rules = {.players = players}})
                                              : Match<Fixed>::join(world, logic, peer, 0));
        }
        const auto runUntil = [&](Time end) {
            for (; network.now() < end; network.advance(2ms))
                for (Address address = 0; address < players; ++address)
                    matches[address].update(network.endpoint(address), network.now());
        };
        runUntil(warmUp);
        const MatchStats host = matches[0].stats(), guest = matches[1].stats();
        const Tick tick = matches[0].confirmedTick();
        runUntil(warmUp + measured);
        if (matches[1].isOver()) return state.SkipWithError(matches[1].reason().c_str());
        const auto perSecond = [&](std::uint64_t count) { return static_cast<double>(count) / (measured / 1s); };
        state.counters["guest_B/s"] = perSecond(matches[1].stats().bytesSent - guest.bytesSent);
        state.counters["host_B/s_per_guest"] = perSecond(matches[0].stats().bytesSent - host.bytesSent) / (players - 1);
        state.counters["ticks/s"] = perSecond(static_cast<std::uint64_t>(matches[0].confirmedTick() - tick));
    }
}

void lines(benchmark::internal::Benchmark* benchmark) {
    benchmark->ArgNames({"players", "ping_ms"})->ArgsProduct({{2, 8, 16}, {50, 150, 300}});
    benchmark->Iterations(1)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(payload, heldGamepad, heldGamepad)->Apply(lines);
BENCHMARK_CAPTURE(payload, restlessStick, restlessStick)->Apply(lines);

}  // namespace
}  // namespace samestep
