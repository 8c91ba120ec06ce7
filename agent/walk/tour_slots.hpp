// Shared memory in which agents leave formatted tours, so that the coordinator writes them out with no copy
// on the way. A piece then names its slot instead of carrying the bytes. It is only a short cut: an agent
// that finds no slot free uses the pipe, and a slot that dies with its agent is just not used again.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <optional>
#include <span>

#include "common/system/shared_memory.hpp"

namespace ktour {

class TourSlots {
 public:
  // Waking the coordinator for less than this would cost a tenth of an agent's time.
  static constexpr std::size_t kPieceBytes = 1 << 20;
  static constexpr std::size_t kBytes = kPieceBytes + (8 << 10);
  static constexpr std::uint32_t kOwnSlots = 2;  // of each agent

  // `shared_bytes` is for agents that are ahead of their turn.
  TourSlots(std::size_t shared_bytes, int agents)
      : shared_(static_cast<std::uint32_t>(std::min<std::size_t>(shared_bytes / kBytes, kMostSlots / 2))),
        slots_(std::min<std::uint32_t>(shared_ + kOwnSlots * std::max(agents, 1), kMostSlots)) {}

  // Takes the first that is free, so that few are ever touched. Agents that are ahead leave some for the one
  // whose turn it is.
  std::optional<std::uint32_t> take() {
    const pid_t self = ::getpid();
    const std::span owners = std::span(*owners_).first(slots_);
    const bool has_own = std::count(owners.begin(), owners.end(), self) >= kOwnSlots;
    for (std::uint32_t slot = 0; slot < (has_own ? shared_ : slots_); ++slot) {
      if (pid_t none = 0; owners[slot] == none && owners[slot].compare_exchange_strong(none, self))
        return slot;
    }
    return std::nullopt;
  }

  void release(std::uint32_t slot) {
    assert((*owners_)[slot] != 0);
    (*owners_)[slot] = 0;
  }

  char* bytes(std::uint32_t slot) const { return memory_.data() + slot * kBytes; }

 private:
  static constexpr std::uint32_t kMostSlots = 256;

  std::uint32_t shared_;
  std::uint32_t slots_;
  Shared<std::array<std::atomic<pid_t>, kMostSlots>> owners_;  // 0 if free
  SharedMemory memory_{slots_ * kBytes};
};

}  // namespace ktour
