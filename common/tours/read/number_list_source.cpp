// Tours as lists of square numbers, one a line. A square's number is row * cols + col, with rows from the
// top, from 0 or 1.
#include "common/tours/read/row_scanner.hpp"
#include "common/tours/read/sources.hpp"

namespace ktour {
namespace {

class NumberListSource : public TourSource {
 public:
  NumberListSource(std::unique_ptr<RowScanner> rows, const ReadOptions& options)
      : TourSource(options), rows_(std::move(rows)) {
    set_board(options.board_reaching({}));
    rows_->expect_number_lists();
  }

  std::string form() const override { return fmt::format("square numbers from {}", origin_); }

  std::string spelling(Cell cell) const override {
    const Square square = board_->square(cell);
    return fmt::format("{} ({})", (board_->rows() - 1 - square.row) * board_->cols() + square.col + origin_,
                       square_name(square));
  }

  bool read(WrittenTour& tour) override {
    while (rows_->skip_captions()) continue;
    if (rows_->peek() == nullptr) return false;
    row_ = rows_->take();
    if (row_.numbers.empty()) throw mixed_forms(row_, "lists of square numbers");
    std::erase(row_.numbers, TextRow::kUnvisited);  // a solver that stuck leaves them in its array
    if (tours_++ == 0) find_origin();
    if (begins_with_its_number()) row_.numbers.erase(row_.numbers.begin());
    tour.line = row_.line;
    tour.cells.clear();
    for (const std::uint32_t number : row_.numbers) {
      const Square square = square_of(number, origin_);
      if (!board_->is_usable(square)) {
        tour.fault =
            unusable_square(square, number == TextRow::kHole ? "#" : std::to_string(number), tour.line);
        return true;
      }
      tour.cells.push_back(board_->cell(square));
    }
    drop_repeated_start(tour);
    return true;
  }

  void refuse_if_misread(const WrittenTour& tour) const override {
    if (tours_ > 1 || 2 * legal_moves(origin_) + 1 >= row_.numbers.size())
      return TourSource::refuse_if_misread(tour);
    throw InputError(
        "line {} is hardly a tour as square numbers (row * {} + column), since most of its steps are no "
        "moves; if it is a grid of steps, write each row on its own line",
        row_.line, board_->cols());
  }

 private:
  Square square_of(std::uint32_t number, int origin) const {
    const std::uint32_t place = number - origin;
    if (place >= board_->cell_count()) return {-1, -1};
    return {static_cast<int>(place) % board_->cols(),
            board_->rows() - 1 - static_cast<int>(place) / board_->cols()};
  }

  bool is_move(std::size_t from, int origin) const {
    const Square a = square_of(row_.numbers[from], origin);
    const Square b = square_of(row_.numbers[from + 1], origin);
    return board_->is_usable(a) && board_->is_usable(b) && joins(a, b);
  }

  std::size_t legal_moves(int origin) const {
    std::size_t moves = 0;
    for (std::size_t i = 0; i + 1 < row_.numbers.size(); ++i) moves += is_move(i, origin) ? 1 : 0;
    return moves;
  }

  // Holes or a stuck solver may hide both the 0 and the highest number, but not the moves.
  void find_origin() {
    const std::size_t from_zero = legal_moves(0);
    const std::size_t from_one = legal_moves(1);
    origin_ =
        from_zero > from_one || (from_zero == from_one && std::ranges::count(row_.numbers, 0) > 0) ? 0 : 1;
  }

  // As in "7. 23 16 ...", which is one number too long and does not just repeat its start.
  bool begins_with_its_number() const {
    const auto& numbers = row_.numbers;
    return numbers.size() > board_->usable_count() && (numbers[0] == tours_ || numbers[0] + 1 == tours_) &&
           !(numbers.size() == board_->usable_count() + 1 && numbers[0] == numbers.back() &&
             is_move(0, origin_));
  }

  std::unique_ptr<RowScanner> rows_;
  TextRow row_;
  int origin_ = 1;
  std::uint64_t tours_ = 0;
};

}  // namespace

std::unique_ptr<TourSource> number_list_source(std::unique_ptr<RowScanner> rows, const ReadOptions& options) {
  return std::make_unique<NumberListSource>(std::move(rows), options);
}

}  // namespace ktour
