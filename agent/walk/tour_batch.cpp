#include "agent/walk/tour_batch.hpp"

#include <utility>

namespace ktour {

void TourBatch::add_whole(const Steps& tour, std::size_t tour_length) {
  trunk = {};
  length = tour_length;
  cut = std::min(length, kHalfSquares);
  cells_of_an_ending = kHalfSquares / kCellSquares;
  const auto number = static_cast<std::uint32_t>(ending_count());
  beginnings.push_back({.first = number, .end = number + 1});
  std::copy_n(tour.begin(), kHalfSquares, beginnings.back().squares.begin());
  for (std::size_t step = kHalfSquares; step < tour.size(); step += kCellSquares)
    std::copy_n(&tour[step], kCellSquares, cells.emplace_back().squares.begin());
}

std::span<TourRef> BatchCursor::next(const TourBatch& batch, std::size_t most) {
  assert(most >= 1 && most <= kMostTours);
  constexpr int kEndingBits = 24;  // of a packed tour, below the number of its beginning among these
  assert(batch.ending_count() < 1U << kEndingBits);
  std::array<std::uint32_t, kMostTours + kNumberBurst> packed;
  const std::span beginnings = std::span(batch.beginnings).subspan(beginning_);
  std::size_t size = 0;
  std::uint32_t beginning = 0;
  std::uint32_t taken = taken_;
  for (; beginning < beginnings.size(); ++beginning, taken = 0) {
    const std::uint32_t first = beginnings[beginning].first + taken;
    const std::size_t left = beginnings[beginning].end - first;
    const auto count = static_cast<std::uint32_t>(std::min(left, most - size));
    __builtin_prefetch(batch.cells.data() + first);
    __builtin_prefetch(batch.cells.data() + first + 3);
    write_run(beginning << kEndingBits | first, count, &packed[size]);
    size += count;
    taken += count;
    if (count < left) break;
  }
  const std::uint32_t before = std::exchange(beginning_, beginning_ + beginning);
  taken_ = taken;
  for (std::size_t i = 0; i < size; ++i)
    tours_[i] = {before + (packed[i] >> kEndingBits), packed[i] & ((1U << kEndingBits) - 1)};
  return {tours_.data(), size};
}

}  // namespace ktour
