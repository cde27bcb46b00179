#include <samestep/error.hpp>
#include <samestep/float.hpp>
#include <samestep/jobs.hpp>

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__) && !defined(SAMESTEP_NO_THREADS)
#define SAMESTEP_NO_THREADS
#endif

#if !defined(SAMESTEP_NO_THREADS)
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#endif

namespace samestep {
namespace {

void runInline(Job job, std::uint32_t parts) {
    for (std::uint32_t part = 0; part < parts; ++part) job.run(job.context, part);
}

#if defined(SAMESTEP_NO_THREADS)

class ThreadPool final : public JobSystem {
public:
    explicit ThreadPool(std::uint32_t /*threads*/) {}
    std::uint32_t concurrency() const override { return 1; }
    void run(Job job, std::uint32_t parts) override { runInline(job, parts); }
    void launch(Job job) override { runInline(job, 1); }
    void join() override {}
};

#else

constexpr std::size_t cacheLine = 64;
/// Spinning outlasts a part, and yielding the serial stretches of a step, so workers sleep only between steps.
constexpr int spinsBeforeYielding = 2000, yieldsBeforeSleeping = 1000;

void relaxProcessor() {
#if defined(_MSC_VER) && (defined(_M_X64) || defined(_M_IX86))
    _mm_pause();
#elif defined(_MSC_VER) && defined(_M_ARM64)
    __yield();
#elif defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/// Returns whether `ready` came true before it was time to sleep.
template <class Predicate>
bool awaitBriefly(Predicate ready) {
    for (int round = 0; round < spinsBeforeYielding + yieldsBeforeSleeping; ++round) {
        if (ready()) return true;
        round < spinsBeforeYielding ? relaxProcessor() : std::this_thread::yield();
    }
    return false;
}

/// Threads that help with whichever parts they reach first. Nobody waits for one that has not claimed a part.
class Workers {
public:
    // Delegating makes the destructor stop the earlier threads if a later one cannot start.
    explicit Workers(std::uint32_t count) : Workers() {
        threads_.reserve(count);
        while (threads_.size() < count) threads_.emplace_back([this] { serve(); });
    }
    ~Workers() {
        stopping_ = true;
        wakeSleepers();
        for (std::thread& thread : threads_) thread.join();
    }

    void run(Job job, std::uint32_t parts) {
        if (parts <= 1 || threads_.empty()) return runInline(job, parts);
        job_ = job;
        parts_ = parts;
        unfinished_.store(parts, std::memory_order_relaxed);
        unclaimed_ = parts;
        if (sleepers_ != 0) wakeSleepers();
        runUnclaimedParts();
        while (!awaitBriefly([this] { return unfinished_.load(std::memory_order_acquire) == 0; })) continue;
    }

private:
    Workers() = default;

    // The job is read only after a claim, and cannot be replaced before that claim is finished. So a thread that comes
    // late either finds nothing or helps with the next job.
    void runUnclaimedParts() {
        std::uint32_t finished = 0;
        for (std::uint32_t left = unclaimed_.load(std::memory_order_relaxed); left != 0;) {
            if (!unclaimed_.compare_exchange_weak(left, left - 1, std::memory_order_acquire)) continue;
            job_.run(job_.context, parts_ - left);
            ++finished;
            left = unclaimed_.load(std::memory_order_relaxed);
        }
        if (finished != 0) unfinished_.fetch_sub(finished, std::memory_order_release);
    }

    void serve() {
        const StrictFloatScope strict;
        const auto wanted = [this] { return unclaimed_ != 0 || stopping_; };
        while (!stopping_) {
            if (!awaitBriefly(wanted)) {
                std::unique_lock lock(mutex_);
                ++sleepers_;
                if (!wanted()) wake_.wait(lock);
            }
            runUnclaimedParts();
        }
    }

    void wakeSleepers() {
        {
            const std::lock_guard lock(mutex_);
            sleepers_ = 0;
        }
        wake_.notify_all();
    }

    alignas(cacheLine) std::atomic<std::uint32_t> unclaimed_ = 0;
    std::uint32_t parts_ = 0;
    Job job_{};
    std::atomic<bool> stopping_ = false;

    alignas(cacheLine) std::atomic<std::uint32_t> unfinished_ = 0;
    /// How many went to sleep since the last wake-up.
    std::atomic<std::uint32_t> sleepers_ = 0;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<std::thread> threads_;
};

/// The thread behind `launch` and `join`.
class BackgroundThread {
public:
    BackgroundThread() : thread_([this] { serve(); }) {}
    ~BackgroundThread() {
        change([this] { stopping_ = true; });
        thread_.join();
    }

    void launch(Job job) {
        change([&] { job_ = job; });
    }
    void join() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return !job_; });
    }

private:
    template <class Edit>
    void change(Edit edit) {
        const std::lock_guard lock(mutex_);
        edit();
        changed_.notify_all();
    }

    /// Nothing once it is time to stop.
    std::optional<Job> nextJob() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return job_ || stopping_; });
        return job_;
    }

    void serve() {
        const StrictFloatScope strict;
        while (const std::optional<Job> job = nextJob()) {
            runInline(*job, 1);
            change([this] { job_.reset(); });
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Job> job_;
    bool stopping_ = false;
    std::thread thread_;
};

/// Threads beyond the machine's would only take time from those that hold a part.
std::uint32_t usefulThreads(std::uint32_t wanted) {
    const std::uint32_t cores = std::thread::hardware_concurrency();
    return cores == 0 ? wanted : std::min(wanted, std::max<std::uint32_t>(cores, 2));
}

class ThreadPool final : public JobSystem {
public:
    explicit ThreadPool(std::uint32_t threads) : workers_(usefulThreads(threads) - 1), concurrency_(threads) {}

    std::uint32_t concurrency() const override { return concurrency_; }
    void run(Job job, std::uint32_t parts) override { workers_.run(job, parts); }
    void launch(Job job) override {
        if (!background_) background_ = std::make_unique<BackgroundThread>();
        background_->launch(job);
    }
    void join() override {
        if (background_) background_->join();
    }

private:
    Workers workers_;
    std::uint32_t concurrency_;
    std::unique_ptr<BackgroundThread> background_;
};

#endif

}  // namespace

std::unique_ptr<JobSystem> makeThreadPool(std::uint32_t threads) {
    if (threads == 0) throw Error(ErrorCode::InvalidArgument, "threads", "must be at least 1");
    return std::make_unique<ThreadPool>(threads);
}

}  // namespace samestep
