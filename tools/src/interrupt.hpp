// Ctrl-C and SIGTERM, put off until the program's files are whole.
#pragma once

namespace samestep::tools {

/// From now on the first signal is only noted. A second of the same kind ends the program at once.
void deferInterrupts();
bool wasInterrupted();
/// Ends the program by the signal that was noted, if any, so that the shell sees an interrupted command.
void exitIfInterrupted();

}  // namespace samestep::tools
