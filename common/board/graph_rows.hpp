// Cuts the lines of a graph's table into rows of fields.
#pragma once

#include <array>
#include <span>

#include "common/board/edge_list.hpp"

namespace ktour::table {

struct GraphRow {
  LineNumber line;
  std::vector<std::string> fields;
  bool has_owner = false;  // the first field had a colon

  std::string text() const;  // for a message
};

using EndColumns = std::array<std::size_t, 2>;

// Throws InputError.
std::vector<GraphRow> graph_rows(std::span<const GraphLine> lines, Grain grain);

// Throws InputError unless the row is an edge between those columns; without titles, only a weight may
// follow.
void check_edge(const GraphRow& row, EndColumns ends, bool may_have_more);

// Whether the first fields count the rows, from 0 or 1.
bool has_row_numbers(std::span<const GraphRow> rows);

}  // namespace ktour::table
