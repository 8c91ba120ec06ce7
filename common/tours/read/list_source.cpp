// Tours as lists of names, moves, pairs or square numbers. Lines say little, since a tour may be wrapped or
// share a line: a tour ends when it has as many squares as the board, or where another plainly begins.
//
// The first tour shows the notation and the board. A tour stays in the queue until the next is read, so that
// if it proves wrong, the rival readings can be asked whether the same text is a legal tour.
#include <fmt/ranges.h>

#include <set>
#include <unordered_set>

#include "common/system/text.hpp"
#include "common/table/judge.hpp"
#include "common/tours/read/list_steps.hpp"
#include "common/tours/read/notation.hpp"
#include "common/tours/read/sources.hpp"

namespace ktour::table {
namespace {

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

double cells_up_to(Square corner) { return (corner.col + 1.0) * (corner.row + 1.0) * (corner.layer + 1.0); }

class ListSource : public TourSource {
 public:
  ListSource(std::unique_ptr<RowQueue> rows, ListGrammar grammar, const ReadOptions& options)
      : TourSource(options),
        steps_(std::move(rows), grammar, options.form.has_value()),
        notation_{grammar.form} {}

  std::string form() const override { return is_graph() ? "vertex names" : notation_.name(); }
  LineNumber line_of(const WrittenTour& tour, std::size_t step) const override {
    return taken_.empty() ? tour.line : taken_[step].line;
  }
  std::string spelling(Cell cell) const override {
    if (notation_.form == TourForm::kNames) return board_->name(cell);
    return text_of(cell) + (notation_.form == TourForm::kNumbers ? " (" + board_->name(cell) + ")" : "");
  }
  std::string as_written(TourView tour) const override {
    if (notation_.form == TourForm::kNames && stride_ == 1) return TourSource::as_written(tour);
    std::vector<std::string> items;
    for (std::size_t i = stride_ - 1; i < tour.size(); ++i)
      items.push_back((stride_ > 1 ? text_of(tour[i - 1]) + "-" : "") + text_of(tour[i]));
    return fmt::to_string(fmt::join(items, " "));
  }

  bool read(WrittenTour& tour) override {
    steps_.drop(std::exchange(used_, 0));
    if (!taken_.empty()) previous_ = taken_.front();
    taken_.clear();
    if (one_a_line_ && steps_.waiting() == 0 && read_whole_line(tour)) return true;
    const bool is_over = peek() == nullptr;
    steps_.rows().expect_no_empty_record(is_over ? RowQueue::kEnd : peek()->line);
    if (is_over) return false;
    if (tours_++ == 0) learn_notation();
    tour.line = peek()->line;
    tour.returns_to_start = stride_ > 1 ? cut_moves() : cut_squares();
    steps_.rows().expect_no_empty_record(taken_.back().line);
    tour.fault = put_in_order();
    tour.cells.clear();
    for (const WrittenStep& step : taken_) {
      const Square square = square_of(step);
      if (!board_->is_usable(square)) {
        tour.fault =
            is_graph() && square.col < 0
                ? InvalidFile(step.line, "{} is not a vertex of the graph", in_quotes(steps_.unknown_name()))
                : unusable_square(
                      square,
                      board_->contains(square) ? text_of(board_->cell(square)) : notation_.text(step.at),
                      step.line);
        break;
      }
      tour.cells.push_back(board_->cell(square));
    }
    is_as_written_ = !tour.fault;
    one_a_line_ = notation_.form == TourForm::kNames && stride_ == 1 && !tour.fault &&
                  peek(used_ - 1)->line == tour.line;
    return true;
  }

