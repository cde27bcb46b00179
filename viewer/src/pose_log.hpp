// Where everything is drawn. These poses are rounded, and the page never shows them as numbers.
#pragma once

#include "viewer/src/things.hpp"

namespace samestep::viewer {

/// One body's poses. A sample starts with twice the ticks since the last one, plus 1 if asleep. Then come position and
/// rotation, as residuals from a linear extrapolation of the last two samples. Most residuals fit one byte.
class PoseTrack {
public:
    using Numbers = std::array<std::int64_t, 7>;

    /// `lastKept` is the last tick at which it would have been kept, had it moved.
    void add(Tick tick, Tick lastKept, const Numbers& numbers, bool asleep) {
        if (samples > 0 && tick_ < lastKept) append(lastKept, last_, asleep_);
        append(tick, numbers, asleep);
    }

    Bytes bytes;
    std::uint32_t samples = 0;

private:
    void append(Tick tick, Numbers numbers, bool asleep) {
        ByteWriter out(bytes);
        out.varint(2 * static_cast<std::uint64_t>(tick - std::exchange(tick_, tick)) + ((asleep_ = asleep) ? 1 : 0));
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const std::int64_t step = numbers[i] - last_[i], residual = step - step_[i];
            out.varint(static_cast<std::uint64_t>(residual < 0 ? -2 * residual - 1 : 2 * residual));
            step_[i] = samples == 0 ? 0 : step;
        }
        last_ = numbers;
        ++samples;
    }

    Numbers last_{}, step_{};
    Tick tick_ = 0;
    bool asleep_ = false;
};

template <Number R>
class PoseLog {
public:
    PoseLog(const World<R>& world, Things<R>& things) : world_(world), things_(things) {}

    void noteMoved(BodyId body, Tick tick);
    /// How many samples `keep` would add.
    std::size_t cost() const { return due_.size() + 4 * things_.wheels.size(); }
    void keep(Tick tick);
    void write(JsonWriter& json, BinaryStore& store);

private:
    PoseTrack& trackOf(int number);
    void add(int number, Tick tick, const Transform<R>& pose, bool asleep);
    void add(BodyId body, int number, Tick tick);

    const World<R>& world_;
    Things<R>& things_;
    std::vector<PoseTrack> tracks_;
    DueList<BodyId> due_;
    Tick lastKept_ = 0;
};

}  // namespace samestep::viewer
