#include "netsync/src/messages.hpp"

#include "replay/src/compression.hpp"

namespace samestep::netsync {
namespace {

void write(ByteWriter& out, const SavedState& state) {
    out.block(state.world);
    out.block(state.game);
}
SavedState readState(ByteReader& in) { return {readBytes(in), readBytes(in)}; }

void write(ByteWriter& out, const MatchRules& rules) {
    out.varint(rules.players);
    writeBool(out, rules.mode == SyncMode::Lockstep);
    for (const Tick tick : {rules.inputDelay, rules.window, rules.lastTick}) writeTick(out, tick);
    writeTime(out, rules.timeout);
    writeBool(out, rules.governed);
    writeTime(out, rules.maxAddedDelay);
    writeTime(out, rules.maxWait.value_or(Time{}));
    writeBool(out, rules.hostMigration);
}
MatchRules readRules(ByteReader& in) {
    const MatchRules rules{.players = readUpTo(in, limits::players),
                           .mode = readBool(in) ? SyncMode::Lockstep : SyncMode::Rollback,
                           .inputDelay = readTick(in),
                           .window = readTick(in),
                           .lastTick = readTick(in),
                           .timeout = readTime(in),
                           .governed = readBool(in),
                           .maxAddedDelay = readTime(in),
                           .maxWait = readTime(in),
                           .hostMigration = readBool(in)};
    validate(rules);
    return rules;
}

void write(ByteWriter& out, const Welcome& welcome) {
    write(out, welcome.rules);
    out.varint(welcome.id);
    out.varint(welcome.seats);
    if (welcome.historyFrom) writeTick(out, *welcome.historyFrom);
}
Welcome readWelcome(ByteReader& in) {
    Welcome welcome{readRules(in), readNumber(in), readSeats(in)};
    require(welcome.seats >> welcome.rules.players == 0);
    if (in.remaining() > 0) welcome.historyFrom = readTick(in);
    return welcome;
}

void write(ByteWriter& out, const StateStart& start) {
    writeTick(out, start.tick);
    out.integer(start.sum);
    if (start.game) out.block(*start.game);
}
StateStart readStateStart(ByteReader& in) {
    StateStart start{readTick(in), in.integer<Hash>()};
    if (in.remaining() > 0) start.game = readBytes(in);
    return start;
}

void write(ByteWriter& out, const StatePiece& piece) {
    out.block(piece.bytes);
    writeBool(out, piece.last);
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
    writeBool(out, report.fatal);
    writeTick(out, desync.tick);
    out.varint(maskOf(desync.seats));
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

void write(ByteWriter& out, const NewInputDelay& delay) { writeTick(out, delay.ticks); }
void write(ByteWriter& out, const Kick& kick) { out.text(kick.reason); }

void write(ByteWriter& out, const Roster& roster) {
    for (const Member& member : roster.members) {
        out.varint(member.id);
        out.varint(maskOf(member.seats));
        out.block(member.description);
        writeBool(out, member.isHost);
    }
}
Roster readRoster(ByteReader& in) {
    Roster roster;
    while (in.remaining() > 0)
        roster.members.push_back({readNumber(in), seatsIn(readSeats(in)), readBytes(in, longestNote), readBool(in)});
    return roster;
}

void write(ByteWriter& out, const MatchMessage& message) {
    out.varint(message.from);
    out.varint(message.to);
    out.block(message.bytes);
}

void write(ByteWriter& out, const Order& order) {
    out.varint(order.number);
    out.varint(order.member);
    out.varint(order.serial);
    out.varint(order.content.player);
    out.block(order.content.data);
}
Order readOrder(ByteReader& in) {
    return {in.varint(),
            readNumber(in),
            readNumber(in),
            {readUpTo(in, TickOrder::noPlayer), readBytes(in, limits::orderBytes)}};
}

void write(ByteWriter& out, const History& history) {
    writeTick(out, history.confirmed);
    out.varint(history.inputs.size());
    for (const SeatInput& input : history.inputs) {
        writeBool(out, input.taken);
        out.block(input.input);
    }
    for (const Order& order : history.orders) write(out, order);
}
History readHistory(ByteReader& in) {
    History history{readTick(in)};
    for (auto left = readUpTo(in, longestLead * (limits::players + 1)); left > 0; --left)
        history.inputs.push_back({readBool(in), readBytes(in, limits::inputBytes)});
    while (in.remaining() > 0) history.orders.push_back(readOrder(in));
    return history;
}

}  // namespace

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
        case 0: return readWelcome(in);
        case 1: return readStateStart(in);
        case 2: return StatePiece{readBytes(in), readBool(in)};
        case 3: return readDesyncQuery(in);
        case 4: return DesyncReply{readTick(in), readState(in)};
        case 5: return readDesyncReport(in);
        case 6: return EarlyEnd{readTick(in)};
        case 7: return NewInputDelay{readUpTo(in, deepestWindow)};
        case 8: return readRoster(in);
        case 9: return Kick{in.text()};
        case 10: return MatchMessage{readNumber(in), readNumber(in), readBytes(in, limits::orderBytes)};
        case 11: return readOrder(in);
        default: return readHistory(in);
    }
}

void validate(const MatchRules& rules) {
    const auto demand = [](bool condition, const char* name, const char* range) {
        if (!condition) throw Error(ErrorCode::InvalidArgument, name, std::string("is not from ") + range);
    };
    demand(rules.players >= 1 && rules.players <= limits::players, "players", "1 to 16");
    demand(rules.inputDelay >= 0 && rules.inputDelay <= deepestWindow, "inputDelay", "0 to 256");
    demand(rules.window >= 1 && rules.window <= deepestWindow, "window", "1 to 256");
    demand(rules.timeout >= std::chrono::milliseconds(100) && rules.timeout <= longestTime, "timeout",
           "100 ms to an hour");
    const auto fits = [](Time time) { return time >= Time{} && time <= longestTime; };
    demand(fits(rules.maxAddedDelay), "maxAddedDelay", "0 to an hour");
    demand(fits(rules.maxWait.value_or(Time{})), "maxWait", "0 to an hour");
}

}  // namespace samestep::netsync
