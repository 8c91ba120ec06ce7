#include "agent/walk/outlines.hpp"

#include <map>
#include <random>

#include "common/system/errors.hpp"

namespace ktour {
namespace {

constexpr int kCodeBits = 12;
constexpr std::uint64_t kLowestCodeBits = 0x001'001'001'001'001;  // a half turn and four mirrors
constexpr int kMarkBits = 4;                                      // below the area
constexpr std::size_t kCrossingsPlace = Outline::kMostAngles;
constexpr std::size_t kAreaPlace = Outline::kMostAngles + 1;

Square square_of(const WalkPlan& plan, Vertex vertex) {
  return plan.question.board.square(plan.graph.cell(vertex));
}

std::int64_t area_swept(const WalkPlan& plan, Vertex from, Vertex to) {
  const Square low = plan.question.board.box_low();
  const Square high = plan.question.board.box_high();
  return doubled_triangle({(low.col + high.col) / 2, (low.row + high.row) / 2}, square_of(plan, from),
                          square_of(plan, to));
}

}  // namespace

std::size_t largest_value(const WalkPlan& plan, const Measure& measure) {
  constexpr std::size_t kMostCrossingsOfAMove = 15;  // for a knight
  const std::size_t size = plan.size();
  if (measure.kind == Measure::kAngle) return size;
  if (measure.kind == Measure::kCrossings)
    return size * (plan.question.piece == Piece() ? kMostCrossingsOfAMove : size) / 2;
  std::int64_t sum = 0;
  for (Vertex from = 0; from < size; ++from) {
    std::int64_t most = 0;
    for (const Vertex to : Each(plan.neighbours()[from]))
      most = std::max(most, std::abs(area_swept(plan, from, to)));
    sum += most;
  }
  if (sum > UINT16_MAX)
    throw LimitError(
        "these squares lie too far apart for a walk to measure areas; list the tours, and use 'ktour stats'");
  return static_cast<std::size_t>(sum);
}

Outliner::Outliner(const WalkPlan& plan, std::vector<Measure> measures, const std::vector<Only>& filter)
    : plan_(plan),
      measures_(std::move(measures)),
      filter_(filter),
      keeps_ordinary_tours_(!TourFilter(plan.question, filter).only_symmetric() &&
                            std::ranges::count(filter, Only::kMagic, &Only::kind) == 0) {
  std::ranges::copy(measures_in(filter), std::back_inserter(measures_));
  for (const Measure& measure : measures_) {
    if (measure.kind == Measure::kAngle && std::ranges::count(angles_, measure.degrees) == 0)
      angles_.push_back(measure.degrees);
  }
  is_exact_ = plan.size() > 3 && angles_.size() <= Outline::kMostAngles;
  if (!is_exact_) measures_.clear();
  code_symmetries();
  choose_lines();
  if (!measures_.empty()) trace_moves(std::ranges::count(measures_, Measure()) > 0);
}

std::size_t Outliner::place_of(const Measure& measure) const {
  if (measure.kind == Measure::kAngle) return std::ranges::find(angles_, measure.degrees) - angles_.begin();
  return measure.kind == Measure::kArea ? kAreaPlace : kCrossingsPlace;
}

// What a quarter turn keeps, a half turn keeps too. So only motions that are their own inverse are needed.
void Outliner::code_symmetries() {
  std::mt19937 random(1);
  std::vector<std::uint64_t> codes(moves_.size());
  for (std::uint64_t& code : codes) code = random() % (1U << kCodeBits);
  const auto code_of = [&](Vertex a, Vertex b) { return codes[std::min(a, b) * kRow + std::max(a, b)]; };
  spare_codes_ = kLowestCodeBits;
  for (const Permutation& map : plan_.drawing_maps) {
    if (!std::ranges::all_of(map.begin(), map.begin() + plan_.size(),
                             [&](const std::uint8_t& image) { return map[image] == &image - map.data(); }))
      continue;
    if (spare_codes_ == 0) break;  // only on a tiny board, where the identity is among them
    for (Vertex from = 0; from < plan_.size(); ++from) {
      for (const Vertex to : Each(plan_.neighbours()[from]))
        moves_[from * kRow + to].symmetry |= (code_of(from, to) ^ code_of(map[from], map[to]))
                                             << lowest(spare_codes_);
    }
    spare_codes_ = without_lowest(spare_codes_);
  }
}

// Two pairs of columns and two of rows, if there are so many of equal length.
void Outliner::choose_lines() {
  int field = 0;
  for (int Square::*const line_of : {&Square::col, &Square::row}) {
    std::map<int, Bitboard> lines;
    for (Vertex v = 0; v < plan_.size(); ++v) lines[square_of(plan_, v).*line_of] |= only(v);
    std::map<std::size_t, Bitboard> last_of_length;
    const int last_field = field + 2;
    for (const auto& [number, squares] : lines) {
      const Bitboard other = std::exchange(last_of_length[size_of(squares)], squares);
      if (other == 0 || field == last_field) continue;
      for (const Vertex v : Each(squares)) line_signs_[v] += only(16 * field);
      for (const Vertex v : Each(other)) line_signs_[v] -= only(16 * field);
      ++field;
    }
  }
  line_bias_ = 0x0001'0001'0001'0001U * plan_.size() * plan_.size();  // so that no difference is negative
}

void Outliner::trace_moves(bool crossings) {
  const std::vector<Leap>& leaps = plan_.question.piece.leaps();
  leap_count_ = leaps.size() + 1;
  turns_.assign(leap_count_ * leap_count_, 0);
  for (std::size_t arriving = 1; arriving < leap_count_; ++arriving) {
    for (std::size_t leaving = 1; leaving < leap_count_; ++leaving) {
      const std::size_t place =
          place_of({Measure::kAngle, degrees_between(leaps[arriving - 1], leaps[leaving - 1])});
      if (place < angles_.size()) turns_[arriving * leap_count_ + leaving] = std::uint64_t{1} << 8 * place;
    }
  }

  const bool area = std::ranges::count(measures_, Measure{Measure::kArea}) > 0 &&
                    largest_value(plan_, {Measure::kArea}) > 0;
  std::vector<std::array<Square, 2>> lines(1);
  for (Vertex from = 0; from < plan_.size(); ++from) {
    for (const Vertex to : Each(plan_.neighbours()[from])) {
      const Square a = square_of(plan_, from);
      const Square b = square_of(plan_, to);
      Move& move = moves_[from * kRow + to];
      move.leap = static_cast<std::uint16_t>(
          1 + (std::ranges::find(leaps, Leap{b.col - a.col, b.row - a.row}) - leaps.begin()));
      move.area_and_mark = area ? static_cast<std::int32_t>(area_swept(plan_, from, to) << kMarkBits) : 0;
      move.number = from < to ? static_cast<std::uint16_t>(lines.size()) : moves_[to * kRow + from].number;
      if (from < to) lines.push_back({a, b});
    }
  }

  if (!crossings) return;
  width_ = (lines.size() + sizeof(ByteChunk) - 1) / sizeof(ByteChunk);
  crossers_.resize(lines.size() * width_);
  for (std::size_t one = 1; one < lines.size(); ++one) {
    auto* const row = reinterpret_cast<std::uint8_t*>(&crossers_[one * width_]);
    for (std::size_t other = 1; other < lines.size(); ++other)
      row[other] = moves_cross(lines[one][0], lines[one][1], lines[other][0], lines[other][1]) ? 1 : 0;
  }
  trunk_row_.resize(width_);
  front_row_.resize(width_);
  beginning_rows_.resize(beginnings_.size() * width_);
}

void Outliner::mark_moves(const MoveSet& moves) {
  static_assert(WalkPlan::kMostMotions < 1U << kMarkBits);
  if (std::exchange(marked_, &moves) == &moves) return;
  for (Vertex from = 0; from < plan_.size(); ++from) {
    for (const Vertex to : Each(plan_.neighbours()[from])) {
      std::int32_t& bits = moves_[from * kRow + to].area_and_mark;
      bits = (bits & ~1) | (holds(moves.marked[from], to) ? 1 : 0);
    }
  }
}

// `step` is that of the first square, from 0. The sums go field by field, since a copy of them all would
// stall on the narrow stores that made them.
template <bool kMeasures>
inline void Outliner::extend(const Sums& before, Sums& after, std::span<const std::uint8_t> squares,
                             std::size_t step, std::uint16_t* numbers) const {
  const Move* const moves = moves_.data();
  const std::uint64_t* const turns = turns_.data();
  const std::size_t leap_count = leap_count_;
  std::uint64_t symmetry = before.symmetry;
  std::uint64_t lines = before.lines;
  std::uint64_t angles = before.angles;
  std::int32_t area_and_marks = before.area_and_marks;
  std::size_t head = before.head;
  std::size_t leap = before.leap;
  for (const std::size_t square : squares) {
    const Move& move = moves[std::exchange(head, square) * kRow + square];
    symmetry ^= move.symmetry;
    area_and_marks += move.area_and_mark;
    lines += step++ * line_signs_[square];
    if constexpr (kMeasures) {
      angles += turns[std::exchange(leap, move.leap) * leap_count + move.leap];
      *numbers++ = move.number;
    }
  }
  after.symmetry = symmetry;
  after.lines = lines;
  after.angles = angles;
  after.area_and_marks = area_and_marks;
  after.crossings = before.crossings;
  after.leap = static_cast<std::uint16_t>(leap);
  after.head = static_cast<std::uint8_t>(head);
}

// Adds the crossings of these moves with each other and with those that made the row `before`, and makes the
// row of them all.
inline void Outliner::add_crossings(Sums& sums, std::span<const std::uint16_t> numbers,
                                    const ByteChunk* before, ByteChunk* row) const {
  if (width_ == 0) return;
  add_byte_rows(crossers_.data(), width_, numbers, before, row);
  std::size_t twice = 0;
  for (const std::size_t number : numbers)
    twice += reinterpret_cast<const std::uint8_t*>(before)[number] +
             reinterpret_cast<const std::uint8_t*>(row)[number];
  sums.crossings = static_cast<std::uint16_t>(sums.crossings + twice / 2);
}

void Outliner::load(const TourBatch& batch) {
  if (batch.beginnings.empty()) return;
  start_ = batch.steps_of({0, 0})[plan_.stem.length];
  mark_moves(plan_.move_sets[plan_.move_set_of[start_]]);
  std::array<std::uint16_t, kMostWalkSquares> numbers{};
  extend<true>({.symmetry = spare_codes_, .lines = line_bias_}, trunk_, batch.trunk.view(), 0,
               numbers.data());
  add_crossings(trunk_, std::span(numbers).first(batch.trunk.length), crossers_.data(), trunk_row_.data());
  measures_.empty() ? sum_endings<false>(batch) : sum_endings<true>(batch);
}

// An ending's sums run from the last square of its beginnings. If the tour is closed, they include the move
// back to the anchor and the turn there.
template <bool kMeasures>
void Outliner::sum_endings(const TourBatch& batch) {
  const Steps first_tour = batch.steps_of({0, 0});
  const std::span closing = std::span(first_tour).first(plan_.question.closed ? 1 : 0);
  const std::size_t first_leap =
      plan_.question.closed ? moves_[first_tour[0] * kRow + first_tour[1]].leap : 0;
  heads_.assign(batch.ending_count(), kNowhere);
  for (std::size_t i = 0; i < batch.beginnings.size(); ++i)
    heads_[batch.beginnings[i].first] = batch.beginning(i).back();
  ending_moves_ = batch.length - batch.cut + closing.size();
  endings_.resize(batch.ending_count());
  if (kMeasures) ending_numbers_.resize(endings_.size() * ending_moves_);
  std::uint8_t head = 0;
  for (std::size_t i = 0; i < endings_.size(); ++i) {
    head = heads_[i] == kNowhere ? head : heads_[i];
    const auto squares = batch.ending(i);
    std::uint16_t* const numbers = kMeasures ? ending_numbers_.data() + i * ending_moves_ : nullptr;
    Sums& sums = endings_[i];
    extend<kMeasures>({.head = head}, sums, squares, batch.cut, numbers);
    const std::uint8_t end = sums.head;
    extend<kMeasures>(sums, sums, closing, 0, kMeasures ? numbers + squares.size() : nullptr);
    sums.head = end;
    if constexpr (kMeasures) {
      sums.angles += turns_[sums.leap * leap_count_ + first_leap];
      sums.leap =
          ending_moves_ == 0 ? 0 : moves_[head * kRow + (squares.empty() ? closing : squares).front()].leap;
      add_crossings(sums, {numbers, ending_moves_}, crossers_.data(), beginning_rows_.data());
    }
  }
}

std::span<const Outline> Outliner::outline(const TourBatch& batch, std::span<const TourRef> tours) {
  assert(!tours.empty() && tours.back().beginning - tours.front().beginning < beginnings_.size());
  measures_.empty() ? outline_each<false>(batch, tours) : outline_each<true>(batch, tours);
  const std::span outlines = std::span(outlines_).first(tours.size());
  if (is_exact_) apply_filter(outlines);
  return outlines;
}

template <bool kMeasures>
void Outliner::outline_each(const TourBatch& batch, std::span<const TourRef> tours) {
  const std::size_t first = tours.front().beginning;
  for (const TourRef tour : tours) __builtin_prefetch(&endings_[tour.ending]);
  const auto lengthen = [&](const Sums& before, Sums& sums, std::span<const std::uint8_t> squares,
                            std::size_t step, const ByteChunk* row_before, ByteChunk* row) {
    std::array<std::uint16_t, TourBatch::kHalfSquares> numbers;
    extend<kMeasures>(before, sums, squares, step, numbers.data());
    if constexpr (kMeasures) add_crossings(sums, {numbers.data(), squares.size()}, row_before, row);
  };
  const std::size_t in_front = front_size(batch);
  Sums front;
  for (std::size_t i = 0; first + i <= tours.back().beginning; ++i) {
    const auto squares = batch.beginning(first + i);
    if (i == 0 || !has_front_of_the_one_before(batch, first + i))
      lengthen(trunk_, front, squares.first(in_front), batch.trunk.length, trunk_row_.data(),
               front_row_.data());
    lengthen(front, beginnings_[i], squares.subspan(in_front), batch.trunk.length + in_front,
             front_row_.data(), beginning_rows_.data() + i * width_);
  }

  // A multiple of the size, times this, wraps round to less than this, and no other number does.
  const std::uint32_t reciprocal = UINT32_MAX / plan_.size() + 1;
  const bool may_be_magic = plan_.question.board.layers() == 1 && plan_.question.board.graph() == nullptr;
  const bool by_orbits = plan_.by_orbits();
  Outline* outline = outlines_.data();
  for (const TourRef tour : tours) {
    const Sums& beginning = beginnings_[tour.beginning - first];
    const Sums& ending = endings_[tour.ending];
    const std::uint64_t codes = beginning.symmetry ^ ending.symmetry;
    const bool codes_cancel = ((codes - kLowestCodeBits) & ~codes & kLowestCodeBits << (kCodeBits - 1)) != 0;
    const auto lines = std::bit_cast<std::array<std::uint16_t, 4>>(beginning.lines + ending.lines);
    // The first two are tested at once, since a branch on one alone would often be mispredicted.
    const bool lines_agree = std::max(lines[0] * reciprocal, lines[3] * reciprocal) < reciprocal &&
                             std::max(lines[1] * reciprocal, lines[2] * reciprocal) < reciprocal;
    const std::int32_t area_and_marks = beginning.area_and_marks + ending.area_and_marks;
    if constexpr (kMeasures) {
      const std::uint64_t angles =
          beginning.angles + ending.angles + turns_[beginning.leap * leap_count_ + ending.leap];
      for (std::size_t place = 0; place < Outline::kMostAngles; ++place)
        outline->values[place] = angles >> 8 * place & 0xff;
      std::size_t crossings = beginning.crossings + ending.crossings;
      const auto* const row =
          reinterpret_cast<const std::uint8_t*>(beginning_rows_.data() + (tour.beginning - first) * width_);
      const std::uint16_t* const numbers = ending_numbers_.data() + tour.ending * ending_moves_;
      for (const std::size_t number : std::span(numbers, width_ == 0 ? 0 : ending_moves_))
        crossings += row[number];
      outline->values[kCrossingsPlace] = static_cast<std::uint16_t>(crossings);
      outline->values[kAreaPlace] = static_cast<std::uint16_t>(std::abs(area_and_marks >> kMarkBits));
    }
    outline->bin =
        by_orbits ? static_cast<std::uint8_t>(area_and_marks & ((1 << kMarkBits) - 1)) : ending.head;
    outline->end = ending.head;
    outline->needs_a_look = !is_exact_ || codes_cancel || (lines_agree && may_be_magic);
    outline++->passes = keeps_ordinary_tours_;
  }
}

void Outliner::apply_filter(std::span<Outline> outlines) const {
  for (const Only& only : filter_) {
    if (only.kind == Only::kMeasured) {
      const std::size_t place = place_of(only.measure);
      for (Outline& outline : outlines) outline.passes &= only.admits(outline.values[place]);
    } else if (only.kind == Only::kReentrant && !plan_.question.closed) {
      for (Outline& outline : outlines) outline.passes &= holds(plan_.reentrant_ends[start_], outline.end);
    }
  }
}

}  // namespace ktour
