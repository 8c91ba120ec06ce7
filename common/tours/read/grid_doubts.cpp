#include "common/tours/read/grid_doubts.hpp"

#include <map>

#include "common/system/text.hpp"

namespace ktour {
namespace {

bool is_step(std::uint32_t value) { return value > 0 && value < GridCells::kBlank; }

// How far some numbers are from 1, 2, 3, ... Zeros are left out, since they may be no step.
struct StepCensus {
  std::size_t cells = 0;
  std::size_t steps = 0;
  std::size_t misfits = 0;  // repeated, or too high
  std::size_t run = 0;      // all numbers up to this one are there
  std::uint32_t lowest = UINT32_MAX;
  std::uint32_t highest = 0;

  template <class Rows, class Numbers = std::identity>
  explicit StepCensus(const Rows& rows, Numbers numbers = {}) {
    for (const auto& row : rows) {
      cells += std::invoke(numbers, row).size();
      steps += std::ranges::count_if(std::invoke(numbers, row), is_step);
    }
    std::vector<char> met(steps + 2);
    for (const auto& row : rows) {
      for (const std::uint32_t value : std::invoke(numbers, row)) {
        if (!is_step(value)) continue;
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
        if (value > steps || std::exchange(met[value], 1) != 0) ++misfits;
      }
    }
    while (met[run + 1] != 0) ++run;
  }

  bool is_empty_board() const { return cells > 2 && steps <= 1 && highest <= 1; }
};

StepCensus census_of(const std::vector<std::uint32_t>& values) { return StepCensus(std::span(&values, 1)); }

// A list of moves, each from a square to another.
using Moves = std::vector<std::pair<Square, Square>>;

Moves moves_along(const std::vector<Square>& path) {
  Moves moves;
  for (std::size_t i = 1; i < path.size(); ++i) moves.emplace_back(path[i - 1], path[i]);
  return moves;
}

// As if a row, or a column, with no number lay between every two.
Moves moves_when_spread(const std::vector<Square>& path, Leap times) {
  std::vector<Square> spread(path.size());
  std::ranges::transform(path, spread.begin(), [&](Square at) {
    return Square{at.col * times.cols, at.row * times.rows};
  });
  return moves_along(spread);
}

// As if so many blanks parted two cells, as a comma does, so that a hole only adds as many again.
Moves moves_by_blanks(const std::vector<TextRow>& rows, int blanks) {
  std::map<std::uint32_t, Square> squares;
  for (Square at; const TextRow& row : rows) {
    at = {0, at.row + 1};
    for (auto number = row.numbers.begin(); const char c : row.shape) {
      if (c == ' ') ++at.col;
      if (c == shape::kValue) squares[*number++] = {at.col / blanks, at.row};
    }
  }
  std::vector<Square> path;
  path.reserve(squares.size());
  for (const auto& [number, square] : squares) path.push_back(square);
  return moves_along(path);
}

// A border may follow every row, but then it adds as much to each.
bool rows_are_evenly_spaced(const std::vector<TextRow>& rows) {
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].follows_list_without_numbers ||
        rows[i].line - rows[i - 1].line != rows[1].line - rows[0].line)
      return false;
  }
  return true;
}

// As row labels do that were not recognised.
bool first_numbers_count(const std::vector<TextRow>& rows) {
  return rows.size() > 1 && std::ranges::adjacent_find(rows, std::not_fn(labels_follow)) == rows.end();
}

InputError row_without_numbers(LineNumber line) {
  return InputError(
      "line {}: the grid seems to have a row with no number; mark holes with # and unvisited squares with -1",
      line);
}

}  // namespace

