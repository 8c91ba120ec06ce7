// The rows of a file in free form, without its prose, and with a look ahead. A row's tokens last until it is
// dropped.
#pragma once

#include <deque>

#include "common/table/remarks.hpp"
#include "common/table/rows.hpp"
#include "common/tours/read/line_reader.hpp"

namespace ktour::table {

// A square that prose names. A pair is as in WrittenStep.
struct Aside {
  LineNumber line;
  Square at;
  bool is_pair;
};

class RowQueue {
 public:
  static constexpr LineNumber kEnd = ~LineNumber{0};

  struct Settings {
    Listener warn;
    const Board* graph = nullptr;      // whose vertices are the names
    bool is_one_table = false;         // so rows of empty fields and of letters are rows
    std::vector<std::string> marks{};  // words that stand for cells
  };

  RowQueue(LineReader& lines, Settings settings) : lines_(lines), settings_(std::move(settings)) {}

  // Adds the rows of the reader's current line.
  void scan_line();
  std::size_t waiting() { return cutter_.rows().size(); }

  // Reads lines as needed; null past the end.
  const Row* peek(std::size_t ahead = 0);
  void drop(std::size_t count = 1);

  // Warns that a row has no role, and quotes it.
  void pass_over(const Row& row, std::string_view role);
  void pass_over(const Token& stray) {
    warn(stray.line, "has something among its squares that is passed over", stray.text);
  }

  // A bare label such as "Tour 2:", among lines that have data after that label, is an empty record or a
  // blank row of a grid. Only the source knows which. This throws for the first one above that line.
  void expect_no_empty_record(LineNumber before = kEnd);
  void take_bare_labels_for_rows() { bare_labels_.clear(); }

  // For reading past the queue; null inside a list.
  LineReader* lines_between_rows() const { return cutter_.in_list() ? nullptr : &lines_; }

  Role first_axis() const { return first_axis_; }  // what the file calls the first number of a pair
  const std::deque<Aside>& asides() const { return asides_; }     // the latest
  LineNumber last_empty_fields() const { return empty_fields_; }  // the latest line such as ",,,"

 private:
  void confirm_bare_label();
  void name_vertices(Tokens& tokens) const;
  void note_titles(const Tokens& tokens);
  bool give_roles(Tokens& tokens) const;
  void note_prose(const Tokens& prose, std::string_view text);
  void warn(LineNumber line, std::string_view role, std::string_view text);

  LineReader& lines_;
  Settings settings_;
  RowCutter cutter_;
  std::deque<std::pair<LineNumber, std::string>> texts_;  // of the lines that tokens point into
  std::vector<Role> titles_;                              // of the columns
  std::string label_;                                     // of the latest line with data
  Role first_axis_ = Role::kNone;
  std::deque<Aside> asides_;
  LineNumber empty_fields_ = 0;
  std::deque<LineNumber> bare_labels_;
  LineNumber maybe_bare_ = 0;    // the line before, which is only a label, unless its data follow below
  LineNumber blanks_ = 0;        // lines in a row, up to this one
  LineNumber spare_blanks_ = 0;  // those above the latest rule
  std::uint64_t warnings_ = 0;
  bool has_rows_ = false;
};

}  // namespace ktour::table
