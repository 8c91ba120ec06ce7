// Cuts free text into rows of numbers or of squares: a row is a line, or an innermost list in brackets.
#pragma once

#include <deque>
#include <limits>

#include "common/system/errors.hpp"
#include "common/tours/read/json_line.hpp"
#include "common/tours/read/labels.hpp"
#include "common/tours/read/line_reader.hpp"
#include "common/tours/read/line_shape.hpp"
#include "common/tours/read/tour_source.hpp"

namespace ktour {

struct TextRow {
  static constexpr std::uint32_t kHole = std::numeric_limits<std::uint32_t>::max();  // "#"
  static constexpr std::uint32_t kUnvisited = kHole - 1;                             // "-1"
  static constexpr std::size_t kLongRow = 1000;

  std::vector<std::uint32_t> numbers;  // one of the two is empty
  std::vector<Square> squares;
  LineNumber line = 0;
  Gap gap = Gap::kLine;
  bool grouped = false;  // by brackets or punctuation
  std::string shape{};   // as in line_shape.hpp; empty in a list, and in a very long plain row

  bool follows_list_without_numbers = false;

  bool has_hole_or_unvisited() const {
    return std::ranges::any_of(numbers, [](std::uint32_t number) { return number >= kUnvisited; });
  }
  bool has_marks() const { return shape.find(shape::kMark) != std::string::npos; }

  bool begins_with_empty_cells() const {
    return std::ranges::count(std::string_view(shape).substr(0, shape.find(shape::kValue)),
                              shape::kDelimiter) > 1;
  }

  // Too short to be more than a count, an index or a size, if it stands among longer rows.
  bool may_be_caption() const {
    return squares.empty() && numbers.size() <= 2 && !grouped && !has_marks() && !begins_with_empty_cells();
  }
};

// Whether the rows' first numbers are one apart, as their labels would be.
inline bool labels_follow(const TextRow& above, const TextRow& below) {
  return !above.numbers.empty() && !below.numbers.empty() &&
         std::abs(std::int64_t{above.numbers.front()} - below.numbers.front()) == 1;
}

constexpr std::string_view kTakenAsCaption =
    "has too few numbers to be part of a tour, and is taken as a caption";

class RowScanner {
 public:
  static constexpr std::size_t kMostCaptionsInARow = 3;

  RowScanner(LineReader& lines, const ReadOptions& options);

  // Adds the rows of the reader's current line.
  void scan_line();
  const std::deque<TextRow>& waiting() const { return rows_; }

  // Reads lines as needed; null past the end.
  const TextRow* peek(std::size_t ahead = 0);
  TextRow take();
  void drop();

  // Drops, with a warning, the next rows if they are a few captions of up to `widest` numbers.
  // False if it drops none.
  bool skip_captions(std::size_t widest = 2);

  void warn(LineNumber line, std::string_view what);
  bool has_warned() const { return warnings_ > 0; }

  // Once the form is known, rows need not serve for the others.
  void expect_grids() { may_hold_pairs_ = false; }
  void expect_paths() { may_hold_grids_ = false; }
  void expect_number_lists() { may_hold_pairs_ = may_hold_grids_ = false; }

  // For reading past the scanner; null inside a list.
  LineReader* lines_between_rows() const { return depth_ == 0 && row_.numbers.empty() ? &lines_ : nullptr; }

  // What the file calls the first number of a pair.
  Axis first_axis() const { return first_axis_; }

  // Whether a tour may run 1 2 3 along a row, as a wazir's does, or any on a narrow wrapped board.
  bool steps_sideways() const { return steps_sideways_; }

 private:
  void check_json();
  bool needs_shape() const;
  void note_axes();
  void open_list(std::size_t offset);
  void close_list();
  void take_shape(std::size_t end);
  void add_value(const TextToken& token);
  bool splits_into_pairs() const;
  void push_row(std::span<const std::uint32_t> numbers, Gap gap, bool grouped);
  void end_row(bool grouped);
  void widen_gap(Gap gap) { gap_ = std::max(gap_, gap); }

  LineReader& lines_;
  const ReadOptions& options_;
  int columns_;
  bool steps_sideways_;
  std::vector<TextToken> tokens_;
  std::deque<TextRow> rows_;
  TextRow row_;
  // The memory of dropped rows, as a pair is not worth an allocation.
  std::vector<std::vector<std::uint32_t>> spare_;
  std::string shape_;  // of the line
  std::size_t shape_taken_ = 0;
  JsonLine json_;
  bool may_hold_grids_ = true;
  bool may_hold_pairs_ = true;
  std::string separators_;  // before each of the row's numbers
  Gap gap_ = Gap::kTitle;
  int depth_ = 0;
  std::size_t list_begin_ = 0;  // in the row's numbers
  bool innermost_ = false;      // no list has closed since the latest one opened
  bool boxed_cell_ = false;     // the row's last number had brackets of its own, as in [ 1][14][ 9]
  bool passed_list_without_numbers_ = false;
  bool ended_ = false;
  bool has_rows_ = false;
  Axis first_axis_ = Axis::kNone;
  std::uint64_t warnings_ = 0;
};

InputError mixed_forms(const TextRow& row, std::string_view form);

}  // namespace ktour
