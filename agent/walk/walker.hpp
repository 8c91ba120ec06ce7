// The one driver of the walk. A caller pulls a subtree's tours from it in square order, a short batch at a
// time, and so can report, stop or resume anywhere.
#pragma once

#include <optional>

#include "agent/walk/dead_ends.hpp"
#include "agent/walk/kernel.hpp"
#include "agent/walk/listing_sieve.hpp"

namespace ktour {

// Goes down the tree until a probe says that a subtree suits the kernel, and hands it over as one batch.
class Walker {
 public:
  // The plan must outlive the walker.
  Walker(const WalkPlan& plan, const KernelChoice& kernel);

  // `prefix` begins with the stem. `done` is empty, or a path below it up to which all has been walked.
  // `positions` spares it the first probe, unless it is 0.
  void begin(const Path& prefix, const Path& done, double positions = 0);

  // False when the subtree is finished.
  bool next_batch();

  const Harvest& harvest() const { return harvest_; }
  const Root& root() const { return root_; }  // of the batch: all up to it has been walked

 private:
  bool hand_to_kernel(double positions);

  WalkTree tree_;
  DeadEnds dead_ends_;
  bool listing_;
  double largest_batch_;  // in positions
  double batch_positions_ = largest_batch_;
  std::unique_ptr<Kernel> kernel_;
  std::optional<SubtreeScan> scan_;
  double positions_of_prefix_ = 0;  // until the scan leaves it
  Root root_;
  Harvest harvest_;
};

// A whole listing, a tour at a time, in this process.
class TourStream {
 public:
  // Throws LimitError for a board with too many squares.
  TourStream(const Question& question, Listing listing);
  TourStream(const TourStream&) = delete;
  TourStream& operator=(const TourStream&) = delete;

  // Empty after the last. Valid until the next call.
  TourView next();

 private:
  WalkPlan plan_;
  Walker walker_;
  ListingSieve sieve_;
  bool finished_;
  BatchCursor cursor_;
  std::span<TourRef> waiting_;
  Tour cells_;
};

}  // namespace ktour
