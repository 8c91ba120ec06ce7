#include "agent/walk/kernel.hpp"

#include "agent/walk/simd_kernel.hpp"

namespace ktour {
namespace {

// What the two recursive kernels share: the path so far, and what to do with a whole tour.
class RecursiveKernel : public Kernel {
 public:
  RecursiveKernel(const WalkPlan& plan, bool listing) : plan_(plan), listing_(listing) {}

  bool search(std::span<const Root> roots, std::uint64_t budget, Harvest& harvest) final {
    harvest_ = &harvest;
    budget_ = budget;
    for (const Root& root : roots) {
      steps_ = root.path.steps;
      search_below(root);
    }
    return harvest.positions <= budget;
  }

 protected:
  virtual void search_below(const Root& root) = 0;

  bool within_budget() { return ++harvest_->positions <= budget_; }

  void reap(Vertex end) {
    if (listing_) {
      harvest_->tours.push_back(steps_);
    } else {
      ++harvest_->by_end[end];
    }
  }

  const WalkPlan& plan_;
  Steps steps_{};

 private:
  bool listing_;
  Harvest* harvest_ = nullptr;
  std::uint64_t budget_ = 0;
};

// The reference: make a move, search on, unmake it. Nothing is pruned.
class PlainKernel final : public RecursiveKernel {
 public:
  using RecursiveKernel::RecursiveKernel;

 private:
  void search_below(const Root& root) override {
    ends_ = root.position.ends;
    visited_ = {};
    for (const Vertex vertex : root.path.view()) visited_[vertex] = true;
    extend(root.path.back(), root.path.length);
  }

  void extend(Vertex from, std::size_t length) {
    if (!within_budget()) return;
    if (length == plan_.size() && holds(ends_, from)) reap(from);
    for (const Vertex to : plan_.graph.neighbours(from)) {
      if (visited_[to]) continue;
      visited_[to] = true;
      steps_[length] = static_cast<std::uint8_t>(to);
      extend(to, length + 1);
      visited_[to] = false;
    }
  }

  Bitboard ends_ = 0;
  std::array<bool, kMostWalkSquares> visited_{};
};

class ScalarKernel final : public RecursiveKernel {
 public:
  using RecursiveKernel::RecursiveKernel;

 private:
  void search_below(const Root& root) override { extend(root.position); }

  void extend(const Position& at) {
    if (!within_budget()) return;
    for (Bitboard moves = pruned_moves(at); moves != 0; moves = without_lowest(moves)) {
      steps_[at.length] = static_cast<std::uint8_t>(lowest(moves));
      if (several(at.left)) {
        extend(after_move(plan_, at, lowest(moves)));
      } else {
        reap(lowest(moves));
      }
    }
  }
};

}  // namespace

std::string_view kernel_name(KernelKind kind) {
  if (kind == KernelKind::kSimd) return "simd";
  return kind == KernelKind::kScalar ? "scalar" : "plain";
}

KernelKind usable_kernel(KernelKind wanted, const Board& board) {
  const auto box_cells = static_cast<Cell>((board.box_high().col - board.box_low().col + 1) *
                                           (board.box_high().row - board.box_low().row + 1));
  return wanted == KernelKind::kSimd && box_cells > kMostWalkSquares ? KernelKind::kScalar : wanted;
}

std::unique_ptr<Kernel> make_kernel(KernelKind kind, const WalkPlan& plan, bool listing) {
  kind = usable_kernel(kind, plan.question.board);
  if (kind == KernelKind::kSimd) return make_simd_kernel(plan, listing);
  if (kind == KernelKind::kScalar) return std::make_unique<ScalarKernel>(plan, listing);
  return std::make_unique<PlainKernel>(plan, listing);
}

}  // namespace ktour
