// Picks a listing's tours from those that its plan walks: each is the least of its class, in square order.
//
// Method: the plan has already dropped most other members, so a tour's two ends usually settle it. On 6x7 a
// tour from a1 to c2 is listed for certain, since every image of its reverse begins after a1. Only a tour
// from a1 to another corner has to be compared, and only with the one image of its reverse that begins on a1
// too. The trunk and the ending nearly always decide that, so it is done once for all tours with that ending.
// A closed tour's images all begin on the anchor, so it is compared with each.
#pragma once

#include "agent/walk/tour_batch.hpp"
#include "agent/walk/walk_plan.hpp"

namespace ktour {

// A listing walks what it writes.
Reduction reduction_for(Listing listing);

class ListingSieve {
 public:
  // The plan must outlive it, and be one for listing.
  ListingSieve(const WalkPlan& plan, Listing listing);

  // Call it for each batch, before asking about its tours.
  void load(const TourBatch& batch);

  bool is_listed(const TourBatch& batch, TourRef tour) const {
    const Verdict verdict = by_ending_[tour.ending].verdict;
    return verdict == kInDoubt ? is_least(batch.steps_of(tour)) : verdict == kListed;
  }

  // Moves the listed ones to the front, and returns those. It adds all of them to `by_end`.
  std::span<TourRef> keep_listed(const TourBatch& batch, std::span<TourRef> tours, Bins& by_end) const;

 private:
  struct Image {
    Permutation map;
    bool reverses;
    std::uint8_t onto_anchor;
  };

  enum Verdict : std::uint8_t { kDropped = 0, kListed = 1, kInDoubt };

  // Small, so that these stay in the cache when the endings do not.
  struct Note {
    Verdict verdict;
    std::uint8_t end;
  };

  bool is_least(const Steps& tour) const;
  bool is_less(const Image& image, const Steps& tour) const;
  Verdict verdict_on(std::uint64_t ours, std::size_t known, Bitboard rivals, const std::uint8_t* end) const;

  const WalkPlan& plan_;
  std::vector<Image> images_;  // all but the tour itself
  std::vector<Note> by_ending_;
  std::vector<std::uint32_t> rivalled_;

  // By start and end, a bit for each image that may be less.
  std::vector<std::array<std::uint16_t, kMostWalkSquares>> rivals_{kMostWalkSquares};
};

}  // namespace ktour
