// Walks one subtree in square order, a short batch at a time, so that it can report or resume anywhere.
// It hands the kernel roots from whatever depth keeps the batches near a set size.
#pragma once

#include <optional>

#include "agent/walk/kernel.hpp"

namespace ktour {

class Walker {
 public:
  // The plan must outlive the walker.
  Walker(const WalkPlan& plan, KernelKind kernel, bool listing);

  // `prefix` includes the start. `done` is empty, or a path below it up to which all has been walked.
  void begin(const Path& prefix, const Path& done);

  // False when the subtree is finished.
  bool next_batch();

  const Harvest& harvest() const { return harvest_; }
  std::span<const Root> roots() const { return roots_; }
  const Path& done() const { return done_; }

 private:
  bool take_whole_tour();
  void fit_depth();

  WalkTree tree_;
  bool listing_;
  std::unique_ptr<Kernel> kernel_;
  std::uint64_t batch_positions_;
  std::uint64_t budget_;
  std::size_t root_length_;
  std::size_t shortest_root_ = 0;
  Path prefix_;
  Path done_;
  std::optional<SubtreeScan> scan_;
  std::vector<Root> roots_;
  Harvest harvest_;
};

}  // namespace ktour
