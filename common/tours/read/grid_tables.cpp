#include "common/tours/read/grid_tables.hpp"

#include "common/tours/read/grid_blocks.hpp"

namespace ktour::table {

std::optional<Table> every_second_column(const Table& table) {
  for (std::size_t i = 0; i < table.cells.size(); ++i) {
    const Token* const cell = table.cells[i];
    if (i % table.cols % 2 == 1 && cell != nullptr && cell->text != "-") return std::nullopt;
  }
  return rearranged(table, table.rows, (table.cols + 1) / 2,
                    [](int row, int col) { return std::pair(row, 2 * col); });
}

Table with_rows_in_gaps(const Table& table) {
  LineNumber pitch = ~LineNumber{0};
  for (int row = 1; row < table.rows; ++row) pitch = std::min(pitch, table.lines[row] - table.lines[row - 1]);
  std::vector<int> sources{0};
  for (int row = 1; row < table.rows; ++row) {
    const LineNumber pitches = pitch == 0 ? 1 : (table.lines[row] - table.lines[row - 1]) / pitch;
    sources.insert(sources.end(), std::min<LineNumber>(pitches, 8) - 1, -1);
    sources.push_back(row);
  }
  return rearranged(table, static_cast<int>(sources.size()), table.cols,
                    [&](int row, int col) { return std::pair(sources[row], col); });
}

Table without_blank_rows(const Table& table) {
  std::vector<int> kept;
  for (int row = 0; row < table.rows; ++row) {
    const auto is_filled = [](const Token* cell) {
      return cell != nullptr && (cell->is(Token::kNumber) || is_hole_mark(*cell));
    };
    if (std::ranges::any_of(
            std::span(table.cells).subspan(static_cast<std::size_t>(row) * table.cols, table.cols),
            is_filled))
      kept.push_back(row);
  }
  return rearranged(table, static_cast<int>(kept.size()), table.cols,
                    [&](int row, int col) { return std::pair(kept[row], col); });
}

}  // namespace ktour::table
