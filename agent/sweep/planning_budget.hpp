#pragma once

#include <cstdint>
#include <stdexcept>

namespace ktour {

class PlanTooLarge : public std::length_error {
 public:
  PlanTooLarge() : std::length_error("the plan is too large") {}
};

// Effort is counted in table entries made, not in seconds, so that limits act alike on every machine.
// An entry takes about a fifth of a microsecond.
struct PlanningBudget {
  std::uint64_t effort = 0;
  std::uint64_t most_effort = 0;
  std::uint64_t bytes = 0;  // of the sets that are kept
  std::uint64_t most_bytes = 0;

  // For one more entry, with `entries` of them now held.
  void spend(std::uint64_t entries) {
    constexpr std::uint64_t kBytesForAnEntry = 160;  // just after its table has grown
    if (++effort > most_effort || bytes + entries * kBytesForAnEntry > most_bytes) throw PlanTooLarge();
  }
};

}  // namespace ktour
