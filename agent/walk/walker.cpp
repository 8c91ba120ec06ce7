#include "agent/walk/walker.hpp"

#include <utility>

#include "agent/walk/probe.hpp"
#include "common/board/obstacles.hpp"

namespace ktour {

Walker::Walker(const WalkPlan& plan, const KernelChoice& kernel)
    : tree_(plan, kernel.kind != KernelKind::kPlain),
      dead_ends_(plan),
      listing_(kernel.listing),
      largest_batch_(kernel.batch_positions()),
      kernel_(make_kernel(plan, kernel)) {}

void Walker::begin(const Path& prefix, const Path& done, double positions) {
  scan_.emplace(tree_, prefix, done);
  positions_of_prefix_ = done.empty() ? positions : 0;
}

bool Walker::next_batch() {
  const WalkPlan& plan = tree_.plan();
  for (harvest_.clear(); scan_->next(plan.stem.length + 1U); harvest_.clear()) {
    root_ = {scan_->path(), scan_->position()};
    const Position& at = root_.position;
    if ((tree_.pruned() || at.left == 0) && dead_ends_.is_hopeless(at)) continue;
    if (at.left == 0) {
      if (listing_) {
        harvest_.tours.add_whole(root_.path.steps, plan.size());
      } else {
        ++harvest_.bins[bin_of(plan, at)];
      }
      return true;
    }
    if (hand_to_kernel(std::exchange(positions_of_prefix_, 0))) return true;
    scan_->split_this_one();
  }
  return false;
}

bool Walker::hand_to_kernel(double positions) {
  const double share = kernel_->share_of_batch(size_of(root_.position.left));
  if (root_.position.fixing != 0 || share == 0) return false;
  if (positions == 0) positions = probe_subtree(tree_, root_.path, largest_batch_);
  if (positions > share * batch_positions_) return false;
  const bool fitted = kernel_->search(root_, harvest_);
  // How many positions fit depends on how well they merge, and giving up wastes the work so far.
  batch_positions_ =
      std::clamp(batch_positions_ * (fitted ? 1.01 : 0.8), largest_batch_ / 16, largest_batch_);
  return fitted;
}

TourStream::TourStream(const Question& question, Listing listing)
    : plan_(question, reduction_for(listing), true),
      walker_(plan_, {.listing = true}),
      sieve_(plan_, listing),
      finished_(find_obstacle(question, plan_.graph).has_value()) {
  if (listing == Listing::kDistinct) question.check_has_classes();
  walker_.begin(plan_.stem, {});
}

TourView TourStream::next() {
  const TourBatch& batch = walker_.harvest().tours;
  while (waiting_.empty()) {
    if (finished_) return {};
    const std::span<TourRef> walked = cursor_.next(batch);
    if (walked.empty()) {
      finished_ = !walker_.next_batch();
      cursor_.rewind();
      sieve_.load(batch);
    } else {
      Bins by_end{};
      waiting_ = sieve_.keep_listed(batch, walked, by_end);
    }
  }
  plan_.write_cells(batch.steps_of(waiting_.front()), cells_);
  waiting_ = waiting_.subspan(1);
  return cells_;
}

}  // namespace ktour
