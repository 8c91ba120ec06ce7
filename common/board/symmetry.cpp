#include "common/board/symmetry.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace ktour {

Motion::Motion(const Board& board, bool transposes, bool flips_cols, bool flips_rows)
    : rows_(board.rows()),
      low_(board.box_low()),
      high_(board.box_high()),
      transposes_(transposes),
      flips_cols_(flips_cols),
      flips_rows_(flips_rows) {
  assert(board.is_flat() || !(transposes || flips_cols || flips_rows));
  constexpr Cell kLargestTable = 1 << 12;
  if (board.cell_count() > kLargestTable) return;
  table_.resize(board.cell_count());
  std::iota(table_.begin(), table_.end(), 0);
  if (is_identity()) return;
  for (int col = low_.col; col <= high_.col; ++col) {
    for (int row = low_.row; row <= high_.row; ++row) table_[col * rows_ + row] = image_of(col, row);
  }
}

Cell Motion::compute(Cell cell) const {
  return is_identity() ? cell : image_of(static_cast<int>(cell) / rows_, static_cast<int>(cell) % rows_);
}

inline Cell Motion::image_of(int col, int row) const {
  col -= low_.col;
  row -= low_.row;
  if (transposes_) std::swap(col, row);
  return static_cast<Cell>((flips_cols_ ? high_.col - col : low_.col + col) * rows_ +
                           (flips_rows_ ? high_.row - row : low_.row + row));
}

std::vector<Motion> board_motions(const Board& board) {
  if (!board.is_flat()) return {Motion(board, false, false, false)};
  const Square low = board.box_low();
  const Square high = board.box_high();
  const bool square_box = high.col - low.col == high.row - low.row;
  // Only the bounding box is looked at, since a small board may lie in a large mask.
  const auto on_every_square = [&](const auto& holds) {
    for (int col = low.col; col <= high.col; ++col) {
      for (Cell cell = board.cell({col, low.row}); cell <= board.cell({col, high.row}); ++cell) {
        if (!board.is_hole(cell) && !holds(cell)) return false;
      }
    }
    return true;
  };
  const auto act_alike = [&](const Motion& a, const Motion& b) {
    return on_every_square([&](Cell cell) { return a(cell) == b(cell); });
  };
  const auto keeps_holes = [&](const Motion& motion) {
    return board.holes().empty() || on_every_square([&](Cell cell) { return !board.is_hole(motion(cell)); });
  };

  std::vector<Motion> motions;
  for (int kind = 0; kind < (square_box ? 8 : 4); ++kind) {
    Motion motion(board, (kind & 4) != 0, (kind & 2) != 0, (kind & 1) != 0);
    const auto same = [&](const Motion& earlier) { return act_alike(earlier, motion); };
    if (keeps_holes(motion) && std::ranges::none_of(motions, same)) motions.push_back(std::move(motion));
  }
  return motions;
}

bool keeps_question(const Question& question, const std::function<Cell(Cell)>& map, bool reverses) {
  const auto moved = [&](std::optional<Cell> cell) { return cell ? std::optional(map(*cell)) : cell; };
  const std::vector<Clue> steps = fixed_steps(question);
  if (question.closed) {
    if (!steps.empty() && map(question.anchor()) != question.anchor()) return false;
  } else if (moved(question.start) != (reverses ? question.end : question.start) ||
             moved(question.end) != (reverses ? question.start : question.end)) {
    return false;
  }
  const auto keeps_moves = [&](const std::vector<MovePair>& moves) {
    return std::ranges::all_of(moves, [&](MovePair move) {
      return std::ranges::binary_search(moves, MovePair(map(move.low), map(move.high)));
    });
  };
  return keeps_moves(question.constraints.required) && keeps_moves(question.constraints.forbidden) &&
         std::ranges::all_of(steps, [&](Clue clue) {
           return std::ranges::binary_search(
               steps, Clue{reverses ? question.reversed_step(clue.step) : clue.step, map(clue.cell)});
         });
}

