#pragma once

#include "core/src/store/text.hpp"

#include <array>
#include <vector>

namespace samestep::core {

/// For each node, the edges that end on it, in no particular order: a collider's pairs, say.
class Links {
public:
    using Ends = std::array<std::uint32_t, 2>;
    static constexpr Ends unlinked{none, none};

    Ends endsOf(std::uint32_t edge) const { return edge < edges_.size() ? edges_[edge].ends : unlinked; }
    /// Either end may be `none`.
    void set(std::uint32_t edge, Ends ends);

    bool any(std::uint32_t node) const { return node < firsts_.size() && firsts_[node] != none; }
    /// `visit` must not change the links.
    template <class Visit>
    void forEach(std::uint32_t node, const Visit& visit) const {
        for (std::uint32_t at = node < firsts_.size() ? firsts_[node] : none; at != none;
             at = edges_[at / 2].next[at % 2])
            visit(at / 2);
    }

private:
    /// The lists are of edges' ends: twice the edge, plus the side.
    struct Edge {
        Ends ends = unlinked, next = unlinked, previous = unlinked;
    };

    std::vector<Edge> edges_;
    std::vector<std::uint32_t> firsts_;
};

}  // namespace samestep::core
