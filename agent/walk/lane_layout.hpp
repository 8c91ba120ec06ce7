// Where each square lies in a vector lane, so that a move of every square at once is a shift.
//
// Whole: the bounding box, column by column, in 64 bits, with masks against moves that leave it.
//
// Halved: columns are padded to an odd height, so that no move wraps round and a square's colour is the
// parity of its place. Each colour then fits 32 bits, and a vector holds twice as many positions. Nothing is
// lost, because a move only takes neighbours away from squares of the other colour.
#pragma once

#include "agent/walk/walk_plan.hpp"

namespace ktour {

struct LaneLayout {
  static constexpr std::size_t kDirections = 4;  // each with its opposite

  // With `ordered`, lower bits are earlier squares.
  LaneLayout(const WalkPlan& plan, bool ordered);

  // The part of a set that has this colour, as lane bits. Unless halved, every square has colour 0.
  std::uint64_t lane_bits(Bitboard set, unsigned colour) const {
    std::uint64_t bits = 0;
    for (std::size_t byte = 0; byte < sizeof set; ++byte) bits |= bits_of_byte[byte][set >> 8 * byte & 0xff];
    return halved ? static_cast<std::uint32_t>(bits >> 32 * colour) : bits;
  }

  bool halved = false;
  std::array<std::uint8_t, kMostWalkSquares> colour_of{};
  std::array<std::uint8_t, kMostWalkSquares> bit_of{};
  std::array<std::array<std::uint8_t, kMostWalkSquares>, 2> vertex_at{};  // by colour and bit

  // For each byte of a set, its lane bits; those of colour 1 lie in the upper half.
  std::array<std::array<std::uint64_t, 256>, sizeof(Bitboard)> bits_of_byte{};

  // By the colour that moves.
  std::array<std::array<unsigned, kDirections>, 2> shift_up{};
  std::array<std::array<unsigned, kDirections>, 2> shift_down{};

  // Only for the whole layout: the squares that can move up.
  std::array<std::uint64_t, kDirections> can_move_up{};
};

}  // namespace ktour
