#include "game.hpp"
#include "terminal.hpp"

#include <samestep/match.hpp>

#include <charconv>
#include <cstdlib>
#include <iostream>
#include <numeric>

namespace kickabout {
namespace {

using namespace std::chrono_literals;

constexpr const char* usage = R"(Usage: kickabout [OPTION...]
Without --host or --join, bots take the other seats.

  --host PORT         Host a match, on loopback unless --bind ADDRESS is given
  --join HOST:PORT    Join one. Set SAMESTEP_SECRET on all machines to keep strangers out
  --player K          Your seat (0, or 1 for a guest)
  --players N         The number of seats, from 2 to 8 (2)
  --seconds N         The length of the match (120)
  --record FILE       Write a replay
  --bot               Let a bot play your seat too, as it does without a terminal
  --fast              Offline, do not wait for the clock
)";

struct Settings {
    std::optional<std::uint32_t> port, player;
    std::uint32_t players = 2, seconds = 120;
    std::string join, bind = "127.0.0.1", record;
    bool bot = false, fast = false;

    bool online() const { return port || !join.empty(); }
};

Settings parse(std::span<char*> arguments) {
    Settings settings;
    for (auto at = arguments.begin(); at != arguments.end(); ++at) {
        const std::string flag = *at;
        const auto text = [&]() -> std::string {
            return ++at != arguments.end() ? *at : throw std::invalid_argument(flag + " needs a value");
        };
        const auto number = [&](std::uint32_t least, std::uint32_t most) {
            const std::string given = text();
            std::uint32_t value = most + 1;
            const char* end = given.data() + given.size();
            if (std::from_chars(given.data(), end, value).ptr == end && value >= least && value <= most) return value;
            throw std::invalid_argument(flag + " takes a number from " + std::to_string(least) + " to " +
                                        std::to_string(most));
        };
        if (flag == "--host")
            settings.port = number(1, 65535);
        else if (flag == "--join")
            settings.join = text();
        else if (flag == "--bind")
            settings.bind = text();
        else if (flag == "--player")
            settings.player = number(0, 7);
        else if (flag == "--players")
            settings.players = number(2, 8);
        else if (flag == "--seconds")
            settings.seconds = number(1, 86400);
        else if (flag == "--record")
            settings.record = text();
        else if (flag == "--bot")
            settings.bot = true;
        else if (flag == "--fast")
            settings.fast = true;
        else
            throw std::invalid_argument("there is no option " + flag + "; see --help");
    }
    if (settings.port && !settings.join.empty()) throw std::invalid_argument("give --host or --join, not both");
    if (settings.player >= settings.players)
        throw std::invalid_argument("--player counts from 0 and must be less than --players");
    return settings;
}

Match<Fixed> startMatch(Game& game, const Settings& settings, const Terminal* keyboard, Address host) {
    const std::uint32_t own = settings.player.value_or(settings.join.empty() ? 0 : 1);
    PeerOptions peer{.seats = {own}, .buildId = "kickabout 1"};
    peer.input = [&game, keyboard, own](std::uint32_t player, Tick /*tick*/) {
        return keyboard != nullptr && player == own ? keyboard->input() : bot(game, player);
    };
    if (const char* secret = std::getenv("SAMESTEP_SECRET")) peer.secret = secret;
    if (!settings.record.empty()) peer.record = fileSink(settings.record);
    if (!settings.join.empty()) return Match<Fixed>::join(game.world, game.logic(), peer, host);

    if (!settings.online()) {
        peer.seats.resize(settings.players);
        std::iota(peer.seats.begin(), peer.seats.end(), 0U);
    }
    const MatchRules rules{.players = settings.players, .lastTick = static_cast<Tick>(60 * settings.seconds)};
    return Match<Fixed>::host(game.world, game.logic(), peer, {.rules = rules});
}

std::string captionOf(const Match<Fixed>& match, Tick tick) {
    if (match.status() == MatchStatus::Paused) return "paused";
    if (match.status() != MatchStatus::Playing) return "waiting for the others";
    std::string caption = std::to_string((match.rules().lastTick - tick) / 60) + " s left";
    for (const LinkStats& link : match.stats().links) caption += ", ping " + std::to_string(link.ping.count() / 1000);
    return caption;
}

int play(const Settings& settings) {
    const Address host = settings.join.empty() ? 0 : UdpTransport::resolve(settings.join);
    const bool remote = !settings.join.empty() && !UdpTransport::isLoopback(host);
    UdpTransport transport(static_cast<std::uint16_t>(settings.port.value_or(0)), remote ? "0.0.0.0" : settings.bind);
    if (settings.port) std::cerr << "Listening on " << UdpTransport::nameOf(transport.address()) << '\n';
    std::optional<Terminal> terminal;
    if (Terminal::present()) terminal.emplace();
    Game game(settings.players);
    Match<Fixed> match = startMatch(game, settings, terminal && !settings.bot ? &*terminal : nullptr, host);

    const auto start = std::chrono::steady_clock::now();
    const bool fast = settings.fast && !settings.online();
    for (Time now{}, drawnAt{}, cheerUntil{}; !match.isOver(); transport.wait(fast ? 0ms : 1ms)) {
        now = fast ? now + 50ms : std::chrono::duration_cast<Time>(std::chrono::steady_clock::now() - start);
        match.update(transport, now);
        for (const MatchEvent<Fixed>& report : match.events()) {
            if (!game.isGoal(report.event)) continue;
            if (report.certainty == Certainty::Predicted) cheerUntil = now + 2s;
            if (report.certainty == Certainty::Cancelled) cheerUntil = now;
        }
        if (!terminal || now - drawnAt < 30ms) continue;
        drawnAt = now;
        terminal->readKeys();
        if (terminal->wantsToQuit()) match.leave();
        if (settings.join.empty()) match.setPaused(terminal->wantsPause());
        Terminal::draw(game, now < cheerUntil ? "GOAL!" : captionOf(match, game.world.tick()));
    }

    terminal.reset();
    if (match.status() == MatchStatus::Refused) throw std::runtime_error(match.reason());
    if (match.recordingFailure()) throw Error(*match.recordingFailure());
    std::cout << game.score[0] << " : " << game.score[1] << " after " << game.world.tick() << " ticks ("
              << match.reason() << "), hash " << std::hex << game.world.hash() << '\n';
    return match.status() == MatchStatus::Desynced ? 1 : 0;
}

}  // namespace
}  // namespace kickabout

int main(int argc, char** argv) {
    try {
        const std::span<char*> arguments(argv + 1, argv + argc);
        if (arguments.empty() || arguments[0] != std::string("--help"))
            return kickabout::play(kickabout::parse(arguments));
        std::cout << kickabout::usage;
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "kickabout: " << error.what() << '\n';
        return 2;
    }
}
