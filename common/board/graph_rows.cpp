#include "common/board/graph_rows.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "common/system/text.hpp"
#include "common/table/rows.hpp"

namespace ktour::table {
namespace {

// Without a comment at its end, and without NetworkX's {'weight': 3}.
void lex_edge(const GraphLine& line, Grain grain, Tokens& tokens) {
  lex(line.text, line.number, grain, tokens);
  int cells = 0;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    if (cells > 0 && token->text.starts_with('#')) return void(tokens.erase(token, tokens.end()));
    cells = token->is_bracket() && token->text != "{" ? 0 : cells + (token->is_cell() ? 1 : 0);
    if (token->text != "{" || cells < 2) continue;
    int depth = 0;
    const auto close = std::find_if(token, tokens.end(), [&](const Token& next) {
      return (depth += next.is(Token::kOpen) ? 1 : next.is(Token::kClose) ? -1 : 0) == 0;
    });
    const auto has_colon = [](const Token& inner) { return inner.text.find(':') != std::string_view::npos; };
    if (close != tokens.end() && (close == token + 1 || std::any_of(token, close, has_colon)))
      token = tokens.erase(token, close + 1) - 1;
  }
}

// A row with no field is left out.
void add_row(Row row, bool with_owners, std::vector<GraphRow>& rows) {
  Tokens& tokens = row.tokens;
  const bool has_colon = tokens.size() > 1 && tokens[1].is(Token::kColon);
  const bool has_owner =
      with_owners && (has_colon || (tokens[0].text.size() > 1 && tokens[0].text.ends_with(':')));
  if (has_owner) tokens[0].role = tokens[has_colon ? 1 : 0].role = Role::kIndex;
  // In "edges = [(1, 2), ..." the word before the first list is no field.
  const bool has_index = tokens[0].role == Role::kIndex && (!rows.empty() || tokens[0].is(Token::kNumber));
  std::vector<std::string> fields = row.fields();
  if (has_owner || has_index)
    fields.emplace(fields.begin(),
                   tokens[0].text.substr(0, tokens[0].text.size() - (has_owner && !has_colon ? 1 : 0)));
  for (std::string& field : fields) {
    if (field.starts_with('(')) std::erase(field, ' ');  // NetworkX's (0, 1)
  }
  static const std::set<std::string> undirected{"-", "--", "<->", "–", "—", "↔"};
  if (fields.size() > 2 && undirected.contains(fields[1])) fields.erase(fields.begin() + 1);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  if (!fields.empty()) rows.push_back({row.line(), std::move(fields), has_owner});
}

std::vector<GraphRow> cut_rows(std::span<const GraphLine> lines, Grain grain, bool with_owners) {
  std::vector<GraphRow> rows;
  RowCutter cutter;
  Tokens tokens;
  for (const GraphLine& line : lines) {
    lex_edge(line, grain, tokens);
    const bool has_quotes = line.text.find('"') != std::string_view::npos;  // which no border has
    if (has_quotes || !is_rule(tokens)) cutter.add_line(tokens);
    for (; !cutter.rows().empty(); cutter.rows().pop_front())
      add_row(std::move(cutter.rows().front()), with_owners, rows);
    NamedGraph::check_size(0, rows.size() / 3);
  }
  if (cutter.in_list()) throw InputError("line {}: a bracket is left open", lines.back().number);
  return rows;
}

}  // namespace

std::string GraphRow::text() const { return fmt::to_string(fmt::join(fields, " ")); }

// A colon sets off a list's vertex if most rows have one. Otherwise it is part of a title or a name.
std::vector<GraphRow> graph_rows(std::span<const GraphLine> lines, Grain grain) {
  std::vector<GraphRow> rows = cut_rows(lines, grain, true);
  const auto is_joined = [](const GraphRow& row) {
    return row.fields.size() == 1 && std::ranges::count(row.fields[0], '-') == 1 && row.fields[0][0] != '-';
  };
  if (std::ranges::all_of(rows, is_joined)) {  // as 1-2 is
    for (GraphRow& row : rows) {
      const auto ends = split(row.fields[0], "-");
      row.fields = std::vector<std::string>(ends.begin(), ends.end());
    }
  }
  const auto owners = std::ranges::count_if(rows, &GraphRow::has_owner);
  return owners == 0 || 2 * owners > std::ssize(rows) ? rows : cut_rows(lines, grain, false);
}

void check_edge(const GraphRow& row, EndColumns ends, bool may_have_more) try {
  const auto& fields = row.fields;
  if (fields.size() <= std::max(ends[0], ends[1])) {
    throw InputError(
        "an edge needs two names, in columns {} and {}, and here is only {}; part them with a blank or a "
        "comma, or see if the file is cut short",
        ends[0] + 1, ends[1] + 1, in_quotes(row.text()));
  }
  for (const std::string& field : fields) {
    if (field.find("->") != std::string::npos ||
        (&field - fields.data() > 1 && lower_case(field) == "directed"))
      throw InputError("the graph is directed, and ktour takes only undirected ones");
  }
  if (!may_have_more &&
      (fields.size() > 3 || (fields.size() == 3 && !decimal_value(fields[2])) || fields[ends[1]] == "|")) {
    throw InputError(
        "an edge is two names and perhaps a weight, but {} follows them; give --graph-columns A,B for the "
        "columns of its ends, or --graph-form neighbours or matrix",
        in_quotes(fields.back()));
  }
  for (const std::size_t end : ends) NamedGraph::check_name(fields[end]);
} catch (const InputError& error) {
  throw InputError("line {}: {}", row.line, error.what());
}

bool has_row_numbers(std::span<const GraphRow> rows) {
  std::uint64_t next = !rows.empty() && rows.front().fields[0] == "1" ? 1 : 0;
  return std::ranges::all_of(rows,
                             [&](const GraphRow& row) { return parse_unsigned(row.fields[0]) == next++; });
}

}  // namespace ktour::table
