// The steps of lists of square names or number pairs, with a look ahead across lines. A list of moves,
// "a1-b3, b3-d4", is one whose squares are doubled; each is given once.
#pragma once

#include <deque>
#include <memory>

#include "common/tours/read/row_scanner.hpp"
#include "common/tours/read/sources.hpp"

namespace ktour {

struct WrittenStep {
  Square at;  // for a pair: its second and first numbers, as written
  LineNumber line;
  Gap gap;
  bool doubled = false;  // in a list of moves, it ends one and begins the next
};

class StepQueue {
 public:
  StepQueue(std::unique_ptr<RowScanner> rows, PathForm form);

  bool lists_moves() const { return lists_moves_; }
  RowScanner& rows() { return *rows_; }

  // Reads lines as needed; null past the end.
  const WrittenStep* peek(std::size_t ahead = 0) {
    return ahead == 0 && !steps_.empty() ? &steps_.front() : read_up_to(ahead);
  }
  bool has_looked_ahead() const { return !steps_.empty(); }

  // Whether so many steps lie ahead with no gap between them.
  bool line_goes_on_for(std::size_t steps);

  // There must be one.
  WrittenStep take() {
    if (lists_moves_) peek(1);  // to learn whether the step is doubled
    const WrittenStep step = steps_.front();
    steps_.pop_front();
    return step;
  }
  void put_back(const WrittenStep& step) { steps_.push_front(step); }

 private:
  const WrittenStep* read_up_to(std::size_t ahead);
  void add_steps(const TextRow& row);
  void add_step(const WrittenStep& step);
  void notice_moves();

  std::unique_ptr<RowScanner> rows_;
  PathForm form_;
  std::deque<WrittenStep> steps_;
  bool lists_moves_ = false;
  std::uint32_t last_index_ = 0;
};

}  // namespace ktour
