// The text of --help.
#pragma once

#include <string>

#include "coordinator/cli/command.hpp"

namespace ktour {

std::string overview_help();
std::string command_help(const Command& command);

}  // namespace ktour