std::vector<Symmetry> question_symmetries(const Question& question) {
  std::vector<Symmetry> symmetries;
  for (const Motion& motion : board_motions(question.board)) {
    for (const bool reverses : {false, true}) {
      if (keeps_question(question, std::cref(motion), reverses)) symmetries.push_back({motion, reverses});
    }
  }
  assert(!symmetries.empty() && !symmetries.front().reverses);
  return symmetries;
}

// A tour seen through a symmetry. Nothing is copied, since most comparisons end at the first squares.
struct TourClasses::Image {
  TourView tour;
  const Motion* motion;
  bool reverses;
  std::size_t first;

  Cell operator[](std::size_t step) const {
    const std::size_t place = reverses ? first + tour.size() - step : first + step;
    return (*motion)(tour[place >= tour.size() ? place - tour.size() : place]);
  }

  int compare(const Image& other) const {
    for (std::size_t step = 0; step < tour.size(); ++step) {
      const Cell mine = (*this)[step];
      const Cell theirs = other[step];
      if (mine != theirs) return mine < theirs ? -1 : 1;
    }
    return 0;
  }

  void copy_to(Tour& cells) const {
    const Image own = *this;  // or each store might change it, and it would be read again
    cells.resize(tour.size());
    for (std::size_t step = 0; step < cells.size(); ++step) cells[step] = own[step];
  }
};

TourClasses::TourClasses(const Question& question)
    : closed_(question.closed),
      anchor_(question.anchor()),
      motions_(board_motions(question.board)),
      identity_{{motions_.front(), false}},
      reversal_(identity_),
      all_(question_symmetries(question)) {
  if (question.reversible()) reversal_.push_back({motions_.front(), true});
}

const std::vector<Symmetry>& TourClasses::group(Listing listing) const {
  if (listing == Listing::kDistinct) return all_;
  return listing == Listing::kUndirected ? reversal_ : identity_;
}

TourClasses::Image TourClasses::image(TourView tour, const Motion& motion, bool reverses, Cell anchor) const {
  std::size_t first = reverses ? tour.size() - 1 : 0;
  if (closed_) {
    first = 0;
    while (first + 1 < tour.size() && motion(tour[first]) != anchor) ++first;
  }
  return {tour, &motion, reverses, first};
}

[[gnu::flatten]] bool TourClasses::is_listed(TourView tour, Listing listing) const {
  const Image own = image(tour, motions_.front(), false, anchor_);
  const auto& symmetries = group(listing);
  return std::none_of(symmetries.begin() + 1, symmetries.end(), [&](const Symmetry& symmetry) {
    return image(tour, symmetry.motion, symmetry.reverses, anchor_).compare(own) < 0;
  });
}

[[gnu::flatten]] TourView TourClasses::least_member(TourView tour, Listing listing) {
  const auto& symmetries = group(listing);
  const auto seen_through = [&](const Symmetry& symmetry) {
    return image(tour, symmetry.motion, symmetry.reverses, anchor_);
  };
  Image least = seen_through(symmetries.front());
  for (const Symmetry& symmetry : std::span(symmetries).subspan(1)) {
    const Image other = seen_through(symmetry);
    if (other.compare(least) < 0) least = other;
  }
  if (least.motion == &symmetries.front().motion && least.first == 0) return tour;
  least.copy_to(least_);
  return least_;
}

std::vector<Tour> TourClasses::members(TourView tour, Listing listing) const {
  std::vector<Tour> tours;
  for (const Symmetry& symmetry : group(listing)) {
    image(tour, symmetry.motion, symmetry.reverses, anchor_).copy_to(tours.emplace_back());
  }
  std::ranges::sort(tours);
  tours.erase(std::unique(tours.begin(), tours.end()), tours.end());
  return tours;
}

[[gnu::flatten]] int TourClasses::drawn_symmetries(TourView tour) const {
  const Image own{tour, &motions_.front(), false, 0};
  const auto keeps_drawing = [&](const Motion& motion) {
    // Only the identity maps an open tour onto itself without reversing it.
    return image(tour, motion, true, tour.front()).compare(own) == 0 ||
           (closed_ && image(tour, motion, false, tour.front()).compare(own) == 0);
  };
  return 1 + static_cast<int>(std::count_if(motions_.begin() + 1, motions_.end(), keeps_drawing));
}

}  // namespace ktour
