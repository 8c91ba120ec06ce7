#include "agent/walk/symmetric_tours.hpp"

#include <cstring>

namespace ktour {
namespace {

std::uint64_t reversal_weight(const WalkPlan& plan, Vertex start, Vertex end) {
  return holds(plan.doubled[start], end) ? 2 : 1;
}

// Searches for tours whose drawing one map keeps, drawing each move together with all of its images.
class SymmetricSearch {
 public:
  SymmetricSearch(const WalkPlan& plan, const Permutation& map, const Root& root)
      : plan_(plan), map_(map), first_(root.path[0]), start_(plan.start_of(root.path)) {}

  std::uint64_t count_below(const Root& root) {
    Position at = root.position;
    if (!plan_.question.closed) at.ends &= only(map_[first_]);
    if (at.ends == 0) return 0;
    for (std::size_t step = 1; step < root.path.length; ++step) {
      const Vertex from = root.path[step - 1];
      if (!holds(drawn_[from], root.path[step]) && !toggle(from, root.path[step])) return 0;
    }
    return count(at, root.path.back());
  }

 private:
  // Draws a move and its images, or rubs them out again. False if a square now has too many.
  bool toggle(Vertex from, Vertex to) {
    bool fits = true;
    Vertex a = from;
    Vertex b = to;
    do {
      drawn_[a] ^= only(b);
      drawn_[b] ^= only(a);
      fits = fits && has_room(a) && has_room(b);
      a = map_[a];
      b = map_[b];
    } while ((only(a) | only(b)) != (only(from) | only(to)));
    return fits;
  }

  bool has_room(Vertex v) const {
    const bool is_end = !plan_.question.closed && (v == first_ || v == map_[first_]);
    return !several(is_end ? drawn_[v] : without_lowest(drawn_[v]));
  }

  std::uint64_t count(const Position& at, Vertex here) {
    if (at.left == 0) return finish(here);
    const Bitboard forced = drawn_[here] & at.left;
    std::uint64_t found = 0;
    for (Bitboard moves = pruned_moves(at) & (forced != 0 ? forced : at.left); moves != 0;
         moves = without_lowest(moves)) {
      const Vertex to = lowest(moves);
      if (forced != 0 || toggle(here, to)) found += count(after_move(plan_, at, to), to);
      if (forced == 0) toggle(here, to);
    }
    return found;
  }

  // No square has too many moves, so the drawing is the tour and nothing more.
  std::uint64_t finish(Vertex end) {
    bool kept = true;
    if (plan_.question.closed && !holds(drawn_[end], first_)) {
      kept = toggle(end, first_);
      toggle(end, first_);
    }
    return kept ? reversal_weight(plan_, start_, end) : 0;
  }

  const WalkPlan& plan_;
  const Permutation& map_;
  Vertex first_;
  Vertex start_;
  std::array<Bitboard, kMostWalkSquares> drawn_{};
};

// Whether the image of the tour is the tour read from `place` on, `stride` squares at a time.
bool reads_as_image(const Permutation& map, const Steps& tour, std::size_t size, std::size_t place,
                    std::size_t stride) {
  for (std::size_t step = 0; step < size; ++step) {
    if (tour[place] != map[tour[step]]) return false;
    place += stride;
    if (place >= size) place -= size;
  }
  return true;
}

bool keeps_drawing(const WalkPlan& plan, const Permutation& map, const Steps& tour) {
  const std::size_t size = plan.size();
  if (!plan.question.closed) return reads_as_image(map, tour, size, size - 1, size - 1);
  const auto place = static_cast<std::size_t>(
      static_cast<const std::uint8_t*>(std::memchr(tour.data(), map[tour[0]], size)) - tour.data());
  return reads_as_image(map, tour, size, place, 1) || reads_as_image(map, tour, size, place, size - 1);
}

}  // namespace

std::uint64_t self_maps_below(const WalkPlan& plan, const Root& root) {
  std::uint64_t pairs = 0;
  for (const Permutation& map : plan.self_maps) pairs += SymmetricSearch(plan, map, root).count_below(root);
  return pairs;
}

std::uint64_t self_maps_of(const WalkPlan& plan, const Steps& tour) {
  std::uint64_t maps = 0;
  for (const Permutation& map : plan.self_maps) maps += keeps_drawing(plan, map, tour) ? 1 : 0;
  return maps * reversal_weight(plan, tour[plan.stem.length], tour[plan.size() - 1]);
}

}  // namespace ktour
