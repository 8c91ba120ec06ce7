// Finds the cells of a grid by their columns, so that every value keeps its place whatever the others lack.
// The columns are the fields between delimiters, or else the stretches in which the rows' cells overlap. What
// the cells mean is not decided here.
#pragma once

#include "common/tours/read/row_scanner.hpp"

namespace ktour {

struct GridCells {
  static constexpr std::uint32_t kBlank = TextRow::kUnvisited - 1;  // nothing, or a mark such as "." or "--"

  int rows = 0;
  int cols = 0;
  std::vector<std::uint32_t> values;  // by rows, from the top

  bool guessed = false;  // the rows do not line up, and their cells were taken from the left
  // Cells are missing only at the ends of rows, so they may have been left out anywhere.
  bool only_short = false;

  std::uint32_t& at(Square square) {
    return values[static_cast<std::size_t>(rows - 1 - square.row) * cols + square.col];
  }
  Square square(std::size_t index) const {
    return {static_cast<int>(index % cols), rows - 1 - static_cast<int>(index / cols)};
  }
};

struct GridHints {
  int cols = 0;  // if known
  bool has_holes = false;
};

// Throws LimitError.
GridCells cells_by_columns(const std::vector<TextRow>& rows, GridHints hints);

}  // namespace ktour
