// SAMESTEP_MATCHES=1000 plays that many instead of the quick part.
#include "tests/netsync/table.hpp"

#include <cstdlib>
#include <iostream>

namespace samestep::test {
namespace {

struct Totals {
    std::uint64_t survivors = 0, drops = 0, returns = 0, lateSpectators = 0, rollbacks = 0;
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

template <Number R>
void playMatch(std::uint64_t seed, Totals& totals) {
    constexpr Tick lastTick = 400;
    Random random{seed};
    Table<R> table(randomLine(random), seed);
    table.frame = Time(random.between(4'000, 17'000));
    const MatchRules rules{.players = random.between(2U, 8U),
                           .mode = random.below(4) == 0 ? SyncMode::Lockstep : SyncMode::Rollback,
                           .inputDelay = random.between(0, 4),
                           .window = random.between(8, 20),
                           .lastTick = lastTick,
                           .timeout = 3s};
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
    makeTrouble(table, random, seats, lastTick);
    ASSERT_TRUE(table.runToEnd());

    for (const Seat<R>& seat : table.seats) {
        if (seat.crashed || seat.status() == MatchStatus::Left) continue;
        ASSERT_EQ(seat.status(), MatchStatus::Finished) << "machine " << seat.address << ": " << seat.match->reason();
        ASSERT_EQ(seat.world.tick(), lastTick);
        ASSERT_EQ(seat.outcome(), host.outcome());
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
              << " rollbacks\n";
    EXPECT_GT(std::min({totals.drops, totals.returns, totals.lateSpectators}), matches / 10);
}

}  // namespace
}  // namespace samestep::test
