// A count by the dense frontier sweep. Its parts are passes; a checkpoint keeps one layer of the first.
#pragma once

#include "coordinator/count/driver.hpp"
#include "coordinator/count/plan/pass_split.hpp"

namespace ktour {

class Sweep final : public PartCounter {
 public:
  // Chooses the passes, whatever the machine. Throws LimitError past the limits.
  // The question, which has no obstacle and at least two squares, and its graph must outlive it.
  Sweep(const Question& question, const MoveGraph& graph, const CountSettings& settings,
        std::uint64_t planning_effort = kMostPlanningEffort);

  double whole_work() const;  // of all shards, before any split
  bool fits_unsplit(const CountSettings& settings) const;
  SquareOrder order() { return planner_.order_of(whole_.front().pass.order); }  // of the first subtotal

  std::vector<Hands> deal(std::optional<std::uint32_t> shards) override;
  const Subtotals& subtotals() const { return subtotals_; }
  bool names_its_parts() const override { return false; }
  std::optional<Forecast> fit(const Journal& journal, const CountSettings& settings) override;
  std::optional<Forecast> would_fit(const Journal& journal, const CountSettings& settings) override;
  void count(Journal& journal, Meter& meter, const CountSettings& settings) override;

 private:
  std::vector<CostedPass> passes_to_go(const Journal& journal);

  Subtotals subtotals_;
  PassPlanner planner_;
  std::vector<CostedPass> whole_;                // by subtotal
  std::map<std::string, PassCost> known_costs_;  // by part

  // As last fitted.
  std::optional<std::vector<Part>> fitted_;  // until the journal has them
  int workers_ = 0;
};

}  // namespace ktour
