// Sets apart what stands around a graph's rows: comments, titles and a size. A line that could as well be an
// edge is never passed over.
#pragma once

#include "common/board/graph_rows.hpp"

namespace ktour::table {

struct GraphRows {
  std::vector<GraphRow> rows;
  std::vector<std::string> titles;
  std::optional<EndColumns> ends;  // where titles or options name them
  std::vector<std::string> warnings;
};

// Throws InputError.
GraphRows rows_inside_frame(const std::vector<GraphLine>& lines, Grain grain, const GraphOptions& options);

}  // namespace ktour::table
