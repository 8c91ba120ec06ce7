// Moving and pruning a vector of positions. Highway reads this once for each SIMD target.
#if defined(KTOUR_SIMD_MOVER) == defined(HWY_TARGET_TOGGLE)
#ifdef KTOUR_SIMD_MOVER
#undef KTOUR_SIMD_MOVER
#else
#define KTOUR_SIMD_MOVER
#endif

#include "agent/walk/lane_layout.hpp"
#include "agent/walk/simd_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace ktour::HWY_NAMESPACE {

// What is known of the squares among which the next move is chosen.
enum class Rule { kLastSquare, kCannotEnd, kMayEnd };

template <class Lane>
class Mover {
  using L = Lanes<Lane>;
  using V = typename L::Vector;
  static constexpr std::size_t kDirections = LaneLayout::kDirections;

 public:
  HWY_INLINE Mover(const LaneLayout& layout, unsigned colour, Lane ends) : ends_(L::all(ends)) {
    std::uint64_t all_up = 0;
    for (std::size_t j = 0; j < kDirections; ++j) {
      up_[j] = L::all(layout.shift_up[colour][j]);
      down_[j] = L::kHalved ? L::all(layout.shift_down[colour][j]) : up_[j];
      can_move_up_[j] = L::all(layout.can_move_up[j]);
      all_up |= only(layout.shift_up[colour][j]);
    }
    all_up_ = L::all(all_up);
  }

  // The moves worth trying from `square` to the unvisited squares `ahead`, whose unvisited neighbours are
  // among `behind`.
  template <Rule kRule>
  HWY_INLINE V moves(V square, V behind, V ahead) const {
    const V next = reach(square) & ahead;
    if constexpr (kRule == Rule::kLastSquare) return next & ends_;

    const Tally upwards = tally(up(behind, 0), up(behind, 1), up(behind, 2));
    const Tally downwards = tally(down(behind, 0), down(behind, 1), down(behind, 2));
    const Tally longest = tally(up(behind, 3), down(behind, 3), upwards.one);
    const V strong = hn::OrAnd(hn::Or3(upwards.two, downwards.two, longest.two), longest.one, downwards.one);
    const V weak = hn::AndNot(strong, ahead);
    const V near = weak & next;
    if constexpr (kRule == Rule::kCannotEnd) {
      return hn::IfThenElseZero(L::empty(L::without_lowest(weak)),
                                hn::IfThenElse(L::empty(weak), next, near));
    }

    const V must_end = weak ^ near;
    const V must_follow = hn::IfThenElse(L::empty(must_end), hn::AndNot(ends_, near), near);
    const V other_near = L::without_lowest(near);
    const V cut_off = hn::AndNot(longest.one | downwards.one, ahead);
    const V fatal = cut_off | L::without_lowest(must_end) | hn::AndNot(ends_, must_end) |
                    L::without_lowest(must_follow) | L::without_lowest(other_near);
    const V choice =
        hn::IfThenElse(L::empty(must_follow), hn::IfThenElse(L::empty(other_near), next, near), must_follow);
    return hn::IfThenElseZero(hn::AndNot(L::empty(ahead & ends_), L::empty(fatal)), choice);
  }

  // The tours that finish a position with five squares left: three `entering`, and the two `others` that lie
  // between them. There are four ways to reach each last square, so a tour is one bit in one of four sets.
  HWY_INLINE std::array<V, 4> last_squares(V entering, V others, V untried) const {
    const V second = L::without_lowest(others);
    const V beside_first = reach(others ^ second) & entering;
    const V beside_second = reach(second) & entering;

    // Turns a subset of the three squares round by one place: the carry of a sum skips the gaps.
    const V gaps = hn::Not(entering);
    const V highest = L::without_lowest(L::without_lowest(entering));
    const auto turn = [&](V set) HWY_ATTR {
      const V shifted = set + set + gaps;
      return hn::IfThenElse(L::empty(set & highest), shifted, shifted + L::all(1)) & entering;
    };
    const V middle_once = turn(beside_first & beside_second);
    const V middle_twice = turn(middle_once);
    const V first_once = turn(untried & beside_first);
    const V second_once = turn(untried & beside_second);
    const V after_second = beside_second & ends_;
    const V after_first = beside_first & ends_;
    return {first_once & middle_twice & after_second, turn(first_once) & middle_once & after_second,
            second_once & middle_twice & after_first, turn(second_once) & middle_once & after_first};
  }

 private:
  // The squares that are in at least one of some sets, and in at least two.
  struct Tally {
    V one;
    V two;
  };
  static HWY_INLINE Tally tally(V a, V b, V c) { return {hn::Or3(a, b, c), L::majority(a, b, c)}; }

  HWY_INLINE V up(V set, std::size_t j) const { return (L::kHalved ? set : set & can_move_up_[j]) << up_[j]; }
  HWY_INLINE V down(V set, std::size_t j) const {
    return L::kHalved ? set >> down_[j] : (set >> down_[j]) & can_move_up_[j];
  }

  HWY_INLINE V reach(V square) const {
    const V downwards = down(square, 0) | down(square, 1) | down(square, 2) | down(square, 3);
    if constexpr (L::kHalved) {
      return downwards | (square * all_up_);  // for a single bit, one product does four shifts
    } else {
      return downwards | up(square, 0) | up(square, 1) | up(square, 2) | up(square, 3);
    }
  }

  V ends_;
  V all_up_;
  V up_[kDirections];
  V down_[kDirections];
  V can_move_up_[kDirections];
};

}  // namespace ktour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
