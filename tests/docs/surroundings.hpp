// What the manual's snippets take for granted. They are compiled and not linked, so it is only declared.
#pragma once

#include <samestep/fit.hpp>
#include <samestep/frames.hpp>
#include <samestep/governor.hpp>
#include <samestep/match.hpp>
#include <samestep/ragdoll.hpp>
#include <samestep/random.hpp>
#include <samestep/recorder.hpp>
#include <samestep/replay.hpp>
#include <samestep/result.hpp>
#include <samestep/samestep.hpp>
#include <samestep/scene.hpp>
#include <samestep/scene_graph.hpp>
#include <samestep/sync_test.hpp>

#include <iostream>

namespace samestep::manual {

extern World<Fixed> world;
extern Match<Fixed> match;
extern Transport& transport;
extern Time now;
extern MemberId heir;
extern Bytes recorded;
extern BodyId ghost, leaf, wall, self, lamp;
extern BodyDef<Fixed> door;
extern Vec3<Fixed> eye, gaze, blast;
extern Vec3<Float> camera;
extern Transform<Fixed> placement;
extern std::vector<Bone<Fixed>> skeleton;
extern std::vector<Transform<Fixed>> animatedPose;
extern std::vector<Vec3<Fixed>> points;
extern std::vector<BodyId> crates;
extern std::vector<Input> inputs;
extern std::uint64_t seed;
extern Tick tick;
extern double seconds, stepSeconds;
extern bool playing, somethingLooksWrong;

Input readPad();
int goalsIn(std::span<const Event<Fixed>> events);
std::vector<Input> botsAt(Tick at);

inline constexpr auto anything = [](const auto&... /*arguments*/) {};
inline constexpr auto draw = anything, drawLine = anything, upload = anything, steer = anything;
inline constexpr auto hideModel = anything, showModel = anything;

}  // namespace samestep::manual
