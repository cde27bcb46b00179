// Times a benchmark scene on Jolt Physics, and prints the figures as JSON.
#include "jolt_world.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <iostream>

namespace peer {
namespace {

/// A flat buffer. Jolt's own recorder goes through a string stream, which is slower.
class Snapshot final : public StateRecorder {
public:
    void clear() { size_ = 0; }
    void rewind() { read_ = 0; }

    void WriteBytes(const void* data, std::size_t count) override {
        if (size_ + count > bytes_.size()) bytes_.resize(2 * (size_ + count));
        std::memcpy(bytes_.data() + size_, data, count);
        size_ += count;
    }
    void ReadBytes(void* data, std::size_t count) override {
        if (read_ + count > size_) throw std::runtime_error("Jolt read past the end of a snapshot");
        std::memcpy(data, bytes_.data() + read_, count);
        read_ += count;
    }
    bool IsEOF() const override { return read_ > size_; }
    bool IsFailed() const override { return false; }

private:
    std::vector<char> bytes_;
    std::size_t size_ = 0, read_ = 0;
};

struct SkipStatic final : StateRecorderFilter {
    bool ShouldSaveBody(const Body& body) const override { return !body.IsStatic(); }
};

template <class Work>
double timed(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

double steps(World& world, int count) {
    return timed([&] {
        for (int i = 0; i < count; ++i) world.step();
    });
}

/// Goes `depth` ticks ahead and back, many times. The names are those of rollback_bench's counters.
Json measureRollback(World& world, int depth) {
    constexpr int rounds = 21;
    const SkipStatic filter;
    Snapshot start, later;
    const auto save = [&](Snapshot& snapshot) {
        snapshot.clear();
        world.system().SaveState(snapshot, EStateRecorderState::All, &filter);
    };
    const auto restore = [&] {
        start.rewind();
        if (!world.system().RestoreState(start)) throw std::runtime_error("Jolt could not restore its state");
    };
    save(start);
    steps(world, depth);
    const Json expected = world.positions();
    std::vector<double> saves, restores, rollbacks;
    for (int round = 0; round < rounds; ++round) {
        saves.push_back(timed([&] { save(later); }));
        restores.push_back(timed(restore));
        rollbacks.push_back(restores.back() + steps(world, depth));
        if (world.positions() != expected) throw std::runtime_error("the rollback changed Jolt's result");
    }
    return {{"save", median(saves)}, {"restore", median(restores)}, {"rollback", median(rollbacks)}};
}

Json run(const std::vector<std::string>& arguments) {
    const std::string flag = arguments.size() == 3 ? arguments[1] : "";
    const int number = flag.empty() ? 0 : std::atoi(arguments[2].c_str());
    if ((flag != "--threads" && flag != "--rollback") || number < 1 || number > 256)
        throw std::runtime_error("usage: jolt_run SCENE --threads N, or jolt_run SCENE --rollback TICKS");
    std::ifstream file(arguments[0]);
    if (!file) throw std::runtime_error("cannot read " + arguments[0]);
    const Json scene = Json::parse(file);
    const int ticks = scene.at("ticks");

    World world(scene, flag == "--threads" ? number : 1);
    if (flag == "--rollback") {
        steps(world, ticks / 2);
        return measureRollback(world, number);
    }
    const double seconds = steps(world, ticks);
    return {{"msPerTick", 1000 * seconds / ticks}, {"bodies", world.positions()}};
}

}  // namespace
}  // namespace peer

int main(int count, char** arguments) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    try {
        std::cout << peer::run({arguments + 1, arguments + count}) << '\n';
    } catch (const std::exception& error) {
        std::cerr << "jolt_run: " << error.what() << '\n';
        return 2;
    }
}
