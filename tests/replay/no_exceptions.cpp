// Is built with -fno-exceptions.
#include <samestep/replay.hpp>
#include <samestep/samestep.hpp>
#include <samestep/scene.hpp>
#include <samestep/sync_test.hpp>

#include <cstdio>

int main() {
    using namespace samestep;
    int failures = 0;
    const auto expectRefusal = [&](const char* what, const auto& result, ErrorCode code) {
        if (!result && result.error().code() == code) return;
        std::printf("%s was not refused as expected\n", what);
        ++failures;
    };
    World<Fixed> world;
    Bytes damaged = world.exportState();
    damaged[damaged.size() / 2] ^= 1;
    const BodyDef<Fixed> good{.colliders = {{.shape = Sphere<Fixed>{}}}},
        bad{.colliders = {{.shape = Sphere<Fixed>{-1}}}};

    expectRefusal("a state", attempt([&] { world.importState(damaged); }), ErrorCode::BadData);
    expectRefusal("a replay", attempt([&] { return Replay::fromBytes(damaged); }), ErrorCode::BadData);
    expectRefusal("a definition", attempt([&] { return world.add(bad); }), ErrorCode::InvalidArgument);
    if (attempt([] { return SceneFile::parse("{", "scene.json"); })) ++failures;
    auto body = attempt([&] { return world.add(good); });
    return body && world.bodies() == std::vector{*body} ? failures : 1;
}
