#include "agent/walk/walk_tree.hpp"

#include <utility>

namespace ktour {

Position WalkTree::root() const {
  Position at;
  at.left = ~Bitboard{0} >> (kMostWalkSquares - plan_->size());
  if (!plan_->stem.empty()) at.left ^= only(plan_->stem[0]);
  at.next = plan_->starts;
  for (Vertex v = 0; v < plan_->size(); ++v) {
    if (holds(at.left, v) && !several(plan_->neighbours[v] & at.left)) at.weak |= only(v);
  }
  at.length = plan_->stem.length;
  at.fixing = static_cast<std::uint8_t>((1U << plan_->motions.size()) - 2);
  return at;
}

Position WalkTree::child(const Position& at, Vertex to) const {
  Position below = after_move(*plan_, at, to);
  if (at.length == plan_->stem.length) below.ends = plan_->ends[to];
  for (Bitboard rest = at.fixing; rest != 0; rest = without_lowest(rest)) {
    if (plan_->motions[lowest(rest)][to] != to) below.fixing ^= static_cast<std::uint8_t>(only(lowest(rest)));
  }
  return below;
}

Position WalkTree::position_of(const Path& path) const {
  Position at = root();
  while (at.length < path.length) at = child(at, path[at.length]);
  return at;
}

Bitboard WalkTree::moves(const Position& at) const {
  if (at.left == 0) return 0;
  // The first two choices are never pruned, so that depths 1 and 2 give the classic splits.
  const bool prunes = pruned_ && at.length >= plan_->stem.length + 2;
  Bitboard moves = prunes ? pruned_moves(at) : at.next;
  for (Bitboard motions = at.fixing; motions != 0; motions = without_lowest(motions)) {
    const Permutation& image = plan_->motions[lowest(motions)];
    for (Bitboard rest = moves; rest != 0; rest = without_lowest(rest)) {
      if (image[lowest(rest)] < lowest(rest)) moves ^= only(lowest(rest));
    }
  }
  return moves;
}

SubtreeScan::SubtreeScan(const WalkTree& tree, const Path& prefix, const Path& done)
    : tree_(tree), top_(prefix.length), untouched_(done.empty()), path_(done.empty() ? prefix : done) {
  positions_[top_] = tree.position_of(prefix);
  for (std::size_t step = top_; step < path_.length; ++step) {
    untried_[step] = tree.moves(positions_[step]) & above(path_[step]);
    positions_[step + 1] = tree.child(positions_[step], path_[step]);
  }
}

bool SubtreeScan::next(std::size_t length, bool asymmetric) {
  for (bool arrived = std::exchange(untouched_, false);; arrived = true) {
    if (arrived) {
      if (path_.length >= length && !(asymmetric && position().fixing != 0)) return true;
      split_this_one();
    }
    while (untried_[path_.length] == 0) {
      if (path_.length == top_) return false;
      --path_.length;
    }
    Bitboard& untried = untried_[path_.length];
    positions_[path_.length + 1U] = tree_.child(position(), lowest(untried));
    path_.push(lowest(untried));
    untried = without_lowest(untried);
  }
}

}  // namespace ktour