  void refuse_if_misread(const WrittenTour& tour) override {
    TourSource::refuse_if_misread(tour);
    const Reading as_read{"a faulty tour in " + form(), "mend it"};
    const auto refuse = [&](const Reading& rival) {
      throw two_readings(fmt::format("line {}", tour.line), as_read, rival);
    };
    if (taken_.empty() || (is_as_written_ && is_tour(tour.cells))) return;

    // On a board of few squares, a list of them is no longer than a row of its grid with the labels.
    if (notation_.form == TourForm::kNumbers && !options_.form &&
        board_->usable_count() <= board_->cols() + 2U && board_->rows() > 1)
      refuse({"a row of a grid", "give --form grid"});
    if (const auto own = own_tour(0, notation_)) {
      if (*own != *board_ && (own->usable_count() > 1 || tours_ == 1))
        refuse({"a tour of another board", "give each board's lists in a file of their own"});
      if (*own == *board_ && taken_.size() < board_->usable_count())
        refuse({"part of a tour", "put that on one line"});
      if (*own == *board_ && is_reordered_ && !taken_[0].is_titled)
        refuse({"a tour in the order of its lines", "delete the numbers beside its squares"});
    }
    if (tours_ == 1 && !options_.board && begins_with_smaller_tour())
      refuse({"a tour with one of another board below it", "give each board's lists in a file of their own"});
    if (has_title_inside()) refuse({"a title that names squares, beside a tour", "begin the title with //"});
    for (const Aside& aside : steps_.rows().asides()) {
      const Square square = notation_.square_of(aside.at, *board_);
      if (aside.is_pair == (notation_.form == TourForm::kPairs) && aside.line > previous_.line &&
          board_->is_usable(square) && taken_.size() < board_->usable_count() &&
          std::ranges::count(tour.cells, board_->cell(square)) == 0) {
        refuse({fmt::format("a tour that has {} from line {}", spelling(board_->cell(square)), aside.line),
                "take the words off that line"});
      }
    }
    if (tours_ == 1 && notation_.form != TourForm::kNames && taken_.size() <= board_->usable_count())
      ask_other_notations(tour, refuse);
  }

 private:
  const WrittenStep* peek(std::size_t ahead = 0) { return steps_.peek(ahead); }
  Square square_of(const WrittenStep& step) const { return notation_.square_of(step.at, *board_); }
  bool is_graph() const { return board_ && board_->graph() != nullptr; }
  std::string text_of(Cell cell) const {
    return notation_.form == TourForm::kNames
               ? board_->name(cell)
               : notation_.text(notation_.written(board_->square(cell), *board_));
  }