GridLikeness grid_likeness(const std::vector<TextRow>& rows, const Board* earlier) {
  const StepCensus census(rows, &TextRow::numbers);
  const std::size_t width = rows.front().numbers.size();
  if (census.is_empty_board()) return GridLikeness::kEmptyBoard;
  if (earlier != nullptr) {
    if (census.cells == 1 && earlier->usable_count() > 1) return GridLikeness::kOtherTable;
    if (census.steps > 1 && census.lowest > 1 && census.lowest >= earlier->usable_count() &&
        census.highest <= earlier->usable_count() + census.steps + 2)
      throw unplaced_cells(rows.front().line);  // the steps go on, so the grid above was not whole
    const bool same_size =
        std::ssize(rows) == earlier->rows() && width == static_cast<std::size_t>(earlier->cols());
    if (same_size || (census.steps > 1 && census.highest <= earlier->usable_count() &&
                      census.cells <= earlier->cell_count()))
      return GridLikeness::kSteps;
  }
  if (4 * census.misfits <= census.steps) return GridLikeness::kSteps;

  constexpr std::size_t kWidestRowOfALog = 8;
  if (rows.size() == 1 && width > kWidestRowOfALog) throw single_row_of_numbers(rows.front().line);
  if (census.run * census.run < census.steps) return GridLikeness::kOtherTable;
  throw InputError(
      "line {}: {} of the {} numbers are repeated or too high, as if grids stood side by side or the numbers "
      "were no steps; give the steps of one grid below another",
      rows.front().line, census.misfits, census.steps);
}

void drop_empty_board_above(std::vector<TextRow>& rows) {
  const std::span upper(rows.data(), rows.size() / 2);
  const auto is_all_holes = [](const TextRow& row) {
    return std::ranges::count(row.numbers, TextRow::kHole) == std::ssize(row.numbers);
  };
  if (rows.size() % 2 != 0 || rows.size() <= 2 || rows[upper.size()].gap < Gap::kBlank ||
      !StepCensus(upper, &TextRow::numbers).is_empty_board() || std::ranges::any_of(upper, is_all_holes))
    return;
  // A start that is marked up there comes again below, unless it is this very grid's.
  for (const std::uint32_t start : {0U, 1U}) {
    const auto times_in = [&](std::span<const TextRow> some) {
      std::ptrdiff_t times = 0;
      for (const TextRow& row : some) times += std::ranges::count(row.numbers, start);
      return times;
    };
    if (times_in(upper) == 1 && times_in(rows) == 1) return;
  }
  rows.erase(rows.begin(), rows.begin() + std::ssize(upper));
}

bool has_no_gaps(const std::vector<std::uint32_t>& values) { return census_of(values).misfits == 0; }

std::optional<InvalidFile> row_that_lost_a_number(const GridCells& grid, const std::vector<TextRow>& rows) {
  const StepCensus census = census_of(grid.values);
  const auto cols = static_cast<std::size_t>(grid.cols);
  const auto is_short = [&](const TextRow& row) { return row.numbers.size() != cols; };
  const auto row = std::ranges::find_if(rows, is_short);
  if (std::ranges::count_if(rows, is_short) != 1 || row == rows.begin() || row->numbers.size() + 1 != cols ||
      census.misfits != 1 || census.highest != census.steps + 1) {
    return std::nullopt;
  }
  return InvalidFile(row->line, "the row has {} for {} squares, and {} is missing",
                     counted(cols - 1, "number"), cols, census.run + 1);
}

std::vector<std::pair<std::uint32_t, Square>> numbered_squares(const GridCells& grid) {
  std::vector<std::pair<std::uint32_t, Square>> squares;
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    if (grid.values[i] < GridCells::kBlank) squares.emplace_back(grid.values[i], grid.square(i));
  }
  std::ranges::sort(squares);
  return squares;
}

void refuse_a_grid_with_unseen_cells(const GridCells& grid, const std::vector<TextRow>& rows,
                                     const ReadOptions& options) {
  constexpr std::size_t kStepsThatShowALayout = 8;
  const auto has = [&](std::uint32_t value) {
    return std::ranges::find(grid.values, value) != grid.values.end();
  };
  const std::optional<Board>& given = options.board;
  if (given && grid.rows == given->rows() && grid.cols == given->cols() && !grid.guessed) return;
  const bool lacks_squares = options.expects_holes() || (given && grid.rows < given->rows());
  if (!has(GridCells::kBlank) && (!lacks_squares || has(TextRow::kHole) || has(TextRow::kUnvisited))) return;
  const bool zero_is_a_step = std::ranges::count(grid.values, 0) == 1;
  const auto stepless = std::ranges::count_if(grid.values, std::not_fn(is_step)) - (zero_is_a_step ? 1 : 0);
  if (!given && std::ssize(options.holes) >= stepless + std::min(grid.rows, grid.cols))
    throw row_without_numbers(rows.front().line);
  if (!(given && grid.rows >= given->rows()) && !rows_are_evenly_spaced(rows))
    throw row_without_numbers(rows.front().line);
  if (options.expects_holes() && census_of(grid.values).steps < kStepsThatShowALayout)
    throw unplaced_cells(rows.front().line);
}

