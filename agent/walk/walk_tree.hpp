// The search tree, one position at a time.
//
// Pruning, by the degree rules of Rubin's search (Journal of the ACM 21, 1974): an unvisited square with at
// most one unvisited neighbour is "weak". A tour cannot pass through it later, so it must be the next square
// or the last. That forces most moves and ends most dead branches.
//
// Symmetry: while some motions still fix every square so far, only the least of each set of moves that
// they swap is taken.
//
// Shards and checkpoints number the prefixes of this tree, so stronger pruning belongs elsewhere.
#pragma once

#include "agent/walk/walk_plan.hpp"

namespace ktour {

struct Position {
  Bitboard left = 0;  // unvisited
  Bitboard next = 0;  // where the next move may go
  Bitboard weak = 0;
  Bitboard ends = 0;
  std::uint8_t length = 0;
  std::uint8_t head = 0;  // the path's last square
  std::uint8_t move_set = 0;
  std::uint8_t marks = 0;   // marked moves so far
  std::uint8_t fixing = 0;  // a bit for each of the plan's motions, but the identity, that fixes the path
};
static_assert(WalkPlan::kMostMotions <= 8 * sizeof Position().fixing);

// The moves that can still lead to a tour. At least one square is left.
[[gnu::always_inline]] inline Bitboard pruned_moves(const Position& at) {
  assert(at.left != 0);
  if (!several(at.left)) return at.next & at.ends;
  const Bitboard must_end = at.weak & ~at.next;
  if ((at.left & at.ends) == 0 || several(must_end) || (must_end & ~at.ends) != 0) return 0;
  const Bitboard near = at.weak & at.next;
  const Bitboard must_follow = must_end != 0 ? near : near & ~at.ends;
  if (several(must_follow) || several(without_lowest(near))) return 0;
  if (must_follow != 0) return must_follow;
  return several(near) ? near : at.next;
}

// The squares that the question lets a path take at `step`, after `from`, if they are a move away.
inline Bitboard permitted_next(const WalkPlan& plan, Vertex from, Bitboard left, std::size_t step) {
  const Bitboard required = plan.required[from] & left;
  return required == 0 ? left & plan.allowed[step] : several(required) ? 0 : required & plan.allowed[step];
}

inline Position after_move(const WalkPlan& plan, Position at, Vertex to) {
  assert(holds(at.left, to));
  const MoveSet& moves = plan.move_sets[at.move_set];
  at.marks = static_cast<std::uint8_t>(at.marks + (moves.marked[at.head] >> to & 1));
  at.head = static_cast<std::uint8_t>(to);
  at.left ^= only(to);
  at.next = moves.neighbours[to] & permitted_next(plan, to, at.left, ++at.length);
  at.weak &= at.left;
  for (const Vertex beside : Each(moves.neighbours[to] & at.left))
    at.weak |= several(moves.neighbours[beside] & at.left) ? 0 : only(beside);
  return at;
}

// The bin of a whole tour: see WalkPlan::weight().
inline std::size_t bin_of(const WalkPlan& plan, const Position& whole) {
  if (!plan.by_orbits()) return whole.head;
  return whole.marks + (plan.move_sets[whole.move_set].marked[whole.head] >> plan.stem[0] & 1);
}

class WalkTree {
 public:
  // The plan must outlive the tree.
  WalkTree(const WalkPlan& plan, bool pruned) : plan_(&plan), pruned_(pruned) {}

  const WalkPlan& plan() const { return *plan_; }
  bool pruned() const { return pruned_; }
  Position root() const;
  Position child(const Position& at, Vertex to) const;
  Position position_of(const Path& path) const;
  Bitboard moves(const Position& at) const;

 private:
  const WalkPlan* plan_;
  bool pruned_;
};

// The subtrees below a prefix, in square order. It can begin after any earlier stopping place.
class SubtreeScan {
 public:
  // `done` is empty, or a path below `prefix`: it and everything before it is left out.
  SubtreeScan(const WalkTree& tree, const Path& prefix, const Path& done);

  // Goes to the next subtree whose path has at least `length` squares.
  bool next(std::size_t length);

  // Makes next() go on with the subtrees below this one.
  void split_this_one() { untried_[path_.length] = tree_.moves(position()); }

  const Path& path() const { return path_; }
  const Position& position() const { return positions_[path_.length]; }

 private:
  WalkTree tree_;
  std::uint8_t top_;
  bool untouched_;
  Path path_;
  std::array<Position, kMostWalkSquares + 1> positions_;
  std::array<Bitboard, kMostWalkSquares + 1> untried_{};
};

}  // namespace ktour
