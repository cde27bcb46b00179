// Unreal and Apple's AssertMacros.h define these names as function-like macros before a game includes anything.
#include <gtest/gtest.h>

// Each is a syntax error wherever it expands.
// NOLINTBEGIN
#define check(...) ]
#define verify(...) ]
#define ensure(...) ]
#define require(...) ]
// NOLINTEND

#include "all_public_headers.hpp"

namespace samestep {
namespace {

TEST(EngineMacros, AReplayIsVerifiedWhileVerifyIsAMacro) {
    World<Fixed> world;
    world.add({.colliders = {{.shape = Sphere<Fixed>{}}}});
    Bytes bytes;
    Recorder recorder(world, [&](ByteSpan more) { bytes.insert(bytes.end(), more.begin(), more.end()); });
    world.step();
    recorder.finish();

    World<Fixed> copy;
    Playback<Fixed> playback(Replay::fromBytes(bytes), copy);
    EXPECT_TRUE((playback.verify)());
    EXPECT_EQ(copy.hash(), world.hash());
}

}  // namespace
}  // namespace samestep
