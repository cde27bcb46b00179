// SAMESTEP_MATCHES=1000 plays that many instead of the quick part.
#include "tests/netsync/table.hpp"

#include <cstdlib>
#include <iostream>

namespace samestep::test {
namespace {

struct Totals {
    std::uint64_t survivors = 0, drops = 0, returns = 0, lateSpectators = 0, rollbacks = 0;
    std::uint64_t exceptions = 0, substituted = 0, orders = 0, lostHosts = 0, events = 0;
};

Conditions randomLine(Random& random) {
    const auto chance = [&](int mostPercent) { return random.between(0, mostPercent) / 100.0; };
    const Time delay(random.between(0, 300'000));
    return {delay, delay * random.between(0, 30) / 100, chance(25), chance(10), chance(10)};
}

/// One player may crash, be cut off or leave, and come back. Spectators come late.
template <Number R>
void makeTrouble(Table<R>& table, Random& random, const std::vector<std::uint32_t>& seats, Tick lastTick) {
    const Seat<R>& host = table.seats.front();
    Seat<R>& unlucky = table.seats.back();
    const auto runTo = [&](Tick tick) { return table.runUntil([&] { return host.match->confirmedTick() >= tick; }); };
    ASSERT_TRUE(runTo(random.between(1, lastTick / 4)));
    if (random.below(2) == 0) table.join({});
    switch (random.below(5)) {
        case 0: return;
        case 1:
            table.network.partition(unlucky.address, 1);
            table.runFor(Time(random.between(0, 1'500'000)));
            return table.network.partition(unlucky.address, 0);
        case 2: unlucky.match->leave(); break;
        default: unlucky.crashed = true;
    }
    ASSERT_TRUE(runTo(random.between(0, lastTick / 3)));
    if (random.below(4) != 0) table.join({.seats = seats});
}

/// Throwing ticks, a new delay, large orders and a starved player.
template <Number R>
void makeMoreTrouble(Table<R>& table, Random& random) {
    Seat<R>& host = table.seats.front();
    ASSERT_TRUE(table.runUntil([&] { return host.match->confirmedTick() > 0; }));
    for (Seat<R>& seat : table.seats) {
        if (random.below(3) == 0) seat.throwsAt = {random.between(0, 200), random.between(200, 399)};
        if (seat.match->seats().empty() || random.below(3) != 0) continue;
        Bytes order(random.between<std::size_t>(0, limits::orderBytes));
        for (std::uint8_t& byte : order) byte = static_cast<std::uint8_t>(random.next());
        seat.match->sendOrder(seat.match->seats().front(), order);
    }
    if (random.below(3) == 0) host.match->setInputDelay(random.between(0, 12));
    Seat<R>& starved = *std::next(table.seats.begin());
    for (int turns = random.between(-2, 2); turns > 0; --turns) {
        starved.crashed = true;
        table.runFor(Time(random.between(0, 1'000'000)));
        starved.crashed = false;
        table.runFor(50ms);
    }
}

/// The host crashes or hands over. Returns the guest that takes its place, if there is one.
template <Number R>
const Seat<R>* loseHost(Table<R>& table, Random& random) {
    const auto isGone = [](const Seat<R>& seat) { return seat.crashed || seat.match->isOver(); };
    const auto hasAll = [&](MatchStatus status) {
        return std::all_of(std::next(table.seats.begin()), table.seats.end(),
                           [&](const Seat<R>& seat) { return isGone(seat) || seat.status() == status; });
    };
    Seat<R>& host = table.seats.front();
    if (!hasAll(MatchStatus::Playing) || host.world.tick() > 350) return nullptr;
    std::vector<Seat<R>*> guests;
    for (Seat<R>& seat : table.seats)
        if (&seat != &host && !isGone(seat)) guests.push_back(&seat);
    if (guests.empty()) return nullptr;
    random.below(2) == 0 ? host.match->handOver() : void(host.crashed = true);
    EXPECT_TRUE(table.runUntil([&] { return hasAll(MatchStatus::Migrating); }));
    Seat<R>* heir = guests[random.below(guests.size())];
    // No survivor has the ticks between a guest's last and a late heir's first, so that guest skips them.
    for (Seat<R>* guest : guests) {
        const Tick last = guest->match->confirmedTick();
        if (last < (heir->played.empty() ? heir->world.tick() : heir->played.begin()->first))
            guest->raised.erase(guest->raised.upper_bound(last), guest->raised.end());
    }
    for (Seat<R>* guest : guests) guest == heir ? guest->match->takeOver() : guest->match->rejoin(heir->address);
    return heir;
}

template <Number R>
void playMatch(std::uint64_t seed, Totals& totals) {
    constexpr Tick lastTick = 400;
    Random random{seed};
    Table<R> table(randomLine(random), seed);
    table.frame = Time(random.between(4'000, 17'000));
    const MatchRules rules{.players = random.between(2U, 8U),
                           .mode = random.below(4) == 0 ? SyncMode::Lockstep : SyncMode::Rollback,
                           .inputDelay = random.between(0, 4),
                           .window = random.below(2) == 0 ? 0 : random.between(8, 20),
                           .lastTick = lastTick,
                           .timeout = 3s,
                           .hostMigration = true};
    HostOptions options{.rules = rules};
    if (rules.mode == SyncMode::Lockstep) options.rules.inputDelay += 8;
    std::vector<std::uint32_t> seats(random.below(4) == 0 ? 0 : 1);
    const Seat<R>& host = table.host({.seats = seats}, options);
    for (auto next = static_cast<std::uint32_t>(seats.size()); next < rules.players;) {
        seats = {next++};
        if (next < rules.players && random.below(4) == 0) seats.push_back(next++);
        Seat<R>& guest = table.join({.seats = seats});
        guest.clockRate = random.between(980, 1020) / 1000.0;
        if (random.below(2) == 0) table.network.setConditions(guest.address, host.address, randomLine(random));
    }
    makeMoreTrouble(table, random);
    makeTrouble(table, random, seats, lastTick);
    if (random.below(2) == 0) table.runFor(Time(random.between(0, 3'000'000)));
    const Seat<R>* heir = random.below(2) == 0 ? loseHost(table, random) : nullptr;
    const Seat<R>& lastHost = heir != nullptr ? *heir : host;
    ASSERT_TRUE(table.runToEnd());
    totals.lostHosts += heir != nullptr ? 1 : 0;
    totals.orders += lastHost.orders;
    totals.substituted += host.match->stats().substitutedInputs;

    for (const Seat<R>& seat : table.seats) {
        if (seat.crashed || seat.status() == MatchStatus::Left) continue;
        ASSERT_EQ(seat.status(), MatchStatus::Finished) << "machine " << seat.address << ": " << seat.match->reason();
        ASSERT_EQ(seat.world.tick(), lastTick);
        ASSERT_EQ(seat.outcome(), lastHost.outcome());
        ASSERT_TRUE(table.eventsHold(seat));
        totals.events += seat.gameEvents.size() / 2;
        totals.exceptions += static_cast<std::uint64_t>(seat.exceptions);
        ASSERT_TRUE(seat.desyncs.empty());
        ASSERT_TRUE(table.replayHolds(seat));
        ++totals.survivors;
        totals.rollbacks += seat.match->stats().rollbacks;
        const auto links = seat.match->stats().links;
        if (!links.empty() && links[0].seats.empty() && seat.played.begin()->first > 0) ++totals.lateSpectators;
    }
    for (const SeatChange& change : host.seatChanges)
        if (change.tick > 0) ++(change.taken ? totals.returns : totals.drops);
}

TEST(SeededMatches, EndWithEverySurvivorOnOneHashAndAReplayThatVerifies) {
    const char* wanted = std::getenv("SAMESTEP_MATCHES");
    const std::uint64_t matches = wanted == nullptr ? 20 : std::stoull(wanted);
    Totals totals;
    for (std::uint64_t seed = 1; seed <= matches; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        (seed % 2 == 0 ? playMatch<Fixed> : playMatch<Float>)(seed, totals);
    }
    std::cout << matches << " matches: " << totals.survivors << " survivors, " << totals.drops << " seats dropped, "
              << totals.returns << " taken again, " << totals.lateSpectators << " late spectators, " << totals.rollbacks
              << " rollbacks, " << totals.exceptions << " exceptions, " << totals.substituted << " inputs substituted, "
              << totals.orders << " orders, " << totals.lostHosts << " hosts lost, " << totals.events
              << " game events\n";
    EXPECT_GT(std::min({totals.drops, totals.returns, totals.lateSpectators, totals.exceptions, totals.substituted,
                        totals.orders, totals.lostHosts}),
              matches / 10);
}

TEST(SeededMatches, AGuestThatIsBehindALateHeirSkipsToItsState) {
    Totals totals;
    playMatch<Float>(615, totals);
    EXPECT_EQ(totals.lostHosts, 1U);
}

TEST(SeededMatches, ATakeoverWaitsForAHistoryThatIsSlowToArrive) {
    Totals totals;
    playMatch<Fixed>(428, totals);
    EXPECT_EQ(totals.lostHosts, 1U);
}

}  // namespace
}  // namespace samestep::test
