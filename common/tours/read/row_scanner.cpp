#include "common/tours/read/row_scanner.hpp"

#include "common/system/text.hpp"
#include "common/tours/read/sources.hpp"

namespace ktour {
namespace {

constexpr int kThreeLetterColumns = 26 + 26 * 26 + 26 * 26 * 26;
constexpr int kSquaresWorthAWarning = 8;
constexpr std::size_t kWidestRowWithMarks = 10;  // that is taken for a grid's, when it might be pairs
constexpr std::uint64_t kMostWarnings = 3;
constexpr std::size_t kLongestRow = Board::kLongestSide + 2;  // with a label at each end

}  // namespace

InputError mixed_forms(const TextRow& row, std::string_view form) {
  return InputError(
      "line {} has {}, but the file began with {}; keep to one form, or begin the line with //", row.line,
      row.squares.empty() ? "a row of " + counted(row.numbers.size(), "number") : "square names", form);
}

RowScanner::RowScanner(LineReader& lines, const ReadOptions& options)
    : lines_(lines),
      options_(options),
      columns_(std::max(kThreeLetterColumns, options.board ? options.board->cols() : 0)),
      steps_sideways_((options.piece && options.piece->joins({0, 0}, {1, 0})) || options.wrap ||
                      (options.board && !options.board->is_flat())) {}

const TextRow* RowScanner::peek(std::size_t ahead) {
  while (rows_.size() <= ahead && !ended_) {
    ended_ = !lines_.advance();
    if (!ended_) {
      scan_line();
    } else if (depth_ > 0 && (has_rows_ || !row_.numbers.empty())) {
      throw InvalidFile(lines_.number(), "the file is cut short: a bracket is left open");
    }
  }
  return ahead < rows_.size() ? &rows_[ahead] : nullptr;
}

TextRow RowScanner::take() {
  TextRow row = std::move(rows_.front());
  rows_.pop_front();
  return row;
}

void RowScanner::drop() {
  if (!rows_.front().numbers.empty()) spare_.push_back(std::move(rows_.front().numbers));
  rows_.pop_front();
}

bool RowScanner::skip_captions(std::size_t widest) {
  std::size_t count = 0;
  while (peek(count) != nullptr && peek(count)->may_be_caption() && peek(count)->numbers.size() <= widest) {
    if (++count > kMostCaptionsInARow) return false;
  }
  if (count == 0) return false;
  if (peek(count) != nullptr) rows_[count].gap = Gap::kTitle;
  for (; count > 0; --count) warn(take().line, kTakenAsCaption);
  return true;
}

void RowScanner::warn(LineNumber line, std::string_view what) {
  if (++warnings_ > kMostWarnings) return;
  options_.warn(fmt::format("line {} {}{}", line, what,
                            warnings_ == kMostWarnings ? "; no more such lines will be named" : ""));
}

void RowScanner::scan_line() {
  if (!tokenize(lines_.line(), columns_, tokens_)) throw nested_too_deep(lines_.number());
  check_json();
  if (!has_rows_) note_axes();
  const auto squares = std::ranges::count(tokens_, TextToken::kSquare, &TextToken::kind);
  widen_gap(drop_labels(tokens_, lines_.line(), lines_.number(), steps_sideways_));
  if (squares >= kSquaresWorthAWarning && tokens_.empty())
    warn(lines_.number(), "names many squares, but is taken as a comment or a heading");
  shape_.clear();
  shape_taken_ = 0;
  if (needs_shape()) shape::trace(lines_.line(), tokens_, shape_);
  for (const TextToken& token : tokens_) {
    if (token.kind == TextToken::kOpen) {
      open_list(token.offset);
    } else if (token.kind == TextToken::kClose) {
      take_shape(token.offset);
      close_list();
    } else {
      add_value(token);
    }
  }
  take_shape(shape_.size());
  // A list inside a list, or a pair, may be wrapped.
  if (!row_.numbers.empty() && innermost_ && (depth_ > 1 || row_.numbers.size() <= 2)) return;
  end_row(false);
  widen_gap(Gap::kLine);
}

// Punctuation is passed over in free text, but a line of JSON Lines has to be whole.
void RowScanner::check_json() {
  const std::string_view line = lines_.line();
  if (!line.starts_with("{\"") || !line.ends_with('}') || line.find("\":") == std::string_view::npos ||
      line.find('{', 1) != std::string_view::npos || line.find('(') != std::string_view::npos ||
      json_.parse(line, lines_.number())) {
    return;
  }
  throw InputError("line {} begins as a JSON object, but is none", lines_.number());
}

bool RowScanner::needs_shape() const {
  const auto is_plain = [](const TextToken& token) {
    return token.is_value() && (token.separator == ' ' || token.separator == ',');
  };
  if (!may_hold_grids_ || std::ranges::none_of(tokens_, &TextToken::is_value)) return false;
  return tokens_.size() <= TextRow::kLongRow || !row_.numbers.empty() || depth_ > 0 ||
         !std::ranges::all_of(tokens_, is_plain);
}

inline void RowScanner::take_shape(std::size_t end) {
  if (shape_.empty()) return;
  end = std::min(end, shape_.size());
  if (end > shape_taken_) row_.shape.append(shape_, shape_taken_, end - shape_taken_);
  shape_taken_ = std::max(shape_taken_, end);
}

// Looks for keys, and for headings such as "step,x,y" or "(column, row)".
void RowScanner::note_axes() {
  Axis before = Axis::kNone;
  for (const TextToken& token : tokens_) {
    const Axis axis = token.is_wordy() ? axis_named(token.word(lines_.line())) : Axis::kNone;
    if (first_axis_ == Axis::kNone) first_axis_ = token.axis;
    if (before != Axis::kNone && axis != Axis::kNone && axis != before) first_axis_ = before;
    before = axis;
  }
}

void RowScanner::open_list(std::size_t offset) {
  if (++depth_ > kDeepestNesting) throw nested_too_deep(lines_.number());
  if (!boxed_cell_) {
    take_shape(offset);
    if (row_.numbers.size() == 1) {  // the list's index
      widen_gap(row_.gap);
      row_.numbers.clear();
      separators_.clear();
      std::ranges::fill(row_.shape, ' ');
    }
    // The first bracket on a line may be that of a cell, which has to stay in its column.
    if (!row_.numbers.empty() || !row_.squares.empty() || depth_ > 1) end_row(false);
  }
  innermost_ = true;
  list_begin_ = row_.numbers.size();
}

void RowScanner::close_list() {
  if (depth_ == 0) return;  // as in "1) ..."
  boxed_cell_ = depth_ == 1 && innermost_ && row_.squares.empty() && row_.numbers.size() <= list_begin_ + 1;
  if (!boxed_cell_) {
    if (innermost_ && row_.numbers.empty()) passed_list_without_numbers_ = true;
    if (!row_.squares.empty() || !innermost_) widen_gap(Gap::kBlank);
    end_row(innermost_);
  }
  --depth_;
  innermost_ = false;
}

void RowScanner::add_value(const TextToken& token) {
  const bool is_square = token.kind == TextToken::kSquare;
  const bool matrix_row_ends = depth_ > 0 && token.separator == ';' && separators_.size() > 1 &&
                               separators_.back() != ';';  // [1 2; 3 4]
  if (matrix_row_ends || (is_square ? !row_.numbers.empty() : !row_.squares.empty())) {
    take_shape(token.offset);
    end_row(false);
  }
  if (row_.numbers.empty() && row_.squares.empty()) {
    row_.line = lines_.number();
    row_.gap = std::exchange(gap_, Gap::kNone);
  }
  lines_.mark_useful();
  boxed_cell_ = false;
  if (is_square) return row_.squares.push_back(token.square());
  if (row_.numbers.size() == kLongestRow) {
    throw LimitError("line {}: a row has over {} numbers, which is the limit", lines_.number(),
                     with_commas(Board::kLongestSide));
  }
  row_.numbers.push_back(token.kind == TextToken::kNumber ? token.value
                         : token.kind == TextToken::kHole ? TextRow::kHole
                                                          : TextRow::kUnvisited);
  if (may_hold_pairs_ || depth_ > 0) separators_ += token.separator;
}

// As in "0,0 2,1" or "0 0; 2 1": one mark within pairs, and others between them.
bool RowScanner::splits_into_pairs() const {
  if (!may_hold_pairs_ || (may_hold_grids_ && row_.has_marks() && row_.numbers.size() <= kWidestRowWithMarks))
    return false;
  if (separators_.size() < 4 || separators_.size() % 2 != 0) return false;
  for (std::size_t i = 2; i < separators_.size(); ++i) {
    if ((separators_[i] == separators_[1]) != (i % 2 == 1)) return false;
  }
  return true;
}

void RowScanner::push_row(std::span<const std::uint32_t> numbers, Gap gap, bool grouped) {
  TextRow& row = rows_.emplace_back();
  if (!spare_.empty() && !numbers.empty()) {
    row.numbers = std::move(spare_.back());
    spare_.pop_back();
  }
  row.numbers.assign(numbers.begin(), numbers.end());
  if (numbers.empty()) row.squares = row_.squares;
  row.line = row_.line;
  row.gap = gap;
  row.grouped = grouped;
  row.follows_list_without_numbers = std::exchange(passed_list_without_numbers_, false);
  if (row_.shape.empty()) return;
  row.shape = row_.shape;
  if (row.shape.find(shape::kNoWidth) != std::string::npos) std::erase(row.shape, shape::kNoWidth);
}

void RowScanner::end_row(bool grouped) {
  has_rows_ = has_rows_ || !row_.numbers.empty() || !row_.squares.empty();
  if (splits_into_pairs()) {
    row_.shape.clear();
    for (std::size_t i = 0; i < row_.numbers.size(); i += 2)
      push_row(std::span(row_.numbers).subspan(i, 2), i == 0 ? row_.gap : Gap::kNone, true);
  } else if (!row_.numbers.empty() || !row_.squares.empty()) {
    push_row(row_.numbers, row_.gap, grouped);
  }
  row_.shape.clear();
  row_.numbers.clear();
  row_.squares.clear();
  separators_.clear();
  list_begin_ = 0;
  boxed_cell_ = false;
}

}  // namespace ktour
