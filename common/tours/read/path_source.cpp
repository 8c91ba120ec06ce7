// Tours as lists of square names or number pairs. Lines say little, since a tour may be wrapped or share a
// line: a tour ends when it has as many squares as the board.
#include <set>

#include "common/system/text.hpp"
#include "common/tours/read/path_notation.hpp"

namespace ktour {
namespace {

constexpr std::size_t kMostLeapShapes = 8;  // of a tour with a few faults

// The line without a label such as "Tour 7:" or the brackets of a list; empty unless it is that simple.
std::string_view plain_names(std::string_view line) {
  constexpr std::size_t kLongestLabel = 20;
  if (const std::size_t colon = line.substr(0, kLongestLabel).find(':'); colon != std::string_view::npos) {
    const std::string_view label = line.substr(0, colon);
    const auto is_name = [](char a, char b) { return is_letter(a) && is_digit(b); };
    if (!std::ranges::all_of(label, [](char c) { return is_alphanumeric(c) || c == ' '; }) ||
        std::ranges::adjacent_find(label, is_name) != label.end()) {
      return {};
    }
    line = trimmed(line.substr(colon + 1));
  }
  if (line.size() > 2 && line.starts_with('[') && line.ends_with(']')) return line.substr(1, line.size() - 2);
  return !line.empty() && is_letter(line.front()) ? line : std::string_view();
}

class PathSource : public TourSource {
 public:
  PathSource(std::unique_ptr<RowScanner> rows, PathForm form, const ReadOptions& options)
      : TourSource(options), steps_(std::move(rows), form), notation_(form) {}

  std::string form() const override { return notation_.name(); }
  std::string spelling(Cell cell) const override { return notation_.spelling(board_->square(cell), *board_); }
  LineNumber line_of(const WrittenTour& tour, std::size_t step) const override {
    return taken_.empty() ? tour.line : taken_[step].line;
  }

  bool read(WrittenTour& tour) override {
    taken_.clear();
    tour.returns_to_start = false;
    if (one_a_line_ && !steps_.has_looked_ahead() && read_whole_line(tour)) return true;
    if (peek() == nullptr) return false;
    if (!board_) set_board(notation_.learn(steps_, options_));
    tour.cells.clear();
    tour.line = peek()->line;
    visited_.assign(board_->cell_count(), false);
    do {
      take_step(tour);
    } while (taken_.size() < board_->usable_count() && peek() != nullptr && !begins_another_tour());
    ++tours_;

    const bool fills_its_line = !steps_.has_looked_ahead() && taken_.back().line == tour.line;
    // Without a look ahead, the next line is still whole.
    if (one_a_line_ && fills_its_line) return true;
    if (steps_.lists_moves()) {
      end_list_of_moves(tour);
    } else {
      end_list_of_squares(tour);
    }
    one_a_line_ = taken_.back().line == tour.line && peek() != nullptr && peek()->gap > Gap::kNone &&
                  !tour.fault && !notation_.has_pairs() && !steps_.lists_moves() &&
                  closing_line_ <= tour.line;
    return true;
  }

  void refuse_if_misread(const WrittenTour& tour) const override {
    TourSource::refuse_if_misread(tour);
    if (tours_ > 1 && !options_.board && is_tour_of_another_board()) {
      throw InputError(
          "line {} begins a tour of another board than the first; give the boards' lists in separate files",
          tour.line);
    }
    if (tours_ == 1 && notation_.has_pairs() && first_numbers_only_rise_or_fall()) {
      throw InputError(
          "line {}: its numbers are no tour as {}, and the first on each line may be a row's label; "
          "mark a grid's holes with #",
          tour.line, form());
    }
    if (tours_ == 1 && board_->is_flat() && notation_.has_pairs() && leap_shapes() > kMostLeapShapes) {
      throw InputError("line {}: its numbers are no tour as {}, since they jump about at random", tour.line,
                       form());
    }
  }

 private:
  const WrittenStep* peek(std::size_t ahead = 0) { return steps_.peek(ahead); }
  Square square_of(const WrittenStep& step) const { return notation_.square_of(step, *board_); }
  bool line_has_half_a_tour() { return steps_.line_goes_on_for(board_->usable_count() / 2 + 1); }

  // Lines of names, each a whole tour, are read as those of ktour's own format are.
  bool read_whole_line(WrittenTour& tour) {
    LineReader* const lines = steps_.rows().lines_between_rows();
    if (lines == nullptr || !steps_.rows().waiting().empty() || !lines->advance()) return false;
    if (const std::string_view names = plain_names(lines->line()); !names.empty()) {
      tour.line = lines->number();
      read_names(names, tour);
      drop_repeated_start(tour);
      if (!tour.fault && tour.cells.size() == board_->usable_count()) {
        lines->mark_useful();
        ++tours_;
        return true;
      }
      tour = {};
    }
    lines->hold();
    return false;
  }

  void end_list_of_squares(WrittenTour& tour) {
    tour.returns_to_start = tour.cells.size() == board_->usable_count() && repeats_start(tour);
    if (tour.returns_to_start) closing_line_ = steps_.take().line;
    // What is left of the line is more tours, or else squares too many.
    if (peek() == nullptr || peek()->gap != Gap::kNone || line_has_half_a_tour() || fills_a_tour(0)) return;
    while (peek() != nullptr && peek()->gap == Gap::kNone) take_step(tour);
  }

