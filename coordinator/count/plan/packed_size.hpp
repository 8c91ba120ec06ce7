// What packed layers cost to make and to hold. Their sizes cannot be planned exactly, so those are estimates.
#pragma once

#include <boost/container_hash/hash.hpp>
#include <map>
#include <unordered_map>

#include "agent/frontier/tuning.hpp"
#include "agent/layers/stored/tile_maker.hpp"

namespace ktour {

struct PackedCost {
  double work = 0;         // in the sweep's units; it never depends on the machine
  double bytes = 0;        // the most that is held at once
  double agent_bytes = 0;  // an agent's own, for its largest block and its indexes

  // Something that is done next, beside `held` bytes.
  void add(const PackedCost& next, double held) {
    work += next.work;
    bytes = std::max(bytes, held + next.bytes);
    agent_bytes = std::max(agent_bytes, next.agent_bytes);
  }
};

class PackedCosts {
 public:
  // The plan and the budget must outlive it.
  PackedCosts(const HalvesPlan& plan, const Division& division, PlanningBudget& budget);

  // Of making that one layer.
  PackedCost of(const LayerPart& part);
  // Of reaching it from an earlier layer. `used_up` is the size of that, if the steps give it back.
  PackedCost of_steps(const LayerPart& last, std::uint32_t from_layer, double used_up);
  PackedCost of_tile(const Tile& tile);
  double work_of_join(const LayerPart& first_half);

  // After layers outgrew their room.
  void expect_larger_sizes(double times) { size_factor_ = tuning.packed_size_factor * times; }

  // Frees the sizes that planning has looked up.
  void forget();

 private:
  struct PartHash {
    std::size_t operator()(const LayerPart& part) const {
      return boost::hash_value(std::tie(part.half, part.layer, part.barred));
    }
  };

  PackedCost estimate(const LayerPart& part);

  const HalvesPlan& plan_;
  PlanningBudget& budget_;
  double size_factor_ = tuning.packed_size_factor;
  std::array<std::vector<double>, 2> counter_bits_;  // by half and layer: an estimate of the mean
  std::array<double, 2> bits_saved_{};               // by half: off that mean, for sizes
  std::map<std::pair<const PatternSet*, std::array<SlotSet, 3>>, Layer>
      sizes_;  // layers of a strip share them
  std::unordered_map<LayerPart, PackedCost, PartHash> estimates_;
};

}  // namespace ktour
