#include "core/src/world/all_members.hpp"

template class samestep::World<samestep::Fixed>;
