#pragma once

#include "core/src/caches/links.hpp"
#include "core/src/caches/name_index.hpp"
#include "core/src/state/state.hpp"

namespace samestep::core {

/// What is derived from the joints' records.
class JointIndex {
public:
    /// To be called after a joint's record has changed. The slot may be past the end of the table.
    template <Number R>
    void jointChanged(const State<R>& state, std::uint32_t joint) {
        const JointRecord<R> record = joint < state.joints.size() ? state.joints[joint] : JointRecord<R>{};
        links_.set(joint, {record.a, record.b});
        names_.set(joint, record.name != none ? std::optional(state.texts.bucketKey(record.name)) : std::nullopt);
        stale = true;
    }
    /// To be called after a body has woken, fallen asleep or changed.
    void bodyChanged(std::uint32_t body) { stale = stale || links_.any(body); }

    /// In no particular order.
    template <class Visit>
    void forEachOn(std::uint32_t body, const Visit& visit) const {
        links_.forEach(body, visit);
    }
    bool anyOn(std::uint32_t body) const { return links_.any(body); }

    template <Number R>
    std::uint32_t find(const State<R>& state, std::string_view name) const {
        return names_.find(TextPool::bucketKey(name),
                           [&](std::uint32_t joint) { return state.texts.equals(state.joints[joint].name, name); });
    }

    /// The joints that hold an awake body, in order of creation, unless `stale`; and those of them that can break.
    std::vector<std::uint32_t> active, breakable;
    bool stale = false;

private:
    Links links_;
    NameIndex names_;
};

}  // namespace samestep::core
