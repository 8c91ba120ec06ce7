// Tours as boards of step numbers, from 0 or 1, top row first. A grid is read in four stages: its rows are
// gathered, its cells are found by their columns, the cells without a step are taken as holes or as unvisited
// squares, and the steps are put in order.
#include <cassert>

#include "common/system/text.hpp"
#include "common/tours/read/grid_doubts.hpp"
#include "common/tours/read/grid_rows.hpp"
#include "common/tours/read/plain_grid.hpp"
#include "common/tours/read/sources.hpp"

namespace ktour {
namespace {

constexpr std::uint32_t kHole = TextRow::kHole;
constexpr std::uint32_t kBlank = GridCells::kBlank;

class GridSource : public TourSource {
 public:
  GridSource(std::unique_ptr<RowScanner> scanner, const ReadOptions& options)
      : TourSource(options), scanner_(std::move(scanner)) {
    scanner_->expect_grids();
    if (options.board) set_board(given_.emplace(options.board_reaching({})));
  }

  std::string form() const override { return "numbered grids"; }

  std::string step_spelling(const WrittenTour& tour, std::size_t step) const override {
    return fmt::format("{} on {}", tour.number_of(step), board_->name(tour.cells[step]));
  }
  LineNumber line_of(const WrittenTour& tour, std::size_t step) const override {
    const Square square = board_->square(tour.cells[step]);
    return rows_.empty() ? tour.line + plain_grids_.lines_per_row() * (board_->rows() - 1 - square.row)
                         : line_of(square);
  }

  void refuse_if_misread(const WrittenTour& /*tour*/) const override {
    if (!rows_.empty()) refuse_a_doubtful_grid(grid_, rows_, options_, options_.question_on(*board_));
  }

  bool read(WrittenTour& tour) override {
    tour.numbers.clear();
    if (tours_ > 0 && (counts_from_one_ || tour.first_number == 0) &&
        plain_grids_.read(*scanner_, *board_, tour)) {
      rows_.clear();
      return true;
    }
    if (!gather_rows()) return false;
    tour.line = rows_.front().line;
    tour.cells.clear();
    grid_ = cells_by_columns(rows_, {given_ ? given_->cols() : plain_cols(), options_.expects_holes()});
    // One number, where others were passed over, is hardly the tour of a single square.
    if (grid_.values.size() == 1 && !given_ && scanner_->has_warned()) throw unplaced_cells(tour.line);
    refuse_a_grid_with_unseen_cells(grid_, rows_, options_);
    tour.fault = fit_frame();
    if (!tour.fault) read_cells(tour);
    ++tours_;
    return true;
  }

 private:
  int plain_cols() const {
    return tours_ > 0 && board_->holes().empty() && !options_.holes_shown ? board_->cols() : 0;
  }
  LineNumber line_of(Square square) const {
    return rows_[std::clamp(grid_.rows - 1 - square.row - rows_above_, 0, static_cast<int>(rows_.size()) - 1)]
        .line;
  }

  // Passes over empty boards, and over tables that are nothing like a tour.
  bool gather_rows() {
    while (rows_ = next_grid(*scanner_, options_.expects_holes()), !rows_.empty()) {
      if (!(given_ && std::ssize(rows_) == given_->rows())) drop_empty_board_above(rows_);
      const GridLikeness likeness = grid_likeness(rows_, tours_ > 0 ? &*board_ : nullptr);
      if (likeness == GridLikeness::kSteps) return true;
      scanner_->warn(rows_.front().line, likeness == GridLikeness::kEmptyBoard
                                             ? "begins an empty board, which is passed over"
                                             : "has numbers that are no steps of a tour, and is passed over");
    }
    if (tours_ == 0) throw InputError("it has no tour: none of its numbers are a grid of steps 1, 2, 3, ...");
    return false;
  }

