// Bitboards in vector lanes: moving, pruning and packing. Highway reads this once for each SIMD target.
#if defined(KTOUR_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef KTOUR_SIMD_LANES
#undef KTOUR_SIMD_LANES
#else
#define KTOUR_SIMD_LANES
#endif

#include <hwy/highway.h>

#include "agent/walk/lane_layout.hpp"

HWY_BEFORE_NAMESPACE();
namespace ktour::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Lane>
struct Lanes {
  using Tag = hn::ScalableTag<Lane>;
  using Vector = hn::Vec<Tag>;
  using Mask = hn::Mask<Tag>;
  static constexpr bool kHalved = sizeof(Lane) == 4;
  static constexpr std::size_t kWidth = hn::MaxLanes(Tag());

  static HWY_INLINE Vector zero() { return hn::Zero(Tag()); }
  static HWY_INLINE Vector all(std::uint64_t value) { return hn::Set(Tag(), static_cast<Lane>(value)); }
  static HWY_INLINE Vector load(const Lane* from) { return hn::LoadU(Tag(), from); }
  static HWY_INLINE void store(Vector v, Lane* to) { hn::StoreU(v, Tag(), to); }
  static HWY_INLINE Mask empty(Vector v) { return hn::Eq(v, zero()); }
  static HWY_INLINE Vector without_lowest(Vector v) { return v & (v - all(1)); }

  static HWY_INLINE Vector bit_number(Vector one_bit) { return hn::PopulationCount(one_bit - all(1)); }
};

// Counts, for each bit, the lanes that have it. Eight vectors of byte-sized counters do most of the adding.
template <class Lane>
class BitCounter {
  using L = Lanes<Lane>;

 public:
  // `size` is a whole number of vectors.
  HWY_INLINE void add(const Lane* lanes, std::size_t size) {
    for (std::size_t first = 0, last = 0; first < size; first = last) {
      if (added_ == UINT8_MAX) carry();
      last = std::min(size, first + (UINT8_MAX - added_) * L::kWidth);
      added_ += (last - first) / L::kWidth;
      typename L::Vector counters[8];
      for (int shift = 0; shift < 8; ++shift) counters[shift] = L::load(bytes_[shift]);
      for (std::size_t i = first; i < last; i += L::kWidth) {
        const auto bits = L::load(lanes + i);
#pragma GCC unroll 8
        for (int shift = 0; shift < 8; ++shift)
          counters[shift] += hn::ShiftRightSame(bits, shift) & L::all(0x0101010101010101);
      }
      for (int shift = 0; shift < 8; ++shift) L::store(counters[shift], bytes_[shift]);
    }
  }

  std::uint64_t count(unsigned bit) {
    if (added_ > 0) carry();
    return totals_[bit];
  }

 private:
  void carry() {
    for (std::size_t bit = 0; bit < 8 * sizeof(Lane); ++bit) {
      const auto bytes = (L::load(bytes_[bit % 8]) >> L::all(bit / 8 * 8)) & L::all(UINT8_MAX);
      totals_[bit] += hn::GetLane(hn::SumOfLanes(typename L::Tag(), bytes));
    }
    for (auto& counters : bytes_) L::store(L::zero(), counters);
    added_ = 0;
  }

  alignas(64) Lane bytes_[8][L::kWidth] = {};
  std::uint64_t totals_[8 * sizeof(Lane)] = {};
  std::size_t added_ = 0;
};

// Stores the lanes for which another vector is not zero, side by side. It writes a whole vector.
template <class Lane>
class Packer {
  using L = Lanes<Lane>;
  using V = typename L::Vector;

 public:
#if HWY_TARGET == HWY_SCALAR
  HWY_INLINE explicit Packer(V chosen) : count_(hn::GetLane(chosen) != 0 ? 1 : 0) {}
  HWY_INLINE std::size_t count() const { return count_; }
  HWY_INLINE void pack(V v, Lane* to) const { L::store(v, to); }

