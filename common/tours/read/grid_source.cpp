// Tours as boards of step numbers, from 0 or 1, top row first. A grid is read in four stages: its rows are
// found (grid_blocks.hpp), the first layout that fits puts its cells in columns, the cells without a step are
// taken as holes or as unvisited squares, and the steps are put in order. If the tour then proves wrong, the
// rival readings of the same rows are asked, and one that finds every move legal makes it a refusal.
#include <fmt/ranges.h>

#include <map>

#include "common/system/text.hpp"
#include "common/table/judge.hpp"
#include "common/tours/read/grid_blocks.hpp"
#include "common/tours/read/grid_tables.hpp"
#include "common/tours/read/plain_grid.hpp"
#include "common/tours/read/sources.hpp"

namespace ktour::table {
namespace {

using Path = std::vector<Square>;

Square square_at(const Table& table, std::size_t index) {
  return {static_cast<int>(index % table.cols), table.rows - 1 - static_cast<int>(index / table.cols)};
}

bool has_number(const Token* cell, int least) {
  return cell != nullptr && cell->is(Token::kNumber) && cell->value() >= least;
}

// The squares that have a number, in its order.
std::multimap<int, Square> numbered_squares(const Table& table, int least) {
  std::multimap<int, Square> squares;
  for (std::size_t i = 0; i < table.cells.size(); ++i) {
    if (has_number(table.cells[i], least)) squares.emplace(table.cells[i]->value(), square_at(table, i));
  }
  return squares;
}

class GridSource : public TourSource {
 public:
  GridSource(std::unique_ptr<RowQueue> queue, const ReadOptions& options)
      : TourSource(options), queue_(std::move(queue)), finder_(*queue_, options) {
    if (options.board) set_board(given_.emplace(options.board_reaching({})));
  }

  std::string form() const override { return "numbered grids"; }
  std::string step_spelling(const WrittenTour& tour, std::size_t step) const override {
    return fmt::format("{} on {}", tour.number_of(step), board_->name(tour.cells[step]));
  }
  LineNumber line_of(const WrittenTour& tour, std::size_t step) const override {
    const Square square = board_->square(tour.cells[step]);
    return rows_.empty() ? tour.line + (board_->rows() - 1 - square.row) : line_of(square);
  }
  std::string as_written(TourView tour) const override {
    std::vector<std::string> cells(board_->cell_count(), "#");
    for (std::size_t step = 0; step < tour.size(); ++step) cells[tour[step]] = std::to_string(step + origin_);
    std::string text;
    for (int row = board_->rows() - 1; row >= 0; --row) {
      text += '\n';
      for (int col = 0; col < board_->cols(); ++col)
        text += fmt::format(" {:>{}}", cells[board_->cell({col, row})], std::to_string(tour.size()).size());
    }
    return text;
  }

  bool read(WrittenTour& tour) override {
    tour.numbers.clear();
    if (!rows_.empty()) finder_.release();
    rows_.clear();
    if (tours_ == 0 ? read_first_plain_grid(tour)
                    : !options_.holes_shown && plain_.read(*queue_, *board_, tour)) {
      ++tours_;
      return true;
    }
    rows_ = finder_.next(tours_ > 0 ? &*board_ : nullptr);
    if (!rows_.empty()) is_one_line_ = rows_.size() > 1 && rows_.back().line() == rows_.front().line();
    if (!is_one_line_) queue_->take_bare_labels_for_rows();
    queue_->expect_no_empty_record(rows_.empty() ? RowQueue::kEnd : rows_.front().line());
    if (rows_.empty() && tours_ == 0)
      throw InputError("it has no tour: none of its numbers are a grid of steps 1, 2, 3, ...");
    if (rows_.empty()) return false;
    tour.line = rows_.front().line();
    tour.cells.clear();
    lay_out_rows();
    tour.fault = fit_frame();
    if (!tour.fault) read_cells(tour);
    ++tours_;
    return true;
  }