  // Gives the grid the size of the board that it must have, if there is one.
  std::optional<InvalidFile> fit_frame() {
    const LineNumber line = rows_.front().line;
    rows_above_ = 0;
    const bool single_row = grid_.rows == 1 && grid_.cols > 1 && !scanner_->steps_sideways() &&
                            !(board_ && board_->rows() == 1) && std::ranges::count(grid_.values, kHole) == 0;
    if (single_row && tours_ > 0) return InvalidFile(line, "the grid stops after its first row");
    if (single_row) throw single_row_of_numbers(line);
    if (given_) {
      add_unseen_edges();
    } else if (tours_ == 0 || grid_.cols != board_->cols() || grid_.rows >= board_->rows() ||
               has_no_gaps(grid_.values)) {
      return std::nullopt;
    }
    if (grid_.rows == board_->rows() && grid_.cols == board_->cols()) return std::nullopt;
    if (given_ && options_.expects_holes()) {
      throw InputError(
          "line {}: the grid shows {} and {}, which do not fit the board ({}); mark every hole with #", line,
          counted(grid_.rows, "row"), counted(grid_.cols, "column"), given_->describe());
    }
    const bool rows_differ = grid_.rows != board_->rows();
    return InvalidFile(line, "the grid has {}, but {} has {}",
                       counted(rows_differ ? grid_.rows : grid_.cols, rows_differ ? "row" : "column"),
                       given_ ? "the board" : "the first grid",
                       rows_differ ? board_->rows() : board_->cols());
  }

  // Rows and columns of blank holes at the board's edges leave no trace in the text.
  void add_unseen_edges() {
    const Square low = given_->box_low();
    const Square high = given_->box_high();
    const auto fits = [](int length, int whole, int used) { return length == whole || length == used; };
    if (given_->holes().empty() || !fits(grid_.rows, given_->rows(), high.row - low.row + 1) ||
        !fits(grid_.cols, given_->cols(), high.col - low.col + 1)) {
      return;
    }
    const Leap shift{grid_.cols == given_->cols() ? 0 : low.col, grid_.rows == given_->rows() ? 0 : low.row};
    rows_above_ = given_->rows() - grid_.rows - shift.rows;
    GridCells whole{given_->rows(), given_->cols(), std::vector(given_->cell_count(), kBlank), grid_.guessed,
                    grid_.only_short};
    for (std::size_t i = 0; i < grid_.values.size(); ++i) whole.at(grid_.square(i) + shift) = grid_.values[i];
    grid_ = std::move(whole);
  }

  void read_cells(WrittenTour& tour) {
    const Board stated =
        given_ ? *given_
               : Board(grid_.rows, grid_.cols, options_.holes).wrapped(options_.wrap.value_or(Wrap()));
    if (board_ && (stated.rows() != board_->rows() || stated.cols() != board_->cols()))
      counts_from_one_ = false;
    bool states_all_holes = given_ && !stated.holes().empty();
    for (const Cell hole : stated.holes()) {
      const Square square = stated.square(hole);
      const std::uint32_t value = std::exchange(grid_.at(square), kHole);
      if (value == 0) states_all_holes = true;  // or else a tour from 0 could start there
      if (value == 0 || value >= kBlank || tour.fault) continue;
      if (grid_.only_short) throw unplaced_cells(line_of(square));
      tour.fault =
          InvalidFile(line_of(square), "{} stands on {}, which is a hole", value, square_name(square));
    }
    tour.first_number = counts_from_zero(stated) ? 0 : 1;
    counts_from_one_ = tour.first_number == 1;
    find_holes(stated, states_all_holes, tour);
    order_steps(tour);
  }

  // Otherwise a 0 is no step.
  bool counts_from_zero(const Board& stated) const {
    const auto& values = grid_.values;
    if (counts_from_one_ || std::ranges::count(values, 0) != 1) return false;
    const auto numbers = std::ranges::count_if(values, [](std::uint32_t value) { return value < kBlank; });
    if (std::ranges::count(values, numbers) > 0) return false;
    const auto holes = options_.holes_shown ? 0 : std::ranges::count(values, kHole);
    if (numbers + holes < std::ssize(values)) return true;  // the file has another sign for no step
    const auto square_of = [&](std::uint32_t value) {
      return grid_.square(std::ranges::find(values, value) - values.begin());
    };
    return std::ranges::count(values, 1) == 0 ||
           options_.question_on(stated).joins(square_of(0), square_of(1));
  }