 private:
  std::size_t count_;
#elif HWY_TARGET <= HWY_AVX3
  // One compression of the lane numbers serves every vector, since shuffling is cheaper than compressing.
  HWY_INLINE explicit Packer(V chosen)
      : mask_(hn::Ne(chosen, L::zero())), order_(hn::Iota(typename L::Tag(), 0)) {
    // Highway 1.0 compresses 64-bit lanes by a table that GCC 12 rebuilds on every call.
    order_.raw = L::kHalved
                     ? _mm512_mask_compress_epi32(order_.raw, mask_.raw, order_.raw)
                     : _mm512_mask_compress_epi64(order_.raw, static_cast<__mmask8>(mask_.raw), order_.raw);
  }
  HWY_INLINE std::size_t count() const { return hn::CountTrue(typename L::Tag(), mask_); }

  HWY_INLINE void pack(V v, Lane* to) const {
    L::store(hn::TableLookupLanes(v, hn::IndicesFromVec(typename L::Tag(), order_)), to);
  }

 private:
  typename L::Mask mask_;
  V order_;
#else
  // Narrower targets have no instruction for it, and Highway's table has the same fault; this one is static.
  HWY_INLINE explicit Packer(V chosen) { hn::StoreMaskBits(typename L::Tag(), L::empty(chosen), dropped_); }
  HWY_INLINE std::size_t count() const { return L::kWidth - hwy::PopCount(dropped_[0]); }

  HWY_INLINE void pack(V v, Lane* to) const {
    const auto order = hn::SetTableIndices(Words(), kOrders[dropped_[0]].data());
    L::store(hn::BitCast(typename L::Tag(), hn::TableLookupLanes(hn::BitCast(Words(), v), order)), to);
  }

 private:
  using Words = hn::ScalableTag<std::uint32_t>;
  static constexpr std::size_t kWords = sizeof(Lane) / 4;

  alignas(64) static constexpr auto kOrders = [] {
    std::array<std::array<std::int32_t, L::kWidth * kWords>, 1U << L::kWidth> orders{};
    for (std::size_t dropped = 0; dropped < orders.size(); ++dropped) {
      for (std::size_t word = 0, used = 0; word < L::kWidth * kWords; ++word) {
        if ((dropped >> word / kWords & 1) == 0) orders[dropped][used++] = static_cast<std::int32_t>(word);
      }
    }
    return orders;
  }();

  std::uint8_t dropped_[8] = {};
#endif
};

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

    V one = up(behind, 0) | down(behind, 0);  // at least one unvisited neighbour
    V two = up(behind, 0) & down(behind, 0);  // at least two
    for (std::size_t j = 1; j < kDirections; ++j) {
      const V a = up(behind, j);
      const V b = down(behind, j);
      two = two | (one & (a | b)) | (a & b);
      one = one | a | b;
    }
    const V weak = hn::AndNot(two, ahead);
    const V near = weak & next;
    if constexpr (kRule == Rule::kCannotEnd) {
      const V fatal = L::without_lowest(weak) | hn::AndNot(one, ahead);
      return hn::IfThenElseZero(L::empty(fatal), hn::IfThenElse(L::empty(weak), next, near));
    }

    const V must_end = weak ^ near;
    const V must_follow = hn::IfThenElse(L::empty(must_end), hn::AndNot(ends_, near), near);
    const V other_near = L::without_lowest(near);
    const V fatal = hn::AndNot(one, ahead) | L::without_lowest(must_end) | hn::AndNot(ends_, must_end) |
                    L::without_lowest(must_follow) | L::without_lowest(other_near);
    const V choice =
        hn::IfThenElse(L::empty(must_follow), hn::IfThenElse(L::empty(other_near), next, near), must_follow);
    return hn::IfThenElseZero(hn::AndNot(L::empty(ahead & ends_), L::empty(fatal)), choice);
  }

 private:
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
