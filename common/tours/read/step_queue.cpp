#include "common/tours/read/step_queue.hpp"

namespace ktour {

StepQueue::StepQueue(std::unique_ptr<RowScanner> rows, PathForm form) : rows_(std::move(rows)), form_(form) {
  rows_->expect_paths();
  notice_moves();
}

[[gnu::always_inline]] inline void StepQueue::add_step(const WrittenStep& step) {
  if (lists_moves_ && !steps_.empty() && steps_.back().at == step.at) {
    steps_.back().doubled = true;
  } else {
    // Field by field: a copy of the whole would wait for bytes that were just stored.
    WrittenStep& added = steps_.emplace_back();
    added.at.col = step.at.col;
    added.at.row = step.at.row;
    added.line = step.line;
    added.gap = step.gap;
  }
}

const WrittenStep* StepQueue::read_up_to(std::size_t ahead) {
  while (steps_.size() <= ahead) {
    const TextRow* row = rows_->peek();
    if (row != nullptr && row->may_be_caption() && rows_->skip_captions(form_ == PathForm::kPairs ? 1 : 2))
      row = rows_->peek();
    if (row == nullptr) return nullptr;
    add_steps(*row);
    rows_->drop();
  }
  return &steps_[ahead];
}

void StepQueue::add_steps(const TextRow& row) {
  Gap gap = row.gap;
  if (form_ == PathForm::kNames) {
    if (row.squares.empty()) throw mixed_forms(row, "square names");
    // A table may give a move twice: "c1 | a2 | c1 -> a2".
    const auto& all = row.squares;
    const bool twice = all.size() == 4 && all[0] == all[2] && all[1] == all[3];
    for (const Square square : std::span(all).first(twice ? 2 : all.size()))
      add_step({square, row.line, std::exchange(gap, Gap::kNone)});
    return;
  }
  const std::size_t width = form_ == PathForm::kPairs ? 2 : 3;
  if (row.numbers.size() != width || std::ranges::count(row.numbers, TextRow::kHole) > 0) {
    throw mixed_forms(row, "number pairs");
  }
  if (std::ranges::count(row.numbers, TextRow::kUnvisited) > 0) return;  // a solver that stuck leaves them
  if (width == 3 && row.numbers[0] > 1 && row.numbers[0] != last_index_ + 1) {
    throw InvalidFile(row.line, "step {} follows step {}", row.numbers[0], last_index_);
  }
  last_index_ = row.numbers[0];
  add_step(
      {{static_cast<int>(row.numbers[width - 1]), static_cast<int>(row.numbers[width - 2])}, row.line, gap});
}

void StepQueue::notice_moves() {
  constexpr std::size_t kSample = 8;
  std::size_t doubled = 0;
  for (std::size_t i = 1; i < kSample && peek(i) != nullptr; ++i)
    doubled += steps_[i].at == steps_[i - 1].at ? 1 : 0;
  lists_moves_ = doubled >= 2 && doubled <= kSample / 2;
  if (!lists_moves_) return;
  for (const WrittenStep& step : std::exchange(steps_, {})) add_step(step);
}

bool StepQueue::line_goes_on_for(std::size_t steps) {
  for (std::size_t ahead = 1; ahead < steps; ++ahead) {
    if (peek(ahead) == nullptr || peek(ahead)->gap != Gap::kNone) return false;
  }
  return true;
}

}  // namespace ktour
