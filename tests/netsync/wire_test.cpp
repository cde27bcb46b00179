#include "netsync/src/channel.hpp"
#include "netsync/src/input_stream.hpp"
#include "tests/netsync/table.hpp"

#include <samestep/result.hpp>

namespace samestep::test {
namespace {

using namespace netsync;

TEST(InputStream, ArrivesWholeThroughSegmentsOfAnySizeAndOverlap) {
    Random random{1};
    InputStream sent(100), received(100);
    for (SeatInput value; sent.end() < 3000; sent.append(value)) {
        if (random.below(3) != 0) continue;
        value.taken = random.below(8) != 0;
        value.input.resize(value.taken ? random.between<std::size_t>(0, 20) : 0);
        for (std::uint8_t& byte : value.input)
            if (random.below(3) == 0) byte = static_cast<std::uint8_t>(random.next());
    }
    while (received.end() < sent.end()) {
        Bytes bytes;
        const auto room = random.between<std::size_t>(1, 200);
        const Tick first = std::clamp(received.end() + random.between(-5, 2), 100, sent.end());
        sent.write(bytes, room, 3, first, sent.end(), 1500);
        ASSERT_LE(bytes.size(), room);
        ByteReader in(bytes);
        if (!bytes.empty()) received.append(Segment::read(in, 1500), sent.end());
    }
    for (Tick tick = 100; tick < 3000; ++tick) ASSERT_EQ(received.at(tick), sent.at(tick)) << tick;
}

TEST(Channel, DeliversMessagesOnceAndInOrderThroughHeavyLoss) {
    Random random{1};
    Channel sender, receiver;
    receiver.allow(1 << 20);
    std::vector<Bytes> sent, received;
    for (const std::size_t size : {1, 1024, 1025, 300'000, 7}) {
        sent.emplace_back(size);
        for (std::uint8_t& byte : sent.back()) byte = static_cast<std::uint8_t>(random.next());
        sender.send(sent.back());
    }
    for (Time now{}; !sender.idle() && now < 1min; now += 10ms) {
        while (const auto* fragment = sender.nextDue(now, 30ms))
            ASSERT_TRUE(random.below(2) == 0 || receiver.accept(*fragment));
        Bytes ack;
        ByteWriter out(ack);
        receiver.writeAck(out);
        ByteReader in(ack);
        ASSERT_TRUE(random.below(2) == 0 || sender.acknowledge(Channel::Ack::read(in)));
        while (auto message = receiver.takeMessage()) received.push_back(*message);
    }
    EXPECT_EQ(received, sent);
}

TEST(Channel, HoldsNoMoreThanItIsAllowed) {
    Channel channel;
    EXPECT_FALSE(channel.accept({0, false, Bytes(10)}));
    channel.allow(1500);
    EXPECT_FALSE(channel.accept({Channel::window, false, Bytes(10)}));
    EXPECT_TRUE(channel.accept({0, false, Bytes(1000)}));
    EXPECT_FALSE(channel.accept({1, false, Bytes(1000)}));
}

std::vector<std::pair<Time, Bytes>> deliveries(std::uint64_t seed, const Conditions& conditions) {
    SimulatedNetwork network(seed, conditions);
    Transport& to = network.endpoint(2);
    for (int i = 0; i < 4000; ++i) network.endpoint(1).send({2, {static_cast<std::uint8_t>(i)}});
    std::vector<std::pair<Time, Bytes>> arrived;
    for (; network.now() < 200ms; network.advance(1ms))
        while (const auto packet = to.receive()) arrived.emplace_back(network.now(), packet->bytes);
    return arrived;
}

TEST(SimulatedNetwork, DoesWhatItsConditionsSayAndTheSameForOneSeed) {
    const Conditions line{.delay = 50ms, .jitter = 10ms, .loss = 0.25, .duplication = 0.2};
    const auto arrived = deliveries(1, line);
    EXPECT_NEAR(static_cast<double>(arrived.size()), 4000 * 0.75 * 1.2, 150);
    EXPECT_NEAR(static_cast<double>(arrived.front().first.count()), 40'000, 1000);
    EXPECT_EQ(arrived.back().first, 60ms);
    EXPECT_EQ(arrived, deliveries(1, line));
    EXPECT_NE(arrived, deliveries(2, line));
    EXPECT_GT(deliveries(1, {.reordering = 0.1}).back().first, 40ms);
}

#ifdef SAMESTEP_UDP

TEST(Udp, CarriesPacketsOnLoopbackPastEmptyAndOversizedOnes) {
    UdpTransport a, b;
    EXPECT_TRUE(UdpTransport::isLoopback(a.address()));
    EXPECT_EQ(UdpTransport::resolve(UdpTransport::nameOf(b.address())), b.address());
    for (const std::size_t size : {0, 9000, 3}) a.send({b.address(), Bytes(size, 7)});
    for (const std::size_t size : {9000, 3}) {
        b.wait(10s);
        const auto packet = b.receive();
        ASSERT_TRUE(packet);
        EXPECT_EQ(packet->address, a.address());
        EXPECT_EQ(packet->bytes, Bytes(size, 7));
    }
    EXPECT_FALSE(b.receive());
}

TEST(Udp, AHostWithSeveralAddressesAnswersFromTheOneThatWasAsked) {
    std::string bind = "127.0.0.1,127.0.0.2";
    if (attempt([] { UdpTransport(0, "::1"); })) bind += ",::1";
    UdpTransport host(0, bind);
    ASSERT_GE(host.addresses().size(), 2U);
    for (const Address address : host.addresses()) {
        SCOPED_TRACE(UdpTransport::nameOf(address));
        EXPECT_EQ(UdpTransport::resolve(UdpTransport::nameOf(address)), address);
        UdpTransport guest(0, UdpTransport::bindToReach({&address, 1}));
        const auto next = [](UdpTransport& transport) {
            std::optional<Packet> packet;
            for (int tries = 0; tries < 100 && !(packet = transport.receive()); ++tries) transport.wait(100ms);
            return packet.value();
        };
        guest.send({address, {1}});
        host.send({next(host).address, {2}});
        EXPECT_EQ(next(guest).address, address);
    }
}

TEST(Udp, ABadAddressOrATakenPortIsAnErrorThatNamesIt) {
    for (const std::string text : {"7000", "127.0.0.1:", "127.0.0.1:70000", "127.0.0.1:7x"})
        EXPECT_TRUE(mentions(errorOf([&] { UdpTransport::resolve(text); }).what(), text));
    const UdpTransport first;
    const auto port = static_cast<std::uint16_t>(first.address());
    EXPECT_TRUE(mentions(errorOf([&] { UdpTransport second(port); }).what(), std::to_string(port)));
}

#endif

}  // namespace
}  // namespace samestep::test
