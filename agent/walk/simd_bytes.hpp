// Two loops over bytes, compiled for every SIMD target and chosen at run time.
#pragma once

#include "agent/walk/tour_batch.hpp"

namespace ktour {

// Each square's first letter and its second.
using TwoLetterNames = std::array<std::array<std::uint8_t, kMostWalkSquares>, 2>;

// Writes each tour as a line of names with blanks between them, and up to kLineOverrun bytes past the last
// line.
constexpr std::size_t kLineOverrun = 3 * kMostWalkSquares;
void spell_two_letter_names(const TwoLetterNames& names, const TourBatch& batch,
                            std::span<const TourRef> tours, char* lines);

// Sets `sum` to `start` plus the chosen rows of a table, byte by byte. All are `width` chunks long.
struct alignas(64) ByteChunk {
  std::array<std::uint8_t, 192> bytes;  // enough for the knight's moves on 8x8
};
void add_byte_rows(const ByteChunk* table, std::size_t width, std::span<const std::uint16_t> rows,
                   const ByteChunk* start, ByteChunk* sum);

}  // namespace ktour