  void refuse_if_misread(const WrittenTour& tour) override {
    const std::string where = fmt::format("the grid on line {}", tour.line);
    const Reading as_read{"a faulty tour", "mend it"};
    if (!rows_.empty() && has_foreign_edge())
      throw two_readings(where, as_read, {"a tour beside a row or column of other numbers", "delete those"});
    // With a number missing or repeated, every other reading finds a fault.
    if (!tour.numbers.empty() || (rows_.empty() && tours_ > 1)) return;
    Path path;
    for (const Cell cell : tour.cells) path.push_back(board_->square(cell));
    if (!path.empty() && is_legal(path)) return;
    if (!rows_.empty() && is_legal(path_in(without_blank_rows(table_))))
      throw two_readings(where, as_read, {"a tour split by a row with no number", "delete that row"});
    if (!rows_.empty() && (is_guessed_ || has_legal_layout()))
      throw two_readings(
          where, as_read,
          {"a tour whose cells stand in other columns", "delete empty columns, and mark holes with #"});
    // Other readings take the numbers for those of squares.
    if (path.size() != board_->cell_count() || !board_->is_flat()) return;
    const auto numbered = [&](std::size_t place) {
      return Square{static_cast<int>(place) % board_->cols(),
                    board_->rows() - 1 - static_cast<int>(place) / board_->cols()};
    };
    Path listed(path.size());
    std::size_t successors = 0;
    for (std::size_t step = 0; step < path.size(); ++step) {
      listed[static_cast<std::size_t>(board_->rows() - 1 - path[step].row) * board_->cols() +
             path[step].col] = numbered(step);
      successors += joins(path[step], numbered(step)) ? 1 : 0;
    }
    if (successors + 1 >= path.size() && path.size() > 4)
      throw two_readings(where, as_read, {"each square's successor", "print the step on each square"});
    if (is_legal(listed))
      throw two_readings(where, as_read, {"a list of square numbers", "give --form numbers and --board"});
  }

 private:
  LineNumber line_of(Square square) const { return table_.lines[table_.rows - 1 - square.row]; }

  bool is_legal(const Path& path) const {
    return std::ranges::adjacent_find(path, [&](Square a, Square b) { return !joins(a, b); }) == path.end();
  }

  Path path_in(const Table& table, Leap pitch = {1, 1}) const {
    Path path;
    for (const auto& [number, at] : numbered_squares(table, origin_))
      path.push_back({at.col * pitch.cols, at.row * pitch.rows});
    return path;
  }

  // Whether a whole tour is left without the numbers along one edge, such as the sums of its rows.
  bool has_foreign_edge() const {
    for (const auto& [rows, cols, from] : {std::tuple(1, 0, 0), {1, 0, 1}, {0, 1, 0}, {0, 1, 1}}) {
      if (table_.rows <= rows + 1 || table_.cols <= cols + 1) continue;
      const Leap shift{cols * from, rows * from};
      const Table inner = rearranged(table_, table_.rows - rows, table_.cols - cols, [&](int row, int col) {
        return std::pair(row + shift.rows, col + shift.cols);
      });
      const auto steps = numbered_squares(inner, origin_);
      const auto repeats = [](const auto& one, const auto& next) { return one.first == next.first; };
      const StepCensus all(rows_);
      if (all.misfits > 1 && steps.size() == inner.cells.size() &&
          steps.rbegin()->first - origin_ + 1 == std::ssize(steps) &&
          std::ranges::adjacent_find(steps, repeats) == steps.end() && is_legal(path_in(inner)))
        return true;
    }
    return false;
  }

  bool read_first_plain_grid(WrittenTour& tour) {
    if (!options_.holes.empty() || options_.holes_shown) return false;
    const auto shown = given_ ? given_ : plain_.board_shown(*queue_);
    // A small grid with a wrong move goes the general way, where its other layouts are heard.
    constexpr Cell kMostCellsInDoubt = 10'000;
    if (shown && !given_ && !options_.wrap && shown->cell_count() <= kMostCellsInDoubt &&
        plain_.place_steps(*shown, tour)) {
      Path path;
      for (const Cell cell : tour.cells) path.push_back(shown->square(cell));
      if (!is_legal(path)) {
        plain_ = {};
        return false;
      }
    }
    if (!shown || !plain_.read(*queue_, *shown, tour)) return false;
    set_board(given_ ? *given_ : shown->wrapped(options_.wrap.value_or(Wrap())));
    return true;
  }

