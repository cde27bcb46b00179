#include "replay/src/entry.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace samestep::replay {
namespace {

// The first byte of an entry in a chunk of ticks.
constexpr std::uint8_t newInputs = 1, newGameHash = 2, commandTag = 4, newSeats = 8, hasOrders = 16;
constexpr std::uint8_t stepFlags = newInputs | newGameHash | newSeats | hasOrders;
static_assert(allSeats == 0xffff, "seats are stored in 16 bits");
// The flags of a state.
constexpr std::uint8_t replaces = 1, betweenTicks = 2;

void require(bool condition, const char* cause) {
    if (!condition) throw Error(ErrorCode::BadData, cause);
}

void readBlock(ByteReader& in, Bytes& bytes) {
    const ByteSpan block = in.block();
    bytes.assign(block.begin(), block.end());
}

void encodeOrders(ByteWriter out, const std::vector<TickOrder>& orders) {
    out.varint(orders.size());
    for (const TickOrder& order : orders) {
        out.varint(order.player);
        out.block(order.data);
    }
}

void decodeOrders(ByteReader& in, std::vector<TickOrder>& orders) {
    const std::uint64_t count = in.varint();
    require(count <= limits::orders, "a tick has too many orders");
    orders.resize(static_cast<std::size_t>(count));
    for (TickOrder& order : orders) {
        const std::uint64_t player = in.varint();
        require(player <= TickOrder::noPlayer, "an order is from a seat that cannot exist");
        order.player = static_cast<std::uint32_t>(player);
        readBlock(in, order.data);
        require(order.data.size() <= limits::orderBytes, "an order is too long");
    }
}

}  // namespace

TickRange clippedTo(const ReplayInfo& info, TickRange range) {
    if (range.first > range.last || range.first > info.lastTick || range.last < info.firstTick) {
        throw Error(ErrorCode::InvalidArgument, "the replay has ticks " + std::to_string(info.firstTick) + " to " +
                                                    std::to_string(info.lastTick) + ", and the clip would have none");
    }
    return {std::max(range.first, info.firstTick), std::min(range.last, info.lastTick)};
}

void encodeHeader(ByteWriter out, const ReplayInfo& info) {
    out.integer(info.simulationVersion);
    out.integer(static_cast<std::uint8_t>(info.path));
    out.integer(static_cast<std::uint16_t>(info.tickRate));
    out.text(info.buildId);
    out.integer(static_cast<std::uint8_t>(info.inputsOnly ? 1 : 0));
}

void decodeHeader(ByteReader in, ReplayInfo& info) {
    info.simulationVersion = in.integer<std::uint32_t>();
    info.path = static_cast<NumberPath>(in.integer<std::uint8_t>());
    info.tickRate = in.integer<std::uint16_t>();
    info.buildId = in.text();
    // Format 1 ends here.
    info.inputsOnly = in.remaining() > 0 && in.integer<std::uint8_t>() != 0;
    require(info.path <= NumberPath::Float, "the number path is unknown");
    require(info.tickRate > 0, "the tick rate is zero");
    require(info.buildId.size() <= limits::nameBytes, "the build id is too long");
}

void encodeState(ByteWriter out, const ReplayEntry& entry) {
    out.integer(static_cast<std::uint8_t>((entry.kind == Kind::Replacement ? replaces : 0) |
                                          (entry.betweenTicks ? betweenTicks : 0)));
    out.integer(entry.tick);
    out.integer(entry.hash);
    out.integer(entry.gameHash);
    out.block(entry.data);
    out.block(entry.gameState);
}

void decodeState(Bytes& content, ReplayEntry& entry) {
    ByteReader in(content);
    const auto flags = in.integer<std::uint8_t>();
    entry.kind = (flags & replaces) != 0 ? Kind::Replacement : Kind::Keyframe;
    entry.betweenTicks = (flags & betweenTicks) != 0;
    entry.tick = in.integer<Tick>();
    require(entry.tick >= 0, "a tick is negative");
    entry.hash = in.integer<Hash>();
    entry.gameHash = in.integer<Hash>();
    const ByteSpan world = in.block();
    readBlock(in, entry.gameState);
    content.erase(content.begin(), content.begin() + (world.data() - content.data()));
    content.resize(world.size());
    entry.data = std::exchange(content, {});
}

void TickCoder::encode(ByteWriter out, const ReplayEntry& entry) {
    if (entry.kind == Kind::Command) {
        out.integer(commandTag);
        out.block(entry.data);
        return;
    }
    const bool inputsChanged = entry.inputs != inputs_, gameChanged = entry.gameHash != gameHash_;
    const bool seatsChanged = entry.taken != taken_, ordered = !entry.orders.empty();
    out.integer(static_cast<std::uint8_t>((inputsChanged ? newInputs : 0) | (gameChanged ? newGameHash : 0) |
                                          (seatsChanged ? newSeats : 0) | (ordered ? hasOrders : 0)));
    if (inputsChanged) encodeInputs(out, entry.inputs);
    if (seatsChanged) out.integer(static_cast<std::uint16_t>(taken_ = entry.taken));
    if (ordered) encodeOrders(out, entry.orders);
    if (gameChanged) out.integer(gameHash_ = entry.gameHash);
    out.integer(entry.hash);
}

void TickCoder::decode(ByteReader& in, ReplayEntry& entry) {
    const auto tag = in.integer<std::uint8_t>();
    require(tag == commandTag || (tag & ~stepFlags) == 0, "an entry is of an unknown kind");
    entry.kind = tag == commandTag ? Kind::Command : Kind::Step;
    if (entry.kind == Kind::Command) return readBlock(in, entry.data);

    require(entry.tick < std::numeric_limits<Tick>::max(), "there are too many ticks");
    ++entry.tick;
    if ((tag & newInputs) != 0) decodeInputs(in);
    if ((tag & newSeats) != 0) taken_ = in.integer<std::uint16_t>();
    entry.orders.clear();
    if ((tag & hasOrders) != 0) decodeOrders(in, entry.orders);
    if ((tag & newGameHash) != 0) gameHash_ = in.integer<Hash>();
    entry.inputs = inputs_;
    entry.taken = taken_;
    entry.gameHash = gameHash_;
    entry.hash = in.integer<Hash>();
}

void TickCoder::encodeInputs(ByteWriter out, const std::vector<Input>& inputs) {
    inputs_.resize(inputs.size());
    std::uint64_t changed = 0;
    for (std::size_t player = 0; player < inputs.size(); ++player)
        if (inputs[player] != inputs_[player]) changed |= std::uint64_t{1} << player;
    out.varint(inputs.size());
    out.varint(changed);
    for (std::size_t player = 0; player < inputs.size(); ++player)
        if ((changed >> player & 1) != 0) out.block(inputs_[player] = inputs[player]);
}

void TickCoder::decodeInputs(ByteReader& in) {
    const std::uint64_t players = in.varint(), changed = in.varint();
    require(players <= limits::players, "a tick has too many inputs");
    inputs_.resize(static_cast<std::size_t>(players));
    for (std::size_t player = 0; player < inputs_.size(); ++player) {
        if ((changed >> player & 1) != 0) readBlock(in, inputs_[player]);
        require(inputs_[player].size() <= limits::inputBytes, "an input is too long");
    }
}

}  // namespace samestep::replay
