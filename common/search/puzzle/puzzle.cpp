#include "common/search/puzzle/puzzle.hpp"

#include <algorithm>

#include "common/system/errors.hpp"
#include "common/system/text.hpp"

namespace ktour {
namespace {

constexpr std::string_view kPieceSymbols = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

struct Position {
  int rows;
  int cols;
  Arrangement symbols;

  Square square(std::size_t cell) const {
    return {static_cast<int>(cell) / rows, static_cast<int>(cell) % rows};
  }
};

void check_symbol(char symbol, std::string_view option) {
  if (symbol == kEmptySquare || symbol == kHoleSymbol || kPieceSymbols.find(symbol) != std::string_view::npos)
    return;
  const auto byte = static_cast<unsigned char>(symbol);
  throw InputError(
      "{} has {}; a position is rows joined by '/', with '.' for an empty square, '#' for a hole, and a "
      "letter or digit for a piece",
      option, byte < 0x80 ? in_quotes({&symbol, 1}) : fmt::format("the byte 0x{:02x}", byte));
}

Position parse_position(std::string_view text, std::string_view option) {
  const auto rows = split(trimmed(text), "/");
  const std::size_t cols = rows.front().size();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const char symbol : rows[row]) check_symbol(symbol, option);
    if (rows[row].size() != cols) {
      throw InputError(
          "the rows of {} differ in length: the first has {} cells, and row {} from the top has {}", option,
          cols, row + 1, rows[row].size());
    }
  }
  if (cols == 0) throw InputError("{} is empty: give rows joined by '/', such as B.B/.../W.W", option);
  if (rows.size() * cols > kMostPuzzleCells) {
    throw InputError("{} has {} cells, and the limit is {}", option, with_commas(rows.size() * cols),
                     with_commas(kMostPuzzleCells));
  }
  Position position{static_cast<int>(rows.size()), static_cast<int>(cols), {}};
  for (std::size_t col = 0; col < cols; ++col) {
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) position.symbols += (*row)[col];
  }
  return position;
}

Board common_board(const Position& from, const Position& to, PositionNames names) {
  if (from.rows != to.rows || from.cols != to.cols) {
    throw InputError("the positions differ in shape: {} is {}x{} and {} is {}x{}", names.from, from.rows,
                     from.cols, names.to, to.rows, to.cols);
  }
  std::vector<Square> holes;
  for (std::size_t cell = 0; cell < from.symbols.size(); ++cell) {
    const bool is_hole = from.symbols[cell] == kHoleSymbol;
    if (is_hole != (to.symbols[cell] == kHoleSymbol)) {
      throw InputError("the positions differ in shape: {} is a hole only in {}",
                       square_name(from.square(cell)), is_hole ? names.from : names.to);
    }
    if (is_hole) holes.push_back(from.square(cell));
  }
  return {from.rows, from.cols, holes};
}

}  // namespace

Puzzle parse_puzzle(std::string_view from, std::string_view to, const Piece& piece, PositionNames names) {
  const Position first = parse_position(from, names.from);
  const Position last = parse_position(to, names.to);
  Puzzle puzzle{common_board(first, last, names), piece, first.symbols, last.symbols};
  for (const char symbol : kPieceSymbols) {
    const auto before = std::ranges::count(puzzle.from, symbol);
    const auto after = std::ranges::count(puzzle.to, symbol);
    if (before != after) {
      throw InputError("the positions differ in their pieces: {} has {} of '{}' and {} has {}", names.from,
                       before, symbol, names.to, after);
    }
  }
  return puzzle;
}

std::vector<std::string> rows_from_top(const Board& board, const Arrangement& arrangement) {
  std::vector<std::string> rows(board.rows());
  for (Cell cell = 0; cell < board.cell_count(); ++cell) {
    rows[board.rows() - 1 - board.square(cell).row] += arrangement[cell];
  }
  return rows;
}

const std::vector<PuzzlePreset>& puzzle_presets() {
  static const std::vector<PuzzlePreset> presets{
      {"four-knights", "knight", "B###/...W/BW.#/..##", "W###/...B/WB.#/..##"},
      {"guarini", "knight", "B.B/.../W.W", "W.W/.../B.B"},
      {"six-knights", "knight", "B..W/B..W/B..W", "W..B/W..B/W..B"},
      {"eight-puzzle", "wazir", "867/254/3.1", "123/456/78."}};
  return presets;
}

}  // namespace ktour