  // Delimiters settle the columns. Without them, rows of equal length need not line up, unless blanks may be
  // cells.
  void lay_out_rows() {
    const auto has_marks = [](const Row& row) { return row.count(Token::kMark) > 0; };
    const bool blanks_are_cells = options_.expects_holes() && std::ranges::none_of(rows_, has_marks);
    std::optional<Table> table = lay_out(rows_, Layout::kFields);
    if (!table) {
      table = lay_out(rows_, Layout::kInOrder);
      auto lined_up = rows_.size() > 1 || !table ? lay_out(rows_, Layout::kLinedUp) : std::nullopt;
      if (lined_up && (!table || blanks_are_cells || lined_up->has_empty_column()))
        table = std::move(lined_up);
    }
    is_guessed_ = !table;
    table_ = table ? std::move(*table) : lay_out(rows_, Layout::kFromLeft).value();
    if (!given_ || table_.rows != given_->rows() || table_.cols != given_->cols())
      table_ = table_.without_empty_margins();
    const bool has_commas = std::ranges::any_of(rows_[0].tokens, [](const Token& token) {
      return token.is(Token::kDelimiter) && token.text != "\t";
    });
    if (!options_.expects_holes() && !has_commas && (!given_ || table_.cols != given_->cols()) &&
        (table_.cols > 3 || !table_.has_empty_cell()))
      table_ = every_second_column(table_).value_or(table_);
    if (queue_->last_empty_fields() > table_.lines.front() ||
        (options_.expects_holes() && (!given_ || table_.rows < given_->rows())))
      table_ = with_rows_in_gaps(table_);
    if (given_ && options_.form && table_.rows == 1 && table_.cells.size() == given_->cell_count())
      table_ = rearranged(table_, given_->rows(), given_->cols(),
                          [&](int row, int col) { return std::pair(0, row * given_->cols() + col); });
  }

  // Whether the steps are legal in another layout, or with blank rows or columns that the text does not show.
  bool has_legal_layout() const {
    std::vector<Table> tables{table_};
    for (const Layout layout : {Layout::kFields, Layout::kInOrder, Layout::kLinedUp, Layout::kFromLeft,
                                Layout::kOneBlank, Layout::kTwoBlanks}) {
      if (auto table = lay_out(rows_, layout)) tables.push_back(std::move(*table));
    }
    for (const Table& table : tables) {
      for (const Table& rival :
           {table, with_rows_in_gaps(table), every_second_column(table).value_or(table)}) {
        for (const Leap pitch : {Leap{1, 1}, Leap{2, 1}, Leap{1, 2}}) {
          const Path path = path_in(rival, pitch);
          if (is_legal(path) && (!given_ || path.size() == given_->usable_count() || options_.holes_shown))
            return true;
        }
      }
    }
    return false;
  }

