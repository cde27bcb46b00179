#include "solver/src/workers.hpp"

#include <gtest/gtest.h>
#include <samestep/jobs.hpp>
#include <samestep/math.hpp>

#include <atomic>
#include <cfenv>
#include <chrono>
#include <numeric>
#include <thread>
#include <vector>

namespace samestep {
namespace {

using namespace std::chrono_literals;

template <class Function>
Job jobOf(Function& function) {
    return {[](void* context, std::uint32_t part) { (*static_cast<Function*>(context))(part); }, &function};
}

/// Runs two parts that each stay until the other has begun, which takes two threads. Returns whether they met.
template <class Function>
bool runSideBySide(JobSystem& pool, Function function) {
    std::atomic<int> begun = 0, met = 0;
    const auto giveUp = std::chrono::steady_clock::now() + 30s;
    auto work = [&](std::uint32_t /*part*/) {
        function();
        ++begun;
        while (begun < 2 && std::chrono::steady_clock::now() < giveUp) std::this_thread::yield();
        if (begun == 2) ++met;
    };
    pool.run(jobOf(work), 2);
    return met == 2;
}

TEST(ThreadPool, RunsEveryPartOnceAndShowsItsWritesToTheNextJob) {
    for (const std::uint32_t threads : {1U, 2U, 3U, 8U}) {
        const auto pool = makeThreadPool(threads);
        EXPECT_EQ(pool->concurrency(), threads);
        Random random{threads};
        std::vector<Random> actual(40), expected(40);
        for (int call = 0; call < 1000; ++call) {
            const auto parts = random.between<std::uint32_t>(0, 40);
            const auto advance = [](Random& generator) {
                for (int i = 0; i < 100; ++i) generator.state = generator.next();
            };
            auto work = [&](std::uint32_t part) { advance(actual.at(part)); };
            pool->run(jobOf(work), parts);
            for (std::uint32_t part = 0; part < parts; ++part) advance(expected[part]);
            ASSERT_TRUE(actual == expected) << threads << " threads, call " << call;
        }
    }
}

TEST(ThreadPool, OfOneThreadRunsOnTheCallers) {
    std::vector<std::thread::id> threads(5);
    auto work = [&](std::uint32_t part) { threads[part] = std::this_thread::get_id(); };
    makeThreadPool(1)->run(jobOf(work), 5);
    EXPECT_EQ(threads, std::vector(5, std::this_thread::get_id()));
}

TEST(ThreadPool, WakesWorkersThatHaveGoneToSleep) {
    const auto pool = makeThreadPool(2);
    for (int round = 0; round < 3; ++round) {
        EXPECT_TRUE(runSideBySide(*pool, [] {}));
        std::this_thread::sleep_for(30ms);
    }
}

TEST(ThreadPool, WorkersDoNotInheritTheHostsRoundingMode) {
    std::fesetround(FE_UPWARD);
    const auto pool = makeThreadPool(2);
    std::fesetround(FE_TONEAREST);
    const volatile double tiny = 0x1p-80;
    EXPECT_TRUE(runSideBySide(*pool, [&] { EXPECT_EQ(Float(1) + tiny, 1); }));
}

TEST(ThreadPool, LaunchesAJobThatRunsPartsWhileTheCallerGoesOn) {
    for (const std::uint32_t threads : {1U, 3U}) {
        const auto pool = makeThreadPool(threads);
        std::vector<int> counts(10);
        for (int round = 1; round <= 20; ++round) {
            std::atomic<bool> callerWentOn = false;
            auto count = [&](std::uint32_t part) { ++counts[part]; };
            auto step = [&](std::uint32_t /*part*/) {
                while (!callerWentOn) std::this_thread::yield();
                pool->run(jobOf(count), 10);
            };
            pool->launch(jobOf(step));
            callerWentOn = true;
            pool->join();
            ASSERT_EQ(counts, std::vector(10, round));
        }
    }
}

TEST(ThreadPool, FinishesALaunchedJobBeforeItIsDestroyed) {
    bool done = false;
    auto work = [&](std::uint32_t /*part*/) { done = true; };
    makeThreadPool(2)->launch(jobOf(work));
    EXPECT_TRUE(done);
}

TEST(ThreadPool, RefusesZeroThreads) { EXPECT_THROW(makeThreadPool(0), Error); }

TEST(ThreadPool, WorkersTakeEveryItemOnceHoweverManyThereAreOfEach) {
    for (const std::uint32_t threads : {1U, 2U, 5U, 40U}) {
        const auto pool = makeThreadPool(threads);
        const solver::Workers workers{pool.get(), threads};
        for (const std::uint32_t size : {0U, 1U, 2U, 7U, 39U, 100U, 5003U}) {
            std::vector<int> taken(size);
            // Two calls at once with one worker's number would lose counts here.
            std::vector<std::uint32_t> byWorker(threads);
            workers.share(size, [&](std::uint32_t item, std::uint32_t worker) {
                ++taken[item];
                ++byWorker.at(worker);
            });
            workers.split(size, 3, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t worker) {
                EXPECT_GE(end - begin, std::min(size, 3U));
                for (std::uint32_t item = begin; item < end; ++item) ++taken[item];
                byWorker.at(worker) += end - begin;
            });
            EXPECT_EQ(taken, std::vector<int>(size, 2)) << threads << " threads";
            EXPECT_EQ(std::accumulate(byWorker.begin(), byWorker.end(), 0U), 2 * size);
        }
    }
}

}  // namespace
}  // namespace samestep
