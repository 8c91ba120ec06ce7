// A kernel finds every tour below a root. All take any graph, and give one answer.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "agent/walk/tour_batch.hpp"
#include "agent/walk/walk_tree.hpp"

namespace ktour {

enum class KernelKind {
  kSimd,
  kScalar,
  kPlain,
  kSymmetric,  // no user's choice: it lists only the tours whose drawing some motion keeps
};

std::string_view kernel_name(KernelKind kind);

// A kernel, what it is for, and its share of memory.
struct KernelChoice {
  static constexpr int kMostHalvings = 5;

  KernelKind kind = KernelKind::kSimd;
  bool listing = false;  // it keeps the tours themselves
  int halvings = 0;      // of the vector kernel's tables, for a small budget

  // A listing fills its graph of ways long before its lists of positions.
  int page_halvings() const { return listing ? std::max(halvings, 2) : halvings; }

  // The most memory that it can take.
  std::size_t bytes() const;

  // The positions of the tree that it should be given at once: enough to merge many, and few enough for its
  // memory and for a report every fraction of a second.
  double batch_positions() const;
};

// A position past the start, which no motion fixes.
struct Root {
  Path path;
  Position position;
};

struct Harvest {
  Bins bins{};      // when counting
  TourBatch tours;  // when listing

  void clear() {
    bins = {};
    tours.beginnings.clear();
    tours.cells.clear();
  }
};

class Kernel {
 public:
  virtual ~Kernel() = default;

  // The part of a whole batch that it can take below a root with so many squares left, which is at least one.
  virtual double share_of_batch(std::size_t /*squares_left*/) const { return 1; }

  // Fills an empty harvest. Gives up and returns false if the subtree is far larger than a batch.
  virtual bool search(const Root& root, Harvest& harvest) = 0;
};

// The plan must outlive the kernel.
std::unique_ptr<Kernel> make_kernel(const WalkPlan& plan, const KernelChoice& choice);

}  // namespace ktour
