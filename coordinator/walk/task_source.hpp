// Splits the search tree into tasks.
//
// The tree is first cut into "units": all prefixes of one length, few enough to hold. Shards share out the
// units. A task is a unit or a prefix below one, made only when it is needed: at a set depth, or else where a
// probe finds it small enough. A listing takes the units in order. A count shuffles them, so that what is
// done is a fair sample of what is left. A short count is instead planned whole, with its largest task first.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "agent/walk/dead_ends.hpp"
#include "agent/walk/probe.hpp"
#include "agent/walk/walk_worker.hpp"
#include "coordinator/walk/walk_settings.hpp"

namespace ktour {

// A checkpoint stores this, so that it resumes under any workers, depth or kernel.
struct Split {
  std::size_t unit_length = 0;
  std::size_t task_length = 0;
  bool pruned = true;
  bool evened_out = false;  // tasks that are too large are split further
};

Split choose_split(const WalkPlan& plan, const WalkSettings& settings, const TreeEstimate& estimate);

// The positions in a task of an evened-out split, at most.
double largest_task(const WalkOrders& orders);

// A place among the tasks: all before `unit` are behind it, and those in `unit` up to `last`.
struct TaskPlace {
  std::size_t unit = 0;
  Path last;
  double positions = 0;  // below `last`, if they were estimated
};

class TaskSource {
 public:
  // `positions` estimates those of the whole tree.
  TaskSource(const WalkPlan& plan, const Split& split, const WalkSettings& settings, double positions);

  const Split& split() const { return split_; }
  std::optional<Path> next();

  // If the job is a short count for several agents, all its tasks that are left, in the order to run them.
  std::vector<TaskPlace> plan_short_count();

  const TaskPlace& place() const { return place_; }
  void go_to(const TaskPlace& place);
  void discount(double share_done) { positions_left_ *= 1 - share_done; }

  bool many_left() const;
  std::span<const Path> units() const { return units_; }

  // The estimated share of all the work that lies behind a place, and that a task has yet to do.
  double share_behind(const TaskPlace& place);
  double share_left(std::size_t unit, const WalkTask& task);

 private:
  struct Stretch {
    double from;
    double to;
  };
  Stretch stretch_of(std::size_t unit, const Path& path);
  void weigh_units();
  const std::vector<double>& parts_before_moves(const Path& path, Bitboard moves);
  bool take_or_split();

  WalkTree tree_;
  Split split_;
  bool shuffled_;
  DeadEnds dead_ends_;
  double workers_;
  std::size_t probes_;
  double largest_task_;
  double smallest_task_ = 0;
  double positions_left_;  // a guess
  bool writes_;
  std::vector<Path> units_;
  TaskPlace place_;
  std::optional<SubtreeScan> scan_;
  std::vector<double> share_before_;  // by unit; worked out when first needed
  std::map<std::vector<std::uint8_t>, std::vector<double>> parts_before_moves_;
};

}  // namespace ktour
