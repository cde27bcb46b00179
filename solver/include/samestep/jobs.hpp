// How a world uses threads. No choice made here changes a result.
#pragma once

#include <cstdint>
#include <memory>

namespace samestep {

/// Work that is split into numbered parts. It does not throw.
struct Job {
    /// Does one part.
    void (*run)(void* context, std::uint32_t part);
    /// What to give to `run`.
    void* context;
};

/// Implement this to run steps on an engine's own threads.
class JobSystem {
public:
    virtual ~JobSystem() = default;

    /// How many parts can run at once, the caller's thread included.
    virtual std::uint32_t concurrency() const = 0;
    /// Runs parts 0 to `parts - 1`, in any order and on any threads, and returns when all are done. Parts never wait
    /// for each other and never call this. A step may call it hundreds of times, so it has to be quick to start.
    virtual void run(Job job, std::uint32_t parts) = 0;
    /// Starts part 0 of `job`, which calls `run`, on another thread. `join` follows before the next `launch`.
    virtual void launch(Job job) = 0;
    /// Waits for the job that `launch` started.
    virtual void join() = 0;
};

/// The built-in pool, for one world at a time. `threads` counts the caller's.
std::unique_ptr<JobSystem> makeThreadPool(std::uint32_t threads);

}  // namespace samestep
