#include "netsync/src/link.hpp"
#include "tests/netsync/table.hpp"

namespace samestep::test {
namespace {

using namespace netsync;

/// A match of three that is under way, with all that one guest has sent.
class BadPackets : public testing::Test {
protected:
    void start(const std::string& secret = "") {
        host = &table.host({.seats = {0}, .secret = secret}, {.rules = {.players = 3, .lastTick = 240}});
        guest = &table.join({.seats = {1}, .secret = secret});
        table.join({.seats = {2}, .secret = secret});
        guest->tap.emplace();
        table.runFor(1s);
    }

    void deliver(Address from, Bytes bytes) { host->match->receive({from, std::move(bytes)}, table.network.now()); }
    DroppedPackets dropped() const { return host->match->stats().dropped; }

    /// A status from the tapped guest, rightly sealed, with a packet number that it will not reach for a while.
    Bytes forge(std::uint32_t seat, Tick first, const Sealer& sealer = Sealer()) {
        Bytes body;
        ByteWriter out(body);
        for (const int field : {++forged_, 0, 0, 0, 0, 0}) out.varint(static_cast<std::uint64_t>(field));
        Status{.wanted = {0, 0, 0, 0}, .statesLoaded = 1}.write(out);
        InputStream stream(first);
        for (int i = 0; i < 30; ++i) stream.append(SeatInput{true, {9, 9, 9}});
        stream.write(body, Link::statusBytes, seat, first, stream.end(), 0);
        return sealer.seal(PacketKind::FromGuest, Sealer().open(guest->tap->back().bytes)->token, body);
    }

    void expectAnUndisturbedEnd() {
        ASSERT_TRUE(table.runToEnd());
        for (const auto& seat : table.seats) EXPECT_EQ(seat.outcome(), table.offline(3, 240));
    }

