// The exact number of tours, by whichever engine is fastest.
#pragma once

#include "coordinator/count/engine_choice.hpp"

namespace ktour {

constexpr Cell kMostCountSquares = 2'000'000;

// 80% of what is available.
std::uint64_t default_memory_budget();

// Throws LimitError for a board with too many squares.
MoveGraph countable_graph(const Question& question, Observer& observer);

class Count {
 public:
  // Plans it. Throws LimitError, with an estimate, past the limits.
  Count(Question question, CountSettings settings, EngineKind engine = EngineKind::kAuto);
  Count(const Count&) = delete;
  Count& operator=(const Count&) = delete;

  Forecast forecast() const { return engine_->forecast(); }
  Result run();

  // Why there is no tour, if that shows at once.
  const std::optional<std::string>& obstacle() const { return obstacle_; }

 private:
  double started_;
  Question question_;
  CountSettings settings_;
  MoveGraph graph_;
  std::optional<std::string> obstacle_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace ktour
