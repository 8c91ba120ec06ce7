// What a walk will cost, estimated by random probing.
#pragma once

#include "agent/walk/probe.hpp"
#include "coordinator/walk/walk_settings.hpp"

namespace ktour {

struct WalkForecast {
  TreeEstimate tree;
  double seconds = 0;
  double tours_written = 0;
  double file_bytes = 0;
};

// In about a millisecond, with typical rates. It may be out by a factor of a few.
WalkForecast rough_forecast(const WalkPlan& plan, const WalkSettings& settings);

// In about half a second, with many more probes, and rates measured on a sample of the real work.
WalkForecast careful_forecast(const WalkPlan& plan, const WalkSettings& settings);

}  // namespace ktour
