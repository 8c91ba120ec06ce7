// A kernel finds every tour below a batch of roots. There are three, and they give one answer.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "agent/walk/walk_tree.hpp"

namespace ktour {

enum class KernelKind { kSimd, kScalar, kPlain };

std::string_view kernel_name(KernelKind kind);

// A position with at least one square left. The roots of a batch share their start.
struct Root {
  Path path;
  Position position;
};

constexpr std::size_t kMostRoots = 32;

struct Harvest {
  std::uint64_t positions = 0;
  std::array<std::uint64_t, kMostWalkSquares> by_end{};  // when counting
  std::vector<Steps> tours;                              // when listing, in square order

  void clear() {
    positions = 0;
    by_end = {};
    tours.clear();
  }
};

class Kernel {
 public:
  virtual ~Kernel() = default;

  // Roots must have no more than this.
  virtual std::size_t most_squares_left() const { return kMostWalkSquares; }

  // Fills an empty harvest. Gives up and returns false after about `budget` positions.
  virtual bool search(std::span<const Root> roots, std::uint64_t budget, Harvest& harvest) = 0;
};

// The scalar kernel stands in for the vector one where the board's bounding box has over 64 cells.
KernelKind usable_kernel(KernelKind wanted, const Board& board);

// The plan must outlive the kernel.
std::unique_ptr<Kernel> make_kernel(KernelKind kind, const WalkPlan& plan, bool listing);

}  // namespace ktour
