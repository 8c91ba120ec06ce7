// A scalar search spends its time on mispredicted branches. This one keeps a stack of positions for each
// number of squares left, and moves a whole vector of them at once without a branch: each takes its lowest
// untried move, the living children are packed onto the next stack, and those with moves to spare are
// packed back. The pruning is that of walk_tree.hpp.
#include "agent/walk/simd_kernel.hpp"

#include <bit>
#include <utility>

#include "agent/walk/lane_layout.hpp"
#include "agent/walk/packed_tours.hpp"

// The stacks need a vector width that is known at compile time.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "agent/walk/simd_kernel.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "agent/walk/simd_bit_counter.hpp"
#include "agent/walk/simd_mover.hpp"

HWY_BEFORE_NAMESPACE();
namespace ktour::HWY_NAMESPACE {

template <class Lane, bool kListing>
class SimdKernel final : public Kernel {
 public:
  SimdKernel(const WalkPlan& plan, const LaneLayout& layout)
      : length_(plan.size()), layout_(layout), stacks_(std::min(length_, kMostLeft) + 1) {}

  std::size_t most_squares_left() const override { return kMostLeft; }

  bool search(std::span<const Root> roots, std::uint64_t budget, Harvest& harvest) override {
    const Bitboard ends = roots.front().position.ends;
    if (ends == 0) return true;
    harvest_ = &harvest;
    budget_ = budget;
    end_colour_ = layout_.colour_of[lowest(ends)];
    ends_ = static_cast<Lane>(layout_.lane_bits(ends, end_colour_));
    tours_.clear();
    end_counts_ = {};
    tail_counts_ = {};
    for (Stack& stack : stacks_) stack.size = 0;
    for (std::size_t i = 0; i < roots.size(); ++i) push_root(roots[i].position, i);

    for (std::size_t left = stacks_.size() - 1; left > 0; --left) {
      if (!drain(left, 1)) return false;
    }
    if constexpr (kListing) {
      tours_.unpack(roots, layout_, length_, harvest.tours);
    } else {
      for (Lane rest = ends_; rest != 0; rest &= rest - 1) {
        harvest.by_end[layout_.vertex_at[end_colour_][lowest(rest)]] =
            end_counts_.count(lowest(rest)) + tail_counts_.count(lowest(rest));
      }
    }
    return true;
  }

 private:
  using L = Lanes<Lane>;
  using V = typename L::Vector;
  using Packed = PackedTours<Lane, HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128>;
  static constexpr std::size_t kMostLeft = kListing ? Packed::kMostLeft : kMostWalkSquares;
  static constexpr bool kHalved = L::kHalved;
  static constexpr std::size_t kTail = 5;     // so many squares left are counted without moving
  static constexpr std::size_t kBlock = 256;  // positions moved in one go; the busy stacks stay in the cache
  static constexpr std::size_t kRoom = 2 * kBlock + 2 * 16;

  struct Stack {
    alignas(
        64) Lane entering[kRoom];  // unvisited squares of the next square's colour; all of them unless halved
    alignas(64) Lane others[kRoom];  // only if halved
    alignas(64) Lane untried[kRoom];
    alignas(64) Lane path[kListing ? Packed::kWords : 1][kListing ? kRoom : 1];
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
    // A tour alternates colours, and count_tails() relies on it.
    if (kHalved && static_cast<std::size_t>(std::popcount(stack.others[stack.size])) != left / 2) return;
    stack.untried[stack.size] = static_cast<Lane>(layout_.lane_bits(moves, colour_at(left)));
    if constexpr (kListing) {
      for (std::size_t word = 0; word < Packed::kWords; ++word)
        stack.path[word][stack.size] = word == 0 ? Packed::first_word(index) : 0;
    }
    ++stack.size;
  }

  // Works on a stack until it holds fewer than `least`, and on those below it as they fill.
  bool drain(std::size_t left, std::size_t least) {
    while (stacks_[left].size >= least) {
      if (harvest_->positions > budget_) return false;
      if (left == 1) {
        reap();
      } else if (kHalved && !kListing && left == kTail) {
        count_tails();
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
      for (std::size_t i = 0; i < stack.size; ++i) {
        std::array<Lane, Packed::kWords> words{};
        for (std::size_t word = 0; word < words.size(); ++word) words[word] = stack.path[word][i];
        tours_.add(words, lowest(stack.untried[i]));
      }
    } else {
      end_counts_.add(stack.untried, pad(stack));
    }
    harvest_->positions += std::exchange(stack.size, 0);
  }

  HWY_NOINLINE void count_tails() {
    Stack& stack = stacks_[kTail];
    const Mover<Lane> mover(layout_, colour_at(kTail) ^ 1U, ends_);
    const auto last_squares = [&](std::size_t i) HWY_ATTR {
      return mover.last_squares(L::load(stack.entering + i), L::load(stack.others + i),
                                L::load(stack.untried + i));
    };
    tail_counts_.add(last_squares, stack.untried, pad(stack));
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

    const Mover<Lane> mover(layout_, colour_at(left), ends_);
    std::size_t kept = first;
    std::size_t born = below.size;
    for (std::size_t i = first; i < last; i += L::kWidth) {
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
        // Words after the one being filled are not carried yet.
        const std::size_t newest = Packed::word_at(left);
        const bool begins_word = Packed::word_at(left + 1) != newest;
        for (std::size_t word = 0; word <= newest; ++word) {
          const V bits = word == newest && begins_word ? L::zero() : L::load(stack.path[word] + i);
          keep.pack(bits, stack.path[word] + kept);
          bear.pack(word == newest ? bits | L::bit_number(square) << L::all(Packed::shift_at(left)) : bits,
                    below.path[word] + born);
        }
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
  Packed tours_;
  BitCounter<Lane> end_counts_;
  FourfoldBitCounter<Lane> tail_counts_;
  std::vector<Stack> stacks_;  // by squares left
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
