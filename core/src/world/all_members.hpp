// Every member of `World`, so that one explicit instantiation covers them all.
#pragma once

#include "core/src/world/capability_members.hpp"
#include "core/src/world/character_members.hpp"
#include "core/src/world/command_members.hpp"
#include "core/src/world/history_members.hpp"
#include "core/src/world/inspect_members.hpp"
#include "core/src/world/joint_members.hpp"
#include "core/src/world/query_members.hpp"
#include "core/src/world/reading_members.hpp"
#include "core/src/world/replaying_members.hpp"
#include "core/src/world/soft_members.hpp"
#include "core/src/world/stepping_members.hpp"
#include "core/src/world/tick_members.hpp"
#include "core/src/world/vehicle_members.hpp"
