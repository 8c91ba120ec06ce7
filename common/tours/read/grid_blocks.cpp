#include "common/tours/read/grid_blocks.hpp"

#include <unordered_set>

#include "common/system/text.hpp"
#include "common/table/judge.hpp"
#include "common/tours/read/list_steps.hpp"

namespace ktour::table {
namespace {

bool is_step(const Token& token) { return token.is(Token::kNumber) && token.is_cell() && token.value() > 0; }

bool is_stepless(const Token& token) { return token.is_cell() && !is_step(token) && !is_hole_mark(token); }

std::size_t widest_of(RowSpan rows) { return std::ranges::max(rows, {}, &Row::cell_count).cell_count(); }

std::size_t cells_of(RowSpan rows) {
  std::size_t cells = 0;
  for (const Row& row : rows) cells += row.cell_count();
  return cells;
}

// Whether every row has as many cells, and each of them has a number of its own or is a '#'.
bool is_solid(RowSpan rows) {
  std::ptrdiff_t stepless = 0;
  bool has_zero = false;
  for (const Row& row : rows) {
    if (row.cell_count() != rows[0].cell_count()) return false;
    stepless += std::ranges::count_if(row.tokens, is_stepless);
    has_zero = has_zero || std::ranges::any_of(row.tokens, [](const Token& token) {
                 return token.is(Token::kNumber) && token.value() == 0;
               });
  }
  return stepless <= (has_zero ? 1 : 0);
}

InputError caption_or_row(LineNumber line) {
  return two_readings(fmt::format("line {}", line), {"a caption", "begin it with //"},
                      {"a row of the grid", "mark its holes with #"});
}

bool is_in_order_among(const std::vector<int>& some, const std::vector<int>& all) {
  auto next = some.begin();
  for (const int number : all) next += next != some.end() && *next == number ? 1 : 0;
  return next == some.end();
}

}  // namespace

StepCensus::StepCensus(RowSpan rows) {
  for (const Row& row : rows) {
    for (const Token& token : row.tokens) {
      if (is_step(token)) numbers.push_back(token.value());
    }
  }
  std::vector<int> sorted = numbers;
  std::ranges::sort(sorted);
  first_missing = 1;
  for (const int number : sorted) {
    repeats += number == highest ? 1 : 0;
    misfits += number == highest || number > std::ssize(numbers) ? 1 : 0;
    first_missing += number == first_missing ? 1 : 0;
    highest = number;
  }
}

GridFinder::GridFinder(RowQueue& rows, const ReadOptions& options)
    : rows_(rows),
      options_(options),
      steps_sideways_((options.piece && options.piece->joins({0, 0}, {1, 0})) || options.wrap ||
                      (options.board && !options.board->is_flat())) {}

Rows GridFinder::next(const Board* earlier) {
  for (release(); rows_.peek() != nullptr; release()) {
    used_ = 1;
    if (const Row& row = *rows_.peek(); row.count(Token::kName) > 0 && !is_axis(row)) {
      if (!options_.form && row.label.empty()) throw mixed_forms(row, "a numbered grid");
      if (!options_.form && row.count(Token::kName) > 2) throw mixed_forms(row, "a numbered grid");
      rows_.pass_over(row, "another form");
      continue;
    }
    Block block = block_at(0);
    used_ = block.end;
    if (const auto role = other_role(block, earlier)) {
      if (!role->empty()) pass_over(block.whole.front(), *role);
      continue;
    }
    for (const Row& caption : block.captions) pass_over(caption, "a caption");
    label_of_rows_ = block.rows.front().label;
    expect_labels_to_differ();
    previous_ = StepCensus(block.rows).numbers;
    return std::move(block.rows);
  }
  return {};
}

void GridFinder::pass_over(const Row& row, std::string_view role) {
  if (role == "a caption") caption_ = {row.line(), row.label};
  expect_labels_to_differ();
  rows_.pass_over(row, role);
}

// A line that is labelled as a grid's rows are may be one of them, however little it holds.
void GridFinder::expect_labels_to_differ() const {
  if (!label_of_rows_.empty() && label_of_rows_ == caption_.second) throw caption_or_row(caption_.first);
}

// A chunk is rows with even gaps, whose numbers do not come again.
std::size_t GridFinder::end_of_chunk(std::size_t first) {
  constexpr std::size_t kMostCells = 10'000'000;
  const auto gap = [&](std::size_t i) {
    return rows_.peek(i) == nullptr ? kTitle : std::max(rows_.peek(i)->gap, kNextLine);
  };
  const auto is_whole_grid = [&](const Row& row) {
    return options_.form && options_.board && options_.board->rows() > 1 &&
           row.cell_count() == options_.board->cell_count();
  };
  if (is_whole_grid(*rows_.peek(first))) return first + 1;
  // On a board of one row, a tour may look like the axis of the next.
  if (steps_sideways_ && is_axis(*rows_.peek(first)) && gap(first + 1) > kNextLine &&
      gap(first + 1) < kNewList) {
    const StepCensus next({rows_.peek(first + 1), 1});
    if (next.misfits == 0 && next.numbers.size() == rows_.peek(first)->cell_count() &&
        gap(first + 2) >= gap(first + 1))
      return first + 1;
  }
  std::unordered_set<int> seen;
  std::size_t cells = 0;
  std::size_t fresh_end = first;  // past the last row that had a new number
  std::array<bool, 2> labelled{true, true};
  for (std::size_t i = first;; ++i) {
    if (i > first && (gap(i) >= kNewList || (i > first + 1 && gap(i) > gap(i - 1)) || gap(i) > gap(i + 1)))
      return i;
    const Row& row = *rows_.peek(i);
    if (i > first && row.count(Token::kName) > 0) return i;
    if ((cells += row.tokens.size()) > kMostCells || i - first > Board::kLongestSide)
      throw LimitError("line {}: the grid is too large; in free form the limit is {} cells", row.line(),
                       with_commas(kMostCells));
    const std::vector<int> numbers = StepCensus({&row, 1}).numbers;
    const auto old = static_cast<std::size_t>(
        std::ranges::count_if(numbers, [&](int number) { return seen.contains(number); }));
    // Labels repeat steps, and so may a caption, an axis or one faulty number.
    const bool says_little =
        (numbers.size() <= 2 && !is_whole_grid(row)) || (is_axis(row) && (seen.empty() || !steps_sideways_));
    for (const Side side : {Side::kLeft, Side::kRight}) {
      bool& follows = labelled[side == Side::kLeft ? 0 : 1];
      follows = seen.empty() || (follows && labels_follow(*rows_.peek(i - 1), row, side));
    }
    const bool has_next_label = (labelled[0] || labelled[1]) && !is_axis(row);
    if (!says_little && !has_next_label && 2 * old > numbers.size()) return fresh_end;
    if (!says_little) seen.insert(numbers.begin(), numbers.end());
    if (!says_little || old == 0 || has_next_label) fresh_end = i + 1;
  }
}

Rows GridFinder::copy(std::size_t first, std::size_t end) {
  Rows rows;
  for (std::size_t i = first; i < end; ++i) rows.push_back(*rows_.peek(i));
  return rows;
}

GridFinder::Block GridFinder::block_at(std::size_t first) {
  constexpr int kMostParts = 200;
  Block block{end_of_chunk(first)};
  block.whole = copy(first, block.end);
  trim(block);
  for (int parts = 1; parts < kMostParts && rows_.peek(block.end) != nullptr &&
                      rows_.peek(block.end)->count(Token::kName) == 0;
       ++parts) {
    const StepCensus own(block.rows);
    const Row& next = *rows_.peek(block.end);
    // Most grids are followed by another, which begins with one of their numbers.
    if (own.numbers.empty() || own.repeats > 0 ||
        (own.misfits == 0 && StepCensus({&next, 1}).highest - 1U < own.numbers.size()))
      break;
    const std::size_t end = end_of_chunk(block.end);
    Rows more = copy(block.end, end);
    const StepCensus other(more);
    Rows both = block.rows;
    both.insert(both.end(), more.begin(), more.end());
    // What passed for labels or captions in a part may be steps of the whole.
    Rows untrimmed = block.whole;
    untrimmed.insert(untrimmed.end(), more.begin(), more.end());
    const bool is_whole = StepCensus(untrimmed).misfits == 0;
    if (is_whole) both = untrimmed;
    const StepCensus together(both);
    const bool is_count =
        more.size() == 1 && is_caption(next) && own.misfits == 0 && !options_.expects_holes();
    if (other.numbers.empty() || together.repeats > 0 || is_count ||
        (together.misfits > 0 && (own.misfits == 0 || other.misfits == 0)))
      break;
    block.end = end;
    block.rows = std::move(both);
    block.whole = std::move(untrimmed);
    if (is_whole) block.captions.clear();
  }
  return block;
}

void GridFinder::trim(Block& block) const {
  constexpr std::size_t kMostCaptions = 3;
  // A line of dots or stars that is not as long as a row is a border.
  const std::size_t widest = widest_of(block.whole);
  Rows rows;
  std::ranges::copy_if(block.whole, std::back_inserter(rows), [&](const Row& row) {
    return row.count(Token::kMark) < row.cell_count() || row.cell_count() == widest ||
           row.count(Token::kDelimiter) > 0;
  });
  const auto may_go = [&](const Row& row, bool is_last) {
    return is_caption(row) || is_axis(row) || !row.label.empty() || row.count(Token::kWord) > 0 ||
           (is_last && row.cell_count() != rows[rows.size() / 2].cell_count() && rows.size() > 3);
  };
  // Among equals labels come off, unless a tour may run along them, and captions stay.
  std::optional<std::tuple<std::size_t, std::size_t, int>> best;
  for (std::size_t top = 0;
       top <= kMostCaptions && top < rows.size() && (top == 0 || may_go(rows[top - 1], false)); ++top) {
    for (std::size_t end = rows.size();
         end > top && rows.size() - end < kMostCaptions && (end == rows.size() || may_go(rows[end], true));
         --end) {
      const RowSpan inner = RowSpan(rows).subspan(top, end - top);
      for (const Labels labels : possible_labels(inner)) {
        Rows left = labels.take_off(inner);
        if (labels.any() && !labels.meet() && cells_of(left) < std::min<std::size_t>(left.size(), 2))
          continue;
        const auto has_word = [](const Row& row) { return row.count(Token::kWord) > 0; };
        const int sides = labels.above + labels.below + labels.left + labels.right;
        const StepCensus census(left);
        const auto words = static_cast<std::size_t>(std::ranges::count_if(left, has_word));
        const std::tuple score(census.misfits + words, rows.size() - inner.size(),
                               steps_sideways_ ? sides : -sides);
        // A caption never leaves a grid with fewer steps than it has itself.
        const bool is_stub =
            inner.size() < rows.size() && census.numbers.size() <= rows.size() - inner.size() + 1;
        if (best && (score >= *best || is_stub)) continue;
        best = score;
        block.rows = std::move(left);
        block.captions.assign(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(top));
        block.captions.insert(block.captions.end(), rows.begin() + static_cast<std::ptrdiff_t>(end),
                              rows.end());
      }
    }
  }
  std::erase_if(block.captions, is_axis);
}

bool GridFinder::is_one_row_board(const Board* earlier) const {
  if (options_.board) return options_.board->rows() == 1 || options_.form;
  return earlier != nullptr ? earlier->rows() == 1 : steps_sideways_;
}

// Nothing if the block is a tour's; empty for what needs no warning. Throws if it is too like a tour to pass
// over, and too unlike one to judge.
std::optional<std::string_view> GridFinder::other_role(const Block& block, const Board* earlier) {
  const Rows& rows = block.rows;
  const StepCensus census(rows);
  const std::size_t steps = census.numbers.size();
  const LineNumber line = rows.front().line();
  const bool is_last = rows_.peek(block.end) == nullptr;
  const std::size_t earlier_steps = earlier != nullptr ? earlier->usable_count() : 0;
  const std::size_t cells = cells_of(rows);
  std::size_t holes = 0;
  for (const Row& row : rows)
    holes += static_cast<std::size_t>(std::ranges::count_if(row.tokens, is_hole_mark));
  if (std::ranges::all_of(rows, [](const Row& row) { return row.count(Token::kNumber) == 0; })) return "";
  if (std::ranges::all_of(rows, is_axis) &&
      !(is_one_row_board(earlier) && (is_last || end_of_chunk(block.end) == block.end + 1)) &&
      (earlier != nullptr || !is_last))
    return "";
  if (census.highest <= 1) {
    const bool is_alone = earlier == nullptr
                              ? is_last || (options_.board && options_.board->usable_count() == 1)
                              : earlier_steps == 1;
    if (cells == holes + 1 && (is_alone || rows[0].bracket != '\0' || (holes > 0 && rows.size() > 1)))
      return std::nullopt;
    if (cells == 1 && steps == 0 && options_.expects_holes() && rows[0].label.empty())
      throw caption_or_row(line);
    return cells > 2 ? "an empty board" : "a caption";
  }
  const bool is_part_of_earlier = steps > 1 && census.repeats == 0 &&
                                  static_cast<std::size_t>(census.highest) <= earlier_steps && is_solid(rows);
  if (rows.size() == 1 &&
      (is_caption(rows[0]) || !rows[0].label.empty() || rows[0].count(Token::kWord) > 0) &&
      !(is_part_of_earlier && is_last && rows[0].label.empty() && rows[0].count(Token::kWord) == 0) &&
      !(is_one_row_board(earlier) && census.misfits == 0 && steps > 1))
    return "a caption";
  const std::size_t room = std::max(cells, rows.size() * widest_of(rows)) + earlier_steps;
  if (2 * static_cast<std::size_t>(std::ranges::count_if(
              census.numbers, [&](int number) { return static_cast<std::size_t>(number) > room; })) >
      steps)
    return "a table whose numbers are no steps";
  if (is_solved_puzzle(block)) return "a puzzle beside its solution";
  for (const Row& row : rows) {
    const auto is_odd = [](const Token& token) {
      return token.is(Token::kWord) || (token.is(Token::kNumber) && token.value() < -1);
    };
    if (const auto odd = std::ranges::find_if(row.tokens, is_odd); odd != row.tokens.end()) {
      throw InputError(
          "line {} has {} among its numbers; write the step there, or # for a hole; if the line is a title, "
          "begin it with //",
          odd->line, in_quotes(odd->text));
    }
  }
  const bool solid = is_solid(rows);
  for (const Row& caption : block.captions) {
    const bool could_be_a_row = caption.label.empty() && caption.count(Token::kWord) == 0 &&
                                !states_size(caption, rows.size(), widest_of(rows));
    if (could_be_a_row && (options_.expects_holes() || !solid)) throw caption_or_row(caption.line());
  }
  const bool like_earlier =
      earlier != nullptr && solid && std::ssize(rows) == earlier->rows() && cells == earlier->cell_count();
  if (like_earlier || is_part_of_earlier || (census.misfits <= 1 && 2 * census.misfits < steps) ||
      (solid && 4 * census.misfits <= steps))
    return std::nullopt;
  if (rows.size() == 1) return std::nullopt;  // the source says what a single row may be
  throw InputError(
      "line {}: the grid's numbers are not the steps 1 to {}, as if {}; give the steps of whole tours, one "
      "grid below another",
      line, steps,
      census.repeats > 0 ? "grids stood side by side or the numbers were no steps"
                         : "it were a puzzle with no solution beside it");
}

// Clues are apart from each other, and the grid before or after has them all in the same order.
bool GridFinder::is_solved_puzzle(const Block& block) {
  if (is_solid(block.rows) || StepCensus(block.rows).highest < std::ssize(StepCensus(block.rows).numbers) + 2)
    return false;
  std::vector<std::vector<int>> solutions{previous_};
  for (std::size_t next = block.end; rows_.peek(next) != nullptr && solutions.size() < 4;) {
    const Block after = rows_.peek(next)->count(Token::kName) > 0 ? Block{next + 1} : block_at(next);
    solutions.push_back(StepCensus(after.rows).numbers);
    next = after.end;
  }
  for (const Labels labels : possible_labels(block.whole)) {
    for (const std::vector<int>& clues :
         {StepCensus(labels.take_off(block.whole)).numbers, StepCensus(block.rows).numbers}) {
      const auto solves = [&](const std::vector<int>& steps) {
        return steps.size() > clues.size() + 1 && is_in_order_among(clues, steps);
      };
      if (clues.size() > 1 && std::ranges::any_of(solutions, solves)) return true;
    }
  }
  return false;
}

}  // namespace ktour::table
