// Plays car football with bots, alone or online. Watch the replay with `samestep view`.
#include "game.hpp"

#include <samestep/match.hpp>

#include <cstdlib>
#include <iostream>
#include <map>

namespace football {
namespace {

using namespace std::chrono_literals;

constexpr const char* usage = R"(Usage: football [OPTION VALUE...]
A bot drives your car, and each that has no player. Offline, the match runs as fast as it can.

  --host PORT       Host a match that starts at once, on loopback unless --bind ADDRESS is given
  --join HOST:PORT  Take a free car in one, at any time. Set SAMESTEP_SECRET on all machines to keep strangers out
  --seconds N       The length of the match (120)
  --record FILE     Write a replay
)";

using Settings = std::map<std::string, std::string>;

int numberOf(const Settings& settings, const std::string& flag, int otherwise) {
    if (!settings.contains(flag)) return otherwise;
    const std::optional<Fixed> number = parseNumber<Fixed>(settings.at(flag));
    if (!number || *number < 1 || *number > 65535)
        throw std::invalid_argument(flag + " takes a number from 1 to 65535");
    return static_cast<int>(floorToInt(*number));
}

void announce(const GameEvent& report) {
    if (report.certainty != Certainty::Confirmed) return;
    std::cout << report.tick / 60 << " s: ";
    report.event.kind == Goal ? std::cout << "goal for team " << int{report.event.data[0]} << '\n'
                              : std::cout << "kick-off\n";
}

int play(const Settings& settings) {
    const bool joins = settings.contains("--join"), isOnline = joins || settings.contains("--host");
    const std::vector<Address> host = joins ? UdpTransport::resolveAll(settings.at("--join")) : std::vector<Address>();
    UdpTransport transport(static_cast<std::uint16_t>(numberOf(settings, "--host", 0)),
                           settings.contains("--bind") ? settings.at("--bind") : UdpTransport::bindToReach(host));
    Game game;
    PeerOptions peer{.input = [&](std::uint32_t seat, Tick /*tick*/) { return game.bot(seat).encode(); },
                     .buildId = "football 1",
                     .anySeats = 1};
    if (const char* secret = std::getenv("SAMESTEP_SECRET")) peer.secret = secret;
    if (settings.contains("--record")) peer.record = fileSink(settings.at("--record"));
    const HostOptions options{.rules = {.players = seats, .lastTick = 60 * numberOf(settings, "--seconds", 120)},
                              .openSeats = {1, 2, 3}};
    Match<Fixed> match = joins ? Match<Fixed>::join(game.world, game.logic(), peer, host)
                               : Match<Fixed>::host(game.world, game.logic(), peer, options);

    const auto start = std::chrono::steady_clock::now();
    for (Time now{}; !match.isOver(); transport.wait(isOnline ? 1ms : 0ms)) {
        now = isOnline ? std::chrono::duration_cast<Time>(std::chrono::steady_clock::now() - start) : now + 50ms;
        match.update(transport, now);
        for (const GameEvent& report : match.gameEvents()) announce(report);
    }
    if (match.recordingFailure()) throw Error(*match.recordingFailure());
    std::cout << game.score[0] << " : " << game.score[1] << " (" << match.reason() << "), hash " << std::hex
              << game.world.hash() << '\n';
    return match.status() == MatchStatus::Finished ? 0 : 1;
}

}  // namespace
}  // namespace football

int main(int argc, char** argv) {
    football::Settings settings;
    for (int i = 1; i < argc; i += 2) {
        const std::string flag = argv[i];
        if (i + 1 == argc ||
            (flag != "--host" && flag != "--join" && flag != "--bind" && flag != "--seconds" && flag != "--record")) {
            std::cerr << football::usage;
            return flag == "--help" ? 0 : 2;
        }
        settings[flag] = argv[i + 1];
    }
    try {
        return football::play(settings);
    } catch (const std::exception& error) {
        std::cerr << "football: " << error.what() << '\n';
        return 2;
    }
}
