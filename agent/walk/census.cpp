#include "agent/walk/census.hpp"

#include <numeric>
#include <utility>

namespace ktour {

Census::Census(const WalkPlan& plan, const CensusOrders& orders, const std::vector<Only>& filter,
               const Outliner& outliner)
    : plan_(plan),
      layout_(plan, orders),
      outlines_are_exact_(outliner.is_exact() && !orders.by_least_tours),
      listed_in_class_(orders.listing == Listing::kDistinct ? 1 : plan.group_order),
      classes_(plan.question),
      traits_(plan.question),
      filter_(plan.question, filter),
      ruler_(plan.question, orders.measures),
      counters_(layout_.size()),
      by_value_(layout_.size()) {
  if (orders.listing == Listing::kUndirected && plan.question.reversible()) listed_in_class_ /= 2;
  for (const Symmetry& symmetry : question_symmetries(plan.question))
    images_.emplace_back(plan.permutation_of(symmetry.motion), symmetry.reverses);
  if (orders.needs_the_listed_tours() && outlines_are_exact_) {
    sieve_.emplace(plan, orders.listing);
    images_.resize(1);
  }
  for (std::size_t i = 0; i < orders.measures.size() && outlines_are_exact_; ++i)
    places_in_outline_.push_back(outliner.place_of(orders.measures[i]));
}

void Census::load(const TourBatch& batch) {
  if (batch.beginnings.empty()) return;
  batch_ = &batch;
  start_ = batch.steps_of({0, 0})[plan_.stem.length];
  const std::size_t last_bin =
      plan_.by_orbits() ? plan_.move_sets[plan_.move_set_of[start_]].orbit_size : plan_.size() - 1;
  for (std::size_t bin = plan_.by_orbits() ? 1 : 0; bin <= last_bin; ++bin)
    weights_[bin] = sieve_ ? layout_.parts_in_one() / listed_in_class_ : plan_.weight(start_, bin);
  if (sieve_) sieve_->load(batch);
  by_ending_.assign(layout_.orders.tables ? batch.ending_count() : 0, 0);
}

void Census::add(std::span<const TourRef> tours, std::span<const Outline> outlines) {
  std::array<std::uint64_t, BatchCursor::kMostTours> weights;
  std::uint64_t* const by_end = &by_ends_[start_ * kRow];
  for (std::size_t i = 0; i < tours.size(); ++i) {
    const Outline& outline = outlines[i];
    bool counts = outline.passes;
    if (outline.needs_a_look || !outlines_are_exact_) [[unlikely]]
      counts &= takes_as_ordinary(tours[i], outline);
    if (sieve_) counts &= sieve_->is_listed(*batch_, tours[i]);
    by_end[outline.end] += weights[i] = weights_[outline.bin] * (counts ? 1 : 0);
  }
  for (std::size_t i = 0; i < tours.size() && !places_in_outline_.empty(); ++i) {
    for (std::size_t measure = 0; measure < places_in_outline_.size(); ++measure) {
      const std::size_t place = layout_.histograms[measure] + outlines[i].values[places_in_outline_[measure]];
      assert(place < layout_.histograms[measure + 1]);
      by_value_[place] += weights[i];
    }
  }
  if (!layout_.orders.tables) return;

  const std::size_t first = tours.front().beginning;
  std::array<std::uint64_t, BatchCursor::kMostTours> by_beginning{};
  for (std::size_t i = 0; i < tours.size(); ++i) {
    by_beginning[tours[i].beginning - first] += weights[i];
    by_ending_[tours[i].ending] += weights[i];
    // The move that joins the halves is in neither.
    if (batch_->cut < batch_->length)
      by_move_[batch_->beginning(tours[i].beginning).back() * kRow +
               batch_->ending(tours[i].ending).front()] += weights[i];
  }
  const Vertex trunk_end = batch_->trunk.empty() ? kMostWalkSquares : batch_->trunk.back();
  const std::size_t in_front = front_size(*batch_);
  std::uint64_t by_front = 0;
  for (std::size_t number = first; number <= tours.back().beginning; ++number) {
    const auto squares = batch_->beginning(number);
    add_moves(in_front > 0 ? squares[in_front - 1] : trunk_end, squares.subspan(in_front),
              by_beginning[number - first]);
    by_front += by_beginning[number - first];
    if (number == tours.back().beginning || !has_front_of_the_one_before(*batch_, number + 1))
      add_moves(trunk_end, squares.first(in_front), std::exchange(by_front, 0));
  }
  add_moves(kMostWalkSquares, batch_->trunk.view(), std::reduce(by_beginning.begin(), by_beginning.end()));
}

// Moves from kMostWalkSquares go to a row that is never read.
inline void Census::add_moves(Vertex from, std::span<const std::uint8_t> squares, std::uint64_t weight) {
  std::uint64_t* const by_move = by_move_.data();
  std::size_t row = from * kRow;
  for (const std::size_t to : squares) by_move[std::exchange(row, to * kRow) + to] += weight;
}

void Census::add_moves_of_endings() {
  for (std::size_t i = 0; i < by_ending_.size(); ++i) {
    if (by_ending_[i] != 0) add_moves(kMostWalkSquares, batch_->ending(i), std::exchange(by_ending_[i], 0));
  }
}

void Census::unload() {
  add_moves_of_endings();
  by_ending_.clear();
}

// If it does not, it has dealt with the tour.
bool Census::takes_as_ordinary(TourRef tour, const Outline& outline) {
  plan_.write_cells(batch_->steps_of(tour), cells_);
  if (outlines_are_exact_ && is_ordinary()) return true;
  if (!layout_.orders.by_least_tours) {
    add_member_by_member(plan_.weight(start_, outline.bin));
  } else if (classes_.is_listed(cells_, Listing::kDistinct)) {
    add_member_by_member(classes_.members(cells_, Listing::kDistinct).size());
  }
  return false;
}

// Then each symmetry gives another member, and all are of the same kinds.
bool Census::is_ordinary() {
  if (traits_.symmetry(cells_) != SymmetryKind::kNone || traits_.magic(cells_) != Magic::kNo) return false;
  if (plan_.question.board.holes().empty()) return true;
  // Where rows differ in length, a tour's reverse may be magic although the tour is not.
  return traits_.magic(Tour(cells_.rbegin(), cells_.rend())) == Magic::kNo;
}

void Census::add_member_by_member(std::uint64_t weight) {
  const std::vector<Tour> members = classes_.members(cells_, Listing::kDistinct);
  const std::uint64_t share = weight * plan_.group_order / members.size();
  std::array<std::uint64_t, 3> at_least_magic{};
  for (const Tour& member : members) {
    if (!classes_.is_listed(member, layout_.orders.listing) || !filter_.passes(member)) continue;
    const auto vertex = [&](std::size_t step) { return plan_.graph.vertex(member[step % member.size()]); };
    counters_[CensusLayout::kStarts + vertex(0)] += share;
    counters_[CensusLayout::kEnds + vertex(member.size() - 1)] += share;
    const std::size_t moves = member.size() - (plan_.question.closed && member.size() > 1 ? 0 : 1);
    for (std::size_t step = 0; step < moves && layout_.orders.tables; ++step)
      counters_[layout_.move(vertex(step), vertex(step + 1))] += share;
    for (std::size_t level = 0; level <= static_cast<std::size_t>(traits_.magic(member)); ++level)
      at_least_magic[level] += share;
  }
  const std::uint64_t tours = at_least_magic[0];
  if (tours == 0) return;
  add_class(plan_.graph.vertex(cells_.front()), plan_.graph.vertex(cells_.back()), traits_.symmetry(cells_),
            tours, share);
  if (at_least_magic[1] > 0) add_pair(CensusLayout::kMagic, at_least_magic[1], share);
  if (at_least_magic[2] > 0) add_pair(CensusLayout::kDiagonallyMagic, at_least_magic[2], share);
  const auto values = ruler_.measure(cells_);
  for (std::size_t measure = 0; measure < values.size(); ++measure)
    counters_[layout_.histograms[measure] + values[measure]] += tours;
}

void Census::add_class(Vertex start, Vertex end, SymmetryKind kind, std::uint64_t tours,
                       std::uint64_t classes) {
  add_pair(CensusLayout::kAll, tours, classes);
  add_pair(CensusLayout::kKinds + 2 * static_cast<std::size_t>(kind), tours, classes);
  if (plan_.question.closed || holds(plan_.reentrant_ends[start], end))
    add_pair(CensusLayout::kReentrant, tours, classes);
  if (!plan_.question.closed)
    add_pair(layout_.separations.at(layout_.separation(start, end)), tours, classes);
}

void Census::add_pair(std::size_t place, std::uint64_t tours, std::uint64_t classes) {
  counters_[place] += tours;
  counters_[place + 1] += classes;
}

// An ordinary tour's weight is as many parts of a class.
void Census::spread_ordinary_tours() {
  const bool closed = plan_.question.closed;
  const Vertex anchor = plan_.graph.vertex(plan_.question.anchor());
  const auto for_each_image = [&](Vertex from, Vertex to, std::uint64_t weight, const auto& add) {
    for (const auto& [map, reverses] : images_)
      add(map[reverses ? to : from], map[reverses ? from : to], weight * listed_in_class_ / images_.size());
  };
  const auto add_ends = [&](Vertex start, Vertex end, std::uint64_t tours) {
    counters_[CensusLayout::kStarts + start] += tours;
    counters_[CensusLayout::kEnds + end] += tours;
  };
  const auto add_move = [&](Vertex from, Vertex to, std::uint64_t tours) {
    counters_[layout_.move(from, to)] += tours;
    if (closed && to == anchor) add_ends(anchor, from, tours);
  };
  for (const Vertex start : Each(plan_.starts)) {
    for (Vertex end = 0; end < plan_.size(); ++end) {
      const std::uint64_t weight = std::exchange(by_ends_[start * kRow + end], 0);
      if (weight == 0) continue;
      add_class(start, end, SymmetryKind::kNone, weight * listed_in_class_, weight);
      if (!layout_.orders.tables) continue;
      if (closed) by_move_[end * kRow + plan_.stem[0]] += weight;
      if (!closed) for_each_image(start, end, weight, add_ends);
    }
  }
  for (Vertex from = 0; from < plan_.size(); ++from) {
    for (const Vertex to : Each(plan_.neighbours()[from]))
      for_each_image(from, to, std::exchange(by_move_[from * kRow + to], 0), add_move);
  }
  for (std::size_t place = layout_.histograms.front(); place < layout_.size(); ++place)
    counters_[place] += std::exchange(by_value_[place], 0) * listed_in_class_;
}

std::vector<std::uint64_t> Census::take_counters() {
  add_moves_of_endings();
  spread_ordinary_tours();
  return std::exchange(counters_, std::vector<std::uint64_t>(counters_.size()));
}

}  // namespace ktour
