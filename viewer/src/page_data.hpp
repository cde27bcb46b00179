// The pieces of which a recording is made.
#pragma once

#include "scene/src/json_writer.hpp"
#include "support/bytes.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace samestep::viewer {

using scene::JsonWriter;

/// A recording's binary data. Its JSON refers to a part by a start and a length.
class BinaryStore {
public:
    void add(JsonWriter& json, ByteSpan data) {
        json.beginList().value(bytes.size()).value(data.size()).endList();
        ByteWriter(bytes).raw(data);
    }

    Bytes bytes;
};

inline void writeDouble(Bytes& out, double value) { ByteWriter(out).integer(std::bit_cast<std::uint64_t>(value)); }

inline void writeSingles(Bytes& out, const Vec3<Float>& v) {
    for (int axis = 0; axis < 3; ++axis)
        ByteWriter(out).integer(std::bit_cast<std::uint32_t>(static_cast<float>(v[axis].toDouble())));
}

/// Strings that are stored once, and referred to by number.
class TextTable {
public:
    std::uint32_t numberOf(const std::string& text) {
        const auto [entry, isNew] = numbers_.try_emplace(text, static_cast<std::uint32_t>(texts_.size()));
        if (isNew) texts_.push_back(&entry->first), bytes_ += text.size();
        return entry->second;
    }
    std::size_t bytes() const { return bytes_; }
    void write(JsonWriter& json) const {
        json.beginList();
        for (const std::string* text : texts_) json.value(*text);
        json.endList();
    }

private:
    std::map<std::string, std::uint32_t> numbers_;
    std::vector<const std::string*> texts_;
    std::size_t bytes_ = 0;
};

/// A set of ticks that is built in order. It is written as the ticks at which it begins and ends, by turns.
class TickSet {
public:
    /// Holds from `tick` on.
    void set(Tick tick, bool included) {
        if (included == (edges_.size() % 2 == 1)) return;
        if (!edges_.empty() && edges_.back() == tick)
            edges_.pop_back();
        else
            edges_.push_back(tick);
    }
    bool contains(Tick tick) const {
        return (std::upper_bound(edges_.begin(), edges_.end(), tick) - edges_.begin()) % 2 == 1;
    }
    void write(JsonWriter& json) const {
        json.beginList();
        for (const Tick edge : edges_) json.value(edge);
        json.endList();
    }

private:
    std::vector<Tick> edges_;
};

/// Spreads a number of items evenly over the ticks. A tick's items are skipped if they exceed what has accrued.
class Budget {
public:
    Budget(double items, Tick ticks) : perTick_(items / (ticks + 1.0)), credit_(items / 20) {}

    /// Once for each tick.
    void accrue() { credit_ += perTick_; }
    bool covers(std::size_t items) const { return credit_ >= static_cast<double>(items); }
    /// What has to be kept is never charged to later ticks.
    void spend(std::size_t items) { credit_ = std::max(credit_ - static_cast<double>(items), 0.0); }

private:
    double perTick_, credit_;
};

/// The things that have changed since they were last kept.
template <class Id>
class DueList {
public:
    void add(Id id, int number) {
        const auto index = static_cast<std::size_t>(number);
        listed_.resize(std::max(listed_.size(), index + 1));
        if (!listed_[index]) entries_.push_back({id, number});
        listed_[index] = true;
    }
    std::size_t size() const { return entries_.size(); }
    std::vector<std::pair<Id, int>> take() {
        for (const auto& entry : entries_) listed_[static_cast<std::size_t>(entry.second)] = false;
        return std::exchange(entries_, {});
    }

private:
    std::vector<std::pair<Id, int>> entries_;
    std::vector<bool> listed_;
};

}  // namespace samestep::viewer
