// How a list writes its squares: by name, or as pairs of numbers in some order and from some origin.
#pragma once

#include "common/tours/read/step_queue.hpp"

namespace ktour {

class PathNotation {
 public:
  explicit PathNotation(PathForm form) : has_pairs_(form != PathForm::kNames) {}

  // Learns the notation from the first tour, which stays in the queue, and returns the board that it shows.
  Board learn(StepQueue& steps, const ReadOptions& options);

  bool has_pairs() const { return has_pairs_; }
  std::string name() const;

  Square square_of(const WrittenStep& step, const Board& board) const {
    if (!has_pairs_) return step.at;
    Square square{step.at.col - origin_, step.at.row - origin_};
    if (column_first_) std::swap(square.col, square.row);
    return {square.col, from_bottom_ ? square.row : board.rows() - 1 - square.row};
  }
  std::string spelling(Square square, const Board& board) const;

  // The squares in the box from the origin to a corner as it is written.
  std::uint64_t squares_up_to(Square corner) const;

 private:
  void choose_pair_order(Axis first, const ReadOptions& options);
  Square corner_of_first_tour(StepQueue& steps, const ReadOptions& options);

  bool has_pairs_;
  int origin_ = 0;
  bool column_first_ = false;
  bool from_bottom_ = false;
};

}  // namespace ktour
