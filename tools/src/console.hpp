// What the program says. Control characters are escaped here, so a line may hold any name from any file.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace samestep::tools {

/// One line of the result, on stdout. Throws if it cannot be written.
void printLine(std::string_view line);
/// Sends the result to stderr instead, because stdout carries a file.
void reserveStdoutForData();
/// One line on stderr.
void printNote(std::string_view message);
void printWarning(std::string_view message);
void printError(std::string_view message);

/// If stderr is a terminal, shows a line that the next output replaces.
void printStatus(std::string_view line);

/// Such as "1 tick" or "1,200 ticks". `plural` is needed if it is not `singular` and an "s".
std::string counted(std::int64_t count, std::string_view singular, std::string_view plural = {});

/// A bar on stderr, if that is a terminal and the work takes more than 0.3 seconds. It is erased at the end.
class ProgressBar {
public:
    ProgressBar(std::string label, std::int64_t total);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    /// Cheap enough for every tick.
    void update(std::int64_t done);

private:
    std::string label_;
    std::int64_t total_;
    bool onTerminal_;
    std::chrono::steady_clock::time_point start_, nextDraw_;
};

}  // namespace samestep::tools
