#include "common/tours/read/plain_grid.hpp"

#include <array>
#include <charconv>

namespace ktour::table {
namespace {

constexpr std::uint32_t kHoleDigit = 1 << 27;  // above any step, and ten times it still fits
constexpr std::size_t kMostBytesForACell = 12;

// What a byte adds to a value. The defaults are all zero, since GCC 12 drops any others from the table below.
struct ByteMeaning {
  std::uint32_t digit = 0;
  bool in_value = false;
  bool allowed = false;
};

constexpr auto kMeanings = [] {
  std::array<ByteMeaning, 256> meanings{};
  meanings[' '].allowed = true;
  for (std::uint32_t digit = 0; digit < 10; ++digit) meanings['0' + digit] = {digit, true, true};
  meanings['#'] = {kHoleDigit, true, true};
  return meanings;
}();

}  // namespace

bool PlainGridReader::read(RowQueue& rows, const Board& board, WrittenTour& tour) {
  const auto is_there = [&] {
    return (std::exchange(is_scanned_, false) || scan(rows, board.cols(), board.rows())) &&
           count_ == board.cell_count() && take(rows, board, tour);
  };
  // The queue passes over a title, and stops after the first row.
  return is_there() || (rows.waiting() == 0 && rows.peek() != nullptr && is_there());
}

std::optional<Board> PlainGridReader::board_shown(RowQueue& rows) {
  const std::size_t cols = rows.peek() == nullptr ? 0 : rows.peek()->cell_count();
  if (cols == 0 || !scan(rows, cols, std::min<std::size_t>(Board::kLongestSide, Board::kMostCells / cols)) ||
      count_ < 2 * cols)
    return std::nullopt;
  const Board frame(static_cast<int>(count_ / cols), static_cast<int>(cols));
  std::vector<Square> holes;
  for (std::size_t i = 0; i < count_; ++i) {
    if (values_[i] == kHoleDigit)
      holes.push_back({static_cast<int>(i % cols), frame.rows() - 1 - static_cast<int>(i / cols)});
  }
  if (holes.size() + 1 >= count_) return std::nullopt;
  is_scanned_ = true;
  return frame.with_holes(holes);
}

// Fills the values from the rows that wait in the queue, and then from the lines ahead.
[[gnu::flatten]] bool PlainGridReader::scan(RowQueue& rows, std::size_t cols, std::size_t most_rows) {
  count_ = from_queue_ = bytes_ = 0;
  const auto make_room = [&] {
    if (values_.size() <= count_ + cols) values_.resize(2 * count_ + cols + 1);
  };
  for (; from_queue_ < std::min(rows.waiting(), most_rows); ++from_queue_) {
    const Row& row = *rows.peek(from_queue_);
    const std::size_t stride = cols > 1 && row.tokens.size() == 2 * cols - 1 ? 2 : 1;
    if ((stride == 1 && row.tokens.size() != cols) || row.line() != rows.peek()->line() + from_queue_)
      return from_queue_ > 1 && row.gap > kNextLine;
    make_room();
    for (std::size_t i = 0; i < row.tokens.size(); i += stride) {
      const Token& token = row.tokens[i];
      if (stride > 1 && i > 0 && !row.tokens[i - 1].is(Token::kDelimiter)) return false;
      if (token.text != "#" && !(token.is(Token::kNumber) && token.is_cell())) return false;
      values_[count_++] = token.is(Token::kNumber) ? static_cast<std::uint32_t>(token.value()) : kHoleDigit;
    }
  }
  LineReader* const lines = rows.lines_between_rows();
  if (from_queue_ == most_rows || lines == nullptr) return from_queue_ == most_rows;
  if (from_queue_ > 0 && rows.peek(from_queue_ - 1)->line() != lines->number()) return false;
  std::string_view text;
  for (std::size_t row = from_queue_; row < most_rows; ++row) {
    const std::size_t wanted = bytes_ + kMostBytesForACell * cols;
    if (text.size() < wanted) text = lines->ahead(2 * wanted + 512);
    make_room();
    if (!scan_row(text, cols) && !scan_fields(text, cols)) break;
  }
  return true;
}

// A number's length cannot be foreseen, so the loop has no branch on it.
bool PlainGridReader::scan_row(std::string_view text, std::size_t cols) {
  std::uint32_t* const values = values_.data();
  const std::size_t row_end = count_ + cols;
  std::size_t count = count_;
  std::size_t at = bytes_;
  std::uint32_t value = 0;
  std::uint32_t all_bits = 0;
  bool in_value = false;
  for (; at < text.size() && count <= row_end; ++at) {
    const ByteMeaning byte = kMeanings[static_cast<unsigned char>(text[at])];
    values[count] = value;
    count += static_cast<std::size_t>(in_value & !byte.in_value);
    if (!byte.allowed) break;
    in_value = byte.in_value;
    value = (value * 10 + byte.digit) & -static_cast<std::uint32_t>(in_value);
    all_bits |= value;
  }
  if (at == text.size() || text[at] != '\n' || count != row_end || all_bits >= 2 * kHoleDigit) return false;
  count_ = count;
  bytes_ = at + 1;
  return true;
}

// The same for a row with a comma, a semicolon or a tab after each number but the last.
[[gnu::noinline]] bool PlainGridReader::scan_fields(std::string_view text, std::size_t cols) {
  const char* at = text.begin() + bytes_;
  for (std::size_t col = 0; col < cols; ++col) {
    while (at != text.end() && *at == ' ') ++at;
    const auto [end, error] = std::from_chars(at, text.end(), values_[count_ + col]);
    if (error != std::errc() || end == text.end() || values_[count_ + col] >= kHoleDigit) return false;
    if (col + 1 == cols ? *end != '\n' : *end != ',' && *end != ';' && *end != '\t') return false;
    at = end + 1;
  }
  count_ += cols;
  bytes_ = static_cast<std::size_t>(at - text.begin());
  return true;
}

bool PlainGridReader::take(RowQueue& rows, const Board& board, WrittenTour& tour) {
  if (!place_steps(board, tour)) return false;
  // A taller grid can begin with a whole tour, so no number may follow but one of the next grid.
  LineReader* const lines = rows.lines_between_rows();
  std::size_t blank_lines = 0;
  if (rows.waiting() > from_queue_) {
    const Token& next = rows.peek(from_queue_)->tokens.front();
    if (!next.is(Token::kNumber) || next.value() < 1 ||
        static_cast<Cell>(next.value()) > board.usable_count())
      return false;
  } else if (lines != nullptr) {
    const std::string_view rest = lines->ahead(bytes_ + 64).substr(bytes_);
    blank_lines = rest.starts_with('\n') ? 1 : 0;
    std::size_t first = 0;
    while (first < rest.size() &&
           (rest[first] == ' ' || rest[first] == '\n' || (rest[first] == '#' && blank_lines > 0)))
      ++first;
    Cell next = 0;
    if (first < rest.size() && !is_letter(rest[first]) &&
        (std::from_chars(rest.begin() + first, rest.end(), next).ec != std::errc() ||
         next > board.usable_count()))
      return false;
  }
  tour.line = from_queue_ > 0 || lines == nullptr ? rows.peek()->line() : lines->number() + 1;
  if (from_queue_ > 0) rows.drop(from_queue_);
  if (lines != nullptr) lines->skip(bytes_ + blank_lines, board.rows() - from_queue_ + blank_lines);
  return true;
}

bool PlainGridReader::place_steps(const Board& board, WrittenTour& tour) const {
  const Cell none = board.cell_count();
  const Cell steps = board.usable_count();
  const std::uint32_t origin = tour.first_number;
  const auto rows = static_cast<Cell>(board.rows());
  const bool has_holes = !board.holes().empty();
  tour.cells.assign(steps, none);
  Cell* const cells = tour.cells.data();
  const std::uint32_t* value = values_.data();
  for (Cell row = rows; row-- > 0;) {
    for (Cell cell = row; cell < none; cell += rows, ++value) {
      const bool fits = has_holes && board.is_hole(cell)
                            ? *value == kHoleDigit
                            : *value - origin < steps && std::exchange(cells[*value - origin], cell) == none;
      if (!fits) return false;
    }
  }
  return true;
}

}  // namespace ktour::table
