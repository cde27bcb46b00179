#include "viewer/src/contact_log.hpp"

#include "support/to_float.hpp"

#include <limits>

namespace samestep::viewer {
namespace {

/// Metres. As for the world's own events, a contact without load begins at the first gap and ends past the second.
constexpr double touchingGap = 0.0001, partedGap = 0.002;
constexpr double noImpulse = std::numeric_limits<double>::quiet_NaN();

}  // namespace

template <Number R>
void ContactLog<R>::update(const WorldChanges& changes) {
    fresh_ = false;
    for (const BodyId body : changes.edited) {
        if (!body) continue;
        if (world_.isCharacter(body)) characters_.insert(body);
        if (world_.definition(body).contactEvents)
            reporting_.insert(things_.numberOf(body));
        else
            reporting_.erase(things_.numberOf(body));
    }
    std::erase_if(characters_, [&](BodyId body) { return !world_.contains(body) || !world_.isCharacter(body); });
}

template <Number R>
auto ContactLog<R>::points() -> const std::vector<Point>& {
    if (std::exchange(fresh_, true)) return points_;
    points_.clear();
    world_.contactPoints(found_);
    for (const ContactPoint<R>& each : found_) {
        if (each.impulse <= 0 && each.distance > R(partedGap)) continue;
        points_.push_back({things_.numberOf(each.a.body), things_.numberOf(each.b.body), each.a.body, each.point,
                           each.normal, each.impulse, each.impulse > 0 || each.distance <= R(touchingGap)});
    }
    for (const BodyId character : characters_)
        for (const Hit<R>& hit : world_.characterContacts(character))
            points_.push_back(
                {things_.numberOf(character), things_.numberOf(hit.body), character, hit.point, -hit.normal, {}, true});
    return points_;
}

template <Number R>
auto ContactLog<R>::pairs() -> std::vector<Pair> {
    std::vector<Pair> all, merged;
    for (const Point& point : points())
        all.push_back({std::minmax(point.a, point.b), &point, point.impulse.value_or(0).toDouble(), point.firm});
    std::stable_sort(all.begin(), all.end(), [](const Pair& x, const Pair& y) { return x.things < y.things; });
    for (const Pair& each : all) {
        if (merged.empty() || merged.back().things != each.things) {
            merged.push_back(each);
            continue;
        }
        Pair& pair = merged.back();
        if (each.chief->impulse > pair.chief->impulse) pair.chief = each.chief;
        pair.impulse += each.impulse;
        pair.firm |= each.firm;
    }
    return merged;
}

template <Number R>
void ContactLog<R>::followPairs(MarkLog<R>* marks) {
    const auto mark = [&](const char* text, std::pair<int, int> pair, const std::optional<Blow>& blow) {
        if (marks != nullptr && !reporting_.contains(pair.first) && !reporting_.contains(pair.second))
            marks->add(Lane::Contact, text, pair.first, pair.second, blow);
    };
    const std::vector<std::pair<int, int>> before = std::exchange(touching_, {});
    for (const Pair& pair : pairs()) {
        const bool touched = std::binary_search(before.begin(), before.end(), pair.things);
        if (touched || pair.firm) touching_.push_back(pair.things);
        if (!touched && pair.firm)
            mark("contactEnter", pair.things,
                 Blow{toFloat(pair.chief->point), pair.chief->impulse ? pair.impulse : noImpulse});
    }
    for (const std::pair<int, int>& pair : before)
        if (!std::binary_search(touching_.begin(), touching_.end(), pair)) mark("contactExit", pair, {});
}

// A point is its two bodies, and as singles its offset from the first one's origin, the normal and the impulse.
template <Number R>
std::size_t ContactLog<R>::keep(Tick tick, BinaryStore& store) {
    Bytes data;
    for (const Point& each : points()) {
        ByteWriter out(data);
        out.integer(each.a), out.integer(each.b);
        writeSingles(data, toFloat(each.point) - toFloat(world_.position(each.bodyA)));
        writeSingles(data, toFloat(each.normal));
        out.integer(
            std::bit_cast<std::uint32_t>(static_cast<float>(each.impulse ? each.impulse->toDouble() : noImpulse)));
    }
    if (data == lastKept_) return 0;
    store.add(frames_.beginObject().field("tick", tick).key("data"), data);
    frames_.endObject();
    lastKept_ = std::move(data);
    return points_.size();
}

template class ContactLog<Fixed>;
template class ContactLog<Float>;

}  // namespace samestep::viewer
