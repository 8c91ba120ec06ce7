// Gathers tokens into rows. A row is a line, or else an innermost list in brackets, which may share its line
// or run over several. Each of these has the same two rows:
//
//   1 2      [[1, 2], [3,      [1 2; 3 4]      [1][2]
//   3 4        4]]                             [3][4]
#pragma once

#include <deque>
#include <string>

#include "common/system/errors.hpp"
#include "common/table/lexer.hpp"

namespace ktour::table {

constexpr int kDeepestNesting = 32;

inline LimitError nested_too_deep(LineNumber line) {
  return LimitError("line {}: lists are nested over {} deep, which is the limit", line, kDeepestNesting);
}

// What stands before a row: so many blank lines, or one of these.
using Gap = int;
constexpr Gap kSameLine = -1;
constexpr Gap kNextLine = 0;
constexpr Gap kNewList = 1 << 24;
constexpr Gap kTitle = kNewList + 1;

struct Row {
  Tokens tokens{};  // never none, and without brackets. What stood before its list has the role kIndex
  Gap gap = kSameLine;
  char bracket = '\0';  // that opens its list
  std::string label{};  // the words before it, without their numbers: "tour" for "Tour 2:"

  LineNumber line() const { return tokens.front().line; }
  std::size_t count(Token::Kind kind) const;  // without an index
  std::size_t cell_count() const;

  // The texts between its delimiters, or its cells if it has no delimiter.
  std::vector<std::string> fields() const;
};

using Rows = std::vector<Row>;

class RowCutter {
 public:
  // Throws LimitError if lists nest too deep.
  void add_line(const Tokens& tokens);

  // These are for the next row.
  void widen_gap(Gap gap);
  void close_gap() { gap_ = kNextLine; }
  void set_label(std::string label) { label_ = std::move(label); }

  std::deque<Row>& rows() { return rows_; }
  const Tokens& unfinished() const { return row_.tokens; }
  bool in_list() const { return !open_.empty(); }

 private:
  void add(const Token& token);
  void open_list(const Token& bracket);
  void close_list();
  void end_row();

  std::deque<Row> rows_;
  Row row_;
  std::string open_;            // the brackets, outermost first
  std::size_t list_begin_ = 0;  // in the row's tokens
  bool innermost_ = false;      // no list has closed since the latest one opened
  bool boxed_ = false;          // the row has a cell in brackets of its own
  bool between_lists_ = false;  // the row began after a list on its line
  Gap gap_ = kTitle;
  std::string label_;
};

// The rows of a whole text. Throws InputError if a bracket is left open.
Rows rows_of(const std::vector<Tokens>& lines);

// Whether a line only draws a border.
bool is_rule(const Tokens& line);

}  // namespace ktour::table
