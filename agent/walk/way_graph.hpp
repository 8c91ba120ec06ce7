// What the vector kernel remembers in order to list tours: each way, of two moves, from a merged position of
// one layer to one of the next.
//
// Method: the ways are gone through backwards, a layer at a time, and those that lead to no tour are dropped.
// Down to a cut, a position's endings are those of the positions that it reaches, each with two more squares
// in front. Above the cut its ways are kept side by side, as "links", along which all the beginnings then
// grow together from the root. No step waits for the one before it, as a descent through the graph would.
#pragma once

#include <utility>

#include "agent/walk/kernel.hpp"
#include "agent/walk/position_lists.hpp"

namespace ktour {

class WayGraph {
 public:
  // Ways are numbered within their layer, and a position is named by one of the ways into it. The root is 0.
  static constexpr int kNumberBits = 20;
  static constexpr std::size_t kOverrun = 8;  // ways that may be written past those asked for

  // A way's two squares, above the position that it leaves.
  static constexpr std::uint32_t way_by(Vertex first, Vertex second) {
    return (first | second << 6) << kNumberBits;
  }

  // With the batch that it fills, if all were full at once.
  static std::size_t bytes(int halvings);

  explicit WayGraph(int halvings);

  // Forgets all ways. A layer's numbers must fit so many bits.
  void clear(std::size_t number_bits);

  // Where the next `count` ways of the open layer go; those of one position must come in square order. Throws
  // SubtreeTooWide.
  std::uint32_t next_number() const { return static_cast<std::uint32_t>(size_ - layer_ends_.back()); }
  std::uint32_t* add_ways(std::size_t count) {
    if (size_ + count > room_) throw SubtreeTooWide();
    return &ways_[std::exchange(size_, size_ + count)];
  }
  void close_layer();

  // For each way of the layer that was closed last, the kernel puts here the position that it reaches. In the
  // last layer it puts 1 for a tour, and otherwise 0.
  std::uint32_t* arrivals() { return &arrivals_[layer_ends_[layer_ends_.size() - 2]]; }

  // If an odd number of squares is left, the first way holds the root's head and one move. False if there
  // are too many tours for a batch.
  bool list_tours(const Path& root, std::size_t tour_length, TourBatch& tours);

 private:
  // A position's links, or its endings: the first, above their number. With none, it leads to no tour.
  using Run = std::uint32_t;
  static constexpr int kCountBits = 32 - kNumberBits;
  static constexpr Run kCountMask = (1U << kCountBits) - 1;
  static constexpr std::uint32_t kNumberMask = (1U << kNumberBits) - 1;

  struct Link {
    Run onward;
    std::array<std::uint8_t, 2> squares;
  };

  struct LivingWays {
    const std::uint32_t* ways;
    const Run* runs;  // of the positions that they reach
    std::size_t size;
  };

  static constexpr std::size_t kWidestLayer = 1 << kNumberBits;
  static constexpr std::size_t kMostWays = 1 << 22;
  static constexpr std::size_t kMostHalves = 1 << 19;

  static std::uint32_t end_of(Run run) { return (run >> kCountBits) + (run & kCountMask); }
  static std::array<std::uint8_t, 2> squares_of(std::uint32_t way) {
    return {static_cast<std::uint8_t>(way >> kNumberBits & 63),
            static_cast<std::uint8_t>(way >> (kNumberBits + 6))};
  }

  void make_room(TourBatch& tours);
  LivingWays keep_living(std::size_t layer);
  bool place_runs(std::uint32_t& end, std::size_t room);
  bool link(LivingWays living, std::uint32_t& link_count);
  bool lengthen_endings(LivingWays living, std::size_t step, LargeVector<TourBatch::Cell>& endings);
  bool grow(std::span<const TourBatch::Beginning> parents, std::size_t step, TourBatch& tours);

  std::size_t most_ways_;
  std::size_t most_in_a_layer_;
  std::size_t most_halves_;
  LargeVector<std::uint32_t> ways_;
  LargeVector<std::uint32_t> arrivals_;
  LargeVector<Link> links_;
  std::size_t ways_so_far_ = 0;  // of all batches
  std::size_t size_ = 0;
  std::size_t widest_layer_ = 0;
  std::size_t room_ = 0;  // up to which the open layer may grow
  std::vector<std::size_t> layer_ends_;
  std::vector<Run> by_position_;
  std::vector<Run> onward_;  // by the positions of the layer after
  LargeVector<TourBatch::Cell> shorter_endings_;
  std::array<LargeVector<TourBatch::Beginning>, TourBatch::kHalfSquares / 2> growing_;  // by step
};

}  // namespace ktour
