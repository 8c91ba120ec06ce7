#include "agent/walk/listing_sieve.hpp"

namespace ktour {

Reduction reduction_for(Listing listing) {
  if (listing == Listing::kDistinct) return Reduction::kFull;
  return listing == Listing::kUndirected ? Reduction::kReversal : Reduction::kNone;
}

ListingSieve::ListingSieve(const WalkPlan& plan, Listing listing) : plan_(plan) {
  const auto symmetries = question_symmetries(plan.question);
  const auto add_image = [&](const Motion& motion, bool reverses) {
    const Permutation map = plan.permutation_of(motion);
    const auto onto_anchor = std::ranges::find(map, plan.stem.steps[0]) - map.begin();
    images_.push_back({map, reverses, static_cast<std::uint8_t>(onto_anchor)});
  };
  if (listing == Listing::kUndirected && plan.question.reversible()) add_image(symmetries[0].motion, true);
  for (std::size_t i = 1; listing == Listing::kDistinct && i < symmetries.size(); ++i)
    add_image(symmetries[i].motion, symmetries[i].reverses);
  assert(images_.size() <= 16);

  const auto may_be_less = [&](const Image& image, Vertex start, Vertex end) {
    if (plan.question.closed && image.onto_anchor != plan.stem[0]) return true;
    if (!image.reverses && plan.reduction == Reduction::kFull) return false;  // the tree has seen to those
    return image.map[image.reverses ? end : start] <= start;
  };
  for (const Vertex start : Each(plan.starts)) {
    for (Vertex end = 0; end < plan.size(); ++end) {
      for (std::size_t i = 0; i < images_.size(); ++i)
        rivals_[start][end] |= static_cast<std::uint16_t>(may_be_less(images_[i], start, end) ? 1U << i : 0);
    }
  }
}

bool ListingSieve::is_less(const Image& image, const Steps& tour) const {
  const std::size_t size = plan_.size();
  std::size_t place = image.reverses ? size - 1 : 0;
  if (plan_.question.closed)
    place = static_cast<const std::uint8_t*>(std::memchr(tour.data(), image.onto_anchor, size)) - tour.data();
  const std::size_t stride = image.reverses ? size - 1 : 1;
  // Four steps at a time, since the step at which they first differ is random.
  for (std::size_t step = 0; step < size;) {
    std::uint32_t theirs = 0;
    std::uint32_t ours = 0;
    for (const std::size_t last = std::min(step + 4, size); step < last; ++step) {
      theirs = theirs << 8 | image.map[tour[place]];
      ours = ours << 8 | tour[step];
      place = std::min(place + stride, place + stride - size);
    }
    if (theirs != ours) return theirs < ours;
  }
  return false;
}

bool ListingSieve::is_least(const Steps& tour) const {
  bool beaten = false;
  for (Bitboard rest = rivals_[tour[plan_.stem.length]][tour[plan_.size() - 1]]; rest != 0 && !beaten;
       rest = without_lowest(rest))
    beaten = is_less(images_[lowest(rest)], tour);
  return !beaten;
}

// `ours` holds the first `known` squares of the tours, the first of them highest.
inline ListingSieve::Verdict ListingSieve::verdict_on(std::uint64_t ours, std::size_t known, Bitboard rivals,
                                                      const std::uint8_t* end) const {
  bool beaten = false;
  bool tied = false;
  for (const Vertex rival : Each(rivals)) {
    const Image& image = images_[rival];
    if (plan_.question.closed || !image.reverses) return kInDoubt;
    std::uint64_t theirs = 0;
    for (std::size_t step = 0; step < known; ++step) theirs = theirs << 8 | image.map[*(end - step)];
    beaten |= theirs < ours;
    tied |= theirs == ours;
  }
  return beaten ? kDropped : tied ? kInDoubt : kListed;
}

void ListingSieve::load(const TourBatch& batch) {
  if (batch.beginnings.empty()) return;
  // All tours share the trunk, and whatever the first and the last have in common.
  const Steps first = batch.steps_of({0, batch.beginnings.front().first});
  const Steps last = batch.steps_of(
      {static_cast<std::uint32_t>(batch.beginnings.size() - 1), batch.beginnings.back().first});
  const std::span shared(first.begin(),
                         std::mismatch(first.begin(), first.begin() + batch.cut, last.begin()).first);
  by_ending_.resize(batch.ending_count());
  const bool start_is_known = shared.size() > plan_.stem.length;
  const auto& rivals = rivals_[start_is_known ? shared[plan_.stem.length] : 0];
  // Most endings have no rival. The others wait, since a branch on that would often be mispredicted.
  rivalled_.resize(by_ending_.size() + 1);
  std::size_t waiting = 0;
  // Locals stay in registers, whatever is stored.
  const std::span notes(by_ending_);
  std::uint32_t* const rivalled = rivalled_.data();
  const bool has_endings = batch.cut < batch.length;
  const std::uint8_t* const ends = &(has_endings ? batch.ending(0) : batch.beginning(0)).back();
  const std::size_t stride =
      has_endings ? batch.cells_of_an_ending * sizeof(TourBatch::Cell) : sizeof(TourBatch::Beginning);
  for (std::uint32_t i = 0; i < notes.size(); ++i) {
    const std::uint8_t end = ends[i * stride];
    notes[i] = {kListed, end};
    rivalled[waiting] = i;
    waiting += rivals[end] != 0 || !start_is_known ? 1 : 0;
  }
  const std::size_t known = std::min({shared.size(), batch.length - batch.cut, sizeof(std::uint64_t)});
  std::uint64_t ours = 0;
  for (const std::uint8_t square : shared.first(known)) ours = ours << 8 | square;
  for (const std::uint32_t i : std::span(rivalled, waiting)) {
    notes[i].verdict =
        start_is_known ? verdict_on(ours, known, rivals[notes[i].end], ends + i * stride) : kInDoubt;
  }
}

std::span<TourRef> ListingSieve::keep_listed(const TourBatch& batch, std::span<TourRef> tours,
                                             Bins& by_end) const {
  const Note* const notes = by_ending_.data();
  // Neighbours often end alike, so they take turns among four counters, and need not wait for each other.
  static_assert(BatchCursor::kMostTours <= UINT8_MAX);
  assert(tours.size() <= BatchCursor::kMostTours);
  std::array<Note, BatchCursor::kMostTours> fetched;
  std::array<std::array<std::uint8_t, kMostWalkSquares>, 4> ends{};
  for (std::size_t i = 0; i < tours.size(); ++i) fetched[i] = notes[tours[i].ending];
  std::size_t kept = 0;
  for (std::size_t i = 0; i < tours.size(); ++i) {
    const Note note = fetched[i];
    ++ends[i % 4][note.end];
    const TourRef tour = tours[kept] = tours[i];
    if (note.verdict == kInDoubt) [[unlikely]] {
      kept += is_least(batch.steps_of(tour)) ? 1 : 0;
    } else {
      kept += note.verdict;
    }
  }
  for (Vertex end = 0; end < plan_.size(); ++end)
    by_end[end] += static_cast<std::uint8_t>(ends[0][end] + ends[1][end] + ends[2][end] + ends[3][end]);
  return tours.first(kept);
}

}  // namespace ktour
