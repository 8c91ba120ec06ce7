// Picks the command, runs it, and turns each kind of failure into its message and exit status.
#pragma once

#include <string>
#include <vector>

namespace ktour {

int run_program(const std::vector<std::string>& words);

}  // namespace ktour
