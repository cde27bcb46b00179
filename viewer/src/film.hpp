// Watches a world and keeps what the page needs of it. viewer/web/film.ts reads the result.
#pragma once

#include <samestep/world.hpp>

#include <memory>

namespace samestep::viewer {

struct Film {
    /// One object. Wherever it has a pair `data`, that is a start and a length in `bytes`.
    std::string json;
    Bytes bytes;
};

template <Number R>
class Camera {
public:
    /// `ticks` is how many are to come. Each kind of detail has a budget that is spread over those.
    Camera(World<R>& world, Tick ticks);
    ~Camera();

    /// Once for each tick, in order. `whole` keeps every detail of it, whatever the budgets say.
    void capture(Tick tick, bool whole);
    Film finish(const std::string& title);

private:
    class Reel;
    std::unique_ptr<Reel> reel_;
};

}  // namespace samestep::viewer
