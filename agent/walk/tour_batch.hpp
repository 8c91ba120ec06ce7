// The tours that a kernel found below one root, in square order.
//
// Paths that reach the same position have the same endings, so a batch stores halves of tours. A tour is the
// trunk, which all share, then a beginning, then one of that beginning's run of endings:
//
//     trunk    beginnings                endings
//     a1 b3    c1 ... d4, endings 0-1    0: e6 ... f5
//              d2 ... d4, endings 0-1    1: f5 ... e6        these are five tours
//              d2 ... e3, ending 2       2: c4 ... b6
#pragma once

#include <cstring>

#include "agent/walk/bitboard.hpp"
#include "common/system/huge_pages.hpp"

namespace ktour {

// Writes `count` numbers in a row, and some more: a loop that stopped exactly would be mispredicted.
constexpr std::uint32_t kNumberBurst = 8;
inline void write_run(std::uint32_t first, std::uint32_t count, std::uint32_t* to) {
  using Four = std::uint32_t __attribute__((vector_size(16)));
  const Four low = Four{0, 1, 2, 3} + first;
  const Four high = low + 4;
  std::memcpy(to, &low, sizeof low);
  std::memcpy(to + 4, &high, sizeof high);
  for (std::uint32_t i = kNumberBurst; i < count; ++i) to[i] = first + i;
}

// A tour of a batch.
struct TourRef {
  std::uint32_t beginning;
  std::uint32_t ending;
};

struct TourBatch {
  static constexpr std::size_t kHalfSquares = kMostWalkSquares / 2;
  static constexpr std::size_t kCellSquares = kHalfSquares / 2;

  struct Beginning {
    std::array<std::uint8_t, kHalfSquares> squares;
    std::uint32_t first;  // these two enclose its endings
    std::uint32_t end;
  };

  // An ending takes one cell, so that more of them fit the cache, unless tours are added whole.
  struct alignas(kCellSquares) Cell {
    std::array<std::uint8_t, kCellSquares> squares;
  };

  Path trunk;
  std::size_t cut = 0;  // the step at which endings begin
  std::size_t length = 0;
  LargeVector<Beginning> beginnings;
  LargeVector<Cell> cells;  // with room to read kHalfSquares from the last ending
  std::size_t cells_of_an_ending = 1;

  std::size_t ending_count() const { return cells.size() / cells_of_an_ending; }

  std::span<const std::uint8_t> beginning(std::size_t number) const {
    return {beginnings[number].squares.data(), cut - trunk.length};
  }
  std::span<const std::uint8_t> ending(std::size_t number) const {
    return {reinterpret_cast<const std::uint8_t*>(&cells[number * cells_of_an_ending]), length - cut};
  }

  Steps steps_of(TourRef tour) const {
    std::array<Steps, 2> room{trunk.steps};
    auto* const steps = reinterpret_cast<std::uint8_t*>(&room);
    std::memcpy(steps + trunk.length, beginnings[tour.beginning].squares.data(), kHalfSquares);
    std::memcpy(steps + cut, ending(tour.ending).data(), kHalfSquares);
    std::memset(steps + length, 0, kHalfSquares);
    return room[0];
  }

  // For a kernel that shares nothing.
  void add_whole(const Steps& tour, std::size_t tour_length);
};

// Goes through a batch some tours at a time. What is done with them is then a few plain loops, where a loop
// over each beginning's endings would be mispredicted at nearly every beginning.
class BatchCursor {
 public:
  static constexpr std::size_t kMostTours = 128;

  void rewind() { beginning_ = taken_ = 0; }

  // Empty at the end. The caller may change them, until the next call.
  std::span<TourRef> next(const TourBatch& batch, std::size_t most = kMostTours);

 private:
  std::uint32_t beginning_ = 0;
  std::uint32_t taken_ = 0;  // of its endings
  std::array<TourRef, kMostTours> tours_{};
};

}  // namespace ktour
