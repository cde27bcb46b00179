#include "tests/netsync/table.hpp"

#include <samestep/governor.hpp>

namespace samestep::test {
namespace {

// The guest's steps take 40 times as long as the host's, until the liquid has been thinned out.
TEST(GovernedMatch, PeersOfVeryDifferentSpeedEndOnOneHash) {
    for (const bool dedicated : {false, true}) {
        Table<Fixed> table({.delay = 60ms, .jitter = 20ms, .loss = 0.1});
        const auto flood = [](Seat<Fixed>& seat) {
            seat.world.setCapability("liquids");
            seat.world.addLiquid(
                {.name = "water", .blocks = {{.position = {0, 1, 3}, .size = {Fixed(0.4), Fixed(0.4), Fixed(0.4)}}}});
        };
        const auto particlesOf = [](const Seat<Fixed>& seat) {
            return seat.world.softState(seat.world.findSoft("water")).particles;
        };
        const HostOptions options{.rules = {.players = dedicated ? 1U : 2U, .lastTick = 400, .governed = true}};
        Seat<Fixed>& host =
            table.host({.seats = dedicated ? std::vector<std::uint32_t>{} : std::vector{1U}}, options, flood);
        Seat<Fixed>& guest = table.join({.seats = {0}}, flood);
        EXPECT_THROW(guest.match->setCeilings({}), Error);
        EXPECT_THROW(host.match->setCeilings(std::vector<Ceiling>{{"liquids.upper", 1}}), Error);

        Governor governor({"test", 0.5, 64, 64},
                          {{"liquids.maxParticles", 48}, {"liquids.maxParticles", 16}, {"liquids.maxParticles", 1}});
        Tick observed = 0;
        Seat<Fixed>* spectator = nullptr;
        ASSERT_TRUE(table.runUntil([&] {
            host.match->reportStepTime(10us * particlesOf(host));
            guest.match->reportStepTime(400us * particlesOf(guest));
            for (; observed < host.world.tick(); ++observed) {
                if (governor.observe(std::chrono::duration<double>(host.match->slowestStepTime()).count(), 60))
                    host.match->setCeilings(governor.ceilings());
            }
            if (observed > 200 && spectator == nullptr) spectator = &table.join({}, flood);
            return host.match->isOver() && guest.match->isOver() && spectator != nullptr && spectator->match->isOver();
        }));
        for (const Seat<Fixed>& seat : table.seats) {
            EXPECT_EQ(seat.status(), MatchStatus::Finished) << seat.match->reason();
            EXPECT_EQ(seat.outcome(), host.outcome());
            EXPECT_LE(particlesOf(seat), 16U);
            World<Fixed> stock;
            const Replay replay = Replay::fromBytes(seat.replay);
            EXPECT_TRUE(Playback<Fixed>(replay, stock).verify());
            EXPECT_TRUE(Table<Fixed>::replayHolds(seat));
        }
    }
}

}  // namespace
}  // namespace samestep::test