  // A move on from the last square closes the tour, or is the next tour's first.
  void end_list_of_moves(WrittenTour& tour) {
    WrittenStep last = taken_.back();
    if (!last.doubled || peek() == nullptr) return;
    tour.returns_to_start =
        peek()->at == taken_.front().at && (!fills_a_tour(0, board_->usable_count() - 1) || fills_a_tour(0));
    if (tour.returns_to_start) last = steps_.take();
    if (last.doubled && peek() != nullptr) steps_.put_back({last.at, peek()->line, Gap::kTitle, true});
  }

  // Whether the steps taken are legal, and leave the board or fill a smaller one.
  bool is_tour_of_another_board() const {
    std::set<Square> seen;
    Square corner;
    for (std::size_t i = 0; i < taken_.size(); ++i) {
      if (!seen.insert(taken_[i].at).second || (i > 0 && !joins(taken_[i - 1].at, taken_[i].at)))
        return false;
      corner = far_corner(corner, taken_[i].at);
    }
    if (seen.size() < board_->usable_count())
      return seen.size() > 3 && seen.size() == notation_.squares_up_to(corner);
    return std::ranges::any_of(taken_,
                               [&](const WrittenStep& step) { return !board_->contains(square_of(step)); });
  }

  // As the labels of a sparse grid do. A tour of any length turns back.
  bool first_numbers_only_rise_or_fall() const {
    const auto first = [](const WrittenStep& step) { return step.at.row; };
    return std::ranges::adjacent_find(taken_, std::less_equal(), first) == taken_.end() ||
           std::ranges::adjacent_find(taken_, std::greater_equal(), first) == taken_.end();
  }

  std::size_t leap_shapes() const {
    std::set<std::pair<int, int>> shapes;
    for (std::size_t i = 1; i < taken_.size(); ++i) {
      const int cols = std::abs(taken_[i].at.col - taken_[i - 1].at.col);
      const int rows = std::abs(taken_[i].at.row - taken_[i - 1].at.row);
      shapes.emplace(std::min(cols, rows), std::max(cols, rows));
    }
    return shapes.size();
  }

  void take_step(WrittenTour& tour) {
    const WrittenStep& step = taken_.emplace_back(steps_.take());
    const Square square = square_of(step);
    if (!board_->is_usable(square)) {
      if (!tour.fault) tour.fault = unusable_square(square, notation_.spelling(square, *board_), step.line);
      return;
    }
    visited_[board_->cell(square)] = true;
    if (!tour.fault) tour.cells.push_back(board_->cell(square));
  }

  // Whether a whole tour begins that many steps ahead. This tells a tour that begins in mid-line from a stray
  // square.
  bool fills_a_tour(std::size_t first) { return fills_a_tour(first, board_->usable_count()); }
  bool fills_a_tour(std::size_t first, std::size_t length) {
    const std::size_t end = first + length;
    if (peek(end - 1) == nullptr) return false;
    std::vector<bool> visited(board_->cell_count());
    for (std::size_t ahead = first; ahead < end; ++ahead) {
      const Square square = square_of(*peek(ahead));
      if (!board_->is_usable(square) || visited[board_->cell(square)]) return false;
      if (ahead > first && !joins(square_of(*peek(ahead - 1)), square)) return false;
      visited[board_->cell(square)] = true;
    }
    return true;
  }

  // Whether the tour in hand stops short. Elsewhere a square that comes again is a fault within the tour.
  bool begins_another_tour() {
    if (steps_.lists_moves()) return taken_.size() > 1 && !taken_.back().doubled;
    const WrittenStep& next = *peek();
    const Square square = square_of(next);
    if (next.gap == Gap::kNone || !board_->is_usable(square) || !visited_[board_->cell(square)]) return false;
    return next.gap >= Gap::kBlank || line_has_half_a_tour();
  }

  // The start comes again either to close this tour or to begin the next.
  bool repeats_start(const WrittenTour& tour) {
    const Square start = board_->square(tour.cells.front());
    if (peek() == nullptr || square_of(*peek()) != start || peek()->gap == Gap::kTitle) return false;
    if (peek(1) == nullptr || peek(1)->gap > std::max(peek()->gap, Gap::kLine)) return true;
    if (peek()->gap > peek(1)->gap) return false;
    if (peek()->gap < peek(1)->gap) return fills_a_tour(1) || !fills_a_tour(0);
    return fills_a_tour(1) && !fills_a_tour(0);
  }

  StepQueue steps_;
  PathNotation notation_;
  std::vector<WrittenStep> taken_;  // of the latest tour, unless it was read as a whole line
  std::uint64_t tours_ = 0;
  LineNumber closing_line_ = 0;  // where a start was last repeated
  bool one_a_line_ = false;
  std::vector<bool> visited_;
};

}  // namespace

std::unique_ptr<TourSource> path_source(std::unique_ptr<RowScanner> rows, PathForm form,
                                        const ReadOptions& options) {
  return std::make_unique<PathSource>(std::move(rows), form, options);
}

}  // namespace ktour
