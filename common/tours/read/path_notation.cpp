#include "common/tours/read/path_notation.hpp"

#include <unordered_set>

#include "common/system/text.hpp"

namespace ktour {

Board PathNotation::learn(StepQueue& steps, const ReadOptions& options) {
  if (has_pairs_) choose_pair_order(steps.rows().first_axis(), options);
  Square corner = corner_of_first_tour(steps, options);
  corner = {corner.col - origin_, corner.row - origin_};
  if (column_first_) std::swap(corner.col, corner.row);
  Board board = options.board_reaching(corner);
  if (has_pairs_ && !board.contains(corner) && board.contains({corner.row, corner.col})) {
    throw InputError(
        "as {} its pairs do not fit the board ({}), but the other way round they do; give --pairs {}",
        column_first_ ? "(column, row)" : "(row, column)", board.describe(), column_first_ ? "rc" : "xy");
  }
  return board;
}

void PathNotation::choose_pair_order(Axis first, const ReadOptions& options) {
  if (!options.pairs && (first == Axis::kX || first == Axis::kY)) {
    throw InputError(
        "its pairs are called x and y, which may be (column, row) with rows from the bottom, or "
        "(row, column) with rows from the top; give --pairs xy or --pairs rc");
  }
  from_bottom_ = options.pairs == PairOrder::kXy;
  column_first_ = options.pairs ? from_bottom_ : first == Axis::kColumn;
}

// The first tour is over when it fills its box, and a gap follows or a square comes again. It also shows the
// origin.
Square PathNotation::corner_of_first_tour(StepQueue& steps, const ReadOptions& options) {
  constexpr std::size_t kMostSquares = 4'000'000;
  const Question moves = options.question_on(Board(1, 1));
  origin_ = has_pairs_ ? 1 : 0;
  std::unordered_set<std::uint64_t> seen;
  Square corner;
  Gap widest_gap = Gap::kNone;
  for (std::size_t count = 0; steps.peek(count) != nullptr; ++count) {
    const Square at = steps.peek(count)->at;
    const std::uint64_t box = squares_up_to(corner);
    const Gap gap = steps.peek(count)->gap;
    if (!options.board && count > 3 && count == box && seen.size() == box && gap > widest_gap &&
        (gap > Gap::kLine || !moves.joins(steps.peek(count - 1)->at, at))) {
      break;
    }
    if (count > 0) widest_gap = std::max(widest_gap, gap);
    const bool again =
        !seen.insert(static_cast<std::uint64_t>(at.col) << 32 | static_cast<std::uint64_t>(at.row)).second;
    if (options.board ? count >= options.board->cell_count() || (origin_ == 0 && count >= kMostSquares)
                      : again && (count + options.holes.size() >= box || count > 2 * seen.size())) {
      break;
    }
    if (!options.board && count == kMostSquares)
      throw LimitError("its first tour has over {} squares; for one that long, give --board",
                       with_commas(count));
    corner = far_corner(corner, at);
    if (at.col == 0 || at.row == 0) origin_ = 0;
  }
  return corner;
}

std::string PathNotation::name() const {
  if (!has_pairs_) return "square names";
  const std::string_view order = column_first_ ? "(column, row)" : "(row, column)";
  return fmt::format("{} pairs from {}", from_bottom_ ? "(x, y)" : order, origin_);
}

std::string PathNotation::spelling(Square square, const Board& board) const {
  if (!has_pairs_) return square_name(square);
  const int row = origin_ + (from_bottom_ ? square.row : board.rows() - 1 - square.row);
  const int col = origin_ + square.col;
  return fmt::format("({}, {})", column_first_ ? col : row, column_first_ ? row : col);
}

std::uint64_t PathNotation::squares_up_to(Square corner) const {
  return static_cast<std::uint64_t>(corner.col + 1 - origin_) *
         static_cast<std::uint64_t>(corner.row + 1 - origin_);
}

}  // namespace ktour
