// What a pair of colliders has around it, other than dynamic bodies.
#pragma once

#include "core/src/bodies/broad_phase.hpp"

namespace samestep::core {

/// The narrow phase looks past a pair only through this, so that it knows which part of the world a result rests on.
/// A visit may not start another search, and comes in no particular order.
class ScenerySearch {
public:
    /// Calls `visit(collider)` for the static colliders whose tight boxes overlap `box`.
    template <class Visit>
    void forEachStaticIn(const BroadPhase& proxies, const IntBox& box, const Visit& visit) {
        searched = merged(searched, box);
        found_.clear();
        proxies.collectStatic(box, found_);
        for (const std::uint32_t collider : found_) {
            if (overlap(proxies[collider].tight, box)) visit(collider);
        }
    }

    /// The same for the kinematic ones too.
    template <class Visit>
    void forEachIn(const BroadPhase& proxies, const IntBox& box, const Visit& visit) {
        forEachStaticIn(proxies, box, visit);
        if (proxies.counts().kinematic == 0) return;
        found_.clear();
        proxies.collectMovable(box, found_);
        for (const std::uint32_t collider : found_) {
            if (proxies[collider].isKinematic && overlap(proxies[collider].tight, box)) visit(collider);
        }
    }

    /// Holds every box that has been searched since it was last emptied.
    IntBox searched;

private:
    std::vector<std::uint32_t> found_;
};

}  // namespace samestep::core
