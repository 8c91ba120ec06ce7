#include "common/tours/read/grid_rows.hpp"

#include <span>

#include "common/system/text.hpp"

namespace ktour {
namespace {

// The numbers that have been met, and whether they are just those of a tour.
class NumberSet {
 public:
  void add(std::span<const std::uint32_t> numbers) {
    for (const std::uint32_t number : numbers) {
      if (number >= TextRow::kUnvisited) continue;
      if (number >= met_.size()) met_.resize(std::max<std::size_t>(number + 1, met_.size() * 2));
      repeats_ = repeats_ || met_[number] != 0;
      met_[number] = 1;
      highest_ = std::max(highest_, number);
      ++count_;
    }
  }
  bool has(std::uint32_t number) const { return number < met_.size() && met_[number] != 0; }
  std::uint32_t highest() const { return highest_; }
  bool is_whole() const { return count_ > 0 && !repeats_ && count_ == highest_ + (has(0) ? 1 : 0); }

 private:
  std::vector<char> met_ = std::vector<char>(128);
  std::uint32_t highest_ = 0;
  std::size_t count_ = 0;
  bool repeats_ = false;
};

bool counts_columns(const TextRow& row) {
  for (std::size_t i = 0; i < row.numbers.size(); ++i) {
    if (row.numbers[i] != row.numbers[0] + i) return false;
  }
  return row.numbers.size() > 1 && row.numbers[0] <= 1;
}

// Without the numbers at its ends that may be labels.
std::span<const std::uint32_t> inner_numbers(const TextRow& row) {
  const std::span<const std::uint32_t> all(row.numbers);
  if (all.size() < 3) return all.subspan(1);
  return all.subspan(1, all.size() - (all.front() == all.back() ? 2 : 1));
}

// Removes the first or last column if it counts the rows, upwards or downwards.
void drop_row_labels(std::vector<TextRow>& rows, bool last) {
  const auto size = [](const TextRow& row) { return row.numbers.size(); };
  // A row of holes may have nothing but its label.
  if (size(std::ranges::min(rows, {}, size)) == 0 || size(std::ranges::max(rows, {}, size)) < 2) return;
  const auto label = [&](const TextRow& row) { return last ? row.numbers.back() : row.numbers.front(); };
  const bool rising = label(rows.front()) < label(rows.back());
  const std::uint32_t lowest = label(rising ? rows.front() : rows.back());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (lowest > 1 || label(rows[i]) != lowest + (rising ? i : rows.size() - 1 - i)) return;
  }
  for (TextRow& row : rows) {
    row.numbers.erase(last ? row.numbers.end() - 1 : row.numbers.begin());
    shape::erase_end(row.shape, last);
  }
}

class GridGatherer {
 public:
  GridGatherer(RowScanner& scanner, bool has_holes) : scanner_(scanner), has_holes_(has_holes) {}

  std::vector<TextRow> gather() {
    while (const TextRow* const next = scanner_.peek()) {
      if (!next->squares.empty()) {
        if (rows_.empty()) throw mixed_forms(*next, "a numbered grid");
        break;
      }
      if (!rows_.empty() && begins_another_grid(*next)) break;
      if (rows_.empty() && is_caption(*next) && captions_.size() < RowScanner::kMostCaptionsInARow) {
        captions_.push_back(scanner_.take());
      } else {
        take(is_axis(*next));
      }
    }
    const bool captions_are_rows = !rows_.empty() && captions_complete_the_steps();
    const bool lone_number = all_.highest() <= 1;  // it looks whole, but an axis beside it is rather a row
    if (!rows_.empty() && (may_have_labels() || lone_number) && !captions_are_rows) drop_labels();
    restore_short_rows(captions_are_rows);
    for (const TextRow& caption : captions_) scanner_.warn(caption.line, kTakenAsCaption);
    return std::move(rows_.empty() ? axes_ : rows_);
  }

 private:
  // Among many holes, labels and steps together may happen to look whole.
  bool may_have_labels() const {
    return !all_.is_whole() ||
           (first_column_counts_ && rows_.size() > 1 && shows_holes_ && !scanner_.steps_sideways());
  }

  bool has_the_next_label(const TextRow& row) const {
    return !rows_.empty() && first_column_counts_ && may_have_labels() && labels_follow(rows_.back(), row);
  }

  bool captions_complete_the_steps() const {
    if (captions_.size() < (all_.is_whole() ? 2U : 1U)) return false;
    NumberSet together = all_;
    for (const TextRow& caption : captions_) together.add(caption.numbers);
    return together.is_whole();
  }

  // Whether the grid lacks the row's numbers, and has room for them.
  bool adds_to_the_grid(const TextRow& row) const {
    const auto is_old = [&](std::uint32_t number) { return number > 0 && all_.has(number); };
    const auto is_far = [&](std::uint32_t number) {
      return number < TextRow::kUnvisited && number > 2 * all_.highest() + row.numbers.size();
    };
    return std::ranges::none_of(row.numbers, is_old) && std::ranges::none_of(row.numbers, is_far);
  }

  // Beside a whole grid, a lone number is rather a count.
  bool belongs_although_short(const TextRow& row) const {
    return adds_to_the_grid(row) && (has_holes_ || !all_.is_whole() || row.numbers.size() > 1);
  }

