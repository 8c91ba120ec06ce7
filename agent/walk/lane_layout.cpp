#include "agent/walk/lane_layout.hpp"

namespace ktour {
namespace {

// Numbers the cells of the bounding box column by column, or row by row if transposed.
struct Numbering {
  const WalkPlan& plan;
  bool transposed;
  int height;

  int place(Vertex vertex) const {
    const Board& board = plan.question.board;
    const Square square = board.square(plan.graph.cell(vertex));
    const int col = square.col - board.box_low().col;
    const int row = square.row - board.box_low().row;
    return transposed ? row * height + col : col * height + row;
  }
  int distance(Leap leap) const { return leap.cols * height + leap.rows; }
};

// One of each pair of opposite leaps.
std::span<const Leap> forward_leaps(const Piece& piece) {
  return std::span(piece.leaps()).subspan(piece.leaps().size() / 2);
}

bool try_halved(LaneLayout& layout, const WalkPlan& plan, bool transposed) {
  const Board& board = plan.question.board;
  const auto leaps = forward_leaps(plan.question.piece);
  const int reach = leaps.back().cols;
  const auto changes_colour = [](Leap leap) { return (leap.cols + leap.rows) % 2 != 0; };
  if (leaps.size() != LaneLayout::kDirections || !std::ranges::all_of(leaps, changes_colour) || reach > 8 ||
      !plan.graph.two_coloured()) {
    return false;
  }
  const int side = 1 + (transposed ? board.box_high().col - board.box_low().col
                                   : board.box_high().row - board.box_low().row);
  const Numbering numbering{plan, transposed, (side + reach) | 1};
  if (numbering.distance(leaps.back()) >= 62) return false;
  for (Vertex v = 0; v < plan.size(); ++v) {
    if (numbering.place(v) >= 64) return false;
  }

  for (Vertex v = 0; v < plan.size(); ++v) {
    layout.colour_of[v] = static_cast<std::uint8_t>(numbering.place(v) % 2);
    layout.bit_of[v] = static_cast<std::uint8_t>(numbering.place(v) / 2);
  }
  for (unsigned colour = 0; colour < 2; ++colour) {
    for (std::size_t j = 0; j < leaps.size(); ++j) {
      const auto distance = static_cast<unsigned>(numbering.distance(leaps[j]));
      layout.shift_up[colour][j] = (distance + colour) / 2;
      layout.shift_down[colour][j] = (distance - colour + 1) / 2;
    }
  }
  return true;
}

void lay_out_whole(LaneLayout& layout, const WalkPlan& plan) {
  const Board& board = plan.question.board;
  const Numbering numbering{plan, false, board.box_high().row - board.box_low().row + 1};
  const auto leaps = forward_leaps(plan.question.piece);
  for (Vertex v = 0; v < plan.size(); ++v) {
    layout.bit_of[v] = static_cast<std::uint8_t>(numbering.place(v));
    for (std::size_t j = 0; j < leaps.size(); ++j) {
      if (!board.is_usable(board.square(plan.graph.cell(v)) + leaps[j])) continue;
      layout.can_move_up[j] |= only(layout.bit_of[v]);
      layout.shift_up[0][j] = layout.shift_down[0][j] = static_cast<unsigned>(numbering.distance(leaps[j]));
    }
  }
}

}  // namespace

LaneLayout::LaneLayout(const WalkPlan& plan, bool ordered) {
  halved = try_halved(*this, plan, false) || (!ordered && try_halved(*this, plan, true));
  if (!halved) lay_out_whole(*this, plan);
  for (Vertex v = 0; v < plan.size(); ++v) vertex_at[colour_of[v]][bit_of[v]] = static_cast<std::uint8_t>(v);
  for (Vertex byte = 0; byte < bits_of_byte.size(); ++byte) {
    for (Bitboard set = 1; set < bits_of_byte[byte].size(); ++set) {
      const Vertex v = 8 * byte + lowest(set);
      bits_of_byte[byte][set] =
          bits_of_byte[byte][without_lowest(set)] | only(bit_of[v] + 32U * colour_of[v]);
    }
  }
}

}  // namespace ktour
