// Boost's lists with room inside them. Unlike an array of numbers, which start at zero, they cost nothing to create.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include <span>

namespace samestep {

/// For a list whose length has a proven bound.
using boost::container::static_vector;
/// For one that is nearly always short. It moves to the heap if not.
using boost::container::small_vector;

/// In Boost 1.74 their iterators do not declare themselves contiguous.
template <class List>
std::span<const typename List::value_type> spanOf(const List& list) {
    return {list.data(), list.size()};
}

}  // namespace samestep
