// The other tables that the text of a grid may stand for.
#pragma once

#include <algorithm>

#include "common/table/table.hpp"

namespace ktour::table {

// A table of that size, with the old one's cells where `source` says: a row and a column, which may lie
// outside.
template <class Source>
Table rearranged(const Table& old, int rows, int cols, Source source) {
  Table table{rows, cols};
  for (int row = 0; row < rows; ++row) {
    table.lines.push_back(old.lines[std::clamp(source(row, 0).first, 0, old.rows - 1)]);
    for (int col = 0; col < cols; ++col) {
      const auto [r, c] = source(row, col);
      table.cells.push_back(r >= 0 && r < old.rows && c >= 0 && c < old.cols ? old.at(r, c) : nullptr);
    }
  }
  return table;
}

// As in "3 - 6 - 9", or with two tabs between cells.
std::optional<Table> every_second_column(const Table& table);

// Where the gap between two rows is wider than elsewhere, rows of empty cells may stand in it.
Table with_rows_in_gaps(const Table& table);

// A row of dots or empty fields may be meant as a border. One with a # is not.
Table without_blank_rows(const Table& table);

}  // namespace ktour::table
