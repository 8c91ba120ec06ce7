// How the vector kernel remembers paths. Each lane carries its root's number and every square since, a few
// bits each, earliest first. Sorting those numbers puts the tours in square order.
#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include "agent/walk/kernel.hpp"
#include "agent/walk/lane_layout.hpp"

namespace ktour {

// Highway's sort aborts on a target without vectors.
template <class Lane, bool kHasVectors>
class PackedTours {
 public:
  static constexpr std::size_t kSlotBits = sizeof(Lane) == 4 ? 5 : 6;
  static constexpr std::size_t kSlotsInWord = 8 * sizeof(Lane) / kSlotBits;
  static constexpr std::size_t kWords = 16 / sizeof(Lane);

  // The first slot holds the root, and the last square needs none until the tour is whole.
  static constexpr std::size_t kMostLeft = kWords * kSlotsInWord;
  static_assert(kMostRoots <= 1U << kSlotBits);

  // Where the square goes that is entered when `left` squares are unvisited; the root is one before them all.
  static constexpr std::size_t word_at(std::size_t left) { return (kMostLeft + 1 - left) / kSlotsInWord; }
  static constexpr std::size_t shift_at(std::size_t left) { return (left - 2) % kSlotsInWord * kSlotBits; }
  static constexpr Lane first_word(std::size_t root) {
    return static_cast<Lane>(root) << shift_at(kMostLeft + 1);
  }

  void clear() { keys_.clear(); }

  void add(const std::array<Lane, kWords>& words, Vertex last_bit) {
    constexpr std::size_t kWordBits = kSlotsInWord * kSlotBits;
    std::array<std::uint64_t, 2> halves{};
    for (std::size_t i = 0; i < kWords; ++i)
      halves[2 * i / kWords] = halves[2 * i / kWords] << kWordBits | words[i];
    // Each half has 60 bits of slots; the lowest byte of the key is the last square.
    keys_.push_back({halves[1] << 8 | last_bit, halves[0] << 4 | halves[1] >> 56});
  }

  void unpack(std::span<const Root> roots, const LaneLayout& layout, std::size_t length,
              std::vector<Steps>& tours) {
    if constexpr (kHasVectors) {
      sort_(keys_.data(), keys_.size(), hwy::SortAscending());
    } else {
      std::sort(keys_.begin(), keys_.end());
    }
    tours.resize(keys_.size());
    const unsigned end_colour = layout.colour_of[lowest(roots.front().position.ends)];
    const auto& at_odd_left = layout.vertex_at[end_colour];
    const auto& at_even_left = layout.vertex_at[layout.halved ? end_colour ^ 1U : 0];
    constexpr std::size_t kSlotMask = (1U << kSlotBits) - 1;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const std::array<std::uint64_t, 2> halves{keys_[i].lo >> 8 | keys_[i].hi << 56, keys_[i].hi >> 4};
      const auto slot = [&](std::size_t left) {
        return halves[(left - 2) / (kMostLeft / 2)] >> (left - 2) % (kMostLeft / 2) * kSlotBits & kSlotMask;
      };
      const Path& root = roots[slot(kMostLeft + 1)].path;
      std::uint8_t* const end = (tours[i] = root.steps).data() + length;
      const std::size_t root_left = length - root.length;
      end[-1] = at_odd_left[keys_[i].lo & kSlotMask];
#pragma GCC unroll 24
      for (std::size_t left = 2; left <= kMostLeft; ++left) {
        if (left > root_left) break;
        *(end - left) = (left % 2 == 1 ? at_odd_left : at_even_left)[slot(left)];
      }
    }
  }

 private:
  std::vector<hwy::uint128_t> keys_;
  hwy::Sorter sort_;
};

}  // namespace ktour