  bool is_caption(const TextRow& row) {
    if (!row.may_be_caption() || has_the_next_label(row)) return false;
    if (rows_.empty()) {
      for (std::size_t ahead = 1; ahead <= RowScanner::kMostCaptionsInARow && scanner_.peek(ahead) != nullptr;
           ++ahead) {
        if (!scanner_.peek(ahead)->may_be_caption())
          return scanner_.peek(ahead)->numbers.size() > 2 || !scanner_.peek(ahead)->grouped;
      }
      return false;
    }
    // Inside a grid a short row is a fault, or lies between holes.
    return widest_ > 2 && !(row.gap < Gap::kBlank && !all_.is_whole()) && !belongs_although_short(row);
  }

  // The top rows of a board with holes may be as short as captions, but the grid lacks their numbers.
  void restore_short_rows(bool all_of_them) {
    while (!captions_.empty() && !rows_.empty() && rows_.front().gap < Gap::kTitle) {
      NumberSet own;
      for (const TextRow& row : rows_) own.add(row.numbers);
      all_ = std::move(own);  // now without labels
      if (!all_of_them && !belongs_although_short(captions_.back())) return;
      rows_.insert(rows_.begin(), std::move(captions_.back()));
      captions_.pop_back();
    }
  }

  // Where a tour can count along a row, an axis shows by having no label of its own.
  bool is_axis(const TextRow& row) {
    if (!counts_columns(row) || row.has_marks() || (row.may_be_caption() && has_the_next_label(row)))
      return false;
    if (!scanner_.steps_sideways()) return true;
    const TextRow* const neighbour = rows_.empty() ? scanner_.peek(1) : &rows_.back();
    return !has_holes_ && neighbour != nullptr && neighbour->numbers.size() > row.numbers.size();
  }

  // Past rows of holes alone.
  bool steps_go_on_below() {
    constexpr std::size_t kMostRowsAhead = 64;
    const auto is_step = [&](std::uint32_t number) {
      return number < TextRow::kUnvisited && (number > 0 || !all_.has(0));
    };
    for (std::size_t ahead = 1; ahead < kMostRowsAhead && scanner_.peek(ahead) != nullptr; ++ahead) {
      const TextRow& row = *scanner_.peek(ahead);
      if (std::ranges::any_of(row.numbers, is_step)) return adds_to_the_grid(row);
    }
    return false;
  }

  bool begins_another_grid(const TextRow& row) {
    if (row.gap == Gap::kTitle) return true;
    if (is_axis(row)) return false;
    if (is_caption(row)) return true;
    // A line of a log may follow a whole grid.
    if (rows_.size() > 2 && row.numbers.size() != widest_ && all_.is_whole() && !adds_to_the_grid(row) &&
        cells_ == rows_.size() * widest_)
      return true;
    const bool labelled = first_column_counts_ && may_have_labels();
    std::size_t count = 0;
    std::size_t old = 0;
    for (const std::uint32_t number : labelled ? inner_numbers(row) : row.numbers) {
      // Zeros repeat in a grid whose empty squares have them.
      if (number >= TextRow::kUnvisited || (number == 0 && !all_.is_whole())) continue;
      ++count;
      if ((labelled ? inner_ : all_).has(number)) ++old;
    }
    if (count == 0) return row.gap == Gap::kBlank && !labelled && all_.is_whole() && !steps_go_on_below();
    return row.gap == Gap::kBlank ? 2 * old >= count : 2 * old > count;
  }

  void take(bool axis) {
    constexpr std::size_t kMostAxes = 4;
    TextRow row = scanner_.take();
    cells_ += row.numbers.size();
    if (rows_.size() == Board::kLongestSide || cells_ > Board::kMostCells + 2 * Board::kLongestSide) {
      throw LimitError("line {}: the grid is too large; the limits are {} on a side and {} cells", row.line,
                       with_commas(Board::kLongestSide), with_commas(Board::kMostCells));
    }
    if (axis && axes_.size() < kMostAxes) return axes_.push_back(std::move(row));
    if (!rows_.empty() && !labels_follow(rows_.back(), row)) first_column_counts_ = false;
    shows_holes_ = shows_holes_ || row.has_marks() || row.has_hole_or_unvisited();
    widest_ = std::max(widest_, row.numbers.size());
    all_.add(row.numbers);
    if (first_column_counts_) inner_.add(inner_numbers(row));
    rows_.push_back(std::move(row));
  }

  void drop_labels() {
    for (; first_column_counts_ && !captions_.empty() && labels_follow(captions_.back(), rows_.front()) &&
           rows_.front().gap < Gap::kTitle;
         captions_.pop_back())
      rows_.insert(rows_.begin(), std::move(captions_.back()));
    if (rows_.size() > 1) {
      drop_row_labels(rows_, false);
      drop_row_labels(rows_, true);
    }
    // A row that counts 1 2 3 was no axis if the grid lacks those numbers.
    for (TextRow& axis : axes_) {
      if (all_.has(axis.numbers.back()) || all_.has(axis.numbers.back() - 1)) continue;
      all_.add(axis.numbers);
      rows_.insert(std::ranges::upper_bound(rows_, axis.line, {}, &TextRow::line), std::move(axis));
    }
  }

  RowScanner& scanner_;
  bool has_holes_;
  bool shows_holes_ = has_holes_;
  std::vector<TextRow> rows_;
  std::vector<TextRow> axes_;
  std::vector<TextRow> captions_;  // above the rows
  std::size_t widest_ = 0;
  NumberSet all_;
  NumberSet inner_;
  std::size_t cells_ = 0;
  bool first_column_counts_ = true;
};

}  // namespace

std::vector<TextRow> next_grid(RowScanner& scanner, bool has_holes) {
  return GridGatherer(scanner, has_holes).gather();
}

}  // namespace ktour
