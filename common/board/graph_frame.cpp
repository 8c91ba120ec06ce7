#include "common/board/graph_frame.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "common/system/text.hpp"
#include "common/table/judge.hpp"

namespace ktour::table {
namespace {

constexpr std::size_t kMostLinesAbove = 50;  // the titles

bool is_decimal(std::string_view text) { return decimal_value(text).has_value(); }

// "node" of node1 and of node_a.
std::string_view name_stem(std::string_view name) {
  return name.substr(0, name.find_first_of("0123456789_ "));
}

// Titles and labels begin alike, and the words of "My graph of towns" do not.
bool is_sentence(const GraphRow& row) {
  const auto is_small = [](const std::string& word) { return word[0] >= 'a' && word[0] <= 'z'; };
  return row.fields.size() > 3 && is_letter(row.fields[0][0]) && !is_small(row.fields[0]) &&
         std::all_of(row.fields.begin() + 1, row.fields.end(), is_small);
}

class Framer {
 public:
  Framer(const std::vector<GraphLine>& lines, Grain grain, const GraphOptions& options) : options_(options) {
    std::vector<GraphLine> data;
    std::ranges::remove_copy_if(lines, std::back_inserter(data), &GraphLine::is_comment);
    take_rows(graph_rows(data, grain));
    const auto is_prose = [&](const GraphLine& line) {
      return line.is_comment() && !is_edge_after_all(line);
    };
    std::vector<GraphLine> more;
    std::ranges::remove_copy_if(lines, std::back_inserter(more), is_prose);
    if (more.size() > data.size()) take_rows(graph_rows(more, grain));
    if (data.size() > 2 && trimmed(data[0].text) == "0,1" && uses("0") == 1 && options.columns.empty())
      doubt_numbered_titles(data[0]);
  }

  GraphRows run() {
    if (rows().empty()) throw InputError("it holds no graph");
    if (!find_named_titles() && !is_labelled_matrix()) find_other_titles();
    if (!options_.columns.empty() && !out_.ends) out_.ends = numbered_columns();
    for (; out_.titles.empty() && rows().size() > 2 && rows().back().fields.size() > 1 &&
           is_stray(rows().back());
         rows().pop_back())
      pass_over(rows().back());
    if (rows().empty()) throw InputError("it holds no graph, only titles");
    std::erase_if(rows(), [&](const GraphRow& row) { return row.fields == out_.titles; });  // joined files
    if (out_.titles.empty()) expect_no_end_mark();
    return std::move(out_);
  }

 private:
  std::vector<GraphRow>& rows() { return out_.rows; }

  // Whether the first row has a title for each of the others, which have 0 on their diagonal.
  bool is_labelled_matrix() const {
    const auto& all = out_.rows;
    if (all.size() < 4 || all[0].fields.size() - std::ranges::count(all[0].fields, "") != all.size() - 1)
      return false;
    if (is_sentence(all[0]) && all[1].fields.size() < all.size()) return false;
    for (std::size_t i = 1; i < all.size(); ++i) {
      const std::size_t labels = all[i].fields.size() - (all.size() - 1);
      if (labels > 1 || decimal_value(all[i].fields[labels + i - 1]) != 0) return false;
    }
    return true;
  }

  // pandas writes 0,1 above columns that have no titles.
  void doubt_numbered_titles(const GraphLine& line) {
    if (uses("1") == 1)
      throw two_readings(fmt::format("line {}", line.number), {"titles", "delete it"},
                         {"an edge", "move it down"});
    out_.warnings.push_back(
        fmt::format("line {} is read as the only edge of vertex 0; if it is a data frame's titles, delete it",
                    line.number));
  }

  // Programming contests end a list with "0 0" or "-1 -1".
  void expect_no_end_mark() const {
    const GraphRow& last = out_.rows.back();
    const std::string& name = last.fields[0];
    if (out_.rows.size() > 1 && (name == "0" || name == "-1") && uses(name) == last.fields.size() &&
        uses(name) > 1 && std::ranges::count(last.fields, name) == std::ssize(last.fields)) {
      throw two_readings(fmt::format("line {}", last.line), {"an end mark", "delete it"},
                         {"a vertex with no edge", "move it up"});
    }
  }

  void take_rows(std::vector<GraphRow> all) {
    rows() = std::move(all);
    uses_.clear();
    for (const GraphRow& row : rows()) {
      for (const std::string& field : row.fields) ++uses_[field];
    }
    uses_.erase("");
    const auto recurs_as = [&](bool number) {
      return std::ranges::any_of(
          uses_, [&](const auto& use) { return use.second > 1 && is_decimal(use.first) == number; });
    };
    numbered_ = recurs_as(true) && !recurs_as(false);
  }

  std::size_t uses(const std::string& name) const { return uses_.contains(name) ? uses_.at(name) : 0; }