  // Sets the board. What has no step and is no hole is an unvisited square, and becomes kBlank.
  void find_holes(const Board& stated, bool states_all_holes, WrittenTour& tour) {
    std::vector<Square> holes;
    std::vector<Square> unexplained;
    for (std::size_t i = 0; i < grid_.values.size(); ++i) {
      std::uint32_t& value = grid_.values[i];
      if (value >= tour.first_number && value < kBlank) continue;
      const Square square = grid_.square(i);
      if (!stated.is_usable(square)) continue;
      if (options_.holes_shown || (value == kHole && !states_all_holes)) {
        holes.push_back(square);
      } else if (value == kHole && !tour.fault) {
        tour.fault = InvalidFile(line_of(square), "{} is marked as a hole, but is a square of the board",
                                 square_name(square));
      } else if (value == kBlank) {
        unexplained.push_back(square);
      }
      value = kBlank;
    }
    set_board(holes.empty() ? stated : stated.with_holes(holes));
    if (unexplained.empty() || tour.fault) return;
    tour.fault = row_that_lost_a_number(grid_, rows_);
    if (tour.fault || given_ || !options_.holes.empty()) return;
    throw InputError(
        "line {}: the grid has no step number on {}{}; if such cells are holes, give --holes shown, and "
        "if the solver stuck, give --board {}x{}",
        line_of(unexplained.front()), square_name(unexplained.front()),
        unexplained.size() > 1 ? " and " + counted(unexplained.size() - 1, "more cell") : "", grid_.rows,
        grid_.cols);
  }

  void order_steps(WrittenTour& tour) const {
    constexpr Cell kNoCell = std::numeric_limits<Cell>::max();
    const auto steps = static_cast<std::size_t>(
        std::ranges::count_if(grid_.values, [](std::uint32_t value) { return value < kBlank; }));
    tour.cells.assign(steps, kNoCell);
    std::optional<std::size_t> misfit;
    std::size_t i = 0;
    for (int row = grid_.rows - 1; row >= 0; --row) {
      for (int col = 0; col < grid_.cols; ++col, ++i) {
        if (grid_.values[i] >= kBlank) continue;
        const std::size_t step = grid_.values[i] - tour.first_number;
        if (step < steps && tour.cells[step] == kNoCell) {
          tour.cells[step] = board_->cell({col, row});
        } else if (!misfit) {
          misfit = i;
        }
      }
    }
    if (steps == 0 && !tour.fault) tour.fault = InvalidFile(tour.line, "the grid has no step");
    if (!misfit) return;
    const auto missing = std::ranges::find(tour.cells, kNoCell) - tour.cells.begin() + tour.first_number;
    const std::uint32_t number = grid_.values[*misfit];
    const LineNumber line = line_of(grid_.square(*misfit));
    if (!tour.fault) {
      tour.fault = number - tour.first_number < steps
                       ? InvalidFile(line, "{} appears twice and {} is missing", number, missing)
                       : InvalidFile(line, "{} is out of place among {} squares, and {} is missing", number,
                                     steps, missing);
    }
    tour.cells.clear();
    for (const auto& [value, square] : numbered_squares(grid_)) {
      tour.cells.push_back(board_->cell(square));
      tour.numbers.push_back(value);
    }
  }

  std::unique_ptr<RowScanner> scanner_;
  std::optional<Board> given_;
  std::vector<TextRow> rows_;  // none for a plain grid
  PlainGridReader plain_grids_;
  GridCells grid_;
  int rows_above_ = 0;  // of the board, above the first in the text
  bool counts_from_one_ = false;
  std::uint64_t tours_ = 0;
};

}  // namespace

std::unique_ptr<TourSource> grid_source(std::unique_ptr<RowScanner> rows, const ReadOptions& options) {
  return std::make_unique<GridSource>(std::move(rows), options);
}

}  // namespace ktour