void refuse_a_doubtful_grid(const GridCells& grid, const std::vector<TextRow>& rows,
                            const ReadOptions& options, const Question& question) {
  const LineNumber line = rows.front().line;

  // Other readings take the numbers for those of squares.
  std::vector<std::uint32_t> numbers;
  for (const TextRow& row : rows) numbers.insert(numbers.end(), row.numbers.begin(), row.numbers.end());
  const int origin = std::ranges::count(numbers, 0) > 0 ? 0 : 1;
  const int cols = options.board ? options.board->cols() : grid.cols;
  const auto square_numbered = [&](std::size_t number) {
    return Square{static_cast<int>(number % cols), static_cast<int>(number / cols % Board::kLongestSide)};
  };
  std::vector<Square> listed;
  Moves successors;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    listed.push_back(square_numbered(numbers[i] - origin));
    successors.emplace_back(square_numbered(i), listed.back());
  }
  std::vector<Square> path;
  for (const auto& [number, square] : numbered_squares(grid)) path.push_back(square);

  const auto legal = [&](const Moves& moves) {
    return static_cast<std::size_t>(std::ranges::count_if(
        moves, [&](const auto& move) { return joins_on_board(question, move.first, move.second); }));
  };
  const std::size_t as_read = legal(moves_along(path));
  // Two numbers swapped spoil up to four moves.
  const std::size_t spoilt = path.size() - std::min(as_read + 1, path.size());
  const bool has_blanks = options.expects_holes() || std::ranges::count(grid.values, GridCells::kBlank) > 0;
  if (grid.guessed && (has_blanks || spoilt > 4 || 4 * spoilt > path.size()) &&
      !row_that_lost_a_number(grid, rows))
    throw unplaced_cells(line);
  // Short rows above may have been taken for captions.
  if (has_blanks && rows.front().gap == Gap::kLine && !has_no_gaps(grid.values)) throw unplaced_cells(line);
  if ((has_blanks || grid.cols == 2) && first_numbers_count(rows)) throw unplaced_cells(line);
  if (spoilt == 0) return;
  const auto reads_better = [&](const Moves& moves) {
    return legal(moves) > as_read && 4 * legal(moves) > 3 * moves.size();
  };
  const auto refuse_if_better = [&](const Moves& moves, std::string_view reason) {
    if (reads_better(moves)) throw InputError("line {}: {}", line, reason);
  };
  refuse_if_better(successors,
                   "each number seems to name the next square, not a step; print the step on each square");
  refuse_if_better(
      moves_along(listed),
      "the numbers seem to list squares, not steps; write each tour on one line, and give --board");
  if (reads_better(moves_by_blanks(rows, 1)) || reads_better(moves_by_blanks(rows, 2)) ||
      reads_better(moves_when_spread(path, {.cols = 2, .rows = 1})))
    throw unplaced_cells(line);
  const bool rows_may_be_missing =
      !rows_are_evenly_spaced(rows) && !(options.board && grid.rows == options.board->rows());
  if (reads_better(moves_when_spread(path, {.cols = 1, .rows = 2})) || (rows_may_be_missing && spoilt > 4))
    throw row_without_numbers(line);
}

InputError single_row_of_numbers(LineNumber line) {
  return InputError(
      "line {} is a single row of numbers; for a list of square numbers, give --board, and for a grid, "
      "write each row on its own line",
      line);
}

InputError unplaced_cells(LineNumber line) {
  return InputError(
      "line {}: the grid does not show in which column each number stands; line the columns up, and "
      "mark holes with # and unvisited squares with -1",
      line);
}

}  // namespace ktour