  // "%x B" is an edge if another line names %x, and was one if x and B are both vertices.
  bool is_edge_after_all(const GraphLine& line) {
    const auto words = list_items(line.text);
    if (words.size() < 2) return false;
    if (uses(words[0]) > 0) return true;
    const std::string bare = words[0].substr(std::min(words[0].find_first_not_of("#%/"), words[0].size()));
    const std::size_t second = bare.empty() ? 2 : 1;
    if (words.size() <= second || words.size() > second + 2 || uses(words[second]) == 0) return false;
    if (uses(bare.empty() ? words[1] : bare) > 0) {
      warn(line.number, line.text, "a comment");
    } else if (!bare.empty()) {
      throw two_readings(fmt::format("line {}", line.number), {"a comment", "put a blank after its sign"},
                         {"an edge from " + in_quotes(words[0]), "rename that vertex"});
    }
    return false;
  }

  void warn(LineNumber line, std::string_view text, std::string_view role) {
    constexpr std::size_t kMostWarnings = 3;
    if (out_.warnings.size() < kMostWarnings)
      out_.warnings.push_back(fmt::format("line {} is passed over as {}: {}", line, role, in_quotes(text)));
  }

  // Whether it names something that no other row does, and is cut off from the rest or is not numbered as
  // they are.
  bool is_stray(const GraphRow& row) const {
    const auto ends = std::span(row.fields).first(std::min<std::size_t>(row.fields.size(), 2));
    const auto is_new = [&](const std::string& field) { return uses(field) <= 1; };
    const auto is_new_word = [&](const std::string& field) { return uses(field) == 1 && !is_decimal(field); };
    return !row.has_owner && std::ranges::any_of(ends, is_new_word) &&
           (numbered_ || std::ranges::all_of(ends, is_new));
  }

  // Throws if the row could be an edge, or a vertex with none.
  void expect_no_edge(const GraphRow& row, const Reading& otherwise) const {
    if (numbered_ && std::ranges::none_of(row.fields, is_decimal)) return;
    try {
      check_edge(row, {0, row.fields.size() > 1 ? 1U : 0U}, false);
    } catch (const InputError&) {
      return;
    }
    throw two_readings(fmt::format("line {}", row.line), otherwise,
                       row.fields.size() > 1 ? Reading{"an edge", "move it between two others"}
                                             : Reading{"a vertex with no edge", "write its name twice"});
  }

  void pass_over(const GraphRow& row) {
    expect_no_edge(row, {"a remark", "begin it with #"});
    warn(row.line, row.text(), "a remark");
  }

  // The two titles that --graph-columns names, or that are usual for an edge's ends.
  std::optional<EndColumns> ends_among(const GraphRow& row) const {
    static const std::set<std::string> plain{"source", "target", "from",  "to",  "src",  "dst", "destination",
                                             "dest",   "origin", "start", "end", "head", "tail"};
    static const std::set<std::string> like_names{"u", "v", "i",    "j",      "a",     "b",
                                                  "x", "y", "node", "vertex", "first", "second"};
    std::set<std::string> given;
    for (const std::string_view title : split(options_.columns, ","))
      given.insert(lower_case(trimmed(title)));
    for (const auto* known : {&std::as_const(given), &plain, &like_names}) {
      std::vector<std::size_t> found;
      for (std::size_t i = 0; i < row.fields.size(); ++i) {
        const std::string title = lower_case(row.fields[i]);
        const bool recurs = uses(row.fields[i]) > 1 && known != &given &&
                            uses(row.fields[i]) != static_cast<std::size_t>(std::ranges::count(
                                                       out_.rows, row.fields, &GraphRow::fields));
        if (!title.empty() && !recurs && !is_decimal(title) &&
            known->contains(known == &given ? title : std::string(name_stem(title))))
          found.push_back(i);
      }
      const auto is_a_letter = [](const std::string& title) { return title.size() == 1 && title != "w"; };
      const bool are_names = known == &like_names && found.size() == 2 &&
                             (std::ranges::count_if(row.fields, is_a_letter) > 3 ||
                              (!numbered_ && has_names_like(row.fields[found[0]])));
      if (found.size() == 2 && !are_names) return EndColumns{found[0], found[1]};
    }
    return std::nullopt;
  }

  // As b is like u, and v7 like v1.
  bool has_names_like(std::string_view title) const {
    return std::ranges::count_if(uses_, [&](const auto& use) {
             return name_stem(use.first) == name_stem(title) || (title.size() == 1 && use.first.size() == 1 &&
                                                                 (use.first[0] & 0x60) == (title[0] & 0x60));
           }) > 2;
  }

  void take_titles(std::size_t place) {
    out_.titles = std::move(rows()[place].fields);
    rows().erase(rows().begin(), rows().begin() + static_cast<std::ptrdiff_t>(place) + 1);
    // A data frame prints no title above its index.
    if (!rows().empty() && rows().front().fields.size() == out_.titles.size() + 1 &&
        has_row_numbers(rows())) {
      out_.titles.emplace(out_.titles.begin());
      if (out_.ends) out_.ends = {(*out_.ends)[0] + 1, (*out_.ends)[1] + 1};
    }
  }

