// What a walk will cost. Random probing estimates the size of the tree (agent/walk/probe.hpp), and the real
// worker is timed on a few tasks that lie evenly through the tree.
#pragma once

#include "agent/walk/probe.hpp"
#include "coordinator/walk/walk_settings.hpp"

namespace ktour {

struct WalkForecast {
  TreeEstimate tree;
  double seconds = 0;
  double tours_written = 0;
  double file_bytes = 0;
  double agent_bytes = 0;  // of memory
};

enum class Care {
  kGlance,  // about a millisecond, with typical rates: enough to split a short job, or to see that it is long
  kQuick,   // under a second
  kCareful,  // about four seconds
};

WalkForecast forecast_walk(const WalkPlan& plan, const WalkSettings& settings, Care care);

}  // namespace ktour
