// Runs a game's tick function and watches the step within it.
#pragma once

#include <samestep/game_state.hpp>
#include <samestep/world.hpp>

#include <algorithm>

namespace samestep::replay {

template <Number R>
class StepProbe final : public Observer {
public:
    struct Hashes {
        Hash world = 0, game = 0;
    };

    explicit StepProbe(World<R>& world) : world_(world) { world_.attach(*this); }
    ~StepProbe() override { world_.detach(*this); }
    StepProbe(const StepProbe&) = delete;
    StepProbe& operator=(const StepProbe&) = delete;

    /// Returns the hashes at the end of the step. Throws if `logic` does not keep to the rule for tick functions.
    Hashes run(const TickFunction<R>& logic, const TickInput& input, const Snapshot& before = {}) {
        inputs_ = input.inputs;
        world_.play(logic, input, before);
        inputs_ = {};
        if (!sameInputs_)
            throw Error(ErrorCode::InvalidArgument, "a tick function has to call step with its own inputs");
        return hashes_;
    }

    void stepped(std::span<const Input> inputs) override {
        sameInputs_ = std::equal(inputs.begin(), inputs.end(), inputs_.begin(), inputs_.end());
        hashes_ = {world_.hash(), world_.gameState().hash()};
    }
    ShapeLibrary& shapes() override { return shapes_; }
    void commandApplied(ByteSpan /*command*/) override {}
    void restored() override {}
    void replaced() override {}
    void confirmed(Tick /*tick*/) override {}

private:
    World<R>& world_;
    ShapeLibrary shapes_;
    std::span<const Input> inputs_;
    bool sameInputs_ = true;
    Hashes hashes_;
};

}  // namespace samestep::replay
