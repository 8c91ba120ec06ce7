#include "common/board/edge_list.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "common/board/constraints.hpp"
#include "common/board/graph_frame.hpp"
#include "common/system/text.hpp"
#include "common/table/judge.hpp"

namespace ktour::table {
namespace {

using GraphRowSpan = std::span<const GraphRow>;

// Edges by name, in the direction in which they are written.
class Arcs {
 public:
  std::uint32_t vertex(const std::string& name) {
    const auto [found, is_new] = places_.emplace(name, names_.size());
    if (is_new && name.find("->") != std::string::npos)
      throw InputError("the graph is directed, and ktour takes only undirected ones");
    if (is_new) names_.push_back(name);
    NamedGraph::check_size(names_.size(), 0);
    return found->second;
  }
  void add(const std::string& from, const std::string& to) {
    const std::uint32_t first = vertex(from);
    if (from != to) arcs_.emplace_back(first, vertex(to));
    ++written_;
  }

  std::size_t vertices() const { return names_.size(); }
  bool has(const std::string& name) const { return places_.contains(name); }

  // The arcs that have no reverse, after repeats are dropped.
  std::vector<NamedGraph::Edge> one_way() {
    sort_without_repeats(arcs_);
    std::vector<NamedGraph::Edge> lone;
    std::ranges::copy_if(arcs_, std::back_inserter(lone), [&](NamedGraph::Edge arc) {
      return !std::ranges::binary_search(arcs_, NamedGraph::Edge(arc.second, arc.first));
    });
    return lone;
  }

