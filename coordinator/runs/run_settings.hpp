// How a walk or a sweep is run, whatever it counts.
#pragma once

#include <optional>
#include <string>

#include "coordinator/pool/pool.hpp"

namespace ktour {

// Raised whenever shards or checkpoints of one release would cover other tours than those of the last.
constexpr int kSplitVersion = 1;

constexpr std::uint32_t kMostShards = 10'000;

struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;
};

struct RunSettings {
  int workers = 0;
  std::optional<Shard> shard{};
  std::string checkpoint{};                       // a folder, or empty
  std::optional<double> seconds_between_saves{};  // each engine has its default
  PoolTrace* trace = nullptr;
  bool shows_progress = true;
};

}  // namespace ktour
