#include "common/tours/read/sources.hpp"

#include <set>

#include "common/tours/read/row_scanner.hpp"

namespace ktour {
namespace {

// A list of pairs has the shape of a narrow grid, but its numbers repeat.
bool begins_with_pairs(RowScanner& rows, std::size_t first, bool numbered) {
  constexpr std::size_t kSample = 64;
  const std::size_t width = numbered ? 3 : 2;
  std::set<std::uint32_t> different;
  std::size_t count = 0;
  for (; count < kSample && rows.peek(first + count) != nullptr; ++count) {
    const TextRow& row = *rows.peek(first + count);
    if (row.numbers.size() != width || row.numbers.back() == TextRow::kUnvisited) break;
    if (row.gap >= Gap::kBlank && count > 1 && rows.peek(first + 1)->gap < Gap::kBlank &&
        different.size() == 2 * count)
      break;
    if (numbered && row.numbers.front() != rows.peek(first)->numbers.front() + count) break;
    different.insert(row.numbers.end() - 2, row.numbers.end());
  }
  return count >= 3 && !different.contains(TextRow::kHole) && 4 * different.size() <= 3 * (2 * count);
}

// How many rows stand above the first that shows the form.
std::size_t leading_captions(RowScanner& rows) {
  std::size_t count = 0;
  while (count <= RowScanner::kMostCaptionsInARow && rows.peek(count) != nullptr &&
         rows.peek(count)->may_be_caption())
    ++count;
  if (rows.peek(count) != nullptr && count <= RowScanner::kMostCaptionsInARow) return count;
  count = 0;  // they are no captions, but pairs, or the rows of a narrow grid
  while (count < RowScanner::kMostCaptionsInARow && rows.peek(count + 1) != nullptr &&
         rows.peek(count)->numbers.size() == 1)
    ++count;
  return count;
}

// Longer than a row of the board's grid with its labels.
bool is_number_list(const TextRow& row, const Board& board) {
  const auto cols = static_cast<std::size_t>(board.cols());
  return row.numbers.size() > cols + 2 ||
         (row.numbers.size() > cols && row.numbers.size() >= board.usable_count() && board.rows() > 1 &&
          !row.has_hole_or_unvisited());
}

std::unique_ptr<TourSource> free_form_source(std::unique_ptr<RowScanner> rows, const ReadOptions& options) {
  const std::size_t captions = leading_captions(*rows);
  const TextRow& first = *rows->peek(captions);
  std::optional<PathForm> form;
  if (!first.squares.empty()) {
    form = PathForm::kNames;
  } else if (begins_with_pairs(*rows, captions, false)) {
    form = PathForm::kPairs;
  } else if (begins_with_pairs(*rows, captions, true)) {
    form = PathForm::kNumberedPairs;
  } else if (options.board && is_number_list(first, options.board_reaching({}))) {
    return number_list_source(std::move(rows), options);
  } else {
    return grid_source(std::move(rows), options);
  }
  for (std::size_t i = 0; i < captions; ++i) rows->warn(rows->take().line, kTakenAsCaption);
  return path_source(std::move(rows), *form, options);
}

}  // namespace

std::unique_ptr<TourSource> open_source(LineReader& lines, const ReadOptions& options) {
  if (auto source = npy_source(lines, options)) return source;
  if (options.board) lines.allow_for(*options.board);
  auto rows = std::make_unique<RowScanner>(lines, options);
  bool blank = true;
  // A title may stand above ktour's own formats too.
  while (rows->waiting().empty() && lines.advance()) {
    for (const auto own_source : {text_source, csv_source, jsonl_source, name_list_source}) {
      if (auto source = own_source(lines, options)) return source;
    }
    blank = blank && lines.line().find_first_not_of(" \t") == std::string_view::npos;
    if (!options.board || has_chess_names(*options.board)) rows->scan_line();
  }
  if (blank) throw InputError("it is empty");
  if (options.board && !has_chess_names(*options.board))
    throw InputError("it has no tour: no list of names such as {}", options.board->name(0));
  if (rows->peek() == nullptr) {
    throw InputError("it has no tour: no numbered grid, square names such as a1, or number pairs");
  }
  return free_form_source(std::move(rows), options);
}

}  // namespace ktour