  bool find_named_titles() {
    for (std::size_t i = 0; i < std::min(rows().size() - 1, kMostLinesAbove); ++i) {
      if ((out_.ends = ends_among(rows()[i]))) {
        for (const GraphRow& row : std::span(rows()).first(i)) warn(row.line, row.text(), "a remark");
        take_titles(i);
        if (parse_unsigned(trimmed(split(options_.columns, ",")[0]))) out_.ends.reset();
        if (out_.ends && !options_.columns.empty() && !has_given_titles()) throw no_such_columns();
        return true;
      }
      if (!is_stray(rows()[i]) && rows()[i].fields.size() > 1 && i > 0) break;
    }
    return false;
  }

  bool has_given_titles() const {
    return lower_case(options_.columns).find(lower_case(out_.titles[out_.ends.value()[0]])) !=
           std::string::npos;
  }

  void find_other_titles() {
    std::size_t above = 0;
    while (above < std::min(rows().size() - 1, kMostLinesAbove) && is_stray(rows()[above])) ++above;
    // Where most rows have a name of their own, that is an edge's, or they are no edges at all.
    if (above > 1 && 2 * above > rows().size() + 1) above = rows()[0].fields.size() > 2 && numbered_ ? 1 : 0;
    // pandas numbers the columns that have no title.
    const bool has_index = rows().size() > above + 1 && rows()[above].fields.size() == 3 &&
                           rows()[above].fields == std::vector<std::string>{"", "0", "1"} &&
                           has_row_numbers(std::span(rows()).subspan(above + 1)) &&
                           rows().size() != above + 3;
    if (has_index) ++above;
    if (above == 0) return;
    const GraphRow& last = rows()[above - 1];
    const bool titled = last.fields.size() > 1 && last.fields.size() == rows()[above].fields.size() &&
                        !rows()[above].has_owner && !is_sentence(last);
    for (const GraphRow& row : std::span(rows()).first(above - (titled ? 1 : 0))) pass_over(row);
    if (titled && !has_index) {
      const std::string option = "give --graph-columns " + in_quotes(last.fields[0] + "," + last.fields[1]);
      expect_no_edge(last,
                     {"titles", std::ranges::any_of(last.fields, is_decimal) ? "begin it with #" : option});
    }
    take_titles(above - 1);
    if (!titled) return out_.titles.clear();
    if (options_.columns.empty() && (options_.form.empty() || options_.form == "edges"))
      out_.ends = columns_left_over();
  }

  EndColumns columns_left_over() const {
    static const std::set<std::string> others{"",       "id",       "index", "weight", "cost",
                                              "length", "distance", "type",  "label",  "edge"};
    std::vector<std::size_t> left;
    for (std::size_t i = 0; i < out_.titles.size(); ++i) {
      if (out_.titles.size() == 2 || !others.contains(lower_case(out_.titles[i]))) left.push_back(i);
    }
    if (left.size() == 2) return {left[0], left[1]};
    // As in city1,city2,km.
    const auto are_twins = [&](std::size_t one, std::size_t next) {
      const std::string& title = out_.titles[one];
      return title.ends_with('1') && out_.titles[next] == title.substr(0, title.size() - 1) + '2';
    };
    const auto twins = std::ranges::adjacent_find(left, are_twins);
    if (twins != left.end() && std::adjacent_find(twins + 1, left.end(), are_twins) == left.end() &&
        left.size() == 3)
      return {twins[0], twins[1]};
    throw InputError("the columns are {}; name the two that hold an edge's ends with --graph-columns A,B",
                     in_quotes(fmt::to_string(fmt::join(out_.titles, ","))));
  }

  InputError no_such_columns() const {
    return InputError("--graph-columns takes two different titles of the file, or two numbers from 1, not {}",
                      in_quotes(options_.columns));
  }

  EndColumns numbered_columns() const {
    const auto both = split(options_.columns, ",");
    const std::size_t first = parse_unsigned(trimmed(both.front())).value_or(0);
    const std::size_t second = parse_unsigned(trimmed(both.back())).value_or(0);
    if (both.size() != 2 || first == 0 || second == 0 || first == second) throw no_such_columns();
    return {first - 1, second - 1};
  }

  const GraphOptions& options_;
  GraphRows out_;
  std::unordered_map<std::string, std::size_t> uses_;
  bool numbered_ = false;  // all names that recur are numbers
};

}  // namespace

GraphRows rows_inside_frame(const std::vector<GraphLine>& lines, Grain grain, const GraphOptions& options) {
  return Framer(lines, grain, options).run();
}

}  // namespace ktour::table
