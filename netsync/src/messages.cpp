#include "netsync/src/messages.hpp"

#include "replay/src/compression.hpp"

namespace samestep::netsync {
namespace {

constexpr std::uint32_t helloMagic = 0x504e5353;  // "SSNP"
constexpr Time longestTimeout = std::chrono::hours(1);

// The flags of a status.
constexpr std::uint8_t isStarted = 1, hasSeatedFrom = 2, hasPausedAt = 4, hasSum = 8, isBrief = 16;

void writeTime(ByteWriter& out, Time time) { out.varint(static_cast<std::uint64_t>(time.count())); }
Time readTime(ByteReader& in) { return Time(readUpTo(in, longestTimeout.count())); }
bool readBool(ByteReader& in) { return readUpTo(in, 1) == 1; }
SeatMask readSeats(ByteReader& in) { return readUpTo(in, (SeatMask{1} << limits::players) - 1); }

void write(ByteWriter& out, const SavedState& state) {
    out.block(state.world);
    out.block(state.game);
}
SavedState readState(ByteReader& in) { return {readBytes(in), readBytes(in)}; }

void write(ByteWriter& out, const Rules& message) {
    const MatchRules& rules = message.rules;
    out.varint(rules.players);
    out.varint(rules.mode == SyncMode::Lockstep ? 1 : 0);
    for (const Tick tick : {rules.inputDelay, rules.window, rules.lastTick}) writeTick(out, tick);
    writeTime(out, rules.timeout);
    out.varint(rules.governed ? 1 : 0);
}
Rules readRules(ByteReader& in) {
    const MatchRules rules{readUpTo(in, limits::players),
                           readBool(in) ? SyncMode::Lockstep : SyncMode::Rollback,
                           readTick(in),
                           readTick(in),
                           readTick(in),
                           readTime(in),
                           readBool(in)};
    validate(rules);
    return {rules};
}

void write(ByteWriter& out, const StateTransfer& transfer) {
    writeTick(out, transfer.tick);
    out.integer(transfer.sum);
    out.varint(transfer.state ? 1 : 0);
    if (transfer.state) write(out, *transfer.state);
    for (const auto& [key, encoding] : transfer.shapes) {
        out.integer(key);
        out.block(encoding);
    }
}
StateTransfer readStateTransfer(ByteReader& in) {
    StateTransfer transfer{readTick(in), in.integer<Hash>()};
    if (readBool(in)) transfer.state = readState(in);
    while (in.remaining() > 0) {
        const auto key = in.integer<std::uint64_t>();
        transfer.shapes[key] = readBytes(in);
    }
    return transfer;
}

void write(ByteWriter& out, const DesyncQuery& query) {
    writeTick(out, query.first);
    for (const Hash hash : query.hashes) out.integer(hash);
}
DesyncQuery readDesyncQuery(ByteReader& in) {
    DesyncQuery query{readTick(in)};
    while (in.remaining() > 0) query.hashes.push_back(in.integer<Hash>());
    return query;
}

void write(ByteWriter& out, const DesyncReply& reply) {
    writeTick(out, reply.tick);
    write(out, reply.state);
}

void write(ByteWriter& out, const DesyncReport& report) {
    const Desync& desync = report.desync;
    out.varint(report.fatal ? 1 : 0);
    writeTick(out, desync.tick);
    SeatMask seats = 0;
    for (const std::uint32_t seat : desync.seats) seats |= SeatMask{1} << seat;
    out.varint(seats);
    write(out, desync.hostState);
    out.varint(desync.differences.size());
    for (const Difference& found : desync.differences) {
        for (const std::string* text : {&found.body, &found.record, &found.field, &found.first, &found.second})
            out.text(*text);
        out.integer(found.firstBits);
        out.integer(found.secondBits);
    }
}
DesyncReport readDesyncReport(ByteReader& in) {
    constexpr int maxDifferences = 1000;
    const bool fatal = readBool(in);
    Desync desync{.tick = readTick(in), .seats = seatsIn(readSeats(in)), .hostState = readState(in)};
    for (int left = readUpTo(in, maxDifferences); left > 0; --left)
        desync.differences.push_back({in.text(), in.text(), in.text(), in.text(), in.text(),
                                      in.integer<std::uint64_t>(), in.integer<std::uint64_t>()});
    return {std::move(desync), fatal};
}

void write(ByteWriter& out, const EarlyEnd& end) { writeTick(out, end.lastTick); }

}  // namespace

std::string Identity::explainDifference(const Identity& guest) const {
    const auto both = [](const std::string& what, const std::string& ours, const std::string& theirs) {
        return "the " + what + " differs: the host's is " + ours + " and the guest's is " + theirs;
    };
    const auto nameOfPath = [](NumberPath which) { return which == NumberPath::Fixed ? "fixed" : "float"; };
    if (simulation != guest.simulation)
        return both("simulation version", std::to_string(simulation), std::to_string(guest.simulation));
    if (buildId != guest.buildId) return both("build id", '"' + buildId + '"', '"' + guest.buildId + '"');
    if (path != guest.path) return both("number path (math)", nameOfPath(path), nameOfPath(guest.path));
    if (tickRate != guest.tickRate)
        return both("scene's tick rate", std::to_string(tickRate), std::to_string(guest.tickRate));
    if (world != guest.world) return "the scene differs: the two worlds have different starting states";
    if (game != guest.game) return "the starting state of the game's own fields differs";
    if (content != guest.content) return "the scene differs in its content, though the starting states are equal";
    return "";
}

bool Hello::startsLikeOne(ByteSpan body) {
    return body.size() >= 2 * sizeof(helloMagic) && ByteReader(body).integer<std::uint32_t>() == helloMagic;
}

Hello Hello::read(ByteReader in) {
    require(in.integer<std::uint32_t>() == helloMagic);
    Hello hello{in.integer<std::uint32_t>()};
    if (hello.protocol != protocolVersion) return hello;
    hello.cookie = in.integer<Token>();
    hello.identity = {in.integer<std::uint32_t>(),
                      readBool(in) ? NumberPath::Float : NumberPath::Fixed,
                      readUpTo(in, limits::fastestTickRate),
                      in.integer<Hash>(),
                      in.integer<Hash>(),
                      in.integer<Hash>(),
                      in.text()};
    require(hello.identity.buildId.size() <= limits::nameBytes);
    hello.seats = readSeats(in);
    hello.seatKey = in.integer<Hash>();
    return hello;
}

Bytes Hello::encode() const {
    Bytes body;
    ByteWriter out(body);
    out.integer(helloMagic);
    out.integer(protocol);
    out.integer(cookie);
    out.integer(identity.simulation);
    out.varint(identity.path == NumberPath::Float ? 1 : 0);
    out.varint(static_cast<std::uint64_t>(identity.tickRate));
    for (const Hash hash : {identity.world, identity.game, identity.content}) out.integer(hash);
    out.text(identity.buildId);
    out.varint(seats);
    out.integer(seatKey);
    return body;
}

Refusal Refusal::read(ByteReader in) {
    Refusal refusal{in.text()};
    if (in.remaining() > 0) refusal.holderSilence = readTime(in);
    return refusal;
}

Bytes Refusal::encode() const {
    Bytes body;
    ByteWriter out(body);
    out.text(reason);
    if (holderSilence) writeTime(out, std::min(*holderSilence, longestTimeout));
    return body;
}

Status Status::read(ByteReader& in) {
    const auto flags = in.integer<std::uint8_t>();
    Status status{.tick = readTick(in), .brief = flags == isBrief, .started = (flags & isStarted) != 0};
    if (!status.brief) {
        status.wanted.resize(readUpTo(in, limits::players + 1));
        for (Tick& tick : status.wanted) tick = readTick(in, status.tick);
        status.checked = readTick(in, status.tick);
    }
    if ((flags & hasSum) != 0) {
        status.statesLoaded = readUpTo(in, std::numeric_limits<std::uint32_t>::max());
        status.sum = in.integer<Hash>();
        status.stepTime = readUpTo(in, std::numeric_limits<std::uint32_t>::max());
    }
    if ((flags & hasSeatedFrom) != 0) status.seatedFrom = readTick(in, status.tick);
    if ((flags & hasPausedAt) != 0) status.pausedAt = readTick(in, status.tick);
    while (in.remaining() > 0) status.segments.push_back(Segment::read(in, status.tick));
    return status;
}

void Status::write(ByteWriter& out) const {
    const int flags = (started ? isStarted : 0) | (seatedFrom ? hasSeatedFrom : 0) | (pausedAt ? hasPausedAt : 0) |
                      (statesLoaded > 0 ? hasSum : 0);
    out.integer(brief ? isBrief : static_cast<std::uint8_t>(flags));
    writeTick(out, tick);
    if (brief) return;
    out.varint(wanted.size());
    for (const Tick first : wanted) writeTick(out, first, tick);
    writeTick(out, checked, tick);
    if (statesLoaded > 0) {
        out.varint(statesLoaded);
        out.integer(sum);
        out.varint(stepTime);
    }
    if (seatedFrom) writeTick(out, *seatedFrom, tick);
    if (pausedAt) writeTick(out, *pausedAt, tick);
}

Bytes encode(const Message& message) {
    Bytes plain, packed;
    ByteWriter out(plain);
    out.varint(message.index());
    std::visit([&](const auto& content) { write(out, content); }, message);
    replay::pack(plain, packed);
    return packed;
}

Message decodeMessage(ByteSpan packed, std::size_t mostBytes) {
    Bytes plain;
    replay::unpack(packed, plain, mostBytes);
    ByteReader in(plain);
    switch (readUpTo(in, std::variant_size_v<Message> - 1)) {
        case 0: return readRules(in);
        case 1: return readStateTransfer(in);
        case 2: return readDesyncQuery(in);
        case 3: return DesyncReply{readTick(in), readState(in)};
        case 4: return readDesyncReport(in);
        default: return EarlyEnd{readTick(in)};
    }
}

void validate(const MatchRules& rules) {
    const auto demand = [](bool condition, const char* name, const char* range) {
        if (!condition) throw Error(ErrorCode::InvalidArgument, name, std::string("is not from ") + range);
    };
    demand(rules.players >= 1 && rules.players <= limits::players, "players", "1 to 16");
    demand(rules.inputDelay >= 0 && rules.inputDelay <= deepestWindow, "inputDelay", "0 to 256");
    demand(rules.window >= 1 && rules.window <= deepestWindow, "window", "1 to 256");
    demand(rules.timeout >= std::chrono::milliseconds(100) && rules.timeout <= longestTimeout, "timeout",
           "100 ms to an hour");
}

}  // namespace samestep::netsync
