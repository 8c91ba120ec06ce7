#include "agent/walk/walker.hpp"

namespace ktour {
namespace {

// A listing's batch stays in the cache; a count's takes about a millisecond. Subtrees vary wildly in size,
// so a batch may overrun many times before it is given up and cut finer.
constexpr std::uint64_t kListingBatch = 1 << 15;
constexpr std::uint64_t kListingBudget = 1 << 19;
constexpr std::uint64_t kCountingBatch = 1 << 20;
constexpr std::uint64_t kCountingBudget = 1 << 26;
constexpr std::size_t kFirstSquaresLeft = 20;

}  // namespace

Walker::Walker(const WalkPlan& plan, KernelKind kernel, bool listing)
    : tree_(plan, kernel != KernelKind::kPlain),
      listing_(listing),
      kernel_(make_kernel(kernel, plan, listing)),
      batch_positions_(listing ? kListingBatch : kCountingBatch),
      budget_(listing ? kListingBudget : kCountingBudget),
      root_length_(plan.size() - std::min<std::size_t>(plan.size(), kFirstSquaresLeft)) {}

void Walker::begin(const Path& prefix, const Path& done) {
  prefix_ = prefix;
  done_ = done;
  const std::size_t size = tree_.plan().size();
  shortest_root_ = std::max<std::size_t>(prefix.length, size - std::min(size, kernel_->most_squares_left()));
  root_length_ = std::max(root_length_, shortest_root_);
  scan_.emplace(tree_, prefix, done);
}

bool Walker::next_batch() {
  roots_.clear();
  harvest_.clear();
  if (prefix_.length == tree_.plan().size()) return take_whole_tour();
  while (roots_.size() < kMostRoots && scan_->next(root_length_, true)) {
    roots_.push_back({scan_->path(), scan_->position()});
  }
  if (roots_.empty()) return false;
  if (!kernel_->search(roots_, budget_, harvest_)) {
    root_length_ = std::min<std::size_t>(root_length_ + 3, tree_.plan().size() - 1);
    scan_.emplace(tree_, prefix_, done_);
    return next_batch();
  }
  done_ = roots_.back().path;
  fit_depth();
  return true;
}

// Only on a board of one square is a task a whole tour.
bool Walker::take_whole_tour() {
  if (!done_.empty()) return false;
  done_ = prefix_;
  if (listing_) {
    harvest_.tours.push_back(prefix_.steps);
  } else {
    harvest_.by_end[prefix_.back()] = 1;
  }
  return true;
}

void Walker::fit_depth() {
  if (harvest_.positions > 2 * batch_positions_ && root_length_ + 1 < tree_.plan().size()) {
    ++root_length_;
  } else if (harvest_.positions < batch_positions_ / 2 && roots_.size() == kMostRoots &&
             root_length_ > shortest_root_) {
    --root_length_;
  }
}

}  // namespace ktour
