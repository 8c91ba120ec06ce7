// A scalar search spends its time on mispredicted branches. This one keeps a stack of positions for each
// number of squares left, and moves a whole vector of them at once without a branch: each takes its lowest
// untried move, the living children are packed onto the next stack, and those with moves to spare are
// packed back. The pruning is that of walk_tree.hpp.
#include "agent/walk/simd_kernel.hpp"

#include "agent/walk/lane_layout.hpp"
#include "agent/walk/trail.hpp"

// The stacks need a vector width that is known at compile time.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "agent/walk/simd_kernel.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "agent/walk/simd_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace ktour::HWY_NAMESPACE {

template <class Lane, bool kListing>
class SimdKernel final : public Kernel {
 public:
  SimdKernel(const WalkPlan& plan, const LaneLayout& layout) : length_(plan.size()), layout_(layout) {}

  bool search(std::span<const Root> roots, std::uint64_t budget, Harvest& harvest) override {
    const Bitboard ends = roots.front().position.ends;
    if (ends == 0) return true;
    harvest_ = &harvest;
    budget_ = budget;
    end_colour_ = layout_.colour_of[lowest(ends)];
    ends_ = static_cast<Lane>(layout_.lane_bits(ends, end_colour_));
    if constexpr (kListing) trail_.restart(kMostRoots + budget + 4 * kBlock);
    for (Stack& stack : stacks_) stack.size = 0;
    for (std::size_t i = 0; i < roots.size(); ++i) push_root(roots[i].position, i);

    for (std::size_t left = length_; left > 0; --left) {
      if (!drain(left, 1)) return false;
    }
    if constexpr (kListing) trail_.list_tours(roots, layout_, length_, harvest.tours);
    return true;
  }

 private:
  using L = Lanes<Lane>;
  using V = typename L::Vector;
  static constexpr bool kHalved = L::kHalved;
  static constexpr std::size_t kBlock = 256;  // positions moved in one go; the busy stacks stay in the cache
  static constexpr std::size_t kRoom = 2 * kBlock + 2 * 16;

  struct Stack {
    alignas(
        64) Lane entering[kRoom];  // unvisited squares of the next square's colour; all of them unless halved
    alignas(64) Lane others[kRoom];  // only if halved
    alignas(64) Lane untried[kRoom];
    alignas(64) Lane link[kRoom];  // only if listing
    std::size_t size;
  };

  // The colour of the next square when so many are left.
  unsigned colour_at(std::size_t left) const { return kHalved ? end_colour_ ^ (left % 2 == 0 ? 1U : 0U) : 0; }

  void push_root(const Position& at, std::size_t index) {
    const Bitboard moves = pruned_moves(at);
    if (moves == 0) return;
    const std::size_t left = length_ - at.length;
    Stack& stack = stacks_[left];
    stack.entering[stack.size] = static_cast<Lane>(layout_.lane_bits(at.left, colour_at(left)));
    stack.others[stack.size] = static_cast<Lane>(layout_.lane_bits(at.left, colour_at(left) ^ 1U));
    stack.untried[stack.size] = static_cast<Lane>(layout_.lane_bits(moves, colour_at(left)));
    stack.link[stack.size++] = static_cast<Lane>(2 * index);
  }

  // Works on a stack until it holds fewer than `least`, and on those below it as they fill.
  bool drain(std::size_t left, std::size_t least) {
    while (stacks_[left].size >= least) {
      if (harvest_->positions > budget_) return false;
      if (left == 1) {
        reap();
      } else if (left == 2) {
        advance<Rule::kLastSquare>(left);
      } else if (kHalved && left % 2 == 1) {
        advance<Rule::kCannotEnd>(left);
      } else {
        advance<Rule::kMayEnd>(left);
      }
      if (stacks_[left - 1].size >= kBlock && !drain(left - 1, kBlock)) return false;
    }
    return true;
  }

