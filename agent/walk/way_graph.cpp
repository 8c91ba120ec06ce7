#include "agent/walk/way_graph.hpp"

namespace ktour {

std::size_t WayGraph::bytes(int halvings) {
  return (kMostWays * 2 * sizeof(std::uint32_t) + kWidestLayer * (2 * sizeof(Run) + sizeof(Link)) +
          kMostHalves * (sizeof(TourBatch::Beginning) + 2 * sizeof(TourBatch::Cell))) >>
         halvings;
}

WayGraph::WayGraph(int halvings)
    : most_ways_((kMostWays >> halvings) - 1),
      most_in_a_layer_(kWidestLayer >> halvings),
      most_halves_(kMostHalves >> halvings),
      ways_(most_ways_ + kOverrun),
      arrivals_(most_ways_ + 1),
      links_(most_in_a_layer_) {}

void WayGraph::clear(std::size_t number_bits) {
  widest_layer_ = std::min(std::size_t{1} << number_bits, most_in_a_layer_);
  layer_ends_.assign(1, 0);
  size_ = 1;  // the root is a layer of its own
  close_layer();
}

void WayGraph::close_layer() {
  layer_ends_.push_back(size_);
  room_ = std::min(size_ + widest_layer_, most_ways_);
}

bool WayGraph::list_tours(const Path& root, std::size_t tour_length, TourBatch& tours) {
  const std::size_t left = tour_length - root.length;
  tours.trunk = root;
  if (left % 2 == 1) tours.trunk.pop();
  tours.length = tour_length;
  tours.cells_of_an_ending = 1;
  // About where the two sides take equally long.
  tours.cut = tour_length - std::min(left / 4 * 2, TourBatch::kCellSquares);
  assert(tours.cut > tours.trunk.length && tours.cut - tours.trunk.length <= TourBatch::kHalfSquares);

  make_room(tours);
  tours.cells.assign(1, TourBatch::Cell{});
  onward_ = {0, 1};  // that one ending, for the ways that finish a tour
  std::uint32_t link_count = 0;
  std::size_t step = tour_length;
  for (std::size_t layer = layer_ends_.size() - 1; layer > 1; --layer, step -= 2) {
    const LivingWays living = keep_living(layer);
    if (step > tours.cut ? !lengthen_endings(living, step - 2 - tours.cut, tours.cells)
                         : !link(living, link_count))
      return false;
    by_position_.swap(onward_);
  }
  assert(step == tours.trunk.length);

  const TourBatch::Beginning trunk{.first = onward_.front()};
  if (!grow({&trunk, 1}, 0, tours)) return false;
  if (tours.cut < tour_length) return true;
  // All tours reach one last position, but an ending's beginnings must share their last square.
  tours.cells.assign(tours.beginnings.size(), TourBatch::Cell{});
  for (std::uint32_t i = 0; TourBatch::Beginning & beginning : tours.beginnings) {
    beginning.first = i;
    beginning.end = ++i;
  }
  return true;
}

void WayGraph::make_room(TourBatch& tours) {
  tours.beginnings.reserve(most_halves_ + 2 * kCountMask);
  tours.cells.reserve(most_halves_ + 1);
  shorter_endings_.reserve(most_halves_ + 1);
  constexpr std::size_t kWaysOfASmallJob = 1 << 22;
  const std::size_t before = std::exchange(ways_so_far_, ways_so_far_ + size_);
  if (before > kWaysOfASmallJob || ways_so_far_ <= kWaysOfASmallJob) return;
  prefer_huge_pages(ways_);
  prefer_huge_pages(arrivals_);
  prefer_huge_pages(links_);
  prefer_huge_pages(shorter_endings_);
  prefer_huge_pages(tours.cells);
  prefer_huge_pages(tours.beginnings);
}

// Moves the layer's ways that lead to a tour to its front, and clears the positions that they leave.
WayGraph::LivingWays WayGraph::keep_living(std::size_t layer) {
  std::uint32_t* const ways = &ways_[layer_ends_[layer - 1]];
  Run* const runs = &arrivals_[layer_ends_[layer - 1]];
  const Run* const onward = onward_.data();
  const std::size_t size = layer_ends_[layer] - layer_ends_[layer - 1];
  std::size_t living = 0;
  // Two loops, or else a fetch from far off would hold up the stores whose place depends on it.
  constexpr std::size_t kAtOnce = 256;
  std::array<Run, kAtOnce> fetched;
  for (std::size_t done = 0; done < size; done += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, size - done);
    for (std::size_t i = 0; i < count; ++i) fetched[i] = onward[runs[done + i]];
    for (std::size_t i = 0; i < count; ++i) {
      ways[living] = ways[done + i];
      runs[living] = fetched[i];
      living += (fetched[i] & kCountMask) != 0 ? 1 : 0;
    }
  }
  by_position_.assign(layer_ends_[layer - 1] - layer_ends_[layer - 2], 0);
  return {ways, runs, living};
}