  GraphReading reading(std::string form) {
    GraphReading result{{names_, arcs_}, std::move(form)};
    if (const auto lone = one_way(); !lone.empty() && lone.size() < arcs_.size()) {
      result.warnings.push_back(fmt::format(
          "it has {} both ways and {} one way, such as {} to {}; ktour takes them all as undirected",
          counted((arcs_.size() - lone.size()) / 2, "edge"), with_commas(lone.size()),
          in_quotes(names_[lone[0].first]), in_quotes(names_[lone[0].second])));
    }
    if (const std::size_t idle = written_ - arcs_.size(); idle > 0)
      result.warnings.push_back(fmt::format("{} {} a loop or a repeat, and dropped", counted(idle, "edge"),
                                            plural(idle, "is", "are each")));
    return result;
  }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::uint32_t> places_;
  std::vector<NamedGraph::Edge> arcs_;
  std::size_t written_ = 0;
};

// A data frame may write one column as 1 and the other as 1.0. Where none has the first, names stay as
// written.
Arcs arcs_between(GraphRowSpan rows, EndColumns ends, bool may_have_more) {
  bool has_integers = false;
  for (const GraphRow& row : rows) {
    check_edge(row, ends, may_have_more);
    has_integers = has_integers || parse_unsigned(row.fields[ends[0]]) || parse_unsigned(row.fields[ends[1]]);
  }
  const auto name = [&](const std::string& field) {
    const std::string whole = field.substr(0, field.size() - (has_integers && field.ends_with(".0") ? 2 : 0));
    return parse_unsigned(whole) ? whole : field;
  };
  Arcs arcs;
  for (const GraphRow& row : rows) arcs.add(name(row.fields[ends[0]]), name(row.fields[ends[1]]));
  return arcs;
}

// The rows below the numbers of vertices and edges, which may stand on the first lines.
GraphRowSpan below_size(GraphRowSpan rows) {
  const auto is_one_number = [](const GraphRow& row) {
    return row.fields.size() == 1 && parse_unsigned(row.fields[0]);
  };
  std::size_t alone = 0;
  while (alone < std::min<std::size_t>(2, rows.size() - 1) && is_one_number(rows[alone])) ++alone;
  const GraphRow& first = rows.front();
  const auto vertices = parse_unsigned(first.fields.front());
  const auto edges = parse_unsigned(rows[alone > 0 ? alone - 1 : 0].fields.back());
  if (rows.size() < 2 || first.fields.size() > 2 || !vertices || !edges) return rows;
  const GraphRowSpan rest = rows.subspan(std::max<std::size_t>(alone, 1));
  Arcs arcs = arcs_between(rest, {0, 1}, false);
  const bool counts_vertices = *vertices == arcs.vertices();
  const bool counts_edges = *edges == rest.size();
  const bool agrees = alone == 1 ? counts_vertices || counts_edges : counts_vertices && counts_edges;
  // No edge ends on a number that is above those of the vertices, and no edge is a loop.
  const bool is_no_edge =
      alone > 0 || *vertices == *edges || (*edges > *vertices + 1 && !arcs.has(first.fields[1]));
  if (agrees && is_no_edge) return rest;
  if (alone > 0 || (counts_vertices && is_no_edge && *vertices != *edges)) {
    throw InputError(
        "line {} seems to give the graph's size, but the lines below have {} and {} {}; mend or delete it",
        first.line, counted(rest.size(), "edge"), arcs.vertices(),
        plural(arcs.vertices(), "vertex", "vertices"));
  }
  const bool swapped = *edges == arcs.vertices() && *vertices == rest.size() && rest.size() > 2;
  if (!swapped && !(counts_edges && *vertices >= arcs.vertices() && *vertices != *edges)) return rows;
  throw InputError(
      "line {} could be an edge, or the numbers of vertices and edges; move it down if it is an edge, or "
      "else "
      "delete it",
      first.line);
}

GraphReading read_edges(GraphRows table) {
  if (!table.ends) {
    // Empty fields only line the names up, if they leave two in every row.
    const auto has_two = [](const GraphRow& row) {
      return row.fields.size() - std::ranges::count(row.fields, "") == 2;
    };
    if (std::ranges::all_of(table.rows, has_two)) {
      for (GraphRow& row : table.rows) std::erase(row.fields, "");
    }
  }
  const EndColumns ends = table.ends.value_or(EndColumns{0, 1});
  const auto column = [&](std::size_t end) {
    return end < table.titles.size() ? in_quotes(table.titles[end]) : std::to_string(end + 1);
  };
  const GraphRowSpan rows = table.ends ? GraphRowSpan(table.rows) : below_size(table.rows);
  GraphReading result =
      arcs_between(rows, ends, table.ends.has_value())
          .reading(fmt::format("an edge list in columns {} and {}", column(ends[0]), column(ends[1])));
  // A field too many or too few may be a name that has slipped.
  const auto size = [](const GraphRow& row) { return row.fields.size(); };
  const auto [shortest, longest] = std::ranges::minmax_element(rows, {}, size);
  if (size(*shortest) < size(*longest)) {
    result.warnings.push_back(fmt::format("line {} has {} fields, and line {} has {}; only the ends are read",
                                          shortest->line, size(*shortest), longest->line, size(*longest)));
  }
  return result;
}

// The first of three columns may number or label the edges: it counts up, or has none of the second's names.
GraphReading read_labelled_edges(GraphRowSpan rows) {
  std::array<std::set<std::string_view>, 3> names;
  bool rises = true;
  for (const GraphRow& row : rows) {
    if (row.fields.size() != 3) throw InputError("line {} has no label", row.line);
    for (std::size_t i = 0; i < 3; ++i) names[i].insert(row.fields[i]);
    rises = rises &&
            (&row == rows.data() || parse_unsigned((&row)[-1].fields[0]) < parse_unsigned(row.fields[0]));
  }
  const auto meets_second = [&](std::size_t column) {
    return std::ranges::any_of(names[column], [&](std::string_view name) { return names[1].contains(name); });
  };
  const auto is_whole = [](std::string_view name) { return parse_unsigned(name).has_value(); };
  const bool is_counted = has_row_numbers(rows) && std::ranges::all_of(names[2], is_whole);
  if (rows.size() < 2 ||
      !(is_counted || (meets_second(2) && names[2].size() > 2 && (rises || !meets_second(0)))))
    throw InputError("its rows have no labels");
  return arcs_between(rows, {1, 2}, true).reading("an edge list in columns 2 and 3");
}

// A list or a matrix that gives some edge one way only is taken if the user says so.
GraphReading both_ways(Arcs& arcs, bool may_be_one_way, std::string form) {
  if (!may_be_one_way && !arcs.one_way().empty()) throw InputError("it has some edge one way only");
  return arcs.reading(std::move(form));
}

GraphReading read_neighbours(GraphRowSpan rows, std::uint64_t origin, bool may_be_one_way) {
  Arcs arcs;
  for (std::uint64_t vertex = origin; const GraphRow& row : rows) {
    for (const std::string& field : row.fields) {
      const auto other = parse_unsigned(field);
      if (!other || *other - origin >= rows.size() || (*other == vertex && !may_be_one_way)) {
        throw InputError("line {}: {} is not one of the other vertices, {} to {}", row.line, in_quotes(field),
                         origin, origin + rows.size() - 1);
      }
      arcs.add(std::to_string(vertex), std::to_string(*other));
    }
    ++vertex;
  }
  return both_ways(arcs, may_be_one_way, fmt::format("the neighbours of vertices from {}", origin));
}

GraphReading read_named_neighbours(GraphRowSpan rows, bool may_be_one_way) {
  Arcs arcs;
  std::set<std::string_view> owners;
  for (const GraphRow& row : rows) {
    if (row.has_owner != rows.front().has_owner)
      throw InputError(
          "line {}: only some lines have a colon after their vertex; give each one, or begin a remark with #",
          row.line);
    if (!owners.insert(row.fields[0]).second && !row.has_owner)
      throw InputError("line {} is a second list for {}", row.line, in_quotes(row.fields[0]));
    arcs.vertex(row.fields[0]);
    for (const std::string& field : std::span(row.fields).subspan(1)) arcs.add(row.fields[0], field);
  }
  if (std::ranges::all_of(rows, [](const GraphRow& row) { return row.fields.size() == 1 && !row.has_owner; }))
    throw InputError("line {} has one name alone, as all the others do", rows.front().line);
  return both_ways(arcs, may_be_one_way, "each vertex with its neighbours");
}

// The vertices are named by the labels, or else from 1.
GraphReading read_matrix(GraphRowSpan rows, bool may_be_one_way) {
  std::vector<std::string> names = rows.front().fields;
  std::erase(names, "");
  const bool titled = names.size() + 1 == rows.size() && names.size() > 2 &&
                      std::set(names.begin(), names.end()).size() == names.size();
  if (titled) rows = rows.subspan(1);
  const bool labelled =
      titled && rows[0].fields.size() > names.size() &&
      std::ranges::equal(names, rows, {}, {}, [](const GraphRow& row) { return row.fields[0]; });
  names.resize(rows.size());
  for (std::size_t i = 0; i < rows.size() && !titled; ++i) names[i] = std::to_string(i + 1);
  Arcs arcs;
  for (std::size_t from = 0; from < rows.size(); ++from) {
    const auto entries = std::span(rows[from].fields).subspan(labelled ? 1 : 0);
    if (entries.size() != rows.size()) {
      throw InputError("line {} has {}, and the matrix has {}", rows[from].line,
                       counted(entries.size(), "column"), counted(rows.size(), "row"));
    }
    arcs.vertex(names[from]);
    for (std::size_t to = 0; to < rows.size(); ++to) {
      const auto weight = decimal_value(entries[to]);
      if (!weight || *weight < 0 || (from == to && *weight != 0 && !may_be_one_way))
        throw InputError("line {}: {} is neither 0 nor an edge's weight", rows[from].line,
                         in_quotes(entries[to]));
      if (*weight != 0) arcs.add(names[from], names[to]);
    }
  }
  return both_ways(arcs, may_be_one_way, "a matrix");
}

void hear_lists(Judge<GraphReading>& judge, GraphRowSpan rows, bool chosen) {
  const auto is_name = [](const std::string& field) { return !parse_unsigned(field); };
  const auto has_names = [&](const GraphRow& row) {
    return row.has_owner || std::ranges::any_of(row.fields, is_name);
  };
  const auto has_size = [](std::size_t size) {
    return [size](const GraphRow& row) { return row.fields.size() == size; };
  };
  const bool named = std::ranges::any_of(rows, has_names) || has_row_numbers(rows);
  if (!chosen || !named) {
    for (const std::uint64_t origin : {1, 0}) {
      judge.hear({fmt::format("the neighbours of vertices from {}", origin),
                  chosen ? "begin each line with its vertex and a colon" : "give --graph-form neighbours"},
                 [&] { return read_neighbours(rows, origin, chosen); });
    }
  }
  // A third name in some rows is hardly a weight.
  const bool is_rival =
      judge.has_result() && std::ranges::any_of(rows, has_size(2)) && std::ranges::any_of(rows, has_size(3));
  if (chosen && !named) return;
  judge.hear({"each vertex with its neighbours", "put a colon after each line's first name"},
             [&] { return read_named_neighbours(rows, chosen || is_rival || rows.front().has_owner); });
}

GraphReading judge_table(const GraphRows& table, const GraphOptions& options) {
  const auto may_be = [&](std::string_view form) {
    return options.form == form || (options.form.empty() && (form == "edges" || !table.ends));
  };
  const GraphRowSpan rows = table.rows;
  Judge<GraphReading> judge;
  if (may_be("edges") && !rows.front().has_owner) {
    judge.hear({"edges", "give --graph-columns 1,2"}, [&] { return read_edges(table); });
    if (options.columns.empty() && table.titles.size() < 3 && judge.has_result())
      judge.hear({"edges that each have a label", "give --graph-columns 2,3"},
                 [&] { return read_labelled_edges(rows); });
  }
  const bool fits_as_edges = judge.has_result();
  // The number of vertices, and in METIS's files that of the edges.
  std::size_t ends = 0;
  for (const GraphRow& row : rows.subspan(1)) ends += row.fields.size();
  const std::string vertices = std::to_string(rows.size() - 1);
  const bool states_size =
      rows.size() > 2 && (rows.front().fields == std::vector{vertices} ||
                          rows.front().fields == std::vector{vertices, std::to_string(ends / 2)});
  for (const GraphRowSpan body : {rows.subspan(states_size ? 1 : 0), rows}) {
    if (may_be("neighbours")) hear_lists(judge, body, !options.form.empty());
    if (may_be("matrix")) {
      const bool is_rival =
          fits_as_edges && body.size() > 2 && std::ranges::all_of(body, [&](const GraphRow& row) {
            return std::ranges::count(row.fields, "0") + std::ranges::count(row.fields, "1") ==
                   std::ssize(body);
          });
      judge.hear({"a matrix", "give --graph-form matrix"},
                 [&] { return read_matrix(body, is_rival || !options.form.empty()); });
    }
    if (!states_size) break;
  }
  GraphReading result = judge.decide();
  result.warnings.insert(result.warnings.begin(), table.warnings.begin(), table.warnings.end());
  return result;
}

}  // namespace
}  // namespace ktour::table

namespace ktour {

// (0, 1) is a vertex's name if that fits, and else an edge.
GraphReading read_graph_table(const std::vector<GraphLine>& lines, const GraphOptions& options) {
  table::Judge<GraphReading> judge;
  for (const table::Grain grain : {table::Grain::kFields, table::Grain::kListFields}) {
    if (!judge.has_result())
      judge.hear(
          {}, [&] { return table::judge_table(table::rows_inside_frame(lines, grain, options), options); });
  }
  return judge.decide();
}

}  // namespace ktour
