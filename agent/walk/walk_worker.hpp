// The walk as the pool's worker: its tasks, its pieces, and the per-tour work that spares the coordinator.
#pragma once

#include <atomic>
#include <optional>

#include "agent/walk/census_layout.hpp"
#include "agent/walk/kernel.hpp"
#include "agent/walk/tour_slots.hpp"
#include "agent/worker.hpp"
#include "common/tours/analysis/tour_filter.hpp"
#include "common/tours/write/format.hpp"

namespace ktour {

struct WalkTask {
  Path prefix;
  Path done;             // empty, or a path below the prefix up to which all has been walked
  double positions = 0;  // below the prefix, if a probe has estimated them already
};

// What was found since the task's last piece. Any counters of a census follow it, then any tours that are in
// no slot.
struct WalkPiece {
  Path done;
  Bins bins{};
  std::uint64_t self_maps = 0;  // the weight of the symmetric tours, once for each map
  std::uint64_t written = 0;
  std::uint64_t written_bytes = 0;
  std::optional<std::uint32_t> slot;  // the coordinator releases it
};

struct TourEncoding {
  Format format = Format::kText;
  Compression compression = Compression::kNone;
};

// What every agent of a run does besides counting.
struct WalkOrders {
  KernelKind kernel = KernelKind::kSimd;
  Listing listing = Listing::kDirected;  // that is written
  std::vector<Only> only{};              // narrows that, and the census
  std::optional<TourEncoding> encoding{};
  std::optional<CensusOrders> census{};
  int halvings = 0;

  bool needs_tours() const { return encoding || census; }
  KernelChoice kernel_choice() const { return {kernel, needs_tours(), halvings}; }
};

// What the agents of a run share with the coordinator.
struct WalkCommons {
  // It feeds the progress line only: a task that is run again counts twice here.
  Shared<std::atomic<std::uint64_t>> directed_tours;
  std::optional<TourSlots> slots;
};

// Every tour names the same squares, so any order of them has about the same length.
std::size_t bytes_per_tour(const WalkPlan& plan, Format format);

// The plan and the commons must outlive it.
std::unique_ptr<Worker> make_walk_worker(const WalkPlan& plan, const WalkOrders& orders,
                                         WalkCommons& commons);

}  // namespace ktour
