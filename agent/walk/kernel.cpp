#include "agent/walk/kernel.hpp"

#include "agent/walk/position_lists.hpp"
#include "agent/walk/simd_kernel.hpp"
#include "agent/walk/symmetric_tours.hpp"
#include "agent/walk/way_graph.hpp"

namespace ktour {
namespace {

// What the two kernels that visit every tour share: the path so far, and what to do with a whole one.
class RecursiveKernel : public Kernel {
 public:
  RecursiveKernel(const WalkPlan& plan, bool listing) : plan_(plan), listing_(listing) {}

  bool search(const Root& root, Harvest& harvest) final {
    root_ = &root;
    harvest_ = &harvest;
    budget_ = listing_ ? 1 << 19 : 1 << 25;
    steps_ = root.path.steps;
    search_below(root);
    return budget_ >= 0;
  }

 protected:
  virtual void search_below(const Root& root) = 0;

  bool within_budget() { return --budget_ >= 0; }

  void reap(Vertex end) {
    if (listing_) return harvest_->tours.add_whole(steps_, plan_.size());
    ++harvest_->bins[plan_.by_orbits() ? bin_by_replay() : end];
  }

  const WalkPlan& plan_;
  Steps steps_{};

 private:
  std::size_t bin_by_replay() const {
    Position at = root_->position;
    while (at.left != 0) at = after_move(plan_, at, steps_[at.length]);
    return bin_of(plan_, at);
  }

  bool listing_;
  const Root* root_ = nullptr;
  Harvest* harvest_ = nullptr;
  std::int64_t budget_ = 0;  // positions
};

// The reference: make a move and search on. Nothing is pruned.
class PlainKernel final : public RecursiveKernel {
 public:
  using RecursiveKernel::RecursiveKernel;

 private:
  void search_below(const Root& root) override {
    ends_ = root.position.ends;
    neighbours_ = plan_.move_sets[root.position.move_set].neighbours;
    extend(root.path.back(), root.position.left, root.path.length);
  }

  void extend(Vertex from, Bitboard left, std::size_t length) {
    if (!within_budget()) return;
    if (left == 0 && holds(ends_, from)) reap(from);
    for (const Vertex to : Each(neighbours_[from] & permitted_next(plan_, from, left, length))) {
      steps_[length] = static_cast<std::uint8_t>(to);
      extend(to, left ^ only(to), length + 1);
    }
  }

  Bitboard ends_ = 0;
  Adjacency neighbours_{};
};

class ScalarKernel final : public RecursiveKernel {
 public:
  using RecursiveKernel::RecursiveKernel;

 private:
  void search_below(const Root& root) override {
    neighbours_ = plan_.move_sets[root.position.move_set].neighbours;
    constrained_ = !plan_.question.constraints.empty();
    extend(root.position.left, pruned_moves(root.position), root.position.weak, root.position.ends,
           root.path.length);
  }

  // This is after_move() without what only the top of the tree needs, which would double the time.
  void extend(Bitboard left, Bitboard moves, Bitboard weak, Bitboard ends, std::size_t step) {
    if (!within_budget()) return;
    for (const Vertex to : Each(moves)) {
      steps_[step] = static_cast<std::uint8_t>(to);
      if (!several(left)) return reap(to);
      Position at{
          .left = left ^ only(to), .next = neighbours_[to] & left, .weak = weak & ~only(to), .ends = ends};
      for (const Vertex beside : Each(at.next))
        at.weak |= several(neighbours_[beside] & at.left) ? 0 : only(beside);
      if (constrained_) at.next &= permitted_next(plan_, to, at.left, step + 1);
      if (const Bitboard onward = pruned_moves(at)) extend(at.left, onward, at.weak, ends, step + 1);
    }
  }

  Adjacency neighbours_{};
  bool constrained_ = false;
};

class SymmetricKernel final : public Kernel {
 public:
  explicit SymmetricKernel(const WalkPlan& plan) : plan_(plan) {}

  bool search(const Root& root, Harvest& harvest) override {
    auto tours = symmetric_tours_below(plan_, root, plan_.drawing_maps);
    tours.erase(std::unique(tours.begin(), tours.end(),
                            [](const auto& a, const auto& b) { return a.steps == b.steps; }),
                tours.end());
    for (const SymmetricTour& tour : tours) harvest.tours.add_whole(tour.steps, plan_.size());
    return true;
  }

 private:
  const WalkPlan& plan_;
};

}  // namespace

std::string_view kernel_name(KernelKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"simd", "scalar", "plain", "symmetric"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::size_t KernelChoice::bytes() const {
  constexpr std::size_t kWholeTours = 1 << 20;  // what the other kernels find in a batch
  if (kind != KernelKind::kSimd) return listing ? kWholeTours : 0;
  return KernelMemory::bytes(page_halvings()) + (listing ? WayGraph::bytes(halvings) : 0);
}

double KernelChoice::batch_positions() const {
  if (kind == KernelKind::kSymmetric) return 4e12;  // of which it visits very few
  if (kind == KernelKind::kSimd) return (listing ? 2e7 : 2.5e9) / (1 << halvings);
  return listing ? 1e5 : 4e6;
}

std::unique_ptr<Kernel> make_kernel(const WalkPlan& plan, const KernelChoice& choice) {
  if (choice.kind == KernelKind::kSimd) return make_simd_kernel(plan, choice);
  assert(choice.listing || choice.kind != KernelKind::kSymmetric);
  if (choice.kind == KernelKind::kSymmetric) return std::make_unique<SymmetricKernel>(plan);
  if (choice.kind == KernelKind::kScalar) return std::make_unique<ScalarKernel>(plan, choice.listing);
  return std::make_unique<PlainKernel>(plan, choice.listing);
}

}  // namespace ktour