  // Gives the grid the size of the board that it must have, if there is one.
  std::optional<InvalidFile> fit_frame() {
    const LineNumber line = rows_.front().line();
    const StepCensus census(rows_);
    origin_ = origin_ == 0 && numbered_squares(table_, 0).contains(0) ? 0 : 1;
    const bool steps_along_a_row =
        joins({0, 0}, {1, 0}) || options_.wrap || std::ranges::any_of(rows_[0].tokens, is_hole_mark);
    if (table_.rows == 1 && table_.cols > 1 &&
        !(board_ ? board_->rows() == 1 : steps_along_a_row && census.misfits <= 1)) {
      if (tours_ > 0 && !options_.form && std::ssize(census.numbers) <= board_->cols())
        return InvalidFile(line, "the grid stops after its first row");
      throw two_readings(fmt::format("line {} is a single row of numbers, which", line),
                         {"a list of square numbers", "give --board"},
                         {"a grid on one line", "give --board and --form grid"});
    }
    if (given_) {
      add_unseen_edges();
    } else if (tours_ == 0 || table_.cols != board_->cols() || table_.rows >= board_->rows() ||
               census.misfits == 0) {
      return std::nullopt;
    }
    if (table_.rows == board_->rows() && table_.cols == board_->cols()) return std::nullopt;
    if (given_ && options_.expects_holes()) {
      throw InputError(
          "line {}: the grid shows {} and {}, which do not fit the board ({}); mark every hole with #", line,
          counted(table_.rows, "row"), counted(table_.cols, "column"), given_->describe());
    }
    const bool rows_differ = table_.rows != board_->rows();
    return InvalidFile(line, "the grid has {}, but {} has {}",
                       counted(rows_differ ? table_.rows : table_.cols, rows_differ ? "row" : "column"),
                       given_ ? "the board" : "the first grid",
                       rows_differ ? board_->rows() : board_->cols());
  }

  // Rows and columns of blank holes at the board's edges leave no trace in the text.
  void add_unseen_edges() {
    const Square low = given_->box_low();
    const Square high = given_->box_high();
    const auto fits = [](int length, int whole, int used) { return length == whole || length == used; };
    if (!fits(table_.rows, given_->rows(), high.row - low.row + 1) ||
        !fits(table_.cols, given_->cols(), high.col - low.col + 1))
      return;
    const int above = table_.rows == given_->rows() ? 0 : given_->rows() - 1 - high.row;
    const int left = table_.cols == given_->cols() ? 0 : low.col;
    table_ = rearranged(table_, given_->rows(), given_->cols(),
                        [&](int row, int col) { return std::pair(row - above, col - left); });
  }

  // Steps count from 0 if there is one 0, and it can be the start. Otherwise a 0 is no step.
  bool counts_from_zero(const Board& stated) const {
    const auto squares = numbered_squares(table_, 0);
    if (squares.count(0) != 1 || squares.contains(static_cast<int>(squares.size()))) return false;
    // On a hole it is that hole's sign, unless the other holes have another.
    if (!stated.is_usable(squares.begin()->second)) return stated.holes().size() > 1;
    const auto is_other_sign = [&](const Token* cell) {
      return !has_number(cell, 0) && (options_.holes_shown || cell == nullptr || !is_hole_mark(*cell));
    };
    if (std::ranges::any_of(table_.cells, is_other_sign) || !squares.contains(1)) return true;
    return (tours_ == 0 || origin_ == 0 || stated.rows() != board_->rows()) &&
           options_.question_on(stated).joins(squares.begin()->second, squares.find(1)->second);
  }

  void read_cells(WrittenTour& tour) {
    const auto stepless =
        std::ranges::count_if(table_.cells, [](const Token* cell) { return !has_number(cell, 1); });
    const auto is_outside = [&](Square hole) { return hole.col >= table_.cols || hole.row >= table_.rows; };
    if (!given_ &&
        (std::ranges::any_of(options_.holes, is_outside) ||
         std::ssize(options_.holes) + 1 >= stepless + std::max(2, std::min(table_.rows, table_.cols))))
      throw InputError(
          "line {}: the grid does not show all of the holes; give --board, or mark every hole with #",
          tour.line);
    const Board stated =
        given_ ? *given_
               : Board(table_.rows, table_.cols, options_.holes).wrapped(options_.wrap.value_or(Wrap()));
    origin_ = counts_from_zero(stated) ? 0 : 1;
    tour.first_number = origin_;
    find_holes(stated, tour);
    order_steps(tour);
  }

