#include "tools/src/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace samestep::tools {
namespace {

std::atomic<int> pendingSignal = 0;

extern "C" void noteInterrupt(int signal) {
    pendingSignal = signal;
    static_cast<void>(std::signal(signal, SIG_DFL));
}

}  // namespace

void deferInterrupts() {
    if (wasInterrupted()) return;
    for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, noteInterrupt));
}

bool wasInterrupted() { return pendingSignal != 0; }

void exitIfInterrupted() {
    if (wasInterrupted()) static_cast<void>(std::raise(pendingSignal));
}

}  // namespace samestep::tools