// The middle of a counting sort. Each position's count becomes an empty run with room for so many, from `end`
// on. False if they do not fit.
bool WayGraph::place_runs(std::uint32_t& end, std::size_t room) {
  std::uint32_t next = end;
  std::uint32_t all_counts = 0;
  for (Run& run : by_position_) {
    all_counts |= run;
    next += std::exchange(run, next << kCountBits);
  }
  end = next;
  return all_counts <= kCountMask && end <= room;
}

bool WayGraph::link(const LivingWays living, std::uint32_t& link_count) {
  Run* const by_position = by_position_.data();
  for (std::size_t i = 0; i < living.size; ++i) ++by_position[living.ways[i] & kNumberMask];
  if (!place_runs(link_count, most_in_a_layer_ - 1)) return false;
  Link* const links = links_.data();
  // Two loops, so that the places are fetched before they are written.
  constexpr std::size_t kAtOnce = 64;
  std::array<Link*, kAtOnce> places;
  for (std::size_t done = 0; done < living.size; done += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, living.size - done);
    for (std::size_t i = 0; i < count; ++i) {
      places[i] = links + end_of(by_position[living.ways[done + i] & kNumberMask]++);
      __builtin_prefetch(places[i], 1);
    }
    for (std::size_t i = 0; i < count; ++i)
      *places[i] = {living.runs[done + i], squares_of(living.ways[done + i])};
  }
  return true;
}

// `step` counts from the cut.
bool WayGraph::lengthen_endings(const LivingWays living, std::size_t step,
                                LargeVector<TourBatch::Cell>& endings) {
  Run* const by_position = by_position_.data();
  for (std::size_t i = 0; i < living.size; ++i)
    by_position[living.ways[i] & kNumberMask] += living.runs[i] & kCountMask;
  std::uint32_t count = 0;
  if (!place_runs(count, most_halves_)) return false;
  endings.swap(shorter_endings_);
  endings.resize(count);
  const TourBatch::Cell* const shorter = shorter_endings_.data();
  TourBatch::Cell* const longer = endings.data();

  constexpr std::size_t kAtOnce = 64;
  std::array<std::uint32_t, kAtOnce + kCountMask + kNumberBurst> sources;  // each a way, above an ending
  std::array<std::uint32_t, kAtOnce> shifts;  // by way: from there to the longer ending
  for (std::size_t done = 0; done < living.size;) {
    std::size_t size = 0;
    std::uint32_t used = 0;
    for (; done + used < living.size && size < kAtOnce; ++used) {
      const Run run = living.runs[done + used];
      Run& so_far = by_position[living.ways[done + used] & kNumberMask];
      shifts[used] = end_of(so_far) - (run >> kCountBits);
      __builtin_prefetch(shorter + (run >> kCountBits));
      __builtin_prefetch(longer + end_of(so_far), 1);
      so_far += run & kCountMask;
      write_run(used << kNumberBits | run >> kCountBits, run & kCountMask, &sources[size]);
      size += run & kCountMask;
    }
    for (const std::uint32_t source : std::span(sources).first(size)) {
      const auto squares = squares_of(living.ways[done + (source >> kNumberBits)]);
      TourBatch::Cell& made = longer[(source & kNumberMask) + shifts[source >> kNumberBits]];
      made = shorter[source & kNumberMask];
      std::memcpy(&made.squares[step], squares.data(), 2);
    }
    done += used;
  }
  return true;
}

// A few hundred at a time go all the way to the cut, and so stay in the cache. Until then, a beginning's
// `first` is the run of links of the position that it has reached.
bool WayGraph::grow(std::span<const TourBatch::Beginning> parents, std::size_t step, TourBatch& tours) {
  constexpr std::size_t kAtOnce = 128;
  std::array<std::uint32_t, kAtOnce + kCountMask + kNumberBurst> children;  // each a parent, above a link
  const Link* const links = links_.data();
  const bool is_last = tours.trunk.length + step + 2 == tours.cut;
  LargeVector<TourBatch::Beginning>& longer = is_last ? tours.beginnings : growing_[step / 2];
  while (!parents.empty()) {
    std::size_t size = 0;
    std::uint32_t used = 0;
    for (; used < parents.size() && size < kAtOnce; ++used) {
      const Run own = parents[used].first;
      write_run(used << kNumberBits | own >> kCountBits, own & kCountMask, &children[size]);
      size += own & kCountMask;
    }
    longer.resize((is_last ? longer.size() : 0) + size);
    TourBatch::Beginning* made = longer.data() + longer.size() - size;
    for (const std::uint32_t child : std::span(children).first(size)) {
      const Link link = links[child & kNumberMask];
      if (!is_last) __builtin_prefetch(&links[link.onward >> kCountBits]);
      *made = parents[child >> kNumberBits];
      made->first = is_last ? link.onward >> kCountBits : link.onward;
      made->end = end_of(link.onward);
      std::memcpy(&made++->squares[step], link.squares.data(), 2);
    }
    if (is_last ? longer.size() > most_halves_ : !grow(longer, step + 2, tours)) return false;
    parents = parents.subspan(used);
  }
  return true;
}

}  // namespace ktour