  // Lines of names, each a whole tour, are read as those of ktour's own format are.
  bool read_whole_line(WrittenTour& tour) {
    LineReader* const lines = steps_.rows().lines_between_rows();
    if (lines == nullptr || !lines->advance()) return false;
    if (const std::string_view names = plain_names(lines->line()); !names.empty()) {
      previous_.line = tour.line = lines->number();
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

  // The notation, and the board.

  void learn_notation() {
    const auto is_doubled = [&](std::size_t i) {
      return peek(i + 1) != nullptr && peek(i)->at == peek(i + 1)->at;
    };
    const int doubled = is_doubled(1) + is_doubled(3) + is_doubled(5);
    stride_ = options_.form == TourForm::kMoves || (options_.form != TourForm::kNames && doubled > 1) ? 2 : 1;
    if (notation_.form == TourForm::kPairs) {
      const Role first = steps_.first_axis();
      if (!options_.pairs && (first == Role::kX || first == Role::kY)) {
        throw InputError(
            "its x and y may be (column, row) with rows from the bottom, or (row, column) with rows from the "
            "top; give --pairs xy or --pairs rc");
      }
      notation_.from_bottom = options_.pairs == PairOrder::kXy;
      notation_.column_first = options_.pairs ? notation_.from_bottom : first == Role::kColumn;
    }
    if (notation_.form != TourForm::kNames)
      notation_.origin = misfits({notation_.form, 0, notation_.column_first, notation_.from_bottom}) <
                                 misfits({notation_.form, 1, notation_.column_first, notation_.from_bottom})
                             ? 0
                             : 1;
    set_board(options_.board_reaching(options_.board ? Square() : extent(0, notation_).corner));
  }

  // How many squares of the first tour are off the board, and then how many of its moves are none.
  std::pair<std::size_t, std::size_t> misfits(const Notation& notation) {
    std::pair<std::size_t, std::size_t> count;
    const std::optional<Board> board =
        options_.board ? std::optional(options_.board_reaching({})) : std::nullopt;
    const std::size_t length = board ? board->usable_count() * stride_ : extent(0, {notation.form}).steps;
    const Question moves = options_.question_on(board.value_or(Board(1, 1)));
    Square before;
    for (std::size_t i = 0; i < length && peek(i) != nullptr; ++i) {
      const Square at = board ? notation.square_of(peek(i)->at, *board) : notation.place_of(peek(i)->at);
      count.first += (board ? board->is_usable(at) : at.col >= 0 && at.row >= 0) ? 0 : 1;
      count.second += i > 0 && !joins_on_board(moves, std::exchange(before, at), at) ? 1 : 0;
      before = at;
    }
    return count;
  }

  struct Extent {
    Square corner;
    std::size_t steps = 0;
  };

  // With no board to go by, a tour is over when it fills its box and a title follows, or squares come again.
  Extent extent(std::size_t first, const Notation& notation) {
    constexpr std::size_t kMostSquares = 4'000'000;
    std::unordered_set<std::uint64_t> seen;
    Extent box;
    for (std::size_t repeats = 0; peek(first + box.steps) != nullptr; ++box.steps) {
      const WrittenStep& step = *peek(first + box.steps);
      const Square at = notation.place_of(step.at);
      const double cells = cells_up_to(box.corner);
      const bool is_full = static_cast<double>(seen.size() + repeats + options_.holes.size()) >= cells;
      if (is_full && seen.size() > 3 && step.gap == kTitle) break;
      if (stride_ > 1 && box.steps > 0 && step.at == peek(first + box.steps - 1)->at) continue;
      const auto key =
          (static_cast<std::uint64_t>(at.col) * 1'000'003 + static_cast<std::uint64_t>(at.row)) * 1'000'003;
      if (!seen.insert(key + static_cast<std::uint64_t>(at.layer)).second &&
          (is_full || ++repeats > seen.size()))
        break;
      if (seen.size() > kMostSquares)
        throw LimitError("its first tour has over {} squares; for one that long, give --board",
                         with_commas(kMostSquares));
      box.corner = far_corner(box.corner, at);
    }
    return box;
  }

  // Where a tour ends. Both fill taken_, and say whether the start is written again.

  bool cut_squares() {
    const std::size_t squares = board_->usable_count();
    std::set<Square> seen;
    std::size_t on_first_line = 0;
    do {
      seen.insert(taken_.emplace_back(*peek(used_++)).at);
      on_first_line += taken_.back().line == taken_.front().line ? 1 : 0;
      if (used_ == squares || peek(used_) == nullptr) break;
      const WrittenStep& next = *peek(used_);
      if (next.label != 0 && next.label == taken_[0].label && on_first_line > 1 && !next.is_titled) break;
      if (next.gap > kSameLine && seen.contains(next.at) &&
          (next.gap > kNextLine || line_goes_on(used_, squares / 2)))
        break;
    } while (true);
    // A look ahead would keep read_whole_line() from the next line.
    if (on_first_line == squares && squares > 1 && steps_.waiting() == used_ &&
        notation_.form == TourForm::kNames)
      return false;
    const bool closes = used_ == squares && repeats_start();
    used_ += closes ? 1 : 0;
    // What is left of the line is more tours, or else squares too many.
    if (peek(used_) == nullptr || peek(used_)->gap > kSameLine ||
        (squares > 1 && are_different(used_, squares)))
      return closes;
    if (closes) taken_.push_back(taken_.front());
    while (peek(used_) != nullptr && peek(used_)->gap == kSameLine &&
           taken_.size() < squares + squares / 2 + 2)
      taken_.push_back(*peek(used_++));
    return false;
  }

  bool cut_moves() {
    const std::size_t squares = board_->usable_count();
    Gap widest = kNextLine;
    const auto goes_on = [&] { return peek(used_ + 1) != nullptr && peek(used_)->at == taken_.back().at; };
    for (taken_ = {*peek(0)}; taken_.size() < squares && goes_on(); used_ += 2) {
      if (used_ > 0) widest = std::max(widest, peek(used_)->gap);
      taken_.push_back(*peek(used_ + 1));
      taken_.back().number.reset();
    }
    used_ = std::max<std::size_t>(used_, 1);
    const bool begins_next =
        goes_on() && peek(used_ + 2) != nullptr && peek(used_)->gap > peek(used_ + 2)->gap;
    const bool closes =
        taken_.size() == squares && goes_on() && peek(used_ + 1)->at == taken_[0].at && !begins_next;
    used_ += closes ? 2 : 0;
    return closes;
  }

  bool line_goes_on(std::size_t first, std::size_t more) {
    for (std::size_t i = first + 1; i <= first + more; ++i) {
      if (peek(i) == nullptr || peek(i)->gap > kSameLine) return false;
    }
    return true;
  }

  bool are_different(std::size_t first, std::size_t count) {
    std::set<Square> seen;
    for (std::size_t i = first; i < first + count && peek(i) != nullptr && seen.insert(peek(i)->at).second;)
      ++i;
    return seen.size() == count;
  }

  // The start comes again either to close this tour or to begin the next.
  bool repeats_start() {
    const std::size_t squares = used_;
    const WrittenStep* const again = peek(used_);
    if (again == nullptr || again->at != taken_[0].at || again->gap == kTitle || squares == 1) return false;
    const WrittenStep* const after = peek(used_ + 1);
    if (after == nullptr || after->gap > std::max(again->gap, kNextLine)) return true;
    if (again->gap > after->gap) return false;
    const bool begins_next = are_different(used_, squares);
    return again->gap < after->gap ? !begins_next || are_different(used_ + 1, squares)
                                   : !begins_next && are_different(used_ + 1, squares);
  }

  // Where every square has a number of its own, that is its step.
  std::optional<InvalidFile> put_in_order() {
    is_reordered_ = false;
    const auto is_numbered = [](const WrittenStep& step) { return step.number.has_value(); };
    // The start may stand apart, above "Move 1: b3".
    const auto bare = std::find_if_not(
        taken_.begin() +
            (taken_.size() > 1 && taken_[1].number <= 1 && taken_[0].label != taken_[1].label ? 1 : 0),
        taken_.end(), is_numbered);
    if (stride_ == 1 && bare != taken_.end() && bare->gap > kSameLine &&
        std::ranges::any_of(taken_, &WrittenStep::is_titled))
      throw InputError("line {} has a square with no step number, where the others have one; give it its own",
                       bare->line);
    if (!std::ranges::all_of(taken_, is_numbered)) return std::nullopt;
    // Numbers that mostly come again count something else: moves of two squares, tours, or exits.
    std::set<int> numbers;
    for (const WrittenStep& step : taken_) numbers.insert(step.number.value());
    if (2 * numbers.size() <= taken_.size() + (taken_.size() > 3 ? 1 : 0)) return std::nullopt;
    const auto breaks_the_count = [](const WrittenStep& a, const WrittenStep& b) {
      return b.number != a.number.value() + 1;
    };
    is_reordered_ = std::ranges::adjacent_find(taken_, breaks_the_count) != taken_.end();
    std::ranges::stable_sort(taken_, {}, &WrittenStep::number);
    const auto gap = std::ranges::adjacent_find(taken_, breaks_the_count);
    if (gap == taken_.end()) return std::nullopt;
    const int number = gap->number.value();
    return gap[1].number == number ? InvalidFile(gap[1].line, "step {} appears twice", number)
                                   : InvalidFile(gap[1].line, "step {} is missing", number + 1);
  }

  // The rival readings.

  bool is_tour(TourView cells) const {
    const auto apart = [&](Cell from, Cell to) { return !joins(board_->square(from), board_->square(to)); };
    return cells.size() == board_->usable_count() &&
           std::set(cells.begin(), cells.end()).size() == cells.size() &&
           std::ranges::adjacent_find(cells, apart) == cells.end();
  }

  // The board of the legal tour that begins so many steps ahead, if one does, whatever the lines are.
  std::optional<Board> own_tour(std::size_t first, const Notation& notation) {
    const auto is_tour_of = [&](const Board& board) {
      const Question moves = options_.question_on(board);
      std::set<Square> seen;
      Square before;
      for (std::size_t i = 0; seen.size() < board.usable_count(); i += i == 0 ? 1 : stride_) {
        const WrittenStep* const step = peek(first + i);
        if (step == nullptr || (stride_ > 1 && i > 1 && peek(first + i - 1)->at != peek(first + i - 2)->at))
          return false;
        const Square at = notation.square_of(step->at, board);
        if (!board.is_usable(at) || !seen.insert(at).second || (i > 0 && !moves.joins(before, at)))
          return false;
        before = at;
      }
      return true;
    };
    if (peek(first) == nullptr) return std::nullopt;
    std::optional<Board> usual = is_tour_of(*board_) ? board_ : std::nullopt;
    if (options_.board || (usual && taken_.size() <= board_->usable_count())) return usual;
    Square corner;  // of the steps taken, and of all up to the next tour
    for (const WrittenStep& step : taken_) corner = far_corner(corner, notation.place_of(step.at));
    const Extent whole = extent(first, notation);
    for (const Square far : {whole.corner, corner}) {
      const double cells = cells_up_to(far);
      if (cells > static_cast<double>(std::max(whole.steps, taken_.size()) + options_.holes.size()) ||
          cells <= static_cast<double>(options_.holes.size()))
        continue;
      Board board = options_.board_reaching(far);
      if (board.usable_count() >= std::min(taken_.size(), whole.steps) / 2 && is_tour_of(board)) return board;
    }
    return usual;
  }

  // Whether its first lines fill a board of their own, and the next begins with a jump.
  bool begins_with_smaller_tour() const {
    Square corner = notation_.place_of(taken_[0].at);
    for (std::size_t i = 1; i < taken_.size(); ++i) {
      if (!joins(square_of(taken_[i - 1]), square_of(taken_[i])))
        return i > 3 && taken_[i].gap > kSameLine && static_cast<double>(i) == cells_up_to(corner);
      corner = far_corner(corner, notation_.place_of(taken_[i].at));
    }
    return false;
  }

  // Whether the tour begins with a line that is unlike those of other tours, and the file does better without
  // it.
  bool has_title_inside() {
    std::size_t end = 1;
    while (peek(end) != nullptr && peek(end)->gap == kSameLine) ++end;
    const WrittenStep first = *peek(0);
    const WrittenStep* const next = peek(end);
    if (tours_ == 1 && end == 1 && notation_.form == TourForm::kPairs && first.label == 0 && !first.number) {
      // The pair may be the board's size, or the start.
      const auto own = own_tour(1, notation_);
      return own && (first.at == next->at ||
                     std::minmax(first.at.col, first.at.row) == std::minmax<int>(own->cols(), own->rows()));
    }
    const bool is_like_others =
        (tours_ > 1 && first.label == previous_.label) || (next != nullptr && first.label == next->label);
    if (first.label == 0 || is_like_others) return false;
    return own_tour(end, notation_) || (tours_ > 1 && used_ == end && 2 * end < board_->usable_count());
  }

  template <class Refuse>
  void ask_other_notations(const WrittenTour& tour, Refuse refuse) {
    const bool has_pairs = notation_.form == TourForm::kPairs;
    for (const int origin : {0, 1}) {
      for (const bool xy : {false, true}) {
        const Notation rival{notation_.form, origin, xy, xy};
        if (!has_pairs ||
            (xy == notation_.column_first && xy == notation_.from_bottom && origin == notation_.origin) ||
            (options_.pairs && xy != notation_.from_bottom) || !own_tour(0, rival))
          continue;
        refuse({"a tour in " + rival.name(), xy == notation_.column_first && xy == notation_.from_bottom
                                                 ? "give --board and --holes to suit"
                                             : xy ? "give --pairs xy"
                                                  : "give --pairs rc"});
      }
    }
    if (!has_pairs && own_tour(1, notation_) && taken_[0].at.col == 1)
      refuse({"a tour after its number", "put a colon after that number"});
    // Numbers that are mostly no moves of any piece are something else.
    std::set<std::pair<int, int>> leaps;
    std::size_t moves = 0;
    for (std::size_t i = 1; i < taken_.size(); ++i) {
      const Square from = square_of(taken_[i - 1]);
      const Square to = square_of(taken_[i]);
      leaps.insert(std::minmax({std::abs(to.col - from.col), std::abs(to.row - from.row)}));
      moves += joins(from, to) ? 1 : 0;
    }
    constexpr std::size_t kMostLeapsOfAPiece = 3;
    if (2 * moves + 2 < taken_.size() && (!has_pairs || leaps.size() > kMostLeapsOfAPiece)) {
      throw InputError(
          "line {} is hardly a tour in {}, since most of its steps are no moves; if it is a grid of steps, "
          "give --form grid",
          tour.line, form());
    }
  }

  StepQueue steps_;
  Notation notation_;
  std::size_t stride_ = 1;  // 2 in a list of moves, which has each square twice
  WrittenSteps taken_;      // of the latest tour, unless it was read as a whole line
  std::size_t used_ = 0;    // of the queue's steps, by that tour
  WrittenStep previous_;    // the first step of the tour before
  std::uint64_t tours_ = 0;
  bool is_reordered_ = false;
  bool is_as_written_ = false;  // every step became a cell
  bool one_a_line_ = false;
};

}  // namespace

std::unique_ptr<TourSource> list_source(std::unique_ptr<RowQueue> rows, ListGrammar grammar,
                                        const ReadOptions& options) {
  return std::make_unique<ListSource>(std::move(rows), grammar, options);
}

}  // namespace ktour::table
