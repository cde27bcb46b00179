#include "viewer/src/pose_log.hpp"

#include "support/to_float.hpp"

#include <cmath>

namespace samestep::viewer {

template <Number R>
PoseTrack& PoseLog<R>::trackOf(int number) {
    tracks_.resize(things_.size());
    return tracks_[static_cast<std::size_t>(number)];
}

template <Number R>
void PoseLog<R>::add(int number, Tick tick, const Transform<R>& pose, bool asleep) {
    const auto steps = [](Float value, double perUnit) {
        return static_cast<std::int64_t>(std::floor(value.toDouble() * perUnit + 0.5));
    };
    const auto [p, q] = toFloat(pose);
    constexpr double perMetre = 2048, perOne = 4096;
    trackOf(number).add(tick, lastKept_,
                        {steps(p.x, perMetre), steps(p.y, perMetre), steps(p.z, perMetre), steps(q.x, perOne),
                         steps(q.y, perOne), steps(q.z, perOne), steps(q.w, perOne)},
                        asleep);
}

template <Number R>
void PoseLog<R>::add(BodyId body, int number, Tick tick) {
    add(number, tick, {world_.position(body), world_.rotation(body)}, world_.isAsleep(body));
}

template <Number R>
void PoseLog<R>::noteMoved(BodyId body, Tick tick) {
    const int number = things_.numberOf(body);
    // However short its life, a body has a pose.
    trackOf(number).samples > 0 ? due_.add(body, number) : add(body, number, tick);
}

template <Number R>
void PoseLog<R>::keep(Tick tick) {
    for (const auto& [body, number] : due_.take())
        if (things_.bodies.numberOf(body) == number) add(body, number, tick);
    for (const auto& [id, vehicle] : things_.vehicles.living()) {
        auto thing = things_.wheels[vehicle].begin();
        for (const WheelState<R>& wheel : world_.vehicleState(id).wheels) add(*thing++, tick, wheel.pose, false);
    }
    lastKept_ = tick;
}

template <Number R>
void PoseLog<R>::write(JsonWriter& json, BinaryStore& store) {
    tracks_.resize(things_.size());
    json.key("poses").beginList();
    for (const PoseTrack& track : tracks_) {
        store.add(json.beginObject().field("samples", track.samples).key("data"), track.bytes);
        json.endObject();
    }
    json.endList();
}

template class PoseLog<Fixed>;
template class PoseLog<Float>;

}  // namespace samestep::viewer
