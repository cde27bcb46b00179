// A program of its own, since it replaces the global operator new.
#include "tests/core/random_game.hpp"
#include "tests/core/support.hpp"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

std::atomic<std::size_t> allocations{0};

/// What `malloc` gave is kept just before the block.
void* allocate(std::size_t size, std::size_t alignment) {
    ++allocations;
    auto* raw = static_cast<char*>(std::malloc(size + alignment + sizeof(void*)));
    if (raw == nullptr) throw std::bad_alloc();
    char* block = raw + sizeof(void*);
    block += alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    std::memcpy(block - sizeof(void*), &raw, sizeof raw);
    return block;
}

void release(void* block) {
    if (block != nullptr) std::free(static_cast<void**>(block)[-1]);
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__); }
void* operator new(std::size_t size, std::align_val_t to) { return allocate(size, static_cast<std::size_t>(to)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*to*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*to*/) noexcept { release(block); }

namespace samestep::test {
namespace {

SAMESTEP_PATH_SUITE(Allocation);

template <class Call>
std::size_t allocationsOf(const Call& call) {
    const std::size_t before = allocations;
    call();
    return allocations - before;
}

struct Counts {
    std::size_t save = 0, restore = 0, step = 0;
};

/// Plays from tick 0, going back a few ticks now and then. Commands may allocate, and are not counted.
template <Number R>
Counts playWithRollbacks(const RandomGame<R>& game, World<R>& world, std::span<Snapshot> ring) {
    Counts counts;
    const auto slot = [&](Tick tick) -> Snapshot& { return ring[static_cast<std::size_t>(tick) % ring.size()]; };
    world.reset();
    for (int frame = 1; frame <= 80; ++frame) {
        counts.save += allocationsOf([&] { world.save(slot(world.tick())); });
        const std::vector<Input> inputs = game.play(world);
        // Breaking cooks hulls and adds bodies, as commands do.
        world.setCapability("breakage", false);
        counts.step += allocationsOf([&] { world.step(inputs); });
        if (frame % 8 == 0) counts.restore += allocationsOf([&] { world.restore(slot(world.tick() - 4)); });
    }
    return counts;
}

TYPED_TEST(Allocation, OnceWarmSavingRestoringAndSteppingAllocateNothing) {
    for (std::uint64_t seed = 0; seed < seedCount(3); ++seed) {
        // The event of a message owns its text.
        const RandomGame<TypeParam> game{.seed = seed, .messages = false};
        World<TypeParam> world = game.start();
        world.step();
        std::array<Snapshot, 6> ring;
        EXPECT_GT(playWithRollbacks(game, world, ring).save, 0U);
        for (int round = 0; round < 4; ++round) playWithRollbacks(game, world, ring);
        const Counts warm = playWithRollbacks(game, world, ring);
        EXPECT_EQ(warm.save, 0U) << "seed " << seed;
        EXPECT_EQ(warm.restore, 0U) << "seed " << seed;
        EXPECT_EQ(warm.step, 0U) << "seed " << seed;
    }
}

}  // namespace
}  // namespace samestep::test
