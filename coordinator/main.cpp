#include <cstdint>

#include "coordinator/cli/program.hpp"

namespace hwy::platform {

// Highway 1.0 spends 5 ms in this as it loads, calibrating a benchmark timer that ktour never uses. That is
// most of a small job's time, so the program supplies its own.
std::uint64_t TimerResolution() { return 1; }

}  // namespace hwy::platform

int main(int argc, char** argv) { return ktour::run_program({argv + 1, argv + argc}); }