  // Sets the board. What has no step and is no hole is an unvisited square.
  void find_holes(const Board& stated, WrittenTour& tour) {
    const bool states_all_holes = given_ && !stated.holes().empty();
    std::vector<Square> holes;
    std::vector<Square> unexplained;
    for (std::size_t i = 0; i < table_.cells.size(); ++i) {
      const Token* const cell = table_.cells[i];
      const Square square = square_at(table_, i);
      const bool marked = cell != nullptr && is_hole_mark(*cell);
      if (has_number(cell, origin_) && !stated.is_usable(square) && !tour.fault)
        tour.fault = InvalidFile(line_of(square), "{} stands on {}, which is a hole", cell->value(),
                                 square_name(square));
      if (has_number(cell, origin_) || !stated.is_usable(square)) continue;
      if (options_.holes_shown || (marked && !states_all_holes)) {
        holes.push_back(square);
      } else if (marked && !tour.fault) {
        tour.fault = InvalidFile(line_of(square), "{} is marked as a hole, but is a square of the board",
                                 square_name(square));
      } else if (!has_number(cell, -1)) {
        unexplained.push_back(square);
      }
    }
    set_board(holes.empty() ? stated : stated.with_holes(holes));
    if (unexplained.empty() || tour.fault) return;
    if (const StepCensus census(rows_);
        unexplained.size() == 1 && census.misfits == 1 && census.repeats == 0) {
      const Token* const mark = table_.at(table_.rows - 1 - unexplained[0].row, unexplained[0].col);
      if (mark != nullptr && !given_)
        throw InputError("line {} has {} among its numbers, and {} is missing; write the step there",
                         mark->line, in_quotes(mark->text), census.first_missing);
      tour.fault = InvalidFile(line_of(unexplained[0]), "the row has {} for {} squares, and {} is missing",
                               counted(table_.cols - 1, "number"), table_.cols, census.first_missing);
    }
    if (tour.fault || given_ || !options_.holes.empty()) return;
    throw InputError(
        "line {}: the grid has no step number on {}{}; if such cells are holes, give --holes shown, and "
        "if the solver stuck, give --board {}x{}",
        line_of(unexplained.front()), square_name(unexplained.front()),
        unexplained.size() > 1 ? " and " + counted(unexplained.size() - 1, "more cell") : "", table_.rows,
        table_.cols);
  }

  void order_steps(WrittenTour& tour) const {
    std::optional<int> missing;
    std::optional<std::pair<int, Square>> misfit;
    auto squares = numbered_squares(table_, origin_);
    for (int step = origin_; step < origin_ + std::ssize(squares) && !missing; ++step) {
      if (!squares.contains(step)) missing = step;
    }
    for (const auto& [number, square] : squares) {
      const bool repeats = !tour.numbers.empty() && tour.numbers.back() == static_cast<std::uint32_t>(number);
      if (!misfit && (repeats || number >= origin_ + std::ssize(squares))) misfit = {number, square};
      if (!board_->is_usable(square)) continue;
      tour.cells.push_back(board_->cell(square));
      tour.numbers.push_back(static_cast<std::uint32_t>(number));
    }
    if (!misfit && tour.cells.size() < squares.size()) tour.cells.clear();
    if (!misfit) return tour.numbers.clear();
    if (tour.fault) return;
    const auto [number, square] = *misfit;
    tour.fault =
        squares.count(number) > 1
            ? InvalidFile(line_of(square), "{} appears twice and {} is missing", number, missing.value())
            : InvalidFile(line_of(square), "{} is out of place among {} squares, and {} is missing", number,
                          squares.size(), missing.value());
  }

  std::unique_ptr<RowQueue> queue_;
  GridFinder finder_;
  PlainGridReader plain_;
  std::optional<Board> given_;
  Rows rows_;  // of the latest grid; none for a plain one
  Table table_;
  bool is_guessed_ = false;   // no layout fits
  bool is_one_line_ = false;  // the latest grid, so that a label stands for a whole one
  int origin_ = 1;
  std::uint64_t tours_ = 0;
};

}  // namespace

std::unique_ptr<TourSource> grid_source(std::unique_ptr<RowQueue> rows, const ReadOptions& options) {
  return std::make_unique<GridSource>(std::move(rows), options);
}

}  // namespace ktour::table
