// The sum of a layer's counters is the number of ways to reach it, short cycles aside. That is estimated by
// sending a small crowd of patterns through the steps, and thinning it out at each (Rubinstein's stochastic
// enumeration, as in agent/walk/probe.hpp).
#include "coordinator/count/plan/packed_size.hpp"

#include <malloc.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <random>

#include "agent/frontier/pairings.hpp"
#include "agent/layers/packed/packed_run.hpp"

namespace ktour {
namespace {

constexpr std::size_t kCrowd = 64;
constexpr std::size_t kMostSampledSlots = 64;

// Two bits for each slot.
using SampledPattern = __uint128_t;

struct Sampler {
  const Step& step;
  const PatternSet& target;
  std::vector<SampledPattern>& found;

  void extend(std::size_t level, SampledPattern source, SampledPattern made, unsigned shift, NodeId node,
              unsigned moves) const {
    if (node == kNoPattern || moves > 2) return;
    if (level == step.slots.size()) {
      if (moves == 2) found.push_back(made);
      return;
    }
    const Slot& slot = step.slots[level];
    for (const SlotChange change : slot.changes) {
      if (slot.in_source && change.from != (source & 3)) continue;
      extend(level + 1, slot.in_source ? source >> 2 : source, made | SampledPattern{change.to} << shift,
             slot.in_target ? shift + 2 : shift, slot.in_target ? target.nodes[node][change.to] : node,
             moves + change.moves);
    }
  }
};

// Measured on the knight's boards from 7x7 to 9x10, for means of 2^-12, 2^-8, ... 2^20. A few large counters
// make most of the mean. All are fractions of powers of two, so that every processor interpolates alike.
constexpr std::array kBitsByMean{0.0625, 0.125, 0.5, 1.625, 4.75, 8.75, 12.75, 16.75, 21.0};

double bits_for_a_counter(double mean_bits) {
  constexpr double kSpentForABit = 1.125;
  const double place = std::max(0.0, mean_bits / 4 + 3);
  const auto below = static_cast<std::size_t>(place);
  if (below + 1 >= kBitsByMean.size()) return kBitsByMean.back() + (mean_bits - 20) * kSpentForABit;
  return std::lerp(kBitsByMean[below], kBitsByMean[below + 1], place - static_cast<double>(below));
}

// In sixteenths, by whole numbers, since libraries round logarithms differently.
std::int64_t log2_sixteenths(double number) {
  int exponent = 0;
  const double fraction = std::frexp(number, &exponent);
  return 16 * std::int64_t{exponent - 1} + static_cast<std::int64_t>(std::floor(32 * fraction)) - 16;
}

// For each layer, about log2 of the mean of its counters. It is the same on every machine.
std::vector<double> mean_counter_bits(const HalfPlan& half, bool has_outside) {
  // Most ways have used both doors, while most counters belong to patterns that have used one.
  const std::int64_t sixteenths_off = has_outside ? 44 : 0;
  std::mt19937_64 random(1);
  std::vector<SampledPattern> crowd{0};
  std::vector<SampledPattern> found;
  std::vector<double> bits{0};
  double ways = 1;
  std::int64_t doublings = 0;
  for (std::size_t i = 0; i < half.plan.steps.size(); ++i) {
    const Step& step = *half.plan.steps[i];
    const Layer& layer = half.plan.layers[i + 1];
    if (step.slots.size() >= kMostSampledSlots) throw PlanTooLarge();
    found.clear();
    for (const SampledPattern pattern : crowd)
      Sampler{step, *layer.set, found}.extend(0, pattern, 0, 0, layer.set->root, 0);
    assert(!found.empty());  // planning kept only patterns that go on
    int exponent = 0;
    ways =
        std::frexp(ways * static_cast<double>(found.size()) / static_cast<double>(crowd.size()), &exponent);
    doublings += exponent;
    crowd.resize(std::min(found.size(), kCrowd));
    for (std::size_t j = 0; j < crowd.size(); ++j)
      crowd[j] = found[(j * found.size() + random() % found.size()) / crowd.size()];
    bits.push_back(
        static_cast<double>(16 * doublings + log2_sixteenths(ways / layer.states) - sixteenths_off) / 16);
  }
  return bits;
}

// Patterns are reached in about as many ways each, so those with fewer pairings have larger counters.
double mean_bits_of_part(const Layer& part, const Layer& whole, double mean_bits) {
  if (part.patterns == 0) return mean_bits;
  return mean_bits + static_cast<double>(log2_sixteenths(whole.states / whole.patterns) -
                                         log2_sixteenths(part.states / part.patterns)) /
                         16;
}

// On a frontier wider than those, more counters stay empty: the layers of closed 10x10 pack as if their mean
// were an eighth. This corrects bytes alone, since shards are shared out by work.
double bits_saved_by_width(const SweepPlan& half, bool has_outside) {
  const std::size_t widest_fitted = has_outside ? 20 : 18;  // in strand ends
  return std::ranges::max(half.layers, {}, &Layer::most_strand_ends).most_strand_ends > widest_fitted ? 3 : 0;
}

double expected_planes(double mean_bits) { return std::max(1.0, std::ceil(mean_bits / kMostPlaneBits)); }

double packed_bytes(const Layer& size, double mean_bits) {
  constexpr double kBytesForAPattern = 8;
  return size.states * bits_for_a_counter(mean_bits) / 8 + size.patterns * kBytesForAPattern;
}

double packed_work(const Layer& size, double mean_bits) {
  constexpr double kWorkForAPattern = 48;
  // Even an empty counter has to be looked at, and from four bits on all are unpacked.
  const double for_a_counter = (1 + std::min(bits_for_a_counter(mean_bits), 4.0)) * 3 / 16;
  return std::floor(size.states * for_a_counter + size.patterns * kWorkForAPattern) *
         expected_planes(mean_bits);
}

double bytes_of_an_agent(const Layer& size, double mean_bits) {
  constexpr double kSpareBlocks = 3.5;  // to unpack into, for a move from or to place 0, and the chunk itself
  const auto ends = static_cast<unsigned>(std::min<std::size_t>(size.most_strand_ends, kMostPairedEnds));
  const auto index = static_cast<double>(size.set->nodes.size() * (8 + size.most_strand_ends));
  return static_cast<double>(pairing_count(ends)) * sizeof(Word) *
             (kSpareBlocks + expected_planes(mean_bits)) +
         32 * index;
}

}  // namespace

PackedCosts::PackedCosts(const HalvesPlan& plan, const Division& division, PlanningBudget& budget)
    : plan_(plan), budget_(budget) {
  for (std::size_t half = 0; half < (division.swap.empty() ? 2 : 1) && !plan.has_no_tour(); ++half) {
    counter_bits_[half] = mean_counter_bits(plan.half(half), division.outside.has_value());
    bits_saved_[half] = bits_saved_by_width(plan.half(half).plan, division.outside.has_value());
  }
}

PackedCost PackedCosts::of(const LayerPart& part) {
  auto known = estimates_.find(part);
  if (known == estimates_.end()) known = estimates_.emplace(part, estimate(part)).first;
  return {known->second.work, size_factor_ * known->second.bytes, known->second.agent_bytes};
}

PackedCost PackedCosts::estimate(const LayerPart& part) {
  const Layer& whole = plan_.layer(part);
  Layer size = whole;
  if (part.restricted() != 0) {
    const auto [known, is_new] = sizes_.try_emplace({whole.set, part.barred});
    if (is_new) {
      known->second = plan_.size_of(part);
      budget_.effort += whole.set->nodes.size();
      stop_if_asked(*budget_.observer);
    }
    size = known->second;
  }
  const double mean = counter_bits_[part.half][part.layer];
  const double bits = mean_bits_of_part(size, whole, mean);
  return {packed_work(size, bits), packed_bytes(size, bits - bits_saved_[part.half]),
          bytes_of_an_agent(size, mean)};
}

PackedCost PackedCosts::of_steps(const LayerPart& last, std::uint32_t from_layer, double used_up) {
  // A step gives back its source as it goes. This much more of the smaller layer is held beside the larger.
  constexpr double kOverlap = 0.2;
  PackedCost all;
  double after = 0;
  const auto hold = [&](double bytes) {
    all.bytes = std::max(all.bytes, std::max(bytes, after) + kOverlap * std::min(bytes, after));
    after = bytes;
  };
  for (LayerPart part = last; part.layer > from_layer; part = plan_.pulled_back(part, part.layer - 1)) {
    const PackedCost layer = of(part);
    all.add(layer, 0);
    hold(layer.bytes);
  }
  hold(used_up);
  return all;
}

PackedCost PackedCosts::of_tile(const Tile& tile) {
  const auto sides = tile.sides(plan_);
  PackedCost all{tile.joins ? work_of_join(tile.part) : 0};
  for (std::size_t side = 0; side < (sides[0] == sides[1] ? 1 : 2); ++side) {
    const PackedCost input = of(plan_.pulled_back(sides[side], tile.since[side]));
    all.add(of_steps(sides[side], tile.since[side], input.bytes), side == 0 ? 0 : of(sides[0]).bytes);
    all.agent_bytes = std::max(all.agent_bytes, input.agent_bytes);
  }
  return all;
}

double PackedCosts::work_of_join(const LayerPart& first_half) {
  constexpr double kStepsInAJoin = 4;
  const LayerPart partner = plan_.partner_of(first_half);
  const double planes = expected_planes(counter_bits_[partner.half][partner.layer]);
  return of(first_half).work * planes * kStepsInAJoin / (first_half == partner ? 2 : 1);
}

void PackedCosts::forget() {
  sizes_.clear();
  estimates_ = {};
  ::malloc_trim(0);
}

}  // namespace ktour