    Table<Fixed> table;
    Seat<Fixed>*host = nullptr, *guest = nullptr;

private:
    int forged_ = 900;
};

TEST_F(BadPackets, NoiseAndOversizedOnesAreCountedAndNotAnswered) {
    start();
    host->tap.emplace();
    Random random{1};
    for (int i = 0; i < 3000; ++i) {
        Bytes noise(random.between<std::size_t>(0, 1400));
        for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random.next());
        deliver(i % 2 == 0 ? guest->address : 77, noise);
    }
    EXPECT_EQ(dropped().malformed + dropped().oversized + dropped().unauthentic, 3000U);
    EXPECT_GT(dropped().oversized, 300U);
    expectAnUndisturbedEnd();
    for (const Packet& packet : *host->tap) ASSERT_NE(packet.address, 77U);
}

TEST_F(BadPackets, OldOnesAreDropped) {
    start();
    table.runFor(1s);
    const auto before = dropped().stale;
    for (std::size_t i = 5; i < 55; ++i) deliver(guest->address, guest->tap->at(i).bytes);
    EXPECT_EQ(dropped().stale - before, 50U);
    expectAnUndisturbedEnd();
}

TEST_F(BadPackets, ReplayingAWholeVisitDoesNotBringAGuestBack) {
    start();
    guest->match->leave();
    table.runFor(500ms);
    guest->tap->resize(guest->tap->size() / 2);
    for (const Packet& packet : *guest->tap) {
        deliver(guest->address, packet.bytes);
        table.advance();
        ASSERT_EQ(host->match->stats().links.size(), 1U);
    }
}

TEST_F(BadPackets, NobodySendsInputForAnothersSeatOrTheFarFuture) {
    start();
    const Tick now = host->match->confirmedTick();
    const DroppedPackets before = dropped();
    for (const std::uint32_t seat : {0, 2, 15}) deliver(guest->address, forge(seat, now));
    deliver(table.seats.back().address, forge(1, now));
    deliver(guest->address, forge(1, now + 100'000));
    EXPECT_EQ(dropped().unauthentic - before.unauthentic, 3U);
    EXPECT_EQ(dropped().stale - before.stale, 1U);
    EXPECT_EQ(dropped().farFuture - before.farFuture, 1U);
    // The forger has spoilt the numbering of its own link, and loses no more than its own seat.
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(table.seats.back().outcome(), host->outcome());
    for (Tick tick = 0; tick < 240; ++tick) {
        const std::vector<Input>& inputs = host->played.at(tick);
        ASSERT_EQ(inputs, (std::vector<Input>{botInput(0, tick), inputs[1].empty() ? Input{} : botInput(1, tick),
                                              botInput(2, tick)}));
    }
}

TEST_F(BadPackets, AFloodOfGreetingsGetsFewAnswersAndNoMemory) {
    start();
    host->tap.emplace();
    for (Address stranger = 1000; stranger < 6000; ++stranger) deliver(stranger, guest->tap->front().bytes);
    table.advance();
    EXPECT_GT(dropped().flooding, 4800U);
    EXPECT_LT(host->tap->size(), 200U);
    EXPECT_EQ(host->match->stats().links.size(), 2U);
    expectAnUndisturbedEnd();
}

TEST_F(BadPackets, AMembersFloodIsCutOffAndTheOthersPlayOn) {
    start();
    for (int i = 0; i < 3000; ++i) deliver(guest->address, forge(1, 0));
    EXPECT_GT(dropped().flooding, 1900U);
    ASSERT_TRUE(table.runToEnd());
    EXPECT_EQ(host->world.tick(), 240);
    EXPECT_EQ(table.seats.back().outcome(), host->outcome());
}

TEST_F(BadPackets, AnotherProtocolVersionIsNamed) {
    start();
    host->tap.emplace();
    deliver(77, Sealer().seal(PacketKind::Hello, 5, Hello{.protocol = 9}.encode()));
    table.advance();
    const auto answer = Sealer().open(host->tap->at(0).bytes);
    EXPECT_TRUE(mentions(Refusal::read(ByteReader(answer->body)).reason,
                         "protocol version differs: the host's is 2 and the guest's is 9"));
    EXPECT_TRUE(mentions(Identity{}.explainDifference({.simulation = 99}), "simulation version"));
}

TEST(Packets, ChangedBehindTheirChecksumsNeverHangOrBreakAPeer) {
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        Table table({.delay = 20ms}, seed);
        table.frame = 8ms;
        Random random{seed};
        auto& host = table.host({.seats = {0}}, {.rules = {.lastTick = 60, .timeout = 500ms},
                                                 .repair = [](const Desync&) { return true; }});
        auto& guest = table.join({.seats = {1}});
        ASSERT_TRUE(table.runUntil([&] { return guest.status() == MatchStatus::Playing; }));
        guest.world.injectDesync(20);
        auto &sender = seed % 2 == 0 ? host : guest, &victim = seed % 2 == 0 ? guest : host;
        sender.tap.emplace();
        EXPECT_TRUE(table.runUntil([&] {
            for (const Packet& packet : std::exchange(*sender.tap, {})) {
                const Envelope envelope = *Sealer().open(packet.bytes);
                Bytes body(envelope.body.begin(), envelope.body.end());
                body[random.between<std::size_t>(1, body.size() - 1)] ^=
                    static_cast<std::uint8_t>(1 << random.below(8));
                if (random.below(4) == 0)
                    victim.match->receive({sender.address, Sealer().seal(envelope.kind, envelope.token, body)},
                                          table.network.now());
            }
            return host.match->isOver() && guest.match->isOver();
        })) << seed;
    }
}

#ifdef SAMESTEP_UDP

TEST_F(BadPackets, WithASecretNothingCanBeForgedEvenWithTheTokenAndAddress) {
    start("swordfish");
    const Tick now = host->match->confirmedTick();
    deliver(guest->address, forge(1, now));
    deliver(guest->address, forge(1, now, Sealer("trout")));
    EXPECT_EQ(dropped().unauthentic, 2U);
    expectAnUndisturbedEnd();
}

TEST(Secret, AGuestWithAnotherOrNoneIsToldSo) {
    for (const auto& secrets : {std::pair{"a", "b"}, {"a", ""}, {"", "b"}}) {
        Table table;
        const auto& host = table.host({.seats = {0}, .secret = secrets.first}, {});
        const auto& guest = table.join({.seats = {1}, .secret = secrets.second});
        table.runFor(5s);
        EXPECT_TRUE(mentions(guest.match->reason(), "secret"));
        EXPECT_TRUE(host.match->stats().links.empty());
    }
}

#endif

}  // namespace
}  // namespace samestep::test
