#include "tools/src/commands.hpp"
#include "tools/src/console.hpp"

#include <samestep/types.hpp>

#include <csignal>
#include <exception>
#include <new>

#ifdef _WIN32
#include <windows.h>
#endif

namespace samestep::tools {
namespace {

/// These signals would end the program in silence. Ignored, they become failed writes, which name their file.
void ignoreWriteSignals() {
#if defined(SIGXFSZ) && defined(SIGPIPE)
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
#endif
}

#ifdef _WIN32
/// The program prints UTF-8. The console outlives it, so its code page is put back at the end.
class Utf8Console {
public:
    Utf8Console() { SetConsoleOutputCP(CP_UTF8); }
    ~Utf8Console() { SetConsoleOutputCP(before_); }

private:
    UINT before_ = GetConsoleOutputCP();
};
const Utf8Console utf8Console;
#endif

Exit runProgram(int argc, const char* const* argv) {
    CommandLine commandLine(
        {.name = "samestep",
         .summary = "Deterministic 3D physics: the same bits on every machine.",
         .examples = {"samestep run scene.json --bots 1 --record match.ssr", "samestep verify match.ssr",
                      "samestep run --help"}},
        "samestep " SAMESTEP_VERSION " (simulation version " + std::to_string(simulationVersion) + ")");
    addRunCommand(commandLine);
    addVerifyCommand(commandLine);
    addInfoCommand(commandLine);
    addDiffCommand(commandLine);
    addTrimCommand(commandLine);
    addMigrateCommand(commandLine);
    addSyncTestCommand(commandLine);
    addConvertCommand(commandLine);
    addViewCommand(commandLine);
#ifdef SAMESTEP_UDP
    addPeerCommand(commandLine);
#endif
    return commandLine.run(argc, argv);
}

}  // namespace
}  // namespace samestep::tools

int main(int argc, char** argv) {
    using namespace samestep::tools;
    ignoreWriteSignals();
    try {
        return static_cast<int>(runProgram(argc, argv));
    } catch (const std::bad_alloc&) {
        printError("there is not enough memory");
    } catch (const std::exception& error) {
        printError(error.what());
    }
    return static_cast<int>(Exit::BadInput);
}
