// The program's commands. Each is in the file of its name, and main.cpp lists them.
#pragma once

#include "tools/src/command_line.hpp"

namespace samestep::tools {

void addRunCommand(CommandLine& commandLine);
void addVerifyCommand(CommandLine& commandLine);
void addInfoCommand(CommandLine& commandLine);
void addDiffCommand(CommandLine& commandLine);
void addTrimCommand(CommandLine& commandLine);
void addMigrateCommand(CommandLine& commandLine);
void addSyncTestCommand(CommandLine& commandLine);
void addConvertCommand(CommandLine& commandLine);
void addViewCommand(CommandLine& commandLine);
/// Only with `SAMESTEP_UDP`.
void addPeerCommand(CommandLine& commandLine);

}  // namespace samestep::tools
