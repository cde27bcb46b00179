#include "core/src/store/links.hpp"

namespace samestep::core {

void Links::set(std::uint32_t edge, Ends ends) {
    if (edge >= edges_.size()) edges_.resize(edge + 1);
    Edge& own = edges_[edge];
    for (std::uint32_t side = 0; side < 2; ++side) {
        if (own.ends[side] != none) {
            const std::uint32_t next = own.next[side], previous = own.previous[side];
            (previous == none ? firsts_[own.ends[side]] : edges_[previous / 2].next[previous % 2]) = next;
            if (next != none) edges_[next / 2].previous[next % 2] = previous;
        }
        const std::uint32_t node = own.ends[side] = ends[side];
        if (node == none) continue;
        if (node >= firsts_.size()) firsts_.resize(node + 1, none);
        const std::uint32_t first = own.next[side] = firsts_[node];
        own.previous[side] = none;
        if (first != none) edges_[first / 2].previous[first % 2] = 2 * edge + side;
        firsts_[node] = 2 * edge + side;
    }
}

}  // namespace samestep::core
