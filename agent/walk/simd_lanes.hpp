// Bitboards in vector lanes, and packing them. Highway reads this once for each SIMD target.
#if defined(KTOUR_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef KTOUR_SIMD_LANES
#undef KTOUR_SIMD_LANES
#else
#define KTOUR_SIMD_LANES
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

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

  // The bits that at least two of the three have.
  static HWY_INLINE Vector majority(Vector a, Vector b, Vector c) {
#if HWY_TARGET <= HWY_AVX3
    return Vector{_mm512_ternarylogic_epi32(a.raw, b.raw, c.raw, 0xe8)};  // GCC does not find this by itself
#else
    return (a & b) | (c & (a | b));
#endif
  }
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

}  // namespace ktour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
