// The rotations and reflections of a board, and the classes of tours that they make.
#pragma once

#include <functional>
#include <vector>

#include "common/board/question.hpp"

namespace ktour {

// One of the eight motions of the usable squares' bounding box.
class Motion {
 public:
  Motion(const Board& board, bool transposes, bool flips_cols, bool flips_rows);
  Cell operator()(Cell usable_cell) const {
    return table_.empty() ? compute(usable_cell) : table_[usable_cell];
  }

 private:
  bool is_identity() const { return !transposes_ && !flips_cols_ && !flips_rows_; }
  Cell compute(Cell cell) const;
  Cell image_of(int col, int row) const;

  int rows_;
  Square low_;
  Square high_;
  bool transposes_;
  bool flips_cols_;
  bool flips_rows_;
  std::vector<Cell> table_;  // only for small boards
};

// The motions that map the board onto itself, the identity first. Motions that move every square alike,
// as on a board of one row, count once. A board that is not flat has only the identity.
std::vector<Motion> board_motions(const Board& board);

struct Symmetry {
  Motion motion;
  bool reverses;
};

// Whether a permutation that keeps the moves also keeps the ends and the constraints, with or without
// reversal.
bool keeps_question(const Question& question, const std::function<Cell(Cell)>& map, bool reverses);

// The motions, with and without reversal, that map the question onto itself, the identity first.
std::vector<Symmetry> question_symmetries(const Question& question);

// Closed tours given to this class may begin on any square; those it returns begin on the question's anchor.
class TourClasses {
 public:
  explicit TourClasses(const Question& question);

  // Whether the listing holds this tour: whether it is the least of its class.
  bool is_listed(TourView tour, Listing listing) const;

  // The tour that stands for the class in that listing. Valid until the next call, and while `tour` is.
  TourView least_member(TourView tour, Listing listing);

  // The members of the tour's class under that listing, ascending, each once.
  std::vector<Tour> members(TourView tour, Listing listing) const;

  // How many of the board's motions leave the drawing of the tour unchanged.
  int drawn_symmetries(TourView tour) const;

 private:
  struct Image;
  const std::vector<Symmetry>& group(Listing listing) const;
  Image image(TourView tour, const Motion& motion, bool reverses, Cell anchor) const;

  bool closed_;
  Cell anchor_;
  std::vector<Motion> motions_;
  std::vector<Symmetry> identity_;
  std::vector<Symmetry> reversal_;
  std::vector<Symmetry> all_;
  Tour least_;
};

}  // namespace ktour