  void reap() {
    Stack& stack = stacks_[1];
    if constexpr (kListing) {
      for (std::size_t i = 0; i < stack.size; ++i) trail_.add_last_move(stack.link[i], stack.untried[i]);
    } else {
      const std::size_t padded = pad(stack);
      for (Lane rest = ends_; rest != 0; rest &= rest - 1) {
        harvest_->by_end[layout_.vertex_at[end_colour_][lowest(rest)]] +=
            L::count_bit(stack.untried, padded, lowest(rest));
      }
    }
    harvest_->positions += std::exchange(stack.size, 0);
  }

  // Fills the last vector with positions that have no move.
  static std::size_t pad(Stack& stack) {
    L::store(L::zero(), stack.untried + stack.size);
    return (stack.size + L::kWidth - 1) / L::kWidth * L::kWidth;
  }

  template <Rule kRule>
  HWY_NOINLINE void advance(std::size_t left) {
    Stack& stack = stacks_[left];
    Stack& below = stacks_[left - 1];
    const std::size_t first = stack.size > kBlock ? stack.size - kBlock : 0;
    const std::size_t last = stack.size >= kBlock ? stack.size : pad(stack);
    harvest_->positions += last - first;
    std::size_t move_number = kListing ? trail_.extend(last - first) : 0;
    Lane* const trail_links = trail_.links();
    Lane* const trail_squares = trail_.squares();

    const Mover<Lane> mover(layout_, colour_at(left), ends_);
    std::size_t kept = first;
    std::size_t born = below.size;
    for (std::size_t i = first; i < last; i += L::kWidth, move_number += L::kWidth) {
      const V entering = L::load(stack.entering + i);
      const V untried = L::load(stack.untried + i);
      const V spare = L::without_lowest(untried);
      const V square = untried ^ spare;
      const V behind = entering ^ square;
      const V ahead = kHalved ? L::load(stack.others + i) : behind;
      const V moves = mover.template moves<kRule>(square, behind, ahead);

      const Packer<Lane> keep(spare);
      const Packer<Lane> bear(moves);
      if constexpr (kListing) {
        L::store(L::load(stack.link + i), trail_links + move_number);
        L::store(square, trail_squares + move_number);
        const V follows = L::even_numbers_from(move_number);
        keep.pack(follows + L::all(1), stack.link + kept);
        bear.pack(follows, below.link + born);
      }
      if constexpr (kRule != Rule::kLastSquare) {
        bear.pack(ahead, below.entering + born);
        if constexpr (kHalved) bear.pack(behind, below.others + born);
      }
      bear.pack(moves, below.untried + born);
      keep.pack(entering, stack.entering + kept);
      if constexpr (kHalved) keep.pack(ahead, stack.others + kept);
      keep.pack(spare, stack.untried + kept);
      kept += keep.count();
      born += bear.count();
    }
    stack.size = kept;
    below.size = born;
  }

  std::size_t length_;
  LaneLayout layout_;
  unsigned end_colour_ = 0;
  Lane ends_ = 0;
  std::uint64_t budget_ = 0;
  Harvest* harvest_ = nullptr;
  Trail<Lane> trail_;
  std::array<Stack, kMostWalkSquares + 1> stacks_{};  // by squares left
};

template <class Lane>
std::unique_ptr<Kernel> make_with_lanes(const WalkPlan& plan, const LaneLayout& layout, bool listing) {
  if (listing) return std::make_unique<SimdKernel<Lane, true>>(plan, layout);
  return std::make_unique<SimdKernel<Lane, false>>(plan, layout);
}

std::unique_ptr<Kernel> make_for_target(const WalkPlan& plan, bool listing) {
  const LaneLayout layout(plan, listing);
  return layout.halved ? make_with_lanes<std::uint32_t>(plan, layout, listing)
                       : make_with_lanes<std::uint64_t>(plan, layout, listing);
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace ktour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ktour {

HWY_EXPORT(make_for_target);
HWY_EXPORT(target_name);

std::unique_ptr<Kernel> make_simd_kernel(const WalkPlan& plan, bool listing) {
  return HWY_DYNAMIC_DISPATCH(make_for_target)(plan, listing);
}

std::string_view simd_target_name() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace ktour
#endif
