#include "tools/src/console.hpp"

#include "scene/src/text.hpp"

#include <samestep/error.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace samestep::tools {
namespace {

using namespace std::chrono_literals;

bool stdoutHasData = false;

bool stderrIsTerminal() {
#ifdef _WIN32
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

bool put(std::FILE* stream, std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

/// Replaces the unfinished line at the bottom of the terminal. With no text it makes way for other output.
void showStatus(const std::string& text) {
    static std::mutex mutex;
    static std::size_t shown = 0;
    const std::lock_guard lock(mutex);
    if (shown == 0 && text.empty()) return;
    put(stderr, "\r" + text + std::string(shown - std::min(shown, text.size()), ' ') + (text.empty() ? "\r" : ""));
    shown = text.size();
}

void printMessage(std::string_view kind, std::string_view message) {
    showStatus("");
    put(stderr, "samestep: " + std::string(kind) + scene::printable(message) + "\n");
}

}  // namespace

void printLine(std::string_view line) {
    showStatus("");
    if (!put(stdoutHasData ? stderr : stdout, scene::printable(line) + "\n"))
        throw Error(ErrorCode::Io, stdoutHasData ? "stderr" : "stdout",
                    "cannot be written: " + std::generic_category().message(errno));
}

void reserveStdoutForData() { stdoutHasData = true; }

void printNote(std::string_view message) { printMessage("", message); }

void printWarning(std::string_view message) { printMessage("warning: ", message); }

void printError(std::string_view message) { printMessage("error: ", message); }

void printStatus(std::string_view line) {
    constexpr std::size_t width = 79;
    if (stderrIsTerminal()) showStatus(scene::printable(line).substr(0, width));
}

std::string counted(std::int64_t count, std::string_view singular, std::string_view plural) {
    std::string text = std::to_string(count);
    const std::size_t sign = count < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > sign + 3;) text.insert(end -= 3, ",");
    if (count != 1 && !plural.empty()) return text + " " + std::string(plural);
    return text + " " + std::string(singular) + (count == 1 ? "" : "s");
}

ProgressBar::ProgressBar(std::string label, std::int64_t total)
    : label_(std::move(label)),
      total_(total),
      onTerminal_(total > 0 && stderrIsTerminal()),
      start_(std::chrono::steady_clock::now()),
      nextDraw_(start_ + 300ms) {}

ProgressBar::~ProgressBar() {
    if (onTerminal_) showStatus("");
}

void ProgressBar::update(std::int64_t done) {
    if (!onTerminal_ || done <= 0) return;
    const auto now = std::chrono::steady_clock::now();
    if (now < nextDraw_) return;
    nextDraw_ = now + 100ms;

    // Together these fit 80 columns: a line that wraps cannot be drawn over.
    constexpr std::size_t barWidth = 30, labelWidth = 24;
    const double share = static_cast<double>(std::min(done, total_)) / static_cast<double>(total_);
    const double secondsLeft = std::chrono::duration<double>(now - start_).count() * (1 - share) / share;
    const auto filled = static_cast<std::size_t>(share * barWidth);
    showStatus(scene::printable(label_.substr(0, labelWidth)) + " [" + std::string(filled, '#') +
               std::string(barWidth - filled, '.') + "] " + std::to_string(static_cast<int>(100 * share)) + "%, " +
               std::to_string(static_cast<std::int64_t>(secondsLeft) + 1) + " s left");
}

}  // namespace samestep::tools
