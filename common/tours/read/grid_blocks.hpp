// Finds the rows that make up the next grid of steps, and takes off its labels and captions. It goes by the
// numbers alone, never by the moves:
//
//   a grid ends      where the gap between rows widens, or its numbers come again
//   it goes on       past a gap or a title, if the rows beyond have none of its numbers and it lacks theirs
//   labels come off  where that leaves fewer numbers repeated or too high
//
// An empty board, a puzzle beside its solution and a table of far larger numbers are passed over, with a
// warning.
#pragma once

#include "common/table/table.hpp"
#include "common/tours/read/row_queue.hpp"
#include "common/tours/read/tour_source.hpp"

namespace ktour::table {

// How far some numbers are from 1, 2, 3, ... Zeros are left out, since they may be no step.
struct StepCensus {
  explicit StepCensus(RowSpan rows);

  std::vector<int> numbers;  // in reading order
  std::size_t misfits = 0;   // repeated, or higher than there are numbers
  std::size_t repeats = 0;
  int highest = 0;
  int first_missing = 0;
};

class GridFinder {
 public:
  GridFinder(RowQueue& rows, const ReadOptions& options);

  // None at the end of the file. They last until release(). `earlier` is the board of the grid before, if
  // any.
  Rows next(const Board* earlier);
  void release() { rows_.drop(std::exchange(used_, 0)); }

 private:
  struct Block {
    std::size_t end = 0;  // in the queue
    Rows whole;
    Rows rows;  // without labels and captions
    Rows captions;
  };

  void pass_over(const Row& row, std::string_view role);
  void expect_labels_to_differ() const;
  std::size_t end_of_chunk(std::size_t first);
  Rows copy(std::size_t first, std::size_t end);
  Block block_at(std::size_t first);
  void trim(Block& block) const;
  std::optional<std::string_view> other_role(const Block& block, const Board* earlier);
  bool is_solved_puzzle(const Block& block);
  bool is_one_row_board(const Board* earlier) const;

  RowQueue& rows_;
  const ReadOptions& options_;
  bool steps_sideways_;  // so a tour may run 1 2 3 along a row
  std::size_t used_ = 0;
  std::vector<int> previous_;                   // the numbers of the latest grid
  std::string label_of_rows_;                   // likewise
  std::pair<LineNumber, std::string> caption_;  // the latest, with its label
};

// Whether it is '#', which is always a hole.
inline bool is_hole_mark(const Token& token) {
  return token.is(Token::kMark) && token.text.find_first_not_of('#') == std::string_view::npos;
}

}  // namespace ktour::table
