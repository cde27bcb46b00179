// A short match in memory, whose packets the input changes on their way.
#include "netsync/src/envelope.hpp"
#include "support/bytes.hpp"
#include "tests/fuzz/targets.hpp"

#include <samestep/match.hpp>

namespace samestep::fuzz {
namespace {

/// The input is a list of edits: how many packets to let pass, a place in the next one's body, and a block. Below 128
/// the block is laid over the body from that place, with exclusive or. Else it replaces the body's end.
class Meddler {
public:
    explicit Meddler(ByteSpan edits) : edits_(edits) { readNext(); }

    Bytes pass(const Bytes& packet) {
        if (wait_-- != 0) return packet;
        const netsync::Envelope envelope = *sealer_.open(packet);
        Bytes body(envelope.body.begin(), envelope.body.end());
        const std::size_t start = std::min<std::size_t>(place_ % 128, body.size());
        if (place_ >= 128) body.resize(start);
        body.resize(std::max(body.size(), start + block_.size()));
        for (std::size_t i = 0; i < block_.size(); ++i) body[start + i] ^= block_[i];
        readNext();
        return sealer_.seal(envelope.kind, envelope.token, body);
    }

private:
    void readNext() {
        const bool more = accepts([this] {
            wait_ = edits_.integer<std::uint8_t>();
            place_ = edits_.integer<std::uint8_t>();
            block_ = edits_.block();
        });
        if (!more) wait_ = -1;
    }

    netsync::Sealer sealer_;
    ByteReader edits_;
    int wait_ = -1;
    std::uint8_t place_ = 0;
    ByteSpan block_;
};

template <Number R>
struct Machine {
    Machine() {
        world.add({.motion = Motion::Static, .colliders = {{.shape = Plane{}}}});
        const BodyId ball = world.add({.position = {0, 1, 0}, .colliders = {{.shape = Sphere<R>{}}}});
        for (int player = 0; player < 2; ++player) world.addPlayer({ball, 4000});
    }

    World<R> world;
    std::optional<Match<R>> match;
};

/// A host, a guest, and a spectator who comes late. With `desync`, the guest's world goes wrong and is repaired.
template <Number R>
bool playMatch(bool desync, ByteSpan edits) {
    constexpr int frames = 40, spectatorFrame = 16;
    const auto logic = [](World<R>& world, std::span<const Input> inputs) { world.step(inputs); };
    const auto bot = [](std::uint32_t player, Tick tick) { return Gamepad::bot(1, player, tick * 4).encode(); };
    std::array<Machine<R>, 3> machines;
    machines[0].match = Match<R>::host(machines[0].world, logic, {.seats = {0}, .input = bot},
                                       {.rules = {.lastTick = 30}, .repair = [](const Desync&) { return true; }});
    machines[1].match = Match<R>::join(machines[1].world, logic, {.seats = {1}, .input = bot}, 0);
    if (desync) machines[1].world.injectDesync(4);

    Meddler meddler(edits);
    for (int frame = 0; frame < frames; ++frame) {
        const Time now = std::chrono::milliseconds(20 * frame);
        if (frame == spectatorFrame) machines[2].match = Match<R>::join(machines[2].world, logic, {}, 0);
        for (Address from = 0; from < machines.size() && machines[from].match; ++from) {
            for (const Packet& packet : machines[from].match->advance(now))
                machines.at(packet.address).match->receive({from, meddler.pass(packet.bytes)}, now);
        }
    }
    return machines[2].world.tick() > 0;
}

bool runPackets(ByteSpan input) {
    return onItsPath(input, [&]<Number R>(R, ByteSpan edits) { return playMatch<R>((input[0] & 2) != 0, edits); });
}

std::vector<Bytes> packetSeeds() {
    std::vector<Bytes> seeds;
    for (std::uint8_t packet = 0; packet < 80; packet += 3)
        seeds.push_back({static_cast<std::uint8_t>(packet % 4), packet, 0, 8, 0, 0, 0, 0, 0, 0, 0, 0});
    return seeds;
}

}  // namespace

const Target packetTarget{"packet", runPackets, packetSeeds};

}  // namespace samestep::fuzz
