// Sorts result files into the shards of one run, and says all that keeps them from being the whole of it.
#pragma once

#include <string>
#include <vector>

#include "coordinator/runs/shard_result.hpp"

namespace ktour {

// The results given for one shard. They agree, but each may have a tour file of its own.
using ShardCopies = std::vector<ShardResult>;

struct ShardSet {
  std::vector<ShardCopies> shards;    // by index; with no problems, none is empty
  std::vector<std::string> problems;  // a line each: unreadable, foreign, conflicting and missing shards

  const ShardResult& first() const { return shards.front().front(); }
};

// The run is the one of which most shards are given; of equals, the first.
ShardSet gather_shards(const std::vector<std::string>& paths);

// The result of the whole run, without its file. Throws RunError if a self-check fails.
Result whole_result(const ShardSet& set);

}  // namespace ktour
