// Counting tours by their last square. Highway reads this once for each SIMD target.
#if defined(KTOUR_SIMD_BIT_COUNTER) == defined(HWY_TARGET_TOGGLE)
#ifdef KTOUR_SIMD_BIT_COUNTER
#undef KTOUR_SIMD_BIT_COUNTER
#else
#define KTOUR_SIMD_BIT_COUNTER
#endif

#include <algorithm>

#include "agent/walk/simd_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace ktour::HWY_NAMESPACE {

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

// As BitCounter, for four sets in each lane. Full adders hold the ones and twos, and only the carry is
// counted.
template <class Lane>
class FourfoldBitCounter {
  using L = Lanes<Lane>;
  using V = typename L::Vector;

 public:
  // `sets_at(i)` gives the four sets of the vector at lane i. After that, this vector of `scratch` is
  // written.
  template <class Sets>
  HWY_INLINE void add(Sets sets_at, Lane* scratch, std::size_t size) {
    V ones = L::load(ones_);
    V twos = L::load(twos_);
    for (std::size_t i = 0; i < size; i += L::kWidth) {
      const std::array<V, 4> sets = sets_at(i);
      const V first_carry = add_two(ones, sets[0], sets[1]);
      const V second_carry = add_two(ones, sets[2], sets[3]);
      L::store(add_two(twos, first_carry, second_carry), scratch + i);
    }
    L::store(ones, ones_);
    L::store(twos, twos_);
    fours_.add(scratch, size);
  }

  std::uint64_t count(unsigned bit) {
    std::uint64_t total = 4 * fours_.count(bit);
    for (std::size_t i = 0; i < L::kWidth; ++i) total += (ones_[i] >> bit & 1) + 2 * (twos_[i] >> bit & 1);
    return total;
  }

 private:
  // Returns the carry.
  static HWY_INLINE V add_two(V& sum, V a, V b) {
    const V carry = L::majority(sum, a, b);
    sum = sum ^ a ^ b;
    return carry;
  }

  BitCounter<Lane> fours_;
  Lane ones_[L::kWidth] = {};
  Lane twos_[L::kWidth] = {};
};

}  // namespace ktour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
